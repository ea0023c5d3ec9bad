//! Turns measured points into our bones. It takes directions and never lengths, which differ from ours and waver.

use glam::{Mat3, Quat, Vec3};
use touchline_model::Landmark;

use super::super::curve::ease;
use super::super::pose::{LEG_BONE, LEG_REACH, SIDES, flat_toes};
use super::samples::Sample;
use crate::{Bone, Joint};

/// How far below the line of sight the nose is from between the ears, in radians.
const NOSE_DIP: f32 = 0.26;
/// How far a flat foot slopes from the heel's point down to the toe's.
const SOLE_DIP: f32 = 0.05;
/// From the ankle to the back of the sole.
const HEEL: Vec3 = Vec3::new(-0.055, 0.0, -0.08);

/// Each bone's rotation in the world.
pub type Turns = [Quat; Bone::COUNT];
pub type Joints = [Joint; Bone::COUNT];

/// The rotation whose z is `up`, and whose y is as near to `left` as that allows.
fn upright(up: Vec3, left: Vec3) -> Quat {
    let up = up.normalize_or(Vec3::Z);
    let forward = left.cross(up).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(forward, up.cross(forward), up)).normalize()
}

pub fn turns(sample: &Sample) -> Turns {
    use Landmark::*;
    let way = |from, to| (sample.at(to) - sample.at(from)).normalize_or_zero();
    let middle = |left, right| sample.at(left).midpoint(sample.at(right));
    let up = (middle(LeftShoulder, RightShoulder) - middle(LeftHip, RightHip)).normalize_or(Vec3::Z);
    // The trunk takes half of the tilt of the hips and of the shoulders. The rest of that is shrugging.
    let girdle = |left: Vec3| upright(up - left * left.dot(up) * 0.5, left);
    let (pelvis, chest) = (girdle(way(RightHip, LeftHip)), girdle(way(RightShoulder, LeftShoulder)));
    let (face, neck) = (way(Head, Nose), way(Neck, Head));
    let ears = neck.cross(face);
    let head = upright(face.cross(ears), ears) * Quat::from_rotation_y(-NOSE_DIP);
    let mut turns = [Quat::IDENTITY; Bone::COUNT];
    turns[..5].copy_from_slice(&[pelvis, pelvis.lerp(chest, 0.5), chest, chest.lerp(head, 0.5), head]);
    for side in 0..2 {
        // A bent joint shows its hinge. A straight one is given the hinge that needs the least twist.
        let [shoulder, elbow, wrist] = Landmark::ARMS[side];
        let (upper, lower) = (way(shoulder, elbow).normalize_or(Vec3::NEG_Z), way(elbow, wrist));
        let easy = chest * Quat::from_rotation_x(SIDES[side] * 0.6) * Quat::from_rotation_y(-0.7);
        let hinge =
            lower.cross(upper) + Quat::from_rotation_arc(easy * Vec3::NEG_Z, upper) * easy * Vec3::Y * 0.2;
        let arm = [upper, lower, lower].map(|bone| upright(-bone, hinge));
        turns[Bone::ARMS[side][0] as usize..][..3].copy_from_slice(&arm);

        let [hip, knee, ankle, heel, toe] = Landmark::LEGS[side];
        let (thigh, shin, sole) = (way(hip, knee), way(knee, ankle), way(heel, toe));
        let hinge =
            (thigh.cross(shin) + pelvis * Vec3::Y * 0.15 + sole.cross(shin) * 0.15).normalize_or(Vec3::Y);
        let edge = hinge * 0.3 + Vec3::Z.cross(sole) * ease(0.0, -0.7, shin.z) + sole.cross(shin) * 0.3;
        let foot = upright(sole.cross(edge), edge) * Quat::from_rotation_y(-SOLE_DIP);
        let leg = [upright(-thigh, hinge), upright(-shin, hinge), foot, foot];
        turns[Bone::LEGS[side][0] as usize..][..4].copy_from_slice(&leg);
    }
    turns
}

