use std::ops::RangeInclusive;

use touchline_model::Millis;

use crate::Teams;

/// The match to play. The same values give the same bytes.
#[derive(Clone, Debug, PartialEq, derive_setters::Setters)]
#[setters(prefix = "with_")]
#[non_exhaustive]
pub struct Config {
    pub seed: u64,
    /// Both halves together, without added time. Held within [`Config::MINUTES`].
    pub minutes: f32,
    /// Frames a second, held within [`Config::HZ`]. It does not change the play.
    pub hz: u32,
    /// Without them, the seed picks two of the built-in teams.
    pub teams: Option<Teams>,
    /// A draw goes to extra time and then to a shoot-out.
    pub knockout: bool,
}

impl Config {
    pub const MINUTES: RangeInclusive<f32> = 0.1..=240.0;
    pub const HZ: RangeInclusive<u32> = 1..=100;

    pub fn seeded(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// `sim-7`, and whatever is not usual, since caches take one id to mean one stream.
    pub(crate) fn match_id(&self) -> String {
        let usual = Self::default();
        let parts = [
            Some(format!("sim-{}", self.seed)),
            (self.minutes != usual.minutes).then(|| format!("{}min", self.minutes)),
            (self.hz != usual.hz).then(|| format!("{}hz", self.hz)),
            self.knockout.then(|| "knockout".to_owned()),
            self.teams.as_ref().map(|teams| format!("teams-{:08x}", teams.fingerprint())),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("-")
    }
}

impl Default for Config {
    fn default() -> Self {
        Self { seed: 1, minutes: 90.0, hz: 25, teams: None, knockout: false }
    }
}

/// A moment in the match that `Config::seeded(seed)` plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Demo {
    pub seed: u64,
    pub start_ms: Millis,
}

/// What `touchline` shows with no arguments: a move that ends in a goal. `examples/find_demo.rs` lists others.
pub const DEMO: Demo = Demo { seed: 1014, start_ms: 74_000 };
