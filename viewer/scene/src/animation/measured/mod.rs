//! Drives a body from the stream's own joints, wherever it has them.
//!
//! The [`samples`] are cleaned, put on the grass by their [`footing`], and [`retarget`]ed to our bones. Each part of
//! the body then blends with the made-up pose by how lately it was measured.

mod footing;
mod retarget;
mod samples;

use std::array::from_fn;

use glam::{FloatExt, Quat, Vec3, Vec4};
use touchline_model::{Landmark, PersonIx, Timeline};

use super::curve::{Linear, ease, hermite};
use super::pose::LEG_REACH;
use crate::{Bone, Joint};
use footing::Footing;
use retarget::{Joints, Turns};
use samples::{STEP_MS, Sample, presence};

/// What the filters and the spline read on each side of an instant.
const MARGIN_SAMPLES: f64 = 9.0;
/// A foot that is not planted is at least this far up, so that it never scrapes along.
const SWING_CLEARANCE: f32 = 0.012;

/// A stretch of one person's measured movement.
#[derive(Clone)]
pub struct Measured {
    /// The stream time of the first key.
    first: f64,
    keys: Vec<Key>,
    scale: f32,
}

#[derive(Clone, Copy)]
struct Key {
    pelvis: Vec3,
    turns: Turns,
    toes: [Vec3; 2],
    planted: [bool; 2],
    ground: f32,
    /// How much of each part is measured: trunk, head, left and right arm, left and right leg.
    weights: [f32; 6],
}

/// A measured body at one instant.
pub struct Captured {
    joints: Joints,
    weights: [f32; 6],
    scale: f32,
    /// The z at which the stream has the grass under him.
    pub ground: f32,
}

impl Measured {
    /// For the stream times in `valid`, which lie on the unbroken `run`. `None` if he has no joints near then.
    pub fn plan(
        timeline: &Timeline,
        ix: PersonIx,
        valid: (f64, f64),
        run: (f64, f64),
        scale: f32,
    ) -> Option<Self> {
        if !timeline.has_skeletons(ix) {
            return None;
        }
        let start = (valid.0 / STEP_MS).floor();
        let earliest = (start - footing::HISTORY as f64 - MARGIN_SAMPLES).max((run.0 / STEP_MS).floor());
        let until = valid.1 + MARGIN_SAMPLES * STEP_MS;
        let samples = samples::gather(timeline, ix, earliest * STEP_MS, until, run);
        let footings = footing::footings(&samples);
        let from = ((start - 1.0 - earliest).max(0.0) as usize).min(samples.len().checked_sub(2)?);
        let to = ((valid.1 / STEP_MS - earliest) as usize + 3).clamp(from + 2, samples.len());
        let keys: Vec<Key> = (from..to).map(|index| Key::of(&samples, &footings, index, scale)).collect();
        let first = (earliest + from as f64) * STEP_MS;
        keys.iter().any(|key| key.weights[0] > 0.0).then_some(Self { first, keys, scale })
    }

    /// `trust` scales every weight.
    pub fn at(&self, t: f64, trust: f32) -> Option<Captured> {
        let last = self.keys.len() - 1;
        let place = ((t - self.first) / STEP_MS).clamp(0.0, last as f64);
        let index = (place as usize).min(last - 1);
        let u = (place - index as f64) as f32;
        let keys =
            [index.saturating_sub(1), index, index + 1, (index + 2).min(last)].map(|at| &self.keys[at]);
        let [_, from, to, _] = keys;
        let weights: [f32; 6] = from_fn(|part| from.weights[part].lerp(to.weights[part], u) * trust);
        if weights[0] == 0.0 {
            return None;
        }
        let turns = from_fn(|bone| {
            let near =
                |key: &Key| Vec4::from(key.turns[bone]) * key.turns[bone].dot(from.turns[bone]).signum();
            Quat::from_vec4(spline(keys.map(near), [false; 2], u).normalize_or(Vec4::W))
        });
        let mut joints =
            retarget::joints(spline(keys.map(|key| key.pelvis), [false; 2], u), &turns, self.scale);
        for side in 0..2 {
            let toes = spline(keys.map(|key| key.toes[side]), [from.planted[side], to.planted[side]], u);
            // The spline may dip between two keys that are clear of the grass.
            let floor = from.toes[side].z.lerp(to.toes[side].z, u).min(sole(self.scale) + SWING_CLEARANCE);
            retarget::place_foot(&mut joints, side, toes.with_z(toes.z.max(floor)), self.scale);
            retarget::lift_hand(&mut joints, side, self.scale);
        }
        Some(Captured { joints, weights, scale: self.scale, ground: from.ground.lerp(to.ground, u) })
    }
}

