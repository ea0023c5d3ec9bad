//! Goalkeepers: standing, diving, holding and giving the ball out.

use glam::{Vec2, Vec3, Vec3Swizzles};
use touchline_model::{Anim, EventKind};

use super::choice::{Choice, Moment};
use super::contact::Contact;
use super::fetch::{Grip, Hold};
use super::{Game, Outcome, Side, Who, is_keeper, keeper_of, side_of};
use crate::commentary::Topic;
use crate::math::{curve, least, mix, ramp, toward};
use crate::physics::{Order, STEP};
use crate::pitch::{self, GOAL, GOAL_HALF_WIDTH, GOAL_HEIGHT, HALF_LENGTH};

const DIVE_SPEED: f32 = 4.4;
const ARMS: f32 = 1.15;
/// How far off his line he stands, by the ball's distance from goal.
const ADVANCE: [(f32, f32); 6] =
    [(3.0, 1.0), (11.0, 2.4), (22.0, 2.6), (40.0, 6.0), (60.0, 13.0), (95.0, 21.0)];

#[derive(Clone, Copy)]
pub struct Dive {
    target: Vec2,
    pub starts: f32,
    arrives: f32,
    pub lands: f32,
    pub is_full_length: bool,
}

impl Dive {
    pub fn velocity(self, from: Vec2, now: f32) -> Vec2 {
        ((self.target - from) / (self.arrives - now).max(0.15)).clamp_length_max(DIVE_SPEED)
    }
}

impl Game {
    pub(super) fn place_keepers(&mut self) {
        for side in 0..2 {
            let order = self.keeper_order(side, self.path.after(0.4).xy());
            self.order(keeper_of(side), order);
        }
    }

    /// On the line from the ball to the middle of his goal.
    pub(super) fn keeper_order(&self, side: Side, ball: Vec2) -> Order {
        let (keeper, goal) = (keeper_of(side), self.seen_by(side, -GOAL));
        if self.hold.is_some_and(|hold| hold.by == keeper) && self.is_live() {
            let edge =
                self.seen_by(side, Vec2::new(-39.0, 0.0)).with_y(self.pos(keeper).y.clamp(-15.0, 15.0));
            return Order::go(edge, 1.5).looking_at(-goal);
        }
        let ball = pitch::keep_inside(if self.hold.is_some() { self.ball_spot() } else { ball }, 0.3);
        let range = ball.distance(goal);
        // With nobody left between them, he comes out to narrow the angle.
        let is_alone = || {
            self.is_live()
                && self.possession != side
                && self.outfield(side).all(|who| self.pos(who).distance(goal) > range - 1.0)
        };
        let advance = if range < 26.0 && is_alone() {
            (0.45 * range * ramp((ball.x - goal.x).abs(), 0.0, range * 0.7)).clamp(1.0, 6.5)
        } else {
            curve(&ADVANCE, range)
        };
        let mut spot = goal + toward(goal, ball) * advance;
        spot.y *= mix(1.0, 0.65, ramp(range, 20.0, 40.0));
        spot.x = spot.x.clamp(0.6 - HALF_LENGTH, HALF_LENGTH - 0.6);
        let stray = self.pos(keeper).distance(spot);
        let alarm = ramp(range, 45.0, 20.0);
        let order = Order::go(spot, mix(0.35, 2.2, alarm) * stray.max(0.5)).urgently(0.9 * alarm);
        Order { speed: order.speed.min(mix(3.5, 6.0, alarm)), ..order }.looking_at(ball)
    }

    pub(super) fn keeper_would_come(&self, who: Who, point: Vec2) -> bool {
        let point = self.seen_by(1 - side_of(who), point);
        let is_meant = self.attempt.is_some_and(|attempt| attempt.receiver == Some(who));
        let rivals_near = || self.room(side_of(who), self.seen_by(1 - side_of(who), point)) < 5.0;
        is_meant || point.distance(GOAL) < 7.5 || point.distance(GOAL) < 24.0 && !rivals_near()
    }

    /// In his own box, unless a team-mate kicked or threw it to him.
    pub(super) fn may_handle(&self, who: Who) -> bool {
        let is_back_pass = |attempt: super::Attempt| {
            side_of(attempt.by) == side_of(who)
                && attempt.moment != Moment::Header
                && self.last_touch.by == attempt.by
        };
        is_keeper(who)
            && pitch::in_box(self.seen_by(1 - side_of(who), self.ball_spot()))
            && !self.attempt.is_some_and(is_back_pass)
    }

    /// How far out and how high his hands get just now.
    pub(super) fn keeper_reach(&self, who: Who) -> (f32, f32) {
        let player = &self.players[who];
        let stretch = match player.dive {
            Some(dive) if dive.is_full_length && dive.target.distance(self.ball_spot()) > 3.5 => 0.0,
            Some(dive) => ramp(self.now - dive.starts, -0.05, 0.25),
            None if self.now < player.free_at => return (0.0, 0.0),
            None => 0.7,
        };
        (mix(0.5, ARMS, stretch), mix(2.0, 2.65, stretch))
    }

