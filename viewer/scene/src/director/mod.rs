//! The director: a state machine over broadcast, behind-goal, player-track and goal-replay.
//!
//! Its state is never stored. The event that last stopped play starts a running order of shots, fitted to the
//! stoppage, and the time since that event says which one is on air. So a seek lands in the right shot.

mod damper;
mod framing;
mod highlights;
mod rig;
mod running_order;
#[cfg(test)]
mod tests;

pub(crate) use damper::Damper;
pub use highlights::highlights;
pub(crate) use rig::Rig;
use running_order::{HORIZON_MS, Segment, running_order};
use touchline_model::{EventKind, Millis, Timeline};

use crate::{Direction, Shot};

const WIPE_MS: f64 = 600.0;

/// What is on air at one instant of the playhead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Take {
    pub rig: Rig,
    pub direction: Direction,
    /// The stream time shown.
    pub t: f64,
    /// How fast that time runs against the playhead.
    pub rate: f64,
    /// The time of the event whose running order this is part of.
    pub cue: Option<Millis>,
}

impl Take {
    pub fn present(rig: Rig, shot: Shot, t: f64) -> Self {
        let subject = match rig {
            Rig::PlayerTrack { ix, .. } => Some(ix),
            Rig::Follow(who) | Rig::Pivot(who) => who,
            _ => None,
        };
        Self { rig, direction: Direction { shot, subject, wipe: None }, t, rate: 1.0, cue: None }
    }
}

/// `skipped` is the cue whose remaining shots the viewer asked to skip.
pub(crate) fn direct(timeline: &Timeline, t: f64, skipped: Option<Millis>) -> Take {
    // A goal outranks what follows it in the same stoppage, such as a card for the celebration.
    let recent = timeline.events_between(t - HORIZON_MS, t);
    let goals = recent.iter().rev().filter(|event| matches!(event.kind, EventKind::Goal { .. }));
    goals
        .chain(recent.iter().rev())
        .filter(|cue| Some(cue.t) != skipped)
        .find_map(|cue| on_air(&running_order(timeline, cue, t), cue.t, t))
        .unwrap_or_else(|| standing_take(timeline, t))
}

/// The shot when no event calls for another.
fn standing_take(timeline: &Timeline, t: f64) -> Take {
    let is_shootout = timeline.shootout_at(t).is_some_and(|shootout| shootout.winner.is_none());
    let frame = timeline.frame_at(t).filter(|frame| is_shootout && t - (frame.t() as f64) < 2000.0);
    match frame.map(|frame| frame.ball().x).filter(|x| x.abs() > timeline.field_size().x * 0.3) {
        Some(x) => Take::present(Rig::BehindGoal { end: x.signum() }, Shot::BehindGoal, t),
        None => Take::present(Rig::Broadcast, Shot::Broadcast, t),
    }
}

fn on_air(order: &[Segment], cue: Millis, t: f64) -> Option<Take> {
    let mut replays = order.iter().filter(|segment| segment.replay.is_some());
    let edges = replays.clone().next().zip(replays.next_back()).map(|(first, last)| [first.start, last.end]);
    let wipe =
        edges.into_iter().flatten().map(|edge| (t - edge) / WIPE_MS + 0.5).find(|at| (0.0..1.0).contains(at));

    let mut take = match order.iter().find(|segment| (segment.start..segment.end).contains(&t)) {
        Some(&Segment { rig, start, replay: Some((from, rate)), .. }) => {
            Take { rate, ..Take::present(rig, Shot::GoalReplay, from + (t - start) * rate) }
        }
        Some(&Segment { rig: rig @ Rig::PlayerTrack { .. }, .. }) => Take::present(rig, Shot::PlayerTrack, t),
        Some(&Segment { rig: rig @ Rig::BehindGoal { .. }, .. }) => Take::present(rig, Shot::BehindGoal, t),
        None if wipe.is_none() => return None,
        _ => Take::present(Rig::Broadcast, Shot::Broadcast, t),
    };
    take.direction.wipe = wipe.map(|progress| progress as f32);
    take.cue = Some(cue);
    Some(take)
}
