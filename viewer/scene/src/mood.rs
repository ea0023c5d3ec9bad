//! How the crowd and the nets react to the play, from the Timeline alone.

use touchline_model::{Event, EventKind, Millis, PenaltyOutcome, Side, Timeline};

use crate::{Mood, NetHit};

const CELEBRATION_SECS: f32 = 14.0;
/// How quickly a celebration dies when its goal is disallowed.
const DISMAY_MS: f64 = 1500.0;
const NET_SETTLES_MS: f64 = 3000.0;
/// Excitement rises at once and fades over 3 s, so it is the largest of the threats this many ms ago, each at its weight.
const MEMORY: [(f64, f32); 6] =
    [(0.0, 1.0), (400.0, 0.95), (1000.0, 0.8), (1600.0, 0.62), (2300.0, 0.42), (3000.0, 0.2)];

impl Mood {
    pub fn at(timeline: &Timeline, t: f64) -> Self {
        let mut mood = Self {
            excitement: MEMORY
                .iter()
                .map(|&(ago, kept)| threat(timeline, t - ago) * kept)
                .fold(0.0, f32::max),
            ..Self::default()
        };
        for (event, side) in scores_between(timeline, t - f64::from(CELEBRATION_SECS) * 1000.0, t) {
            let age_secs = ((t - event.t as f64) / 1000.0) as f32;
            let joy = (age_secs / 0.5).min((CELEBRATION_SECS - age_secs) / 6.0).clamp(0.0, 1.0);
            let disallowed_at = timeline.goal_of(event).and_then(|goal| goal.disallowed_at);
            let left = disallowed_at.map_or(1.0, |at| (1.0 - (t - at as f64) / DISMAY_MS).clamp(0.0, 1.0));
            mood.celebration[side.index()] = mood.celebration[side.index()].max(joy * left as f32);
        }
        let nearby = scores_between(timeline, t - NET_SETTLES_MS, t + 1000.0);
        mood.net_hit = nearby.filter_map(|(event, _)| net_hit(timeline, event.t, t)).last();
        mood
    }
}

/// Goals and scored shoot-out kicks.
fn scores_between(timeline: &Timeline, after: f64, until: f64) -> impl Iterator<Item = (&Event, Side)> {
    timeline.events_between(after, until).iter().filter_map(|event| match &event.kind {
        EventKind::Goal { team, .. }
        | EventKind::PenaltyAttempt { team, outcome: PenaltyOutcome::Scored, .. } => {
            Some((event, timeline.init().side_of_team(team)?))
        }
        _ => None,
    })
}

/// From 0 in midfield to 1 with the ball in front of a goal. A dead ball there counts for less.
fn threat(timeline: &Timeline, t: f64) -> f32 {
    let (Some(ball), Some(frame)) = (timeline.ball_at(t), timeline.frame_shown_at(t)) else { return 0.0 };
    let half_length = timeline.field_size().x / 2.0;
    let distance = ball.pos.truncate().distance(timeline.pitch().goal_centre(ball.pos.x));
    let nearness = ((0.75 - distance / half_length) / 0.55).clamp(0.0, 1.0);
    nearness * nearness * if nearness == 0.0 || timeline.is_live(frame) { 1.0 } else { 0.3 }
}

/// The net is hit where the ball goes deepest, if that has happened by `t`.
fn net_hit(timeline: &Timeline, scored: Millis, t: f64) -> Option<NetHit> {
    let (goal, goal_line) = (timeline.pitch().goal?, timeline.pitch().goal_centre(1.0).x);
    let mut in_goal = timeline
        .frames_between(scored as f64 - 1000.0, scored as f64 + 1500.0)
        .filter(|frame| frame.ball().x.abs() >= goal_line && goal.outside(frame.ball()).x < 0.35);
    let deepest =
        in_goal.find(|frame| frame.next().is_some_and(|next| next.ball().x.abs() <= frame.ball().x.abs()))?;
    let age_secs = ((t - deepest.t() as f64) / 1000.0) as f32;
    (age_secs >= 0.0).then(|| NetHit { pos: deepest.ball(), age_secs })
}
