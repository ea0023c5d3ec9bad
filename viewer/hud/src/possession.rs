//! Each side's share of the ball so far, as `touchline stats` measures it.
//!
//! Measuring a whole match takes too long for every frame, so it is done in short spells, each remembered
//! for as long as the Timeline holds the same frames and events in it.

use std::cell::RefCell;
use std::collections::HashMap;

use touchline_analysis::Passage;
use touchline_model::{Millis, Side, Timeline};

const SPELL_MS: Millis = 10_000;

#[derive(Clone, Default)]
pub struct Possession {
    /// By the spell's start.
    spells: RefCell<HashMap<Millis, Spell>>,
}

#[derive(Clone, Copy)]
struct Spell {
    /// Its end, and the counts of frames and events up to then.
    contents: (Millis, usize, usize),
    secs: [f64; 2],
}

impl Possession {
    /// Seconds in play with the ball up to `t`, for home and away.
    pub fn secs_until(&self, timeline: &Timeline, t: f64) -> [f64; 2] {
        let mut spells = self.spells.borrow_mut();
        let mut total = [0.0; 2];
        let mut start = timeline.frame(0).filter(|first| (first.t() as f64) < t);
        while let Some(from) = start {
            // Each spell ends on the frame that begins the next, so no step between frames is lost.
            let end =
                timeline.frame_at(((from.t() + SPELL_MS) as f64).min(t)).filter(|end| end.t() > from.t());
            start = end.or(from.next().filter(|next| next.t() as f64 <= t));
            let Some(end) = end else { continue };
            let contents = (end.t(), end.index(), timeline.events_between(f64::MIN, end.t() as f64).len());
            let known = spells.get(&from.t()).copied().filter(|spell| spell.contents == contents);
            let spell = known.unwrap_or_else(|| {
                let passage = Passage::new(timeline, from.t(), end.t());
                let secs = Side::BOTH
                    .map(|side| passage.secs_where(|phase| phase.live && phase.possession == Some(side)));
                spells.insert(from.t(), Spell { contents, secs });
                Spell { contents, secs }
            });
            total = [0, 1].map(|side| total[side] + spell.secs[side]);
        }
        total
    }
}
