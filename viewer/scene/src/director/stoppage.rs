//! The shots of a stoppage: first what each of its events calls for, and then whatever fills the wait.

use glam::Vec2;
use touchline_model::{Event, EventKind, Id, Millis, PersonIx, Restart, Role, Severity, Side, Timeline};

use super::rig::Rig;
use super::running_order::{FULL_LENGTH, HALF_LENGTH, MIN_SHOT_MS, Order, Replay, Segment};

/// No stoppage is followed for longer than this.
const HORIZON_MS: f64 = 90_000.0;
/// The picture stays where it was for a moment, so that the viewer sees the outcome.
const HOLD_MS: f64 = 1500.0;
/// The wide shot is back this long before the restart.
const RESTART_MARGIN_MS: f64 = 1500.0;
const UNHURRIED_MS: f64 = 8000.0;
/// A penalty's shot stays up this long after the kick.
const PENALTY_FLIGHT_MS: f64 = 2500.0;
/// As long as a substitution's caption, so that each man is seen with his own.
const SUBSTITUTION_MS: f64 = 5000.0;
/// The wait is filled from this long into a stoppage, with a cutaway and the main camera in turn.
const FIRST_FILLER_MS: f64 = 5000.0;
const FILLER_MS: f64 = 4000.0;
const WIDE_MS: f64 = 5500.0;
/// A shot this far wide and over is still worth a replay, at the first stoppage within this long.
const NEAR_MISS: Vec2 = Vec2::new(2.85, 1.55);
const CHANCE_MEMORY_MS: f64 = 25_000.0;

const BUILD_UP: Replay = Replay { before_ms: 8000.0, after_ms: 1000.0, rate: 1.0 };
const HALF_SPEED: Replay = Replay { before_ms: 3000.0, after_ms: 1000.0, rate: 0.5 };
const THIRD_SPEED: Replay = Replay { before_ms: 1700.0, after_ms: 500.0, rate: 1.0 / 3.0 };
const BRIEF: Replay = Replay { before_ms: 1200.0, after_ms: 300.0, rate: 0.5 };
const FOUL: Replay = Replay { before_ms: 1400.0, after_ms: 1100.0, rate: 0.5 };
const CHANCE: Replay = Replay { before_ms: 2200.0, after_ms: 1600.0, rate: 0.5 };
const TO_THE_PASS: Replay = Replay { before_ms: 1500.0, after_ms: 0.0, rate: 0.5 };

fn is_cue(timeline: &Timeline, event: &Event) -> bool {
    use EventKind::*;
    let is_shootout = || timeline.shootout_at(event.t as f64).is_some();
    match event.kind {
        Foul { .. } | Substitution { .. } | Offside { .. } => true,
        Goal { .. } | OutOfBounds { .. } => !is_shootout(),
        PenaltyAttempt { .. } => is_shootout(),
        _ => false,
    }
}

/// The time of the event that began the stoppage at `now`, and its shots as far as they are known.
pub(super) fn order_at(timeline: &Timeline, now: f64) -> Option<(Millis, Vec<Segment>)> {
    let cues = timeline.events_between(now - HORIZON_MS, now).iter().filter(|event| is_cue(timeline, event));
    let unexplained = unexplained_stoppage(timeline, now);
    cues.chain(&unexplained).find_map(|first| {
        let restart = timeline.restart_after(first.t).map(|restart| restart as f64);
        let is_over = restart.is_some_and(|restart| restart <= now);
        if restart.is_some_and(|restart| restart + PENALTY_FLIGHT_MS <= now) {
            return None;
        }
        let segments = Stoppage::plan(timeline, first, restart, now);
        (!is_over || segments.last().is_some_and(|last| last.end > now)).then_some((first.t, segments))
    })
}

