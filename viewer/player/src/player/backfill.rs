//! Notices a source that fills in earlier play later, as an archive does after a seek or a late join.

use touchline_model::{Millis, Timeline};

/// Messages this far apart in time are not simply a little out of order.
const APART_MS: Millis = 2000;

#[derive(Default)]
pub struct Backfill {
    has_gone_back: bool,
    /// Events from other parts of the match came before any frame: the source sent its goals and cards first.
    has_summary: bool,
}

impl Backfill {
    /// Call before the frame is stored.
    pub fn note_frame(&mut self, t: Millis, timeline: &Timeline) {
        match timeline.frame_span() {
            Some((_, newest)) => self.has_gone_back |= t < newest - APART_MS,
            None => {
                self.has_summary = timeline.events().iter().any(|event| event.t.abs_diff(t) > APART_MS as u64)
            }
        }
    }

    pub fn may_hide_goals(&self) -> bool {
        self.has_gone_back && !self.has_summary
    }
}
