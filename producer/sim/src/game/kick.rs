//! Striking the ball: the aim, the error, and keeping track of how it ends.

use glam::{Vec2, Vec3, Vec3Swizzles};
use touchline_model::{Anim, BALL_RADIUS, EventKind};

use super::choice::{Choice, Flight, Moment, Pass};
use super::{Game, Outcome, Report, Who, keeper_of, side_of};
use crate::commentary::Topic;
use crate::math::{mix, ramp, toward, turned};
use crate::physics::{Order, launch, roll_speed};
use crate::pitch::{self, GOAL, GOAL_HEIGHT};

const HARDEST_KICK: f32 = 34.0;

/// A pass or shot whose end is not yet known.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub by: Who,
    pub receiver: Option<Who>,
    pub is_shot: bool,
    pub moment: Moment,
    /// Where it was struck.
    pub from: Vec2,
    /// Which of his team-mates, by slot, were offside then.
    pub offside: [bool; 11],
}

impl Game {
    /// The way he must face to do it.
    pub(super) fn direction_of(&self, who: Who, choice: Choice) -> Vec2 {
        match choice {
            Choice::Pass(pass) => toward(self.ball_spot(), pass.target),
            Choice::Shoot | Choice::Clear => toward(self.ball_spot(), self.seen_by(side_of(who), GOAL)),
            Choice::Carry { direction, .. } => direction,
        }
    }

    pub(super) fn strike(&mut self, who: Who, choice: Choice, moment: Moment) {
        let side = side_of(who);
        self.take_possession(who);
        let error = self.error_scale(who, choice, moment);
        let (receiver, anim) = match choice {
            Choice::Pass(pass) => {
                self.pass(who, pass, error);
                let is_short = matches!(pass.flight, Flight::Rolled(_));
                (Some(pass.to), if is_short { Anim::Pass } else { Anim::Kick })
            }
            Choice::Shoot => {
                self.shoot(who, moment, error);
                (None, Anim::Shoot)
            }
            Choice::Clear | Choice::Carry { .. } => {
                self.clear(who, moment);
                (None, Anim::Kick)
            }
        };
        let anim = match moment {
            Moment::Header => Anim::Header,
            Moment::Throw { .. } => Anim::Throw,
            _ => anim,
        };
        self.show(who, anim, 0.18);
        self.note_offside_lines();
        let line = self.squads[side].offside_line + 0.2;
        let offside = std::array::from_fn(|slot| {
            let mate = keeper_of(side) + slot;
            mate != who && self.seen_by(side, self.pos(mate)).x > line
        });
        let is_shot = matches!(choice, Choice::Shoot);
        self.attempt = Some(Attempt { by: who, receiver, is_shot, moment, from: self.ball_spot(), offside });
        self.carry = None;
        self.players[who].free_at = self.now + 0.6;
        let follow_through = self.pos(who) + self.players[who].body.vel + self.direction_of(who, choice);
        let order =
            Order::go(pitch::keep_inside(follow_through, 0.0), self.players[who].body.vel.length() + 0.5);
        self.players[who].errand = Some((order, self.now + 0.45));
        self.alert_keeper(1 - side);
        self.rethink();
    }

    /// 1 for an average player with time, facing the way he kicks.
    fn error_scale(&self, who: Who, choice: Choice, moment: Moment) -> f32 {
        let player = &self.players[who];
        let skill =
            if matches!(choice, Choice::Shoot) { player.skills.shooting } else { player.skills.passing };
        let pressure = ramp(self.room(side_of(who), self.ball_spot()), 3.5, 1.0);
        let twist = ramp(player.body.face.dot(self.direction_of(who, choice)), 0.7, -0.3);
        let haste = match moment {
            Moment::FirstTime => 0.35,
            Moment::Header => 0.8,
            Moment::Settled { .. } => 0.0,
            Moment::Placed { .. } | Moment::Throw { .. } => -0.3,
        };
        mix(1.7, 0.7, skill) * (1.0 + 0.5 * pressure + 0.3 * twist + haste + 0.15 * player.fatigue)
    }

