//! Where the grass is under a measured skeleton, and which of his feet are planted on it.
//!
//! A provider's z = 0 is not the grass: a pitch is crowned by 15 cm, and some heights are right only within the
//! body. But nobody stays in the air for long, so the grass is about the lowest that he has lately been.

use glam::{Vec2, Vec3};
use touchline_model::Landmark;

use super::super::curve::ease;
use super::samples::{STEP_SECS, Sample};

/// Longer than a jump lasts.
const GROUND_SAMPLES: usize = 20;
/// In metres over seconds squared: how fast an older low stops counting.
const GROUND_RISE: f32 = 0.12;
/// A foot that stays down is put back where it is measured this often, so that its print depends on nothing older.
const ANCHOR_SAMPLES: i64 = 24;
/// It is put back sooner if it has strayed this far, as it does when he pivots or drags it.
const MAX_STRAY_METRES: f32 = 0.1;
/// The share of the way that it has gone, and of its height, at each sample of that shuffle.
const SHUFFLE: [(f32, f32); 3] = [(0.16, 0.7), (0.5, 1.0), (0.84, 0.7)];
/// What is left of its distance from the measured foot, at each sample after it lifts.
const LETTING_GO: [f32; 3] = [0.75, 0.4, 0.1];
const PLANTED_HEIGHT: f32 = 0.065;
const PLANTED_SPEED: f32 = 1.1;
/// How many samples before one bear on its footing.
pub const HISTORY: usize = GROUND_SAMPLES + ANCHOR_SAMPLES as usize + SHUFFLE.len() + LETTING_GO.len();

#[derive(Clone, Copy, PartialEq)]
pub struct Footing {
    /// The z of his underside, if his legs are measured.
    low: Option<f32>,
    /// The z of the grass.
    pub ground: f32,
    /// How far all of him is above it.
    pub clearance: f32,
    /// The ball of each foot in the world, with its height above the grass.
    pub toes: [Vec3; 2],
    pub holds: [Hold; 2],
}

/// How a foot is kept from sliding.
#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    /// It is on `print`, or shuffling there. `age` counts the samples since it set off `from` its last one.
    Down { print: Vec2, from: Vec2, age: usize },
    /// It left the grass `age` samples ago, `lag` from the measured foot.
    Up { lag: Vec2, age: usize },
}

impl Hold {
    const FREE: Self = Self::Up { lag: Vec2::ZERO, age: LETTING_GO.len() };

    /// Where a foot that is down is drawn, with its height above the grass.
    pub fn place(self) -> Option<Vec3> {
        let Self::Down { print, from, age } = self else { return None };
        let height = (0.45 * from.distance(print)).min(0.03);
        Some(
            SHUFFLE
                .get(age)
                .map_or(print.extend(0.0), |&(way, up)| from.lerp(print, way).extend(height * up)),
        )
    }

    /// How far from its own place a foot that is up is drawn.
    pub fn lag(self) -> Vec2 {
        let Self::Up { lag, age } = self else { return Vec2::ZERO };
        lag * LETTING_GO.get(age).copied().unwrap_or(0.0)
    }

    /// One sample on, when the measured foot has gone from `was` to `toes`.
    fn next(self, [was, toes]: [Vec2; 2], is_planted: bool, is_anchor: bool) -> Self {
        let drawn = self.place().map_or(was, Vec3::truncate);
        match (self, is_planted) {
            (Self::Up { .. }, true) => Self::Down { print: toes, from: toes, age: SHUFFLE.len() },
            (Self::Up { lag, age }, false) if age < LETTING_GO.len() => Self::Up { lag, age: age + 1 },
            (Self::Up { .. }, false) => Self::FREE,
            (Self::Down { .. }, false) => Self::Up { lag: drawn - was, age: 0 },
            (Self::Down { print, .. }, true) if is_anchor || print.distance(toes) > MAX_STRAY_METRES => {
                Self::Down { print: toes, from: drawn, age: 0 }
            }
            (Self::Down { print, from, age }, true) => Self::Down { print, from, age: age + 1 },
        }
    }
}

/// Brings `footings` up to date with `samples` that have changed from `changed` on, and says from where they may
/// have changed in turn. The first sample is step `first` of the stream's time.
pub fn update(footings: &mut Vec<Footing>, samples: &[Sample], changed: usize, first: i64) -> usize {
    // At the start of a run there is only the future to find the grass by.
    let from = if changed <= GROUND_SAMPLES { 0 } else { changed - 1 };
    let before = footings.split_off(from.min(footings.len()));
    let blank = |sample| Footing {
        low: lowest(sample),
        ground: 0.0,
        clearance: 0.0,
        toes: [Vec3::ZERO; 2],
        holds: [Hold::FREE; 2],
    };
    footings.extend(samples[from..].iter().map(blank));
    let toes = |index: usize, side: usize| {
        let (sample, [.., heel, toe]) = (&samples[index], Landmark::LEGS[side]);
        (sample.at(toe).lerp(sample.at(heel), 0.15).truncate() + sample.pos).extend(sample.at(toe).z)
    };
    for index in from..samples.len() {
        let (last, low) = (footings[index.saturating_sub(1)], footings[index].low);
        let near = index.saturating_sub(GROUND_SAMPLES)..(index.max(GROUND_SAMPLES) + 1).min(samples.len());
        let aged = |other: usize| {
            Some(footings[other].low? + GROUND_RISE * (index.abs_diff(other) as f32 * STEP_SECS).powi(2))
        };
        let ground = near.filter_map(aged).reduce(f32::min).unwrap_or(last.ground);
        let clearance = low.map_or(0.0, |low| low - ground);
        let here = [0, 1].map(|side| toes(index, side) - Vec3::Z * ground);
        let holds = [0, 1].map(|side| {
            let step = |other: Option<usize>| {
                let other = other.filter(|&other| other < samples.len());
                other.map_or(f32::MAX, |other| here[side].truncate().distance(toes(other, side).truncate()))
            };
            let is_planted = samples[index].has(&Landmark::LEGS[side])
                && here[side].z < PLANTED_HEIGHT
                && step(index.checked_sub(1)).min(step(Some(index + 1))) < PLANTED_SPEED * STEP_SECS;
            // The feet take turns.
            let is_anchor =
                (first + index as i64).rem_euclid(ANCHOR_SAMPLES) == side as i64 * ANCHOR_SAMPLES / 2;
            last.holds[side].next([last.toes[side], here[side]].map(Vec3::truncate), is_planted, is_anchor)
        });
        // A few centimetres are noise.
        let clearance = clearance * ease(0.02, 0.08, clearance);
        footings[index] = Footing { low, ground, clearance, toes: here, holds };
    }
    from + before.iter().zip(&footings[from..]).take_while(|(old, new)| old == new).count()
}

/// The underside of him, if his legs are measured.
fn lowest(sample: &Sample) -> Option<f32> {
    use Landmark::*;
    let thickness = |landmark| match landmark {
        LeftToe | RightToe => 0.0,
        LeftHeel | RightHeel => 0.01,
        LeftHip | RightHip | Neck | Head | LeftShoulder | RightShoulder => 0.09,
        _ => 0.05,
    };
    let known = Landmark::ALL.into_iter().filter(|&landmark| sample.has(&[landmark]));
    let lowest = known.map(|landmark| sample.at(landmark).z - thickness(landmark)).reduce(f32::min);
    lowest.filter(|_| sample.has(&[LeftAnkle, RightAnkle]))
}
