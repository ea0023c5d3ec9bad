//! Version 2's runs.
//!
//! Version 1 predicts from the last two frames, so much of what it sends is their rounding. Here each value has a
//! smoothed drift, finer than its unit, and its miss is coded by odds that are learnt from values that have lately
//! missed by as much. The constants were tuned on real and simulated tracking at 10 to 50 Hz.

use super::Steps;
use super::bits::{unzigzag, zigzag};
use super::grid::{Grid, Run};
use super::range::{Coder, Odds};

/// Parts of a unit.
const FINE: i64 = 16;
/// For each run, how many quarters of its drift a value is expected to keep.
const QUARTERS_KEPT: [i64; 5] = [4, 3, 4, 3, 0];
/// A larger miss is a real change of pace, which smoothing would be slow to follow.
const MAX_NOISE: i64 = 3;
const CLASSES: usize = 9;
/// Longer misses share the odds of the last.
const LENGTHS: usize = 16;
/// No miss needs more bits; a longer one is damage.
const MAX_LENGTH: usize = 40;

/// What has been learnt since the keyframe.
#[derive(Default)]
pub(super) struct Trends {
    /// Frames so far, up to 2.
    age: usize,
    runs: [RunTrends; 5],
}

#[derive(Default)]
struct RunTrends {
    values: Vec<Trend>,
    any_miss: Odds,
    classes: Vec<MissOdds>,
}

#[derive(Clone, Copy)]
struct Trend {
    /// The change in a step, in fine parts.
    drift: i64,
    /// The size of recent misses, in fine parts.
    noise: u64,
}

#[derive(Clone, Default)]
struct MissOdds {
    is_longer: [Odds; LENGTHS],
    top_bit: [Odds; LENGTHS],
}

impl Trends {
    /// Sends the runs of `grid`, or fills them in. `None` if they are damaged.
    pub fn code(
        &mut self,
        coder: &mut impl Coder,
        last: &Grid,
        steps: Option<Steps>,
        grid: &mut Grid,
    ) -> Option<()> {
        for run in Run::ALL {
            let RunTrends { values: trends, any_miss, classes } = &mut self.runs[run as usize];
            let (last, values) = (&last.runs[run as usize], &mut grid.runs[run as usize]);
            trends.resize(last.len(), Trend { drift: 0, noise: 32 });
            classes.resize(CLASSES, MissOdds::default());
            let expect = |trend: &Trend| {
                steps.map_or(0, |steps| steps.scale(trend.drift * QUARTERS_KEPT[run as usize] / 4))
            };
            let expected: Vec<i64> = trends.iter().map(expect).collect();
            let guess = |index: usize| last[index] + (expected[index] + FINE / 2).div_euclid(FINE);
            let is_missed = |(index, value): (usize, &i64)| run.wrap(value - guess(index)) != 0;
            let has_misses = coder.answer(any_miss, values.iter().enumerate().any(is_missed));
            for (index, (value, trend)) in values.iter_mut().zip(trends).enumerate() {
                let (guess, expected) = (guess(index), expected[index]);
                // The cheaper sign goes to the side on which the guess was rounded away.
                let sign = if expected > (guess - last[index]) * FINE { -1 } else { 1 };
                let mut size = 0;
                if has_misses {
                    let odds = &mut classes[trend.class(self.age)];
                    size = odds.code(coder, zigzag(sign * run.wrap(*value - guess)))?;
                }
                let miss = sign * unzigzag(size);
                *value = run.checked(guess + miss)?;
                let change = run.wrap(*value - last[index]) * FINE;
                if self.age > 0 {
                    let is_noise = self.age > 1 && miss.abs() <= MAX_NOISE;
                    trend.drift = if is_noise { expected + (change - expected) * 5 / 8 } else { change };
                }
                if self.age > 1 {
                    trend.noise = (trend.noise + size.min(255) * FINE as u64) / 2;
                }
            }
        }
        self.age = (self.age + 1).min(2);
        Some(())
    }
}

impl Trend {
    fn class(self, age: usize) -> usize {
        let bits = u64::BITS - (self.noise / 8).leading_zeros();
        if age < 2 { age } else { (2 + bits as usize).min(CLASSES - 1) }
    }
}

impl MissOdds {
    /// As in an Exp-Golomb code: how many bits `size + 1` has after its first, and then those bits.
    fn code(&mut self, coder: &mut impl Coder, size: u64) -> Option<u64> {
        let is_last = |&length: &usize| {
            !coder.answer(&mut self.is_longer[length.min(LENGTHS - 1)], (size + 1) >> length > 1)
        };
        let length = (0..=MAX_LENGTH).find(is_last)?;
        let mut number = 1;
        for bit in (0..length).rev() {
            let even = &mut Odds::default();
            let odds = if number == 1 { &mut self.top_bit[length.min(LENGTHS - 1)] } else { even };
            number = number << 1 | u64::from(coder.answer(odds, (size + 1) >> bit & 1 == 1));
        }
        Some(number - 1)
    }
}
