//! Lays the periods end to end in stream time, and puts the events there.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;
use touchline_model::{Clock, Event, EventKind, Millis, Skeleton};

use crate::Orient;
use crate::derive::Derived;
use crate::derive::motion::Cue;
use crate::recording::{Frame, Happening, Posed, Recording, SHOOTOUT, clock_at_start};

/// An interval lasts this long in the stream, plus what it takes to start on a whole second.
const INTERVAL_MS: Millis = 2000;
/// No period is this long, so a time that far from its start is on some other clock.
const MAX_PERIOD_MS: Millis = 150 * 60_000;

#[derive(Clone, Copy)]
struct Slot {
    /// Added to the recording's clock, this gives stream time.
    shift: Millis,
    /// In stream time.
    start: Millis,
    end: Millis,
    /// −1 where the period is turned round.
    turn: f32,
}

pub struct Schedule(BTreeMap<u8, Slot>);

impl Schedule {
    /// Drops the events that cannot belong to their period, and says so.
    pub fn new(recording: &mut Recording, derived: &Derived) -> Self {
        let tracked = recording.frames.spans();
        for (&period, &(first, _)) in &tracked {
            let start = recording.period_starts.entry(period).or_insert(0);
            if (first - *start).abs() > MAX_PERIOD_MS {
                *start = first;
            }
        }
        let start_of = |period| recording.period_starts.get(&period).copied().unwrap_or(0);
        let (mut spans, mut untracked) = (tracked.clone(), 0);
        recording.events.retain(|event| {
            let (first, last) = tracked
                .get(&event.period)
                .copied()
                .unwrap_or((start_of(event.period), start_of(event.period)));
            if !(first - MAX_PERIOD_MS / 2..=last + MAX_PERIOD_MS / 2).contains(&event.t) {
                recording.warnings.add("dropped an event that is hours from its period", None, || {
                    event.kind.type_name().to_owned()
                });
                return false;
            }
            untracked += u32::from(!(first - 60_000..=last + 60_000).contains(&event.t));
            let span = spans.entry(event.period).or_insert((event.t, event.t));
            *span = (span.0.min(event.t), span.1.max(event.t));
            true
        });
        if untracked > 0 {
            let detail = || format!("{untracked} of them; they count, but there is nothing to see");
            recording.warnings.advise("some events are outside the tracking", None, detail);
        }

        let (mut slots, mut free_from) = (BTreeMap::new(), 0);
        for (period, (first, last)) in spans {
            let shift = free_from - first.min(start_of(period));
            let is_turned = recording.options.orient == Some(Orient::HomeLeft)
                && derived.home_direction.get(&period) == Some(&-1.0);
            let (start, end) = (start_of(period) + shift, last.max(start_of(period)) + shift);
            slots.insert(period, Slot { shift, start, end, turn: if is_turned { -1.0 } else { 1.0 } });
            free_from = (end + INTERVAL_MS + 999) / 1000 * 1000;
        }
        Self(slots)
    }

    pub fn stream_time(&self, period: u8, t: Millis) -> Millis {
        t + self.0[&period].shift
    }

    /// Moves a frame to stream time, and turns it if its period is turned.
    pub fn place(&self, frame: &mut Frame) {
        let Slot { shift, turn, .. } = self.0[&frame.period];
        frame.t += shift;
        if turn < 0.0 {
            frame.people.iter_mut().for_each(|placed| placed.pos = -placed.pos);
            let turned = |point: Vec3| point * Vec3::new(-1.0, -1.0, 1.0);
            frame.ball = frame.ball.map(turned);
            for Posed { skeleton, .. } in &mut frame.skeletons {
                *skeleton =
                    Skeleton::new(|landmark| skeleton.point(landmark).map(turned)).unwrap_or(*skeleton);
            }
        }
    }

    pub fn clock(&self, period: u8, t: Millis) -> Clock {
        let seconds = ((clock_at_start(period) + (t - self.0[&period].start).max(0)) / 1000) as u32;
        let normal_end = (clock_at_start(period + 1) / 1000) as u32;
        match seconds.checked_sub(normal_end) {
            Some(added @ 1..) if period < SHOOTOUT => {
                Clock { period: None, seconds: normal_end, added: Some(added) }
            }
            _ => Clock { period: None, seconds: seconds.min(normal_end), added: None },
        }
    }

    /// Every event in order, with the periods and the score, and the players' parts in them.
    pub fn events(&self, recording: &mut Recording) -> (VecDeque<Event>, Vec<Cue>) {
        let mut happenings = std::mem::take(&mut recording.events);
        happenings
            .sort_by_key(|event| (event.period, event.t, !matches!(event.kind, EventKind::Kickoff { .. })));
        let (mut events, mut cues, mut score) = (Vec::<Event>::new(), Vec::new(), [0, 0]);
        let mut happenings = happenings.into_iter().peekable();
        for (&period, slot) in &self.0 {
            events.push(Event::new(slot.start, EventKind::PeriodStart { period }));
            while let Some(mut happening) = happenings.next_if(|event| event.period == period) {
                slot.place(&mut happening);
                let Happening { t, ref kind, .. } = happening;
                if events
                    .iter()
                    .rev()
                    .take_while(|event| event.t == t)
                    .take(64)
                    .any(|event| event.kind == *kind)
                {
                    continue;
                }
                cues.extend(Cue::of(&happening, &recording.roster));
                let event = events.push_mut(Event { t, kind: kind.clone(), extra: happening.extra.clone() });
                if happening.is_derived {
                    event.extra.insert("x_derived".into(), true.into());
                }
                if let EventKind::Goal { team, .. } = kind {
                    score[usize::from(*team == "away")] += 1;
                    events.push(Event::new(t, EventKind::ScoreChange { home: score[0], away: score[1] }));
                }
            }
            // A clip that stops early has not reached the whistle.
            let is_last = self.0.last_key_value().is_some_and(|(&last, _)| last == period);
            let is_complete =
                slot.end - slot.start >= clock_at_start(period + 1) - clock_at_start(period) - 30_000;
            if is_complete || !is_last {
                events.push(Event::new(slot.end, EventKind::PeriodEnd { period }));
            }
            if is_complete && is_last && period != 1 && period != 3 {
                events.push(Event::new(slot.end, EventKind::MatchEnd));
            }
        }
        events.sort_by_key(|event| event.t);
        (events.into(), cues)
    }
}

impl Slot {
    fn place(&self, happening: &mut Happening) {
        happening.t += self.shift;
        happening.kind.map_coordinates(|value| value.clamp(-200.0, 200.0));
        happening.turn(self.turn);
    }
}
