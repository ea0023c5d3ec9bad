//! Feeling: joy and despair after a goal, and gestures at a miss, a decision or a substitution.

use glam::{FloatExt, Vec3};

use super::super::action::{Action, Cue};
use super::super::curve::{Linear, ease, envelope, wave};
use super::super::manner;
use super::super::plan::Moment;
use super::super::pose::{Arm, Pose, SIDES, arm};
use super::blend_arms;
use crate::cast::chance;

const ON_HEAD: Arm = arm(2.4, 0.75, 1.15, 2.0);

pub fn gesture(cue: &Cue, secs: f32, now: &Moment<'_>, pose: &mut Pose) {
    let weight = envelope([cue.start, cue.start + 0.4, cue.end - 0.3, cue.end + 0.4], secs)
        * ease(6.0, 4.0, now.body.vel.length());
    let shake = wave(now.t, 0.7 + 0.3 * chance(now.look.seed, 34), 0.0);
    let (arms, pitch, shout) = match cue.action {
        Action::Appeal => ([arm(2.7, 0.4, 0.1, 0.4), pose.arms[1 - cue.side]], 0.0, 0.8),
        Action::Protest => {
            let arms = [
                arm(0.6 + 0.15 * shake, 0.6, -0.7, 1.2 + 0.2 * shake),
                arm(0.15, 0.6, -0.8, 0.8 + 0.1 * shake),
            ];
            (arms, 0.0, 0.6 + 0.3 * shake)
        }
        Action::Greet => {
            ([arm(1.25 + 0.25 * ease(0.25, 0.0, (secs - cue.moment).abs()), 0.2, 0.0, 1.1); 2], 0.0, 0.2)
        }
        _ => ([ON_HEAD; 2], -0.3, 0.5),
    };
    blend_arms(pose, cue.side, arms, weight);
    pose.head.y = pose.head.y.lerp(pitch, weight);
    pose.chest.y = pose.chest.y.lerp(0.3 * pitch, weight);
    pose.shout = pose.shout.lerp(shout, weight);
}

pub fn celebrate(cue: &Cue, secs: f32, now: &Moment<'_>, pose: &mut Pose) {
    let weight = envelope([cue.start, cue.start + 0.45, cue.end - 0.2, cue.end + 0.45], secs);
    let habit = chance(now.look.seed, 30);
    let pump = wave(now.t, 0.5 + 0.3 * chance(now.look.seed, 33), habit * 7.0);
    let running = ease(1.5, 3.5, now.body.vel.length());
    let sign = SIDES[cue.side];
    // The fists go one after the other.
    let after = wave(now.t, 0.5 + 0.3 * chance(now.look.seed, 33), habit * 7.0 - 0.2);
    let both_fists = [
        arm(2.65 + 0.2 * pump, 0.45, 0.2, 0.7 - 0.5 * pump),
        arm(2.2 + 0.25 * after, 0.8, 0.0, 1.25 - 0.45 * after),
    ];
    let clenched = pose.arms[1 - cue.side].mix(arm(-0.35, 0.5, 0.2, 1.7), 1.0 - 0.6 * running);
    let one_fist = [arm(2.45 + 0.35 * pump, 0.4, 0.2, 0.95 - 0.7 * pump), clenched];
    let applause = [arm(1.9, 0.1 + 0.12 * wave(now.t, 0.36, habit), 0.75, 1.1); 2];
    let is_scorer = cue.action == Action::Celebrate;
    let arms = match habit {
        ..0.45 => both_fists,
        ..0.75 if is_scorer => both_fists,
        ..0.75 => one_fist,
        _ if is_scorer => one_fist,
        _ => applause,
    };
    blend_arms(pose, cue.side, arms, weight);
    // The trunk bends away from the higher arm, and twists with each punch.
    let mut bend = Vec3::new(0.16 + 0.06 * pump, 0.0, -0.2 - 0.12 * pump) * sign;
    if is_scorer && (0.3..0.75).contains(&habit) {
        // He runs with his arms swept back like wings, and banks.
        let wings = [arm(1.6, 1.25, 0.1, 0.65), arm(-0.7, 0.9, 0.0, 0.75)];
        blend_arms(pose, cue.side, wings, weight * running);
        bend = bend.lerp(Vec3::X * (0.2 * sign + 0.16 * wave(now.t, 2.4, habit)), running);
    }
    pose.hips.x += 0.5 * bend.x * weight * running;
    pose.chest += bend * weight;
    pose.chest.y = pose.chest.y.lerp(-0.28 + 0.16 * running, weight);
    pose.head.x -= 0.6 * bend.x * weight;
    pose.head.y = pose.head.y.lerp(-0.2, weight);
    pose.head.z *= 1.0 - weight;
    pose.shout = pose.shout.lerp(0.8 + 0.2 * wave(now.t, 1.3, habit), weight);
    let mut embracing = *pose;
    manner::embrace(&mut embracing, now);
    *pose = pose.mix(embracing, weight);
    if is_scorer || habit < 0.3 {
        let hop = weight
            * (1.0 - now.body.posture.company.friend.length()).max(0.0)
            * ease(1.2, 0.4, now.body.vel.length());
        let aloft = pump.max(0.0) * hop;
        pose.pelvis.z += 0.1 * pump.min(0.0) * hop;
        pose.legs.iter_mut().for_each(|leg| leg.pitch += 0.6 * aloft);
        pose.rise(0.2 * aloft);
    }
}

pub fn despair(cue: &Cue, secs: f32, now: &Moment<'_>, pose: &mut Pose) {
    let weight = envelope([cue.start, cue.start + 0.8, cue.end - 0.3, cue.end + 0.6], secs);
    let standing = weight * ease(2.8, 1.6, now.body.vel.length());
    match chance(now.look.seed, 31) {
        ..0.3 => blend_arms(pose, 0, [ON_HEAD; 2], standing),
        ..0.7 => blend_arms(pose, 0, [Arm::ON_HIP; 2], standing),
        _ => pose.chest.y += 0.12 * standing,
    }
    pose.head.y = pose.head.y.lerp(0.45, weight);
    pose.head.z *= 1.0 - weight;
}
