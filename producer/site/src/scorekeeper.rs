//! Follows a live match closely enough for its [`Summary`], without keeping its positions.

use touchline_model::{Clock, EventKind, Message, Millis, State, Timeline};

use crate::Summary;

/// With no clock in its frames, a stream's own time is noted this often.
const STEP_MS: Millis = 1000;

/// Keeps an empty frame for each second of the clock, so that the Timeline gives every goal the minute that the
/// viewer will show.
#[derive(Default)]
pub struct Scorekeeper {
    timeline: Option<Timeline>,
    last_noted: Option<(Millis, Option<u8>, Option<Clock>)>,
}

impl Scorekeeper {
    /// Takes `match.init`, and then the match in order.
    pub fn push(&mut self, message: &Message) {
        use EventKind::{Commentary, OutOfBounds, Pass, Tackle};
        let emptied;
        let kept = match message {
            Message::State(state) => {
                let clock = state.clock_display.as_deref().and_then(Clock::parse);
                let noted = Some((state.t.div_euclid(STEP_MS), state.period, clock));
                if std::mem::replace(&mut self.last_noted, noted) == noted {
                    return;
                }
                let clock_display = clock.and(state.clock_display.clone());
                emptied =
                    State { t: state.t, period: state.period, clock_display, ..State::default() }.into();
                &emptied
            }
            Message::Event(event)
                if matches!(
                    event.kind,
                    Pass { .. } | Tackle { .. } | OutOfBounds { .. } | Commentary { .. }
                ) =>
            {
                return;
            }
            other => other,
        };
        // What is past a Timeline's limits is past the viewer's too.
        _ = Timeline::start_or_push(&mut self.timeline, kept);
    }

    /// `None` before `match.init`.
    pub fn summary(&self, key: &str, is_live: bool) -> Option<Summary> {
        Some(Summary::of(key, self.timeline.as_ref()?, is_live))
    }
}
