//! Whether the ball is in play, and when and how play restarts.

use crate::{Event, EventKind, Frame, Millis, Restart, Timeline};

/// No stoppage is followed for longer than this.
pub(super) const LONGEST_STOPPAGE_MS: Millis = 90_000;
/// In a stream with no live flag, play is taken to have gone on if nothing restarts it for this long.
const UNCONFIRMED_STOPPAGE_MS: Millis = 45_000;
/// A ball may be flagged dead a little after the event that stopped play.
const FLAG_DELAY_MS: Millis = 2500;
/// A kick this soon after a whistle was already under way.
const REACTION_MS: Millis = 300;

fn stops_play(event: &Event) -> bool {
    use EventKind::*;
    matches!(event.kind, OutOfBounds { .. } | Foul { .. } | Goal { .. } | Offside { .. } | PeriodEnd { .. })
}

fn shows_play(event: &Event) -> bool {
    use EventKind::*;
    matches!(
        event.kind,
        Kickoff { .. } | Pass { .. } | Shot { .. } | PenaltyAttempt { .. } | PeriodStart { .. }
    )
}

impl Timeline {
    /// Whether the ball is in play. Where the stream does not say, it is dead from a whistle until the next kick.
    pub fn is_live(&self, frame: Frame<'_>) -> bool {
        frame.live().unwrap_or_else(|| {
            let since = frame.t() - UNCONFIRMED_STOPPAGE_MS;
            let before = self.events_between(f64::NEG_INFINITY, frame.t() as f64);
            let mut recent = before.iter().rev().take_while(|event| event.t > since);
            recent.find(|event| stops_play(event) || shows_play(event)).is_none_or(shows_play)
        })
    }

    /// When play restarts after the event at `stopped`, if it is known to within 90 s. That is `stopped` itself if
    /// the stream says that play went on, as it does after an advantage.
    pub fn restart_after(&self, stopped: Millis) -> Option<Millis> {
        let horizon = stopped + LONGEST_STOPPAGE_MS;
        let later = self.events_between((stopped + REACTION_MS) as f64, horizon as f64);
        let by_event = later.iter().find(|event| shows_play(event)).map(|event| event.t);
        let is_dead = |frame: &Frame<'_>| frame.live() == Some(false);
        let mut soon_after = self.frames_between(stopped as f64, (stopped + FLAG_DELAY_MS) as f64);
        let by_flag = match soon_after.clone().find(is_dead) {
            Some(dead) => {
                let mut later = self.frames_between(dead.t() as f64, by_event.unwrap_or(horizon) as f64);
                later.find(|frame| !is_dead(frame)).map(Frame::t)
            }
            None => soon_after.next_back().filter(|frame| frame.live() == Some(true)).map(|_| stopped),
        };
        by_flag.or(by_event)
    }

    /// The restart that has been awarded by `t` and not yet taken.
    pub fn restart_due(&self, t: Millis) -> Option<&Restart> {
        let mut recent = self.events_between((t - LONGEST_STOPPAGE_MS) as f64, t as f64).iter().rev();
        recent.find_map(|event| match &event.kind {
            EventKind::OutOfBounds { restart, .. } => Some(Some(restart)),
            _ => shows_play(event).then_some(None),
        })?
    }

    /// Whether the ball is on the centre spot with the teams in their halves. Live, this is the only warning
    /// that a kick-off is coming.
    pub fn is_set_for_kickoff(&self, frame: Frame<'_>) -> bool {
        if frame.ball().truncate().length() >= 1.0 {
            return false;
        }
        let mut in_half = [[0_u32; 2]; 2];
        for (ix, placed) in frame.people().filter(|(_, placed)| placed.pos.x.abs() > 1.0) {
            if let Some(side) = self.person(ix).side {
                in_half[side.index()][usize::from(placed.pos.x > 0.0)] += 1;
            }
        }
        in_half.iter().all(|[left, right]| *left.min(right) <= 1)
    }
}
