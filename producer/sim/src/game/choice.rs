//! What the man on the ball does with it.
//!
//! Each option is priced in goals: the chance that it comes off times the threat it leaves, less the chance
//! that it fails times the threat it hands over. He then misjudges each price a little and takes the best.

use glam::Vec2;

use super::{Game, Who, is_keeper, side_of};
use crate::math::{curve, distance_to_segment, mix, nearest_share, ramp, toward};
use crate::physics::{Stride, roll_secs, roll_speed};
use crate::pitch::{self, GOAL, shot_value, threat};

#[derive(Clone, Copy, Debug)]
pub(super) enum Choice {
    Pass(Pass),
    Shoot,
    Clear,
    Carry { direction: Vec2, speed: f32 },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pass {
    pub to: Who,
    pub target: Vec2,
    pub flight: Flight,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Flight {
    /// Along the ground, still moving this fast at the target.
    Rolled(f32),
    Lofted,
    Crossed,
    Thrown,
    Headed,
}

impl Flight {
    pub fn secs(self, distance: f32) -> f32 {
        match self {
            Self::Rolled(arrival) => roll_secs(roll_speed(distance, arrival), arrival),
            Self::Lofted => 0.8 + distance / 25.0,
            Self::Crossed => 0.45 + distance / 27.0,
            Self::Thrown => 0.3 + distance / 16.0,
            Self::Headed => 0.35 + distance / 13.0,
        }
    }
}

/// How the ball is to be played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Moment {
    FirstTime,
    /// Under control for this long, perhaps having turned to pass to someone.
    Settled {
        secs: f32,
        intent: Option<Who>,
    },
    Header,
    /// A dead ball, or a keeper's kick from his hands.
    Placed {
        long: bool,
    },
    Throw {
        range: f32,
    },
}

struct Best {
    choice: Choice,
    worth: f32,
}

impl Best {
    fn offer(&mut self, choice: Choice, worth: f32) {
        if worth > self.worth {
            *self = Self { choice, worth };
        }
    }
}

impl Game {
    pub(super) fn choose(&mut self, who: Who, moment: Moment) -> Choice {
        let side = side_of(who);
        let here = self.seen_by(side, self.ball_spot());
        // A clearance is valued as a contested ball 35 m upfield.
        let landing = here + Vec2::X * 35.0;
        let may_clear = here.x < -15.0
            && (self.room(side, self.ball_spot()) < 4.0 || is_keeper(who))
            && !matches!(moment, Moment::Throw { .. });
        let clearing = if may_clear {
            self.price(self.tuning.safety_first, self.worth_with_room(landing, 0.0), landing)
        } else {
            f32::MIN
        };
        let mut best = Best { choice: Choice::Clear, worth: clearing };

        for mate in self.team(side).filter(|&mate| mate != who) {
            let eye = (1.0 + self.tuning.whim * self.random.normal()) * self.preference(who, mate, moment);
            let line =
                self.squads[side].offside_line + self.tuning.offside_error * (0.5 + self.random.normal());
            if self.seen_by(side, self.pos(mate)).x > line && !matches!(moment, Moment::Throw { .. }) {
                continue;
            }
            for (pass, appeal) in self.passes_to(who, mate, moment).into_iter().flatten() {
                let (chance, gain) = self.weigh_pass(who, pass);
                best.offer(
                    Choice::Pass(pass),
                    self.price(chance, gain * eye * appeal, self.seen_by(side, pass.target)),
                );
            }
        }
        if let Moment::FirstTime | Moment::Settled { .. } = moment {
            let eye = 1.0 + self.tuning.whim * self.random.normal();
            self.offer_carries(who, moment, eye, &mut best);
        }
        if !matches!(moment, Moment::Throw { .. }) && here.x > 15.0 {
            let eye = 1.0 + 2.5 * self.tuning.whim * self.random.normal();
            best.offer(Choice::Shoot, self.weigh_shot(who, moment) * eye);
        }
        best.choice
    }

