//! The referee's decisions: out of play, goals, offside and fouls.

use glam::Vec2;
use touchline_model::{Anim, BALL_RADIUS, EventKind, Restart, Severity};

use super::choice::Moment;
use super::restart::{Celebration, Kind};
use super::{Game, Outcome, Phase, Side, Who, side_of};
use crate::commentary::Topic;
use crate::math::{mix, ramp};
use crate::pitch::{self, GOAL, GOAL_HALF_WIDTH, GOAL_HEIGHT, HALF_LENGTH, HALF_WIDTH, PENALTY_SPOT};

/// The whole of the ball must cross. The extra centimetre keeps that true of rounded positions.
const OVER: f32 = BALL_RADIUS + 0.01;
/// Cards stop here, so that no match is abandoned.
const FEWEST_PLAYERS: usize = 8;

impl Game {
    pub(super) fn watch_lines(&mut self) {
        let (ball, toucher) = (self.ball.pos, self.last_touch.by);
        let is_from_throw = self
            .attempt
            .is_some_and(|attempt| matches!(attempt.moment, Moment::Throw { .. }) && attempt.by == toucher);
        // A throw starts from outside the line, moving in.
        let is_coming_in = is_from_throw && ball.y * self.ball.vel.y < 0.0;
        if ball.x.abs() > HALF_LENGTH + OVER {
            let attackers = usize::from(self.squads[0].direction * ball.x < 0.0);
            if self.is_in_goal() && !is_from_throw {
                return self.award_goal(attackers);
            }
            self.remark_on_miss();
            if side_of(toucher) == attackers {
                let spot = Vec2::new(
                    (HALF_LENGTH - 5.3).copysign(ball.x),
                    self.random.between(1.0, 7.0).copysign(ball.y),
                );
                self.signal(Restart::GoalKick, Some(toucher));
                self.stop_play(Kind::GoalKick, 1 - attackers, spot);
            } else {
                let spot =
                    Vec2::new((HALF_LENGTH - 0.5).copysign(ball.x), (HALF_WIDTH - 0.5).copysign(ball.y));
                self.signal(Restart::Corner, Some(toucher));
                self.stop_play(Kind::Corner, attackers, spot);
            }
        } else if self.is_ball_out() && !is_coming_in {
            let spot = Vec2::new(ball.x.clamp(-51.5, 51.5), (HALF_WIDTH + 0.25).copysign(ball.y));
            self.signal(Restart::ThrowIn, Some(toucher));
            self.stop_play(Kind::ThrowIn, 1 - side_of(toucher), spot);
        }
    }

    pub(super) fn is_ball_out(&self) -> bool {
        pitch::margin(self.ball_spot()) < -OVER
    }

    pub(super) fn is_in_goal(&self) -> bool {
        let ball = self.ball.pos;
        ball.x.abs() > HALF_LENGTH + OVER
            && pitch::in_net(self.ball_spot())
            && ball.z < GOAL_HEIGHT + pitch::POST_RADIUS
    }

    fn signal(&mut self, restart: Restart, touched_by: Option<Who>) {
        self.emit(EventKind::OutOfBounds { touched_by: touched_by.map(|who| self.id(who)), restart });
    }

    fn remark_on_miss(&mut self) {
        let Some(shot) = self.attempt.filter(|shot| shot.is_shot && shot.by == self.last_touch.by) else {
            return;
        };
        let (wide, over) = (self.ball.pos.y.abs() - GOAL_HALF_WIDTH, self.ball.pos.z - GOAL_HEIGHT);
        let topic = match (wide.max(over) < 1.0, over > wide) {
            (true, _) => Topic::NearMiss,
            (false, true) => Topic::Over,
            (false, false) => Topic::Wide,
        };
        self.say(topic, shot.by, None);
    }