/// Stands for the cause of a dead ball that only the frames tell of, as in tracking without events.
fn unexplained_stoppage(timeline: &Timeline, now: f64) -> Option<Event> {
    let is_dead = |frame: touchline_model::Frame<'_>| frame.live() == Some(false);
    timeline.frame_at(now).filter(|&frame| is_dead(frame))?;
    let last_live = timeline.frames_between(now - HORIZON_MS, now).rfind(|&frame| !is_dead(frame))?;
    let stopped = last_live.next().filter(|&next| last_live.continues_to(next))?.t();
    let explains = |event: &Event| {
        is_cue(timeline, event) || matches!(event.kind, EventKind::PeriodEnd { .. } | EventKind::MatchEnd)
    };
    let is_explained = timeline.events_between(stopped as f64 - FIRST_FILLER_MS, now).iter().any(explains);
    (!is_explained)
        .then(|| Event::new(stopped, EventKind::OutOfBounds { touched_by: None, restart: Restart::FreeKick }))
}

/// When the celebration and the replays of a goal end.
pub(super) fn end_of_replays(timeline: &Timeline, goal: &Event) -> Option<f64> {
    let restart = timeline.restart_after(goal.t).map(|restart| restart as f64);
    let mut stoppage = Stoppage::new(timeline, goal, restart);
    stoppage.cover(goal);
    stoppage.order.segments.last().map(|last| last.end)
}

struct Stoppage<'a> {
    order: Order<'a>,
    first: &'a Event,
    restart: Option<f64>,
    hold_ms: f64,
    fillers: usize,
}

impl<'a> Stoppage<'a> {
    fn new(timeline: &'a Timeline, first: &'a Event, restart: Option<f64>) -> Self {
        let stopped = first.t as f64;
        let length_ms = restart.map_or(HORIZON_MS, |restart| restart - stopped);
        // In a stoppage of a few seconds, the pauses at each end shrink to leave room for one shot.
        let squeeze = (length_ms / UNHURRIED_MS).min(1.0);
        let (hold_ms, deadline) = (HOLD_MS * squeeze, stopped + length_ms - RESTART_MARGIN_MS * squeeze);
        let order = Order { timeline, segments: Vec::new(), cursor: stopped + hold_ms, deadline };
        Self { order, first, restart, hold_ms, fillers: 0 }
    }

    fn plan(timeline: &'a Timeline, first: &'a Event, restart: Option<f64>, now: f64) -> Vec<Segment> {
        let frame = timeline.frame_at(now).filter(|_| restart.is_none());
        let is_at_live_edge =
            timeline.frame_span().is_some_and(|(_, newest)| newest as f64 - now < MIN_SHOT_MS);
        if frame.is_some_and(|frame| is_at_live_edge && timeline.is_set_for_kickoff(frame)) {
            return Vec::new();
        }
        let may_fill =
            !frame.is_some_and(|frame| timeline.is_live(frame)) && timeline.shootout_at(now).is_none();
        let mut stoppage = Self::new(timeline, first, restart);
        let events = timeline.events_between(first.t as f64 - 1.0, stoppage.order.deadline);
        let cues = || events.iter().filter(|event| is_cue(timeline, event));
        // A goal outranks what comes with it, such as the ball's going out.
        let is_goal =
            |event: &&Event| matches!(event.kind, EventKind::Goal { .. }) && event.t - first.t < 3000;
        let leading = cues().find(is_goal);
        if leading.is_none() {
            stoppage.recall_chance();
        }
        for event in leading.into_iter().chain(cues().filter(|&event| Some(event) != leading)) {
            if may_fill {
                stoppage.fill(event.t as f64);
            }
            stoppage.cover(event);
        }
        if cues().any(|event| matches!(event.kind, EventKind::OutOfBounds { restart: Restart::Penalty, .. }))
        {
            stoppage.penalty();
        } else if may_fill {
            stoppage.fill(stoppage.order.deadline - 1000.0);
        }
        stoppage.order.segments
    }

    fn find(&self, id: &Id) -> Option<PersonIx> {
        self.order.timeline.find(id)
    }

    fn ball_end(&self, t: f64) -> f32 {
        self.order.timeline.ball_at(t).map_or(1.0, |ball| ball.pos.x.signum())
    }

