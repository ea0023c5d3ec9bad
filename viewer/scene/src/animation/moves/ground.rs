//! Going to ground and getting up: falls, sliding tackles and a keeper's dive.

use glam::{FloatExt, Vec3, vec3};

use super::super::action::{Cue, GETTING_UP_SECS};
use super::super::curve::{Linear, ease, envelope, keyed};
use super::super::plan::Moment;
use super::super::pose::{Leg, Pose, SIDES, arm, leg};

const TRIPPING: Pose = Pose {
    pelvis: vec3(0.0, 0.0, 0.68),
    hips: vec3(-0.1, 0.9, 0.0),
    chest: vec3(0.0, 0.1, 0.0),
    head: vec3(0.0, -0.5, 0.0),
    shout: 0.0,
    arms: [arm(1.6, 0.45, 0.2, 0.4), arm(1.3, 0.6, 0.2, 0.5)],
    legs: [leg(-0.45, 0.12, 0.18, 0.9, 0.6), leg(-0.68, -0.12, 0.45, 1.2, 1.0)],
};
const SPRAWLED: Pose = Pose {
    pelvis: vec3(0.0, 0.0, 0.15),
    hips: vec3(-0.1, 1.52, 0.0),
    chest: vec3(0.0, -0.25, 0.0),
    head: vec3(0.0, -0.4, 0.2),
    shout: 0.7,
    arms: [arm(2.0, 0.5, 0.9, 1.3), arm(1.9, 0.6, 0.9, 1.4)],
    legs: [leg(-0.85, 0.17, 0.2, 1.5, 1.0), leg(-0.7, -0.14, 0.42, 1.5, 1.0)],
};
const LYING: Pose = Pose {
    head: vec3(0.0, 0.0, 0.5),
    legs: [leg(-0.87, 0.17, 0.15, 1.5, 1.0), leg(-0.85, -0.16, 0.17, 1.5, 1.0)],
    ..SPRAWLED
};
const ON_ALL_FOURS: Pose = Pose {
    pelvis: vec3(-0.15, 0.0, 0.49),
    hips: vec3(0.0, 1.25, 0.0),
    chest: vec3(0.0, 0.2, 0.0),
    head: vec3(0.0, -0.4, 0.0),
    shout: 0.0,
    arms: [arm(1.45, 0.15, 0.3, 0.35); 2],
    legs: [leg(-0.48, 0.13, 0.17, 1.1, 0.2), leg(-0.56, -0.13, 0.17, 1.1, 0.2)],
};
const RISING: Pose = Pose {
    pelvis: vec3(-0.12, 0.0, 0.6),
    hips: vec3(0.0, 0.6, 0.0),
    chest: vec3(0.0, 0.3, 0.0),
    head: vec3(0.0, -0.4, 0.0),
    shout: 0.0,
    arms: [arm(0.6, 0.25, 0.5, 1.0), arm(0.6, 0.3, 0.2, 0.4)],
    legs: [leg(0.15, 0.14, 0.08, 0.0, 0.0), leg(-0.45, -0.13, 0.16, 0.9, 0.0)],
};
const SLIDING: Pose = Pose {
    pelvis: vec3(0.0, 0.0, 0.18),
    hips: vec3(0.7, -0.95, -0.3),
    chest: vec3(-0.35, 0.4, 0.35),
    head: vec3(-0.3, 0.45, 0.0),
    shout: 0.4,
    arms: [arm(1.7, 0.95, 0.3, 0.9), arm(-0.6, 0.85, 0.0, 0.5)],
    legs: [leg(0.85, 0.12, 0.17, -0.3, 0.8), leg(0.14, 0.16, 0.12, 0.6, 1.0)],
};
const ON_HIS_KNEES: Pose = Pose {
    pelvis: vec3(0.0, 0.0, 0.45),
    hips: vec3(0.06, -0.32, 0.12),
    chest: vec3(-0.12, -0.38, -0.25),
    head: vec3(0.1, -0.1, 0.1),
    shout: 1.0,
    arms: [arm(2.2, 1.05, 0.0, 0.55), arm(-0.5, 1.0, -0.4, 0.5)],
    legs: [leg(-0.26, 0.22, 0.12, 1.5, 1.0), leg(-0.31, -0.2, 0.12, 1.5, 1.0)],
};
const SPRINGING: Pose = Pose {
    pelvis: vec3(0.0, 0.0, 0.74),
    hips: vec3(-0.4, 0.35, 0.0),
    chest: vec3(-0.15, 0.1, 0.0),
    head: vec3(0.3, -0.3, 0.0),
    shout: 0.0,
    arms: [arm(1.0, 0.6, 0.2, 1.0), arm(1.2, 0.1, 0.5, 1.2)],
    legs: [leg(0.0, 0.08, 0.08, 0.0, 0.0), leg(0.0, -0.5, 0.14, 0.5, 0.0)],
};
const ON_HIS_SIDE: Pose = Pose {
    pelvis: vec3(0.0, 0.25, 0.19),
    hips: vec3(-1.45, 0.1, 0.0),
    chest: vec3(0.12, 0.3, 0.0),
    head: vec3(0.3, 0.0, 0.0),
    shout: 0.0,
    arms: [arm(2.3, -0.05, 0.4, 0.6), arm(2.0, -0.25, 0.5, 0.8)],
    legs: [leg(-0.2, -0.48, 0.08, 0.5, 1.0), leg(0.02, -0.3, 0.34, 0.5, 1.0)],
};
const PROPPED: Pose = Pose {
    pelvis: vec3(-0.05, 0.15, 0.4),
    hips: vec3(-0.6, 0.6, 0.0),
    chest: vec3(0.0, 0.3, 0.0),
    head: vec3(0.3, -0.4, 0.0),
    shout: 0.0,
    arms: [arm(0.8, 0.5, 0.2, 0.3), arm(0.9, 0.1, 0.5, 1.1)],
    legs: [leg(-0.35, -0.1, 0.14, 1.0, 0.5), leg(0.1, -0.28, 0.08, 0.0, 0.0)],
};

