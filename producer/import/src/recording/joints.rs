//! One person's joints as a provider names them.

use std::fmt;

use glam::{Vec2, Vec3};
use serde::de::{Deserialize, Deserializer, Visitor};
use touchline_model::{Landmark, Skeleton};

use super::{Frame, Posed, Who};

/// What a provider's name for a joint means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointName {
    /// This landmark, or one of the points that it is the middle of.
    Of(Landmark),
    /// It stands in for this landmark where nothing better is given.
    Near(Landmark),
    /// The time of the sample, which Hawk-Eye lists among its joints.
    Time,
    Unused,
}

impl JointName {
    /// Reads `lKnee`, `knee_left`, `Left Knee` and the like.
    pub fn of(name: &str) -> Self {
        let mut letters = [0; 24];
        let lower = name.bytes().filter(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase());
        let length = letters.iter_mut().zip(lower).map(|(place, letter)| *place = letter).count();
        let name = &letters[..length];
        match name {
            b"time" => return Self::Time,
            b"neck" => return Self::Of(Landmark::Neck),
            b"nose" => return Self::Of(Landmark::Nose),
            b"head" => return Self::Near(Landmark::Head),
            _ => {}
        }
        let sides: [(&[u8], usize); 4] = [(b"left", 0), (b"right", 1), (b"l", 0), (b"r", 1)];
        let mut parts = sides.into_iter().flat_map(|(word, side)| {
            [name.strip_prefix(word), name.strip_suffix(word)].map(|part| Self::sided(part?, side))
        });
        parts.find_map(|part| part).unwrap_or(Self::Unused)
    }

    fn sided(part: &[u8], side: usize) -> Option<Self> {
        let ([hip, knee, ankle, heel, toe], [shoulder, elbow, wrist]) =
            (Landmark::LEGS[side], Landmark::ARMS[side]);
        Some(match part {
            b"hip" => Self::Of(hip),
            b"knee" => Self::Of(knee),
            b"ankle" => Self::Of(ankle),
            b"heel" => Self::Of(heel),
            b"toe" | b"toes" | b"bigtoe" | b"smalltoe" => Self::Of(toe),
            b"foot" | b"footindex" => Self::Near(toe),
            b"shoulder" => Self::Of(shoulder),
            b"elbow" => Self::Of(elbow),
            b"wrist" => Self::Of(wrist),
            b"hand" => Self::Near(wrist),
            b"ear" => Self::Of(Landmark::Head),
            _ => return None,
        })
    }
}

impl<'de> Deserialize<'de> for JointName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Name;
        impl Visitor<'_> for Name {
            type Value = JointName;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("the name of a joint")
            }

            fn visit_str<E>(self, name: &str) -> Result<JointName, E> {
                Ok(JointName::of(name))
            }
        }
        deserializer.deserialize_str(Name)
    }
}

/// For each landmark, the sum of the points given for it in centred metres, and their weight.
#[derive(Clone, Default)]
pub struct Joints([(Vec3, f32); Landmark::COUNT]);

impl Joints {
    pub fn add(&mut self, name: JointName, point: [Option<f64>; 3]) {
        let (landmark, weight) = match name {
            JointName::Of(landmark) => (landmark, 1.0),
            JointName::Near(landmark) => (landmark, 1e-4),
            JointName::Time | JointName::Unused => return,
        };
        if let [Some(x), Some(y), Some(z)] = point {
            let (sum, total) = &mut self.0[landmark as usize];
            *sum += Vec3::new(x as f32, y as f32, z as f32) * weight;
            *total += weight;
        }
    }

    /// Where his hips are, and the skeleton measured from there. `None` without both hips.
    pub fn skeleton(&self) -> Option<(Vec2, Skeleton)> {
        let point =
            |landmark| Some(self.0[landmark as usize]).filter(|own| own.1 > 0.0).map(|own| own.0 / own.1);
        let hips = point(Landmark::LeftHip)?.midpoint(point(Landmark::RightHip)?).with_z(0.0);
        Some((hips.truncate(), Skeleton::new(|landmark| Some(point(landmark)? - hips))?))
    }
}

impl Frame {
    /// Gives someone a skeleton. It goes over his position in this frame, and is that position if he has no other.
    pub fn pose(&mut self, who: Who, skeleton: Option<(Vec2, Skeleton)>) {
        self.skeletons.extend(skeleton.map(|(hips, skeleton)| Posed { who, hips, skeleton }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_is_read_at_either_end_of_a_name() {
        for name in ["rShoulder", "shoulder_right", "Right Shoulder", "SHOULDER_R", "r_shoulder"] {
            assert_eq!(JointName::of(name), JointName::Of(Landmark::RightShoulder), "{name}");
        }
        assert_eq!(JointName::of("heel_l"), JointName::Of(Landmark::LeftHeel));
        for name in ["shoulder", "heel", "ear", "midHip", "lEye", ""] {
            assert_eq!(JointName::of(name), JointName::Unused, "{name}");
        }
    }
}
