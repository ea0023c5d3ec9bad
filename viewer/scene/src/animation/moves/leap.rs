//! Going up for the ball: headers, jumps and catches.

use glam::{FloatExt, Vec3, vec3};

use super::super::action::{Action, Cue};
use super::super::curve::{Linear, ease, envelope, keyed};
use super::super::locomotion::in_front;
use super::super::plan::Moment;
use super::super::pose::{Pose, SIDES, arm, leg};
use super::blend_arms;

const GRAVITY: f32 = 9.81;
const FOREHEAD_HEIGHT: f32 = 1.74;
const HIGHEST_LEAP: f32 = 0.7;
/// The highest ball that he can catch without jumping.
const STANDING_REACH: f32 = 2.05;

pub fn leap(cue: &Cue, secs: f32, now: &Moment<'_>, pose: &mut Pose) {
    let since = secs - cue.moment;
    let effort = envelope([-0.55, -0.2, 0.15, 0.55], since);
    if cue.action == Action::Jump {
        blend_arms(pose, cue.side, [arm(2.5, 0.4, 0.2, 0.5), arm(2.3, 0.5, 0.2, 0.7)], effort);
        pose.head.y = pose.head.y.lerp(-0.35, effort);
        return jump(pose, cue.side, since, 0.5);
    }
    let needed = cue.ball.map_or(0.35, |ball| ball.z / now.root.scale - FOREHEAD_HEIGHT);
    let nod = keyed(&[(-0.14, -1.0), (0.1, 1.0)], since);
    let stoop = ease(0.0, -0.5, needed);
    // He bends back like a bow with his elbows up, and folds through the ball as he drags them down.
    let sign = SIDES[cue.side];
    let hips = vec3(-0.16 * sign, 0.06 + 0.16 * nod + 0.5 * stoop, -0.2 * nod * sign);
    let chest = vec3((0.34 + 0.1 * nod) * sign, 0.5 * nod - 0.05, 0.55 * nod * sign);
    pose.hips = pose.hips.mix(hips, effort);
    pose.chest = pose.chest.mix(chest, effort);
    pose.head = pose.head.mix(vec3(0.0, 0.3 * nod - 0.2 - 0.4 * stoop, -0.2 * nod * sign), effort);
    pose.pelvis += vec3(-0.06 * nod, 0.05 * sign, -0.2 * stoop) * effort;
    // A hand above the head would look like handball.
    let raised = [arm(1.25, 1.1, 0.3, 1.2), arm(0.8, 1.05, 0.3, 1.3)];
    let dragged = [arm(0.6, 1.15, 0.3, 1.5), arm(-0.7, 0.85, 0.2, 1.1)];
    blend_arms(
        pose,
        cue.side,
        [0, 1].map(|arm| raised[arm].mix(dragged[arm], ease(-0.1, 0.14, since))),
        effort,
    );
    jump(pose, cue.side, since, needed.clamp(0.0, HIGHEST_LEAP));
}

pub fn challenge(cue: &Cue, secs: f32, pose: &mut Pose) {
    let since = secs - cue.moment;
    let effort = envelope([-0.55, -0.2, 0.15, 0.55], since);
    let arms = if cue.holds {
        [arm(0.32, 0.0, 1.05, 0.75); 2]
    } else {
        [arm(1.7, 0.8, 0.9, 1.5), arm(-0.3, 0.9, 0.3, 1.2)]
    };
    blend_arms(pose, cue.side, arms, effort);
    pose.head = pose.head.mix(if cue.holds { vec3(0.0, 0.3, 0.5) } else { vec3(0.0, -0.35, 0.0) }, effort);
    if !cue.holds {
        // He goes in shoulder first.
        let sign = SIDES[cue.side];
        pose.hips = pose.hips.mix(vec3(0.12 * sign, 0.1, -0.25 * sign), effort);
        pose.chest = pose.chest.mix(vec3(-0.3 * sign, -0.2, -0.35 * sign), effort);
    }
    jump(pose, cue.side, since, 0.32);
}

