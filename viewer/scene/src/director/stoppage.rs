//! How long the director has before play restarts.

use touchline_model::{EventKind, Frame, Millis, Role, Timeline};

/// No sequence lasts this long, so nothing further off matters.
pub(super) const HORIZON_MS: f64 = 90_000.0;
/// A ball may be flagged dead a little after the event that stopped play.
const FLAG_DELAY_MS: f64 = 2500.0;

/// When play restarts after the event at `stopped`, if the Timeline knows yet.
pub(super) fn restart_after(timeline: &Timeline, stopped: Millis) -> Option<f64> {
    let stopped = stopped as f64;
    let by_event = timeline.events_between(stopped + 300.0, stopped + HORIZON_MS).iter().find(|event| {
        use EventKind::*;
        matches!(
            event.kind,
            Kickoff { .. } | Pass { .. } | Shot { .. } | PenaltyAttempt { .. } | PeriodStart { .. }
        )
    });
    let by_event = by_event.map(|event| event.t as f64);

    let is_dead = |frame: &Frame<'_>| frame.live() == Some(false);
    let mut soon_after = timeline.frames_between(stopped, stopped + FLAG_DELAY_MS);
    let by_flag = match soon_after.clone().find(is_dead) {
        Some(dead) => {
            let mut later =
                timeline.frames_between(dead.t() as f64, by_event.unwrap_or(stopped + HORIZON_MS));
            later.find(|frame| !is_dead(frame)).map(|frame| frame.t() as f64)
        }
        // The stream says that play went on, as it does after an advantage.
        None => soon_after.next_back().filter(|frame| frame.live() == Some(true)).map(|_| stopped),
    };
    by_flag.or(by_event)
}

/// Whether the ball is on the centre spot with the teams in their halves. Live, this is the only warning
/// that a kick-off is coming.
pub(super) fn is_set_for_kickoff(timeline: &Timeline, t: f64) -> bool {
    let Some(frame) = timeline.frame_at(t).filter(|frame| frame.ball().truncate().length() < 1.0) else {
        return false;
    };
    let mut in_half = [[0_u32; 2]; 2];
    for (ix, placed) in frame.people().filter(|&(ix, _)| timeline.person(ix).role != Role::Official) {
        if let Some(side) = timeline.person(ix).side.filter(|_| placed.pos.x.abs() > 1.0) {
            in_half[side.index()][usize::from(placed.pos.x > 0.0)] += 1;
        }
    }
    in_half.iter().all(|[left, right]| *left.min(right) <= 1)
}
