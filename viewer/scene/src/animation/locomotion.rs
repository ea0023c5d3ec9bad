//! The body over its feet: standing, walking, running, sprinting, dribbling, and a keeper's crouch.
//!
//! The amounts here were tuned by eye on strips of consecutive frames.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec2, Vec3};
use touchline_model::BALL_RADIUS;

use super::curve::{Linear, ease, envelope, lookup, soft_min, wander, wave};
use super::manner;
use super::plan::Moment;
use super::pose::{Arm, LEG_REACH, Leg, Pose, SIDES, arm};
use crate::cast::chance;

const GRAVITY: f32 = 9.81;
const MAX_LEAN: f32 = 0.44;
const ARM_SWING: [(f32, f32); 6] = [(0.1, 0.0), (1.4, 0.3), (2.7, 0.48), (5.0, 0.78), (7.0, 0.9), (9.0, 1.0)];

pub fn pose(now: &Moment<'_>) -> Pose {
    let posture = now.body.posture;
    let vel = now.root.local_direction(now.body.vel);
    let (speed, run) = (vel.length(), posture.run);
    let (moving, sprint) = (ease(0.1, 0.9, speed), ease(4.0, 7.5, speed));
    // `stride` is 1 with the left leg furthest back, and `support` is 1 over the left foot.
    let (stride, support) = (TAU * (now.phase + 0.03 * run)).sin_cos();
    let stride = stride * (vel.x / speed.max(0.3));
    let bounce = (2.0 * TAU * (now.phase - 0.01)).cos();
    let style = chance(now.look.seed, 20) - 0.5;

    let push = now.root.local_direction(posture.acceleration) / GRAVITY;
    let lean = (push * 0.55 + Vec2::X * vel.x.max(0.0) * 0.03).clamp_length_max(MAX_LEAN);
    let crouch = 0.13 * posture.ready
        + 0.03 * posture.dribble
        + 0.045 * ease(0.5, 2.0, vel.y.abs() + (-vel.x).max(0.0))
        + (0.07 * posture.company.jockey.max(posture.cut).max(0.6 * posture.company.rival.length()))
            * (1.0 - sprint);
    // Nobody holds one angle for long, and near the ball he hunches over it.
    let mood = wander(now.t, 1.4, now.look.seed, 24);
    let stoop = 0.16 * (chance(now.look.seed, 25) - 0.65)
        + moving
            * (0.06 * mood * (1.0 + run)
                + posture.alert * (1.0 - sprint) * (0.32 - 0.16 * run) * ease(-0.5, 0.9, mood));
    let shift = wave(now.t, 6.5 + 3.0 * style, style) * (1.0 - moving);
    let breath = wave(now.t, 2.6, style) * (1.0 - moving);
    let hips = Vec3::new(
        -lean.y * 0.8 + support * moving * 0.045 + 0.03 * shift,
        lean.x * 0.75 - 0.02 * run + 2.2 * crouch + 0.6 * stoop,
        stride * moving * (0.1 + 0.05 * sprint),
    );
    let chest = Vec3::new(
        -lean.y * 0.2 - support * moving * 0.06 - 0.045 * shift,
        0.03 + lean.x * 0.3
            + 0.6 * stoop
            + 0.012 * breath
            + 0.1 * posture.dribble
            + 0.6 * crouch
            + 0.015 * bounce * run,
        -stride * moving * (0.19 + 0.14 * run + 0.1 * sprint) + 0.24 * posture.gaze.x,
    );
    let gaze = Vec3::new(0.0, posture.gaze.y * 0.8, posture.gaze.x * (1.0 - 0.3 * sprint));
    let height = 0.966.lerp(0.938 - 0.018 * sprint - (0.034 - 0.008 * sprint) * bounce, run) - crouch;
    let sway = support * moving * 0.018 * (1.0 - 0.6 * run) + 0.028 * shift;
    let mut pose = Pose {
        pelvis: Vec3::new(-0.5 * crouch, sway, height),
        hips,
        chest,
        head: gaze - (hips + chest) * Vec3::new(0.7, 0.8, 1.0),
        shout: 0.2 * sprint,
        arms: [0, 1].map(|side| swinging_arm(now, side, stride * SIDES[side], speed, style)),
        legs: now.feet.map(|foot| Leg {
            ankle: now.root.local(foot.ankle),
            pitch: foot.pitch,
            yaw: foot.yaw - now.root.yaw,
            relax: foot.relax,
        }),
    };
    manner::add(&mut pose, now);
    touch_the_ball(&mut pose, now);
    keep_feet_apart(&mut pose, now);
    keep_feet_in_reach(&mut pose, now);
    if posture.hold > 0.0 {
        let holding = pose.arms_around(in_front(now.ball()));
        pose.arms = [0, 1].map(|side| pose.arms[side].mix(holding[side], posture.hold));
    }
    pose
}

/// The nearest place to a point that hands can go without passing through the body.
pub fn in_front(point: Vec3) -> Vec3 {
    let clearance = 0.3.lerp(-0.2, ease(1.7, 2.0, point.z));
    Vec3::new(point.x.max(clearance), point.y.clamp(-0.7, 0.7), point.z)
}