    fn price(&self, chance: f32, gain: f32, lost_at: Vec2) -> f32 {
        chance * gain - (1.0 - chance) * (0.6 * self.danger(-lost_at) + self.tuning.caution)
    }

    fn danger(&self, point: Vec2) -> f32 {
        threat(point) + self.tuning.box_appeal * shot_value(point)
    }

    /// The threat of having the ball at `point` with `room` metres to run into.
    fn worth_with_room(&self, point: Vec2, room: f32) -> f32 {
        let settled = ramp(self.now - self.won_at, 2.0, 8.0);
        let restless = ramp(self.passes_in_move as f32, 5.0, 14.0);
        let patience = self.tuning.patience
            * mix(self.calm, 0.5, restless)
            * mix(0.6, 1.0, settled)
            * (1.0 - 0.5 * self.ambition(self.possession));
        let advance = (0.6 * room).clamp(0.0, 5.0).min(point.distance(GOAL) / 3.0);
        (self.danger(point + toward(point, GOAL) * advance) + patience)
            * mix(0.76, 1.0, ramp(room, -2.5, 6.0))
    }

    fn preference(&self, who: Who, mate: Who, moment: Moment) -> f32 {
        let in_view = self.players[who].body.face.dot(toward(self.pos(who), self.pos(mate)));
        let straight_back = if self.last_pass == Some((mate, who)) { 0.93 } else { 1.0 };
        straight_back
            * match moment {
                Moment::Settled { intent, .. } if intent == Some(mate) => 1.3,
                Moment::Settled { .. } => mix(0.9, 1.0, ramp(in_view, -0.6, 0.4)),
                Moment::FirstTime => mix(0.85, 0.95, ramp(in_view, -0.6, 0.4)),
                Moment::Header | Moment::Placed { .. } | Moment::Throw { .. } => {
                    mix(0.7, 1.0, ramp(in_view, -0.3, 0.6))
                }
            }
    }

    /// The ways of getting the ball to `mate`, each with its appeal.
    fn passes_to(&self, who: Who, mate: Who, moment: Moment) -> [Option<(Pass, f32)>; 4] {
        let (side, ball, body) = (side_of(who), self.ball_spot(), &self.players[mate].body);
        let range = ball.distance(body.pos);
        let pass = |flight: Flight, lead: Vec2, ranges: std::ops::Range<f32>, appeal: f32| {
            let target = pitch::keep_inside(body.pos + lead, 0.8);
            let distance = ball.distance(target);
            let comfort = curve(
                &[(4.0, 0.76), (9.0, 0.93), (16.0, 1.0), (28.0, 1.0), (45.0, 0.84), (60.0, 0.78)],
                distance,
            );
            ranges.contains(&distance).then_some((Pass { to: mate, target, flight }, appeal * comfort))
        };
        let to_feet = |flight: Flight| body.vel * (0.7 * flight.secs(range)).min(1.3);
        let firm = Flight::Rolled(mix(6.0, 8.0, ramp(range, 6.0, 18.0)));
        let rolled = pass(firm, to_feet(firm), 4.0..40.0, 1.0);
        let simply = |flight, ranges| [pass(flight, to_feet(flight), ranges, 1.0), None, None, None];
        match moment {
            Moment::Throw { range } => return simply(Flight::Thrown, 3.5..range),
            _ if is_keeper(mate) => return [rolled.filter(|_| moment != Moment::Header), None, None, None],
            Moment::Header => return simply(Flight::Headed, 3.0..17.0),
            Moment::Placed { long: true } => return simply(Flight::Lofted, 28.0..62.0),
            _ => {}
        }
        let (from, at) = (self.seen_by(side, ball), self.seen_by(side, body.pos));
        // A long ball needs a moment to look up, and room to swing.
        let time = if moment == Moment::FirstTime { 0.0 } else { ramp(self.room(side, ball), 1.5, 4.0) };
        let lofting =
            (self.tuning.lofting + 0.15 * (self.squads[side].club.directness - 0.5)) * mix(0.85, 1.0, time);
        let through_air = if from.x > 24.0 && from.y.abs() > 13.0 && pitch::in_box(at) && at.y.abs() < 11.0 {
            let attacked = self.seen_by(side, toward(at, GOAL)) * 1.5;
            pass(Flight::Crossed, to_feet(Flight::Crossed) + attacked, 12.0..45.0, self.tuning.crossing)
        } else {
            pass(Flight::Lofted, to_feet(Flight::Lofted), 20.0..58.0, lofting)
        };
        let running = self.seen_by(side, body.vel).x;
        if running < 2.0 {
            return [rolled, through_air, None, None];
        }
        let stride = toward(Vec2::ZERO, body.vel + self.seen_by(side, toward(at, GOAL)) * 2.0);
        let weighted = Flight::Rolled(6.0);
        let into_space = |flight: Flight| stride * (0.5 * running + 3.0) * flight.secs(range + 6.0).min(2.6);
        [
            rolled,
            through_air,
            pass(weighted, into_space(weighted), 7.0..38.0, 1.0),
            pass(Flight::Lofted, into_space(Flight::Lofted), 20.0..58.0, lofting),
        ]
    }

