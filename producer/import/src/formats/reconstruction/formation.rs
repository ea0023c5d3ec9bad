//! Where a player would stand when no event says. The numbers are chosen by eye.

use glam::Vec2;
use touchline_model::{Millis, Side};

use super::ball::BallPath;
use super::entry::{Entry, direction};
use crate::recording::SHOOTOUT;

/// StatsBomb's positions from id 1: a name, a depth from the back line (0) to the front (1), and a place
/// from the team's right (−1) to its left.
#[rustfmt::skip]
const POSITIONS: [(&str, f32, f32); 25] = [
    ("GK", 0.0, 0.0),
    ("RB", 0.12, -0.9), ("RCB", 0.0, -0.36), ("CB", -0.03, 0.0), ("LCB", 0.0, 0.36), ("LB", 0.12, 0.9),
    ("RWB", 0.32, -1.0), ("LWB", 0.32, 1.0),
    ("RDM", 0.35, -0.25), ("CDM", 0.32, 0.0), ("LDM", 0.35, 0.25),
    ("RM", 0.62, -0.88), ("RCM", 0.53, -0.36), ("CM", 0.5, 0.0), ("LCM", 0.53, 0.36), ("LM", 0.62, 0.88),
    ("RW", 0.85, -0.85), ("RAM", 0.75, -0.35), ("CAM", 0.72, 0.0), ("LAM", 0.75, 0.35), ("LW", 0.85, 0.85),
    ("RCF", 0.97, -0.22), ("CF", 1.0, 0.0), ("LCF", 0.97, 0.22), ("SS", 0.86, 0.05),
];
/// Players start taking their places this long before a kick-off, corner or penalty.
const SET_PIECE_MS: Millis = 25_000;

/// A place in `POSITIONS`.
#[derive(Clone, Copy)]
pub struct Position(usize);

impl Position {
    pub fn from_id(id: Option<f64>) -> Self {
        const CENTRE_MIDFIELD: usize = 13;
        Self(id.filter(|id| (1.0..=25.0).contains(id)).map_or(CENTRE_MIDFIELD, |id| id as usize - 1))
    }

    pub fn name(self) -> &'static str {
        POSITIONS[self.0].0
    }
}

pub struct Formation<'a> {
    period: u8,
    ball: &'a BallPath,
    half: Vec2,
    /// From when players prepare for each restart that has a shape of its own.
    set_pieces: Vec<(Millis, &'a Entry<'a>)>,
}

impl<'a> Formation<'a> {
    pub fn new(entries: &'a [Entry<'a>], ball: &'a BallPath, pitch: Vec2) -> Self {
        let (mut set_pieces, mut stopped) = (Vec::new(), -SET_PIECE_MS);
        for entry in entries.iter().filter(|entry| entry.is_on_ball()) {
            match entry.restart() {
                Some("Kick Off") => set_pieces.push((stopped + 8000, entry)),
                Some("Corner" | "Penalty") => set_pieces.push((stopped.max(entry.t - SET_PIECE_MS), entry)),
                _ => {}
            }
            stopped = entry.end_t;
        }
        Self { period: entries[0].period, ball, half: pitch / 2.0, set_pieces }
    }

    pub fn place(&self, side: Side, position: Position, t: Millis) -> Vec2 {
        let (turn, half) = (direction(side, self.period), self.half);
        let (name, depth, across) = POSITIONS[position.0];
        let is_keeper = name == "GK";
        // Teams follow where the ball has been of late, and a little where it is going.
        let moments =
            [-4000, -3000, -2000, -1000, 0, 1000, 2000].map(|offset| self.ball.situation(t + offset));
        let ball = moments.iter().map(|(pos, _)| *pos).sum::<Vec2>() * turn / moments.len() as f32;
        let attacking =
            moments.iter().filter(|(_, owner)| *owner == Some(side)).count() as f32 / moments.len() as f32;
        let phase = t as f32 / 1000.0 + 37.0 * (position.0 + 25 * side.index()) as f32;
        let wander = Vec2::new(
            (phase * 0.43).sin() + (phase * 0.17).sin(),
            (phase * 0.31).cos() + (phase * 0.11).sin(),
        );

        let set_piece =
            self.set_pieces.iter().find(|(_, entry)| t <= entry.t + 1000).filter(|(from, _)| t >= *from);
        let set_piece = set_piece.and_then(|(_, entry)| Some((entry.restart()?, entry.side == side)));
        let own = match set_piece {
            _ if self.period == SHOOTOUT && is_keeper => Vec2::new(half.x, 20.0 + side.index() as f32),
            _ if self.period == SHOOTOUT => {
                Vec2::new(0.0, (1.0 + position.0 as f32 * 0.4) * (1.0 - 2.0 * side.index() as f32))
            }
            Some(("Corner" | "Penalty", false)) if is_keeper => Vec2::new(0.4 - half.x, 0.0),
            _ if is_keeper => Vec2::new(1.0 - half.x + (ball.x + half.x) * 0.16, ball.y * 0.08),
            Some(("Kick Off", is_taker)) => {
                let pos = Vec2::new(-21.0 + 19.5 * depth, across * 24.0) + wander * 0.3;
                if is_taker { pos } else { pos.clamp_length_min(9.8) }
            }
            Some(("Corner", true)) if across.abs() > 0.8 && depth < 0.4 => {
                Vec2::new(12.0, across * 10.0) + wander
            }
            Some(("Corner", true)) => {
                Vec2::new(half.x - 7.0 - 30.0 * depth * (1.0 - depth), across * 9.0) + wander
            }
            Some(("Corner", false)) => {
                Vec2::new(4.0 + 11.0 * depth * depth - half.x, across * 7.0) + wander * 0.7
            }
            Some((_, true)) => Vec2::new(half.x - 21.0 - 18.0 * (1.0 - depth).powi(2), across * 17.0),
            Some((_, false)) => Vec2::new(20.5 + 10.0 * depth * depth - half.x, across * 14.0),
            None => {
                let back_line = (ball.x * 0.58 - 19.0 + 4.0 * attacking).clamp(7.0 - half.x, 7.0);
                let (length, width) = (24.0 + 10.0 * attacking, half.y * (0.48 + 0.25 * attacking));
                Vec2::new(back_line + depth * length, across * width + ball.y * (0.36 - 0.12 * attacking))
                    + wander * 1.3
            }
        };
        own.clamp(-half, half) * turn
    }
}