/// `forward` goes from −1 to 1 as the arm swings from back to front.
fn swinging_arm(now: &Moment<'_>, side: usize, forward: f32, speed: f32, style: f32) -> Arm {
    let posture = now.body.posture;
    let reach = lookup(&ARM_SWING, speed) * (0.8 + 0.4 * chance(now.look.seed, 19));
    let swing = forward * reach;
    let walking =
        arm(swing - 0.05, 0.15 + 0.04 * style, 0.25, 0.28 + 0.1 * style + reach * 0.4 * (1.0 + forward));
    let running = arm(
        swing - 0.25 + 0.12 * reach,
        0.27 + 0.14 * style,
        0.36 + 0.2 * forward,
        1.5 + 0.5 * style + 0.36 * swing,
    );
    // At an easy jog the arms drop now and then, each in its own time.
    let slack = ease(
        0.1,
        0.7,
        wander(now.t, 1.5, now.look.seed, 26 + side as u32) + 0.8 * (chance(now.look.seed, 28) - 0.5),
    );
    let mut arm_now = walking.mix(running, posture.run * (1.0 - 0.9 * slack * ease(5.0, 3.5, speed)));
    arm_now.elbow += 0.5 * posture.alert * (1.0 - posture.run) + 0.2 * posture.run * (1.0 - slack);
    arm_now.spread += 0.12 * wander(now.t, 1.2, now.look.seed, 29).max(-0.3) * posture.run;
    arm_now = arm_now.mix(arm(0.2, 0.55, 0.3, 0.8), 0.7 * posture.company.jockey * ease(4.5, 2.5, speed));
    let sideways = ease(0.4, 1.6, now.root.local_direction(now.body.vel).y.abs());
    arm_now = arm_now.mix(arm(0.15, 0.32, 0.2, 0.9), 0.7 * sideways);
    arm_now.spread += 0.2 * posture.dribble + 0.3 * ease(1.5, 6.0, posture.acceleration.length());
    // Some rest their hands on their hips while play is far away.
    let inclination = ease(0.5, 0.65, wave(now.t, 31.0 + 12.0 * style, 9.0 * style) + 0.8 * style);
    arm_now = arm_now.mix(Arm::ON_HIP, inclination * posture.resting);
    arm_now.mix(arm(0.45, 0.42, -0.15, 1.05), posture.ready)
}

/// A dribbler's better foot reaches for the ball at the end of each swing.
fn touch_the_ball(pose: &mut Pose, now: &Moment<'_>) {
    let side = usize::from(!now.look.left_footed);
    let Some((lift, land)) = now.feet[side].swing else { return };
    let ball = now.ball();
    let is_playable =
        envelope([0.15, 0.35, 0.75, 1.1], ball.x) * ease(0.55, 0.3, ball.y.abs()) * ease(0.6, 0.3, ball.z);
    let timing = envelope([0.35, 0.72, 0.78, 1.0], (now.secs - lift) / (land - lift));
    let weight = now.body.posture.dribble * is_playable * timing * ease(0.3, 1.0, now.body.vel.length());
    let leg = &mut pose.legs[side];
    let touch = Vec3::new((ball.x - BALL_RADIUS - 0.16).min(0.5), ball.y, 0.19);
    *leg = leg.mix(Leg { ankle: touch, pitch: 0.35, yaw: 0.0, relax: 0.0 }, weight * 0.85);
}

/// For each foot: 0 on the grass, and 1 in the middle of its swing.
fn airborne(now: &Moment<'_>) -> [f32; 2] {
    now.feet.map(|foot| foot.swing.map_or(0.0, |(lift, land)| (PI * (now.secs - lift) / (land - lift)).sin()))
}

/// A swinging foot goes round the other, not through it.
fn keep_feet_apart(pose: &mut Pose, now: &Moment<'_>) {
    let gap = pose.legs[0].ankle - pose.legs[1].ankle;
    let overlap = -soft_min(gap.y - 0.1, 0.0, 0.04).max(-0.25) * ease(0.5, 0.15, gap.x.abs());
    let airborne = airborne(now);
    let freedom =
        [0, 1].map(|side| ease(0.0, 0.6, airborne[side]) * ease(0.002, 0.03, now.feet[side].clearance));
    for side in 0..2 {
        pose.legs[side].ankle.y += SIDES[side] * overlap * freedom[side] / (freedom[0] + freedom[1]).max(1.0);
    }
}

/// Lowers the pelvis before a planted leg overstretches, which is also what makes a walk rise and fall.
/// A foot in the air is pulled in instead.
pub fn keep_feet_in_reach(pose: &mut Pose, now: &Moment<'_>) {
    let airborne = airborne(now);
    let headroom = [0, 1].map(|side| {
        let to_ankle = pose.legs[side].ankle - pose.hip(side);
        let across = to_ankle.truncate().length_squared().min(0.66 * 0.66);
        to_ankle.z
            + (LEG_REACH * LEG_REACH - across).sqrt()
            + airborne[side] * (0.03 + 0.25 * now.body.posture.run)
    });
    pose.pelvis.z += soft_min(soft_min(headroom[0], headroom[1], 0.01), 0.0, 0.012);
    for (side, airborne) in airborne.into_iter().enumerate() {
        let (hip, leg) = (pose.hip(side), &mut pose.legs[side]);
        let slack = 0.02 * airborne * now.body.posture.run;
        leg.ankle = hip + (leg.ankle - hip).clamp_length_max(LEG_REACH - slack);
    }
}
