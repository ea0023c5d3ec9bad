//! A pose as a few numbers that blend well, and the joints that follow from it.
//!
//! Everything is in the body's own frame: x forward, y left, z up from the grass, at the nominal height.
//! Turns are roll (to the right), pitch (forwards) and yaw (to the left), in radians.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{EulerRot, Mat3, Quat, Vec2, Vec3};

use super::curve::{Linear, ease, linear};
use crate::{Bone, Joint};

/// The sign of y on the left, then on the right.
pub const SIDES: [f32; 2] = [1.0, -1.0];
pub const LEG_BONE: f32 = 0.43;
/// Just short of straight, where a knee would snap.
pub const LEG_REACH: f32 = 0.857;
const UPPER_ARM: f32 = 0.3;
/// To the middle of the palm.
const LOWER_ARM: f32 = 0.33;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Arm {
    /// Forwards from hanging; π is overhead.
    pub swing: f32,
    /// Away from the body.
    pub spread: f32,
    /// Turns a bent forearm across the body.
    pub twist: f32,
    pub elbow: f32,
}
linear!(Arm { swing, spread, twist, elbow });

pub const fn arm(swing: f32, spread: f32, twist: f32, elbow: f32) -> Arm {
    Arm { swing, spread, twist, elbow }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Leg {
    pub ankle: Vec3,
    pub pitch: f32,
    pub yaw: f32,
    /// From 0, where the foot keeps its pitch and yaw, to 1, where it hangs from the shin.
    pub relax: f32,
}
linear!(Leg { ankle, pitch, yaw, relax });

pub const fn leg(x: f32, y: f32, z: f32, pitch: f32, relax: f32) -> Leg {
    Leg { ankle: Vec3::new(x, y, z), pitch, yaw: 0.0, relax }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub pelvis: Vec3,
    pub hips: Vec3,
    /// Against the hips.
    pub chest: Vec3,
    /// Against the chest.
    pub head: Vec3,
    pub shout: f32,
    pub arms: [Arm; 2],
    pub legs: [Leg; 2],
}
linear!(Pose { pelvis, hips, chest, head, shout } { arms, legs });

/// Where a body stands in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Root {
    pub pos: Vec2,
    pub yaw: f32,
    pub scale: f32,
}

impl Root {
    pub fn local(&self, point: Vec3) -> Vec3 {
        self.local_direction(point.truncate() - self.pos).extend(point.z) / self.scale
    }

    pub fn world(&self, point: Vec3) -> Vec3 {
        self.pos.extend(0.0)
            + Vec2::from_angle(self.yaw).rotate(point.truncate()).extend(point.z) * self.scale
    }

    pub fn local_direction(&self, direction: Vec2) -> Vec2 {
        Vec2::from_angle(-self.yaw).rotate(direction)
    }
}

fn turn(angles: Vec3) -> Quat {
    Quat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x)
}

impl Pose {
    pub const STANDING: Self = Self {
        pelvis: Vec3::new(0.0, 0.0, 0.963),
        hips: Vec3::ZERO,
        chest: Vec3::new(0.0, 0.03, 0.0),
        head: Vec3::ZERO,
        shout: 0.0,
        arms: [arm(-0.04, 0.13, 0.25, 0.28); 2],
        legs: [
            Leg { yaw: 0.2, ..leg(-0.02, 0.125, 0.08, 0.0, 0.0) },
            Leg { yaw: -0.2, ..leg(-0.02, -0.125, 0.08, 0.0, 0.0) },
        ],
    };

    /// This pose, written with the left side leading, with `side` leading.
    pub fn led_by(self, side: usize) -> Self {
        if side == 0 {
            return self;
        }
        let (point, angles) = (Vec3::new(1.0, -1.0, 1.0), Vec3::new(-1.0, 1.0, -1.0));
        Self {
            pelvis: self.pelvis * point,
            hips: self.hips * angles,
            chest: self.chest * angles,
            head: self.head * angles,
            shout: self.shout,
            arms: [self.arms[1], self.arms[0]],
            legs: [self.legs[1], self.legs[0]].map(|leg| Leg {
                ankle: leg.ankle * point,
                yaw: -leg.yaw,
                ..leg
            }),
        }
    }

    pub fn hip(&self, side: usize) -> Vec3 {
        self.pelvis + turn(self.hips) * (Bone::LEGS[side][0].rest() - Bone::Pelvis.rest())
    }

