//! Which bones move each point of the bind pose, and how it differs between bodies.

use glam::{Vec3, vec3};
use touchline_scene::Bone;

use crate::field::{mound, ramp};
use crate::head::{EYE_RADIUS, MOUTH_HEIGHT};
use crate::kit::{self, SHIRT_HEM, SHORTS_HEM, SLEEVE_HEM};
use crate::limbs::{in_arm, in_leg};
use crate::mesh::Material;
use crate::skeleton::{EYE, Extra, SLOTS};

struct Weights([f32; SLOTS]);

impl Weights {
    fn of(slot: usize) -> Self {
        Self(std::array::from_fn(|index| f32::from(index == slot)))
    }

    /// Hands a share of every bone's weight to `other`.
    fn toward(self, other: &Self, share: f32) -> Self {
        Self(std::array::from_fn(|slot| self.0[slot] * (1.0 - share) + other.0[slot] * share))
    }

    fn then(self, slot: usize, share: f32) -> Self {
        self.toward(&Self::of(slot), share)
    }
}

/// The four bones that move a point most, and their shares.
pub fn bones(p: Vec3, material: Material) -> ([u8; 4], [f32; 4]) {
    let side = usize::from(p.y < 0.0);
    let weights = match material {
        Material::Shirt => trunk(p).toward(&arm(p), ramp(-0.045, 0.045, kit::trunk(p) - kit::sleeve(p))),
        Material::Shorts => trunk(p),
        Material::Socks | Material::Boot | Material::Leg => leg(p, side),
        Material::Arm | Material::Hand => arm(p),
        Material::Head => head(p),
        Material::Eye => Weights::of(Extra::Eye.slot(side)),
        Material::Teeth => {
            Weights::of(Bone::Head as usize).then(Extra::Jaw.slot(0), f32::from(p.z < MOUTH_HEIGHT - 0.002))
        }
        Material::Card | Material::Flag => Weights::of(Bone::RightHand as usize),
    };
    let mut slots: [usize; SLOTS] = std::array::from_fn(|slot| slot);
    slots.sort_by(|&a, &b| weights.0[b].total_cmp(&weights.0[a]));
    let most = [0, 1, 2, 3].map(|rank| slots[rank]);
    let total: f32 = most.iter().map(|&slot| weights.0[slot]).sum();
    (most.map(|slot| slot as u8), most.map(|slot| weights.0[slot] / total))
}

/// The shirt and the shorts share it, so that one never comes through the other.
fn trunk(p: Vec3) -> Weights {
    let across = p.y.abs();
    let crease = 0.905 + 0.25 * across.min(0.12) - 0.05 * ramp(0.0, -0.1, p.x);
    let parting = 0.012 + 0.07 * ramp(0.76, 0.95, p.z);
    let thighs = leg(p, 1).toward(&leg(p, 0), ramp(-parting, parting, p.y));
    let collarbone = ramp(0.03, 0.17, across) * ramp(1.25, 1.43, p.z);
    Weights::of(Bone::Pelvis as usize)
        .then(Bone::Spine as usize, ramp(1.0, 1.17, p.z))
        .then(Bone::Chest as usize, ramp(1.15, 1.34, p.z))
        .toward(&thighs, ramp(crease + 0.11, crease - 0.12, p.z))
        .then(Extra::Clavicle.slot(usize::from(p.y < 0.0)), collarbone)
        .then(Bone::Neck as usize, ramp(1.49, 1.58, p.z) * ramp(0.11, 0.06, across))
}

fn leg(p: Vec3, side: usize) -> Weights {
    let (q, [thigh, shin, foot, toes]) = (in_leg(p), Bone::LEGS[side].map(|bone| bone as usize));
    // The back of a knee folds over a shorter stretch than its front is drawn out.
    let reach = 0.035 + 0.03 * ramp(-0.04, 0.04, q.x);
    Weights::of(thigh)
        .then(shin, ramp(0.505 + reach, 0.505 - reach, q.z))
        .then(foot, ramp(0.135, 0.075, q.z))
        .then(toes, ramp(0.11, 0.16, q.x) * f32::from(q.z < 0.1))
}

fn arm(p: Vec3) -> Weights {
    let (q, side) = (in_arm(p), usize::from(p.y < 0.0));
    let [upper, forearm, hand] = Bone::ARMS[side].map(|bone| bone as usize);
    let reach = 0.028 + 0.02 * ramp(0.03, -0.03, q.x);
    let thumb = ramp(0.026, 0.046, q.x - 0.45 * q.y - 0.3 * (0.835 - q.z).max(0.0))
        * ramp(0.875, 0.845, q.z)
        * ramp(0.765, 0.775, q.z);
    let knuckles = 0.793 + 7.0 * q.x.min(0.0).powi(2);
    Weights::of(Extra::Shoulder.slot(side))
        .then(upper, ramp(1.44, 1.22, q.z))
        .then(forearm, ramp(1.145 + reach, 1.145 - reach, q.z))
        .then(Extra::Wrist.slot(side), ramp(1.11, 0.92, q.z))
        .then(hand, ramp(0.905, 0.868, q.z))
        .then(Extra::Knuckles.slot(side), ramp(knuckles + 0.012, knuckles - 0.012, q.z))
        .then(Extra::Fingertips.slot(side), ramp(knuckles - 0.032, knuckles - 0.052, q.z))
        .then(Extra::Thumb.slot(side), thumb)
}