/// Catmull-Rom between the middle two, coming to rest at either that is `still`.
fn spline<T: Linear>([before, from, to, after]: [T; 4], still: [bool; 2], u: f32) -> T {
    let slope = |earlier: T, later: T, is_still| (later + earlier * -1.0) * if is_still { 0.0 } else { 0.5 };
    hermite(from, slope(before, to, still[0]), to, slope(from, after, still[1]), u)
}

/// The height of the ball of a planted foot.
fn sole(scale: f32) -> f32 {
    Bone::LeftToes.rest().z * scale
}

impl Key {
    fn of(samples: &[Sample], footings: &[Footing], index: usize, scale: f32) -> Self {
        use Landmark::*;
        let (sample, Footing { ground, clearance, planted, toes: measured }) =
            (&samples[index], footings[index]);
        let turns = retarget::turns(sample);
        let hips = sample.at(LeftHip).midpoint(sample.at(RightHip)).with_z(0.0) + sample.pos.extend(0.0);
        let mut pelvis = hips + turns[0] * Vec3::Z * (Bone::Pelvis.rest() - Bone::LeftThigh.rest()).z * scale;
        pelvis.z += clearance - retarget::underside(&retarget::joints(pelvis, &turns, scale), scale);
        let joints = retarget::joints(pelvis, &turns, scale);
        let toes = [0, 1].map(|side| {
            let [hip, _, foot, own] = Bone::LEGS[side].map(|bone| joints[bone as usize]);
            // Our legs are not his length, so near the grass a foot goes to where his was, or it would slide.
            let is_standing_on = ease(0.3, 0.07, measured[side].z) * ease(0.3, 0.55, hip.pos.z - own.pos.z);
            let place = own.pos.truncate().lerp(measured[side].truncate(), is_standing_on);
            let height =
                if planted[side] { sole(scale) } else { own.pos.z.max(sole(scale) + SWING_CLEARANCE) };
            let toes = (place + footing::hold(footings, index, side)).extend(height);
            let leg = hip.pos.with_z(hip.pos.z + pelvis.z - joints[0].pos.z)
                - retarget::ankle_for(toes, foot.rotation, scale).pos;
            let highest =
                ((LEG_REACH * scale - 0.004).powi(2) - leg.truncate().length_squared()).max(0.0).sqrt();
            pelvis.z -= if planted[side] { (leg.z - highest).clamp(0.0, 0.08) } else { 0.0 };
            toes
        });
        let trunk = presence(samples, index, &[LeftHip, RightHip, Neck]);
        let part = |landmarks: &[Landmark]| presence(samples, index, landmarks).min(trunk);
        let ([left_arm, right_arm], [left_leg, right_leg]) =
            (Landmark::ARMS.map(|arm| part(&arm)), Landmark::LEGS.map(|leg| part(&leg)));
        let weights = [trunk, part(&[Head, Nose]), left_arm, right_arm, left_leg, right_leg];
        Self { pelvis, turns, toes, planted, ground, weights }
    }
}

impl Captured {
    /// From 0 to 1: how much he is where he was measured to be.
    pub fn weight(&self) -> f32 {
        self.weights[4].min(self.weights[5])
    }

    /// Blends each bone against its parent, so that no limb shortens on the way.
    pub fn over(&self, made_up: &Joints) -> Joints {
        if self.weights == [1.0; 6] {
            return self.joints;
        }
        let mut joints = *made_up;
        joints[0].pos = made_up[0].pos.lerp(self.joints[0].pos, self.weight());
        // Made-up legs need the hips that they were made for.
        joints[0].rotation = made_up[0].rotation.lerp(self.joints[0].rotation, self.weight());
        for bone in Bone::ALL {
            let Some(parent) = bone.parent() else { continue };
            let [from, to] = [made_up, &self.joints].map(|body| {
                let (own, parent) = (body[bone as usize], body[parent as usize]);
                let inverse = parent.rotation.inverse();
                Joint { pos: inverse * (own.pos - parent.pos), rotation: inverse * own.rotation }
            });
            let weight = match bone as usize {
                0..3 => self.weights[0],
                3..5 => self.weights[1],
                arm @ 5..11 => self.weights[2 + (arm - 5) / 3],
                _ => self.weight(),
            };
            let parent = joints[parent as usize];
            joints[bone as usize] = Joint {
                pos: parent.pos + parent.rotation * from.pos.lerp(to.pos, weight),
                rotation: (parent.rotation * from.rotation.lerp(to.rotation, weight)).normalize(),
            };
        }
        let between = (4.0 * self.weight() * (1.0 - self.weight())).sqrt();
        let sunk = (-retarget::underside(&joints, self.scale)).max(0.0) * between;
        joints.map(|joint| Joint { pos: joint.pos + Vec3::Z * sunk, ..joint })
    }
}
