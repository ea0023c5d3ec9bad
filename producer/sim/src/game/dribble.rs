//! The man on the ball. It is never attached to him: he nudges it to where he will be, and runs on to it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use touchline_model::BALL_RADIUS;

use super::choice::{Choice, Moment};
use super::{Game, Who, side_of};
use crate::commentary::Topic;
use crate::math::{mix, ramp};
use crate::physics::{Order, STEP, roll_to};
use crate::pitch;

/// How far in front of him he means to find the ball.
const AT_FEET: f32 = 0.5;
const WITHIN_STRIDE: f32 = 0.75;
/// Further from him than this, it is anyone's.
const LOST: f32 = 2.6;

#[derive(Clone, Copy)]
pub(super) struct Carry {
    pub by: Who,
    since: f32,
    next_touch: f32,
    direction: Vec2,
    /// What he has turned to do.
    intent: Option<Choice>,
}

impl Game {
    pub(super) fn dribble(&mut self, carry: Carry) {
        let who = carry.by;
        let gap = self.pos(who).distance(self.ball_spot());
        if gap > LOST || self.now > carry.next_touch + 1.5 {
            self.carry = None;
            return self.rethink();
        }
        if self.challenge(who) {
            return;
        }
        if self.now >= carry.next_touch && gap < WITHIN_STRIDE && self.ball.pos.z < 0.6 {
            let intent = if let Some(Choice::Pass(pass)) = carry.intent { Some(pass.to) } else { None };
            self.play_ball(who, Moment::Settled { secs: self.now - carry.since, intent }, 0.08);
        } else if self.now >= carry.next_touch - 0.2 {
            let target = self.path.after(0.32).xy() - carry.direction * (AT_FEET - 0.1);
            let order = Order::meet(target, self.now + 0.32);
            self.players[who].order = order.looking_at(self.ball_spot() + carry.direction * 3.0);
        }
    }

    /// He kicks at once if he is facing the right way, and otherwise takes a touch, out by about `error` m.
    pub(super) fn play_ball(&mut self, who: Who, moment: Moment, error: f32) {
        let choice = self.choose(who, moment);
        let direction = self.direction_of(who, choice);
        let facing = self.players[who].body.face.dot(direction);
        let room = self.room(side_of(who), self.ball_spot());
        let has_turned = self.carry.is_some_and(|carry| carry.intent.is_some());
        let is_ready = match (choice, moment) {
            (Choice::Carry { .. }, _) => false,
            (Choice::Clear, _) => room < 3.0 || facing > 0.0,
            (Choice::Shoot, Moment::FirstTime) => facing > -0.2,
            (Choice::Pass(pass), Moment::FirstTime) => {
                let is_simple = self.ball.pos.z < 0.6 && self.ball_spot().distance(pass.target) < 24.0;
                is_simple && facing > 0.1 && self.random.chance(mix(0.25, 0.9, ramp(room, 7.0, 2.5)))
            }
            _ => facing > if has_turned || room < 1.5 { -0.3 } else { 0.3 },
        };
        match choice {
            _ if is_ready => self.strike(who, choice, moment),
            Choice::Carry { speed, .. } => self.touch(who, direction, speed, None, error),
            _ => {
                let speed = (0.7 * self.players[who].body.vel.dot(direction)).max(1.8);
                self.touch(who, direction, speed, Some(choice), error);
            }
        }
    }

    pub(super) fn touch(
        &mut self,
        who: Who,
        direction: Vec2,
        speed: f32,
        intent: Option<Choice>,
        error: f32,
    ) {
        let room = self.room(side_of(who), self.ball_spot());
        let dropping = ramp(self.ball.pos.z, 0.3, 1.4);
        let leisure = ramp(room, 2.0, 8.0)
            * if intent.is_some() { 0.25 } else { mix(0.35, 0.8, ramp(speed, 3.0, 6.5)) };
        let steps = ((self.random.between(0.48, 0.62) + leisure + 0.3 * dropping) / STEP) as u32;
        let secs = steps as f32 * STEP;

        let far = self.pos(who) + direction * 20.0;
        let order = Order::go(far, speed).urgently(0.86).looking_at(far);
        let mut later = self.players[who].body;
        for _ in 0..steps {
            later.step(&order, self.now, far);
        }
        let target = pitch::keep_inside(later.pos + direction * AT_FEET, 0.4) + self.random.scatter() * error;
        let offset = target - self.ball_spot();
        let vel = if self.ball.pos.z > BALL_RADIUS + 0.2 {
            (offset / secs * 1.1).extend(0.0)
        } else {
            (offset.normalize_or_zero() * roll_to(offset.length(), secs)).extend(0.0)
        };

        self.take_possession(who);
        self.send_ball(who, vel, Vec3::ZERO);
        let since = match self.carry {
            Some(carry) if carry.by == who => carry.since,
            _ => {
                self.rethink();
                self.now
            }
        };
        if speed > 5.5 && self.now - since > 2.0 {
            self.say(Topic::Run, who, None);
        }
        self.carry =
            Some(Carry { by: who, since, next_touch: self.now + secs - STEP / 2.0, direction, intent });
        (self.players[who].order, self.players[who].errand) = (order, None);
    }
}
