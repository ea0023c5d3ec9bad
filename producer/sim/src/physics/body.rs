//! A person on foot.
//!
//! A runner pushes with a fixed force in any direction against a resistance that grows with speed (Fujimura
//! and Sugihara, 2005). So he starts quickly, tops out, and turns wide at pace; and the ground he can reach
//! in a given time is a disc, which makes "who gets there first" cheap to ask.

use glam::Vec2;

use super::STEP;
use crate::math::{mix, ramp};
use crate::pitch;

/// The time in which a sprinter closes 63% of the gap to his top speed.
const WIND_UP_SECS: f32 = 1.25;
/// The greatest acceleration that the turf allows, in m/s².
const GRIP: f32 = 7.5;
/// The cosine and sine of the most he turns in one step: 500 degrees a second.
const TURN: Vec2 = Vec2::new(0.939_69, 0.342_02);
/// Those of the most he turns with nothing urgent on: 250 degrees a second.
const EASY_TURN: Vec2 = Vec2::new(0.984_81, 0.173_65);

#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub pos: Vec2,
    /// Where he was a step ago.
    pub before: Vec2,
    pub vel: Vec2,
    /// A unit vector.
    pub face: Vec2,
    pub top_speed: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub target: Vec2,
    pub speed: f32,
    /// From 0, an amble that eases into each change, to 1, all he has.
    pub urgency: f32,
    /// When to be there. Without it he slows to a stop on the spot.
    pub by: Option<f32>,
    /// What to face when not running. Without it, the ball.
    pub look: Option<Vec2>,
}

impl Order {
    pub fn go(target: Vec2, speed: f32) -> Self {
        Self { target, speed, urgency: ramp(speed, 2.0, 7.5), by: None, look: None }
    }

    pub fn meet(target: Vec2, by: f32) -> Self {
        Self { target, speed: f32::MAX, urgency: 1.0, by: Some(by), look: None }
    }

    pub fn looking_at(self, point: Vec2) -> Self {
        Self { look: Some(point), ..self }
    }

    pub fn urgently(self, urgency: f32) -> Self {
        Self { urgency, ..self }
    }
}

/// What a span of time does for any runner.
#[derive(Clone, Copy)]
pub struct Stride {
    /// Multiplies his velocity, to give the centre of the disc that he can reach.
    drift: f32,
    /// Multiplies his top speed, to give its radius.
    drive: f32,
}

impl Stride {
    /// For `secs`, of which the first `reaction` are spent carrying on as before.
    #[inline]
    pub fn new(secs: f32, reaction: f32) -> Self {
        let running = (secs - reaction).max(0.0);
        let u = running / WIND_UP_SECS;
        // Close to τ(1 − e^(−t/τ)), at a fraction of the cost.
        let drift = running / (1.0 + u + 0.62 * u * u).sqrt();
        Self { drift: drift + secs.min(reaction), drive: running - drift }
    }

    pub fn with_effort(self, effort: f32) -> Self {
        Self { drive: self.drive * effort, ..self }
    }
}

impl Body {
    pub fn standing(pos: Vec2, face: Vec2, top_speed: f32) -> Self {
        Self { pos, before: pos, vel: Vec2::ZERO, face, top_speed }
    }

    /// By how many metres he would fail to reach `point`. Negative with room to spare.
    #[inline]
    pub fn shortfall(&self, point: Vec2, stride: Stride) -> f32 {
        (self.pos + self.vel * stride.drift).distance(point) - self.top_speed * stride.drive
    }

    pub fn ahead(&self, secs: f32) -> Vec2 {
        self.pos + self.vel * secs
    }

    pub fn step(&mut self, order: &Order, now: f32, ball: Vec2) {
        let offset = pitch::round_the_net(self.pos, order.target) - self.pos;
        let distance = offset.length().max(1e-4);
        let fitting = match order.by {
            Some(time) => distance / (time - now).max(0.16),
            None => distance * mix(1.1, 2.6, order.urgency),
        };
        let speed = fitting.min(order.speed).min(self.top_speed);
        let wanted = offset * (speed / distance);
        let response = mix(1.9, 8.0, order.urgency * order.urgency);
        let wish = ((wanted - self.vel) * response).clamp_length_max(mix(2.8, GRIP, order.urgency));
        let resistance = self.vel / WIND_UP_SECS;
        let push = (wish + resistance).clamp_length_max(self.top_speed / WIND_UP_SECS);
        self.vel += (push - resistance) * STEP;
        self.before = self.pos;
        self.pos += self.vel * STEP;
        self.turn(order, ball);
    }

    /// He keeps his chest to what he watches, stepping sideways or back, until he needs to run.
    fn turn(&mut self, order: &Order, ball: Vec2) {
        let watched = (order.look.unwrap_or(ball) - self.pos).normalize_or(self.face);
        let speed = self.vel.length();
        let wanted = if speed > 0.5 {
            let travel = self.vel / speed;
            // Backwards and at ease is only for a few steps; anyone with far to go turns round.
            let is_far = self.pos.distance_squared(order.target) > 36.0 && order.look.is_none();
            let runs = if is_far { ramp(speed, 0.6, 2.4) } else { ramp(speed, 2.2, 4.0) };
            (watched * (1.0 - runs) + travel * runs * 1.3).normalize_or(self.face)
        } else {
            watched
        };
        let most = if order.urgency > 0.5 { TURN } else { EASY_TURN };
        self.face = if self.face.dot(wanted) >= most.x {
            wanted
        } else {
            Vec2::new(most.x, most.y.copysign(self.face.perp_dot(wanted))).rotate(self.face).normalize()
        };
    }

    /// Moves at `vel` whatever his legs could do: a dive.
    pub fn lunge(&mut self, vel: Vec2) {
        self.vel += (vel - self.vel).clamp_length_max(2.0 * GRIP * STEP);
        self.before = self.pos;
        self.pos += self.vel * STEP;
    }
}
