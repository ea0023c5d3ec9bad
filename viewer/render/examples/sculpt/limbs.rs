//! The left arm and leg, each in its own space: hanging at rest, with y measured from its axis.

use glam::{Vec3, vec3};
use touchline_scene::Bone;

use crate::field::{Point, Ring, blend, block, carve, column, egg, relief, rod};
use crate::skeleton::Limb;

thread_local! {
    static LIMBS: [Limb; 2] = [Bone::LeftArm, Bone::LeftThigh].map(Limb::of);
}

fn within(limb: usize, p: Vec3) -> Vec3 {
    let Limb { pivot, spread } = LIMBS.with(|limbs| limbs[limb]);
    spread.conjugate() * (p.with_y(p.y.abs()) - pivot) + pivot.with_y(0.0)
}

/// From the bind pose to the space of the arm on that side.
pub fn in_arm(p: Vec3) -> Vec3 {
    within(0, p)
}

pub fn in_leg(p: Vec3) -> Vec3 {
    within(1, p)
}

const ARM: [Ring; 12] = [
    [0.86, -0.004, 0.0, 0.029, 0.029, 0.017],
    [0.89, -0.005, 0.0, 0.028, 0.028, 0.0195],
    [0.93, -0.005, 0.0, 0.031, 0.031, 0.024],
    [0.99, -0.004, 0.0, 0.039, 0.038, 0.032],
    [1.05, -0.003, 0.001, 0.047, 0.044, 0.04],
    [1.10, -0.003, 0.001, 0.048, 0.044, 0.044],
    [1.145, -0.006, 0.0, 0.039, 0.039, 0.041],
    [1.19, -0.005, 0.0, 0.042, 0.042, 0.039],
    [1.25, -0.004, 0.0, 0.051, 0.049, 0.042],
    [1.31, -0.005, 0.0, 0.053, 0.055, 0.045],
    [1.38, -0.005, 0.002, 0.055, 0.056, 0.05],
    [1.45, -0.005, 0.0, 0.056, 0.056, 0.052],
];

const ARM_MUSCLES: [(f32, Point, Point); 11] = [
    (0.006, [0.045, -0.005, 1.24], [0.03, 0.03, 0.045]), // biceps
    (-0.004, [0.0, 0.043, 1.215], [0.012, 0.02, 0.05]),  // the groove beside it
    (-0.004, [0.0, -0.043, 1.22], [0.012, 0.02, 0.06]),  // and inside
    (-0.005, [0.036, -0.008, 1.145], [0.02, 0.016, 0.018]), // the pit of the elbow
    (0.008, [-0.045, 0.0, 1.143], [0.02, 0.014, 0.017]), // its point
    (0.004, [-0.012, -0.042, 1.15], [0.012, 0.015, 0.013]), // its inner knob
    (0.007, [0.026, 0.03, 1.115], [0.022, 0.022, 0.055]), // brachioradialis
    (0.004, [0.0, -0.036, 1.07], [0.028, 0.02, 0.05]),   // flexors
    (-0.003, [-0.03, 0.022, 1.04], [0.01, 0.014, 0.08]), // the line of the ulna
    (-0.002, [0.004, 0.035, 1.04], [0.007, 0.02, 0.06]), // between the extensors
    (0.003, [-0.024, 0.012, 0.897], [0.01, 0.01, 0.01]), // the knob of the wrist
];

pub fn arm(q: Vec3) -> f32 {
    let flesh = column(q, &ARM, 0.1) - relief(q, &ARM_MUSCLES);
    let arm = carve(flesh, q.z - 0.862, 0.012).max(q.z - 1.45);
    if q.z > 0.96 { arm } else { blend(arm, hand(q), 0.012) }
}

