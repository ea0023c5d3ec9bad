//! The referee and his two assistants.

use glam::Vec2;

use super::restart::Kind;
use super::{Game, Phase};
use crate::math::{curve, ramp, toward};
use crate::physics::{Body, Order};
use crate::pitch::{self, HALF_WIDTH};

const BESIDE_PITCH: f32 = HALF_WIDTH + 1.0;

pub struct Official {
    pub id: &'static str,
    pub body: Body,
    pub order: Order,
}

impl Official {
    pub fn at_kickoff() -> [Self; 3] {
        let official = |id, pos: Vec2| Self {
            id,
            body: Body::standing(pos, toward(pos, Vec2::ZERO), 7.5),
            order: Order::go(pos, 0.0),
        };
        [
            official("referee", Vec2::new(-4.0, 12.0)),
            official("assistant-1", Vec2::new(21.0, -BESIDE_PITCH)),
            official("assistant-2", Vec2::new(-21.0, BESIDE_PITCH)),
        ]
    }
}

impl Game {
    pub(super) fn place_officials(&mut self) {
        let pace = |from: Vec2, to: Vec2| {
            curve(&[(0.5, 0.3), (3.0, 1.4), (9.0, 3.4), (22.0, 6.0)], from.distance(to))
        };
        let (play, is_penalty) = match self.phase {
            Phase::Stopped(stoppage) => (stoppage.spot, stoppage.kind == Kind::Penalty),
            _ => (self.where_play_is(), self.shootout.is_some()),
        };
        let pos = self.officials[0].body.pos;
        // He runs the diagonal that leaves play between him and the assistant, and keeps out of the way.
        let diagonal =
            Vec2::new(play.x * 0.72, play.y * 0.45 + 9.0 * (2.0 * ramp(play.x, -20.0, 20.0) - 1.0));
        let clear = if diagonal.distance(play) < 11.0 { play + toward(play, pos) * 11.0 } else { diagonal };
        let mut target = if is_penalty {
            play + Vec2::new(-2.0, 8.0) * play.x.signum()
        } else {
            pitch::keep_inside(clear, 4.0)
        };
        let mut speed = pace(pos, target).min(if self.is_live() { 6.0 } else { 3.0 });
        let soon = self.officials[0].body.ahead(0.5);
        let nearest = crate::math::least(self.everyone(), |who| {
            self.players[who].body.ahead(0.5).distance_squared(soon)
        });
        if let Some(body) =
            nearest.map(|who| &self.players[who].body).filter(|body| body.ahead(0.5).distance(soon) < 2.0)
        {
            target = pos + (toward(body.ahead(0.3), pos) * 2.0 + toward(pos, target)) * 1.5;
            speed = speed.max(2.5);
        }
        self.officials[0].order = Order::go(target, speed).urgently(0.5);

        for (assistant, end) in [(1, 1.0), (2, -1.0)] {
            let attackers = usize::from(self.squads[0].direction != end);
            let level = self.squads[attackers].offside_line.min(pitch::HALF_LENGTH);
            // He gives a thrower or a corner-taker room.
            let is_in_the_way = !self.is_live() && play.distance(Vec2::new(level, -BESIDE_PITCH) * end) < 4.0;
            let target = Vec2::new(level, -BESIDE_PITCH - if is_in_the_way { 2.4 } else { 0.0 }) * end;
            let pos = self.officials[assistant].body.pos;
            let speed = (1.6 * pace(pos, target)).min(if self.is_live() { 7.0 } else { 3.0 });
            self.officials[assistant].order = Order::go(target, speed).looking_at(pos.with_y(0.0));
        }
    }
}
