//! The bones that the mesh is bound to: the scene's, then those that `derived.rs` works out from them.
//!
//! The mesh is sculpted with its limbs spread, so that armpits and thighs are apart. That is the bind pose.

use glam::{Quat, Vec3};
use touchline_scene::Bone;

/// In radians from hanging straight. Mirrored by skinning.wgsl, as is the eye.
const ARM_SPREAD: f32 = 0.7;
const LEG_SPREAD: f32 = 0.1;
pub const EYE: Vec3 = Vec3::new(0.0715, 0.0315, 1.686);

pub const SLOTS: usize = Bone::COUNT + 2 * Extra::ALL.len() - 1;

/// Each has a left and a right, but for the jaw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    Clavicle,
    /// The upper arm without its twist, so that the shoulder does not wring.
    Shoulder,
    /// The forearm with the hand's twist.
    Wrist,
    Knuckles,
    Fingertips,
    Thumb,
    Eye,
    Eyelid,
    Jaw,
}

impl Extra {
    pub const ALL: [Self; 9] = {
        use Extra::*;
        [Clavicle, Shoulder, Wrist, Knuckles, Fingertips, Thumb, Eye, Eyelid, Jaw]
    };

    /// `side` is 0 for the left.
    pub fn slot(self, side: usize) -> usize {
        (Bone::COUNT + 2 * self as usize + side).min(SLOTS - 1)
    }

    /// Where it turns, with the body at rest.
    pub fn rest(self, side: usize) -> Vec3 {
        let left = match self {
            Self::Clavicle => Vec3::new(0.0, 0.02, 1.455),
            Self::Shoulder => Bone::LeftArm.rest(),
            Self::Wrist => Bone::LeftForearm.rest(),
            Self::Knuckles => Vec3::new(0.0, 0.18, 0.795),
            Self::Fingertips => Vec3::new(0.0, 0.177, 0.752),
            Self::Thumb => Vec3::new(0.014, 0.172, 0.865),
            Self::Eye | Self::Eyelid => EYE,
            Self::Jaw => Vec3::new(0.008, 0.0, 1.655),
        };
        left.with_y(left.y * [1.0, -1.0][side])
    }

    pub fn limb(self, side: usize) -> Limb {
        match self {
            Self::Clavicle | Self::Eye | Self::Eyelid | Self::Jaw => Limb::of(Bone::Chest),
            _ => Limb::of(Bone::ARMS[side][0]),
        }
    }
}

/// The slot that a slot hangs from, which always comes before it.
pub fn parent(slot: usize) -> Option<usize> {
    let Some(index) = slot.checked_sub(Bone::COUNT) else {
        return Bone::ALL[slot].parent().map(|bone| bone as usize);
    };
    let [_, forearm, hand] = Bone::ARMS[index % 2];
    Some(match Extra::ALL[index / 2] {
        Extra::Clavicle | Extra::Shoulder => Bone::Chest as usize,
        Extra::Wrist => forearm as usize,
        Extra::Knuckles | Extra::Thumb => hand as usize,
        Extra::Fingertips => Extra::Knuckles.slot(index % 2),
        Extra::Eye | Extra::Eyelid | Extra::Jaw => Bone::Head as usize,
    })
}

/// How a limb is turned from rest into the bind pose.
#[derive(Clone, Copy)]
pub struct Limb {
    pub pivot: Vec3,
    pub spread: Quat,
}

impl Limb {
    pub fn of(bone: Bone) -> Self {
        let arm = Bone::ARMS.iter().find(|arm| arm.contains(&bone)).map(|arm| (arm[0], ARM_SPREAD));
        let leg = Bone::LEGS.iter().find(|leg| leg.contains(&bone)).map(|leg| (leg[0], LEG_SPREAD));
        let (root, spread) = arm.or(leg).unwrap_or((Bone::Pelvis, 0.0));
        Self { pivot: root.rest(), spread: Quat::from_rotation_x(spread * root.rest().y.signum()) }
    }

    pub fn bound(self, rest: Vec3) -> Vec3 {
        self.pivot + self.spread * (rest - self.pivot)
    }
}
