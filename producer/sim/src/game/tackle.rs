//! Challenges for the ball, fair and foul.

use glam::Vec3;
use touchline_model::{Anim, EventKind};

use super::{Game, Who, is_keeper, side_of};
use crate::commentary::Topic;
use crate::math::{least, mix, ramp, toward, turned};
use crate::physics::STEP;
use crate::pitch::{self, GOAL};

const LUNGE: f32 = 1.15;

impl Game {
    /// Lets the nearest opponent try for the ball, and says whether `carrier` lost it or play stopped.
    pub(super) fn challenge(&mut self, carrier: Who) -> bool {
        let (ball, side) = (self.ball_spot(), 1 - side_of(carrier));
        let near = self.team(side).filter(|&who| {
            self.pos(who).distance_squared(ball) < LUNGE * LUNGE && self.now >= self.players[who].free_at
        });
        let Some(who) = least(near, |who| self.pos(who).distance_squared(ball)) else { return false };
        let gap = self.pos(who).distance(ball);
        let exposure = self.pos(carrier).distance(ball) - gap;
        let eagerness = (1.0 + 8.0 * ramp(gap, 0.7, 0.3))
            * mix(1.0, 1.3, ramp(ball.distance(self.seen_by(side, -GOAL)), 35.0, 15.0));
        if self.ball.pos.z > 0.8 || !self.random.chance(self.tuning.tackle_rate * eagerness * STEP) {
            return false;
        }
        if self.may_handle(who) {
            self.gather(who);
            return true;
        }
        let through_the_man =
            ramp(toward(self.pos(who), ball).dot(toward(self.pos(carrier), ball)), -0.5, 0.9);
        if self.pos(who).distance(self.pos(carrier)) < 1.5 && self.trips(who, mix(0.6, 1.8, through_the_man))
        {
            self.show(who, Anim::Tackle, 0.22);
            self.whistle_foul(who, carrier, through_the_man);
            return true;
        }
        let skill = self.players[who].skills.defending - self.players[carrier].skills.passing;
        let success = self.random.chance(0.62 + 0.3 * exposure + 0.35 * skill - 0.2 * through_the_man);
        self.emit(EventKind::Tackle { player: self.id(who), victim: self.id(carrier), success });
        self.show(who, Anim::Tackle, 0.22);
        if success {
            self.win_ball(who, carrier);
        } else {
            self.hold_up(who, 0.7);
            self.players[who].free_at += 0.6;
            self.say(Topic::Beaten, carrier, Some(who));
        }
        self.rethink();
        success
    }

    fn win_ball(&mut self, who: Who, carrier: Who) {
        self.hold_up(carrier, 0.35);
        self.players[carrier].free_at += 0.4;
        self.say(Topic::Tackle, who, Some(carrier));
        let onward = toward(self.pos(who), self.ball_spot());
        if self.random.chance(0.35) {
            let clear_of_him = toward(self.pos(carrier), self.pos(who)) + self.players[who].body.face;
            return self.touch(who, clear_of_him.normalize_or(onward), 3.0, None, 0.25);
        }
        // Near a line, he is content to knock it out.
        let ball = self.ball_spot();
        let outward = (ball - pitch::keep_inside(ball, 9.0)) / 6.0;
        let poke = turned((onward + outward).normalize_or(onward), 0.8 * self.random.normal())
            * self.random.between(4.0, 10.5);
        let vel =
            (poke + self.players[carrier].body.vel * 0.5).extend(self.random.between(-2.0, 2.5).max(0.0));
        self.carry = None;
        self.send_ball(who, vel, Vec3::ZERO);
        self.hold_up(who, 0.45);
    }

    /// Two players arrive at a loose ball together. Says whether one fouled the other.
    pub(super) fn jostle(&mut self, first: Who, second: Who) -> bool {
        let is_foul = self.now >= self.players[second].free_at && self.trips(second, 0.6);
        if is_foul {
            self.whistle_foul(second, first, 0.2);
        }
        is_foul
    }

    /// Players take more care in their own box and once booked.
    fn trips(&mut self, who: Who, recklessness: f32) -> bool {
        let in_own_box = pitch::in_box(self.seen_by(1 - side_of(who), self.ball_spot()));
        let care = if in_own_box { 0.14 } else { 1.0 } * if self.players[who].booked { 0.4 } else { 1.0 };
        !is_keeper(who) && self.random.chance(self.tuning.foul_chance * recklessness * care)
    }
}
