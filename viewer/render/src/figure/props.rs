//! What officials hold in the right hand. Every body has them all, and its row hides those not in use.

use glam::Vec3;
use touchline_scene::Bone;

use super::body::tube;
use super::loft::Detail::{self, Far};
use super::loft::{Binding, Mesh, Ring, Tube, ring};
use super::rows::Material;

const CARD: [Ring; 4] = [
    ring(0.655, 0.014, -0.16, [0.0; 3], Far),
    ring(0.656, 0.014, -0.16, [0.004, 0.004, 0.038], Far),
    ring(0.765, 0.014, -0.16, [0.004, 0.004, 0.038], Far),
    ring(0.766, 0.014, -0.16, [0.0; 3], Far),
];
const STICK: [Ring; 2] =
    [ring(0.3, 0.02, -0.162, [0.008; 3], Far), ring(0.83, 0.02, -0.162, [0.008; 3], Far)];
/// It hangs half furled, which suits an arm that is up or down.
const FLAG: [Ring; 3] = [
    ring(0.29, 0.02, -0.162, [0.0; 3], Far),
    ring(0.36, -0.08, -0.172, [0.11, 0.13, 0.016], Far),
    ring(0.64, 0.0, -0.162, [0.03, 0.04, 0.012], Far),
];

pub fn add(mesh: &mut Mesh, detail: Detail) {
    let in_hand = |_: Vec3| -> Binding { (Bone::RightHand, Bone::RightHand, 0.0) };
    let prop = |rings, material, sides| Tube { near_bands: 1, ..tube(rings, material, sides, in_hand) };
    mesh.add(&prop(&CARD, Material::Card, [0, 0, 4, 8]), detail);
    mesh.add(&prop(&STICK, Material::Flag, [0, 0, 3, 6]), detail);
    mesh.add(&prop(&FLAG, Material::Flag, [0, 3, 6, 10]), detail);
}