    fn cover(&mut self, event: &Event) {
        let (due, is_fresh) =
            (event.t as f64 + self.hold_ms, self.order.cursor < event.t as f64 + UNHURRIED_MS);
        match &event.kind {
            EventKind::Goal { player, .. } => {
                self.order.wait_until(due);
                self.goal(self.find(player), event.t);
            }
            EventKind::Foul { player, victim, severity } if is_fresh => {
                self.order.wait_until(due);
                if matches!(severity, Severity::Yellow | Severity::Red) {
                    self.order.close_up(self.find(player), FULL_LENGTH, 4500.0);
                } else if self.order.room_ms() >= MIN_SHOT_MS + FOUL.length_ms() {
                    let subject = self.find(victim.as_ref().unwrap_or(player));
                    self.order.close_up(subject, FULL_LENGTH, MIN_SHOT_MS);
                }
                if let Some(ix) = victim.as_ref().and_then(|victim| self.find(victim)) {
                    self.order.replay(Rig::PlayerTrack { ix, from: Vec2::ZERO, height: 4.4 }, FOUL, event.t);
                }
            }
            EventKind::Offside { player } if is_fresh => {
                self.order.wait_until(due);
                self.offside(self.find(player), event.t);
            }
            EventKind::Substitution { player_in, .. } => {
                // Its caption starts with the event, and he may take a moment to appear.
                self.order.wait_until(event.t as f64 + 500.0);
                self.order.close_up(self.find(player_in), FULL_LENGTH, SUBSTITUTION_MS);
            }
            EventKind::PenaltyAttempt { player, .. } => {
                self.order.wait_until(due + 500.0);
                self.order.close_up(self.find(player), FULL_LENGTH, 3500.0);
            }
            _ => {}
        }
    }

    fn goal(&mut self, scorer: Option<PersonIx>, scored: Millis) {
        let (end, order) = (self.ball_end(scored as f64), &mut self.order);
        // The celebration is shortened to fit one replay in, but never below `MIN_SHOT_MS`.
        let has_replay = order.room_ms() >= MIN_SHOT_MS + BRIEF.length_ms();
        let kept_ms = if has_replay { HALF_SPEED.length_ms() } else { 0.0 };
        order.close_up(scorer, FULL_LENGTH, (order.room_ms() - kept_ms).clamp(MIN_SHOT_MS, 5500.0));

        let approach = order.timeline.ball_at(scored as f64 - THIRD_SPEED.before_ms);
        let low = Rig::GoalLine { end, side: approach.map_or(-1.0, |ball| ball.pos.y.signum()) };
        let (wide, behind) = ((Rig::Main, BUILD_UP), Rig::BehindGoal { end });
        let choices: [&[(Rig, Replay)]; 4] = [
            &[wide, (behind, HALF_SPEED), (low, THIRD_SPEED)],
            &[(behind, HALF_SPEED), (low, THIRD_SPEED)],
            &[(behind, BRIEF), (low, BRIEF)],
            &[(behind, BRIEF)],
        ];
        let length_ms = |choice: &[(Rig, Replay)]| choice.iter().map(|(_, it)| it.length_ms()).sum::<f64>();
        let fitting = choices.into_iter().find(|choice| length_ms(choice) <= order.room_ms());
        fitting.into_iter().flatten().for_each(|&(rig, replay)| order.replay(rig, replay, scored));
    }

    /// The shooter, if his shot stopped play, and a replay if it was close or saved.
    fn recall_chance(&mut self) {
        let (timeline, stopped) = (self.order.timeline, self.first.t as f64);
        let before = timeline.events_between(stopped - CHANCE_MEMORY_MS, stopped - 1.0).iter().rev();
        let mut in_play = before.take_while(|event| !is_cue(timeline, event));
        let Some(Event { t, kind: EventKind::Shot { player, target, on_target, .. }, .. }) =
            in_play.find(|event| matches!(event.kind, EventKind::Shot { .. }))
        else {
            return;
        };
        if !matches!(self.first.kind, EventKind::OutOfBounds { .. }) {
            return;
        }
        if stopped - (*t as f64) < 4000.0 {
            self.order.close_up(self.find(player), HALF_LENGTH, 3500.0);
        }
        let is_near = timeline.pitch().goal.is_some_and(|goal| goal.outside(*target).cmplt(NEAR_MISS).all());
        if *on_target || is_near {
            self.order.replay(Rig::BehindGoal { end: target.x.signum() }, CHANCE, *t);
        }
    }