    /// From the hip to the toes.
    pub fn leg(&self, side: usize) -> [Joint; 4] {
        self.legs[side].joints(Joint { pos: self.pelvis, rotation: turn(self.hips) }, self.hips.z, side)
    }

    /// A blend in which the feet are picked up and put down.
    pub fn stepped_to(self, other: Self, share: f32) -> Self {
        Self {
            legs: [0, 1].map(|side| self.legs[side].stepped_to(other.legs[side], share)),
            ..self.mix(other, share)
        }
    }

    /// Moves the whole body, feet included.
    pub fn rise(&mut self, height: f32) {
        self.pelvis.z += height;
        self.legs.iter_mut().for_each(|leg| leg.ankle.z += height);
    }

    /// Moves the body over the feet, sinking so that they can stay where they are.
    pub fn sway(&mut self, by: Vec2) {
        let sink = 0.55 * by.length() * ease(0.6, 0.85, self.pelvis.z);
        self.pelvis += by.extend(-sink);
    }

    /// The trunk in the world, from the pelvis to the neck.
    pub fn axis(&self, root: &Root) -> [Vec3; 2] {
        let [pelvis, _, chest] = self.trunk();
        [pelvis, child(chest, Bone::Chest, Bone::Neck, Quat::IDENTITY)].map(|end| root.world(end.pos))
    }

    /// Lifts whatever a blend of two poses has left under the grass.
    pub fn clear_the_grass(&mut self) {
        let legs = [0, 1].map(|side| self.leg(side));
        for (leg, [.., toes]) in self.legs.iter_mut().zip(legs) {
            leg.ankle.z += (Bone::LeftToes.rest().z - toes.pos.z).max(0.0);
        }
        self.pelvis.z += 1.4 * (0.04 - legs[0][1].pos.z.min(legs[1][1].pos.z)).max(0.0);
    }

    /// The arms that put a palm on either side of a ball, or come as near as they can.
    pub fn arms_around(&self, ball: Vec3) -> [Arm; 2] {
        let [.., chest] = self.trunk();
        let ball = chest.rotation.inverse() * (ball - chest.pos) + Bone::Chest.rest();
        [0, 1].map(|side| {
            let to_palm =
                (ball - Bone::ARMS[side][0].rest()) * Vec3::new(1.0, SIDES[side], 1.0) + Vec3::Y * 0.115;
            Arm::reaching(to_palm)
        })
    }

    /// The pelvis, the spine and the chest.
    fn trunk(&self) -> [Joint; 3] {
        let pelvis = Joint { pos: self.pelvis, rotation: turn(self.hips) };
        let half = turn(self.chest / 2.0);
        let spine = child(pelvis, Bone::Pelvis, Bone::Spine, half);
        [pelvis, spine, child(spine, Bone::Spine, Bone::Chest, half)]
    }

    pub fn joints(&self, root: &Root) -> [Joint; Bone::COUNT] {
        let mut joints = [Joint::default(); Bone::COUNT];
        let [pelvis, spine, chest] = self.trunk();
        let half = turn(self.head / 2.0);
        let neck = child(chest, Bone::Chest, Bone::Neck, half);
        let head =
            Joint { rotation: chest.rotation * turn(self.head), ..child(neck, Bone::Neck, Bone::Head, half) };
        joints[..5].copy_from_slice(&[pelvis, spine, chest, neck, head]);
        for side in 0..2 {
            joints[Bone::ARMS[side][0] as usize..][..3].copy_from_slice(&self.arms[side].joints(chest, side));
            joints[Bone::LEGS[side][0] as usize..][..4].copy_from_slice(&self.legs[side].joints(
                pelvis,
                self.hips.z,
                side,
            ));
        }
        let (origin, heading) = (root.pos.extend(0.0), Quat::from_rotation_z(root.yaw));
        joints.map(|joint| Joint {
            pos: origin + heading * joint.pos * root.scale,
            rotation: heading * joint.rotation,
        })
    }
}

/// How far a hip must come down for its leg to reach.
pub fn shortfall(hip: Vec3, ankle: Vec3) -> f32 {
    let across = hip.truncate().distance_squared(ankle.truncate());
    hip.z - ankle.z - (LEG_REACH * LEG_REACH - across).max(0.0).sqrt()
}

fn child(parent: Joint, from: Bone, to: Bone, turn: Quat) -> Joint {
    Joint { pos: parent.pos + parent.rotation * (to.rest() - from.rest()), rotation: parent.rotation * turn }
}

impl Arm {
    pub const ON_HIP: Self = arm(-0.3, 0.75, 1.25, 1.6);

