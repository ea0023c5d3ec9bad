//! When each message of a replay is due.

use std::time::{Duration, Instant};

use touchline_model::Millis;

/// Every time is worked out from the first frame's, so a late wake-up is never added to the next.
pub(super) struct Pace {
    speed: f64,
    anchor: Option<(Instant, Millis)>,
}

impl Pace {
    pub fn new(speed: f64) -> Self {
        Self { speed, anchor: None }
    }

    pub fn note_frame(&mut self, t: Millis, now: Instant) {
        self.anchor.get_or_insert((now, t));
    }

    /// `None` before the first frame, when nothing waits.
    pub fn due(&self, t: Millis) -> Option<Instant> {
        let (start, first_t) = self.anchor?;
        let secs = t.saturating_sub(first_t).max(0) as f64 / 1000.0 / self.speed;
        start.checked_add(Duration::try_from_secs_f64(secs).ok()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_frames_do_not_push_back_the_rest_of_the_match() {
        let (mut pace, start) = (Pace::new(2.0), Instant::now());
        pace.note_frame(1_000_000, start);
        for t in (1_000_040..6_400_000).step_by(40) {
            pace.note_frame(t, pace.due(t).unwrap() + Duration::from_millis(7));
        }
        assert_eq!(pace.due(6_400_000), Some(start + Duration::from_secs(2700)));
    }
}
