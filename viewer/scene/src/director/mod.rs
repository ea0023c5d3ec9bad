//! The director: which camera is on air, and what time it shows.
//!
//! Its state is never stored. The events of a stoppage give a running order of shots, fitted to its length,
//! and the time says which one is on air. So a seek lands in the right shot.

mod breaks;
mod close_up;
mod damper;
mod framing;
mod highlights;
mod main_camera;
mod rig;
mod running_order;
mod stoppage;
#[cfg(test)]
mod tests;

pub(crate) use damper::Damper;
pub(crate) use framing::ball_to_watch;
pub use highlights::highlights;
pub(crate) use rig::Rig;
use running_order::Segment;
use touchline_model::{Millis, Timeline};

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
    let order = breaks::order_at(timeline, t).or_else(|| stoppage::order_at(timeline, t));
    let order = order.filter(|&(cue, _)| Some(cue) != skipped);
    order
        .and_then(|(cue, order)| on_air(timeline, &order, cue, t))
        .unwrap_or_else(|| standing_take(timeline, t))
}

/// The shot when no event calls for another.
fn standing_take(timeline: &Timeline, t: f64) -> Take {
    let is_shootout = timeline.shootout_at(t).is_some_and(|shootout| shootout.winner.is_none());
    let frame = timeline.frame_at(t).filter(|frame| is_shootout && t - (frame.t() as f64) < 2000.0);
    match frame.map(|frame| frame.ball().x).filter(|x| x.abs() > timeline.field_size().x * 0.3) {
        Some(x) => Take::present(Rig::BehindGoal { end: x.signum() }, Shot::BehindGoal, t),
        None => Take::present(Rig::Main, Shot::Broadcast, t),
    }
}

fn on_air(timeline: &Timeline, order: &[Segment], cue: Millis, t: f64) -> Option<Take> {
    let runs = order.chunk_by(|a, b| a.replay.is_some() && b.replay.is_some() && a.end == b.start);
    let edges =
        runs.filter(|run| run[0].replay.is_some()).flat_map(|run| [run[0].start, run[run.len() - 1].end]);
    let wipe = edges.map(|edge| (t - edge) / WIPE_MS + 0.5).find(|at| (0.0..1.0).contains(at));

    let mut take = match order.iter().find(|segment| (segment.start..segment.end).contains(&t)) {
        Some(&Segment { rig, start, end, replay }) => {
            let (from, rate) = replay.unwrap_or((start, 1.0));
            let shot = match rig {
                _ if replay.is_some() => Shot::GoalReplay,
                Rig::PlayerTrack { .. } | Rig::Crowd(_) | Rig::Stadium { .. } => Shot::PlayerTrack,
                Rig::BehindGoal { .. } | Rig::Box { .. } => Shot::BehindGoal,
                _ => Shot::Broadcast,
            };
            let rig = close_up::aimed(rig, timeline, from..from + (end - start) * rate, t);
            Take { rate, ..Take::present(rig, shot, from + (t - start) * rate) }
        }
        None if wipe.is_none() => return None,
        None => Take::present(Rig::Main, Shot::Broadcast, t),
    };
    take.direction.wipe = wipe.map(|progress| progress as f32);
    take.cue = Some(cue);
    Some(take)
}
