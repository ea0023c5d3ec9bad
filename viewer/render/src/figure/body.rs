//! The footballer's body and kit, and the ball, as tubes around the skeleton at rest.
//!
//! Each ring is its height, its centre's x and y, its radii to the front, back and side, and the least
//! detail that has it. Paired parts are written for the left.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec3;
use touchline_model::BALL_RADIUS;
use touchline_scene::Bone::{self, *};

use super::loft::Detail::{self, *};
use super::loft::{Binding, Mesh, Ring, Tube, mound, ramp, ring};
use super::rows::Material;
use super::{head, props};

const SHIRT: [Ring; 11] = [
    ring(0.935, -0.006, 0.0, [0.116, 0.133, 0.183], Outline),
    ring(1.01, -0.002, 0.0, [0.11, 0.116, 0.168], Middle),
    ring(1.10, 0.004, 0.0, [0.105, 0.099, 0.153], Far),
    ring(1.19, 0.004, 0.0, [0.109, 0.102, 0.156], Middle),
    ring(1.28, 0.002, 0.0, [0.118, 0.112, 0.168], Middle),
    ring(1.36, 0.0, 0.0, [0.122, 0.119, 0.18], Far),
    ring(1.425, -0.006, 0.0, [0.103, 0.11, 0.194], Middle),
    ring(1.47, -0.01, 0.0, [0.076, 0.089, 0.19], Outline),
    ring(1.504, -0.016, 0.0, [0.062, 0.072, 0.136], Middle).tilted(0.0, 0.12),
    ring(1.528, -0.014, 0.0, [0.062, 0.063, 0.082], Middle).tilted(0.0, 0.32),
    ring(1.54, -0.012, 0.0, [0.052, 0.052, 0.054], Far).tilted(0.0, 0.36),
];
const COLLAR: [Ring; 3] = [
    ring(1.527, -0.011, 0.0, [0.075, 0.07, 0.082], Middle).tilted(0.0, 0.38),
    ring(1.541, -0.009, 0.0, [0.068, 0.065, 0.068], Middle).tilted(0.0, 0.4),
    ring(1.543, -0.009, 0.0, [0.056, 0.056, 0.056], Middle).tilted(0.0, 0.4),
];
/// Its top is a dome around the shoulder joint, which looks the same however far the arm is raised.
const SLEEVE: [Ring; 6] = [
    ring(1.255, -0.005, 0.181, [0.059, 0.06, 0.052], Far),
    ring(1.33, -0.005, 0.181, [0.06, 0.062, 0.053], Middle),
    ring(1.4, -0.006, 0.178, [0.065, 0.067, 0.057], Middle),
    ring(1.445, -0.007, 0.173, [0.061, 0.064, 0.055], Far),
    ring(1.474, -0.008, 0.167, [0.042, 0.046, 0.04], Middle),
    ring(1.489, -0.008, 0.163, [0.0; 3], Far),
];
const ARM: [Ring; 9] = [
    ring(0.8, -0.003, 0.172, [0.03, 0.03, 0.02], Outline),
    ring(0.88, -0.005, 0.178, [0.027, 0.027, 0.02], Far),
    ring(0.95, -0.005, 0.178, [0.029, 0.029, 0.024], Middle),
    ring(1.03, -0.004, 0.179, [0.039, 0.037, 0.033], Middle),
    ring(1.09, -0.004, 0.18, [0.043, 0.04, 0.038], Middle),
    ring(1.145, -0.007, 0.178, [0.036, 0.039, 0.036], Outline),
    ring(1.2, -0.005, 0.179, [0.046, 0.044, 0.039], Middle),
    ring(1.27, -0.004, 0.18, [0.052, 0.051, 0.044], Far),
    ring(1.45, -0.005, 0.17, [0.055, 0.055, 0.05], Outline),
];
const MITTEN: [Ring; 4] = [
    ring(0.745, 0.0, 0.155, [0.0; 3], Far),
    ring(0.765, 0.0, 0.162, [0.034, 0.034, 0.02], Middle),
    ring(0.81, 0.0, 0.174, [0.046, 0.04, 0.022], Far),
    ring(0.89, -0.005, 0.178, [0.028, 0.028, 0.021], Far),
];
const PALM: [Ring; 5] = [
    ring(0.785, -0.002, 0.178, [0.0; 3], Near),
    ring(0.795, -0.002, 0.178, [0.04, 0.038, 0.012], Near),
    ring(0.83, -0.002, 0.177, [0.042, 0.039, 0.017], Near),
    ring(0.865, -0.004, 0.177, [0.034, 0.032, 0.02], Near),
    ring(0.895, -0.005, 0.178, [0.0275, 0.0275, 0.0205], Near),
];
const THUMB: [Ring; 5] = [
    ring(0.772, 0.046, 0.152, [0.0; 3], Near),
    ring(0.78, 0.046, 0.153, [0.009; 3], Near),
    ring(0.808, 0.046, 0.159, [0.0115; 3], Near),
    ring(0.84, 0.031, 0.167, [0.017; 3], Near),
    ring(0.875, 0.008, 0.174, [0.016; 3], Near),
];
const SHORTS: [Ring; 6] = [
    ring(0.635, 0.004, 0.093, [0.088, 0.086, 0.081], Far),
    ring(0.72, 0.004, 0.092, [0.096, 0.094, 0.087], Middle),
    ring(0.81, 0.0, 0.083, [0.1, 0.105, 0.095], Middle),
    ring(0.885, -0.004, 0.052, [0.102, 0.12, 0.124], Far),
    ring(0.95, -0.005, 0.035, [0.094, 0.112, 0.128], Middle),
    ring(1.02, -0.002, 0.045, [0.07, 0.075, 0.09], Far),
];
const LEG: [Ring; 7] = [
    ring(0.42, -0.004, 0.088, [0.046, 0.056, 0.049], Far),
    ring(0.465, 0.0, 0.088, [0.049, 0.05, 0.048], Middle),
    ring(0.51, 0.003, 0.088, [0.055, 0.05, 0.051], Far),
    ring(0.555, 0.004, 0.087, [0.058, 0.054, 0.056], Middle),
    ring(0.61, 0.005, 0.088, [0.072, 0.065, 0.066], Middle),
    ring(0.66, 0.005, 0.09, [0.079, 0.074, 0.072], Far),
    ring(0.72, 0.004, 0.09, [0.08, 0.078, 0.074], Middle),
];
const SOCK: [Ring; 8] = [
    ring(0.055, -0.003, 0.088, [0.042, 0.038, 0.031], Far),
    ring(0.12, -0.004, 0.088, [0.034, 0.033, 0.029], Middle),
    ring(0.19, -0.003, 0.088, [0.038, 0.036, 0.033], Far),
    ring(0.27, -0.004, 0.089, [0.046, 0.05, 0.044], Middle),
    ring(0.35, -0.008, 0.089, [0.052, 0.066, 0.056], Far),
    ring(0.41, -0.006, 0.088, [0.052, 0.062, 0.054], Middle),
    ring(0.447, -0.002, 0.088, [0.053, 0.056, 0.053], Far),
    ring(0.451, -0.002, 0.088, [0.045, 0.047, 0.044], Middle),
];
const LEG_OUTLINE: [Ring; 4] = [
    ring(0.0, 0.06, 0.088, [0.13, 0.12, 0.04], Outline),
    ring(0.11, 0.0, 0.088, [0.035; 3], Outline),
    ring(0.51, 0.0, 0.088, [0.06; 3], Outline),
    ring(0.98, 0.0, 0.075, [0.11, 0.12, 0.1], Outline),
];