    fn award_goal(&mut self, side: Side) {
        // A shot that goes in off a defender is still the shooter's.
        let shot = self.attempt.filter(|attempt| attempt.is_shot && side_of(attempt.by) == side);
        let scorer = shot.map_or(self.last_touch.by, |shot| shot.by);
        let own_goal = side_of(scorer) != side;
        let assist =
            self.last_pass.filter(|&(_, taker)| taker == scorer && !own_goal).map(|(giver, _)| giver);
        self.end_attempt(if shot.is_some() { Outcome::Scored } else { Outcome::Failed });
        self.squads[side].goals += 1;
        let (player, team) = (self.id(scorer), self.team_id(side));
        self.emit(EventKind::Goal { player, team, assist: assist.map(|who| self.id(who)), own_goal });
        self.emit(EventKind::ScoreChange { home: self.squads[0].goals, away: self.squads[1].goals });

        let manner = match shot {
            _ if own_goal => Topic::OwnGoal,
            Some(shot) if shot.moment == Moment::Header => Topic::GoalHeader,
            Some(shot) if matches!(shot.moment, Moment::Placed { .. }) => Topic::GoalDeadBall,
            Some(shot) if shot.from.distance(self.seen_by(side, GOAL)) > 20.0 => Topic::GoalLongRange,
            _ if assist.is_some() => Topic::GoalAssisted,
            _ => Topic::Goal,
        };
        self.say(manner, scorer, assist);
        let nearest = crate::math::least(self.outfield(side), |who| self.pos(who).distance(self.ball_spot()));
        let hero = nearest.filter(|_| own_goal).unwrap_or(scorer);
        let is_late = self.clock.share_played(self.now) > 0.88;
        let meaning = match (self.squads[side].goals, self.squads[1 - side].goals) {
            (ours, theirs) if ours == theirs => Topic::Equaliser,
            (ours, theirs) if ours == theirs + 1 && is_late => Topic::LateLead,
            (1, 0) => Topic::Opener,
            (ours, theirs) if ours == theirs + 1 => Topic::Lead,
            (ours, theirs) if ours > theirs => Topic::FurtherAhead,
            _ => Topic::PulledBack,
        };
        self.say(meaning, hero, None);

        self.clock.add_lost_time(35.0);
        self.stop_play(Kind::Kickoff, 1 - side, Vec2::ZERO);
        let flank = (self.pos(hero).y + self.players[hero].body.vel.y).signum();
        let corner = Vec2::new(self.seen_by(side, Vec2::X).x * 47.0, flank * 29.0);
        if let Phase::Stopped(stoppage) = &mut self.phase {
            stoppage.celebration =
                Some(Celebration { hero, corner, until: self.now + self.random.between(19.0, 24.0) });
        }
    }

    pub(super) fn flag_offside(&mut self, who: Who) {
        self.emit(EventKind::Offside { player: self.id(who) });
        self.signal(Restart::FreeKick, None);
        self.say(Topic::Offside, who, None);
        // He has reached the ball, so it goes no further than a touch would send it.
        self.send_ball(who, self.ball.vel * 0.3, glam::Vec3::ZERO);
        self.stop_play(Kind::FreeKick, 1 - side_of(who), pitch::keep_inside(self.pos(who), 1.0));
    }

    /// `from_behind` runs from 0 to 1.
    pub(super) fn whistle_foul(&mut self, who: Who, victim: Who, from_behind: f32) {
        let side = side_of(victim);
        let spot = pitch::keep_inside(self.pos(victim), 0.5);
        let attacked = self.seen_by(side, spot);
        let breaking = ramp(self.seen_by(side, self.players[victim].body.vel).x, 2.0, 6.0);
        let gravity = self.tuning.card_chance * mix(0.6, 1.5, from_behind) * (1.0 + breaking);
        let may_dismiss = self.team(1 - side).count() > FEWEST_PLAYERS;
        let booked = self.players[who].booked;
        let roll = self.random.unit();
        let (severity, topic) = match (roll < gravity * if booked { 0.5 } else { 1.0 }, booked) {
            _ if roll < 0.025 * gravity && may_dismiss => (Severity::Red, Topic::RedCard),
            (true, true) if may_dismiss => (Severity::Red, Topic::SecondYellow),
            (true, false) => (Severity::Yellow, Topic::YellowCard),
            _ => (Severity::Soft, Topic::Foul),
        };
        self.players[who].booked |= severity == Severity::Yellow;
        self.emit(EventKind::Foul {
            player: self.id(who),
            victim: Some(self.id(victim)),
            severity: severity.clone(),
        });
        self.say(topic, who, Some(victim));
        self.show(victim, Anim::Fall, 1.0);
        self.hold_up(victim, 2.2);
        self.hold_up(who, 0.6);
        if severity == Severity::Red {
            self.send_off(who);
        }
        if pitch::in_box(attacked) {
            self.signal(Restart::Penalty, None);
            self.stop_play(Kind::Penalty, side, self.seen_by(side, PENALTY_SPOT));
        } else {
            self.signal(Restart::FreeKick, None);
            self.stop_play(Kind::FreeKick, side, spot);
        }
        if let (Phase::Stopped(stoppage), true) = (&mut self.phase, severity != Severity::Soft) {
            stoppage.due = stoppage.due.max(self.now + 42.0);
            self.clock.add_lost_time(18.0);
        }
    }
}
