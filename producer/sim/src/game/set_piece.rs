//! Where everyone stands while the ball is dead.
//!
//! Points here are as the side with the restart attacks.

use glam::Vec2;
use touchline_model::Anim;

use super::restart::{Celebration, Kind, Stage, Stoppage};
use super::{Game, Side, Who, is_keeper, keeper_of, side_of};
use crate::math::{distance_to_segment, mix, ramp, toward, turned};
use crate::physics::Order;
use crate::pitch::{self, BOX_EDGE, GOAL, HALF_LENGTH, TEN_YARDS};
use crate::teams::Role;

type Places = [Vec2; 22];

/// Where the attackers wait for a corner: metres from the goal line, and across towards the taker.
const CORNER_RUNNERS: [(f32, f32); 6] =
    [(12.5, -1.5), (11.5, 2.5), (12.0, -5.5), (8.5, 4.5), (14.0, 0.8), (4.0, -1.0)];
/// Across the line that they hold for a free kick.
const FREE_KICK_RUNNERS: [f32; 6] = [-2.0, 1.5, -5.5, 5.0, -9.0, -12.0];

impl Game {
    pub(super) fn take_up_positions(&mut self, stoppage: &Stoppage, secs: f32) {
        let places = self.places_for(stoppage, secs);
        let time_left = (stoppage.due - self.now - 4.0).max(2.5);
        let is_imminent = matches!(stoppage.stage, Stage::Aim(..) | Stage::RunUp(..));
        let is_charging = stoppage.is_long && matches!(stoppage.stage, Stage::RunUp(..));
        for who in self.everyone() {
            let target = self.seen_by(stoppage.side, places[who]);
            let distance = self.pos(who).distance(target);
            let stroll = mix(0.5, 1.35, ramp(distance, 0.8, 4.0)) + 0.12 * self.players[who].wander.x;
            let trot = if is_imminent { 0.7 * distance } else { 1.25 * distance / time_left };
            let speed =
                if is_charging { (1.3 * distance).min(5.0) } else { trot.clamp(stroll.max(0.3), 3.6) };
            let would_encroach = is_imminent
                && side_of(who) != stoppage.side
                && self.pos(who).distance(stoppage.spot) >= stoppage.clearance()
                && distance_to_segment(self.pos(who), target, stoppage.spot) < stoppage.clearance();
            let target = if would_encroach {
                self.pos(who) + toward(stoppage.spot, self.pos(who)) * 0.5
            } else {
                target
            };
            self.order(who, Order::go(target, speed));
        }
        self.run_errands();
        if let Some(celebration) = stoppage.celebration.filter(|celebration| self.now < celebration.until) {
            self.celebrate(celebration, stoppage.began);
        }
        if self.now > stoppage.began + 0.8 || stoppage.began == 0.0 {
            self.direct_ball_handlers(stoppage);
        }
    }

    pub(super) fn places_for(&mut self, stoppage: &Stoppage, secs: f32) -> Places {
        let Stoppage { kind, side, .. } = *stoppage;
        let spot = self.seen_by(side, stoppage.spot);
        let play = match kind {
            Kind::GoalKick if stoppage.is_long => Vec2::new(-4.0, spot.y),
            Kind::GoalKick => Vec2::new(-40.0, 0.0),
            Kind::ThrowIn => spot + Vec2::X * 4.0,
            _ => spot + Vec2::X * 6.0,
        };
        self.read_game(self.seen_by(side, play), secs);
        let mut places = [Vec2::ZERO; 22];
        for team in 0..2 {
            let keeper = self.keeper_order(team, stoppage.spot).target;
            places[keeper_of(team)] = self.seen_by(side, keeper);
        }
        match kind {
            _ if self.shootout.is_some() => return self.shootout_places(stoppage),
            Kind::Kickoff => self.kickoff_places(stoppage, &mut places),
            Kind::Penalty => self.penalty_places(side, &mut places),
            Kind::Corner | Kind::FreeKick if stoppage.is_long => self.box_places(stoppage, &mut places),
            _ => self.open_places(stoppage, play, &mut places),
        }
        for who in self.team(1 - side).filter(|_| kind != Kind::Penalty) {
            let place = &mut places[who];
            if kind == Kind::GoalKick {
                place.x = place.x.max(1.5 - BOX_EDGE);
            }
            *place = pitch::keep_inside(*place, 0.6);
            let clearance = stoppage.clearance() + 0.35;
            if place.distance(spot) < clearance {
                let outward = spot + toward(spot, *place) * clearance;
                let is_on_pitch = pitch::margin(outward) > 0.0;
                *place = if is_on_pitch { outward } else { spot + toward(spot, GOAL * 0.8) * clearance };
            }
        }
        places
    }

