//! Getting a dead ball back to its spot. It is the same ball all match, and it never jumps there.

use glam::{Vec2, Vec3, Vec3Swizzles};
use touchline_model::{Anim, BALL_RADIUS};

use super::restart::{Kind, Stage, Stoppage};
use super::{Game, Who};
use crate::math::{least, ramp, toward};
use crate::physics::{Ball, Body, Order, STEP, launch, roll_speed};
use crate::pitch::{self, BOARDS, HALF_LENGTH};

/// A taker goes this far from the spot for the ball himself.
const OWN_ERRAND: f32 = 13.0;
/// The wait before anyone takes the ball out of the net.
const IN_THE_NET_SECS: f32 = 6.0;
const HAND_SPEED: f32 = 3.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Grip {
    Chest,
    /// Against the chest of someone who is on the ground.
    Smothered,
    Overhead,
    /// Dropped towards the boot, for a punt.
    Low,
    Placing(Vec2),
}

#[derive(Clone, Copy)]
pub(super) struct Hold {
    pub by: Who,
    pub grip: Grip,
    /// When a keeper does the next thing with it.
    pub until: f32,
    pub pass_to: Option<Who>,
}

impl Game {
    /// Whoever has the ball in his hands, and how.
    pub(super) fn hands_on_ball(&self) -> Option<(Body, Grip)> {
        let Some(hold) = self.hold else {
            let attendant = self.attendant.as_ref()?;
            return Some((attendant.body, attendant.grip(self.now)?));
        };
        let player = &self.players[hold.by];
        let is_down = hold.grip == Grip::Chest && self.now < player.down_until - 0.3;
        Some((player.body, if is_down { Grip::Smothered } else { hold.grip }))
    }

    pub(super) fn move_held_ball(&mut self, body: &Body, grip: Grip) {
        let in_front = |reach: f32, height: f32| (body.pos + body.face * reach).extend(height);
        let hands = match grip {
            Grip::Smothered => in_front(0.35, 0.3),
            Grip::Chest => in_front(0.32, 1.1),
            Grip::Overhead => in_front(0.0, 2.1),
            Grip::Low => in_front(0.55, 0.5),
            Grip::Placing(spot) => spot.extend(BALL_RADIUS),
        };
        let carried = if let Grip::Placing(_) = grip { Vec2::ZERO } else { body.pos - body.before };
        self.ball.pos = (self.ball.pos + carried.extend(0.0)).move_towards(hands, HAND_SPEED * STEP);
        if self.is_live() {
            // Carried over his own line it would be a goal.
            self.ball.pos.x = self.ball.pos.x.clamp(-HALF_LENGTH, HALF_LENGTH);
        }
        self.ball.vel = (self.ball.pos - self.ball_before) / STEP;
    }

    pub(super) fn pick_fetcher(&self, stoppage: &Stoppage) -> Who {
        let rest = self.path.after(6.0).xy();
        let is_handy = rest.distance(stoppage.spot) < OWN_ERRAND && !pitch::in_net(rest);
        if is_handy
            || is_beyond_boards(rest)
            || stoppage.kind == Kind::GoalKick && rest.distance(stoppage.spot) < 25.0
        {
            return stoppage.taker;
        }
        let is_busy = |who| stoppage.kind == Kind::Kickoff && super::side_of(who) != stoppage.side;
        let free = self.everyone().filter(|&who| !is_busy(who) || self.ball_spot().x.abs() < HALF_LENGTH);
        least(free, |who| self.pos(who).distance(rest)).unwrap_or(stoppage.taker)
    }

    pub(super) fn bring_ball(&mut self, stoppage: &Stoppage) -> Stage {
        let (ball, spot, taker) = (self.ball_spot(), stoppage.spot, stoppage.taker);
        match stoppage.stage {
            Stage::Fetch(_) if self.is_ball_with_attendant() => {
                let is_thrown = self.attend_to_ball(spot);
                return if is_thrown { Stage::Fetch(self.pick_fetcher(stoppage)) } else { stoppage.stage };
            }
            Stage::Fetch(who) if self.can_collect(who, stoppage) => {
                if who == taker || pitch::margin(ball) < 0.5 {
                    self.hold =
                        Some(Hold { by: who, grip: Grip::Chest, until: self.now + 0.9, pass_to: None });
                    self.rethink();
                    return Stage::Carry(who);
                }
                let speed = roll_speed(ball.distance(spot), 0.5).min(20.0);
                self.send_ball(who, (toward(ball, spot) * speed).extend(0.0), Vec3::ZERO);
                self.show(who, Anim::Pass, 0.18);
                return Stage::Fetch(self.pick_fetcher(stoppage));
            }
            Stage::Carry(who) if self.hold.is_some_and(|hold| self.now < hold.until) => {
                return Stage::Carry(who);
            }
            Stage::Carry(who) if who != taker => {
                let is_clear_of_net = pitch::round_the_net(ball, spot) == spot && !pitch::in_net(ball);
                if is_clear_of_net && self.players[who].body.face.dot(toward(ball, spot)) > 0.7 {
                    self.last_touch = super::Touch { by: who, at: self.now };
                    self.lob_towards(spot);
                    return Stage::Fetch(self.pick_fetcher(stoppage));
                }
            }
            Stage::Carry(_) if stoppage.kind == Kind::ThrowIn && self.pos(taker).distance(spot) < 0.3 => {
                return Stage::Wait;
            }
            Stage::Carry(_) if stoppage.kind != Kind::ThrowIn && self.pos(taker).distance(spot) < 0.65 => {
                self.hold = self.hold.map(|hold| Hold { grip: Grip::Placing(spot), ..hold });
                self.rethink();
                return Stage::Place;
            }
            Stage::Place if self.ball.pos == spot.extend(BALL_RADIUS) => {
                self.ball = Ball::resting(spot);
                self.send_ball(taker, Vec3::ZERO, Vec3::ZERO);
                return Stage::Wait;
            }
            _ => {}
        }
        stoppage.stage
    }

