//! What is heard when, from the Timeline alone.

use glam::{Vec2, Vec3};
use touchline_model::{Event, EventKind, Frame, Millis, PenaltyOutcome, Restart, Timeline};
use touchline_scene::Mood;

const MIN_KICK_CHANGE: f32 = 5.0;
const HARDEST_KICK_SPEED: f32 = 30.0;
/// Event times are good to about this, so a kick this near to one is the same kick.
const SAME_KICK_MS: f64 = 700.0;
const SHOT_OUTCOME_MS: Millis = 2500;
const GOAL_HALF_WIDTH: f32 = 3.72;
const GOAL_HEIGHT: f32 = 2.5;

/// The crowd's loudness. It is a function of time, so it is right after any seek.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct CrowdLevel {
    pub excitement: f32,
    pub roar: f32,
}

impl CrowdLevel {
    pub fn at(timeline: &Timeline, t: f64) -> Self {
        let Mood { excitement, celebration: [home, away], .. } = Mood::at(timeline, t);
        // The away end is the smaller.
        Self { excitement, roar: home.max(away * 0.75) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cue {
    /// `strength` is from 0 to 1.
    Kick {
        strength: f32,
    },
    Woodwork,
    ShortWhistle,
    LongWhistle,
    FinalWhistle,
    Groan,
    Applause,
    Speech {
        uri: String,
    },
}

/// The one-shots with `after < t <= until`. Spans that meet never share one.
pub(crate) fn cues_between(timeline: &Timeline, after: f64, until: f64) -> Vec<(Millis, Cue)> {
    let frames = timeline.frames_between(after.next_up(), until);
    let mut cues: Vec<_> = frames.filter_map(|frame| Some((frame.t(), impact(timeline, frame)?))).collect();
    for event in timeline.events_between(after, until) {
        cues.extend(event_cue(timeline, event).map(|cue| (event.t, cue)));
    }
    cues
}

fn event_cue(timeline: &Timeline, event: &Event) -> Option<Cue> {
    let t = event.t as f64;
    let just_before =
        |ms: Millis| timeline.events_between(t - ms as f64, t).iter().take_while(|earlier| *earlier != event);
    let follows_shot =
        || just_before(SHOT_OUTCOME_MS).any(|earlier| matches!(earlier.kind, EventKind::Shot { .. }));
    // Producers repeat these, or send several for one whistle.
    let is_first = |same: fn(&EventKind) -> bool| !just_before(3000).any(|earlier| same(&earlier.kind));
    match &event.kind {
        EventKind::Pass { .. } | EventKind::Shot { .. } => {
            let mut nearby = timeline.frames_between(t - SAME_KICK_MS, t + SAME_KICK_MS);
            let strength = if matches!(event.kind, EventKind::Shot { .. }) { 0.9 } else { 0.45 };
            nearby.all(|frame| impact(timeline, frame).is_none()).then_some(Cue::Kick { strength })
        }
        EventKind::Kickoff { .. } | EventKind::PeriodStart { .. } => {
            is_first(|kind| matches!(kind, EventKind::Kickoff { .. } | EventKind::PeriodStart { .. }))
                .then_some(Cue::LongWhistle)
        }
        EventKind::PeriodEnd { .. } | EventKind::MatchEnd => {
            is_first(|kind| matches!(kind, EventKind::PeriodEnd { .. } | EventKind::MatchEnd))
                .then_some(Cue::FinalWhistle)
        }
        EventKind::Foul { .. } | EventKind::Offside { .. } => Some(Cue::ShortWhistle),
        EventKind::Save { .. } => follows_shot().then_some(Cue::Groan),
        EventKind::OutOfBounds { restart: Restart::GoalKick | Restart::Corner, .. } => {
            let was_saved = !is_first(|kind| matches!(kind, EventKind::Save { .. }));
            follows_shot().then_some(if was_saved { Cue::Applause } else { Cue::Groan })
        }
        EventKind::PenaltyAttempt { outcome, .. } => {
            (*outcome != PenaltyOutcome::Scored).then_some(Cue::Groan)
        }
        EventKind::Substitution { .. } => {
            is_first(|kind| matches!(kind, EventKind::Substitution { .. })).then_some(Cue::Applause)
        }
        EventKind::Commentary { audio_uri, .. } => audio_uri.clone().map(|uri| Cue::Speech { uri }),
        _ => None,
    }
}

/// Kicks are taken from the ball's own motion, so that they sound when they are seen.
fn impact(timeline: &Timeline, frame: Frame<'_>) -> Option<Cue> {
    let change_at = |frame: Option<Frame<'_>>| {
        frame.and_then(velocities).map_or(0.0, |[before, after]| before.distance(after))
    };
    let [before, after] = velocities(frame)?;
    let change = before.distance(after);
    // An impulse between two frames shows in both.
    if change < MIN_KICK_CHANGE || change <= change_at(frame.previous()) || change < change_at(frame.next()) {
        return None;
    }
    let reach = 0.3 + before.length() * frame.previous()?.seconds_to(frame) / 2.0;
    let is_near_player =
        frame.people().any(|(_, placed)| placed.pos.distance(frame.ball().truncate()) < 1.5 + reach);
    if distance_to_woodwork(timeline, frame.ball()) < reach && !is_near_player {
        return Some(Cue::Woodwork);
    }
    let leaves_faster = after.length() > MIN_KICK_CHANGE && after.length() > 0.7 * before.length();
    (is_near_player && leaves_faster)
        .then(|| Cue::Kick { strength: (after.length() / HARDEST_KICK_SPEED).min(1.0) })
}

/// The ball's velocity into and out of a frame.
fn velocities(frame: Frame<'_>) -> Option<[Vec3; 2]> {
    let between = |from: Frame<'_>, to| {
        from.ball_continues_to(to).then(|| (to.ball() - from.ball()) / from.seconds_to(to))
    };
    Some([between(frame.previous()?, frame)?, between(frame, frame.next()?)?])
}

fn distance_to_woodwork(timeline: &Timeline, ball: Vec3) -> f32 {
    let along = ball.x.abs() - timeline.field_size().x / 2.0;
    let outside = Vec2::new(ball.y.abs() - GOAL_HALF_WIDTH, ball.z - GOAL_HEIGHT);
    let across =
        if outside.max_element() < 0.0 { -outside.max_element() } else { outside.max(Vec2::ZERO).length() };
    along.hypot(across)
}
