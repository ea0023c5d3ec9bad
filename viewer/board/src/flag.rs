//! The panel's choices by name, for pictures and clips that are made without a window.

use std::str::FromStr;

use touchline_analysis::Possession;
use touchline_model::Side;

use crate::options::{Extent, Options};
use crate::{Board, Style};

type Choose = fn(&mut Options);

const FLAGS: [(&str, Choose); 12] = [
    ("light", |options| options.style = Style::Light),
    ("safe-colors", |options| options.safe_colors = true),
    ("home-right", |options| options.rightward = Some(Side::Home)),
    ("away-right", |options| options.rightward = Some(Side::Away)),
    ("away-maps", |options| options.team = Side::Away),
    ("trails-ahead", |options| options.trails_ahead = true),
    ("period", |options| options.extent = Extent::Period),
    ("so-far", |options| options.extent = Extent::SoFar),
    ("last-5", |options| options.extent = Extent::LastFiveMinutes),
    ("live", |options| options.filter.live_only = true),
    ("in-possession", |options| options.filter.possession = Possession::In),
    ("out-of-possession", |options| options.filter.possession = Possession::Out),
];

/// One word of `--board`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardFlag(usize);

impl BoardFlag {
    pub fn all() -> [Self; FLAGS.len()] {
        std::array::from_fn(Self)
    }

    pub fn name(self) -> &'static str {
        FLAGS[self.0].0
    }
}

impl FromStr for BoardFlag {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::all().into_iter().find(|flag| flag.name() == name);
        found.ok_or_else(|| format!("the board's flags are {}", Self::all().map(Self::name).join(", ")))
    }
}

impl Board {
    /// Of two flags that disagree, the later wins.
    pub fn with_flags(mut self, flags: &[BoardFlag]) -> Self {
        flags.iter().for_each(|flag| FLAGS[flag.0].1(&mut self.options));
        self
    }
}