pub fn joints(pelvis: Vec3, turns: &Turns, scale: f32) -> Joints {
    let mut joints = turns.map(|rotation| Joint { pos: pelvis, rotation });
    for bone in Bone::ALL {
        let Some(parent) = bone.parent() else { continue };
        let from = joints[parent as usize];
        joints[bone as usize].pos = from.pos + from.rotation * (bone.rest() - parent.rest()) * scale;
    }
    joints
}

/// The z of the underside of a body.
pub fn underside(joints: &Joints, scale: f32) -> f32 {
    use Bone::*;
    let under = |bone: Bone| {
        let joint = joints[bone as usize];
        match bone {
            LeftToes | RightToes => joint.pos.z - bone.rest().z * scale,
            LeftFoot | RightFoot => (joint.pos + joint.rotation * HEEL * scale).z,
            Pelvis | Spine | Chest | Neck | Head => joint.pos.z - 0.11 * scale,
            // An arm that is longer than his must not lift him off the grass.
            LeftHand | RightHand | LeftForearm | RightForearm => f32::INFINITY,
            _ => joint.pos.z - 0.055 * scale,
        }
    };
    Bone::ALL.into_iter().map(under).fold(f32::INFINITY, f32::min)
}

/// Where the ankle goes, and how the foot turns, for the ball of a foot to be at `toes` with the heel out of the grass.
pub fn ankle_for(toes: Vec3, foot: Quat, scale: f32) -> Joint {
    let to_ankle = (Bone::LeftFoot.rest() - Bone::LeftToes.rest()) * scale;
    let to_heel = foot * (to_ankle + HEEL * scale);
    let sunk = (-(toes + to_heel).z / to_heel.length()).clamp(0.0, 1.0);
    let rotation = foot * Quat::from_rotation_y(sunk);
    Joint { pos: toes + rotation * to_ankle, rotation }
}

/// Bends a leg so that the ball of its foot is at `toes`, with the knee still pointing the same way.
pub fn place_foot(joints: &mut Joints, side: usize, toes: Vec3, scale: f32) {
    let [thigh, shin, foot, tip] = Bone::LEGS[side].map(|bone| bone as usize);
    let (hip, ankle) = (joints[thigh].pos, ankle_for(toes, joints[foot].rotation, scale));
    let straight =
        upright(hip - ankle.pos, (joints[thigh].rotation * Vec3::Y) + joints[shin].rotation * Vec3::Y);
    let bend = ((hip.distance(ankle.pos) / scale).clamp(0.1, LEG_REACH) / (2.0 * LEG_BONE)).acos();
    let down = |joint: Joint| joint.pos + joint.rotation * Vec3::NEG_Z * LEG_BONE * scale;
    joints[thigh].rotation = straight * Quat::from_rotation_y(-bend);
    joints[shin] = Joint { pos: down(joints[thigh]), rotation: straight * Quat::from_rotation_y(bend) };
    joints[foot] = Joint { pos: down(joints[shin]), ..ankle };
    let pos = toes + joints[foot].pos - ankle.pos;
    joints[tip] = Joint { pos, rotation: flat_toes(ankle.rotation, pos.z / scale) };
}

/// Turns a whole arm at the shoulder, if that is what it takes to keep the hand out of the grass.
pub fn lift_hand(joints: &mut Joints, side: usize, scale: f32) {
    let [shoulder, .., hand] = Bone::ARMS[side].map(|bone| joints[bone as usize]);
    let reach = hand.pos + hand.rotation * Vec3::NEG_Z * 0.08 * scale - shoulder.pos;
    let lowest = 0.03 - shoulder.pos.z;
    if reach.z < lowest && lowest < 0.0 {
        let level =
            reach.truncate().normalize_or_zero() * (reach.length_squared() - lowest * lowest).max(0.0).sqrt();
        let turn = Quat::from_rotation_arc(reach.normalize(), level.extend(lowest).normalize());
        for bone in Bone::ARMS[side] {
            let joint = &mut joints[bone as usize];
            *joint = Joint {
                pos: shoulder.pos + turn * (joint.pos - shoulder.pos),
                rotation: turn * joint.rotation,
            };
        }
    }
}