/// He arches back under it, and gives with it.
pub fn chest(cue: &Cue, secs: f32, pose: &mut Pose) {
    let since = secs - cue.moment;
    let (effort, arch) =
        (envelope([-0.5, -0.12, 0.15, 0.55], since), keyed(&[(0.0, 1.0), (0.35, 0.1)], since));
    pose.hips.y = pose.hips.y.lerp(-0.12 * arch, effort);
    pose.chest = pose.chest.mix(vec3(0.0, -0.4 * arch, 0.0), effort);
    pose.head = pose.head.mix(vec3(0.0, 0.55, 0.0), effort);
    pose.pelvis.z -= 0.05 * effort;
    blend_arms(pose, cue.side, [arm(0.45, 0.9, 0.2, 1.3), arm(-0.25, 0.7, 0.0, 0.9)], effort);
}

pub fn catch(cue: &Cue, secs: f32, now: &Moment<'_>, pose: &mut Pose) {
    let since = secs - cue.moment;
    let ball = cue
        .ball
        .map_or(vec3(0.45, 0.0, 1.4), |ball| now.root.local(ball + (now.body.vel * since).extend(0.0)));
    let ball = in_front(ball.min(Vec3::new(0.6, 1.0, 2.8)));
    let reaching = envelope([-0.45, -0.06, 0.08, 0.6], since);
    let stoop = ease(1.1, 0.1, ball.z) * reaching;
    pose.pelvis += vec3(-0.12, 0.0, 0.55 - pose.pelvis.z) * stoop;
    pose.hips.y = pose.hips.y.lerp(0.0, reaching) + 0.85 * stoop;
    pose.chest.y += 0.35 * stoop;
    pose.chest.x -= 0.5 * ball.y * reaching;
    pose.head.y = pose.head.y.lerp(-0.4 * ease(1.5, 2.2, ball.z) - 0.3 * stoop, reaching);
    jump(pose, cue.side, since, (ball.z - STANDING_REACH).clamp(0.0, HIGHEST_LEAP));
    let (out, gathered) = (pose.arms_around(ball), arm(0.35, 0.2, 0.55, 1.75));
    let arms = out.map(|out| out.mix(gathered, ease(0.05, 0.4, since)));
    blend_arms(pose, 0, arms, envelope([-0.4, -0.06, 0.5, 0.9], since));
}

/// A crouch, a jump under gravity that peaks at `height` when `since` is 0, and a landing.
pub fn jump(pose: &mut Pose, side: usize, since: f32, height: f32) {
    let commitment = ease(0.0, 0.2, height);
    if commitment == 0.0 {
        return;
    }
    let flight = (2.0 * height / GRAVITY).sqrt().max(0.12);
    let from_peak = since.abs();
    let gather = envelope([flight - 0.04, flight + 0.1, flight + 0.11, flight + 0.32], from_peak);
    let airborne = ease(flight + 0.06, flight * 0.3, from_peak) * commitment;
    // One knee drives up and the other heel trails, and they scissor as he comes down.
    let scissor = ease(-0.1, 0.25, since);
    let tucked = [
        leg(-0.14 + 0.3 * scissor, 0.2 * SIDES[side], 0.52 - 0.2 * scissor, 0.7, 1.0),
        leg(-0.46 + 0.1 * scissor, -0.26 * SIDES[side], 0.34 + 0.12 * scissor, 0.7, 1.0),
    ];
    pose.legs[side] = pose.legs[side].stepped_to(tucked[0], airborne);
    pose.legs[1 - side] = pose.legs[1 - side].stepped_to(tucked[1], airborne);
    pose.pelvis.z = pose.pelvis.z.lerp(0.97, airborne) - 0.13 * gather * commitment;
    pose.hips.y += 0.25 * gather * commitment;
    pose.rise(height * (1.0 - (from_peak / flight).powi(2)).max(0.0));
}