    /// Sets `side`'s keeper diving if the ball is flying at or near his goal.
    pub(super) fn alert_keeper(&mut self, side: Side) {
        let who = keeper_of(side);
        let Some((secs, point)) = self.path.crossing(self.seen_by(side, -GOAL).x) else { return };
        let is_threat = point.y.abs() < GOAL_HALF_WIDTH + 1.2 && point.z < GOAL_HEIGHT + 0.7;
        let player = &self.players[who];
        if !is_threat || secs > 1.7 || player.dive.is_some() || self.now < player.down_until {
            return;
        }
        let pos = player.body.pos;
        let steps = 0..=(secs / STEP) as usize;
        let step = least(steps, |step| self.path.after_steps(step).xy().distance_squared(pos)).unwrap_or(0);
        let ball = self.path.after_steps(step);
        let reaction = self.tuning.keeper_reaction * mix(1.35, 0.85, player.skills.defending);
        self.dive(who, ball, reaction, step as f32 * STEP);
    }

    pub(super) fn dive(&mut self, who: Who, ball: Vec3, reaction: f32, secs: f32) {
        let pos = self.pos(who);
        let stretch = pos.distance(ball.xy());
        let is_full_length = stretch > 0.9 || ball.z > 2.1;
        let target = ball.xy().move_towards(pos, if is_full_length { 0.5 } else { 0.0 });
        // With time in hand he steps across first, and leaves the ground late.
        let starts = self.now + reaction.max(secs - 0.6);
        let arrives = starts.max(self.now + secs);
        let lands = arrives + 0.3;
        let player = &mut self.players[who];
        player.dive = Some(Dive { target, starts, arrives, lands, is_full_length });
        player.errand = Some((Order::go(target, if secs > 0.9 { 3.0 } else { 0.0 }), lands));
        player.free_at = self.now;
        if stretch > 0.9 {
            player.down_until = lands + 0.8;
            player.free_at = player.down_until;
        }
    }

    pub(super) fn keeper_meets(&mut self, Contact { who, gap, .. }: Contact) {
        let side = side_of(who);
        let speed = self.ball.vel.length();
        let shooter = self.attempt.filter(|attempt| attempt.is_shot).map(|attempt| attempt.by);
        let is_save = shooter.is_some() && self.is_goal_bound(side);
        let crowded = ramp(self.room(side, self.pos(who)), 1.6, 0.8);
        let difficulty = ramp(speed, 9.0, 27.0) * (0.55 + 1.2 * ramp(gap, 0.4, ARMS)) + 0.25 * crowded;
        let holds = !self.random.chance(difficulty * mix(1.4, 0.8, self.players[who].skills.defending));
        if is_save {
            self.emit(EventKind::Save { keeper: self.id(who) });
            self.end_attempt(Outcome::Saved);
            self.say(if holds { Topic::Held } else { Topic::Parried }, who, shooter);
        }
        if holds { self.gather(who) } else { self.parry(who) }
    }

    pub(super) fn gather(&mut self, who: Who) {
        self.take_possession(who);
        let until = self.now.max(self.players[who].down_until) + self.random.between(3.5, 7.0);
        self.carry = None;
        self.last_touch = super::Touch { by: who, at: self.now };
        self.hold = Some(Hold { by: who, grip: Grip::Chest, until, pass_to: None });
        if self.players[who].dive.is_none_or(|dive| !dive.is_full_length) {
            self.show(who, Anim::Catch, 0.6);
        }
        self.rethink();
    }

    /// Round the post or over the bar if he can, and otherwise back out to one side.
    pub(super) fn parry(&mut self, who: Who) {
        let side = side_of(who);
        let (out, speed) = (self.seen_by(side, Vec2::X), self.ball.vel.length());
        let wide = Vec2::Y * (self.ball.pos.y - 0.7 * self.pos(who).y).signum();
        let behind = if self.ball.pos.z > 1.8 {
            (-out * 0.25 * speed + wide).extend(6.5)
        } else {
            ((wide - out * self.random.between(0.3, 0.8)) * 0.45 * speed)
                .extend(self.random.between(0.5, 3.0))
        };
        let back =
            (wide * self.random.between(0.2, 1.0) + out * self.random.between(0.3, 1.0)) * 0.35 * speed;
        self.send_ball(who, behind, Vec3::ZERO);
        if self.is_goal_bound(side) || self.random.chance(0.25) {
            let rise = self.random.between(0.5, 4.0);
            self.send_ball(who, back.extend(rise), Vec3::ZERO);
        }
        let player = &mut self.players[who];
        player.free_at = player.free_at.max(self.now + 0.5);
        player.dive = None;
        self.rethink();
    }

    /// A keeper with the ball in his hands throws it to a free man, or else kicks it long.
    pub(super) fn distribute(&mut self, hold: Hold) {
        const THROW: Moment = Moment::Throw { range: 30.0 };
        const PUNT: Moment = Moment::Placed { long: true };
        if self.now < hold.until {
            return;
        }
        let who = hold.by;
        match (hold.grip, hold.pass_to) {
            (Grip::Overhead, Some(mate)) => self.strike(who, self.throw_to(mate), THROW),
            (Grip::Low, _) => {
                let choice = self.choose(who, PUNT);
                self.strike(who, choice, PUNT);
            }
            _ => {
                let goes_long = self.random.chance(0.7 * self.squads[side_of(who)].club.directness);
                let (grip, pass_to) = match self.choose(who, THROW) {
                    Choice::Pass(pass) if !goes_long && self.room(side_of(who), pass.target) > 7.0 => {
                        let turn = Order::go(self.pos(who), 0.0).looking_at(pass.target);
                        self.players[who].errand = Some((turn, self.now + 0.7));
                        self.show(who, Anim::Throw, 0.9);
                        (Grip::Overhead, Some(pass.to))
                    }
                    _ => (Grip::Low, None),
                };
                self.hold = Some(Hold { grip, pass_to, until: self.now + 0.6, ..hold });
                self.rethink();
            }
        }
    }
}
