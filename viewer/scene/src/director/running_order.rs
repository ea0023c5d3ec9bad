//! The shots that follow each kind of stoppage. Any that would not fit before the restart are dropped.

use glam::Vec2;
use touchline_model::{Event, EventKind, Id, Millis, Restart, Severity, Timeline};

use super::framing::clear_view_of;
use super::rig::Rig;

/// No sequence lasts this long, so nothing further off matters.
pub(super) const HORIZON_MS: f64 = 90_000.0;
/// The picture stays where it was for a moment, so that the viewer sees the outcome.
const HOLD_MS: f64 = 1500.0;
const MIN_SHOT_MS: f64 = 3000.0;
/// The wide shot is back this long before the restart.
const RESTART_MARGIN_MS: f64 = 1500.0;
const UNHURRIED_MS: f64 = 8000.0;
/// A shot this far wide and over is still worth a replay.
const NEAR_MISS: Vec2 = Vec2::new(2.85, 1.55);

#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub start: f64,
    pub end: f64,
    pub rig: Rig,
    /// The stream time that a replay starts from, and its speed.
    pub replay: Option<(f64, f64)>,
}

/// A replay's reach before and after its moment, and its speed.
#[derive(Clone, Copy)]
struct Replay {
    before_ms: f64,
    after_ms: f64,
    rate: f64,
}

const BUILD_UP: Replay = Replay { before_ms: 8000.0, after_ms: 1000.0, rate: 1.0 };
const HALF_SPEED: Replay = Replay { before_ms: 3000.0, after_ms: 1000.0, rate: 0.5 };
const THIRD_SPEED: Replay = Replay { before_ms: 1700.0, after_ms: 500.0, rate: 1.0 / 3.0 };
const BRIEF: Replay = Replay { before_ms: 1200.0, after_ms: 300.0, rate: 0.5 };

impl Replay {
    fn length_ms(self) -> f64 {
        (self.before_ms + self.after_ms) / self.rate
    }
}

/// The shots that `cue` starts, as far as is known with the playhead at `now`.
pub(super) fn running_order(timeline: &Timeline, cue: &Event, now: f64) -> Vec<Segment> {
    let order = |delay_ms| Order::after(timeline, cue.t, delay_ms);
    let ball_end = || timeline.ball_at(cue.t as f64).map_or(1.0, |ball| ball.pos.x.signum());
    match &cue.kind {
        EventKind::Goal { player, .. } if timeline.shootout_at(cue.t as f64).is_none() => {
            let order = order(HOLD_MS);
            let is_about_to_restart = order.restart.is_none()
                && timeline.frame_at(now).is_some_and(|frame| timeline.is_set_for_kickoff(frame));
            if is_about_to_restart { Vec::new() } else { order.goal(player, cue.t, ball_end()) }
        }
        EventKind::Foul { player, severity: Severity::Yellow | Severity::Red, .. } => {
            order(HOLD_MS).close_up(player, 4500.0).segments
        }
        EventKind::Substitution { player_in, .. } => order(HOLD_MS).close_up(player_in, 3500.0).segments,
        EventKind::PenaltyAttempt { player, .. } if timeline.shootout_at(cue.t as f64).is_some() => {
            order(HOLD_MS + 500.0).close_up(player, 3500.0).segments
        }
        EventKind::OutOfBounds { restart: Restart::Penalty, .. } => {
            // The one shot that stays up through its restart, until the ball has arrived.
            let order = order(7000.0);
            let end = order.restart.unwrap_or(order.deadline) + 2500.0;
            let fits = order.restart.is_none_or(|kick| kick - order.cursor >= MIN_SHOT_MS);
            let rig = Rig::BehindGoal { end: ball_end() };
            Vec::from_iter(fits.then_some(Segment { start: order.cursor, end, rig, replay: None }))
        }
        EventKind::OutOfBounds { restart: restart @ (Restart::Corner | Restart::GoalKick), .. } => {
            let (mut order, behind_goal) = (order(HOLD_MS), Rig::BehindGoal { end: ball_end() });
            if let Some((shooter, was_near)) = shot_before(timeline, cue.t) {
                order = order.close_up(shooter, 3500.0);
                if was_near && order.room_ms() >= HALF_SPEED.length_ms() {
                    order.replay(behind_goal, HALF_SPEED, cue.t);
                }
            }
            if *restart == Restart::Corner {
                order.cursor += 5000.0;
                order.show(behind_goal, 5000.0);
            }
            order.segments
        }
        _ => Vec::new(),
    }
}

