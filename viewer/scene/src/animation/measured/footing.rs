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
/// A foot that has been down for this long is held to where it has lately been, and not to where it landed.
const STANCE_SAMPLES: usize = 24;
const PLANTED_HEIGHT: f32 = 0.065;
const PLANTED_SPEED: f32 = 1.1;
/// How many samples before one bear on its footing.
pub const HISTORY: usize = GROUND_SAMPLES + STANCE_SAMPLES;

#[derive(Clone, Copy)]
pub struct Footing {
    /// The z of the grass.
    pub ground: f32,
    /// How far all of him is above it.
    pub clearance: f32,
    /// The ball of each foot in the world, with its height above the grass.
    pub toes: [Vec3; 2],
    pub planted: [bool; 2],
}

pub fn footings(samples: &[Sample]) -> Vec<Footing> {
    let lows: Vec<Option<f32>> = samples.iter().map(lowest).collect();
    let toes = |index: usize, side: usize| {
        let (sample, [.., heel, toe]) = (&samples[index.min(samples.len() - 1)], Landmark::LEGS[side]);
        (sample.at(toe).lerp(sample.at(heel), 0.15).truncate() + sample.pos).extend(sample.at(toe).z)
    };
    let mut ground = 0.0;
    let footing = |index: usize| {
        let near = index.saturating_sub(GROUND_SAMPLES)..(index.max(GROUND_SAMPLES) + 1).min(lows.len());
        let aged = |other: usize| {
            Some(lows[other]? + GROUND_RISE * (index.abs_diff(other) as f32 * STEP_SECS).powi(2))
        };
        ground = near.filter_map(aged).reduce(f32::min).unwrap_or(ground);
        let clearance = lows[index].map_or(0.0, |low| low - ground);
        let planted = [0, 1].map(|side| {
            let here = toes(index, side);
            let step = |other: usize| here.truncate().distance(toes(other, side).truncate());
            let least = if index == 0 {
                step(1)
            } else if index + 1 == lows.len() {
                step(index - 1)
            } else {
                step(index - 1).min(step(index + 1))
            };
            samples[index].has(&Landmark::LEGS[side])
                && here.z - ground < PLANTED_HEIGHT
                && least < PLANTED_SPEED * STEP_SECS
        });
        Footing {
            ground,
            // A few centimetres are noise.
            clearance: clearance * ease(0.02, 0.08, clearance),
            toes: [0, 1].map(|side| toes(index, side) - Vec3::Z * ground),
            planted,
        }
    };
    (0..samples.len()).map(footing).collect()
}

/// How far a foot must be moved to stay on its print. It lets go over a few samples once it has lifted.
pub fn hold(footings: &[Footing], index: usize, side: usize) -> Vec2 {
    const LETTING_GO: [f32; 4] = [1.0, 0.75, 0.4, 0.1];
    let is_planted = |footing: &&Footing| footing.planted[side];
    let Some(since) =
        footings[..=index].iter().rev().take(LETTING_GO.len()).position(|last| is_planted(&last))
    else {
        return Vec2::ZERO;
    };
    let stance = footings[..=index - since].iter().rev().take(STANCE_SAMPLES).take_while(is_planted);
    let (mut sum, mut count, mut landing) = (Vec2::ZERO, 0.0, Vec2::ZERO);
    for footing in stance {
        landing = footing.toes[side].truncate();
        (sum, count) = (sum + landing, count + 1.0);
    }
    let print = landing.lerp(sum / count, ease(0.75, 1.0, count / STANCE_SAMPLES as f32));
    (print - footings[index - since].toes[side].truncate()).clamp_length_max(0.2) * LETTING_GO[since]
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
