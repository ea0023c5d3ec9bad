//! The clock: halves, added time, the change of ends, extra time and the final whistle.

use glam::Vec2;
use touchline_model::{Anim, Clock, EventKind};

use super::choice::Moment;
use super::restart::{Kind, Stage};
use super::{Game, Outcome, Phase, Side, keeper_of, side_of};
use crate::commentary::Topic;
use crate::math::toward;
use crate::physics::{Body, Order};
use crate::pitch::GATE;

/// Long enough to walk to the other end. The stream skips the rest of the interval.
const INTERVAL_SECS: f32 = 30.0;
const AFTER_WHISTLE_SECS: f32 = 6.0;

pub struct MatchClock {
    pub period: u8,
    pub(super) regulation_secs: f32,
    knockout: bool,
    first_kickoff: Side,
    began: f32,
    /// When the period ended, until the next one starts.
    ended: Option<f32>,
    lost_secs: f32,
    /// The added time, once it has been announced.
    added_secs: Option<f32>,
}

impl MatchClock {
    pub fn new(regulation_secs: f32, knockout: bool, first_kickoff: Side) -> Self {
        let (began, ended, lost_secs, added_secs) = (0.0, None, 0.0, None);
        Self { period: 1, regulation_secs, knockout, first_kickoff, began, ended, lost_secs, added_secs }
    }

    /// The clock's reading at the start of this period, and the period's length.
    fn span(&self) -> (f32, f32) {
        let (half, extra) = (self.regulation_secs / 2.0, self.regulation_secs / 6.0);
        match self.period {
            1 => (0.0, half),
            2 => (half, half),
            later => (self.regulation_secs + f32::from(later - 3) * extra, extra),
        }
    }

    fn elapsed(&self, now: f32) -> f32 {
        (self.ended.map_or(now, |ended| ended.min(now)) - self.began).max(0.0)
    }

    pub fn reading(&self, now: f32) -> Clock {
        let (start, length) = self.span();
        // The small addition keeps a rounding error from showing a second late.
        let (seconds, end) = ((start + self.elapsed(now) + 0.002) as u32, (start + length).round() as u32);
        // `45+1:10` can only be written after a whole minute.
        let added = (seconds >= end && end.is_multiple_of(60)).then(|| seconds - end);
        Clock { period: Some(self.period), seconds: seconds - added.unwrap_or(0), added }
    }

    /// 1 at the end of normal time.
    pub fn share_played(&self, now: f32) -> f32 {
        let (start, length) = self.span();
        (start + self.elapsed(now).min(length)) / self.regulation_secs
    }

    pub fn added_minutes(&self) -> u32 {
        (self.added_secs.unwrap_or(0.0) / 60.0) as u32
    }

    pub(super) fn is_running(&self) -> bool {
        self.ended.is_none()
    }

    pub(super) fn add_lost_time(&mut self, secs: f32) {
        self.lost_secs += secs;
    }
}

impl Game {
    /// The only time that anyone is put in place and does not walk there.
    pub(super) fn line_up_for_first_kickoff(&mut self) {
        let side = self.clock.first_kickoff;
        self.emit(EventKind::PeriodStart { period: 1 });
        self.stop_play(Kind::Kickoff, side, Vec2::ZERO);
        let Phase::Stopped(mut stoppage) = self.phase else { return };
        (stoppage.stage, stoppage.due) = (Stage::Wait, 0.0);
        let places = self.places_for(&stoppage, 0.0);
        for who in self.everyone() {
            let pos =
                if who == stoppage.taker { self.stance(&stoppage) } else { self.seen_by(side, places[who]) };
            let player = &mut self.players[who];
            player.body = Body::standing(pos, toward(pos, Vec2::ZERO), player.body.top_speed);
            player.errand = None;
        }
        self.phase = Phase::Stopped(stoppage);
        self.say(Topic::Welcome, stoppage.taker, None);
    }

