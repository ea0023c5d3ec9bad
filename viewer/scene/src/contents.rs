//! What a stretch of a Timeline holds, by which a cache can tell that it is stale.

use touchline_model::Timeline;

/// How many frames have `after < t <= until`.
pub fn frames_within(timeline: &Timeline, after: f64, until: f64) -> usize {
    let frames_until = |t| timeline.frame_at(t).map_or(0, |frame| frame.index() + 1);
    frames_until(until).saturating_sub(frames_until(after))
}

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
            frames: frames_within(timeline, from - 1.0, until),
            // All earlier ones count, since an `out_of_bounds` long before makes a pass a throw-in.
            events: timeline.events_between(f64::NEG_INFINITY, until).len(),
            rewrites: timeline
                .revision()
                .wrapping_sub((timeline.frame_count() + timeline.events().len()) as u64),
        }
    }
}