pub fn fall(cue: &Cue, secs: f32, pose: &mut Pose) {
    let (start, up) = (cue.start, cue.end - GETTING_UP_SECS);
    let landing = ease(0.1, 0.5, secs - start);
    let keys = [
        (start + 0.5, TRIPPING.mix(SPRAWLED, landing)),
        (start + 0.85, LYING),
        (up, LYING),
        (up + 0.35, ON_ALL_FOURS),
        (up + 0.7, RISING),
    ];
    take_over(
        pose,
        keyed(&keys, secs).led_by(cue.side),
        envelope([start - 0.05, start + 0.3, up + 0.6, cue.end + 0.1], secs),
    );
}

pub fn slide(cue: &Cue, secs: f32, pose: &mut Pose) {
    let since = secs - cue.moment;
    let keys = [(0.2, SLIDING), (0.55, RISING)];
    take_over(pose, keyed(&keys, since).led_by(cue.side), envelope([-0.36, -0.02, 0.45, 0.85], since));
}

pub fn knee_slide(cue: &Cue, secs: f32, pose: &mut Pose) {
    let up = cue.end - GETTING_UP_SECS;
    let fists = [arm(0.7, 0.55, 0.2, 2.0), arm(0.15, 0.65, 0.2, 1.8)];
    let pumping = Pose { hips: Vec3::ZERO, chest: vec3(0.05, 0.1, 0.15), arms: fists, ..ON_HIS_KNEES };
    let keys =
        [(cue.moment + 1.0, ON_HIS_KNEES), (cue.moment + 1.5, pumping), (up, pumping), (up + 0.6, RISING)];
    take_over(
        pose,
        keyed(&keys, secs).led_by(cue.side),
        envelope([cue.start, cue.start + 0.45, up + 0.5, cue.end + 0.1], secs),
    );
}

/// He keeps his feet, but is knocked off his line and throws out his arms. He hurdles a man who slides in.
pub fn stumble(cue: &Cue, secs: f32, now: &Moment<'_>, pose: &mut Pose) {
    let weight = envelope([-0.15, 0.15, 0.3, 0.85], secs - cue.moment);
    let away = -now.root.local_direction(cue.toward);
    let (sign, flail) = (SIDES[cue.side], ease(0.0, 0.5, secs - cue.moment));
    pose.hips += vec3(-0.22 * away.y, 0.16, -0.2 * sign) * weight;
    pose.chest += vec3(-0.2 * away.y - 0.15 * sign, 0.1 + 0.15 * away.x, 0.5 * sign) * weight;
    pose.head.y -= 0.25 * weight;
    pose.pelvis.z -= 0.05 * weight;
    let thrown = [arm(-0.6, 1.0, 0.1, 0.9), arm(1.8, 0.95, 0.5, 1.0)];
    let catching = [arm(0.3, 1.15, 0.3, 0.7), arm(0.9, 0.6, 0.5, 0.8)];
    super::blend_arms(pose, cue.side, [0, 1].map(|arm| thrown[arm].mix(catching[arm], flail)), weight);
    if cue.slides {
        super::leap::jump(pose, cue.side, secs - cue.moment - 0.2, 0.24);
    }
}