    /// The chance that a pass arrives, and what it is worth if it does.
    fn weigh_pass(&self, who: Who, pass: Pass) -> (f32, f32) {
        let (side, ball) = (side_of(who), self.ball_spot());
        let distance = ball.distance(pass.target);
        let secs = pass.flight.secs(distance);
        let whole_way = Stride::new(secs, 0.25);
        let receiver = &self.players[pass.to].body;
        let spare = -receiver.shortfall(pass.target, Stride::new(secs, 0.1));
        let is_to_feet = receiver.pos.distance(pass.target) < 4.0;
        let is_rolled = matches!(pass.flight, Flight::Rolled(_));
        let mut chance = ramp(spare, -2.0, 0.3)
            * mix(0.95, 1.0, ramp(pitch::margin(pass.target), 0.0, 4.0))
            * (1.0 - distance / if is_rolled { 500.0 } else { 190.0 });
        let mut room = f32::MAX;
        for opponent in self.team(1 - side) {
            let body = &self.players[opponent].body;
            let at_target = body.shortfall(pass.target, whole_way);
            room = room.min(at_target);
            let share = nearest_share(ball, pass.target, body.pos);
            chance *= if !is_rolled {
                let is_in_the_way =
                    share > 0.0 && body.pos.distance(ball + toward(ball, pass.target) * 1.5) < 1.2;
                let hands = if is_keeper(opponent) { 0.5 } else { 1.0 };
                let beats_him = mix(0.3, 0.9, ramp(at_target + spare, -1.5, 2.5)) * hands;
                mix(beats_him, 1.0, ramp(at_target, -1.5, 1.0)) * if is_in_the_way { 0.6 } else { 1.0 }
            } else if share > 0.97 && is_to_feet {
                mix(0.75, 1.0, ramp(at_target, -2.5, 0.0))
            } else {
                let gap = |share: f32| {
                    // The ball slows as it goes, so the first of the way takes less than its share of time.
                    let secs = secs * share * (0.72 + 0.28 * share);
                    body.shortfall(ball.lerp(pass.target, share), Stride::new(secs, 0.25))
                        - mix(0.4, 0.85, ramp(secs, 0.15, 0.5))
                };
                let last = if is_to_feet { 0.93 } else { 1.0 };
                let least_gap = gap(share.max(0.03)).min(gap((share + 0.2).min(last))).min(gap(last) + 0.5);
                mix(0.08, 1.0, ramp(least_gap, -0.9, 0.55))
            };
        }
        let target = self.seen_by(side, pass.target);
        let gain = if is_keeper(pass.to) {
            self.worth_with_room(target, room) * ramp(room, 0.0, 8.0)
        } else if pass.flight == Flight::Crossed {
            threat(target) + self.tuning.heading * shot_value(target) + self.tuning.patience
        } else if is_rolled {
            self.worth_with_room(target, room)
        } else {
            // A dropping ball takes a touch to control, and near goal there is no time for one.
            self.worth_with_room(target, room) * mix(1.0, 0.65, ramp(target.distance(GOAL), 26.0, 14.0))
        };
        (chance, gain)
    }

