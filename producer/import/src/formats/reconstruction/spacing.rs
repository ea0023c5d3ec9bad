//! Keeps players from standing inside one another. Both halves of a duel are recorded at one spot.

use glam::Vec2;
use touchline_model::MAX_PLAYERS;

use crate::recording::Frame;

/// Metres between two players' centres.
const PERSONAL_SPACE: f32 = 0.9;
/// The share of the way to his new place that a player moves in a frame.
const EASING: f32 = 0.15;

/// How far each player has stepped off his path.
pub struct Spacing([Vec2; MAX_PLAYERS]);

impl Default for Spacing {
    fn default() -> Self {
        Self([Vec2::ZERO; MAX_PLAYERS])
    }
}

impl Spacing {
    pub fn apply(&mut self, frame: &mut Frame) {
        let offsets: Vec<Vec2> = (frame.people.iter())
            .map(|own| {
                let close = frame.people.iter().filter(|other| {
                    other.who != own.who
                        && other.pos.distance_squared(own.pos) < PERSONAL_SPACE * PERSONAL_SPACE
                });
                let wanted = close.map(|other| {
                    // He keeps to the side he has already taken.
                    let apart =
                        own.pos - other.pos + self.0[usize::from(own.who)] - self.0[usize::from(other.who)];
                    let away = apart.normalize_or(if own.who < other.who { Vec2::X } else { Vec2::NEG_X });
                    away * (PERSONAL_SPACE - own.pos.distance(other.pos))
                });
                let share = if frame.carrier == Some(own.who) { 0.0 } else { 0.7 };
                self.0[usize::from(own.who)]
                    .lerp(wanted.sum::<Vec2>().clamp_length_max(PERSONAL_SPACE) * share, EASING)
            })
            .collect();
        for (placed, offset) in frame.people.iter_mut().zip(offsets) {
            self.0[usize::from(placed.who)] = offset;
            if offset.length_squared() > 1e-5 {
                placed.pos += offset;
                placed.estimated = true;
            }
        }
    }
}
