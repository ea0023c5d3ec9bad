//! Follows a live match closely enough for its [`Summary`], without keeping its positions.

use touchline_model::{Clock, EventKind, MatchInit, Message, Millis, State, Timeline};

use crate::Summary;

/// With no clock in its frames, a stream's own time is noted this often.
const STEP_MS: Millis = 1000;

/// Keeps an empty frame for each second of the clock, so that the Timeline gives every goal the minute that the
/// viewer will show.
pub struct Scorekeeper {
    key: String,
    /// `None` once the match has stopped.
    timeline: Option<Timeline>,
    last_noted: Option<(Millis, Option<u8>, Option<Clock>)>,
    /// `None` when the Timeline has changed since it was made.
    summary: Option<Summary>,
}

impl Scorekeeper {
    /// `key` is as for [`Summary::of`].
    pub fn new(key: &str, init: &MatchInit) -> Self {
        Self {
            key: key.to_owned(),
            timeline: Timeline::new(init.clone()).ok(),
            last_noted: None,
            summary: None,
        }
    }

    pub fn push(&mut self, message: &Message) {
        use EventKind::{Commentary, OutOfBounds, Pass, Tackle};
        let Some(timeline) = &mut self.timeline else { return };
        // What is past a Timeline's limits is past the viewer's too.
        _ = match message {
            Message::State(state) => {
                let clock = state.clock_display.as_deref().and_then(Clock::parse);
                let noted = Some((state.t.div_euclid(STEP_MS), state.period, clock));
                if std::mem::replace(&mut self.last_noted, noted) == noted {
                    return;
                }
                let clock_display = clock.and(state.clock_display.clone());
                timeline.push(
                    &State { t: state.t, period: state.period, clock_display, ..State::default() }.into(),
                )
            }
            Message::Event(event)
                if matches!(
                    event.kind,
                    Pass { .. } | Tackle { .. } | OutOfBounds { .. } | Commentary { .. }
                ) =>
            {
                return;
            }
            other => timeline.push(other),
        };
        self.summary = None;
    }

    /// No more is coming, so only the summary is kept.
    pub fn stop(&mut self) {
        self.summary = self.summary().map(Summary::no_longer_live);
        self.timeline = None;
    }

    /// `None` for a match whose roster is over the limit.
    pub fn summary(&mut self) -> Option<Summary> {
        if self.summary.is_none() {
            self.summary = self.timeline.as_ref().map(|timeline| Summary::of(&self.key, timeline, true));
        }
        self.summary.clone()
    }
}
