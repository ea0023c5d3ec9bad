//! When each frame is due and how much sound it has, both from its number alone.

use std::time::{Duration, Instant};

use touchline_sound::Samples;

/// A frame may be drawn this late, which rides out a busy moment without repeating a picture.
const SLACK: Duration = Duration::from_millis(150);
/// Any later, the machine was asleep or stopped, and that time is not made up.
const MAX_LATE: Duration = Duration::from_secs(10);

pub struct Schedule {
    fps: f64,
    /// Frames so far.
    pub frame: u64,
    /// A frame, and when it was due.
    anchor: (u64, Instant),
}

impl Schedule {
    pub fn new(fps: f64, now: Instant) -> Self {
        Self { fps, frame: 0, anchor: (0, now) }
    }

    pub fn frames_in(&self, duration: Duration) -> u64 {
        (duration.as_secs_f64() * self.fps).round() as u64
    }

    /// Makes the next frame due `now`.
    pub fn restart(&mut self, now: Instant) {
        self.anchor = (self.frame, now);
    }

    /// How long until the next frame is due.
    pub fn wait(&mut self, now: Instant) -> Duration {
        if now.saturating_duration_since(self.due()) > MAX_LATE {
            self.restart(now);
        }
        self.due().saturating_duration_since(now)
    }

    /// How much longer the next frame's drawing may be put off. `None` once it is too late.
    pub fn patience(&self, now: Instant) -> Option<Duration> {
        (self.due() + SLACK).checked_duration_since(now)
    }

    pub fn sound_frames(&self) -> usize {
        let before = |frame: u64| (frame as f64 * f64::from(Samples::RATE) / self.fps).round() as u64;
        (before(self.frame + 1) - before(self.frame)) as usize
    }

    fn due(&self) -> Instant {
        self.anchor.1 + Duration::from_secs_f64((self.frame - self.anchor.0) as f64 / self.fps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_hours_of_frames_have_two_hours_of_sound_at_any_rate() {
        for fps in [7.0, 25.0, 29.97, 59.94] {
            let (mut schedule, mut sound) = (Schedule::new(fps, Instant::now()), 0);
            while schedule.frame < schedule.frames_in(Duration::from_secs(7200)) {
                sound += schedule.sound_frames();
                schedule.frame += 1;
            }
            assert!((sound as f64 - schedule.frame as f64 / fps * 48_000.0).abs() <= 0.5, "{fps}");
        }
    }

    #[test]
    fn late_frames_are_made_up_without_drawing_but_a_sleep_is_not() {
        let start = Instant::now();
        let (mut schedule, at) = (Schedule::new(25.0, start), |ms| start + Duration::from_millis(ms));
        schedule.frame = 25;
        assert_eq!(schedule.wait(at(900)), Duration::from_millis(100));
        assert!(schedule.patience(at(1100)).is_some());
        assert!(schedule.wait(at(3000)).is_zero() && schedule.patience(at(3000)).is_none());
        assert!(schedule.wait(at(60_000)).is_zero());
        assert_eq!(schedule.patience(at(60_000)), Some(SLACK));
    }
}
