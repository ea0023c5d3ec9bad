//! From the whistle to the next kick: who takes it, how long it takes, and the taking.

use glam::Vec2;
use touchline_model::{Anim, EventKind};

use super::choice::{Choice, Flight, Moment, Pass};
use super::fetch::Grip;
use super::{Game, Outcome, Phase, Side, Who, keeper_of};
use crate::commentary::Topic;
use crate::math::{distance_to_segment, least, toward};
use crate::physics::Order;
use crate::pitch::{self, GOAL, HALF_LENGTH, TEN_YARDS};

/// The referee waits this long past the usual time for stragglers.
const PATIENCE_SECS: f32 = 45.0;
const THROW_IN: Moment = Moment::Throw { range: 22.0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Kickoff,
    ThrowIn,
    GoalKick,
    Corner,
    FreeKick,
    Penalty,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Stage {
    /// Someone is going for the ball, or has sent it back.
    Fetch(Who),
    /// It is in his hands, on the way to the spot.
    Carry(Who),
    Place,
    Wait,
    /// The taker has made up his mind, and stands ready from this time.
    Aim(Choice, f32),
    /// He is running up, or has the ball over his head, since this time.
    RunUp(Choice, f32),
}

#[derive(Clone, Copy)]
pub(super) struct Celebration {
    pub hero: Who,
    pub corner: Vec2,
    pub until: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Stoppage {
    pub kind: Kind,
    pub side: Side,
    pub spot: Vec2,
    pub taker: Who,
    pub stage: Stage,
    pub began: f32,
    /// When it would be taken if everyone were ready.
    pub due: f32,
    /// The ball is going long, or into the box, and both teams line up for that.
    pub is_long: bool,
    pub celebration: Option<Celebration>,
}

impl Stoppage {
    /// How far opponents stand from the ball. For a throw it is a stride more than the law asks.
    pub fn clearance(&self) -> f32 {
        if self.kind == Kind::ThrowIn { 3.0 } else { TEN_YARDS }
    }
}

impl Game {
    pub(super) fn stop_play(&mut self, kind: Kind, side: Side, spot: Vec2) {
        self.end_attempt(Outcome::Failed);
        self.hand_possession_to(side);
        if let Some(hold) = self.hold {
            self.send_ball(hold.by, self.ball.vel, glam::Vec3::ZERO);
        }
        (self.carry, self.meetings, self.last_pass, self.passes_in_move) = (None, [None; 2], None, 0);
        self.squads.iter_mut().for_each(|squad| squad.presser = None);
        for player in &mut self.players {
            // Nobody stops dead on the whistle.
            let coast =
                Order::go(pitch::keep_inside(player.body.ahead(0.9), -2.0), player.body.vel.length() * 0.6);
            player.errand = Some((coast.urgently(0.2), self.now + self.random.between(0.6, 1.8)));
        }
        let attacked = self.seen_by(side, spot);
        let is_dangerous = kind == Kind::FreeKick && attacked.distance(GOAL) < 42.0;
        if matches!(kind, Kind::ThrowIn | Kind::GoalKick) {
            self.consider_substitutions();
        }
        let (soonest, latest) = match kind {
            Kind::Kickoff => (56.0, 72.0),
            Kind::ThrowIn => (6.0, 20.0),
            Kind::GoalKick => (18.0, 34.0),
            Kind::Corner => (24.0, 36.0),
            Kind::FreeKick if is_dangerous => (36.0, 56.0),
            Kind::FreeKick => (11.0, 30.0),
            Kind::Penalty => (50.0, 70.0),
        };
        let wait = self.random.between(soonest, latest) * self.tuning.dawdle;
        let wait = if kind == Kind::Kickoff { wait } else { wait * (1.0 - 0.25 * self.ambition(side)) };
        let directness = self.squads[side].club.directness;
        let is_long = match kind {
            Kind::Corner => true,
            Kind::GoalKick => self.random.chance(0.1 + directness),
            _ => is_dangerous,
        };
        let taker = self.pick_taker(kind, side, spot, is_long);
        let mut stoppage = Stoppage {
            kind,
            side,
            spot,
            taker,
            stage: Stage::Wait,
            began: self.now,
            due: self.now + wait,
            is_long,
            celebration: None,
        };
        stoppage.stage = Stage::Fetch(self.pick_fetcher(&stoppage));
        self.phase = Phase::Stopped(stoppage);
        self.rethink();
        match kind {
            Kind::Corner => self.say(Topic::Corner, taker, None),
            Kind::Penalty if self.shootout.is_none() => self.say(Topic::Penalty, taker, None),
            Kind::FreeKick if is_dangerous => self.say(Topic::FreeKick, taker, None),
            Kind::ThrowIn | Kind::GoalKick => self.remark_on_score(),
            _ => {}
        }
    }

    fn pick_taker(&self, kind: Kind, side: Side, spot: Vec2, is_long: bool) -> Who {
        if let Some(shootout) = &self.shootout {
            return shootout.next_taker();
        }
        let is_keepers =
            kind == Kind::GoalKick || kind == Kind::FreeKick && self.seen_by(side, spot).x < -34.0;
        let cost = |who: Who| {
            let player = &self.players[who];
            let (distance, slot) = (player.body.pos.distance(spot), player.slot.defending);
            match kind {
                Kind::Kickoff => -slot.x,
                Kind::Penalty => -player.skills.shooting,
                Kind::ThrowIn => distance + 22.0 * slot.x - 14.0 * slot.y.abs(),
                _ if is_long => 0.1 * distance - 40.0 * player.skills.passing,
                _ => distance + 14.0 * slot.x,
            }
        };
        least(self.outfield(side), cost).filter(|_| !is_keepers).unwrap_or(keeper_of(side))
    }

    pub(super) fn prepare_restart(&mut self, mut stoppage: Stoppage) {
        let Stoppage { taker, due, .. } = stoppage;
        let is_throw = stoppage.kind == Kind::ThrowIn;
        stoppage.stage = match stoppage.stage {
            Stage::Fetch(_) | Stage::Carry(_) | Stage::Place => self.bring_ball(&stoppage),
            Stage::Wait if self.now >= due - 3.0 && self.steps % 5 == 0 && self.is_ready(&stoppage) => {
                Stage::Aim(self.plan_restart(&stoppage), self.now + if is_throw { 0.5 } else { 1.6 })
            }
            Stage::Aim(choice, from) if self.now >= from && self.is_ready(&stoppage) => {
                let is_set = self.pos(taker).distance(self.stance(&stoppage)) < 0.4;
                if !is_set && self.now < from + 4.0 {
                    return;
                }
                self.start_period_if_due();
                if let Some(hold) = &mut self.hold {
                    hold.grip = Grip::Overhead;
                    self.show(taker, Anim::Throw, 1.2);
                }
                self.rethink();
                Stage::RunUp(choice, self.now)
            }
            Stage::RunUp(choice, since) => {
                let at_ball = self.pos(taker).distance(self.ball_spot()) < 0.6;
                if if is_throw { self.now > since + 0.9 } else { at_ball } {
                    self.take_restart(&stoppage, choice);
                }
                return;
            }
            Stage::Wait | Stage::Aim(..) => return,
        };
        self.phase = Phase::Stopped(stoppage);
    }

    /// Where the taker waits.
    pub(super) fn stance(&self, stoppage: &Stoppage) -> Vec2 {
        let Stoppage { kind, side, spot, taker, .. } = *stoppage;
        let direction = match stoppage.stage {
            Stage::Aim(choice, _) | Stage::RunUp(choice, _) => self.direction_of(taker, choice),
            _ if kind == Kind::Kickoff => self.seen_by(side, -Vec2::X),
            _ => toward(spot, self.seen_by(side, pitch::PENALTY_SPOT + Vec2::X)),
        };
        let run_up = match kind {
            Kind::ThrowIn => return spot,
            Kind::Kickoff => 1.0,
            Kind::Corner => 2.6,
            _ if stoppage.is_long || kind == Kind::Penalty => 3.6,
            _ => 1.6,
        };
        spot - (direction + direction.perp() * -0.3).normalize() * run_up
    }

    fn is_ready(&self, stoppage: &Stoppage) -> bool {
        let Stoppage { kind, side, spot, taker, .. } = *stoppage;
        if self.is_anyone_leaving() {
            return false;
        }
        let is_placed = |who: Who| {
            let (pos, is_opponent) = (self.pos(who), super::side_of(who) != side);
            let attacked = self.seen_by(side, pos);
            let is_clear = pos.distance(spot) >= stoppage.clearance()
                && distance_to_segment(pos, self.players[who].body.ahead(1.2), spot)
                    > stoppage.clearance() - 0.3;
            let has_arrived = pos.distance(self.players[who].order.target) < 7.0;
            match kind {
                Kind::Kickoff if is_opponent => is_clear && attacked.x >= 0.0 && has_arrived,
                Kind::Kickoff => attacked.x <= 0.0 && has_arrived,
                Kind::Penalty if who == keeper_of(1 - side) => (attacked - GOAL).length() < 0.5,
                Kind::Penalty => is_clear && !pitch::in_box(attacked) && has_arrived,
                Kind::GoalKick => !is_opponent || !pitch::in_box(-attacked),
                _ => (is_clear || !is_opponent) && (has_arrived || !stoppage.is_long),
            }
        };
        self.now > stoppage.due + PATIENCE_SECS || self.everyone().filter(|&who| who != taker).all(is_placed)
    }

    fn plan_restart(&mut self, stoppage: &Stoppage) -> Choice {
        let Stoppage { kind, side, spot, taker, is_long, .. } = *stoppage;
        let attacked = self.seen_by(side, spot);
        let mates = self.outfield(side).filter(|&who| who != taker);
        let nearest = least(mates.clone(), |who| self.pos(who).distance(spot)).unwrap_or(keeper_of(side));
        match kind {
            Kind::Penalty => Choice::Shoot,
            Kind::Kickoff => {
                Choice::Pass(Pass { to: nearest, target: self.pos(nearest), flight: Flight::Rolled(6.0) })
            }
            Kind::ThrowIn => match self.choose(taker, THROW_IN) {
                Choice::Pass(pass) => Choice::Pass(pass),
                _ => self.throw_to(nearest),
            },
            Kind::FreeKick
                if attacked.distance(GOAL) < self.random.between(22.0, 29.0) && attacked.y.abs() < 14.0 =>
            {
                Choice::Shoot
            }
            Kind::Corner | Kind::FreeKick if is_long => {
                let depth =
                    (self.squads[side].offside_line + 6.0).min(HALF_LENGTH - self.random.between(6.0, 10.5));
                let across = self.random.between(-4.5, 4.5);
                let target = self.seen_by(side, Vec2::new(depth, across));
                let to = least(mates, |who| self.pos(who).distance(target)).unwrap_or(nearest);
                Choice::Pass(Pass { to, target, flight: Flight::Crossed })
            }
            _ => self.choose(taker, Moment::Placed { long: is_long }),
        }
    }

    pub(super) fn throw_to(&self, to: Who) -> Choice {
        let target = pitch::keep_inside(self.players[to].body.ahead(0.6), 1.5);
        Choice::Pass(Pass { to, target: self.ball_spot().move_towards(target, 30.0), flight: Flight::Thrown })
    }

    fn take_restart(&mut self, stoppage: &Stoppage, plan: Choice) {
        let Stoppage { kind, side, taker, is_long, .. } = *stoppage;
        self.phase = Phase::Play;
        if kind == Kind::Kickoff {
            self.emit(EventKind::Kickoff { team: self.team_id(side) });
        }
        // The receiver has moved during the run-up.
        let choice = match plan {
            Choice::Pass(pass) if pass.flight == Flight::Thrown => self.throw_to(pass.to),
            Choice::Pass(pass @ Pass { flight: Flight::Rolled(_), .. }) => Choice::Pass(Pass {
                target: pitch::keep_inside(self.players[pass.to].body.ahead(0.6), 1.5),
                ..pass
            }),
            _ => plan,
        };
        if is_long && kind != Kind::GoalKick {
            for who in self.everyone().filter(|&who| !super::is_keeper(who)) {
                let order = self.run_for_delivery(who, choice).unwrap_or(self.players[who].order);
                self.players[who].errand = Some((order, self.now + 2.6));
            }
        }
        // A set piece is not a counter-attack: the other side is in place.
        self.won_at = self.now - 10.0;
        self.strike(
            taker,
            choice,
            if kind == Kind::ThrowIn { THROW_IN } else { Moment::Placed { long: is_long } },
        );
        self.players[taker].free_at = self.now + 2.0;
        if let (Some(attempt), Kind::ThrowIn | Kind::GoalKick | Kind::Corner) = (&mut self.attempt, kind) {
            attempt.offside = [false; 11];
        }
        if kind == Kind::Penalty {
            self.guess_penalty(keeper_of(1 - side));
        }
    }

    /// Those near where a cross will come down attack it, at a pace that has them still running as it arrives.
    fn run_for_delivery(&self, who: Who, choice: Choice) -> Option<Order> {
        let Choice::Pass(Pass { target, flight: Flight::Crossed, .. }) = choice else { return None };
        let (pos, flight_secs) = (self.pos(who), 0.5 + self.ball_spot().distance(target) / 28.0);
        let place = self.players[who].order.target.move_towards(target, 2.0) + self.players[who].wander * 0.5;
        let way = toward(pos, place) * pos.distance(place).max(3.0);
        let order =
            Order::go(pitch::keep_inside(pos + way * 1.4, 1.5), (way.length() / flight_secs).clamp(2.0, 6.0));
        (pos.distance(target) < 13.0).then(|| order.urgently(0.6).looking_at(self.ball_spot()))
    }

    /// There is no time to react, so he goes as it is struck, half the time the right way.
    fn guess_penalty(&mut self, keeper: Who) {
        let pos = self.pos(keeper);
        let Some((secs, mut ball)) = self.path.crossing(pos.x) else { return };
        if self.random.chance(0.55) {
            ball.y = -2.5_f32.copysign(ball.y);
        }
        self.dive(keeper, ball, 0.06, secs);
    }
}
