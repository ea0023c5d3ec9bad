//! The team with the ball, away from it: offering a pass, running in behind, filling the box.

use glam::Vec2;

use super::{Game, Side, Who, side_of};
use crate::math::{distance_to_segment, least, mix, ramp};
use crate::physics::Order;
use crate::pitch::{self, HALF_LENGTH};
use crate::teams::Role;

impl Game {
    pub(super) fn attack(&mut self, side: Side, secs: f32) {
        let play = self.seen_by(side, self.where_play_is());
        let line = self.squads[side].offside_line;
        let break_on = ramp(self.now - self.won_at, 9.0, 3.0);
        for who in self.outfield(side) {
            let station = self.station(who);
            if self.random.chance(secs / 1.3) {
                self.players[who].offer = self.best_offer(who, station, play);
            }
            let mut target = station + self.players[who].offer;
            let mut haste = mix(0.85, 1.25, ramp(target.distance(play), 32.0, 12.0));
            if let Some((spot, share)) = self.place_in_box(who, play) {
                target = target.lerp(spot, share);
                haste += 0.6 * share;
            }
            let x = self.seen_by(side, self.pos(who)).x;
            if play.x > x && !self.players[who].slot.role.is_defender() {
                haste += 0.4 * break_on;
            }
            // Forwards stand level with the offside line, and misjudge it by a varying amount.
            target.x = target.x.min(line - 0.9 + 0.6 * self.players[who].wander.x);
            if x > line {
                haste += 0.7;
            }
            self.take_station(who, target, haste);
            self.consider_run(who, play, secs);
        }
    }

    /// The step from his station that best opens a lane from the ball.
    fn best_offer(&mut self, who: Who, station: Vec2, play: Vec2) -> Vec2 {
        let side = side_of(who);
        if station.distance(play) > 32.0 {
            return self.players[who].offer * 0.5;
        }
        let spread = if self.players[who].slot.role == Role::CentreBack { 2.0 } else { 3.8 };
        let [a, b, c] = [(); 3].map(|()| self.random.scatter() * spread);
        let current = self.players[who].offer;
        let ball = self.seen_by(side, play);
        let cost = |offer: Vec2| {
            let spot = self.seen_by(side, station + offer);
            let lane_start = ball.lerp(spot, 0.15);
            let opponents = self.outfield(1 - side).map(|other| self.pos(other));
            let lane = opponents.map(|pos| distance_to_segment(lane_start, spot, pos)).fold(4.0, f32::min);
            let mates = self.outfield(side).filter(|&other| other != who);
            let spacing = mates.map(|other| self.pos(other).distance(spot)).fold(9.0, f32::min);
            let range = spot.distance(ball);
            0.22 * offer.length()
                + 0.1 * offer.distance(current)
                + 0.05 * range
                + 0.6 * (10.0 - range).max(0.0)
                - lane
                - 0.3 * self.room(side, spot).min(7.0)
                - 0.35 * spacing
                - pitch::margin(spot).min(1.5)
        };
        least([current, Vec2::ZERO, a, b, c], cost).unwrap_or(current)
    }

    /// Where he attacks a cross, and how likely one is.
    fn place_in_box(&self, who: Who, play: Vec2) -> Option<(Vec2, f32)> {
        let share = ramp(play.x, 20.0, 34.0) * ramp(play.y.abs(), 7.0, 17.0);
        let (slot, near) = (self.players[who].slot, play.y.signum());
        let lean = slot.attacking.y * near;
        let (from_line, across) = match slot.role {
            Role::Striker if lean >= 0.0 => (7.0, 2.0),
            Role::Striker => (8.5, -2.5),
            Role::Winger if lean < 0.0 => (8.0, -6.0),
            Role::Midfielder if lean <= 0.0 => (13.0, -1.0),
            _ => return None,
        };
        (share > 0.0)
            .then(|| (Vec2::new(HALF_LENGTH - from_line, across * near) + self.players[who].wander, share))
    }

    fn consider_run(&mut self, who: Who, play: Vec2, secs: f32) {
        let side = side_of(who);
        let Some(carry) = self.carry.filter(|carry| carry.by != who) else { return };
        let (pos, line) = (self.seen_by(side, self.pos(who)), self.squads[side].offside_line);
        let player = &self.players[who];
        let passer_looks_up = self.seen_by(side, self.players[carry.by].body.face).x > -0.1;
        if player.errand.is_some() || !passer_looks_up || pos.x > line || pos.distance(play) > 42.0 {
            return;
        }
        let (target, keenness) = match player.slot.role {
            Role::Striker | Role::Winger | Role::Midfielder if line - pos.x < 9.0 && line < 42.0 => {
                (Vec2::new(line + 19.0, pos.y * 0.75 + 4.0 * player.wander.y), 1.0)
            }
            // The overlap: round the outside of a team-mate who has the ball on this flank.
            Role::FullBack
                if play.x > 5.0 && pos.y * play.y > 250.0 && (0.0..14.0).contains(&(play.x - pos.x)) =>
            {
                (Vec2::new(play.x + 18.0, 30.0 * play.y.signum()), 1.5)
            }
            _ => return,
        };
        let on_the_break = mix(1.0, 2.0, ramp(self.now - self.won_at, 8.0, 4.0));
        if self.random.chance(self.tuning.run_rate * keenness * on_the_break * secs) {
            let target =
                pitch::keep_inside(self.seen_by(side, target.with_x(target.x.min(HALF_LENGTH - 7.0))), 3.0);
            let order = Order::go(target, self.tuning.run_speed + self.random.between(-1.3, 1.3));
            self.players[who].errand = Some((order, self.now + self.random.between(2.4, 3.6)));
        }
    }
}
