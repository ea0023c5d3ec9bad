//! The race for a ball that nobody has.

use glam::{Vec2, Vec3Swizzles};

use super::{Game, Side, Who, is_keeper, side_of};
use crate::math::toward;
use crate::physics::{Order, STEP, Stride};
use crate::pitch;

/// How long anyone but the intended receiver takes to read a touch.
pub(super) const REACTION_SECS: f32 = 0.2;
pub(super) const HEAD_HEIGHT: f32 = 2.3;
pub(super) const CHEST_HEIGHT: f32 = 1.45;
const STRETCH: f32 = 0.55;
const HORIZON_STEPS: usize = 150;

/// Where and when a player can first get to the ball.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub who: Who,
    pub point: Vec2,
    pub time: f32,
}

impl Game {
    pub(super) fn first_meeting(&self) -> Option<Meeting> {
        self.meetings.into_iter().flatten().min_by(|a, b| a.time.total_cmp(&b.time))
    }

    pub(super) fn race_for_ball(&mut self) {
        if self.carrier().is_some() {
            self.meetings = [None; 2];
            return;
        }
        let receiver = self.attempt.and_then(|attempt| attempt.receiver);
        self.meetings = [0, 1].map(|side| {
            let anyone = self.earliest(self.team(side), 1.0, HEAD_HEIGHT);
            let meant = receiver.filter(|&who| side_of(who) == side);
            match (meant.and_then(|who| self.earliest([who].into_iter(), 1.0, HEAD_HEIGHT)), anyone) {
                (Some(meant), Some(anyone)) if meant.time < anyone.time + 1.2 => Some(meant),
                _ => anyone,
            }
        });
        for side in 0..2 {
            self.meetings[side] = self.meetings[side].map(|meeting| self.at_leisure(side, meeting));
        }
    }

    /// With nobody to beat, he lets the ball come to him and takes it below the chest.
    fn at_leisure(&self, side: Side, soonest: Meeting) -> Meeting {
        let in_a_box = pitch::in_box(soonest.point.abs());
        let rival = self.meetings[1 - side].map_or(f32::MAX, |rival| rival.time);
        let easy = [0.3, 0.6, 1.0].into_iter().filter(|_| !in_a_box || rival > soonest.time + 1.0).find_map(
            |effort| {
                let easy = self.earliest([soonest.who].into_iter(), effort, CHEST_HEIGHT)?;
                (easy.time < (rival - 0.45).min(soonest.time + 0.9) && pitch::margin(easy.point) > 1.0)
                    .then_some(easy)
            },
        );
        easy.unwrap_or(soonest)
    }

    fn earliest(
        &self,
        runners: impl Iterator<Item = Who> + Clone,
        effort: f32,
        height: f32,
    ) -> Option<Meeting> {
        let reaction = (self.last_touch.at + REACTION_SECS - self.now).max(0.0);
        let mut step = 0;
        while step < HORIZON_STEPS {
            step += 1 + step / 14;
            let (ball, secs) = (self.path.after_steps(step), step as f32 * STEP);
            let point = ball.xy();
            if pitch::margin(point) < -0.2 {
                return None;
            }
            if ball.z > height {
                continue;
            }
            let stride = Stride::new(secs, reaction).with_effort(effort);
            let arrives = |&who: &Who| {
                let player = &self.players[who];
                player.body.shortfall(point, stride) < STRETCH
                    && self.now + secs >= player.free_at
                    && (!is_keeper(who) || self.keeper_would_come(who, point))
            };
            if let Some(who) = runners.clone().find(arrives) {
                return Some(Meeting { who, point, time: self.now + secs });
            }
        }
        None
    }

    pub(super) fn send_chasers(&mut self) {
        let receiver = self.attempt.and_then(|attempt| attempt.receiver);
        if let Some(who) = receiver.filter(|&who| self.meetings[side_of(who)].is_none()) {
            // He runs a few strides even for a ball that he cannot reach.
            let target = pitch::keep_inside(self.path.after(1.0).xy(), 0.0);
            self.order(who, Order::go(target, 5.0));
        }
        let Some(first) = self.first_meeting() else { return };
        for meeting in self.meetings.into_iter().flatten() {
            let has_read_it =
                receiver == Some(meeting.who) || self.now - self.last_touch.at > REACTION_SECS - 0.03;
            // One who has lost the race is left to close the winner down.
            let lost_by = if is_keeper(meeting.who) { 0.0 } else { 0.4 };
            let has_a_chance = meeting.time <= first.time + lost_by || receiver == Some(meeting.who);
            if has_read_it && has_a_chance {
                let short = toward(meeting.point, self.pos(meeting.who)) * 0.15;
                self.players[meeting.who].errand = None;
                self.order(meeting.who, Order::meet(meeting.point + short, meeting.time - 0.06));
            }
        }
    }
}
