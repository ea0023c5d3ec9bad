//! The match clock: the producer's own where it can be read, and otherwise time into the period.

use std::fmt;

use super::{Period, Timeline};
use crate::Millis;

/// A reading of the match clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub period: Option<u8>,
    /// Stops at the end of the period's normal time.
    pub seconds: u32,
    /// Seconds of added time, once it has begun.
    pub added: Option<u32>,
}

impl Clock {
    /// Reads `67:30`, `45+2:10`, `45:00 +2:10` or `1:07:30`, ignoring a label such as `2H`.
    pub fn parse(text: &str) -> Option<Self> {
        let (normal, added) =
            text.split_once('+').map_or((text, None), |(normal, added)| (normal, Some(added)));
        let seconds = normal.split_whitespace().rev().find_map(|word| duration(word, added.is_some()))?;
        let added = added.and_then(|added| duration(added.split_whitespace().next()?, true));
        Some(Self { period: None, seconds, added })
    }

    /// Normal and added time together.
    pub fn total_seconds(self) -> u32 {
        self.seconds + self.added.unwrap_or(0)
    }

    /// The minute as a match report gives it: `23'` or `45+2'`.
    pub fn minute_label(self) -> String {
        match self.added {
            Some(added) => format!("{}+{}'", self.seconds / 60, added / 60 + 1),
            None => format!("{}'", self.seconds / 60 + 1),
        }
    }
}

/// `67:30` or `45+2:10`, as a time is given on the command line.
impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.seconds / 60, self.seconds % 60, self.added) {
            (minutes, 0, Some(_)) => write!(f, "{minutes}")?,
            (minutes, seconds, _) => write!(f, "{minutes:02}:{seconds:02}")?,
        }
        self.added.map_or(Ok(()), |added| write!(f, "+{}:{:02}", added / 60, added % 60))
    }
}

fn duration(word: &str, may_be_minutes: bool) -> Option<u32> {
    let whole = word.trim_end_matches('\'').split('.').next()?;
    let parts: Option<Vec<u32>> =
        whole.split(':').map(|part| part.parse::<u16>().ok().map(u32::from)).collect();
    match parts?[..] {
        [minutes] if may_be_minutes => Some(minutes * 60),
        [minutes, seconds @ 0..60] => Some(minutes * 60 + seconds),
        [hours @ 0..1000, minutes @ 0..60, seconds @ 0..60] => Some(hours * 3600 + minutes * 60 + seconds),
        _ => None,
    }
}

impl Timeline {
    /// The producer's clock where it can be read, and otherwise the time into the period.
    pub fn clock_at(&self, t: f64) -> Clock {
        let period = self.period_at(t);
        let minutes = period.and_then(|period| self.pitch.periods.minutes(period.number));
        let shown_at = |at: f64| {
            let frame = self.frame_shown_at(at)?;
            let clock = Clock::parse(frame.clock_display()?)?;
            period
                .filter(|_| minutes.is_some())
                .map_or(Some(clock), |period| self.run_on(clock, frame.t(), period, t))
        };
        // In an interval, the clock stays as the period left it.
        let end = period
            .and_then(|period| self.periods.announced_end(period.number))
            .filter(|&end| (end as f64) < t);
        let shown = shown_at(t).or_else(|| shown_at(end? as f64));
        let mut clock = shown.unwrap_or_else(|| {
            let into_stream = t - self.span().map_or(0.0, |(first, _)| first as f64);
            let into_period =
                period.map_or(into_stream, |period| t.min(period.end as f64) - period.start as f64);
            // A shoot-out, as period 5, starts where extra time ends.
            let before =
                || self.pitch.periods.minutes(period?.number.checked_sub(1)?).map(|minutes| minutes.end);
            let base = minutes.as_ref().map(|minutes| minutes.start).or_else(before).unwrap_or(0) * 60;
            Clock { seconds: base.saturating_add((into_period / 1000.0) as u32), ..Clock::default() }
        });
        clock.period = period.map(|period| period.number);
        if let Some(normal_end) = minutes.map(|minutes| minutes.end * 60)
            && clock.added.is_none()
            && clock.seconds > normal_end
        {
            (clock.seconds, clock.added) = (normal_end, Some(clock.seconds - normal_end));
        }
        clock
    }

    /// A frame's `clock`, moved to `t` where that is well outside the tracking, as a match's events are from an
    /// excerpt of it. `None` if the frame is of another period.
    fn run_on(&self, clock: Clock, frame_t: Millis, period: Period, t: f64) -> Option<Clock> {
        const MAX_HELD_MS: Millis = 5000;
        let newest = self.span().filter(|_| self.periods.is_last(period.number)).map(|(_, last)| last);
        let end = self.periods.announced_end(period.number).or(newest).unwrap_or(period.end);
        let untracked = (t as Millis).min(end).max(period.start) - frame_t;
        if untracked.abs() <= MAX_HELD_MS {
            return Some(clock);
        }
        let seconds = clock.total_seconds().saturating_add_signed((untracked / 1000) as i32);
        (period.start..=end).contains(&frame_t).then_some(Clock { seconds, added: None, ..clock })
    }

    /// When the clock first shows `wanted`. `46:00` is in the second half if there is one; `45+1:00` is in
    /// the first.
    pub fn time_of_clock(&self, wanted: Clock) -> Option<Millis> {
        let mut spans: Vec<_> = self.periods().iter().map(|period| (period.start, period.end)).collect();
        let (first, last) = self.frame_span()?;
        if spans.is_empty() {
            spans.push((first, last));
        }
        let found: Vec<_> = spans
            .into_iter()
            .filter_map(|(start, end)| self.first_reading(wanted.total_seconds(), start.max(first), end))
            .map(|t| (t, self.clock_at(t as f64)))
            .collect();
        let best = if wanted.added.is_some() {
            found.iter().find(|(_, clock)| clock.period.is_none() || clock.seconds == wanted.seconds)
        } else {
            // The instant at which one period's normal time ends names the start of the next.
            let is_in_normal_time = |clock: &Clock| {
                let minutes = clock.period.and_then(|period| self.pitch.periods.minutes(period));
                clock.added.is_none() && minutes.is_none_or(|minutes| clock.seconds < minutes.end * 60)
            };
            found.iter().find(|(_, clock)| is_in_normal_time(clock)).or(found.last())
        };
        best.map(|&(t, _)| t)
    }

    /// When the clock reaches `seconds` between two times. Some sports count down.
    fn first_reading(&self, seconds: u32, start: Millis, end: Millis) -> Option<Millis> {
        let reading = |t: Millis| i64::from(self.clock_at(t as f64).total_seconds());
        let direction = if reading(start + (end - start) / 2) < reading(start) { -1 } else { 1 };
        let past = |t: Millis| direction * (reading(t) - i64::from(seconds));
        let (mut low, mut high) = (start, end);
        while low < high {
            let middle = low + (high - low) / 2;
            if past(middle) < 0 { low = middle + 1 } else { high = middle }
        }
        // A sparse stream can skip a second.
        (past(low) == 0 || low > start && past(low) > 0).then_some(low)
    }
}
