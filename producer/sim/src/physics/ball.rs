//! The ball: flight, bounce and roll, and what it can hit other than people.

use glam::{Vec2, Vec3, Vec3Swizzles};
use touchline_model::BALL_RADIUS;

use super::STEP;
use crate::math::{mix, ramp};
use crate::pitch::{self, BOARDS, GOAL_HALF_WIDTH, GOAL_HEIGHT, HALF_LENGTH, NET_DEPTH, POST_RADIUS};

pub(super) const GRAVITY: f32 = 9.81;
/// Half of air's density times the ball's cross-section, over its mass.
const AIR: f32 = 0.052;
/// A rolling ball slows by `ROLL_FRICTION + ROLL_DRAG v²`: a short, watered pitch.
pub(super) const ROLL_FRICTION: f32 = 1.1;
pub(super) const ROLL_DRAG: f32 = 0.025;
const TURF_BOUNCE: f32 = 0.62;
const WOODWORK_BOUNCE: f32 = 0.8;
const BOARD_HEIGHT: f32 = 0.9;
/// From the boards to the front of the stand.
const MOAT: f32 = 3.0;
const SLICES: u32 = 4;
pub(super) const SLICE: f32 = STEP / SLICES as f32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    pub pos: Vec3,
    pub vel: Vec3,
    /// Radians a second.
    pub spin: Vec3,
}

impl Ball {
    pub fn resting(at: Vec2) -> Self {
        Self { pos: at.extend(BALL_RADIUS), vel: Vec3::ZERO, spin: Vec3::ZERO }
    }

    /// Moves on by one step, and says whether it struck a post or the bar.
    pub fn step(&mut self) -> bool {
        let mut struck_woodwork = false;
        for _ in 0..SLICES {
            let from = self.pos;
            self.fly(SLICE);
            if pitch::margin(self.pos.xy()) < 1.0 {
                struck_woodwork |= self.hit_woodwork(from);
                self.hit_net(from);
                self.hit_surround(from);
            }
        }
        struck_woodwork
    }

    pub(super) fn fly(&mut self, secs: f32) {
        let speed = self.vel.length();
        if self.pos.z <= BALL_RADIUS && self.vel.z == 0.0 {
            let slowed = (speed - (ROLL_FRICTION + ROLL_DRAG * speed * speed) * secs).max(0.0);
            self.vel *= slowed / speed.max(1e-6);
            self.pos += self.vel * secs;
            return;
        }
        // The drag crisis: the wake narrows between 10 and 15 m/s.
        let drag = mix(0.45, 0.22, ramp(speed, 10.0, 15.0));
        let mut acceleration = Vec3::NEG_Z * GRAVITY - AIR * drag * speed * self.vel;
        let spin = self.spin.length();
        if spin > 1.0 && speed > 1.0 {
            // Magnus lift, with the coefficient from Palmer's Physics for Game Programmers.
            // That fit is for fast spin, and would bend a ball that hardly turns.
            let lift = 0.385 * (BALL_RADIUS * spin / speed).sqrt().sqrt() * ramp(spin, 0.0, 45.0);
            acceleration += AIR * lift * speed / spin * self.spin.cross(self.vel);
        }
        self.vel += acceleration * secs;
        self.pos += self.vel * secs;
        if self.pos.z < BALL_RADIUS && self.vel.z <= 0.0 {
            let impact = -self.vel.z;
            let grip = mix(0.98, 0.72, ramp(impact, 0.5, 8.0));
            let rebound = if impact > 0.9 { impact * TURF_BOUNCE } else { 0.0 };
            self.pos.z = BALL_RADIUS + (BALL_RADIUS - self.pos.z) * TURF_BOUNCE * rebound.min(1.0);
            self.vel = (self.vel.xy() * grip).extend(rebound);
            self.spin = Vec3::ZERO;
        }
    }