    /// The left arm whose palm is at `to_palm` from the shoulder.
    fn reaching(to_palm: Vec3) -> Self {
        const TWIST: f32 = 0.45;
        let distance = to_palm.length().clamp(0.2, UPPER_ARM + LOWER_ARM - 0.01);
        let target = to_palm.normalize_or(Vec3::X) * distance;
        let elbow = ((distance * distance - UPPER_ARM * UPPER_ARM - LOWER_ARM * LOWER_ARM)
            / (2.0 * UPPER_ARM * LOWER_ARM))
            .acos();
        let bent = Quat::from_rotation_z(-TWIST)
            * Vec3::new(LOWER_ARM * elbow.sin(), 0.0, -UPPER_ARM - LOWER_ARM * elbow.cos());
        let across = Vec2::new(-bent.z, bent.y);
        let spread = (target.y / across.length()).clamp(-0.9, 0.9).asin() - across.to_angle();
        let spread_out = Quat::from_rotation_x(spread) * bent;
        // From a quarter turn behind him, round the front, to a quarter turn behind his head.
        let elevation = |v: Vec3| (v.x.atan2(-v.z) + FRAC_PI_2).rem_euclid(TAU);
        Self { swing: elevation(target) - elevation(spread_out), spread, twist: TWIST, elbow }
    }

    fn joints(&self, chest: Joint, side: usize) -> [Joint; 3] {
        let ([upper, lower, hand], sign) = (Bone::ARMS[side], SIDES[side]);
        let turn = Quat::from_euler(EulerRot::YXZ, -self.swing, sign * self.spread, -sign * self.twist);
        let mut shoulder = child(chest, Bone::Chest, upper, turn);
        // The collarbone lifts with a raised arm, and follows a swung one.
        let direction = turn * Vec3::NEG_Z;
        shoulder.pos += chest.rotation
            * (Vec3::X * 0.02 * direction.x
                + Vec3::new(0.0, -0.018 * sign, 0.028) * ease(-0.4, 1.0, direction.z));
        let elbow = child(shoulder, upper, lower, Quat::from_rotation_y(-self.elbow));
        [shoulder, elbow, child(elbow, lower, hand, Quat::IDENTITY)]
    }
}

impl Leg {
    /// A blend in which the foot is picked up and put down, not dragged.
    pub fn stepped_to(self, other: Self, share: f32) -> Self {
        let mut leg = self.mix(other, share);
        let length = self.ankle.truncate().distance(other.ankle.truncate());
        leg.ankle.z += (0.4 * length).min(0.07) * (share * (1.0 - share) * 4.0).max(0.0).sqrt();
        leg
    }

    /// By the cosine rule, with the knee towards the toes.
    fn joints(&self, pelvis: Joint, hips_yaw: f32, side: usize) -> [Joint; 4] {
        let [thigh, shin, foot, toes] = Bone::LEGS[side];
        let hip = child(pelvis, Bone::Pelvis, thigh, Quat::IDENTITY).pos;
        let up = (hip - self.ankle).normalize_or(Vec3::Z);
        let bend = (hip.distance(self.ankle).clamp(0.2, LEG_REACH) / (2.0 * LEG_BONE)).acos();
        let left =
            pelvis.rotation * Vec2::from_angle(0.7 * up.z * up.z * (self.yaw - hips_yaw)).perp().extend(0.0);
        let forward = left.cross(up).normalize_or(Vec3::X);
        let straight = Quat::from_mat3(&Mat3::from_cols(forward, up.cross(forward), up));
        let hip = Joint { pos: hip, rotation: straight * Quat::from_rotation_y(-bend) };
        let knee = child(hip, thigh, shin, Quat::from_rotation_y(2.0 * bend));
        let hanging = child(knee, shin, foot, Quat::from_rotation_y(0.35));
        let placed = turn(Vec3::new(0.0, self.pitch, self.yaw));
        let ankle = Joint { rotation: placed.lerp(hanging.rotation, self.relax), ..hanging };
        let tip = child(ankle, foot, toes, Quat::IDENTITY);
        [hip, knee, ankle, Joint { rotation: flat_toes(ankle.rotation, tip.pos.z), ..tip }]
    }
}

/// Toes bend to lie flat on the grass.
pub fn flat_toes(foot: Quat, height: f32) -> Quat {
    foot * Quat::from_rotation_y(-(-(foot * Vec3::X).z).clamp(0.0, 0.85).asin() * ease(0.1, 0.03, height))
}
