//! Fits our poses to another skeleton, whatever its axes, units and bind pose.
//!
//! The model keeps its own proportions and takes our rotations. It is scaled until its legs are as long as
//! ours, so its feet land on the same prints.

use glam::{Affine3A, Mat3, Quat, Vec3};
use touchline_scene::{Bone, Figure, Joint};

use super::AvatarError;

/// A short-legged model is shrunk to this rather than tower over everyone.
const MAX_HEIGHT: f32 = 2.05;

#[derive(Debug)]
pub struct Fit {
    /// Where each bone starts in the bind pose, in the body's frame.
    pub rest: [Vec3; Bone::COUNT],
    /// Turns each bone from the bind pose to hang as ours do at rest.
    lowering: [Quat; Bone::COUNT],
    /// Its legs' length over ours.
    leg_ratio: f32,
}

impl Fit {
    /// Also gives the transform from the file's space to the body's.
    pub fn of(
        places: [Vec3; Bone::COUNT],
        surface: impl Iterator<Item = Vec3>,
    ) -> Result<(Self, Affine3A), AvatarError> {
        use Bone::*;
        let damaged = || AvatarError::Damaged("skeleton's shape");
        let at = |bone: Bone| places[bone as usize];
        let hips = at(LeftThigh).midpoint(at(RightThigh));
        let up = nearest_axis(
            (at(Head) - at(LeftFoot).midpoint(at(RightFoot))).try_normalize().ok_or_else(damaged)?,
        );
        let left = (at(LeftThigh) - at(RightThigh)).reject_from(up).try_normalize().ok_or_else(damaged)?;
        let (mut floor, mut top) = (f32::INFINITY, f32::NEG_INFINITY);
        for point in surface {
            let height = Some(up.dot(point - hips)).filter(|_| point.is_finite()).ok_or_else(damaged)?;
            (floor, top) = (floor.min(height), top.max(height));
        }
        let leg = at(LeftThigh).distance(at(LeftShin)) + at(LeftShin).distance(at(LeftFoot));
        let our_leg = LeftThigh.rest().distance(LeftFoot.rest());
        // A model may have nothing below its ankles, as a bust has not.
        let floor = floor.min(up.dot(at(LeftFoot) - hips));
        let scale = (our_leg / leg).min(MAX_HEIGHT / (top - floor));
        if !scale.is_normal() || scale < 0.0 || !places.iter().all(|place| place.is_finite()) {
            return Err(damaged());
        }
        let axes = Mat3::from_cols(left.cross(up), left, up).transpose() * scale;
        let body_from_file = Affine3A::from_mat3_translation(axes, -(axes * (hips + up * floor)));
        let rest = places.map(|place| body_from_file.transform_point3(place));

        let mut lowering = [Quat::IDENTITY; Bone::COUNT];
        for limb in Bone::ARMS.iter().map(|arm| &arm[..]).chain(Bone::LEGS.iter().map(|leg| &leg[..3])) {
            let mut turn = Quat::IDENTITY;
            for pair in limb.windows(2) {
                let along = turn * (rest[pair[1] as usize] - rest[pair[0] as usize]);
                turn =
                    Quat::from_rotation_arc(along.try_normalize().ok_or_else(damaged)?, Vec3::NEG_Z) * turn;
                lowering[pair[0] as usize] = turn;
            }
        }
        // A hand follows its forearm, but a foot is already flat on the ground.
        Bone::ARMS.iter().for_each(|arm| lowering[arm[2] as usize] = lowering[arm[1] as usize]);
        Ok((Self { rest, lowering, leg_ratio: leg * scale / our_leg }, body_from_file))
    }

    /// The model's joints in the world, in a figure's pose.
    pub fn joints(&self, figure: &Figure) -> [Joint; Bone::COUNT] {
        let rest = |bone: Bone| self.rest[bone as usize] * figure.scale;
        let mut hips = figure.joint(Bone::LeftThigh).pos.midpoint(figure.joint(Bone::RightThigh).pos);
        hips.z = (hips.z - Bone::LeftFoot.rest().z * figure.scale) * self.leg_ratio + rest(Bone::LeftFoot).z;
        let mut joints = figure.joints;
        for bone in Bone::ALL {
            let rotation = figure.joint(bone).rotation * self.lowering[bone as usize];
            let (from, from_rest) = match bone.parent() {
                Some(parent) => (joints[parent as usize], rest(parent)),
                None => {
                    (Joint { pos: hips, rotation }, rest(Bone::LeftThigh).midpoint(rest(Bone::RightThigh)))
                }
            };
            joints[bone as usize] =
                Joint { pos: from.pos + from.rotation * (rest(bone) - from_rest), rotation };
        }
        joints
    }
}

/// A model stands along one of its file's axes, though its head is rarely quite over its ankles.
fn nearest_axis(direction: Vec3) -> Vec3 {
    let along = Vec3::AXES.into_iter().find(|axis| axis.dot(direction).abs() > 0.95);
    along.map_or(direction, |axis| axis * axis.dot(direction).signum())
}
