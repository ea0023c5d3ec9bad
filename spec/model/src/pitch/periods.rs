//! How a match is divided in time.

use std::ops::Range;

/// Each of football's periods: its minutes, its name, and the name of the break after it.
const HALVES: [(Range<u32>, &str, &str); 4] = [
    (0..45, "First half", "Half time"),
    (45..90, "Second half", "End of normal time"),
    (90..105, "Extra time", "Half time in extra time"),
    (105..120, "Extra time, second half", "End of extra time"),
];

/// How a sport's periods, numbered from 1, are timed and named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Periods {
    /// Football's two halves, then two of extra time. The clock runs on from one to the next.
    Halves,
    /// Nothing is known of them but their numbers.
    Numbered,
}

impl Periods {
    /// The minutes on the clock at which a period starts and its normal time ends, if the sport fixes them.
    pub fn minutes(self, number: u8) -> Option<Range<u32>> {
        self.known(number).map(|(minutes, ..)| minutes)
    }

    pub fn name(self, number: u8) -> String {
        self.known(number).map_or_else(|| format!("Period {number}"), |(_, name, _)| name.to_owned())
    }

    /// What the break after a period is called.
    pub fn interval_name(self, number: u8) -> String {
        self.known(number).map_or_else(|| format!("End of period {number}"), |(.., name)| name.to_owned())
    }

    fn known(self, number: u8) -> Option<(Range<u32>, &'static str, &'static str)> {
        HALVES.get(usize::from(number).checked_sub(1)?).filter(|_| self == Self::Halves).cloned()
    }
}
