//! Period starts and ends for the summary, from a stream that gives periods only in its frames.
//!
//! With them a client can turn a time on the match clock into a chunk, without fetching the chunks before it.

use std::collections::BTreeMap;

use bytes::Bytes;
use touchline_model::{Event, EventKind, Message, Millis, to_json};

#[derive(Default)]
pub(super) struct ImpliedPeriods {
    /// The first and last frame of each period.
    frames: BTreeMap<u8, (Millis, Millis)>,
    has_start_events: bool,
    has_end_events: bool,
}

impl ImpliedPeriods {
    /// Whether the [`lines`](Self::lines) may have changed.
    pub fn note(&mut self, message: &Message) -> bool {
        match message {
            Message::State(state) => state.period.is_some_and(|period| {
                let known = self.frames.len();
                let (first, last) = self.frames.entry(period).or_insert((state.t, state.t));
                (*first, *last) = (state.t.min(*first), state.t.max(*last));
                self.frames.len() > known
            }),
            Message::Event(Event { kind: EventKind::PeriodStart { .. }, .. }) => {
                !std::mem::replace(&mut self.has_start_events, true)
            }
            Message::Event(Event { kind: EventKind::PeriodEnd { .. }, .. }) => {
                !std::mem::replace(&mut self.has_end_events, true)
            }
            _ => false,
        }
    }

    /// As NDJSON. There are none for a single period, which spans the whole archive.
    pub fn lines(&self, has_match_ended: bool) -> Bytes {
        let in_play = self.frames.keys().next_back().filter(|_| !has_match_ended);
        let events =
            self.frames.iter().filter(|_| self.frames.len() > 1).flat_map(|(&period, &(first, last))| {
                let has_ended = Some(&period) != in_play;
                [
                    (!self.has_start_events).then(|| Event::new(first, EventKind::PeriodStart { period })),
                    (!self.has_end_events && has_ended)
                        .then(|| Event::new(last, EventKind::PeriodEnd { period })),
                ]
            });
        events.flatten().map(|event| to_json(&event.into()) + "\n").collect::<String>().into()
    }
}