    /// The usual shape, with two or three showing for a throw and each followed by a marker.
    fn open_places(&mut self, stoppage: &Stoppage, play: Vec2, places: &mut Places) {
        let (side, spot) = (stoppage.side, self.seen_by(stoppage.side, stoppage.spot));
        self.mark(1 - side, -play, None);
        for who in self.outfield(1 - side) {
            places[who] = self.seen_by(side, self.players[who].order.target);
        }
        let line =
            if stoppage.kind == Kind::FreeKick { self.squads[side].offside_line - 0.7 } else { HALF_LENGTH };
        for who in self.outfield(side) {
            let mut place = self.station(who);
            if stoppage.kind == Kind::ThrowIn {
                // Only one side of the pitch is in range, so everyone comes across.
                let pull = mix(0.12, 0.4, ramp(place.distance(spot), 40.0, 18.0));
                place = place.lerp(spot, pull) + self.players[who].wander;
            }
            if place.distance(spot) < 6.0 {
                place = spot + toward(spot, place.lerp(Vec2::ZERO, 0.05)) * 6.0;
            }
            places[who] = pitch::keep_inside(place.with_x(place.x.min(line)), 2.0);
        }
    }

    fn kickoff_places(&self, stoppage: &Stoppage, places: &mut Places) {
        for who in self.everyone() {
            let player = &self.players[who];
            let slot = player.slot.defending;
            let own = if is_keeper(who) {
                Vec2::new(-43.0, 0.0)
            } else {
                let place = Vec2::new(mix(-21.0, 1.0, slot.x), slot.y * 21.0) + player.wander * 0.5;
                // A lone striker waits at the side of the circle, out of his midfielder's way.
                let aside = if slot.x > 0.9 { 6.0_f32.copysign(slot.y) } else { 0.0 };
                let place = Vec2::new(place.x.min(-0.8), place.y + aside);
                if place.length() < 10.0 { toward(Vec2::ZERO, place) * 10.0 } else { place }
            };
            places[who] = if side_of(who) == stoppage.side { own } else { -own };
        }
    }

    fn penalty_places(&self, side: Side, places: &mut Places) {
        places[keeper_of(1 - side)] = GOAL - Vec2::X * 0.1;
        for (team, stagger) in [(side, 0.0), (1 - side, 1.1)] {
            let eager = self.ranked(team, |who| self.players[who].slot.defending.x * (stagger * 2.0 - 1.0));
            for (rank, who) in eager.into_iter().enumerate() {
                let flank = if rank % 2 == 0 { 1.0 } else { -1.0 };
                let pair = (rank / 2) as f32;
                places[who] = if rank < 6 {
                    Vec2::new(BOX_EDGE - 0.8, flank * (8.3 + stagger + 2.6 * pair))
                } else {
                    Vec2::new(24.0 - 16.0 * (pair - 3.0) + stagger, flank * (6.0 + stagger))
                };
            }
        }
    }

    /// The outfield players of `side`, lowest first.
    fn ranked(&self, side: Side, key: impl Fn(Who) -> f32) -> Vec<Who> {
        let mut players: Vec<Who> = self.outfield(side).collect();
        players.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
        players
    }