/// Open, with the palm toward the body and the thumb forward.
fn hand(q: Vec3) -> f32 {
    let cupped = q + Vec3::Y * 3.5 * q.x * q.x;
    let narrowed = cupped.with_x((q.x + 0.002) * (1.0 + 3.6 * (q.z - 0.8).max(0.0)));
    let palm = block(narrowed, [0.0, 0.001, 0.835], [0.041, 0.0125, 0.05], 0.012);
    let heel = egg(q, [-0.02, -0.009, 0.845], [0.016, 0.012, 0.034]);
    let fingers = [(0.029, 0.94, 0.13), (0.009, 1.0, 0.02), (-0.011, 0.94, -0.09), (-0.03, 0.76, -0.22)];
    let finger = |(x, length, splay): (f32, f32, f32)| {
        let knuckle = vec3(x, 0.002 - 3.0 * x * x, 0.79 + 0.045 * (1.0 - length));
        let joint = |down: f32, inward: f32, radius: f32| {
            let place = knuckle + vec3(splay * down, -inward, -down) * length;
            (place.to_array(), radius * (0.6 + 0.4 * length))
        };
        let joints = [
            joint(-0.002, 0.0, 0.0112),
            joint(0.04, 0.003, 0.0095),
            joint(0.066, 0.008, 0.0083),
            joint(0.085, 0.014, 0.0072),
        ];
        joints.windows(2).map(|pair| rod(q, pair[0], pair[1])).fold(1.0, f32::min)
    };
    let thumb = [
        ([0.012, -0.007, 0.862], 0.017),
        ([0.04, -0.018, 0.832], 0.0125),
        ([0.058, -0.025, 0.806], 0.0105),
        ([0.072, -0.028, 0.786], 0.0085),
    ];
    let thumb = thumb.windows(2).map(|pair| rod(q, pair[0], pair[1])).fold(1.0, f32::min);
    let hand = blend(blend(palm, heel, 0.008), fingers.map(finger).into_iter().fold(1.0, f32::min), 0.006);
    blend(hand, thumb, 0.011)
}

const LEG: [Ring; 15] = [
    [0.04, 0.0, 0.0, 0.034, 0.036, 0.027],
    [0.08, -0.002, 0.0, 0.035, 0.034, 0.029],
    [0.13, -0.004, 0.0, 0.036, 0.035, 0.031],
    [0.20, -0.004, 0.0, 0.042, 0.041, 0.038],
    [0.27, -0.005, 0.001, 0.048, 0.054, 0.049],
    [0.33, -0.008, 0.002, 0.053, 0.068, 0.059],
    [0.38, -0.008, 0.002, 0.054, 0.071, 0.062],
    [0.43, -0.005, 0.001, 0.052, 0.063, 0.057],
    [0.47, -0.001, 0.0, 0.051, 0.053, 0.052],
    [0.51, 0.002, -0.001, 0.053, 0.053, 0.055],
    [0.56, 0.004, -0.001, 0.063, 0.06, 0.061],
    [0.62, 0.007, 0.001, 0.077, 0.071, 0.072],
    [0.70, 0.009, 0.003, 0.085, 0.079, 0.079],
    [0.78, 0.008, 0.003, 0.09, 0.087, 0.085],
    [0.86, 0.004, 0.002, 0.09, 0.094, 0.088],
];

const LEG_MUSCLES: [(f32, Point, Point); 18] = [
    (0.009, [0.054, 0.0, 0.52], [0.03, 0.021, 0.023]), // the kneecap
    (0.004, [0.05, 0.0, 0.47], [0.02, 0.011, 0.028]),  // its tendon
    (-0.004, [0.042, 0.028, 0.495], [0.02, 0.01, 0.018]), // the hollows beside that
    (-0.004, [0.042, -0.028, 0.495], [0.02, 0.01, 0.018]),
    (-0.005, [0.062, 0.006, 0.568], [0.02, 0.018, 0.026]), // the flat above the knee
    (0.013, [0.04, -0.042, 0.592], [0.032, 0.027, 0.038]), // vastus medialis
    (0.009, [0.036, 0.055, 0.645], [0.036, 0.028, 0.055]), // vastus lateralis
    (0.006, [0.088, 0.002, 0.7], [0.03, 0.026, 0.07]),     // rectus femoris
    (-0.006, [-0.014, 0.066, 0.6], [0.013, 0.025, 0.08]),  // the groove down the outside
    (-0.005, [0.005, -0.068, 0.64], [0.014, 0.025, 0.06]), // and the inside
    (-0.008, [-0.052, 0.0, 0.53], [0.025, 0.016, 0.045]),  // behind the knee
    (0.004, [-0.036, 0.036, 0.54], [0.012, 0.011, 0.05]),  // the hamstrings' tendons
    (0.004, [-0.04, -0.033, 0.54], [0.012, 0.012, 0.05]),
    (0.009, [-0.05, -0.034, 0.355], [0.03, 0.024, 0.05]), // the calf's two heads
    (0.005, [-0.05, 0.036, 0.38], [0.03, 0.022, 0.05]),
    (-0.004, [-0.024, 0.026, 0.12], [0.01, 0.016, 0.05]), // beside the Achilles tendon
    (-0.004, [-0.024, -0.026, 0.12], [0.01, 0.016, 0.05]),
    (0.005, [-0.002, 0.0, 0.092], [0.014, 0.06, 0.015]), // the ankle bones
];

pub fn leg(q: Vec3) -> f32 {
    column(q, &LEG, 0.05) - relief(q, &LEG_MUSCLES)
}
