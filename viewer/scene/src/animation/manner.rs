//! What someone does with his upper body between actions: looking about, calling, holding a rival off, hugging.
//!
//! The amounts here were tuned by eye, and against the spread of measured footballers' angles.

use glam::{FloatExt, Vec2, Vec3};

use super::curve::{Linear, ease, wander, wave};
use super::plan::Moment;
use super::pose::{Arm, Pose, SIDES, arm};
use crate::cast::chance;

pub fn add(pose: &mut Pose, now: &Moment<'_>) {
    let (posture, company) = (now.body.posture, now.body.posture.company);
    let (seed, speed) = (now.look.seed, now.body.vel.length());
    let at_ease = (1.0 - posture.dribble) * (1.0 - posture.hold) * (1.0 - posture.ready);

    // A glance over one shoulder and then the other, every few seconds.
    let glance = wander(now.t, 1.1, seed, 40);
    let scan =
        glance.signum() * ease(0.45, 0.8, glance.abs()) * company.live * at_ease * (1.0 - company.jockey);
    let turned = (pose.head.z + scan).clamp(-1.15, 1.15) - pose.head.z;
    pose.head.z += turned * scan.abs();
    pose.chest.z += 0.25 * scan + 0.16 * wander(now.t, 1.7, seed, 41) * company.live * at_ease;

    let urge = ease(0.55, 0.8, wander(now.t, 1.6, seed, 42)) * company.free * ease(6.0, 4.5, speed) * at_ease;
    let side = usize::from(chance(seed, 43) < 0.6);
    let gesture = if chance(seed, 44) < 0.5 { arm(2.6, 0.45, 0.2, 0.35) } else { arm(1.15, 0.55, 0.0, 0.15) };
    pose.arms[side] = pose.arms[side].mix(gesture, urge);
    pose.shout = pose.shout.max(0.6 * urge);

    hold_off(pose, now);
    embrace(pose, now);
    let wall = company.wall * ease(0.9, 0.4, speed);
    let guarding = [arm(0.32, 0.0, 1.05, 0.75), arm(0.3, 0.02, 1.0, 0.8)];
    pose.arms = [0, 1].map(|side| pose.arms[side].mix(guarding[side], wall));
}

/// The nearer arm goes out to a rival, and he leans on him.
fn hold_off(pose: &mut Pose, now: &Moment<'_>) {
    let (posture, seed) = (now.body.posture, now.look.seed);
    let rival = now.root.local_direction(posture.company.rival) * (1.0 - posture.hold);
    let (wrestle, shove) = (posture.company.wrestle, wander(now.t, 0.55, seed, 45));
    for (side, sign) in SIDES.into_iter().enumerate() {
        let outward = rival.y * sign;
        // In front he takes hold with a bent arm; beside or behind him it is a bar across the other's chest.
        let (holding, barring) = (
            arm(0.8 + 0.2 * shove, 0.2, 0.45, 0.85 - 0.3 * shove),
            arm(0.15 + 0.9 * rival.x, 1.0, 0.5, 0.75),
        );
        let is_holding_arm = wrestle.max(ease(-0.25, 0.15, outward));
        pose.arms[side] = pose.arms[side]
            .mix(holding, ease(0.3, 0.8, rival.x) * is_holding_arm * (1.0 - posture.dribble))
            .mix(
                barring,
                0.9 * ease(0.2, 0.7, outward + 0.6 * (-rival.x).max(0.0) * ease(-0.4, 0.0, outward)),
            );
    }
    // He leads with the near shoulder, and keeps his head level.
    let lean = rival * (0.13 + 0.08 * shove * wrestle);
    let twist = 0.25 * shove * wrestle * rival.length() - 0.25 * rival.y;
    pose.chest += Vec3::new(-lean.y, lean.x + 0.08 * rival.length(), twist);
    pose.hips.x -= lean.y;
    pose.head += Vec3::new(1.4 * lean.y, -0.08 * rival.length(), -twist);
}

pub fn embrace(pose: &mut Pose, now: &Moment<'_>) {
    let friend =
        now.root.local_direction(now.body.posture.company.friend) * ease(2.4, 1.2, now.body.vel.length());
    let pat = 0.08 * wave(now.t, 0.45 + 0.2 * chance(now.look.seed, 46), 0.0);
    for (side, sign) in SIDES.into_iter().enumerate() {
        // One arm goes over the other's shoulder, and one under it.
        let round: Arm = arm([1.55, 1.0][side] + pat, 0.42, 1.15, 0.95);
        let over_shoulders = arm(0.3, 1.5, -0.3, 0.55 + pat);
        pose.arms[side] = pose.arms[side]
            .mix(round, ease(0.2, 0.65, friend.x))
            .mix(over_shoulders, ease(0.45, 0.85, friend.dot(Vec2::Y * sign)));
    }
    let facing = ease(0.2, 0.65, friend.x);
    pose.chest.y = pose.chest.y.lerp(0.1, facing);
    pose.head = pose.head.lerp(Vec3::new(0.25, 0.1, 0.45), facing);
}
