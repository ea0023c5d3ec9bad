//! A two-handed throw from behind the head.

use glam::vec3;

use super::super::action::Cue;
use super::super::curve::{Linear, envelope, keyed};

use super::super::pose::{Pose, arm};
use super::blend_arms;

/// Says how much the ball is in his hands. Tracking leaves it on the grass until it is thrown.
pub fn throw(cue: &Cue, secs: f32, pose: &mut Pose) -> f32 {
    let since = secs - cue.moment;
    let start = cue.start - cue.moment;
    let weight = envelope([start - 0.3, start + 0.15, 0.25, 0.8], since);
    let arms = [
        (-1.15, arm(0.45, 0.1, 0.3, 1.4)),
        (-0.6, arm(2.6, 0.12, 0.35, 1.1)),
        (-0.2, arm(2.85, 0.15, 0.35, 1.6)),
        (0.12, arm(2.0, -0.04, 0.3, 0.25)),
        (0.45, arm(1.2, 0.1, 0.3, 0.35)),
    ];
    let arch = keyed(&[(-0.8, 0.0), (-0.2, -1.0), (0.16, 0.8)], since);
    blend_arms(pose, 0, [keyed(&arms, since); 2], weight);
    pose.hips.y = pose.hips.y.mix(0.1 * arch, weight);
    pose.chest = pose.chest.mix(vec3(0.0, 0.36 * arch, 0.0), weight);
    pose.head = pose.head.mix(vec3(0.0, -0.3 * arch, 0.0), weight);
    pose.pelvis.z -= 0.03 * arch.abs() * weight;
    envelope([start - 0.2, start + 0.2, -0.02, 0.25], since)
}