    fn can_collect(&self, who: Who, stoppage: &Stoppage) -> bool {
        let pause = if stoppage.celebration.is_some() { IN_THE_NET_SECS } else { 1.0 };
        let just_sent_it = self.last_touch.by == who && self.now < self.last_touch.at + 1.0;
        self.pos(who).distance(self.ball_spot()) < 0.7
            && self.ball.pos.z < 1.8
            && self.ball.vel.length() < 9.0
            && self.now > self.players[who].down_until.max(stoppage.began + pause)
            && !just_sent_it
    }

    /// A throw that bounces on towards `spot`.
    pub(super) fn lob_towards(&mut self, spot: Vec2) {
        let ball = self.ball_spot();
        let carry = (0.5 * ball.distance(spot)).min(22.0);
        let (mut landing, mut secs) = (ball.move_towards(spot, carry), 0.5 + carry / 20.0);
        if self.ball.pos.z > 2.0 {
            // From over the attendant's head, and well clear of the boards.
            (landing, secs) = (pitch::keep_inside(landing, -1.0), secs + 0.4);
        }
        let landing = landing.extend(BALL_RADIUS);
        self.ball.vel = launch(self.ball.pos, landing, secs, Vec3::ZERO);
        self.hold = None;
        self.path.foresee(self.ball);
        self.rethink();
    }

    /// Orders for whoever is seeing to the ball, and for the taker.
    pub(super) fn direct_ball_handlers(&mut self, stoppage: &Stoppage) {
        let Stoppage { spot, taker, .. } = *stoppage;
        let hurry = |from: Vec2, to: Vec2| 1.5 + 2.0 * ramp(from.distance(to), 2.0, 14.0);
        let go = |game: &Self, who: Who, to: Vec2| Order::go(to, hurry(game.pos(who), to)).urgently(0.45);
        let infield = pitch::keep_inside(spot, 15.0);
        let order = match stoppage.stage {
            Stage::Fetch(_) | Stage::Carry(_) if stoppage.kind == Kind::ThrowIn => go(self, taker, spot),
            Stage::Fetch(_) | Stage::Carry(_) | Stage::Place => {
                go(self, taker, spot.move_towards(self.pos(taker), 0.4))
            }
            Stage::Wait => go(self, taker, self.stance(stoppage)),
            Stage::Aim(choice, _) => go(self, taker, self.stance(stoppage))
                .looking_at(spot + self.direction_of(taker, choice) * 10.0),
            Stage::RunUp(choice, _) => {
                let speed = if stoppage.is_long || stoppage.kind == Kind::Penalty { 4.5 } else { 2.2 };
                let through = if self.hold.is_some() { spot } else { spot + toward(self.pos(taker), spot) };
                Order::go(through, speed)
                    .urgently(0.7)
                    .looking_at(spot + self.direction_of(taker, choice) * 10.0)
            }
        };
        let holds = self.hold.is_some_and(|hold| hold.by == taker);
        let order = match stoppage.stage {
            Stage::Carry(_) if holds => order.looking_at(spot.lerp(infield, 0.02)),
            Stage::Wait if holds => order.looking_at(infield),
            _ => order,
        };
        if stoppage.celebration.is_none_or(|celebration| self.now > celebration.until) {
            self.order(taker, order);
        }
        match stoppage.stage {
            Stage::Fetch(who)
                if stoppage.celebration.is_some() && self.now < stoppage.began + IN_THE_NET_SECS =>
            {
                self.order(who, Order::go(self.pos(who), 0.0));
            }
            Stage::Fetch(who) if !self.is_ball_with_attendant() => {
                let pos = self.pos(who);
                let mut chances = (1..=12)
                    .map(|half_secs| (half_secs as f32 / 2.0, self.path.after(half_secs as f32 / 2.0)));
                let reached =
                    chances.find(|(secs, ball)| ball.z < 1.5 && ball.xy().distance(pos) < 2.0 * secs);
                let ball = reached.map_or(self.path.after(6.0), |(_, ball)| ball).xy();
                self.order(who, go(self, who, ball.clamp(0.4 - BOARDS, BOARDS - 0.4)));
            }
            Stage::Carry(who) if who != taker => self.order(who, Order::go(spot, 1.5).looking_at(spot)),
            _ => {}
        }
    }
}

pub(super) fn is_beyond_boards(point: Vec2) -> bool {
    point.abs().cmpgt(BOARDS).any()
}
