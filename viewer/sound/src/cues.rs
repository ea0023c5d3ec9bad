//! What is heard when, from the Timeline alone.

use touchline_model::{Anim, Event, EventKind, Kick, Millis, PenaltyOutcome, Restart, Timeline};
use touchline_scene::Mood;

const HARDEST_KICK_SPEED: f32 = 30.0;
const SHOT_OUTCOME_MS: Millis = 2500;

/// The crowd's loudness. It is a function of time, so it is right after any seek.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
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

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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
    let kicks = timeline.kicks_between(after, until);
    let mut cues: Vec<_> = kicks.filter_map(|kick| Some((kick.t, kick_cue(kick)?))).collect();
    // Two players may be said to have kicked at one contact.
    cues.dedup_by_key(|(t, _)| *t);
    let off_the_frame = timeline.contacts_between(after, until).filter(|contact| contact.is_woodwork);
    cues.extend(off_the_frame.map(|contact| (contact.t, Cue::Woodwork)));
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

/// A throw makes no sound.
fn kick_cue(kick: Kick) -> Option<Cue> {
    let usual = if kick.style == Anim::Shoot { 0.9 } else { 0.45 };
    let strength = kick.velocity.map_or(usual, |velocity| (velocity.length() / HARDEST_KICK_SPEED).min(1.0));
    (kick.style != Anim::Throw).then_some(Cue::Kick { strength })
}
