//! The head and neck, the eyes and the teeth. face.wgsl paints them by the same measurements.

use glam::{Quat, Vec3, vec3};

use crate::field::{Point, blend, carve, egg, folded, ramp, relief, rod};
use crate::skeleton::EYE;

pub const EYE_RADIUS: f32 = 0.0125;
/// Where the lips meet.
pub const MOUTH_HEIGHT: f32 = 1.6165;

/// The neck, and the slope from it to the shoulders, which the shirt lies on.
pub fn neck(p: Vec3) -> f32 {
    let p = folded(p, 0.004);
    let column = rod(p, ([-0.014, 0.0, 1.49], 0.064), ([-0.006, 0.0, 1.64], 0.057));
    let trapezius = rod(p, ([-0.034, 0.018, 1.548], 0.031), ([-0.018, 0.145, 1.463], 0.04));
    blend(column, trapezius, 0.025)
}

const FACE: [(f32, Point, Point); 9] = [
    (-0.003, [0.055, 0.066, 1.712], [0.022, 0.02, 0.018]), // the temple
    (0.0035, [0.055, 0.05, 1.622], [0.035, 0.025, 0.024]), // the cheek
    (0.0042, [0.082, 0.031, 1.648], [0.02, 0.014, 0.017]), // its apple
    (-0.0014, [0.09, 0.024, 1.636], [0.02, 0.004, 0.008]), // the line from nose to mouth
    (-0.0012, [0.084, 0.031, 1.623], [0.02, 0.004, 0.009]),
    (-0.0018, [0.088, 0.026, 1.6165], [0.02, 0.004, 0.004]), // the corner of the mouth
    (-0.0012, [0.102, 0.0, 1.631], [0.01, 0.0035, 0.007]),   // the groove over the lip
    (-0.0012, [0.095, 0.0, 1.601], [0.02, 0.018, 0.0045]),   // under the lip
    (-0.0012, [0.082, 0.026, 1.671], [0.02, 0.014, 0.0035]), // under the eye
];

pub fn head(whole: Vec3) -> f32 {
    let p = folded(whole, 0.0015);
    let mut d = egg(p, [-0.002, 0.0, 1.712], [0.097, 0.074, 0.081]);
    d = blend(d, egg(p, [0.038, 0.0, 1.724], [0.054, 0.057, 0.048]), 0.012);
    d = blend(d, egg(p, [0.03, 0.0, 1.652], [0.058, 0.061, 0.068]), 0.015);
    d = blend(d, egg(p, [-0.03, 0.0, 1.66], [0.052, 0.054, 0.05]), 0.02);
    let angle = ([0.008, 0.045, 1.613], 0.011);
    let jaw = rod(p, angle, ([0.074, 0.013, 1.582], 0.012)).min(rod(p, angle, ([0.002, 0.053, 1.66], 0.011)));
    d = blend(d, jaw, 0.02);
    d = blend(d, egg(p, [0.079, 0.0, 1.587], [0.013, 0.018, 0.014]), 0.012);
    d = blend(d, rod(p, ([0.06, 0.042, 1.665], 0.012), ([0.02, 0.055, 1.67], 0.007)), 0.016);
    d = blend(d, egg(p, [0.071, 0.0, 1.619], [0.026, 0.031, 0.031]), 0.014);
    d = blend(d, rod(p, ([0.084, 0.01, 1.7025], 0.009), ([0.069, 0.043, 1.703], 0.007)), 0.014);

    let cord = rod(p, ([-0.012, 0.044, 1.64], 0.013), ([0.035, 0.013, 1.49], 0.008));
    let throat = egg(p, [0.037, 0.0, 1.548], [0.012, 0.011, 0.017]);
    d = blend(d, blend(blend(neck(whole), cord, 0.012), throat, 0.012), 0.011);
    d = blend(d - relief(p, &FACE), ear(p), 0.004);
    if p.x < 0.02 {
        return d;
    }
    d = carve(d, egg(p, [0.096, 0.032, 1.686], [0.017, 0.02, 0.0105]), 0.011);
    d = blend(d, p.distance(EYE) - EYE_RADIUS - 0.0022, 0.005);
    d = carve(d, between_lids(p), 0.0012);
    d = blend(d, nose(p), 0.006);
    d = carve(d, egg(p, [0.1035, 0.0082, 1.6385], [0.0052, 0.0032, 0.0042]), 0.002);
    mouth(d, p)
}

