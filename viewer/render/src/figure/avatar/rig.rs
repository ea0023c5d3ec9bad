//! Finds our bones among a file's nodes, by their Mixamo names.

use std::iter::successors;

use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json::{Node, Root};
use touchline_scene::Bone;

use super::AvatarError;
use super::file::File;

const MAX_NODES: usize = 4096;
const MAX_DEPTH: usize = 128;

/// In the order of [`Bone::ALL`].
#[rustfmt::skip]
pub const MIXAMO_NAMES: [&str; Bone::COUNT] = [
    "Hips", "Spine", "Spine2", "Neck", "Head",
    "LeftArm", "LeftForeArm", "LeftHand", "RightArm", "RightForeArm", "RightHand",
    "LeftUpLeg", "LeftLeg", "LeftFoot", "LeftToeBase", "RightUpLeg", "RightLeg", "RightFoot", "RightToeBase",
];
/// Simple skeletons go without these.
const OPTIONAL: [Bone; 5] = [Bone::Spine, Bone::Chest, Bone::Neck, Bone::LeftToes, Bone::RightToes];

pub struct Rig {
    /// For each node: the bone that carries it, and where it is in the file's space.
    nodes: Vec<(Bone, Mat4)>,
    /// Each bone's node, or else its parent's.
    bones: [usize; Bone::COUNT],
}

impl Rig {
    pub fn of(root: &Root) -> Result<Self, AvatarError> {
        if root.nodes.len() > MAX_NODES {
            return Err(AvatarError::OverLimit(MAX_NODES, "nodes"));
        }
        let mut parents = vec![None; root.nodes.len()];
        for (index, node) in root.nodes.iter().enumerate() {
            for child in node.children.iter().flatten() {
                *parents.get_mut(child.value()).ok_or(AvatarError::Damaged("nodes"))? = Some(index);
            }
        }
        let find =
            |name: &str| root.nodes.iter().position(|node| plain_name(node).eq_ignore_ascii_case(name));
        let mut bones = [0; Bone::COUNT];
        for (bone, name) in Bone::ALL.into_iter().zip(MIXAMO_NAMES) {
            let stand_in =
                || bone.parent().filter(|_| OPTIONAL.contains(&bone)).map(|parent| bones[parent as usize]);
            let found = find(name).or_else(|| find("Spine1").filter(|_| bone == Bone::Chest));
            bones[bone as usize] = found.or_else(stand_in).ok_or(AvatarError::MissingBone(name))?;
        }
        let place = |index: usize| {
            let lineage: Vec<usize> =
                successors(Some(index), |&node| parents[node]).take(MAX_DEPTH).collect();
            let bone =
                lineage.iter().find_map(|node| bones.iter().position(|bone| bone == node)).unwrap_or(0);
            let matrix =
                lineage.iter().fold(Mat4::IDENTITY, |below, &node| local_matrix(&root.nodes[node]) * below);
            (lineage.len() < MAX_DEPTH)
                .then_some((Bone::ALL[bone], matrix))
                .ok_or(AvatarError::Damaged("nodes"))
        };
        Ok(Self { nodes: (0..root.nodes.len()).map(place).collect::<Result<_, _>>()?, bones })
    }

    /// Where each bone starts, in the file's space.
    pub fn places(&self) -> [Vec3; Bone::COUNT] {
        self.bones.map(|node| self.nodes[node].1.w_axis.truncate())
    }

    /// The bone and skinning matrix of each joint of a node's mesh. A mesh with no skin rides on its node.
    pub fn joints_for(&self, file: &File<'_>, node: usize) -> Result<Vec<(u8, Mat4)>, AvatarError> {
        let Some(skin) = file.root.nodes[node].skin else {
            return Ok(vec![(self.nodes[node].0 as u8, self.nodes[node].1)]);
        };
        let skin = file.get(skin)?;
        if skin.joints.len() > MAX_NODES {
            return Err(AvatarError::OverLimit(MAX_NODES, "joints"));
        }
        let unbind = skin
            .inverse_bind_matrices
            .map(|matrices| file.numbers::<16>(matrices, skin.joints.len()))
            .transpose()?;
        let joint = |(place, node): (usize, &gltf::json::Index<Node>)| {
            let (bone, matrix) = self.nodes.get(node.value()).ok_or(AvatarError::Damaged("skin"))?;
            Ok((
                *bone as u8,
                unbind.as_ref().map_or(*matrix, |unbind| *matrix * Mat4::from_cols_array(&unbind[place])),
            ))
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }
}

/// `mixamorig:Hips`, `mixamorig1_Hips`, `mixamorigHips` and `Hips_01` are all `Hips`.
fn plain_name(node: &Node) -> &str {
    let name = node.name.as_deref().unwrap_or_default().rsplit([':', '|']).next().unwrap_or_default();
    let name = name
        .strip_prefix("mixamorig")
        .unwrap_or(name)
        .trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
    name.rsplit_once(['_', '.'])
        .filter(|(_, suffix)| suffix.parse::<u32>().is_ok())
        .map_or(name, |(name, _)| name)
}

fn local_matrix(node: &Node) -> Mat4 {
    let rotation = node.rotation.map_or(Vec4::W, |rotation| Vec4::from(rotation.0).normalize_or(Vec4::W));
    let (scale, shift) =
        (node.scale.map_or(Vec3::ONE, Vec3::from), node.translation.map_or(Vec3::ZERO, Vec3::from));
    let composed = || Mat4::from_scale_rotation_translation(scale, Quat::from_vec4(rotation), shift);
    node.matrix.as_ref().map_or_else(composed, Mat4::from_cols_array)
}