    fn pass(&mut self, who: Who, pass: Pass, error: f32) {
        let (ball, error) = (self.ball_spot(), error * self.tuning.pass_error);
        // Most passes are nearly true, and the odd one is badly mis-hit.
        let error = if self.random.chance(0.07) { 3.0 * error } else { error };
        let distance = ball.distance(pass.target);
        let direction = turned(toward(ball, pass.target), error * self.random.normal());
        let weight = (1.0 + 1.7 * error * self.random.normal()).clamp(0.6, 1.4);
        if let Flight::Rolled(arrival) = pass.flight {
            let speed = (roll_speed(distance, arrival) * weight).min(27.0);
            let skip = ramp(speed, 16.0, 27.0) * self.random.between(0.0, 2.2);
            self.send_ball(who, (direction * speed).extend(skip), Vec3::ZERO);
        } else {
            let (height, backspin, curl) = match pass.flight {
                Flight::Crossed => (1.8, 0.0, 35.0 * self.random.sign()),
                Flight::Lofted => (0.6, 25.0, 12.0 * self.random.normal()),
                _ => (0.5, 0.0, 0.0),
            };
            let spin = (direction.perp() * -backspin).extend(curl);
            let target = (ball + direction * distance * weight).extend(height);
            self.fly_ball(who, target, pass.flight.secs(distance), spin);
        }
        let (from, to) = (self.id(who), Some(self.id(pass.to)));
        self.emit(EventKind::Pass { from, to, target: pass.target, success: None });
        self.remark_on_pass(who, pass);
    }

    fn remark_on_pass(&mut self, who: Who, pass: Pass) {
        let side = side_of(who);
        let (from, to) = (self.seen_by(side, self.ball_spot()), self.seen_by(side, pass.target));
        let topic = match pass.flight {
            Flight::Crossed => Topic::Cross,
            Flight::Thrown | Flight::Headed => return,
            _ if to.x > self.squads[side].offside_line + 2.0 && to.x > from.x + 10.0 => Topic::ThroughBall,
            _ if (to.y - from.y).abs() > 32.0 => Topic::Switch,
            Flight::Lofted if to.x > from.x + 30.0 => Topic::LongBall,
            _ if self.passes_in_move >= 8 => Topic::LongMove,
            _ if from.x < -20.0 && self.passes_in_move >= 2 => Topic::BuildUp,
            _ if from.x > 15.0 && self.passes_in_move >= 3 => Topic::Probing,
            _ => return,
        };
        self.say(topic, who, Some(pass.to));
    }

    pub(super) fn fly_ball(&mut self, who: Who, target: Vec3, secs: f32, spin: Vec3) {
        self.send_ball(who, launch(self.ball.pos, target, secs, spin).clamp_length_max(HARDEST_KICK), spin);
    }

    fn shoot(&mut self, who: Who, moment: Moment, error: f32) {
        let (side, ball) = (side_of(who), self.ball_spot());
        let goal = self.seen_by(side, GOAL);
        let distance = ball.distance(goal);
        let keeper_lean = toward(ball, goal).perp_dot(self.pos(keeper_of(1 - side)) - ball) * goal.x.signum();
        let open_side = -(keeper_lean + 0.5 * self.random.normal()).signum();
        let is_placed = matches!(moment, Moment::Placed { .. });
        let is_over_wall = is_placed && distance > 14.0;
        let height =
            if is_over_wall { 2.0 } else { mix(0.25, 1.9, self.random.unit() * self.random.unit().sqrt()) };
        let aim = Vec2::new(goal.x, open_side * self.random.between(1.9, 3.2));
        let error = error
            * self.tuning.shot_error
            * if is_over_wall {
                0.8
            } else if is_placed {
                0.55
            } else {
                1.0
            };
        let direction = turned(toward(ball, aim), error * self.random.normal());
        let lift = distance * error * 0.6 * (self.random.normal() + 0.3);
        let target = (ball + direction * ball.distance(aim)).extend(height + lift);
        let speed = match moment {
            Moment::Header => self.random.between(10.0, 15.0),
            _ if is_over_wall => self.random.between(20.0, 23.0),
            _ if is_placed => self.random.between(23.0, 27.0),
            _ => mix(18.0, 25.0, ramp(distance, 6.0, 22.0)) + self.random.between(-2.5, 3.0),
        };
        let (topspin, curl) =
            if is_over_wall { (35.0, 40.0 * self.random.sign()) } else { (5.0, 12.0 * self.random.normal()) };
        self.fly_ball(who, target, ball.distance(aim) / speed, (direction.perp() * topspin).extend(curl));
        let target = self.path.crossing(goal.x).map_or(target, |(_, point)| point);
        match &mut self.shootout {
            Some(shootout) => shootout.target = target,
            None => {
                self.emit(EventKind::Shot { player: self.id(who), target, on_target: false, saved: None })
            }
        }
    }

