//! The numbers in the moments' definitions.

use std::ops::{Index, IndexMut, RangeInclusive};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threshold {
    ControlTime,
    HighTurnoverRange,
    CounterTime,
    EntryGap,
    PressRange,
    PressSpeed,
    PressPlayers,
    PressWindow,
    RunSpeed,
    RunTime,
    BreakGain,
    BreakPlayers,
    SwitchShare,
}

/// A name, a unit, the usual value, and the least and most that make sense.
const TABLE: [(&str, &str, f32, f32, f32); Threshold::ALL.len()] = [
    ("control-time", "s", 1.0, 0.0, 10.0),
    ("high-turnover-range", "m", 40.0, 1.0, 120.0),
    ("counter-time", "s", 10.0, 1.0, 60.0),
    ("entry-gap", "s", 3.0, 0.0, 60.0),
    ("press-range", "m", 6.0, 1.0, 30.0),
    ("press-speed", "m/s", 2.0, 0.0, 10.0),
    ("press-players", "", 2.0, 1.0, 11.0),
    ("press-window", "s", 5.0, 1.0, 20.0),
    ("run-speed", "m/s", 5.5, 1.0, 10.0),
    ("run-time", "s", 0.7, 0.1, 10.0),
    ("break-gain", "m", 10.0, 0.0, 100.0),
    ("break-players", "", 3.0, 1.0, 11.0),
    ("switch-share", "", 0.5, 0.1, 1.0),
];

impl Threshold {
    #[rustfmt::skip]
    pub const ALL: [Self; 13] = {
        use Threshold::*;
        [
            ControlTime, HighTurnoverRange, CounterTime, EntryGap, PressRange, PressSpeed, PressPlayers, PressWindow,
            RunSpeed, RunTime, BreakGain, BreakPlayers, SwitchShare,
        ]
    };

    pub fn name(self) -> &'static str {
        TABLE[self as usize].0
    }

    pub fn unit(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub fn range(self) -> RangeInclusive<f32> {
        TABLE[self as usize].3..=TABLE[self as usize].4
    }
}

/// A value for each [`Threshold`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thresholds([f32; Threshold::ALL.len()]);

impl Thresholds {
    pub(super) fn millis(&self, secs: Threshold) -> touchline_model::Millis {
        (self[secs] * 1000.0).round() as touchline_model::Millis
    }
}

impl Default for Thresholds {
    fn default() -> Self {
        Self(TABLE.map(|(_, _, usual, ..)| usual))
    }
}

impl Index<Threshold> for Thresholds {
    type Output = f32;

    fn index(&self, which: Threshold) -> &f32 {
        &self.0[which as usize]
    }
}

impl IndexMut<Threshold> for Thresholds {
    fn index_mut(&mut self, which: Threshold) -> &mut f32 {
        &mut self.0[which as usize]
    }
}
