//! Throws. Each says how much the ball is in either hand, since tracking leaves it on the grass until it flies.

use glam::{Vec2, vec3};

use super::super::action::Cue;
use super::super::curve::{Linear, ease, envelope, keyed};
use super::super::plan::Moment;
use super::super::pose::{Pose, SIDES, arm};
use super::blend_arms;

pub fn throw_in(cue: &Cue, secs: f32, now: &Moment<'_>, pose: &mut Pose) -> Vec2 {
    let since = secs - cue.moment;
    let start = cue.start - cue.moment;
    let weight = envelope([start - 0.3, start + 0.15, 0.25, 0.8], since);
    let arms = [
        (-1.15, arm(0.45, 0.1, 0.3, 1.4).mix(pose.arms[0], now.body.posture.hold)),
        (-0.6, arm(2.6, 0.12, 0.35, 1.1)),
        (-0.2, arm(2.85, 0.15, 0.35, 1.6)),
        (0.12, arm(2.0, -0.04, 0.3, 0.25)),
        (0.45, arm(1.2, 0.1, 0.3, 0.35)),
    ];
    let arch = keyed(&[(-0.8, 0.0), (-0.2, -1.0), (0.16, 0.8)], since);
    blend_arms(pose, 0, [keyed(&arms, since); 2], weight);
    // His knees and hips go forward under the arch, and back as he folds.
    pose.hips.y = pose.hips.y.mix(0.2 * arch, weight);
    pose.chest = pose.chest.mix(vec3(0.0, 0.42 * arch, 0.1 * arch * SIDES[cue.side]), weight);
    pose.head = pose.head.mix(vec3(0.0, -0.42 * arch, 0.0), weight);
    pose.pelvis += vec3(-0.07 * arch, 0.0, -0.06 * arch.abs()) * weight;
    // He picks up a ball that is still on the grass.
    let to_ball = now.body.posture.to_ball;
    let is_down = ease(0.6, 0.3, to_ball.z) * ease(1.5, 1.3, to_ball.truncate().length());
    let stoop = is_down * envelope([start - 0.65, start - 0.2, start - 0.15, start + 0.4], since);
    pose.pelvis += vec3(-0.14, 0.0, -0.3) * stoop;
    pose.hips.y += 0.95 * stoop;
    pose.chest.y += 0.35 * stoop;
    blend_arms(pose, 0, [arm(1.35, 0.08, 0.3, 0.3); 2], stoop);
    Vec2::splat(0.5) * envelope([start - 0.2, start + 0.2, -0.02, 0.25], since)
}

/// A keeper bowls it, side on, with the other arm pointing the way.
pub fn overarm(cue: &Cue, secs: f32, pose: &mut Pose) -> Vec2 {
    let since = secs - cue.moment;
    let weight = envelope([-1.1, -0.7, 0.25, 0.8], since);
    let bowling = [
        (-0.9, arm(0.5, 0.3, 0.3, 1.5)),
        (-0.5, arm(2.2, 1.1, 0.0, 1.6)),
        (-0.18, arm(3.5, 0.45, 0.2, 0.5)),
        (0.25, arm(0.8, 0.0, 0.4, 0.3)),
    ];
    let pointing =
        [(-0.9, arm(0.5, 0.1, 0.4, 1.3)), (-0.3, arm(1.5, 0.7, 0.2, 0.25)), (0.2, arm(-0.4, 0.35, 0.2, 0.9))];
    let whip = keyed(&[(-0.9, 0.0), (-0.22, -1.0), (0.2, 0.9)], since);
    blend_arms(pose, cue.side, [keyed(&bowling, since), keyed(&pointing, since)], weight);
    let twist = -SIDES[cue.side] * whip;
    pose.chest = pose.chest.mix(vec3(0.0, 0.1 + 0.35 * whip, 0.7 * twist), weight);
    pose.head = pose.head.mix(vec3(0.0, -0.3 * whip, -0.65 * twist), weight);
    pose.pelvis.z -= 0.05 * whip.abs() * weight;
    Vec2::AXES[cue.side] * envelope([-1.1, -0.8, -0.04, 0.12], since)
}