/// A boot's rings run from heel to toe: x, the centre's height, the height above that, and the half width.
const fn boot_ring(x: f32, z: f32, above: f32, side: f32, from: Detail) -> Ring {
    let below = if side > 0.0 { z - 0.001 } else { 0.0 };
    ring(z, x, 0.088, [below, above, side], from).tilted(0.0, FRAC_PI_2)
}
const BOOT: [Ring; 9] = [
    boot_ring(-0.064, 0.035, 0.0, 0.0, Far),
    boot_ring(-0.054, 0.032, 0.042, 0.024, Middle),
    boot_ring(-0.02, 0.028, 0.056, 0.036, Far),
    boot_ring(0.04, 0.026, 0.062, 0.038, Middle),
    boot_ring(0.09, 0.022, 0.042, 0.043, Middle),
    boot_ring(0.135, 0.019, 0.029, 0.045, Far),
    boot_ring(0.175, 0.017, 0.021, 0.036, Middle),
    boot_ring(0.2, 0.016, 0.013, 0.02, Middle),
    boot_ring(0.208, 0.016, 0.0, 0.0, Far),
];

pub const fn tube(
    rings: &[Ring],
    material: Material,
    sides: [usize; 4],
    bind: fn(Vec3) -> Binding,
) -> Tube<'_> {
    Tube {
        rings,
        material,
        sides,
        near_bands: 2,
        squareness: 0.0,
        crowding: 0.0,
        bind,
        sculpt: |point| point,
        is_hemmed: false,
    }
}

