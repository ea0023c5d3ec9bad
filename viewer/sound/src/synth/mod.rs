//! Every sound, rendered once from a fixed seed.

mod crowd;
mod effects;
mod filters;

use std::sync::{Arc, OnceLock};

use crate::clip::Clip;

pub(crate) struct Bank {
    /// Loops of unequal length, so that their sum takes minutes to repeat. Each has an RMS of 1.
    pub bed: Clip,
    pub chatter: Clip,
    pub shouts: Clip,
    pub roar: Clip,
    pub groan: Arc<Clip>,
    pub applause: Arc<Clip>,
    pub kick: Arc<Clip>,
    pub woodwork: Arc<Clip>,
    pub short_whistle: Arc<Clip>,
    pub long_whistle: Arc<Clip>,
    pub final_whistle: Arc<Clip>,
}

impl Bank {
    /// The first call takes some tenths of a second.
    pub fn shared() -> &'static Self {
        static BANK: OnceLock<Bank> = OnceLock::new();
        BANK.get_or_init(|| Self {
            bed: crowd::bed(),
            chatter: crowd::chatter(),
            shouts: crowd::shouts(),
            roar: crowd::roar(),
            groan: crowd::groan().into(),
            applause: crowd::applause().into(),
            kick: effects::kick().into(),
            woodwork: effects::woodwork().into(),
            short_whistle: effects::whistle(&[0.25]).into(),
            long_whistle: effects::whistle(&[0.7]).into(),
            final_whistle: effects::whistle(&[0.25, 0.25, 1.0]).into(),
        })
    }
}
