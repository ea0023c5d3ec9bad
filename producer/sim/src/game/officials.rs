//! The referee and his two assistants.

use glam::Vec2;

use super::restart::Kind;
use super::{Game, Phase};
use crate::math::{curve, least, mix, ramp, toward};
use crate::physics::{Body, Order};
use crate::pitch::{self, HALF_LENGTH, HALF_WIDTH};

const KICKOFF_PLACE: Vec2 = Vec2::new(-4.0, 13.0);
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
            official("referee", KICKOFF_PLACE),
            official("assistant-1", Vec2::new(21.0, -BESIDE_PITCH)),
            official("assistant-2", Vec2::new(-21.0, BESIDE_PITCH)),
        ]
    }
}

/// How fast an official goes to his place, by how far it is.
const PACE: [(f32, f32); 4] = [(0.5, 0.3), (3.0, 1.4), (9.0, 3.4), (22.0, 6.0)];

impl Game {
    pub(super) fn place_officials(&mut self) {
        let top_speed = if self.is_live() { 6.5 } else { 3.0 };
        let body = self.officials[0].body;
        let mut target = self.referees_place();
        let mut speed = curve(&PACE, body.pos.distance(target)).min(top_speed);
        let gap = |other: &Body| other.ahead(0.5).distance(body.ahead(0.5));
        let nearest = least(self.players.iter().map(|player| &player.body), gap);
        if let Some(other) = nearest.filter(|other| gap(other) < 1.8) {
            target = body.pos + (toward(other.ahead(0.3), body.pos) * 2.0 + toward(body.pos, target)) * 1.5;
            speed = speed.max(other.vel.length()).max(1.0);
        }
        self.officials[0].order = Order::go(target, speed).urgently(0.5);

        for (assistant, end) in [(1, 1.0), (2, -1.0)] {
            let attackers = usize::from(self.squads[0].direction != end);
            let mut level = Vec2::new(self.squads[attackers].offside_line.min(HALF_LENGTH), -BESIDE_PITCH);
            // He gives a thrower or a corner-taker room.
            if let Phase::Stopped(stoppage) = self.phase
                && (stoppage.spot * end).distance(level) < 4.0
            {
                level += Vec2::new(2.5, -1.5);
            }
            let (target, pos) = (level * end, self.officials[assistant].body.pos);
            let speed = (1.6 * curve(&PACE, pos.distance(target))).min(top_speed);
            self.officials[assistant].order = Order::go(target, speed).looking_at(pos.with_y(0.0));
        }
    }

    fn referees_place(&self) -> Vec2 {
        let pos = self.officials[0].body.pos;
        let play = match self.phase {
            Phase::Play if self.shootout.is_some() => return pos,
            Phase::Stopped(stoppage) => {
                let from_his_side = |x, y| self.seen_by(stoppage.side, Vec2::new(x, y));
                let spot = stoppage.spot;
                match stoppage.kind {
                    Kind::Kickoff => return KICKOFF_PLACE,
                    Kind::Penalty => return from_his_side(40.0, 7.5),
                    Kind::Corner => return from_his_side(35.0, 11.0),
                    Kind::GoalKick => return from_his_side(if stoppage.is_long { -8.0 } else { -20.0 }, 9.0),
                    // He goes over to where the foul was before he takes up position.
                    Kind::FreeKick if self.now < stoppage.due - 14.0 => {
                        return spot + toward(spot, pos) * 3.0;
                    }
                    Kind::FreeKick | Kind::ThrowIn => spot,
                }
            }
            _ => self.where_play_is(),
        };
        // He runs the diagonal that leaves play between him and the assistant, and keeps out of the way.
        let diagonal = Vec2::new(play.x * 0.72, play.y * 0.45 + mix(-9.0, 9.0, ramp(play.x, -20.0, 20.0)));
        let is_too_close = diagonal.distance(play) < 11.0;
        pitch::keep_inside(if is_too_close { play + toward(play, pos) * 11.0 } else { diagonal }, 4.0)
    }
}