pub fn add_footballer(mesh: &mut Mesh, detail: Detail) {
    let first = mesh.vertices.len();
    let hemmed = |tube| Tube { is_hemmed: true, ..tube };
    let shirt = hemmed(tube(&SHIRT, Material::Shirt, [4, 8, 14, 32], trunk));
    mesh.add(&Tube { squareness: 0.32, sculpt: chest_and_back, near_bands: 3, ..shirt }, detail);
    mesh.add(&tube(&COLLAR, Material::Trim, [0, 0, 10, 24], trunk), detail);

    head::add(mesh, detail);

    // The outline's arm runs from fingertip to shoulder. Otherwise a hand and a sleeve cover its ends.
    let bare_arm = if detail == Outline { &ARM[..] } else { &ARM[1..8] };
    let pairs = [
        hemmed(tube(&SLEEVE, Material::Sleeve, [0, 5, 9, 20], arm)),
        tube(bare_arm, Material::Arm, [3, 4, 7, 16], arm),
        tube(&MITTEN, Material::Hand, [0, 4, 6, 0], arm),
        Tube { squareness: 0.5, ..tube(&PALM, Material::Hand, [0, 0, 0, 16], arm) },
        tube(&THUMB, Material::Hand, [0, 0, 0, 7], arm),
        Tube {
            near_bands: 3,
            squareness: 0.2,
            ..hemmed(tube(&SHORTS, Material::Shorts, [0, 6, 10, 22], shorts))
        },
        Tube { sculpt: knee, near_bands: 3, ..tube(&LEG, Material::Skin, [0, 5, 9, 20], leg) },
        tube(&SOCK, Material::Socks, [0, 5, 9, 20], leg),
        Tube { squareness: 0.6, ..tube(&BOOT, Material::Boot, [0, 4, 8, 16], boot) },
        tube(&LEG_OUTLINE, Material::Skin, [4, 0, 0, 0], leg),
    ];
    pairs.iter().for_each(|tube| mesh.add_pair(tube, detail));
    for (x, length) in [(0.027, 0.95), (0.008, 1.0), (-0.011, 0.95), (-0.029, 0.78)] {
        mesh.add_pair(&tube(&finger(x, length), Material::Hand, [0, 0, 0, 6], arm), detail);
    }
    mesh.vertices[first..]
        .iter_mut()
        .for_each(|vertex| vertex.openness *= openness(vertex.position, vertex.normal));
    props::add(mesh, detail);
}

pub fn add_ball(mesh: &mut Mesh, detail: Detail) {
    let bands = [4, 6, 12, 24][detail as usize];
    let band = |index: usize| {
        let (across, up) = (PI * index as f32 / bands as f32).sin_cos();
        let across = if index == bands { 0.0 } else { across };
        ring(-up * BALL_RADIUS, 0.0, 0.0, [across * BALL_RADIUS; 3], Outline)
    };
    let rings: Vec<Ring> = (0..=bands).map(band).collect();
    mesh.add(
        &Tube { near_bands: 1, ..tube(&rings, Material::Trim, [6, 10, 20, 40], |_| (Pelvis, Pelvis, 0.0)) },
        detail,
    );
}

/// Loosely curled.
fn finger(x: f32, length: f32) -> [Ring; 5] {
    let joint = |down: f32, inward: f32, radius: f32, curl: f32| {
        ring(0.805 - down * length, x, 0.179 - inward * length, [radius; 3], Near).tilted(-curl, 0.0)
    };
    [
        joint(0.066, 0.052, 0.0, 1.3),
        joint(0.065, 0.045, 0.008, 1.3),
        joint(0.06, 0.026, 0.009, 1.0),
        joint(0.042, 0.007, 0.01, 0.5),
        joint(0.0, 0.0, 0.011, 0.0),
    ]
}

