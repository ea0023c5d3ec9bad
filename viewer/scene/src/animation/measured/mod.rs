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
use super::performer::Advance;
use super::pose::LEG_REACH;
use crate::{Bone, Joint};
use footing::Footing;
use retarget::{Joints, Turns};
use samples::{STEP_MS, Sample, Samples, presence};

/// What the filters and the spline read on each side of an instant.
const MARGIN_SAMPLES: f64 = 9.0;
/// A foot that is not planted is at least this far up, so that it never scrapes along.
const SWING_CLEARANCE: f32 = 0.012;

/// A stretch of one person's measured movement.
#[derive(Clone)]
pub struct Measured {
    ix: PersonIx,
    /// The stream times of the first sample, and of the last that is needed.
    span: (f64, f64),
    run: (f64, f64),
    scale: f32,
    samples: Samples,
    footings: Vec<Footing>,
    /// Those that were last drawn from, each with its sample's place, and kept at that place modulo their number.
    keys: [Option<(usize, Key)>; 4],
    /// Frames have arrived since the samples were read.
    is_behind: bool,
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
    /// For the stream times in `valid`, which lie on the unbroken `run`.
    pub fn new(ix: PersonIx, valid: (f64, f64), run: (f64, f64), scale: f32) -> Self {
        let start = (valid.0 / STEP_MS).floor();
        let earliest = (start - footing::HISTORY as f64 - MARGIN_SAMPLES).max((run.0 / STEP_MS).floor());
        let span = (earliest * STEP_MS, valid.1 + MARGIN_SAMPLES * STEP_MS);
        let (samples, footings) = Default::default();
        Self { ix, span, run, scale, samples, footings, keys: [None; 4], is_behind: true }
    }

    /// Frames have been added after all those that it has read.
    pub fn note_later_frames(&mut self) {
        self.is_behind = true;
    }

    fn catch_up(&mut self, timeline: &Timeline) {
        let changed = self.samples.read(timeline, self.ix, self.span, self.run);
        let first = (self.span.0 / STEP_MS) as i64;
        let changed = changed.min(footing::update(&mut self.footings, &self.samples.smooth, changed, first));
        self.keys.iter_mut().for_each(|key| _ = key.take_if(|(index, _)| *index >= changed));
        self.is_behind = false;
    }

    fn key(&mut self, index: usize) -> Key {
        let slot = &mut self.keys[index % 4];
        slot.take_if(|(kept, _)| *kept != index);
        slot.get_or_insert_with(|| (index, Key::of(&self.samples.smooth, &self.footings, index, self.scale)))
            .1
    }

    /// `None` if he has no joints near then.
    pub fn at(&mut self, timeline: &Timeline, advance: Advance) -> Option<Captured> {
        let place = (advance.to - self.span.0) / STEP_MS;
        // New frames wait until he leaves one key for the next, unless they are needed to place that.
        let can_wait = advance.stays_within(STEP_MS, 0.0) && place + 2.0 < self.footings.len() as f64;
        if self.is_behind && !can_wait {
            self.catch_up(timeline);
        }
        let last = self.footings.len().checked_sub(1).filter(|&last| last > 0)?;
        let place = place.clamp(0.0, last as f64);
        let index = (place as usize).min(last - 1);
        let u = (place - index as f64) as f32;
        let keys = [index.saturating_sub(1), index, index + 1, (index + 2).min(last)].map(|at| self.key(at));
        let keys = keys.each_ref();
        let [_, from, to, _] = keys;
        let weights: [f32; 6] = from_fn(|part| from.weights[part].lerp(to.weights[part], u));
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
            // A foot is picked up before it moves off, and the spline may dip between two keys that are in the air.
            let [start, end] = [from, to].map(|key| key.toes[side].z.min(sole(self.scale) + SWING_CLEARANCE));
            let floor =
                if start < end { start.lerp(end, u.sqrt()) } else { end.lerp(start, (1.0 - u).sqrt()) };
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
        let (sample, Footing { ground, clearance, holds, toes: measured, .. }) =
            (&samples[index], footings[index]);
        let turns = retarget::turns(sample);
        let hips = sample.at(LeftHip).midpoint(sample.at(RightHip)).with_z(0.0) + sample.pos.extend(0.0);
        let mut pelvis = hips + turns[0] * Vec3::Z * (Bone::Pelvis.rest() - Bone::LeftThigh.rest()).z * scale;
        pelvis.z += clearance - retarget::underside(&retarget::joints(pelvis, &turns, scale), scale);
        let joints = retarget::joints(pelvis, &turns, scale);
        let height = |bone: Bone| joints[bone as usize].pos.z;
        let is_upright = Bone::LEGS.map(|[hip, .., toes]| height(hip) - height(toes) > 0.45);
        let mut planted = [false; 2];
        let toes = [0, 1].map(|side| {
            let [hip, _, foot, own] = Bone::LEGS[side].map(|bone| joints[bone as usize]);
            // Our legs are not his length, so near the grass a foot goes to where his was, or it would slide.
            let is_standing_on = ease(0.3, 0.07, measured[side].z) * ease(0.3, 0.55, hip.pos.z - own.pos.z);
            let place = own.pos.truncate().lerp(measured[side].truncate(), is_standing_on);
            let swinging = (place + holds[side].lag()).extend(own.pos.z.max(sole(scale) + SWING_CLEARANCE));
            let held = holds[side].place().filter(|_| is_upright[side]);
            let toes = held.map_or(swinging, |held| held + Vec3::Z * sole(scale));
            planted[side] = held.is_some_and(|held| held.z == 0.0);
            let leg = hip.pos.with_z(hip.pos.z + pelvis.z - joints[0].pos.z)
                - retarget::ankle_for(toes, foot.rotation, scale).pos;
            let highest =
                ((LEG_REACH * scale - 0.004).powi(2) - leg.truncate().length_squared()).max(0.0).sqrt();
            pelvis.z -= if held.is_some() { (leg.z - highest).clamp(0.0, 0.08) } else { 0.0 };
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

    /// Whether every part of him is measured, so that none of his made-up pose shows.
    pub fn is_whole(&self) -> bool {
        self.weights == [1.0; 6]
    }

    /// With every weight scaled, unless nothing is left.
    pub fn trusted(mut self, trust: f32) -> Option<Self> {
        self.weights = self.weights.map(|weight| weight * trust);
        (trust > 0.0).then_some(self)
    }

    /// Blends each bone against its parent, so that no limb shortens on the way.
    pub fn over(&self, made_up: impl FnOnce() -> Joints) -> Joints {
        if self.is_whole() {
            return self.joints;
        }
        let made_up = &made_up();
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
