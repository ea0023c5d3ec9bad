//! A posed person, and the skeleton that everyone shares.
//!
//! At rest the body stands at the origin facing +x, with +y to its left, arms and legs straight down, and
//! every joint unrotated.

use glam::{Quat, Vec2, Vec3};
use touchline_model::PersonIx;

use crate::{Action, Gait};

/// The height in metres of the body that [`Bone::rest`] describes.
pub const NOMINAL_HEIGHT: f32 = 1.8;

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub ix: PersonIx,
    /// On the grass, under the body.
    pub pos: Vec2,
    /// Ground velocity in metres a second, smoothed.
    pub vel: Vec2,
    /// Where the hips point.
    pub yaw: f32,
    pub opacity: f32,
    /// Height over [`NOMINAL_HEIGHT`].
    pub scale: f32,
    pub gait: Gait,
    /// The one-shot that is playing over the gait.
    pub action: Option<Action>,
    /// An assistant referee carries one.
    pub has_flag: bool,
    /// How wide his mouth is open, from 0 to 1.
    pub shout: f32,
    /// In world space, in the order of [`Bone::ALL`].
    pub joints: [Joint; Bone::COUNT],
}

impl Figure {
    /// Standing to attention.
    pub fn at_rest(ix: PersonIx, pos: Vec2, yaw: f32, scale: f32) -> Self {
        let rotation = Quat::from_rotation_z(yaw);
        let joints =
            Bone::ALL.map(|bone| Joint { pos: pos.extend(0.0) + rotation * bone.rest() * scale, rotation });
        Self {
            ix,
            pos,
            vel: Vec2::ZERO,
            yaw,
            opacity: 1.0,
            scale,
            gait: Gait::Idle,
            action: None,
            has_flag: false,
            shout: 0.0,
            joints,
        }
    }

    pub fn joint(&self, bone: Bone) -> Joint {
        self.joints[bone as usize]
    }

    /// The top of the head, where a label hangs.
    pub fn crown(&self) -> Vec3 {
        let head = self.joint(Bone::Head);
        head.pos + head.rotation * Vec3::Z * (NOMINAL_HEIGHT - Bone::Head.rest().z) * self.scale
    }
}

/// Where a bone starts, and how it has turned from rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Joint {
    pub pos: Vec3,
    pub rotation: Quat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bone {
    Pelvis,
    Spine,
    Chest,
    Neck,
    Head,
    LeftArm,
    LeftForearm,
    LeftHand,
    RightArm,
    RightForearm,
    RightHand,
    LeftThigh,
    LeftShin,
    LeftFoot,
    LeftToes,
    RightThigh,
    RightShin,
    RightFoot,
    RightToes,
}

impl Bone {
    pub const COUNT: usize = 19;

    /// Parents come before their children.
    #[rustfmt::skip]
    pub const ALL: [Self; Self::COUNT] = {
        use Bone::*;
        [
            Pelvis, Spine, Chest, Neck, Head,
            LeftArm, LeftForearm, LeftHand, RightArm, RightForearm, RightHand,
            LeftThigh, LeftShin, LeftFoot, LeftToes, RightThigh, RightShin, RightFoot, RightToes,
        ]
    };

    /// Left, then right; each from the shoulder down.
    pub const ARMS: [[Self; 3]; 2] = [
        [Self::LeftArm, Self::LeftForearm, Self::LeftHand],
        [Self::RightArm, Self::RightForearm, Self::RightHand],
    ];

    /// Left, then right; each from the hip down.
    pub const LEGS: [[Self; 4]; 2] = [
        [Self::LeftThigh, Self::LeftShin, Self::LeftFoot, Self::LeftToes],
        [Self::RightThigh, Self::RightShin, Self::RightFoot, Self::RightToes],
    ];

    pub fn parent(self) -> Option<Self> {
        match self {
            Self::Pelvis => None,
            Self::LeftArm | Self::RightArm => Some(Self::Chest),
            Self::LeftThigh | Self::RightThigh => Some(Self::Pelvis),
            _ => Some(Self::ALL[self as usize - 1]),
        }
    }

    /// The same bone on the other side.
    pub fn mirrored(self) -> Self {
        let pairs =
            Self::ARMS[0].into_iter().zip(Self::ARMS[1]).chain(Self::LEGS[0].into_iter().zip(Self::LEGS[1]));
        pairs
            .flat_map(|(left, right)| [(left, right), (right, left)])
            .find(|pair| pair.0 == self)
            .map_or(self, |pair| pair.1)
    }

    /// Where the bone starts in the nominal body at rest.
    pub const fn rest(self) -> Vec3 {
        use Bone::*;
        let (x, y, z) = match self {
            Pelvis => (0.0, 0.0, 0.97),
            Spine => (0.0, 0.0, 1.08),
            Chest => (0.0, 0.0, 1.26),
            Neck => (-0.01, 0.0, 1.51),
            Head => (0.0, 0.0, 1.62),
            LeftArm | RightArm => (-0.005, 0.178, 1.445),
            LeftForearm | RightForearm => (-0.005, 0.178, 1.145),
            LeftHand | RightHand => (-0.005, 0.178, 0.885),
            LeftThigh | RightThigh => (0.0, 0.088, 0.94),
            LeftShin | RightShin => (0.0, 0.088, 0.51),
            LeftFoot | RightFoot => (0.0, 0.088, 0.08),
            LeftToes | RightToes => (0.135, 0.088, 0.02),
        };
        let is_right = matches!(
            self,
            RightArm | RightForearm | RightHand | RightThigh | RightShin | RightFoot | RightToes
        );
        Vec3::new(x, if is_right { -y } else { y }, z)
    }
}