    /// Away from goal, as far round towards upfield as the way he is facing allows.
    fn clear(&mut self, who: Who, moment: Moment) {
        let (side, ball) = (side_of(who), self.ball_spot());
        let (own_goal, upfield) = (self.seen_by(side, -GOAL), self.seen_by(side, Vec2::X));
        let is_hurried = matches!(moment, Moment::Header | Moment::FirstTime);
        let facing = self.players[who].body.face * if is_hurried { 1.5 } else { 0.6 };
        let touchline = Vec2::Y * ramp(ball.y.abs(), 8.0, 25.0).copysign(ball.y);
        let wish = toward(own_goal, ball) * 0.6 + upfield * 0.6 + touchline * 0.5 + facing;
        let mut direction =
            turned(wish.normalize_or(upfield), self.random.normal() * if is_hurried { 0.55 } else { 0.25 });
        let near_goal_line =
            ramp((ball.x - own_goal.x).abs(), 13.0, 7.0) * ramp(self.room(side, ball), 5.0, 2.5);
        if is_hurried && self.random.chance(self.tuning.panic * near_goal_line) {
            direction = toward(ball, Vec2::new(own_goal.x, ball.y + 9.0_f32.copysign(ball.y)));
        } else if self.random.chance(self.tuning.panic * touchline.length()) {
            direction = (direction + touchline).normalize_or(upfield);
        } else if direction.dot(toward(ball, own_goal)) > 0.6 {
            direction = (direction + Vec2::Y * 1.5 * ball.y.signum()).normalize();
        }
        let distance = match moment {
            Moment::Header => self.random.between(9.0, 20.0),
            Moment::FirstTime => self.random.between(16.0, 40.0),
            _ => self.random.between(30.0, 50.0),
        };
        let (target, secs) = (ball + direction * distance, 1.1 + distance / 24.0);
        self.fly_ball(who, target.extend(BALL_RADIUS), secs, Vec3::ZERO);
        self.emit(EventKind::Pass { from: self.id(who), to: None, target, success: None });
        if pitch::in_box(self.seen_by(1 - side, ball)) && is_hurried {
            self.say(Topic::Clearance, who, None);
        }
    }

    /// Whether the ball, left alone, goes into the goal that `side` defends.
    pub(super) fn is_goal_bound(&self, side: usize) -> bool {
        let is_in = |ball: Vec3| {
            self.seen_by(side, ball.xy()).x < 0.0 && pitch::in_net(ball.xy()) && ball.z < GOAL_HEIGHT
        };
        self.path.ahead().iter().copied().any(is_in)
    }

    /// `who` has played the ball on purpose, which ends whatever sent it to him.
    pub(super) fn take_possession(&mut self, who: Who) {
        let side = side_of(who);
        match self.attempt {
            Some(attempt) if side_of(attempt.by) == side && attempt.by != who && !attempt.is_shot => {
                self.last_pass = Some((attempt.by, who));
                self.passes_in_move += 1;
                self.end_attempt(Outcome::Received(self.id(who)));
            }
            _ => self.end_attempt(Outcome::Failed),
        }
        self.hand_possession_to(side);
    }

    pub(super) fn hand_possession_to(&mut self, side: usize) {
        if side == self.possession {
            return;
        }
        (self.possession, self.won_at, self.passes_in_move, self.last_pass) = (side, self.now, 0, None);
        let directness = self.squads[side].club.directness;
        self.calm = if self.random.chance(0.25 + 0.6 * directness) { 0.5 } else { 2.2 };
        let keenness = 0.8 * self.squads[1 - side].club.pressing + 0.35 * self.ambition(1 - side);
        self.squads[1 - side].presses_high = self.random.chance(keenness);
        for player in &mut self.players {
            (player.errand, player.offer) = (None, Vec2::ZERO);
        }
    }

    pub(super) fn end_attempt(&mut self, outcome: Outcome) {
        if self.attempt.take().is_some() && self.shootout.is_none() {
            self.reports.push(Report::Outcome(outcome));
        }
    }

    pub(super) fn ball_heading(&self) -> Vec2 {
        self.ball.vel.xy().normalize_or(Vec2::X)
    }
}
