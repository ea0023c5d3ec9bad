//! `x_joints`: one person's measured skeleton in one frame.

use std::array::from_fn;

use glam::{IVec3, Vec3};
use serde_json::Value;

use super::PlayerState;

/// In centimetres. A point further than this from where he stands is noise.
const MAX_OFFSET: i32 = 1000;
const MISSING: [i8; 3] = [i8::MIN; 3];

/// A point of a skeleton. `Head` is between the ears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Landmark {
    LeftHip,
    LeftKnee,
    LeftAnkle,
    LeftHeel,
    LeftToe,
    RightHip,
    RightKnee,
    RightAnkle,
    RightHeel,
    RightToe,
    Neck,
    Head,
    Nose,
    LeftShoulder,
    LeftElbow,
    LeftWrist,
    RightShoulder,
    RightElbow,
    RightWrist,
}

impl Landmark {
    pub const COUNT: usize = 19;

    /// In the order of `x_joints`, in which parents come before their children.
    #[rustfmt::skip]
    pub const ALL: [Self; Self::COUNT] = {
        use Landmark::*;
        [
            LeftHip, LeftKnee, LeftAnkle, LeftHeel, LeftToe, RightHip, RightKnee, RightAnkle, RightHeel, RightToe,
            Neck, Head, Nose, LeftShoulder, LeftElbow, LeftWrist, RightShoulder, RightElbow, RightWrist,
        ]
    };

    /// Left, then right; each from the hip to the toe.
    pub const LEGS: [[Self; 5]; 2] = [
        [Self::LeftHip, Self::LeftKnee, Self::LeftAnkle, Self::LeftHeel, Self::LeftToe],
        [Self::RightHip, Self::RightKnee, Self::RightAnkle, Self::RightHeel, Self::RightToe],
    ];

    /// Left, then right; each from the shoulder to the wrist.
    pub const ARMS: [[Self; 3]; 2] = [
        [Self::LeftShoulder, Self::LeftElbow, Self::LeftWrist],
        [Self::RightShoulder, Self::RightElbow, Self::RightWrist],
    ];

    /// The point that it hangs from.
    pub fn parent(self) -> Option<Self> {
        match self {
            Self::LeftHip => None,
            Self::RightHip | Self::Neck => Some(Self::LeftHip),
            Self::LeftShoulder | Self::RightShoulder => Some(Self::Neck),
            Self::LeftToe | Self::RightToe => Some(Self::ALL[self as usize - 2]),
            _ => Some(Self::ALL[self as usize - 1]),
        }
    }

    /// 0 below the waist, and 1 above.
    fn half(self) -> usize {
        usize::from(self as usize >= Self::Neck as usize)
    }
}

/// Where a person's joints are, to the centimetre: along the field's axes from his `pos`, and up from z = 0.
///
/// Any point may be missing. Each is kept as a byte an axis from the first point of its half of the body, which
/// is what fits a match in memory; one that is over 1.27 m from there is no part of him, and is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skeleton {
    anchors: [[i16; 3]; 2],
    offsets: [[i8; 3]; Landmark::COUNT],
}

impl Skeleton {
    /// The field of a player that holds one.
    pub const FIELD: &str = "x_joints";
    pub const BYTES: usize = 12 + 3 * Landmark::COUNT;

    /// From each point in metres. `None` if it has none.
    pub fn new(mut point: impl FnMut(Landmark) -> Option<Vec3>) -> Option<Self> {
        Self::from_centimetres(|landmark| {
            point(landmark).filter(|point| point.is_finite()).map(|point| (point * 100.0).round().as_ivec3())
        })
    }

    /// `point` is asked for each landmark once, in order.
    pub fn from_centimetres(mut point: impl FnMut(Landmark) -> Option<IVec3>) -> Option<Self> {
        let is_within = |point: IVec3, most: i32| point.min_element() >= -most && point.max_element() <= most;
        let (mut anchors, mut offsets) = ([None; 2], [MISSING; Landmark::COUNT]);
        for landmark in Landmark::ALL {
            let Some(point) = point(landmark).filter(|&point| is_within(point, MAX_OFFSET)) else { continue };
            let offset = point - *anchors[landmark.half()].get_or_insert(point);
            if is_within(offset, i8::MAX.into()) {
                offsets[landmark as usize] = offset.to_array().map(|value| value as i8);
            }
        }
        (anchors != [None; 2]).then(|| Self {
            anchors: anchors.map(|anchor| anchor.unwrap_or_default().to_array().map(|value| value as i16)),
            offsets,
        })
    }

    /// In metres.
    #[inline]
    pub fn point(&self, landmark: Landmark) -> Option<Vec3> {
        self.centimetres(landmark).map(|point| point.as_vec3() / 100.0)
    }

    #[inline]
    pub fn centimetres(&self, landmark: Landmark) -> Option<IVec3> {
        let (anchor, offset) = (self.anchors[landmark.half()], self.offsets[landmark as usize]);
        (offset != MISSING).then(|| from_fn(|axis| i32::from(anchor[axis]) + i32::from(offset[axis])).into())
    }

    /// The yaw at which his hips point, unless one is missing or he lies on his side.
    pub fn facing(&self) -> Option<f32> {
        let across = self.point(Landmark::LeftHip)? - self.point(Landmark::RightHip)?;
        (across.truncate().length() > 0.5 * across.length()).then(|| (-across.truncate().perp()).to_angle())
    }

    /// For a scratch file. The layout may change from one release to the next.
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let (anchors, offsets) = (self.anchors.as_flattened(), self.offsets.as_flattened());
        from_fn(|at| if at < 12 { anchors[at / 2].to_le_bytes()[at % 2] } else { offsets[at - 12] as u8 })
    }

    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Self {
        let word = |index: usize| i16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]);
        Self {
            anchors: from_fn(|half| from_fn(|axis| word(3 * half + axis))),
            offsets: from_fn(|point| from_fn(|axis| bytes[12 + 3 * point + axis] as i8)),
        }
    }

    /// Whether a value has the shape of `x_joints`.
    pub(crate) fn fits(value: &Value) -> bool {
        value.as_array().is_some_and(|values| {
            values.len() == 3 * Landmark::COUNT
                && values.iter().all(|value| value.is_number() || value.is_null())
        })
    }
}

impl PlayerState {
    /// His `x_joints`, if he has any that can be used.
    pub fn skeleton(&self) -> Option<Skeleton> {
        let values = self.extra.get(Skeleton::FIELD).filter(|value| Skeleton::fits(value))?.as_array()?;
        Skeleton::from_centimetres(|landmark| {
            let axis = |axis: usize| Some(values[3 * landmark as usize + axis].as_f64()?.round() as i32);
            Some(IVec3::new(axis(0)?, axis(1)?, axis(2)?))
        })
    }

    pub fn set_skeleton(&mut self, skeleton: &Skeleton) {
        let mut values = Vec::with_capacity(3 * Landmark::COUNT);
        for point in Landmark::ALL.map(|landmark| skeleton.centimetres(landmark)) {
            values.extend((0..3).map(|axis| Value::from(point.map(|point| point[axis]))));
        }
        self.extra.insert(Skeleton::FIELD.to_owned(), values.into());
    }
}
