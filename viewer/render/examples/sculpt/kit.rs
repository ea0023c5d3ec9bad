//! The shirt, shorts, socks and boots, and what officials hold. Each garment is a solid with a cut for its hems.

use glam::{Vec3, vec3};

use crate::field::{Point, Ring, blend, block, carve, column, egg, folded, mound, ramp, relief, rod};
use crate::head::neck;
use crate::limbs::{in_arm, in_leg, leg};

// Mirrored by cloth.wgsl.
pub const SHIRT_HEM: f32 = 0.925;
pub const SLEEVE_HEM: f32 = 1.262;
pub const SHORTS_HEM: f32 = 0.645;
pub const SOCK_TOP: f32 = 0.448;

/// It follows the chest and the shoulder blades, and hangs from them.
const TRUNK: [Ring; 9] = [
    [0.9, -0.006, 0.0, 0.119, 0.134, 0.191],
    [0.97, -0.005, 0.0, 0.118, 0.128, 0.183],
    [1.04, 0.0, 0.0, 0.115, 0.115, 0.17],
    [1.12, 0.003, 0.0, 0.113, 0.107, 0.161],
    [1.2, 0.003, 0.0, 0.116, 0.11, 0.162],
    [1.28, 0.002, 0.0, 0.12, 0.117, 0.167],
    [1.35, 0.0, 0.0, 0.119, 0.122, 0.174],
    [1.42, -0.006, 0.0, 0.1, 0.112, 0.18],
    [1.5, -0.014, 0.0, 0.056, 0.078, 0.175],
];

const TRUNK_MUSCLES: [(f32, Point, Point); 6] = [
    (0.011, [0.11, 0.078, 1.35], [0.07, 0.058, 0.045]), // the chest
    (-0.004, [0.12, 0.0, 1.35], [0.06, 0.022, 0.08]),   // the breastbone
    (-0.004, [0.11, 0.09, 1.275], [0.06, 0.06, 0.028]), // under the chest
    (-0.006, [0.07, 0.14, 1.42], [0.04, 0.022, 0.04]),  // inside the shoulder
    (0.009, [-0.115, 0.085, 1.375], [0.06, 0.045, 0.06]), // the shoulder blade
    (-0.007, [-0.115, 0.0, 1.28], [0.06, 0.03, 0.15]),  // the spine
];

const SLEEVE: [Ring; 4] = [
    [1.25, -0.005, -0.002, 0.062, 0.062, 0.056],
    [1.32, -0.005, -0.003, 0.061, 0.063, 0.057],
    [1.39, -0.005, 0.0, 0.063, 0.065, 0.059],
    [1.45, -0.005, -0.002, 0.06, 0.062, 0.055],
];

pub fn trunk(p: Vec3) -> f32 {
    let half = folded(p, 0.01);
    let body = column(p, &TRUNK, 0.34) - relief(half, &TRUNK_MUSCLES);
    let shoulders = carve(body, 1.542 - 0.25 * half.y - p.z, 0.045);
    blend(shoulders, neck(p) - 0.006, 0.012)
}

pub fn sleeve(p: Vec3) -> f32 {
    let q = in_arm(p);
    carve(column(q, &SLEEVE, 0.0), 1.486 - q.z, 0.06).max(SLEEVE_HEM - 0.03 - q.z)
}

pub fn shirt(p: Vec3) -> f32 {
    blend(trunk(p), sleeve(p), 0.014)
}

/// Positive past the hem, the cuffs and the neckline.
pub fn shirt_cut(p: Vec3) -> f32 {
    let hem = SHIRT_HEM + 0.5 * p.y * p.y + 0.08 * p.x - p.z;
    let cuff = (SLEEVE_HEM - in_arm(p).z).min(trunk(p) - 0.025);
    let neckline = p.z - (1.529 - 0.46 * p.x + 3.2 * p.y * p.y);
    hem.max(cuff).max(neckline)
}

