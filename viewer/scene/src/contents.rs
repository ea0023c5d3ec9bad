//! What a stretch of a Timeline holds, by which a cache can tell that it is stale.

use touchline_model::Timeline;

/// Differs whenever the stream's contents between two times do.
#[derive(Clone, Copy, PartialEq)]
pub struct Contents {
    pub frames: usize,
    pub events: usize,
    /// Changes that added nothing: a frame written over, or a new `match.init`.
    pub rewrites: u64,
}

impl Contents {
    pub fn of(timeline: &Timeline, (from, until): (f64, f64)) -> Self {
        Self {
            frames: timeline.frame_count_between(from - 1.0, until),
            // All earlier ones count, since an `out_of_bounds` long before makes a pass a throw-in.
            events: timeline.events_between(f64::NEG_INFINITY, until).len(),
            rewrites: timeline
                .revision()
                .wrapping_sub((timeline.frame_count() + timeline.events().len()) as u64),
        }
    }
}