    /// A corner, or a free kick within range of the box: runners, their markers, and perhaps a wall.
    fn box_places(&self, stoppage: &Stoppage, places: &mut Places) {
        let (side, spot) = (stoppage.side, self.seen_by(stoppage.side, stoppage.spot));
        let (is_corner, near) = (stoppage.kind == Kind::Corner, spot.y.signum());
        let line = (spot.x + 11.0).clamp(BOX_EDGE - 1.0, HALF_LENGTH - 6.0);
        let charge = if matches!(stoppage.stage, Stage::RunUp(_, since) if is_corner || self.now > since + 0.9)
        {
            4.5
        } else {
            0.0
        };
        let runner = |rank: usize| {
            let (depth, across) = if is_corner {
                CORNER_RUNNERS[rank]
            } else {
                (HALF_LENGTH - line + 1.1, FREE_KICK_RUNNERS[rank])
            };
            let waiting = Vec2::new(HALF_LENGTH - depth, across * near);
            waiting.move_towards(GOAL - Vec2::X * 3.5, charge * 0.5)
                + Vec2::X * (charge * 0.5 * ramp(depth, 5.0, 10.0))
        };
        let fidget = |who: Who| {
            self.players[who].wander * if is_corner { Vec2::splat(0.55) } else { Vec2::new(0.1, 0.5) }
        };

        let mut attackers = self.ranked(side, |who| match self.players[who].slot.role {
            Role::CentreBack | Role::Striker => 0.0,
            Role::FullBack => 2.0,
            _ => 1.0,
        });
        attackers.retain(|&who| who != stoppage.taker);
        for (rank, &who) in attackers.iter().enumerate() {
            places[who] = fidget(who)
                + match rank {
                    0..6 => runner(rank),
                    6 => Vec2::new(line.min(BOX_EDGE) - 5.0, -3.0 * near),
                    7 => Vec2::new(22.0, 9.0 * near),
                    _ => Vec2::new(8.0, -2.0),
                };
        }

        let mut defenders = self.ranked(1 - side, |who| self.players[who].slot.defending.x);
        let range = spot.distance(GOAL);
        let wall = match (is_corner, spot.y.abs() < 16.0) {
            (true, _) => 0,
            (false, true) if range < 30.0 => 4,
            _ => 2 - usize::from(range > 34.0),
        };
        let covered = toward(spot, GOAL + Vec2::Y * (1.6 * near));
        for (rank, who) in defenders.split_off(defenders.len() - wall).into_iter().enumerate() {
            let along = (rank as f32 - (wall - 1) as f32 / 2.0) * 0.68;
            places[who] = spot + covered * (TEN_YARDS + 0.4) + covered.perp() * along;
        }
        for (rank, who) in defenders.into_iter().enumerate() {
            places[who] = match (rank, attackers.get(rank)) {
                (0..6, Some(&man)) => places[man] + Vec2::new(1.0, 0.3 * near),
                (6, _) if is_corner => Vec2::new(HALF_LENGTH - 4.5, 4.5 * near),
                (7, _) if is_corner => Vec2::new(pitch::GOAL_AREA_EDGE, 0.8 * near),
                (..9, _) => {
                    Vec2::new(line.min(BOX_EDGE + 2.0) - 2.0, (rank as f32 - 7.5) * 6.0) + fidget(who)
                }
                _ => Vec2::new(24.0, 5.0 * near) + fidget(who),
            };
        }
        places[keeper_of(1 - side)] =
            GOAL - Vec2::new(if range > 30.0 && !is_corner { 3.0 } else { 0.8 }, 0.6 * near);
    }

    /// The scorer runs for the corner and the others run after him, while those who conceded stand about.
    fn celebrate(&mut self, Celebration { hero, corner, .. }: Celebration, began: f32) {
        let (side, elapsed) = (side_of(hero), self.now - began);
        for (rank, who) in self.outfield(side).enumerate() {
            let (target, speed) = if who == hero {
                (corner, 6.2)
            } else {
                let ring = turned(Vec2::X, rank as f32 * 2.4) * (0.45 + 0.07 * rank as f32);
                (self.players[hero].body.ahead(1.0) + ring, 4.0 + self.players[who].lag * 1.5)
            };
            let distance = self.pos(who).distance(target);
            let stands_out = if who == hero { corner * 2.0 } else { self.pos(hero) };
            self.order(who, Order::go(target, speed).urgently(0.5).looking_at(stands_out));
            let cheers = if who == hero {
                elapsed < 11.0
            } else {
                elapsed < 2.0 + self.players[who].lag || distance < 2.0
            };
            if cheers && elapsed > 0.3 && elapsed < 15.0 + 3.0 * self.players[who].lag {
                self.show(who, Anim::Celebrate, 0.3);
            }
        }
        for who in self.team(1 - side) {
            let order = &mut self.players[who].order;
            order.speed = order.speed.min(mix(0.3, 1.2, ramp(elapsed, 3.0, 8.0)));
        }
    }
}
