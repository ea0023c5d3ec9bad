//! Substitutions and sendings-off. Whoever goes off walks to the halfway line, and play waits for him.

use glam::Vec2;
use touchline_model::EventKind;

use super::player::{Player, Status};
use super::{Game, Report, Side, Who, side_of};
use crate::commentary::{Cue, Topic};
use crate::math::least;
use crate::physics::Order;
use crate::pitch::{DUGOUT, HALF_WIDTH};
use crate::teams::Role;

/// A match shorter than this is not worth interrupting.
const SHORTEST_WITH_CHANGES_SECS: f32 = 600.0;

impl Game {
    /// Each side makes up to five changes, at three stoppages.
    pub(super) fn consider_substitutions(&mut self) {
        if self.clock.regulation_secs < SHORTEST_WITH_CHANGES_SECS {
            return;
        }
        let played = self.clock.share_played(self.now);
        for side in 0..2 {
            if self.squads[side].change_times.pop_if(|&mut time| played >= time).is_some() {
                let is_double = !self.squads[side].change_times.is_empty() && self.random.chance(0.6);
                for _ in 0..=usize::from(is_double) {
                    self.substitute(side);
                }
                self.clock.add_lost_time(22.0);
            }
        }
    }

    /// The most tired starter for whom the bench has a like replacement.
    fn substitute(&mut self, side: Side) {
        let squad = &self.squads[side];
        let role = |member: usize| squad.club.members[member].role;
        let starters = self.outfield(side).filter(|&who| self.players[who].member < 11);
        let spares = squad.bench.iter().copied().filter(|&member| role(member) != Role::Keeper);
        let swaps = starters.flat_map(|who| spares.clone().map(move |member| (who, member)));
        let best = least(swaps, |(who, member)| {
            let player = &self.players[who];
            0.1 * player.slot.role.distance(role(member))
                - player.fatigue
                - if player.booked { 0.1 } else { 0.0 }
        });
        if let Some((who, member)) = best {
            self.squads[side].bench.retain(|&other| other != member);
            self.withdraw(who, Some(member));
        }
    }

    pub(super) fn send_off(&mut self, who: Who) {
        // A forward drops back to fill the gap.
        let spare = least(self.outfield(side_of(who)), |mate| -self.players[mate].slot.defending.x);
        if let Some(spare) = spare.filter(|_| self.players[who].slot.role.is_defender()) {
            self.players[spare].slot = self.players[who].slot;
        }
        self.withdraw(who, None);
    }

    fn withdraw(&mut self, who: Who, replacement: Option<usize>) {
        self.players[who].status = Status::Leaving(replacement);
        self.squads[side_of(who)].playing[who % 11] = false;
    }

    pub(super) fn is_anyone_leaving(&self) -> bool {
        self.players.iter().any(|player| matches!(player.status, Status::Leaving(_)))
    }

    pub(super) fn see_players_off(&mut self) {
        for who in 0..self.players.len() {
            let Status::Leaving(replacement) = self.players[who].status else { continue };
            let gate = DUGOUT + Vec2::X * (who as f32 - 10.5) * 0.25;
            self.players[who].order =
                Order::go(gate, if replacement.is_some() { 3.0 } else { 2.0 }).looking_at(gate);
            match replacement {
                _ if self.pos(who).y > -HALF_WIDTH - 0.3 || self.pos(who).distance(gate) > 2.0 => {}
                Some(member) => self.bring_on(who, member),
                None => self.players[who].status = Status::Off,
            }
        }
    }

    fn bring_on(&mut self, who: Who, member: usize) {
        let (side, leaver) = (side_of(who), self.member(who).clone());
        let (slot, pos) = (self.players[who].slot, self.pos(who) + Vec2::new(0.7, -0.4));
        self.players[who] = Player::new(&self.squads[side].club, member, slot, pos, &mut self.random);
        self.squads[side].playing[who % 11] = true;
        let (player, other) = (self.member(who).surname().to_owned(), Some(leaver.surname().to_owned()));
        self.emit(EventKind::Substitution {
            team: self.team_id(side),
            player_in: self.id(who),
            player_out: leaver.id,
        });
        self.reports.push(Report::Remark(Cue { topic: Topic::Substitution, side, player, other }));
        if let super::Phase::Stopped(stoppage) = &mut self.phase {
            stoppage.due = stoppage.due.max(self.now + 9.0);
        }
    }
}