    fn offer_carries(&self, who: Who, moment: Moment, eye: f32, best: &mut Best) {
        /// A sixteenth of a turn.
        const NEXT: Vec2 = Vec2::new(0.923_88, 0.382_68);
        const AHEAD: f32 = 3.5;
        let (side, body, ball) = (side_of(who), &self.players[who].body, self.ball_spot());
        let here = self.seen_by(side, ball);
        let held = if let Moment::Settled { secs, .. } = moment { secs } else { 0.0 };
        let pressed = ramp(self.room(side, ball), 4.5, 1.5);
        let looking_up =
            self.tuning.poise * (1.0 - pressed) * ramp(held, 3.2, 0.5) * ramp(here.x, 40.0, 20.0);
        let appetite = self.tuning.carrying
            * (mix(1.04, 0.85, ramp(held, 1.0, 6.0)) + looking_up)
            * if is_keeper(who) { mix(1.0, 0.3, ramp(here.x, -42.0, -34.0)) } else { 1.0 };

        let (stride, momentum) = (Stride::new(0.9, 0.15), body.vel + body.face);
        let mut direction = momentum.normalize_or(body.face);
        for _ in 0..16 {
            let point = ball + direction * AHEAD;
            let opponents = self.team(1 - side).map(|opponent| &self.players[opponent].body);
            let (room, lane) = opponents.fold((f32::MAX, f32::MAX), |(room, lane), opponent| {
                let in_lane = distance_to_segment(ball + direction, point, opponent.ahead(0.2));
                (room.min(opponent.shortfall(point, stride)), lane.min(in_lane))
            });
            let chance = mix(0.72, 0.995, ramp(room, -1.8, 1.5))
                * mix(0.6, 1.0, ramp(lane, 0.4, 1.6))
                * mix(0.95, 1.0, 1.0 - pressed)
                * ramp(pitch::margin(point), -1.0, 1.0)
                * mix(0.94, 1.0, ramp(pitch::margin(point), 1.0, 7.0));
            let turning = 1.0 - 0.014 * (momentum.length() - momentum.dot(direction));
            let target = self.seen_by(side, point);
            let worth =
                self.price(chance, self.worth_with_room(target, room) * appetite * turning * eye, target);
            let forward = ramp(self.seen_by(side, direction).x, -0.2, 0.7);
            let breaks =
                ramp(room, 2.0, 7.0) * ramp(here.x, -15.0, 10.0).max(ramp(self.now - self.won_at, 8.0, 4.0));
            let cruise = mix(2.7, 4.8, ramp(here.x, -25.0, 20.0).max(pressed));
            let speed = mix(mix(2.1, 3.4, pressed), mix(cruise, 7.8, breaks), forward);
            best.offer(Choice::Carry { direction, speed }, worth);
            direction = NEXT.rotate(direction);
        }
    }

    fn weigh_shot(&self, who: Who, moment: Moment) -> f32 {
        let (side, ball) = (side_of(who), self.ball_spot());
        let (here, goal) = (self.seen_by(side, ball), self.seen_by(side, GOAL));
        let blocks = |&opponent: &Who| {
            nearest_share(ball, goal, self.pos(opponent)) > 0.0
                && distance_to_segment(ball, goal, self.pos(opponent)) < 0.9
        };
        let clear_sight = 1.0 / (1.0 + 0.3 * self.outfield(1 - side).filter(blocks).count() as f32);
        let manner = if moment == Moment::Header {
            self.tuning.heading * ramp(here.distance(GOAL), 15.0, 9.0)
        } else {
            mix(0.85, 1.2, ramp(here.distance(GOAL), 20.0, 14.0))
        };
        self.tuning.shooting
            * (shot_value(here) + 0.6 * self.tuning.patience * ramp(here.distance(GOAL), 30.0, 18.0))
            * clear_sight
            * manner
            * mix(0.8, 1.1, self.players[who].skills.shooting)
    }
}
