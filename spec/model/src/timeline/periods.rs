//! Where each period starts and ends, and which way each team attacks in it.

use std::collections::BTreeMap;

use super::{Frame, Role, Timeline};
use crate::{Event, EventKind, Millis, Side, State};

/// Enough frames, spread over a period, that no passage of play decides the ends.
const END_VOTES: i64 = 24;

/// A half, or a half of extra time, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    pub number: u8,
    pub start: Millis,
    /// For a period still being played, the newest time known.
    pub end: Millis,
}

/// Producers announce periods by events, by frames or by both, and frames can flip back and forth.
#[derive(Clone, Default)]
pub(super) struct PeriodBounds(BTreeMap<u8, Bounds>);

#[derive(Clone, Copy, Default)]
struct Bounds {
    frames: Option<(Millis, Millis)>,
    start_event: Option<Millis>,
    end_event: Option<Millis>,
}

impl PeriodBounds {
    pub fn note_frame(&mut self, state: &State) {
        if let Some(period) = state.period {
            let (first, last) = self.0.entry(period).or_default().frames.get_or_insert((state.t, state.t));
            (*first, *last) = (state.t.min(*first), state.t.max(*last));
        }
    }

    pub fn note_event(&mut self, event: &Event) {
        let slot = match event.kind {
            EventKind::PeriodStart { period } => &mut self.0.entry(period).or_default().start_event,
            EventKind::PeriodEnd { period } => &mut self.0.entry(period).or_default().end_event,
            _ => return,
        };
        *slot = Some(slot.map_or(event.t, |t| t.min(event.t)));
    }

    pub fn announced_end(&self, period: u8) -> Option<Millis> {
        self.0.get(&period)?.end_event
    }

    pub fn is_last(&self, period: u8) -> bool {
        self.0.last_key_value().is_some_and(|(&last, _)| last == period)
    }

    /// When events say that periods start, in order.
    pub fn announced_starts(&self) -> Vec<Millis> {
        let mut starts: Vec<_> = self.0.values().filter_map(|bounds| bounds.start_event).collect();
        starts.sort_unstable();
        starts
    }
}

impl Timeline {
    /// In order. A stream that names no periods has none.
    pub fn periods(&self) -> Vec<Period> {
        let mut next_start = self.span().map_or(0, |(_, last)| last);
        let mut periods = Vec::new();
        for (&number, bounds) in self.periods.0.iter().rev() {
            let Some(start) = bounds.start_event.or(bounds.frames.map(|(first, _)| first)) else { continue };
            let end = bounds.end_event.or(bounds.frames.map(|(_, last)| last)).unwrap_or(next_start);
            periods.push(Period { number, start, end: end.max(start) });
            next_start = start;
        }
        periods.reverse();
        periods
    }

    /// The period being played at `t`, or the one before an interval.
    pub fn period_at(&self, t: f64) -> Option<Period> {
        let periods = self.periods();
        periods.iter().rfind(|period| period.start as f64 <= t).or(periods.first()).copied()
    }

    /// 1 if `side` attacks +x at `t`, and −1 if it attacks −x, going by where the teams stand.
    pub fn attack_direction(&self, side: Side, t: f64) -> f32 {
        let span = self.period_at(t).map(|period| (period.start, period.end)).or(self.frame_span());
        let (start, end) = span.unwrap_or_default();
        let home_lead: f32 = (0..END_VOTES)
            .filter_map(|vote| {
                self.frame_shown_at((start + (end - start) * (2 * vote + 1) / (2 * END_VOTES)) as f64)
            })
            .filter_map(|frame| Some(self.anchor_x(frame, Side::Home)? - self.anchor_x(frame, Side::Away)?))
            .sum();
        if (home_lead <= 0.0) == (side == Side::Home) { 1.0 } else { -1.0 }
    }

    /// A team's mean x, in which the keeper counts as much as all the rest.
    fn anchor_x(&self, frame: Frame<'_>, side: Side) -> Option<f32> {
        let (mut sum, mut weights) = (0.0, 0.0);
        for (ix, placed) in frame.people().filter(|&(ix, _)| self.person(ix).side == Some(side)) {
            let weight = if self.person(ix).role == Role::Keeper { 10.0 } else { 1.0 };
            sum += weight * placed.pos.x;
            weights += weight;
        }
        (weights > 0.0).then(|| sum / weights)
    }
}