const SHORTS_LEG: [Ring; 5] = [
    [0.63, 0.006, 0.004, 0.094, 0.092, 0.087],
    [0.72, 0.007, 0.003, 0.099, 0.097, 0.09],
    [0.81, 0.004, 0.0, 0.101, 0.104, 0.093],
    [0.89, 0.0, -0.005, 0.095, 0.108, 0.092],
    [1.0, 0.0, -0.02, 0.07, 0.08, 0.075],
];

pub fn shorts(p: Vec3) -> f32 {
    let half = folded(p, 0.006);
    let legs = column(in_leg(half), &SHORTS_LEG, 0.1);
    let seat = blend(legs, egg(p, [-0.003, 0.0, 0.94], [0.1, 0.15, 0.135]), 0.025)
        - 0.013 * mound(half, [-0.11, 0.07, 0.89], [0.06, 0.06, 0.06]);
    // Whatever the shirt covers stays well inside it.
    carve(seat, -(trunk(p) + 0.013 - 0.06 * ramp(0.93, 0.82, p.z)), 0.01)
}

pub fn shorts_cut(p: Vec3) -> f32 {
    (SHORTS_HEM - in_leg(p).z).max(p.z - 0.99)
}

/// Over a shin pad, and turned down at the top.
pub fn sock(q: Vec3) -> f32 {
    let pad = ramp(0.17, 0.2, q.z) * ramp(0.385, 0.355, q.z) * ramp(-0.005, 0.025, q.x);
    leg(q) - 0.003 - 0.005 * pad - 0.0022 * ramp(0.398, 0.406, q.z)
}

pub fn boot(q: Vec3) -> f32 {
    let heel = egg(q, [-0.018, 0.0, 0.045], [0.043, 0.034, 0.06]);
    let instep = rod(q, ([0.008, -0.002, 0.058], 0.035), ([0.125, -0.004, 0.024], 0.024));
    let forefoot = egg(q, [0.105, 0.002, 0.02], [0.08, 0.045, 0.025]);
    let toe = egg(q, [0.158, -0.006, 0.024], [0.05, 0.033, 0.018]);
    let upper = blend(blend(heel, instep, 0.015), blend(forefoot, toe, 0.01), 0.015);
    let arch = 0.007 * ramp(0.0, 0.03, q.x) * ramp(0.1, 0.05, q.x) + 0.007 * ramp(0.14, 0.21, q.x);
    let stud = |(x, y): (f32, f32)| rod(q.with_y(q.y.abs()), ([x, y, 0.012], 0.007), ([x, y, 0.001], 0.0045));
    let studs = [(-0.038, 0.014), (-0.005, 0.019), (0.09, 0.028), (0.125, 0.028), (0.162, 0.017)].map(stud);
    studs.into_iter().fold(carve(upper, q.z - 0.008 - arch, 0.004), f32::min)
}

/// Dips under the ankle bones.
pub fn boot_cut(q: Vec3) -> f32 {
    q.z - 0.072 - (7.0 * (q.x + 0.006).powi(2)).min(0.03)
}

/// In the space of the arm, like the flag.
pub fn card(q: Vec3) -> f32 {
    block(q, [0.02, -0.024, 0.7], [0.004, 0.038, 0.055], 0.003)
}

/// It hangs half furled, which suits an arm that is up or down.
pub fn flag(q: Vec3) -> f32 {
    let stick = rod(q, ([0.02, -0.02, 0.3], 0.008), ([0.02, -0.02, 0.83], 0.009));
    let furled = q + vec3(0.0, 0.014 * (q.x * 45.0 + q.z * 12.0).sin() * ramp(0.02, -0.06, q.x), 0.0);
    let width = 0.03 + 0.09 * ramp(0.66, 0.36, q.z);
    stick.min(block(furled, [0.02 - width, -0.02, 0.47], [width, 0.007, 0.17], 0.006))
}
