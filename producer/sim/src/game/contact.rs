//! A loose ball meeting a player: a touch, a header or a ricochet.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::chase::{CHEST_HEIGHT, HEAD_HEIGHT};
use super::choice::{Choice, Moment};
use super::{Game, Who, is_keeper, side_of};
use crate::commentary::Topic;
use crate::math::{least, mix, nearest_share, ramp, toward, turned};
use crate::pitch::{self, GOAL};

/// A ball this near to a player's centre hits him, whether he likes it or not.
const BODY: f32 = 0.36;
const LEG: f32 = 0.9;
const STANDING_HEIGHT: f32 = 1.9;

#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub who: Who,
    /// How far through the step.
    share: f32,
    /// How far he stretches for it.
    pub gap: f32,
}

impl Game {
    /// Tests the ball's whole way through this step, since a shot covers more than a metre of it.
    pub(super) fn find_contact(&mut self) {
        let near = self.everyone().filter(|&who| self.pos(who).distance_squared(self.ball_spot()) < 9.0);
        let Some(contact) =
            least(near.filter_map(|who| self.contact_with(who)), |contact| contact.share + contact.gap)
        else {
            return;
        };
        let at = self.ball_before.lerp(self.ball.pos, contact.share);
        if pitch::margin(at.xy()) > -touchline_model::BALL_RADIUS {
            self.ball.pos = at;
            let contact = self.outjumped(contact).unwrap_or(contact);
            self.meet(contact);
        }
    }

    /// A defender only has to get something on a cross, so he wins most of those that both can reach.
    fn outjumped(&mut self, attacker: Contact) -> Option<Contact> {
        let (side, ball) = (side_of(attacker.who), self.ball_spot());
        let is_cross =
            self.ball.pos.z > 1.0 && pitch::in_box(self.seen_by(side, ball)) && !self.is_hard_shot();
        let markers =
            self.outfield(1 - side).filter(|&who| is_cross && self.now >= self.players[who].free_at);
        let who = least(markers, |who| self.pos(who).distance_squared(ball))?;
        let wins = self.pos(who).distance(ball) < 1.15 && self.random.chance(self.tuning.aerial_defence);
        wins.then_some(Contact { who, gap: 0.5, ..attacker })
    }

    pub(super) fn contact_with(&self, who: Who) -> Option<Contact> {
        let player = &self.players[who];
        let (from, to) = (self.ball_before.xy() - player.body.before, self.ball_spot() - player.body.pos);
        let share = nearest_share(from, to, Vec2::ZERO);
        let (gap, height) = (from.lerp(to, share).length(), mix(self.ball_before.z, self.ball.pos.z, share));
        let is_receding = share <= 0.0;
        let (reach, top) = if self.may_handle(who) {
            self.keeper_reach(who)
        } else if self.now < player.free_at || !self.wants_ball(who) {
            let just_left_him = self.last_touch.by == who || is_receding;
            (if just_left_him || self.now < player.down_until { 0.0 } else { BODY }, STANDING_HEIGHT)
        } else {
            let readiness = ramp(self.now - self.last_touch.at, 0.1, 0.5);
            let reach = mix(0.48, if height < 1.0 { LEG } else { 0.65 }, readiness);
            (reach, mix(STANDING_HEIGHT, HEAD_HEIGHT + 0.1, readiness))
        };
        // He waits for it to come to his feet, and stretches only when it will come no nearer.
        let is_due = share < 1.0 || gap < 0.6;
        // A ball that is already leaving is played from where it is now.
        let share = if is_receding { 1.0 } else { share };
        let gap = if is_receding { to.length() } else { gap };
        (is_due && gap < reach && height < top).then_some(Contact { who, share, gap })
    }

    /// Team-mates leave a pass to the man it is meant for.
    fn wants_ball(&self, who: Who) -> bool {
        let is_theirs = self.attempt.is_none_or(|attempt| side_of(attempt.by) != side_of(who));
        is_theirs
            || self.attempt.is_some_and(|attempt| attempt.receiver == Some(who))
            || self.meetings[side_of(who)].is_some_and(|meeting| meeting.who == who) && !self.is_hard_shot()
    }

    fn is_hard_shot(&self) -> bool {
        self.attempt.is_some_and(|attempt| attempt.is_shot) && self.ball.vel.length() > 10.0
    }