/// An almond, higher toward the nose above and lower toward the temple below.
fn between_lids(p: Vec3) -> f32 {
    let q = p - EYE;
    let across = q.y / 0.0138;
    let arch = 1.0 - across * across;
    let (upper, lower) = (0.0047 * arch * (1.0 - 0.25 * across), -0.0045 * arch * (1.0 + 0.2 * across));
    let height = q.z - 0.0007 * across;
    (height - upper).max(lower - height).max(0.002 - q.x).max(q.y.abs() - 0.0138).max(q.length() - 0.019)
}

fn nose(p: Vec3) -> f32 {
    let bridge = rod(p, ([0.0885, 0.0, 1.691], 0.0055), ([0.1085, 0.0, 1.656], 0.0068));
    let flank = rod(p, ([0.084, 0.004, 1.68], 0.005), ([0.094, 0.007, 1.653], 0.008));
    let tip = egg(p, [0.1085, 0.0, 1.6505], [0.0095, 0.0092, 0.0085]);
    let wing = egg(p, [0.0985, 0.0118, 1.646], [0.009, 0.0066, 0.0066]);
    let base = rod(p, ([0.108, 0.0, 1.6445], 0.0035), ([0.098, 0.0, 1.641], 0.0035));
    blend(blend(blend(blend(bridge, flank, 0.006), tip, 0.005), wing, 0.003), base, 0.003)
}

/// The lips are a little apart, with a hollow behind them, so that the jaw can open them.
fn mouth(face: f32, p: Vec3) -> f32 {
    let curved = p + Vec3::X * 19.0 * p.y * p.y;
    let upper = egg(curved, [0.096, 0.0, MOUTH_HEIGHT + 0.004], [0.0072, 0.025, 0.0052]);
    let lower = egg(curved, [0.0945, 0.0, MOUTH_HEIGHT - 0.0052], [0.0078, 0.022, 0.0058]);
    let slit = ((p.z - MOUTH_HEIGHT).abs() - 0.0008).max(p.y - 0.0225).max(0.06 - p.x);
    let hollow = egg(curved, [0.066, 0.0, MOUTH_HEIGHT - 0.002], [0.025, 0.025, 0.015]);
    carve(carve(blend(face, upper.min(lower), 0.003), slit, 0.0015), hollow, 0.002)
}

fn ear(p: Vec3) -> f32 {
    if p.y < 0.05 {
        return 0.062 - p.y;
    }
    let turn = Quat::from_rotation_y(0.25) * Quat::from_rotation_z(0.42);
    let mut q = turn * (p - vec3(-0.009, 0.0755, 1.673));
    q.y -= 0.1 * q.z;
    q.x *= 1.0 + 0.45 * ramp(0.005, -0.03, q.z);
    let shell = blend(
        egg(q, [0.0; 3], [0.0165, 0.0058, 0.03]),
        egg(q, [0.006, -0.006, -0.002], [0.011, 0.008, 0.017]),
        0.004,
    );
    let dish = carve(shell, egg(q, [0.0, 0.006, 0.005], [0.0125, 0.0046, 0.0205]), 0.0015);
    carve(dish, egg(q, [0.004, 0.004, -0.004], [0.0062, 0.007, 0.009]), 0.002)
}

pub fn eye(p: Vec3) -> f32 {
    p.distance(EYE) - EYE_RADIUS
}

/// One arch of them, with its middle at `height`.
pub fn teeth(p: Vec3, height: f32) -> f32 {
    let front = 0.0905 + (height - MOUTH_HEIGHT).min(0.0) * 0.4;
    let depth = (p.x + 27.0 * p.y * p.y - front + 0.003).abs() - 0.0025;
    carve(depth.max(p.y.abs() - 0.023), 0.005 - (p.z - height).abs(), 0.002)
}