    /// A shot moves further in a slice than a post is wide, so the whole of its way is tested.
    fn hit_woodwork(&mut self, from: Vec3) -> bool {
        let corner = Vec3::new(
            (HALF_LENGTH - POST_RADIUS).copysign(from.x),
            (GOAL_HALF_WIDTH + POST_RADIUS).copysign(from.y),
            GOAL_HEIGHT + POST_RADIUS,
        );
        let post = (Vec3::new(1.0, 1.0, 0.0), from.z <= corner.z + BALL_RADIUS);
        let bar = (Vec3::new(1.0, 0.0, 1.0), from.y.abs() <= corner.y.abs());
        for (across, is_alongside) in [post, bar] {
            let (offset, travel) = ((from - corner) * across, (self.pos - from) * across);
            let (a, b) = (travel.length_squared(), offset.dot(travel));
            let c = offset.length_squared() - (POST_RADIUS + BALL_RADIUS) * (POST_RADIUS + BALL_RADIUS);
            if !is_alongside || b >= 0.0 || b * b < a * c {
                continue;
            }
            let share = ((-b - (b * b - a * c).sqrt()) / a).max(0.0);
            if share <= 1.0 {
                let normal = (offset + travel * share).normalize_or(Vec3::Z);
                self.pos = from.lerp(self.pos, share);
                self.vel -= (1.0 + WOODWORK_BOUNCE) * self.vel.dot(normal) * normal;
                self.spin = Vec3::ZERO;
                return true;
            }
        }
        false
    }

    fn hit_net(&mut self, from: Vec3) {
        let size =
            Vec3::new(HALF_LENGTH + NET_DEPTH, GOAL_HALF_WIDTH + POST_RADIUS, GOAL_HEIGHT + POST_RADIUS);
        let (was_within, is_within) = (from.abs().cmplt(size), self.pos.abs().cmplt(size));
        let is_behind_line = from.x.abs().max(self.pos.x.abs()) > HALF_LENGTH;
        if !is_behind_line || was_within.all() == is_within.all() {
            return;
        }
        let crossed = was_within ^ is_within;
        self.pos = Vec3::select(crossed, from, self.pos);
        self.vel *= Vec3::select(crossed, Vec3::splat(-0.12), Vec3::splat(0.35));
        self.spin = Vec3::ZERO;
        if crossed.z && !was_within.z {
            // The roof sags to the back, so nothing stays on it.
            self.vel.x = 1.5_f32.copysign(from.x);
        }
    }

    fn hit_surround(&mut self, from: Vec3) {
        for axis in 0..2 {
            let crosses = |line: f32| from[axis].abs() <= line && self.pos[axis].abs() > line;
            let (rebound, slide) = if crosses(BOARDS[axis]) && self.pos.z < BOARD_HEIGHT {
                (-0.22, 0.45)
            } else if crosses(BOARDS[axis] + MOAT) {
                (-0.03, 0.1)
            } else {
                continue;
            };
            self.pos[axis] = from[axis];
            self.vel[axis] *= rebound;
            self.vel[1 - axis] *= slide;
            self.spin = Vec3::ZERO;
        }
    }
}

/// Where the ball will be at each coming step if nobody touches it.
#[derive(Clone, Debug, Default)]
pub struct Path {
    points: Vec<Vec3>,
    elapsed: usize,
}

impl Path {
    const STEPS: usize = 160;

    pub fn foresee(&mut self, mut ball: Ball) {
        self.elapsed = 0;
        self.points.clear();
        self.points.push(ball.pos);
        while self.points.len() < Self::STEPS && (ball.vel != Vec3::ZERO || ball.pos.z > BALL_RADIUS) {
            ball.step();
            self.points.push(ball.pos);
        }
    }

    /// Keeps up with `ball`, which has just moved one step.
    pub fn follow(&mut self, ball: Ball) {
        self.elapsed += 1;
        if self.elapsed > Self::STEPS / 3 {
            self.foresee(ball);
        }
    }

    #[inline]
    pub fn after_steps(&self, steps: usize) -> Vec3 {
        self.points[(self.elapsed + steps).min(self.points.len() - 1)]
    }

    pub fn after(&self, secs: f32) -> Vec3 {
        self.after_steps((secs / STEP + 0.5) as usize)
    }

    pub fn ahead(&self) -> &[Vec3] {
        &self.points[self.elapsed.min(self.points.len() - 1)..]
    }

    /// When and where the ball next crosses the line across the pitch at `x`.
    pub fn crossing(&self, x: f32) -> Option<(f32, Vec3)> {
        self.ahead().windows(2).enumerate().find_map(|(step, pair)| {
            let share = (x - pair[0].x) / (pair[1].x - pair[0].x);
            (0.0..=1.0).contains(&share).then(|| ((step as f32 + share) * STEP, pair[0].lerp(pair[1], share)))
        })
    }
}
