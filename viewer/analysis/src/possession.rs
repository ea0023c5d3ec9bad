//! Who has the ball, and whether it is in play. The stream's word is taken where it gives one.

use std::iter::successors;

use glam::Vec2;
use touchline_model::{EventKind, Frame, Millis, PersonIx, Side, Timeline};

/// A player this near can be on the ball (as in databallpy).
const REACH_METRES: f32 = 1.5;
const REACH_HEIGHT: f32 = 2.5;
/// A ball that stays this slow, or changes its velocity this much, near a player is not just passing by.
const CARRY_SPEED: f32 = 7.0;
const TOUCH_SPEED_CHANGE: f32 = 3.0;
/// A dribbler keeps the ball between touches, this long and this far.
const DRIBBLE_MS: Millis = 1500;
const DRIBBLE_METRES: f32 = 3.5;
/// How long an inferred possession or stoppage lasts with nothing to confirm it.
pub(crate) const MEMORY_MS: Millis = 45_000;

/// The player on the ball in this very frame.
fn holder(timeline: &Timeline, frame: Frame<'_>) -> Option<PersonIx> {
    frame.carrier().or_else(|| {
        if !frame.ball_tracked() || frame.ball().z > REACH_HEIGHT {
            return None;
        }
        let may_hold = |ix| {
            let side = timeline.person(ix).side;
            side.is_some() && frame.possession().is_none_or(|stated| side == Some(stated))
        };
        let near = frame.people().map(|(ix, placed)| (ix, placed.pos.distance(frame.ball().truncate())));
        let (ix, _) = near
            .filter(|&(ix, metres)| metres <= REACH_METRES && may_hold(ix))
            .min_by(|a, b| a.1.total_cmp(&b.1))?;
        let [before, after] = [-160, 160].map(|offset| {
            timeline.ball_at((frame.t() + offset) as f64).map_or(Vec2::ZERO, |ball| ball.vel.truncate())
        });
        (after.length() < CARRY_SPEED || before.distance(after) > TOUCH_SPEED_CHANGE).then_some(ix)
    })
}

fn looking_back(frame: Frame<'_>, millis: Millis) -> impl Iterator<Item = Frame<'_>> {
    successors(Some(frame), |&later| later.previous().filter(|earlier| earlier.continues_to(later)))
        .take_while(move |earlier| frame.t() - earlier.t() <= millis)
}

/// The player on the ball: the stream's carrier, or else whoever last touched it and is still beside it.
pub fn carrier(timeline: &Timeline, frame: Frame<'_>) -> Option<PersonIx> {
    frame.carrier().or_else(|| {
        let ix = looking_back(frame, DRIBBLE_MS).find_map(|earlier| holder(timeline, earlier))?;
        let metres = frame.person(ix)?.pos.distance(frame.ball().truncate());
        (frame.ball_tracked() && metres <= DRIBBLE_METRES).then_some(ix)
    })
}

/// The side that this frame, or an event since the one before, shows to have the ball.
pub(crate) fn evidence(timeline: &Timeline, frame: Frame<'_>) -> Option<Side> {
    frame.possession().or_else(|| {
        let since = frame.previous().map_or(frame.t() - 1, Frame::t);
        let events = timeline.events_between(since as f64, frame.t() as f64);
        let kicker = events.iter().rev().find_map(|event| match &event.kind {
            EventKind::Pass { from: player, .. } | EventKind::Shot { player, .. } => timeline.find(player),
            _ => None,
        });
        timeline.person(kicker.or_else(|| holder(timeline, frame))?).side
    })
}

pub(crate) fn side_in_possession(timeline: &Timeline, frame: Frame<'_>) -> Option<Side> {
    looking_back(frame, MEMORY_MS).find_map(|earlier| evidence(timeline, earlier))
}

/// Where the stream does not say, the ball is dead from a whistle until the next kick.
pub(crate) fn is_live(timeline: &Timeline, frame: Frame<'_>) -> bool {
    use EventKind::*;
    frame.live().unwrap_or_else(|| {
        let recent = timeline.events_between((frame.t() - MEMORY_MS) as f64, frame.t() as f64);
        let verdict = recent.iter().rev().find_map(|event| match event.kind {
            Pass { .. } | Shot { .. } | Kickoff { .. } | PeriodStart { .. } => Some(true),
            OutOfBounds { .. } | Foul { .. } | Goal { .. } | Offside { .. } | PeriodEnd { .. } => Some(false),
            _ => None,
        });
        verdict.unwrap_or(true)
    })
}

/// When the move that led to the moment `t` began: as `side` won the ball or restarted play, but no more
/// than `longest_ms` earlier.
pub fn build_up_start(timeline: &Timeline, t: Millis, side: Side, longest_ms: Millis) -> Millis {
    let is_in_move = |frame: &Frame<'_>| {
        // Event times are often half a second out, so the last moments prove nothing.
        t - frame.t() < DRIBBLE_MS
            || is_live(timeline, *frame) && evidence(timeline, *frame) != Some(side.opponent())
    };
    let frames = timeline.frame_at(t as f64).into_iter().flat_map(|frame| looking_back(frame, longest_ms));
    frames.take_while(is_in_move).last().map_or(t, Frame::t)
}