    /// Along the line up to the pass, and then that instant held.
    fn offside(&mut self, who: Option<PersonIx>, flagged: Millis) -> Option<()> {
        let (timeline, who) = (self.order.timeline, who?);
        let side = timeline.person(who).side?;
        let kicks = timeline.kicks_between(flagged as f64 - 6000.0, flagged as f64);
        let pass = kicks
            .filter(|kick| kick.player != who && timeline.person(kick.player).side == Some(side))
            .last()?;
        let rig = Rig::Offside(Some(side.opponent()));
        if self.order.room_ms() >= TO_THE_PASS.length_ms() + MIN_SHOT_MS {
            self.order.replay(rig, TO_THE_PASS, pass.t);
            self.order.push(rig, MIN_SHOT_MS, Some((pass.t as f64, 0.0)));
        }
        Some(())
    }

    /// The one shot that stays up through its restart, until the ball has arrived.
    fn penalty(&mut self) {
        let earliest = self.first.t as f64 + 7000.0;
        let start = self.restart.map_or(earliest, |kick| earliest.max(kick - 7000.0));
        self.fill(start);
        self.order.wait_until(start);
        let (start, end) = (self.order.cursor, self.restart.unwrap_or(self.order.deadline));
        if end - start >= MIN_SHOT_MS {
            let rig = Rig::BehindGoal { end: self.ball_end(self.first.t as f64) };
            self.order.push(rig, end + PENALTY_FLIGHT_MS - start, None);
        }
    }

    fn fill(&mut self, until: f64) {
        loop {
            let is_on_main = self.order.segments.last().is_none_or(|last| last.end < self.order.cursor);
            let wide_ms = if is_on_main { 0.0 } else { WIDE_MS };
            let start = (self.order.cursor + wide_ms).max(self.first.t as f64 + FIRST_FILLER_MS);
            if start + FILLER_MS > until.min(self.order.deadline) {
                return;
            }
            self.order.cursor = start;
            self.filler();
            self.fillers += 1;
        }
    }

    /// The box as it fills, a face from the incident, the crowd or the taker, in turn.
    fn filler(&mut self) {
        let (timeline, t) = (self.order.timeline, self.order.cursor);
        let scorers = timeline.goal_of(self.first).map(|goal| goal.side);
        let end = self.ball_end(t);
        let is_done = match (self.fillers + usize::from(scorers.is_none())) % 3 {
            _ if self.fillers % 2 == 1 && is_box_crowded(timeline, end, t) => {
                return self.order.show(Rig::Box { end }, FILLER_MS);
            }
            0 => false,
            1 => self.order.close_up(self.involved(scorers), HALF_LENGTH, FILLER_MS),
            _ => self.order.close_up(nearest_to_ball(timeline, t), FULL_LENGTH, FILLER_MS),
        };
        if !is_done {
            self.order.show(Rig::Crowd(scorers.unwrap_or(Side::Home)), FILLER_MS);
        }
    }

    /// The beaten keeper, or whoever stopped play.
    fn involved(&self, scorers: Option<Side>) -> Option<PersonIx> {
        let timeline = self.order.timeline;
        let Some(scorers) = scorers else {
            let actor = self.first.kind.actor().and_then(|id| timeline.find(id));
            return actor.or_else(|| nearest_to_ball(timeline, self.first.t as f64));
        };
        let mut people = timeline.frame_at(self.first.t as f64)?.people().map(|(ix, _)| timeline.person(ix));
        people
            .find(|person| person.role == Role::Keeper && person.side == Some(scorers.opponent()))
            .map(|it| it.ix)
    }
}

fn nearest_to_ball(timeline: &Timeline, t: f64) -> Option<PersonIx> {
    let frame = timeline.frame_at(t)?;
    let players = frame.people().filter(|&(ix, _)| timeline.person(ix).side.is_some());
    let distances = players.map(|(ix, placed)| (placed.pos.distance(frame.ball().truncate()), ix));
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, ix)| ix)
}

fn is_box_crowded(timeline: &Timeline, end: f32, t: f64) -> bool {
    let spot = timeline.pitch().before_goal(end, 9.0);
    let near = |frame: touchline_model::Frame<'_>| {
        frame.people().filter(|(_, it)| it.pos.distance(spot) < 11.0).count()
    };
    timeline.frame_at(t).is_some_and(|frame| near(frame) >= 8)
}
