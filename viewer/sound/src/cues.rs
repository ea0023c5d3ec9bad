//! What is heard when, from the Timeline alone.

use touchline_model::{Anim, Event, EventKind, Kick, Millis, PenaltyOutcome, Restart, Timeline};
use touchline_scene::Mood;

const HARDEST_KICK_SPEED: f32 = 30.0;
/// A kick that is found later than this stays silent.
const MAX_LATE_MS: f64 = 200.0;
/// Less than the least time between one player's kicks.
const MAX_RETIMING_MS: Millis = 440;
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

/// Gives the one-shots that a playhead crosses, and each kick only once.
///
/// At the edge of a live stream, a kick is timed afresh as each frame after it arrives. So it can move to just
/// behind the playhead without being crossed, or move ahead and be crossed twice.
#[derive(Default)]
pub(crate) struct CueReader {
    /// What has been played without a break.
    played: Option<(f64, f64)>,
    recent_kicks: Vec<Kick>,
}

impl CueReader {
    /// Call with each step of the playhead.
    pub fn advance(&mut self, timeline: &Timeline, after: f64, until: f64) -> Vec<(Millis, Cue)> {
        let since = self.played.filter(|&(_, end)| end == after).map(|(since, _)| since);
        self.recent_kicks.retain(|kick| since.is_some() && after - (kick.t as f64) < 1000.0);
        let since = since.unwrap_or(after);
        self.played = Some((since, until));
        let mut cues = other_cues(timeline, after, until);
        for kick in timeline.kicks_between(since.max(after - MAX_LATE_MS), until) {
            // Two players may be said to have kicked at one contact.
            let is_same = |heard: &Kick| {
                heard.t == kick.t || heard.player == kick.player && (heard.t - kick.t).abs() < MAX_RETIMING_MS
            };
            if !self.recent_kicks.iter().any(is_same) {
                self.recent_kicks.push(kick);
                cues.extend(kick_cue(kick).map(|cue| (kick.t, cue)));
            }
        }
        cues
    }
}

/// The one-shots with `after < t <= until`. Spans that meet never share one.
pub(crate) fn cues_between(timeline: &Timeline, after: f64, until: f64) -> Vec<(Millis, Cue)> {
    CueReader::default().advance(timeline, after, until)
}

/// All but the kicks.
fn other_cues(timeline: &Timeline, after: f64, until: f64) -> Vec<(Millis, Cue)> {
    let off_the_frame = timeline.contacts_between(after, until).filter(|contact| contact.is_woodwork);
    let mut cues: Vec<_> = off_the_frame.map(|contact| (contact.t, Cue::Woodwork)).collect();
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
