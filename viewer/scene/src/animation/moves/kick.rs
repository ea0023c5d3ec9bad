//! A foot swung through the ball while the other stands beside it: passes, shots and standing tackles.

use glam::{FloatExt, Vec2, Vec3};
use touchline_model::BALL_RADIUS;

use super::super::action::{Action, Cue};
use super::super::curve::{Linear, ease, envelope, hermite, keyed, soft_min};
use super::super::locomotion::keep_feet_in_reach;
use super::super::plan::Moment;
use super::super::pose::{Leg, Pose, SIDES, arm};
use super::blend_arms;

pub fn kick(cue: &Cue, secs: f32, now: &Moment<'_>, pose: &mut Pose) {
    let since = secs - cue.moment;
    let (side, sign) = (cue.side, SIDES[cue.side]);
    let power: f32 = match cue.action {
        Action::Shoot => 1.0,
        // A short ball that leaves steeply is chipped, with a stab.
        Action::Kick | Action::Pass if cue.is_lofted => 0.5,
        Action::Kick => 0.85,
        Action::Trap => 0.0,
        _ => 0.3,
    };
    let effort = envelope([-0.5, -0.18, 0.18, 0.55], since);
    // From −1, wound up, to 1, followed through.
    let whip = 2.0 * ease(-0.14, 0.14, since) - 1.0;
    let lunge = if cue.action == Action::Tackle { envelope([-0.35, -0.02, 0.12, 0.5], since) } else { 0.0 };

    // He sinks on the standing leg and falls away over it, so that the other can swing long. The spine bends back
    // the other way, which keeps his head over the ball.
    let size = power.max(0.75 * lunge).sqrt();
    pose.pelvis += Vec3::new(-0.06, -sign * 0.12, -0.08) * power * effort
        - Vec3::new(0.1 * lunge, sign * 0.06 * lunge, 0.03 * effort + 0.19 * lunge);
    let hips = Vec3::new(
        sign * (0.4 * size + 0.12 * power),
        -0.1 * power - 0.24 * power * whip - 0.2 * lunge,
        -sign * 0.45 * size * whip,
    );
    let chest = Vec3::new(
        -sign * 0.16 * size,
        if cue.is_lofted { -0.08 } else { 0.16 } + 0.14 * power + 0.5 * power * whip + 0.45 * lunge,
        sign * 0.85 * size * (whip - 0.2),
    );
    // For a volley he falls further, to let the leg come round.
    let volley = ease(0.35, 0.9, cue.ball.map_or(0.0, |ball| ball.z)) * power;
    let hips = hips + Vec3::new(0.3 * sign, -0.1, 0.0) * volley;
    pose.hips = pose.hips.mix(hips, effort);
    pose.chest = pose.chest.mix(chest, effort);
    let eyes =
        Vec3::new(-0.7 * (hips.x + chest.x), 0.45 - 0.75 * ease(0.05, 0.4, since), -(hips.z + chest.z));
    pose.head = pose.head.mix(eyes, effort);
    // The far arm is flung high and wide, and whips across the chest as the near one flies back.
    let near = [
        (-0.22, arm(0.45, 0.45, 0.3, 1.1)),
        (0.0, arm(-0.45, 0.7, 0.0, 0.5)),
        (0.2, arm(-0.85, 0.75, 0.0, 0.75)),
    ];
    let far = [
        (-0.14, arm(1.3, 1.5, 0.0, 0.3)),
        (0.02, arm(1.55, 1.05, 0.5, 0.45)),
        (0.22, arm(1.05, 0.15, 1.0, 1.15)),
    ];
    let balancing = [arm(0.0, 0.4, 0.2, 0.7), arm(0.4, 0.55, 0.4, 0.8)];
    let flung = if cue.action == Action::Tackle {
        [arm(-0.5, 0.85, 0.1, 0.8), arm(1.0, 0.9, 0.6, 1.0)]
    } else {
        [keyed(&near, since), keyed(&far, since)]
    };
    blend_arms(pose, side, [0, 1].map(|arm| balancing[arm].mix(flung[arm], size)), effort);

    if let Some((lift, land)) =
        now.feet[side].swing.filter(|(lift, land)| (*lift..*land).contains(&cue.moment))
    {
        // From −1 as the foot leaves the grass, through 0 at the ball, to 1 as it lands.
        let stage = (now.secs - cue.moment)
            / if now.secs < cue.moment { cue.moment - lift } else { land - cue.moment }.max(1e-3);
        let weight = envelope([-1.0, -0.45, 0.4, 1.0], stage) * ease(0.4, 0.3, secs - now.secs);
        pose.legs[side] =
            pose.legs[side].stepped_to(swung_leg(cue, now, pose.hip(side), power, stage), weight);
    }
    if secs <= now.secs {
        let before = *pose;
        keep_feet_in_reach(pose, now);
        // The swung leg must not pull the hips down after it.
        pose.legs[side] = before.legs[side];
        *pose = before.mix(*pose, ease(0.0, 0.2, effort));
    }
}

fn swung_leg(cue: &Cue, now: &Moment<'_>, hip: Vec3, power: f32, stage: f32) -> Leg {
    let sign = SIDES[cue.side];
    let aim = now.root.local_direction(cue.toward);
    let aim = (aim + Vec2::X * 1.2 * ease(0.5, -0.5, aim.x)).normalize_or(Vec2::X);
    // The body moves on during the swing, so the foot aims at where the ball will be, relative to the body, at contact.
    let travelled = (now.body.vel * (now.secs - cue.moment)).extend(0.0);
    let ball =
        cue.ball.map_or(Vec3::new(0.4, sign * 0.1, BALL_RADIUS), |ball| now.root.local(ball + travelled));
    // A volley is met further out, where the leg has room.
    let height = ball.z.min(1.0);
    let ball = Vec3::new(ball.x.clamp(0.0.lerp(0.8, height), 0.9), ball.y.clamp(-0.45, 0.45), height);
    // A pass is pushed with the inside of the foot, and a shot struck with the laces.
    let instep = ease(0.4, 0.8, power);
    let contact = ball
        - (aim * 0.16.lerp(0.19, instep)).extend(-0.02.lerp(0.08, instep))
        - (aim.perp() * sign * 0.05 * (1.0 - instep)).extend(0.0);
    let drawn_back = Vec3::new(-0.05 - 0.55 * power.sqrt(), sign * (0.15 + 0.2 * power), 0.2 + 0.45 * power);
    let followed = (contact.truncate() + aim * 0.62 * power.sqrt() - Vec2::Y * sign * 0.25 * power)
        .extend((contact.z + 0.05 + 0.45 * power).min(1.05));
    let through = (aim * 1.1 * power.sqrt()).extend(0.0);
    let ankle = if stage < 0.0 {
        hermite(drawn_back, Vec3::ZERO, contact, through, (1.0 + stage / 0.5).max(0.0))
    } else {
        hermite(contact, through, followed, Vec3::ZERO, (stage / 0.5).min(1.0))
    };
    // The foot passes well below the hip however high the ball is, and the knee never locks.
    let ceiling = 0.42 + 1.8 * (ankle - hip).truncate().length_squared();
    let from_hip = ankle.with_z(soft_min(ankle.z, ceiling, 0.1)) - hip;
    let ankle = hip + from_hip.normalize_or(Vec3::NEG_Z) * soft_min(from_hip.length(), 0.845, 0.1);
    let relax = keyed(&[(-0.5, 0.9), (0.0, 0.0), (0.45, instep)], stage);
    Leg { ankle, pitch: 0.85 * instep, yaw: aim.to_angle() + sign * 1.1.lerp(0.25, instep), relax }
}
