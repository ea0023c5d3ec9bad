//! Works out the bones that the scene does not pose: clavicles, twist, fingers, jaw, eyes and eyelids.

use glam::{FloatExt, Quat, Vec3};
use touchline_model::Role;
use touchline_scene::{Action, Bone, Figure, Joint, Look, Scene};

use super::skeleton::{Extra, Limb, SLOTS};

/// How far a woman's shoulders are drawn in, in metres.
const NARROWER_SHOULDERS: f32 = 0.016;
const BLINK_SECS: f32 = 0.16;
/// The furthest that the eyes turn in the head, in radians.
const GAZE_REACH: f32 = 0.4;

/// Where a bone is in the world, and where it is in the mesh.
#[derive(Clone, Copy, Default)]
pub struct Placed {
    pub joint: Joint,
    pub bound: Vec3,
}

/// From 0 to 1 each.
#[derive(Clone, Copy)]
pub struct Expression {
    pub joy: f32,
    pub dismay: f32,
    pub effort: f32,
}

impl Expression {
    pub fn of(figure: &Figure) -> Self {
        let running = ((figure.vel.length() - 3.0) / 4.0).clamp(0.0, 1.0);
        let (joy, dismay, effort) = match figure.action {
            Some(Action::Celebrate | Action::Cheer | Action::KneeSlide) => {
                (0.6 + 0.4 * figure.shout, 0.0, 0.0)
            }
            Some(Action::Despair | Action::Dismay | Action::Protest) => (0.0, 1.0, 0.0),
            Some(Action::Fall) => (0.0, 0.6, 0.8),
            Some(Action::Kick | Action::Shoot | Action::Header | Action::Tackle | Action::Dive) => {
                (0.0, 0.0, 1.0)
            }
            _ => (0.0, 0.0, running.max(figure.shout * 0.6)),
        };
        Self { joy, dismay, effort }
    }
}

/// A bone's turn from its parent's.
pub fn bend(figure: &Figure, from: Bone, bone: Bone) -> Quat {
    figure.joint(from).rotation.conjugate() * figure.joint(bone).rotation
}

/// From 0 hanging to 1 straight out, and beyond.
pub fn raising(figure: &Figure, from: Bone, limb: Bone) -> f32 {
    1.0 - (bend(figure, from, limb) * Vec3::Z).z
}