fn head(p: Vec3) -> Weights {
    // The skull's lower edge runs from the nape down to the chin.
    let skull = ramp(-0.035, 0.015, p.z - 1.603 + 0.5 * p.x);
    // The lips part cleanly, and the cheeks stretch.
    let softness = 0.0006 + 0.022 * ramp(0.014, 0.045, p.y.abs());
    let jaw =
        ramp(softness, -softness, p.z - MOUTH_HEIGHT - 0.4 * (0.06 - p.x).max(0.0)) * ramp(-0.01, 0.04, p.x);
    let from_eye = p.with_y(p.y.abs()) - EYE;
    let lid = ramp(EYE_RADIUS + 0.007, EYE_RADIUS + 0.003, from_eye.length())
        * ramp(0.0, 0.002, from_eye.z)
        * ramp(0.0125, 0.0065, from_eye.z)
        * ramp(0.015, 0.006, from_eye.y.abs());
    trunk(p)
        .then(Bone::Head as usize, skull)
        .then(Extra::Jaw.slot(0), jaw * skull)
        .then(Extra::Eyelid.slot(usize::from(p.y < 0.0)), lid)
}

/// How much of a heavier build goes here.
pub fn flesh(p: Vec3, material: Material) -> f32 {
    match material {
        Material::Shirt | Material::Shorts => {
            1.0 - 0.6 * ramp(1.3, 1.5, p.z).max(ramp(0.2, 0.26, p.y.abs())) - 0.25 * ramp(0.9, 0.75, p.z)
        }
        Material::Leg | Material::Socks => 0.45 * ramp(0.1, 0.35, p.z) + 0.3 * ramp(0.52, 0.65, p.z),
        Material::Arm | Material::Hand => 0.4 * ramp(0.85, 1.08, in_arm(p).z),
        Material::Head => 0.4 * ramp(1.61, 1.56, p.z) * ramp(0.075, 0.05, p.x),
        _ => 0.0,
    }
}

/// How far the cloth stands from the body, and so how much it can fold and swing.
pub fn slack(p: Vec3, material: Material) -> f32 {
    match material {
        Material::Shirt if kit::sleeve(p) < kit::trunk(p) => 0.12 + 0.4 * ramp(1.42, SLEEVE_HEM, in_arm(p).z),
        Material::Shirt => 0.12 * ramp(1.52, 1.45, p.z) + 0.88 * ramp(1.42, SHIRT_HEM + 0.1, p.z),
        Material::Shorts => ramp(0.95, SHORTS_HEM + 0.08, p.z),
        _ => 0.0,
    }
}

/// Where the same point is on a woman. `derived.rs` draws her shoulders in.
pub fn on_woman(p: Vec3, material: Material) -> Vec3 {
    let half = p.with_y(p.y.abs());
    let band = |height: f32, depth: f32| (-((p.z - height) / depth).powi(2)).exp();
    let neck = -0.13 * band(1.55, 0.06) * vec3(p.x + 0.01, p.y, 0.0) * ramp(0.13, 0.07, half.y);
    match material {
        Material::Shirt | Material::Shorts => {
            let width = 0.035 * band(0.9, 0.12)
                - (0.13 * band(1.13, 0.11) + 0.07 * band(1.32, 0.1)) * ramp(0.26, 0.18, half.y);
            let bust = mound(half, [0.12, 0.062, 1.315], [0.08, 0.07, 0.058])
                + 0.4 * mound(half, [0.12, 0.0, 1.3], [0.08, 0.04, 0.07]);
            p + neck + vec3(0.033 * bust - 0.09 * p.x * band(1.25, 0.22), p.y * width, 0.0)
        }
        Material::Head | Material::Teeth => {
            let jaw = vec3(
                0.0,
                -0.07 * p.y * band(1.6, 0.035),
                0.005 * mound(half, [0.08, 0.0, 1.575], [0.06, 0.05, 0.022]),
            );
            let brow = mound(half, [0.092, 0.02, 1.705], [0.03, 0.04, 0.009]);
            let nose = mound(half, [0.116, 0.0, 1.66], [0.014, 0.02, 0.025]);
            p + neck * ramp(0.075, 0.045, p.x) + jaw - Vec3::X * (0.003 * brow + 0.004 * nose)
        }
        _ => p,
    }
}
