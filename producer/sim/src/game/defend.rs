//! The team without the ball: one presses, one covers, the rest mark in their zones and hold the line.

use glam::Vec2;

use super::{Game, Side, Who, keeper_of};
use crate::math::{curve, least, mix, ramp, toward};
use crate::physics::Order;
use crate::pitch::{self, GOAL};
use crate::teams::Role;

const OWN_GOAL: Vec2 = Vec2::new(-GOAL.x, 0.0);
/// How far from his station a player goes to mark someone.
const ZONE: f32 = 12.0;

impl Game {
    pub(super) fn defend(&mut self, side: Side) {
        let play = self.seen_by(side, self.where_play_is());
        let presser = self.pick_presser(side, play);
        self.squads[side].presser = presser;
        self.mark(side, play, presser);
        if let Some(presser) = presser {
            self.press(side, presser, play);
            self.cover(side, presser, play);
        }
    }

    fn pick_presser(&self, side: Side, play: Vec2) -> Option<Who> {
        if self.hold.is_some() {
            return None;
        }
        let free = self.outfield(side).filter(|&who| self.now >= self.players[who].down_until);
        least(free, |who| {
            let pos = self.seen_by(side, self.players[who].body.ahead(0.5));
            let beaten = (pos.distance(OWN_GOAL) - play.distance(OWN_GOAL)).clamp(0.0, 4.0);
            let leaves_line = self.players[who].slot.role == Role::CentreBack && play.x > -25.0;
            let keeps_job = self.squads[side].presser == Some(who);
            pos.distance(play) + 0.9 * beaten + if leaves_line { 2.5 } else { 0.0 }
                - if keeps_job { 1.8 } else { 0.0 }
        })
    }

    fn press(&mut self, side: Side, who: Who, play: Vec2) {
        let just_lost_it = self.now - self.won_at < 3.5;
        let is_keepers_ball = self.carrier() == Some(keeper_of(1 - side));
        let hunts = (self.squads[side].presses_high || just_lost_it) && !is_keepers_ball;
        let sits_off = if hunts { 0.0 } else { ramp(play.x, -12.0, 18.0) };
        let gap = mix(mix(0.9, 1.4, ramp(play.x, -35.0, -10.0)), 7.0, sits_off);
        // He aims for where the carrier will be, not the full second ahead that the rest of the team reads.
        let ball = match self.carry {
            Some(carry) => self.seen_by(side, self.ball_spot() + self.players[carry.by].body.vel * 0.55),
            None => play,
        };
        let target = pitch::keep_inside(self.seen_by(side, ball + toward(ball, OWN_GOAL) * gap), 0.3);
        let is_beaten = self.seen_by(side, self.pos(who)).x > ball.x && ball.x < 10.0;
        let speed = if is_beaten { 8.5 } else { mix(self.tuning.press_speed, 3.3, sits_off) };
        self.players[who].errand = None;
        self.order(who, Order::go(target, speed).urgently(mix(0.9, 0.4, sits_off)));
    }

    /// Near goal, the nearest man who is still goal-side gets between the ball and it.
    fn cover(&mut self, side: Side, presser: Who, play: Vec2) {
        let range = play.distance(OWN_GOAL);
        if range > 38.0 {
            return;
        }
        let spot = self.seen_by(side, play + toward(play, OWN_GOAL) * (0.22 * range).clamp(2.0, 6.0));
        let others = self.outfield(side).filter(|&who| who != presser);
        if let Some(who) = least(others, |who| self.pos(who).distance(spot)) {
            let speed = mix(3.0, 7.5, ramp(self.pos(who).distance(spot), 1.5, 7.0));
            self.order(who, Order::go(spot, speed));
        }
    }

    /// The most dangerous opponents are picked up first, each by the nearest free man in whose zone he is.
    pub(super) fn mark(&mut self, side: Side, play: Vec2, presser: Option<Who>) {
        let mut stations = [None; 11];
        for who in self.outfield(side).filter(|&who| Some(who) != presser) {
            stations[who % 11] = Some(self.station(who));
        }
        let mut men = [Vec2::splat(1e3); 11];
        for who in self.outfield(1 - side).filter(|&who| Some(who) != self.carrier()) {
            men[who % 11] = self.seen_by(side, self.players[who].body.ahead(0.7));
        }
        let danger = |man: Vec2| man.distance(OWN_GOAL) + 0.5 * man.distance(play);
        let mut men = men.map(|man| (danger(man), man));
        men.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, man) in men {
            let free = (0..11).filter_map(|slot| Some((side * 11 + slot, stations[slot]?)));
            let near = free.filter(|(_, station)| station.distance_squared(man) < ZONE * ZONE);
            let marker = least(near, |(who, station)| {
                station.distance(man) + 0.6 * self.seen_by(side, self.pos(who)).distance(man)
            });
            if let Some((who, station)) = marker {
                stations[who % 11] = None;
                let (target, tightness) = self.marking_spot(who, station, man, play);
                self.get_back_to(side, who, target, play, tightness);
            }
        }
        for (slot, station) in stations.into_iter().enumerate() {
            if let Some(station) = station {
                self.get_back_to(side, side * 11 + slot, station, play, 0.0);
            }
        }
    }

    fn marking_spot(&self, who: Who, station: Vec2, man: Vec2, play: Vec2) -> (Vec2, f32) {
        let near_goal = ramp(man.distance(OWN_GOAL), 32.0, 16.0);
        let near_ball = curve(&[(10.0, 0.7), (22.0, 0.5), (40.0, 0.2)], man.distance(play));
        let tightness = near_ball.max(0.92 * near_goal) * ramp(station.distance(man), ZONE + 3.0, ZONE - 5.0);
        let goal_side = man + toward(man, OWN_GOAL) * mix(1.7, 1.0, near_goal) + toward(man, play) * 0.7;
        let mut target = station.lerp(goal_side, tightness);
        if self.players[who].slot.role.is_defender() {
            // The line does not step out to a man in front of it, and follows a runner only part of the way.
            let follows = if goal_side.x < station.x { 0.65 } else { 0.25 };
            target.x = mix(mix(station.x, target.x, follows), target.x, near_goal);
        }
        (target, tightness)
    }

    fn get_back_to(&mut self, side: Side, who: Who, target: Vec2, play: Vec2, tightness: f32) {
        let (pos, role) = (self.seen_by(side, self.pos(who)), self.players[who].slot.role);
        let retreating = ramp(pos.x - target.x, 0.0, 4.0);
        let duty = match role {
            Role::Striker => -0.2,
            Role::CentreBack | Role::FullBack => 0.4 + 0.7 * ramp(play.x - pos.x, 12.0, 0.0),
            _ => 0.45 * ramp(play.x - pos.x, 3.0, -5.0),
        };
        self.take_station(who, target, 0.95 + 0.8 * tightness + duty * retreating);
        // A defender with the ball behind him, or about to be, sprints back.
        if role.is_defender() && self.is_live() && play.x < pos.x - 1.0 && pos.x - target.x > 7.0 {
            self.order(who, Order::go(self.players[who].order.target, 9.0));
        }
    }
}
