//! Who has the ball: the model's [`touches`], over one period's frames.

use glam::Vec3;
use touchline_model::touches::{self, BallFrame};
use touchline_model::{Anim, Millis, Side};

use super::survey::Glance;
use crate::recording::Who;

/// A spell on the ball, placed in its period.
#[derive(Clone, Copy, Debug)]
pub struct Spell {
    pub period: u8,
    pub who: Who,
    pub side: Side,
    pub from: Millis,
    pub until: Millis,
    /// Indices of the glances at `from` and `until`.
    pub(super) first: usize,
    pub(super) last: usize,
    /// The spell puts the ball back into play.
    pub(super) is_restart: bool,
    /// How he sent the ball away at `until`, if he did.
    pub strike: Option<Anim>,
}

impl BallFrame for Glance {
    type Player = Who;

    fn t(&self) -> Millis {
        self.t
    }

    fn ball(&self) -> Option<Vec3> {
        self.ball
    }

    fn is_dead(&self) -> bool {
        self.is_dead
    }

    fn possession(&self) -> Option<Side> {
        self.possession
    }

    fn nearest(&self) -> [Option<(Who, f32)>; 2] {
        self.nearest
    }
}

pub fn spells(period: u8, glances: &[Glance]) -> Vec<Spell> {
    let placed = |spell: touches::Spell<Who>| {
        let touches::Spell { who, side, from, until, is_restart, .. } = spell;
        let [first, last] = spell.indices(glances);
        Spell { period, who, side, from, until, first, last, is_restart, strike: spell.strike(glances) }
    };
    touches::spells(glances).into_iter().map(placed).collect()
}