/// He drops, turns his shoulder to a shot and sticks out a leg.
pub fn block(cue: &Cue, secs: f32, now: &Moment<'_>, pose: &mut Pose) {
    let (since, sign) = (secs - cue.moment, SIDES[cue.side]);
    let weight = envelope([-0.4, -0.02, 0.15, 0.65], since);
    pose.pelvis += vec3(-0.04, -0.05 * sign, -0.13) * weight * ease(0.75, 0.9, pose.pelvis.z);
    pose.hips = pose.hips.mix(vec3(0.22 * sign, 0.25, -0.2 * sign), weight);
    pose.chest = pose.chest.mix(vec3(-0.22 * sign, 0.2, -0.4 * sign), weight);
    pose.head = pose.head.mix(vec3(0.0, -0.1, 0.25 * sign), weight);
    super::blend_arms(pose, cue.side, [arm(0.35, 0.3, 0.8, 1.4), arm(-0.45, 0.7, 0.2, 1.1)], weight);
    let out = Leg { yaw: 0.9 * sign, ..leg(0.28, 0.62 * sign, 0.24, -0.1, 0.0) };
    let reach = envelope([-0.25, 0.02, 0.12, 0.45], since) * ease(4.0, 2.5, now.body.vel.length());
    pose.legs[cue.side] = pose.legs[cue.side].stepped_to(out, reach);
}

pub fn dive(cue: &Cue, secs: f32, now: &Moment<'_>, pose: &mut Pose) {
    let (since, up) = (secs - cue.moment, cue.end - cue.moment - GETTING_UP_SECS);
    let ball = cue.ball.map_or(vec3(0.25, SIDES[cue.side], 1.0), |ball| now.root.local(ball));
    let stretched = stretched_to(ball.z);
    let dropping = ((since - 0.02) / 0.2.lerp(0.42, ease(0.3, 2.2, ball.z))).clamp(0.0, 1.0);
    let flying = SPRINGING.mix(stretched, ease(-0.3, 0.0, since)).mix(ON_HIS_SIDE, ease(0.0, 1.0, dropping));
    let keys = [(up, flying), (up + 0.4, PROPPED), (up + 0.7, RISING)];
    let mut diving = keyed(&keys, since).led_by(cue.side);
    let hands = diving.arms_around(Vec3::new(
        ball.x.clamp(0.15, 0.6),
        SIDES[cue.side] * ball.y.abs().max(0.8),
        ball.z,
    ));
    diving.arms =
        [0, 1].map(|side| diving.arms[side].mix(hands[side], envelope([-0.25, -0.03, 0.03, 0.3], since)));
    if cue.holds {
        let cradling = arm(0.9, 0.05, 0.45, 1.6);
        diving.arms = diving.arms.map(|arm| arm.mix(cradling, ease(0.1, 0.6, since)));
    }
    take_over(pose, diving, envelope([-0.55, -0.28, up + 0.6, up + GETTING_UP_SECS + 0.1], since));
}

fn take_over(pose: &mut Pose, with: Pose, weight: f32) {
    if weight > 0.0 {
        *pose = pose.stepped_to(with, weight);
        let before = *pose;
        pose.clear_the_grass();
        *pose = before.mix(*pose, ease(0.0, 0.1, weight));
    }
}

/// At full stretch to the left, for a ball at this height.
fn stretched_to(height: f32) -> Pose {
    let high = (height / 2.4).clamp(0.0, 1.0);
    let (roll, lift) = (1.55.lerp(0.8, high * high), 0.24.lerp(1.45, high));
    let feet =
        |length: f32, raised: f32| (-length * roll.sin(), (lift - length * roll.cos() + raised).max(0.1));
    let (lower, upper) = (feet(0.8, -0.16), feet(0.4, 0.2));
    Pose {
        pelvis: vec3(0.0, 0.0, lift),
        hips: vec3(-roll + 0.22, 0.3, 0.0),
        chest: vec3(-0.45, -0.25, 0.3),
        head: vec3(0.35, -0.35, 0.2),
        shout: 0.4,
        arms: [arm(2.8, 0.05, 0.4, 0.25), arm(2.7, -0.15, 0.4, 0.35)],
        legs: [leg(-0.3, lower.0, lower.1, 0.6, 1.0), leg(-0.16, upper.0, upper.1, 0.6, 1.0)],
    }
}