/// Who shot just before `t`, and whether it went close.
fn shot_before(timeline: &Timeline, t: Millis) -> Option<(&Id, bool)> {
    timeline.events_between(t as f64 - 4000.0, t as f64).iter().rev().find_map(|event| match &event.kind {
        EventKind::Shot { player, target, on_target, .. } => {
            let is_near =
                timeline.pitch().goal.is_some_and(|goal| goal.outside(*target).cmplt(NEAR_MISS).all());
            Some((player, *on_target || is_near))
        }
        _ => None,
    })
}

struct Order<'a> {
    timeline: &'a Timeline,
    segments: Vec<Segment>,
    cursor: f64,
    restart: Option<f64>,
    deadline: f64,
}

impl<'a> Order<'a> {
    fn after(timeline: &'a Timeline, stopped: Millis, delay_ms: f64) -> Self {
        let restart = timeline.restart_after(stopped).map(|restart| restart as f64);
        let stoppage_ms = restart.map_or(HORIZON_MS, |restart| restart - stopped as f64);
        // In a stoppage of a few seconds, the pauses at each end shrink to leave room for one shot.
        let squeeze = (stoppage_ms / UNHURRIED_MS).min(1.0);
        let cursor = stopped as f64 + delay_ms - HOLD_MS * (1.0 - squeeze);
        let deadline = stopped as f64 + stoppage_ms - RESTART_MARGIN_MS * squeeze;
        Self { timeline, segments: Vec::new(), cursor, restart, deadline }
    }

    fn room_ms(&self) -> f64 {
        self.deadline - self.cursor
    }

    fn goal(mut self, scorer: &Id, scored: Millis, end: f32) -> Vec<Segment> {
        // The celebration is shortened to fit one replay in, but never below `MIN_SHOT_MS`.
        let has_replay = self.room_ms() >= MIN_SHOT_MS + BRIEF.length_ms();
        let kept_ms = if has_replay { HALF_SPEED.length_ms() } else { 0.0 };
        let celebration_ms = (self.room_ms() - kept_ms).clamp(MIN_SHOT_MS, 5500.0);
        self = self.close_up(scorer, celebration_ms);

        let approach = self.timeline.ball_at(scored as f64 - THIRD_SPEED.before_ms);
        let low = Rig::GoalLine { end, side: approach.map_or(-1.0, |ball| ball.pos.y.signum()) };
        let (wide, behind) = ((Rig::Broadcast, BUILD_UP), Rig::BehindGoal { end });
        let choices: [&[(Rig, Replay)]; 5] = [
            &[wide, (behind, HALF_SPEED), (low, THIRD_SPEED)],
            &[(behind, HALF_SPEED), (low, THIRD_SPEED)],
            &[(behind, BRIEF), (low, BRIEF)],
            &[(behind, BRIEF)],
            &[],
        ];
        let room_ms = self.room_ms().max(0.0);
        let fitting =
            choices.iter().find(|choice| choice.iter().map(|(_, r)| r.length_ms()).sum::<f64>() <= room_ms);
        for &(rig, replay) in fitting.copied().unwrap_or_default() {
            self.replay(rig, replay, scored);
        }
        self.segments
    }

    fn close_up(mut self, who: &Id, length_ms: f64) -> Self {
        let person = self.timeline.find(who).and_then(|ix| self.timeline.person_at(ix, self.cursor));
        if let Some(person) = person {
            let from = clear_view_of(self.timeline, &person, self.cursor);
            self.show(Rig::PlayerTrack { ix: person.ix, from }, length_ms);
        }
        self
    }

    fn show(&mut self, rig: Rig, length_ms: f64) {
        if self.room_ms() >= MIN_SHOT_MS {
            self.push(rig, length_ms.min(self.room_ms()), None);
        }
    }

    fn replay(&mut self, rig: Rig, replay: Replay, moment: Millis) {
        let from = moment as f64 - replay.before_ms;
        if self.timeline.frame_at(from).is_some() {
            self.push(rig, replay.length_ms(), Some((from, replay.rate)));
        }
    }

    fn push(&mut self, rig: Rig, length_ms: f64, replay: Option<(f64, f64)>) {
        self.segments.push(Segment { start: self.cursor, end: self.cursor + length_ms, rig, replay });
        self.cursor += length_ms;
    }
}