    fn meet(&mut self, contact: Contact) {
        let Contact { who, gap, .. } = contact;
        let side = side_of(who);
        if self.attempt.is_some_and(|attempt| side_of(attempt.by) == side && attempt.offside[who % 11]) {
            return self.flag_offside(who);
        }
        if self.may_handle(who) {
            return self.keeper_meets(contact);
        }
        let player = &self.players[who];
        let pace = (self.ball.vel - player.body.vel.extend(0.0)).length();
        let is_meant = self.attempt.is_some_and(|attempt| attempt.receiver == Some(who));
        let surprise = if is_meant { 0.0 } else { ramp(self.now - self.last_touch.at, 0.7, 0.15) };
        let stretch = ramp(gap, 0.6, LEG) + if is_meant { 0.0 } else { self.tuning.ricochet * 4.0 };
        let difficulty = ramp(pace, 5.0, 20.0) * (0.08 + 1.8 * surprise + stretch);
        let is_unready = self.now < player.free_at || !self.wants_ball(who) || self.is_hard_shot();
        let touch = mix(1.4, 0.7, player.skills.passing);
        if is_unready || self.random.chance(difficulty * touch) {
            return self.deflect(contact);
        }
        let rival = least(self.outfield(1 - side), |rival| self.pos(rival).distance_squared(self.pos(who)));
        let room = rival.map_or(f32::MAX, |rival| self.pos(rival).distance(self.pos(who)));
        if let Some(rival) = rival.filter(|_| room < 1.2)
            && self.jostle(who, rival)
        {
            return;
        }
        let from_own_goal = self.ball_spot().distance(self.seen_by(side, -GOAL));
        let is_cut_out = self.possession != side;
        let danger = ramp(from_own_goal, 36.0, 14.0)
            .max(0.35 * ramp(from_own_goal, 65.0, 50.0) * ramp(room, 4.0, 2.0));
        let in_trouble = is_cut_out && self.random.chance(danger * ramp(room, 9.0, 4.0));
        if self.ball.pos.z > CHEST_HEIGHT + if room > 4.0 && !in_trouble { 0.25 } else { 0.0 } {
            let choice = if in_trouble { Choice::Clear } else { self.choose(who, Moment::Header) };
            self.strike(who, choice, Moment::Header);
        } else if in_trouble {
            self.strike(who, Choice::Clear, Moment::FirstTime);
        } else {
            if is_cut_out && self.attempt.is_some_and(|attempt| attempt.receiver.is_some()) {
                self.say(Topic::Interception, who, self.attempt.map(|attempt| attempt.by));
            }
            let awkwardness =
                ramp(pace, 6.0, 20.0) + ramp(self.ball.pos.z, 0.3, 1.3) + ramp(room, 3.0, 1.0) * 0.5;
            self.play_ball(who, Moment::FirstTime, touch * (0.08 + 0.25 * awkwardness));
        }
    }

    /// A ball that hits him squarely rebounds, and one that clips him is deflected.
    fn deflect(&mut self, Contact { who, gap, .. }: Contact) {
        let (heading, speed) = (self.ball_heading(), self.ball.vel.length());
        let away = heading.perp_dot(toward(self.pos(who), self.ball_spot())).signum();
        let is_square = self.random.chance(ramp(gap, 0.7, 0.0) * 0.75);
        let (bend, kept) = if is_square {
            (self.random.between(1.2, 3.1), self.random.between(0.2, 0.5))
        } else {
            (self.random.between(0.2, 1.1), self.random.between(0.45, 0.8))
        };
        let rise = speed * kept * self.random.between(-0.1, 0.55).max(0.0);
        if self.is_hard_shot() && self.attempt.is_some_and(|shot| side_of(shot.by) != side_of(who)) {
            self.say(Topic::Block, who, self.attempt.map(|shot| shot.by));
        }
        self.send_ball(who, (turned(heading, away * bend) * speed * kept).extend(rise), Vec3::ZERO);
        if let Some(attempt) = &mut self.attempt {
            attempt.receiver = None;
        }
        self.players[who].free_at = self.now + 0.4;
        if !is_keeper(who) {
            self.alert_keeper(side_of(who));
        }
        self.rethink();
    }
}
