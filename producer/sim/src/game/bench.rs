//! Substitutions and sendings-off. Whoever goes off walks to the halfway line, and play waits for him.
//!
//! His substitute comes from the dugout to wait for him there. They greet each other, and he goes on to the dugout.

use glam::Vec2;
use touchline_model::{EventKind, Id};

use super::player::{Player, Status, shove_metres};
use super::{Game, Report, Side, Who, side_of};
use crate::commentary::{Cue, Topic};
use crate::math::{least, toward};
use crate::physics::{Body, Order};
use crate::pitch::{DUGOUTS, GATE, HALF_WIDTH};
use crate::teams::Role;

/// A match shorter than this is not worth interrupting.
const SHORTEST_WITH_CHANGES_SECS: f32 = 600.0;
const GREETING_SECS: f32 = 1.2;
/// If something keeps the two apart for this long, the change is made without a greeting.
const PATIENCE_SECS: f32 = 5.0;
/// Long enough for a man who has come off to walk to the dugout.
const SITTING_DOWN_SECS: f32 = 8.5;

/// A player beside the pitch, on his way on or off.
pub struct Reserve {
    pub id: Id,
    pub body: Body,
    order: Order,
    side: Side,
    purpose: Purpose,
}

#[derive(Clone, Copy)]
enum Purpose {
    /// This member waits at `place` for `who`, and gives up on a greeting at `due`.
    Replace { who: Who, member: usize, place: Vec2, due: f32 },
    /// He came off at this time.
    SitDown(f32),
}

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
            self.withdraw(who);
            self.call_up(who, member);
        }
    }

    pub(super) fn send_off(&mut self, who: Who) {
        // A forward drops back to fill the gap.
        let spare = least(self.outfield(side_of(who)), |mate| -self.players[mate].slot.defending.x);
        if let Some(spare) = spare.filter(|_| self.players[who].slot.role.is_defender()) {
            self.players[spare].slot = self.players[who].slot;
        }
        self.withdraw(who);
    }

    fn withdraw(&mut self, who: Who) {
        self.players[who].status = Status::Leaving;
        self.squads[side_of(who)].playing[who % 11] = false;
    }

    fn call_up(&mut self, who: Who, member: usize) {
        let side = side_of(who);
        let ahead_of_him = self.reserves.iter().filter(|reserve| reserve.side == side).count();
        let along = Vec2::X * DUGOUTS[side].x.signum();
        let (seat, place) =
            (DUGOUTS[side] + along * ahead_of_him as f32, GATE + along * (1.2 + 2.2 * ahead_of_him as f32));
        self.reserves.push(Reserve {
            id: self.squads[side].club.members[member].id.clone(),
            body: Body::standing(seat, Vec2::Y, 7.0),
            order: Order::go(place, 2.6),
            side,
            purpose: Purpose::Replace { who, member, place, due: f32::MAX },
        });
    }

    pub(super) fn is_anyone_leaving(&self) -> bool {
        !self.reserves.is_empty() || self.players.iter().any(|player| player.status == Status::Leaving)
    }

    pub(super) fn see_players_off(&mut self) {
        let now = self.now;
        for who in 0..self.players.len() {
            let is_his = |reserve: &Reserve| matches!(reserve.purpose, Purpose::Replace { who: off, .. } if off == who);
            match self.reserves.iter().position(is_his) {
                _ if self.players[who].status != Status::Leaving => {}
                Some(reserve) => self.bring_together(reserve),
                None if self.pos(who).y < -HALF_WIDTH - 0.3 && self.pos(who).distance(GATE) < 2.0 => {
                    self.players[who].status = Status::Off;
                }
                None => self.players[who].order = Order::go(GATE, 2.0).looking_at(GATE),
            }
        }
        self.reserves.retain_mut(|reserve| {
            let Purpose::SitDown(since) = reserve.purpose else { return true };
            let seat = DUGOUTS[reserve.side];
            if now > since + GREETING_SECS {
                reserve.order = Order::go(seat, 1.7).looking_at(seat - Vec2::Y);
            }
            now < since + SITTING_DOWN_SECS && reserve.body.pos.distance(seat) > 0.3
        });
    }

    /// They step out of each other's way, and players out of theirs.
    pub(super) fn move_reserves(&mut self) {
        for index in 0..self.reserves.len() {
            let mut body = self.reserves[index].body;
            body.step(&self.reserves[index].order, self.now, self.ball_spot());
            let players = self.players.iter_mut().filter(|player| player.is_present());
            let earlier = self.reserves[..index].iter_mut().map(|reserve| &mut reserve.body);
            for other in players.map(|player| &mut player.body).chain(earlier) {
                let shove = toward(other.pos, body.pos) * shove_metres(other.pos.distance(body.pos));
                body.pos += shove;
                other.pos -= shove;
            }
            self.reserves[index].body = body;
        }
    }

    fn bring_together(&mut self, index: usize) {
        let reserve = &mut self.reserves[index];
        let Purpose::Replace { who, member, place, due } = &mut reserve.purpose else { return };
        let leaver = &mut self.players[*who];
        // A little towards the dugout, so that neither is then in the other's way.
        let beside = *place + Vec2::new(0.55 * DUGOUTS[reserve.side].x.signum(), 0.6);
        let (pos, metres) = (leaver.body.pos, leaver.body.pos.distance(beside));
        leaver.order = Order::go(beside, 3.0).urgently(0.35).looking_at(reserve.body.pos);
        reserve.order = reserve.order.looking_at(pos);
        if metres < 2.5 {
            *due = due.min(self.now + PATIENCE_SECS);
        }
        if metres < 0.25 && reserve.body.pos.distance(*place) < 0.3 || self.now > *due {
            let (who, member) = (*who, *member);
            self.bring_on(who, member, index);
        }
    }

    fn bring_on(&mut self, who: Who, member: usize, reserve: usize) {
        let (side, leaver) = (side_of(who), self.member(who).clone());
        let Player { slot, body, order, .. } = self.players[who];
        let waiting = self.reserves[reserve].body;
        self.reserves[reserve] =
            Reserve { id: leaver.id.clone(), body, order, side, purpose: Purpose::SitDown(self.now) };
        self.players[who] = Player::new(&self.squads[side].club, member, slot, waiting.pos, &mut self.random);
        self.players[who].body = Body { top_speed: self.players[who].body.top_speed, ..waiting };
        self.hold_up(who, GREETING_SECS);
        // He runs straight on, and not along the line through the others who are waiting.
        let infield = waiting.pos + Vec2::new(-2.0 * DUGOUTS[side].x.signum(), 9.0);
        self.players[who].errand = Some((Order::go(infield, 3.6), self.now + GREETING_SECS + 2.0));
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
