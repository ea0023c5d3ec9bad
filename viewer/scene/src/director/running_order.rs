//! A list of shots, added one after another. Any that would not end before the deadline are dropped.

use glam::Vec2;
use touchline_model::{Millis, PersonIx, Timeline};

use super::rig::Rig;

pub(super) const MIN_SHOT_MS: f64 = 3000.0;
/// The height of a close-up's picture, in metres: from head to foot with room for a caption, and to the waist.
pub(super) const FULL_LENGTH: f32 = 3.6;
pub(super) const HALF_LENGTH: f32 = 1.5;
/// Any faster, he would not stay in a half-length shot.
const STROLLING_SPEED: f32 = 1.8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub start: f64,
    pub end: f64,
    pub rig: Rig,
    /// The stream time that a replay starts from, and its speed.
    pub replay: Option<(f64, f64)>,
}

/// A replay's reach before and after its moment, and its speed.
#[derive(Clone, Copy)]
pub(super) struct Replay {
    pub before_ms: f64,
    pub after_ms: f64,
    pub rate: f64,
}

impl Replay {
    pub fn length_ms(self) -> f64 {
        (self.before_ms + self.after_ms) / self.rate
    }
}

pub(super) struct Order<'a> {
    pub timeline: &'a Timeline,
    pub segments: Vec<Segment>,
    /// When the next shot would start. Moving it on leaves the main camera on air meanwhile.
    pub cursor: f64,
    pub deadline: f64,
}

impl Order<'_> {
    pub fn room_ms(&self) -> f64 {
        self.deadline - self.cursor
    }

    /// Goes on to `t`. The last shot is held rather than leave a flash of the main camera.
    pub fn wait_until(&mut self, t: f64) {
        let last = self.segments.last_mut().filter(|last| last.end == self.cursor && t > last.end);
        match last {
            Some(last) if t - last.end < MIN_SHOT_MS && last.replay.is_some() => {}
            Some(last) if t - last.end < MIN_SHOT_MS => {
                self.cursor = t.min(self.deadline).max(last.end);
                last.end = self.cursor;
            }
            _ => self.cursor = self.cursor.max(t),
        }
    }

    /// False if he is not there to be seen.
    pub fn close_up(&mut self, who: Option<PersonIx>, height: f32, length_ms: f64) -> bool {
        let seen = |t: f64| self.timeline.person_at(who?, t).filter(|person| person.opacity >= 1.0);
        let Some(person) = seen(self.cursor).filter(|_| seen(self.cursor + length_ms).is_some()) else {
            return false;
        };
        let height = if person.vel.length() > STROLLING_SPEED { FULL_LENGTH } else { height };
        self.show(Rig::PlayerTrack { ix: person.ix, from: Vec2::ZERO, height }, length_ms);
        true
    }

    pub fn show(&mut self, rig: Rig, length_ms: f64) {
        if self.room_ms() >= MIN_SHOT_MS {
            self.push(rig, length_ms.min(self.room_ms()), None);
        }
    }

    pub fn replay(&mut self, rig: Rig, replay: Replay, moment: Millis) {
        let from = moment as f64 - replay.before_ms;
        if self.room_ms() >= replay.length_ms() && self.timeline.frame_at(from).is_some() {
            self.push(rig, replay.length_ms(), Some((from, replay.rate)));
        }
    }

    pub fn push(&mut self, rig: Rig, length_ms: f64, replay: Option<(f64, f64)>) {
        self.segments.push(Segment { start: self.cursor, end: self.cursor + length_ms, rig, replay });
        self.cursor += length_ms;
    }
}