pub fn skeleton(figure: &Figure, scene: &Scene) -> [Placed; SLOTS] {
    let (look, mut joints) = (scene.cast.look(figure.ix), figure.joints);
    let (chest, head) = (figure.joint(Bone::Chest), figure.joint(Bone::Head));
    let narrowing = if scene.cast.features(figure.ix).is_woman { NARROWER_SHOULDERS } else { 0.0 };
    let inward = |side: usize| chest.rotation * Vec3::Y * narrowing * figure.scale * [-1.0, 1.0][side];
    for (side, arm) in Bone::ARMS.into_iter().enumerate() {
        arm.into_iter().for_each(|bone| joints[bone as usize].pos += inward(side));
    }
    let place = |joint: Joint, rest: Vec3, limb: Limb| Placed {
        joint: Joint { rotation: joint.rotation * limb.spread.conjugate(), ..joint },
        bound: limb.bound(rest),
    };
    let mut placed = [Placed::default(); SLOTS];
    for bone in Bone::ALL {
        placed[bone as usize] = place(joints[bone as usize], bone.rest(), Limb::of(bone));
    }

    let expression = Expression::of(figure);
    for (side, bones) in Bone::ARMS.into_iter().enumerate() {
        let ([arm, forearm, hand], outward) = (bones.map(|bone| joints[bone as usize]), [1.0, -1.0][side]);
        let child = |parent: Joint, parent_rest: Vec3, extra: Extra, turn: Quat| Joint {
            pos: parent.pos + parent.rotation * (extra.rest(side) - parent_rest) * figure.scale,
            rotation: parent.rotation * turn,
        };
        let from_head = |extra, turn| child(head, Bone::Head.rest(), extra, turn);

        let mut clavicle = child(chest, Bone::Chest.rest(), Extra::Clavicle, Quat::IDENTITY);
        clavicle.pos += inward(side);
        let at_rest = chest.rotation * (bones[0].rest() - Extra::Clavicle.rest(side)).normalize();
        clavicle.rotation =
            Quat::from_rotation_arc(at_rest, (arm.pos - clavicle.pos).normalize_or(at_rest)) * chest.rotation;

        let spread = chest.rotation * Limb::of(bones[0]).spread;
        let untwisted =
            Quat::from_rotation_arc(spread * Vec3::Z, (arm.rotation * Vec3::Z).normalize()) * spread;
        let wrist = bend(figure, bones[1], bones[2]);
        let twist = glam::vec4(0.0, 0.0, wrist.z, wrist.w).normalize_or(glam::Vec4::W);

        let grip = grip(figure, look, bones[0]);
        let curl = |radians: f32| Quat::from_rotation_x(-outward * radians);
        let knuckles = child(hand, bones[2].rest(), Extra::Knuckles, curl(0.05 + 1.3 * grip));
        let gaze = gaze(figure, scene);
        // The upper lid follows the eye down, and narrows with a smile or a grimace.
        let narrowed = 0.12 * expression.joy + 0.16 * expression.effort + 0.14 * expression.dismay;
        let lid = (narrowed + 0.6 * (-(gaze * Vec3::X).z).max(-0.1)).lerp(0.72, blink(look, scene));
        for extra in Extra::ALL {
            let joint = match extra {
                Extra::Clavicle => clavicle,
                Extra::Shoulder => Joint { rotation: untwisted.slerp(arm.rotation, 0.3), ..arm },
                Extra::Wrist => Joint { rotation: forearm.rotation * Quat::from_vec4(twist), ..forearm },
                Extra::Knuckles => knuckles,
                Extra::Fingertips => {
                    child(knuckles, Extra::Knuckles.rest(side), extra, curl(0.1 + 1.6 * grip))
                }
                Extra::Thumb => {
                    child(hand, bones[2].rest(), extra, curl(0.3 * grip) * Quat::from_rotation_y(0.55 * grip))
                }
                Extra::Eye => from_head(extra, gaze),
                Extra::Eyelid => from_head(extra, Quat::from_rotation_y(lid)),
                Extra::Jaw => from_head(
                    extra,
                    Quat::from_rotation_y(0.24 * figure.shout + 0.03 * expression.effort - 0.012),
                ),
            };
            placed[extra.slot(side)] = place(joint, extra.rest(side), extra.limb(side));
        }
    }
    placed
}

/// From 0 for a flat hand to 1 for a fist. A hand opens as its arm is thrown out for balance.
fn grip(figure: &Figure, look: &Look, arm: Bone) -> f32 {
    let is_holding = arm == Bone::RightArm
        && (figure.has_flag || matches!(figure.action, Some(Action::YellowCard | Action::RedCard)));
    let thrown_out = ((bend(figure, Bone::Chest, arm) * Vec3::Z).y.abs() * 2.0 - 0.5).clamp(0.0, 1.0);
    let carried = 0.28 + 0.3 * (figure.vel.length() / 4.0).min(1.0);
    match figure.action {
        _ if is_holding => 0.8,
        Some(Action::Celebrate | Action::Cheer) if !look.seed.is_multiple_of(3) => {
            carried.lerp(1.0, (figure.shout * 1.6).min(1.0))
        }
        _ if look.role == Role::Keeper => 0.15,
        _ => carried.lerp(0.08, thrown_out),
    }
}

/// The eyes' turn in the head: toward the ball, unless that is out of sight.
fn gaze(figure: &Figure, scene: &Scene) -> Quat {
    let head = figure.joint(Bone::Head);
    let toward = |ball: touchline_scene::Ball| head.rotation.conjugate() * (ball.pos - head.pos);
    let way = scene.ball.map_or(Vec3::X, toward).normalize_or(Vec3::X);
    let aside = (way.with_x(0.0) * (way.x * 3.0).clamp(0.0, 1.0)).clamp_length_max(GAZE_REACH);
    Quat::from_rotation_arc(Vec3::X, (Vec3::X + aside.with_z(aside.z * 0.7)).normalize())
}

/// 1 with the eyes shut, every three to five seconds.
fn blink(look: &Look, scene: &Scene) -> f32 {
    let period_ms = f64::from(3000 + look.seed % 2000);
    let secs = ((scene.t + f64::from(look.seed >> 8)).rem_euclid(period_ms) / 1000.0) as f32;
    (1.3 - (secs / BLINK_SECS * 2.6 - 1.3).abs()).clamp(0.0, 1.0)
}
