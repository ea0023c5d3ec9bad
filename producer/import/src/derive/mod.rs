//! What no provider gives, or only some do, worked out from positions in the same way for all of them.

mod goals;
mod lineup;
pub mod motion;
mod plausibility;
mod plays;
mod restarts;
mod score;
mod survey;
mod sync;
mod touches;

use std::collections::BTreeMap;

use touchline_model::touches::MAX_STEP_MS;
use touchline_model::{EventKind, Millis, Pitch};

pub use survey::Presence;
pub use touches::Spell;

use crate::error::Result;
use crate::recording::{Recording, SHOOTOUT};

/// Tracking this long is of a whole match, where the metadata does not say.
const WHOLE_MATCH_MS: Millis = 88 * 60_000;

pub struct Derived {
    pub frame_count: u64,
    pub presence: Vec<Option<Presence>>,
    /// 1 where home attacks +x, and −1 where it attacks −x.
    pub home_direction: BTreeMap<u8, f32>,
    /// Who had the ball and when, in order.
    pub spells: Vec<Spell>,
}

/// Looks through the frames once, and adds the keepers, events and warnings that `recording` lacks.
pub fn complete(recording: &mut Recording) -> Result<Derived> {
    let survey = survey::Survey::of(recording)?;
    survey.oddities.report(recording);
    lineup::find_keepers(&survey, recording);
    let gives = |is_kind: fn(&EventKind) -> bool| recording.events.iter().any(|event| is_kind(&event.kind));
    let gives_plays = gives(|kind| matches!(kind, EventKind::Pass { .. }));
    let gives_kickoffs = gives(|kind| matches!(kind, EventKind::Kickoff { .. }));
    if !gives(|kind| matches!(kind, EventKind::Substitution { .. })) {
        lineup::find_substitutions(&survey, recording);
    }
    let spells: Vec<_> =
        survey.periods.iter().map(|(&number, period)| touches::spells(number, &period.glances)).collect();
    let plays = survey.periods.iter().zip(&spells).map(|((&number, period), spells)| plays::Play {
        period: number,
        glances: &period.glances,
        spells,
        pitch: Pitch::football(recording.pitch),
        home_direction: period.home_direction(),
    });
    let plays: Vec<_> = plays.collect();
    for play in &plays {
        sync::align(play, recording);
    }

    let open_play = &plays[..plays.partition_point(|play| play.period < SHOOTOUT)];
    let kickoffs: Vec<_> = open_play.iter().map(goals::kickoffs).collect();
    let tracked_ms: Millis = recording.frames.spans().values().map(|(first, last)| last - first).sum();
    let is_whole_match = tracked_ms * 10 >= recording.stated_play_ms.unwrap_or(WHOLE_MATCH_MS) * 9;
    let mut goals = Vec::new();
    if !recording.knows_goals {
        goals
            .extend(open_play.iter().zip(&kickoffs).flat_map(|(play, kickoffs)| goals::find(play, kickoffs)));
        score::choose(&mut goals, is_whole_match, recording);
        score::name_scorers(&mut goals, open_play, recording);
    }
    for (play, kickoffs) in open_play.iter().zip(&kickoffs) {
        let goals: Vec<_> = goals.extract_if(.., |goal| goal.period == play.period).collect();
        goals::announce(play, &goals, recording);
        if !gives_kickoffs {
            goals::announce_kickoffs(play, kickoffs, recording);
        }
        if !gives_plays {
            plays::find(play, &goals, recording);
            restarts::find(play, recording);
        }
    }
    score::report(is_whole_match, recording);

    let home_direction = plays.iter().map(|play| (play.period, play.home_direction)).collect();
    Ok(Derived {
        frame_count: survey.frame_count,
        presence: survey.presence,
        home_direction,
        spells: spells.concat(),
    })
}
