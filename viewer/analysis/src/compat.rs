//! The paths of release 0.1.

use touchline_model::{Frame, PersonIx, Timeline};

#[deprecated(note = "use `Timeline::carrier`")]
pub fn carrier(timeline: &Timeline, frame: Frame<'_>) -> Option<PersonIx> {
    timeline.carrier(frame)
}