/// Hands a point from one bone to the next as its height passes each joint, over the given distance.
fn chain(z: f32, top: Bone, joints: &[(Bone, f32, f32)]) -> Binding {
    let mut above = top;
    for &(below, height, blend) in joints {
        if z > height - blend {
            return (above, below, ramp(height + blend, height - blend, z));
        }
        above = below;
    }
    (above, above, 0.0)
}

fn trunk(point: Vec3) -> Binding {
    match chain(point.z, Chest, &[(Spine, 1.255, 0.09), (Pelvis, 1.095, 0.07)]) {
        // The hem rides up on a raised thigh, and the shoulder on a raised arm.
        (Pelvis, ..) => (
            Pelvis,
            if point.y > 0.0 { LeftThigh } else { RightThigh },
            leg(point).2 * ramp(0.0, 0.12, point.y.abs()) * ramp(-0.2, 0.0, point.x),
        ),
        (Chest, _, 0.0) => (
            Chest,
            if point.y > 0.0 { LeftArm } else { RightArm },
            0.22 * ramp(0.11, 0.2, point.y.abs()) * ramp(1.34, 1.42, point.z),
        ),
        binding => binding,
    }
}

fn arm(point: Vec3) -> Binding {
    chain(point.z, LeftArm, &[(LeftForearm, 1.145, 0.045), (LeftHand, 0.885, 0.02)])
}

fn leg(point: Vec3) -> Binding {
    chain(point.z, Pelvis, &[(LeftThigh, 0.925, 0.1), (LeftShin, 0.51, 0.06), (LeftFoot, 0.09, 0.035)])
}

/// The two legs of the shorts overlap in the middle, where both stay with the pelvis and so stay closed.
fn shorts(point: Vec3) -> Binding {
    let loosening = ramp(0.06, -0.02, point.y) * ramp(0.76, 0.88, point.z);
    (Pelvis, LeftThigh, ramp(1.025, 0.825, point.z) * (1.0 - 0.8 * loosening))
}

fn boot(point: Vec3) -> Binding {
    (LeftFoot, LeftToes, ramp(0.11, 0.16, point.x))
}

/// Pectorals, shoulder blades and the groove of the spine, softened by the shirt.
fn chest_and_back(point: Vec3) -> Vec3 {
    let half = point.with_y(point.y.abs());
    let forward = 0.009 * mound(half, [0.11, 0.075, 1.355], [0.08, 0.06, 0.05])
        - 0.009 * mound(half, [-0.11, 0.085, 1.38], [0.08, 0.05, 0.07])
        + 0.007 * mound(half, [-0.11, 0.0, 1.25], [0.08, 0.035, 0.17]);
    point + Vec3::X * forward
}

/// The kneecap, and the muscle above it on the inside.
fn knee(point: Vec3) -> Vec3 {
    let kneecap = mound(point, [0.055, 0.088, 0.515], [0.04, 0.024, 0.026]);
    let muscle = mound(point, [0.045, 0.05, 0.585], [0.04, 0.03, 0.035]);
    point + Vec3::X * 0.007 * kneecap + Vec3::new(0.007, -0.007, 0.0) * muscle
}

/// Shade under each hem and the chin, and where a limb faces the body. The shadow map is too coarse for it.
fn openness(point: Vec3, normal: Vec3) -> f32 {
    let under =
        |hem: f32, depth: f32| if point.z < hem - 0.002 { ramp(hem - depth, hem, point.z) } else { 0.0 };
    let inward = (-normal.y * point.y.signum()).max(0.0);
    let flank = ramp(0.1, 0.16, point.y.abs())
        * ramp(1.15, 1.35, point.z)
        * ramp(1.44, 1.38, point.z)
        * normal.y.abs()
        * ramp(0.2, 0.185, point.y.abs());
    let thighs = inward * ramp(0.45, 0.8, point.z) * ramp(0.1, 0.05, point.y.abs());
    let hems = under(0.635, 0.07) + 0.7 * under(0.935, 0.07) * ramp(0.2, 0.17, point.y.abs());
    (1.0 - 0.4 * (hems + flank + thighs)).max(0.4) * (0.8 + 0.2 * ramp(0.0, 0.5, point.z))
}
