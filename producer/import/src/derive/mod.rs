//! What no provider gives, or only some do, worked out from positions in the same way for all of them.

mod goals;
mod lineup;
pub mod motion;
mod plausibility;
mod plays;
mod survey;
mod sync;
mod touches;

use std::collections::BTreeMap;

use touchline_model::touches::MAX_STEP_MS;
use touchline_model::{EventKind, Pitch};

pub use survey::Presence;
pub use touches::Spell;

use crate::error::Result;
use crate::recording::{Recording, SHOOTOUT};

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
    let (mut spells, mut home_direction) = (Vec::new(), BTreeMap::new());
    for (&number, period) in &survey.periods {
        let own_spells = touches::spells(number, &period.glances);
        let play = plays::Play {
            period: number,
            glances: &period.glances,
            spells: &own_spells,
            pitch: Pitch::football(recording.pitch),
            home_direction: period.home_direction(),
        };
        if recording.has_loose_event_times {
            sync::snap_to_touches(&play, recording);
        }
        if number < SHOOTOUT {
            let kickoffs = goals::kickoffs(&play);
            let goals =
                if recording.knows_goals { Vec::new() } else { goals::find(&play, &kickoffs, recording) };
            if !gives_kickoffs {
                goals::announce(&play, &kickoffs, recording);
            }
            if !gives_plays {
                plays::find(&play, &goals, recording);
            }
        }
        home_direction.insert(number, period.home_direction());
        spells.extend(own_spells);
    }
    Ok(Derived { frame_count: survey.frame_count, presence: survey.presence, home_direction, spells })
}
