//! Set pieces: by the event that stopped play, or else by where the ball is put back into it.

use glam::Vec2;
use touchline_model::{EventKind, MAX_GAP_MS, Millis, Restart};

use super::flow::Stretch;
use super::{Finder, Moment, MomentKind};

/// A live flag that drops for less than this only flickered.
const SHORTEST_STOPPAGE_MS: Millis = 1000;
/// The ball may be flagged dead this long after the event that stopped play.
const FLAG_DELAY_MS: Millis = 3000;
/// How far from its mark tracking may put the taker.
const SLACK_METRES: f32 = 3.0;

impl Finder<'_> {
    pub(super) fn restarts(&self, kind: &MomentKind) -> Vec<Moment> {
        let restart = |stretch: &Stretch| {
            let stopped =
                stretch.stopped_at.filter(|stopped| stretch.from - stopped >= SHORTEST_STOPPAGE_MS)?;
            let taker = stretch.holds.first()?;
            let mut moment = self.moment(kind, stretch.from, taker.side, vec![taker.who]);
            let place = moment.place.filter(|_| taker.from - stretch.from < 500);
            let place = place.or_else(|| self.ball_at(stretch.from, taker.side))?;
            (moment.place, moment.from) = (Some(place), stretch.from - 2000);
            moment.end = stretch.holds.get(1).and_then(|next| self.ball_at(next.from, taker.side));
            moment.to = moment.to.max(stretch.from + 6000);
            (self.restart_kind(stopped, stretch.from, place)? == *kind).then_some(moment)
        };
        let tracked =
            self.stretches.iter().filter(|_| self.timeline.pitch().is_football()).filter_map(restart);
        tracked.chain(self.untracked_restarts(kind)).collect()
    }

    /// Where there are events and no frames, as round an excerpt, the next pass or shot takes what was awarded.
    fn untracked_restarts(&self, kind: &MomentKind) -> Vec<Moment> {
        let (timeline, mut awarded, mut found) = (self.timeline, None, Vec::new());
        for event in self.events() {
            match &event.kind {
                EventKind::OutOfBounds { restart, .. } => awarded = kind_of(restart),
                EventKind::Foul { .. } | EventKind::Offside { .. } => {
                    _ = awarded.get_or_insert(MomentKind::FreeKick)
                }
                EventKind::Kickoff { .. } | EventKind::PeriodEnd { .. } => awarded = None,
                EventKind::Pass { from: taker, .. } | EventKind::Shot { player: taker, .. } => {
                    let is_tracked = timeline
                        .frame_at(event.t as f64)
                        .is_some_and(|frame| event.t - frame.t() <= MAX_GAP_MS);
                    if awarded.take().as_ref() == Some(kind)
                        && !is_tracked
                        && let Some((side, who)) = timeline.side_of(taker).zip(timeline.find(taker))
                    {
                        found.push(self.moment(kind, event.t, side, vec![who]));
                    }
                }
                _ => {}
            }
        }
        found
    }

    /// `None` for a kick-off. `place` is turned so that the taker attacks +x.
    fn restart_kind(&self, stopped: Millis, taken: Millis, place: Vec2) -> Option<MomentKind> {
        let (pitch, marks) = (self.timeline.pitch(), self.timeline.pitch().football?);
        let events = self.timeline.events_between((stopped - FLAG_DELAY_MS) as f64, (taken + 300) as f64);
        let (mut awarded, mut is_whistled) = (None, false);
        for event in events {
            match &event.kind {
                EventKind::Kickoff { .. } | EventKind::PeriodStart { .. } => return None,
                EventKind::OutOfBounds { restart, .. } if event.t < taken => awarded = kind_of(restart),
                EventKind::Foul { .. } | EventKind::Offside { .. } => is_whistled = true,
                _ => {}
            }
        }
        let is_near = |mark: Vec2| place.distance(mark) < SLACK_METRES;
        let from_goal = Vec2::new(place.x + pitch.size.x / 2.0, place.y.abs());
        Some(match awarded {
            Some(kind) => kind,
            _ if is_near(pitch.before_goal(1.0, marks.penalty_spot_depth)) => MomentKind::Penalty,
            _ if is_whistled => MomentKind::FreeKick,
            _ if is_near(Vec2::ZERO) => return None,
            _ if is_near((pitch.size / 2.0).with_y((pitch.size.y / 2.0).copysign(place.y))) => {
                MomentKind::Corner
            }
            _ if pitch.is_by_touchline(place) => MomentKind::ThrowIn,
            _ if from_goal.cmplt(marks.goal_area + SLACK_METRES).all() => MomentKind::GoalKick,
            _ => MomentKind::FreeKick,
        })
    }
}

fn kind_of(restart: &Restart) -> Option<MomentKind> {
    Some(match restart {
        Restart::Corner => MomentKind::Corner,
        Restart::ThrowIn => MomentKind::ThrowIn,
        Restart::GoalKick => MomentKind::GoalKick,
        Restart::Penalty => MomentKind::Penalty,
        Restart::FreeKick => MomentKind::FreeKick,
        _ => return None,
    })
}