    pub(super) fn keep_time(&mut self) {
        let (_, length) = self.clock.span();
        let over = self.clock.elapsed(self.now) - length;
        if over < 0.0 || !self.clock.is_running() {
            return;
        }
        let Some(added) = self.clock.added_secs else {
            let owed = (self.clock.lost_secs + 0.02 * length).min(0.14 * length);
            self.clock.added_secs = Some(if owed >= 30.0 { (owed / 60.0).round() * 60.0 } else { owed });
            if self.clock.added_minutes() > 0 {
                self.say(Topic::AddedTime, keeper_of(0), None);
            }
            return;
        };
        // The referee lets an attack finish, and a penalty is always taken.
        let is_quiet = match self.phase {
            Phase::Play => {
                let is_attack = [self.ball_spot(), self.where_play_is()]
                    .iter()
                    .any(|&point| self.seen_by(self.possession, point).x > 18.0)
                    && over < added + 45.0;
                !is_attack
                    && self
                        .attempt
                        .is_none_or(|kick| !kick.is_shot && !matches!(kick.moment, Moment::Placed { .. }))
            }
            Phase::Stopped(stoppage) => {
                let is_celebrating =
                    stoppage.celebration.is_some_and(|celebration| self.now < celebration.until);
                let was_given_in_time = over - (self.now - stoppage.began) < added + 10.0;
                let is_chance = stoppage.is_long && stoppage.kind != Kind::GoalKick && was_given_in_time;
                stoppage.kind != Kind::Penalty
                    && !is_chance
                    && !is_celebrating
                    && self.now > stoppage.began + 2.0
            }
            Phase::Over { .. } => false,
        };
        if over >= added && is_quiet {
            self.end_period();
        }
    }

    fn end_period(&mut self) {
        let period = self.clock.period;
        self.end_attempt(Outcome::Failed);
        self.emit(EventKind::PeriodEnd { period });
        self.clock.ended = Some(self.now);
        let leader = self.leader();
        let goes_on = self.clock.knockout && leader.is_none();
        let (topic, kicks_off) = match period {
            1 => (
                if leader.is_some() { Topic::HalfTimeAhead } else { Topic::HalfTimeLevel },
                1 - self.clock.first_kickoff,
            ),
            2 if goes_on => (Topic::ExtraTime, self.clock.first_kickoff),
            3 => (Topic::ExtraTimeTurn, 1 - self.clock.first_kickoff),
            4 if goes_on => return self.begin_shootout(),
            _ => {
                let topic = if leader.is_some() { Topic::Win } else { Topic::Draw };
                self.say(topic, keeper_of(leader.unwrap_or(0)), None);
                return self.finish(leader);
            }
        };
        self.say(topic, keeper_of(leader.unwrap_or(0)), None);
        for squad in &mut self.squads {
            squad.direction = -squad.direction;
        }
        for player in &mut self.players {
            player.fatigue *= if period == 1 { 0.75 } else { 0.95 };
        }
        self.stop_play(Kind::Kickoff, kicks_off, Vec2::ZERO);
        self.restart_in(INTERVAL_SECS);
    }

    pub(super) fn restart_in(&mut self, secs: f32) {
        if let Phase::Stopped(stoppage) = &mut self.phase {
            stoppage.due = self.now + secs;
        }
    }

    pub(super) fn start_period_if_due(&mut self) {
        if self.clock.is_running() || self.shootout.is_some() {
            return;
        }
        let period = self.clock.period + 1;
        self.clock = MatchClock {
            period,
            began: self.now,
            ended: None,
            lost_secs: 0.0,
            added_secs: None,
            ..self.clock
        };
        self.emit(EventKind::PeriodStart { period });
        self.say(Topic::Restart, keeper_of(self.possession), None);
    }

    fn leader(&self) -> Option<Side> {
        let (home, away) = (self.squads[0].goals, self.squads[1].goals);
        (home != away).then_some(usize::from(away > home))
    }

    pub(super) fn remark_on_score(&mut self) {
        let topic = match (self.leader(), self.clock.share_played(self.now)) {
            (_, ..0.12) => Topic::EarlyOn,
            (Some(_), 0.82..) => Topic::LateAhead,
            (None, 0.82..) => Topic::LateLevel,
            (Some(_), _) => Topic::Ahead,
            (None, _) => Topic::Level,
        };
        self.say(topic, keeper_of(self.leader().unwrap_or(self.possession)), None);
    }

    pub(super) fn finish(&mut self, winner: Option<Side>) {
        self.carry = None;
        self.phase = Phase::Over { until: self.now + AFTER_WHISTLE_SECS, winner };
        self.rethink();
    }

    pub(super) fn leave_the_field(&mut self, winner: Option<Side>) {
        for who in self.everyone() {
            let order = match winner.filter(|&side| side == side_of(who)) {
                Some(side) => {
                    self.show(who, Anim::Celebrate, 0.3);
                    let speed = if self.shootout.is_some() { 6.5 } else { 1.6 };
                    Order::go(self.pos(keeper_of(side)) + self.players[who].wander * 1.5, speed)
                }
                None => Order::go(GATE, 0.6 + 0.4 * self.players[who].lag),
            };
            self.order(who, order);
        }
    }
}
