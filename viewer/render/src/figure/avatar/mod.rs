//! A player's own model: a GLB with a Mixamo-named skeleton, driven by the same poses as the built-in body.

mod atlas;
mod file;
mod fit;
mod layer;
mod rig;
#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use image::RgbaImage;

use atlas::Atlas;
use file::File;
use fit::Fit;
pub(super) use layer::AvatarLayer;
use rig::Rig;

const MAX_VERTICES: usize = 200_000;
const MAX_TRIANGLES: usize = 300_000;

/// Why a file cannot be an avatar. Each reads as a clause after the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AvatarError {
    #[error("it is not a binary glTF 2 (.glb) file")]
    NotGlb,
    #[error("it is over the limit of {0} {1}")]
    OverLimit(usize, &'static str),
    #[error("it needs the glTF extension {0}, so export it without")]
    Extension(String),
    #[error("its skeleton has no bone with the Mixamo name {0}")]
    MissingBone(&'static str),
    #[error("its {0} cannot be read")]
    Damaged(&'static str),
}

/// Mirrored by `AvatarVertex` in avatar.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    bones: [u8; 4],
    weights: [f32; 4],
    uv: Vec2,
    /// The corner and the size of its texture in the atlas.
    tile: [f32; 4],
    color: Vec3,
}

/// A parsed model, stood upright at a footballer's size.
#[derive(Debug)]
pub struct Avatar {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    texture: RgbaImage,
    fit: Fit,
}

impl Avatar {
    /// The largest file accepted.
    pub const MAX_BYTES: usize = 32 << 20;

    /// Reads nothing but `bytes`. It decodes textures, so call it off the window's thread.
    pub fn parse(bytes: &[u8]) -> Result<Self, AvatarError> {
        Self::parse_with(bytes, crate::decode_picture)
    }

    pub fn parse_with(bytes: &[u8], decode: crate::PictureDecoder) -> Result<Self, AvatarError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(AvatarError::OverLimit(Self::MAX_BYTES >> 20, "MiB"));
        }
        let file = File::open(bytes)?;
        let rig = Rig::of(&file.root)?;
        let mut builder = Builder {
            atlas: Atlas::of(&file, decode)?,
            file: &file,
            vertices: Vec::new(),
            indices: Vec::new(),
        };
        for (index, node) in file.root.nodes.iter().enumerate() {
            let Some(mesh) = node.mesh else { continue };
            let joints = rig.joints_for(&file, index)?;
            let primitives = &file.get(mesh)?.primitives;
            for primitive in primitives.iter().filter(|primitive| primitive.mode == Valid(Mode::Triangles)) {
                builder.add(primitive, &joints, node.skin.is_some())?;
            }
        }
        let Builder { mut vertices, indices, atlas, .. } = builder;
        if indices.is_empty() {
            return Err(AvatarError::Damaged("triangles"));
        }
        let (fit, body_from_file) = Fit::of(rig.places(), vertices.iter().map(|vertex| vertex.position))?;
        for vertex in &mut vertices {
            vertex.position = body_from_file.transform_point3(vertex.position);
            vertex.normal = body_from_file.transform_vector3(vertex.normal).normalize_or(Vec3::Z);
        }
        Ok(Self { vertices, indices, texture: atlas.image, fit })
    }
}

struct Builder<'a> {
    file: &'a File<'a>,
    atlas: Atlas,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Builder<'_> {
    /// Adds a primitive as the file poses it. `joints` gives each joint's bone and its skinning matrix.
    fn add(
        &mut self,
        primitive: &Primitive,
        joints: &[(u8, Mat4)],
        is_skinned: bool,
    ) -> Result<(), AvatarError> {
        let find = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let positions = find(Semantic::Positions).ok_or(AvatarError::Damaged("mesh"))?;
        let (first, count) = (self.vertices.len(), self.file.count(positions)?);
        let corners = primitive.indices.map_or(Ok(count), |indices| self.file.count(indices))?;
        if count > MAX_VERTICES - first {
            return Err(AvatarError::OverLimit(MAX_VERTICES, "vertices"));
        } else if corners > 3 * MAX_TRIANGLES - self.indices.len() {
            return Err(AvatarError::OverLimit(MAX_TRIANGLES, "triangles"));
        }
        let read = |accessor: Option<_>, absent: Vec4| match accessor {
            Some(accessor) => self
                .file
                .numbers(accessor, count)
                .map(|rows| rows.into_iter().map(Vec4::from_array).collect()),
            None => Ok(vec![absent; count]),
        };
        let positions = read(Some(positions), Vec4::ZERO)?;
        let normals = read(find(Semantic::Normals), Vec4::ZERO)?;
        let uvs = read(find(Semantic::TexCoords(0)), Vec4::ZERO)?;
        let colors = read(find(Semantic::Colors(0)), Vec4::ONE)?;
        let influences = read(find(Semantic::Joints(0)).filter(|_| is_skinned), Vec4::ZERO)?;
        let weights = read(find(Semantic::Weights(0)).filter(|_| is_skinned), Vec4::X)?;
        let (tile, tint) = self.atlas.surface(self.file, primitive.material)?;

        for index in 0..count {
            let shares = weights[index].max(Vec4::ZERO);
            let shares = if shares.element_sum() > 0.0 { shares / shares.element_sum() } else { Vec4::X };
            let (mut bones, mut posed) = ([0; 4], Mat4::ZERO);
            for slot in (0..4).filter(|&slot| shares[slot] > 0.0) {
                let joint =
                    joints.get(influences[index][slot] as usize).ok_or(AvatarError::Damaged("skin"))?;
                bones[slot] = joint.0;
                posed += joint.1 * shares[slot];
            }
            self.vertices.push(Vertex {
                position: (posed * positions[index].with_w(1.0)).truncate(),
                normal: Mat3::from_mat4(posed) * normals[index].truncate(),
                bones,
                weights: shares.into(),
                uv: uvs[index].truncate().truncate(),
                tile,
                color: (tint * colors[index].truncate()).clamp(Vec3::ZERO, Vec3::ONE),
            });
        }

        let listed = primitive.indices.map(|indices| self.file.numbers::<1>(indices, corners)).transpose()?;
        let corner = |place: usize| listed.as_ref().map_or(place, |listed| listed[place][0] as usize);
        for triangle in (0..corners / 3).map(|triangle| [0, 1, 2].map(|place| corner(3 * triangle + place))) {
            if triangle.iter().any(|&corner| corner >= count) {
                return Err(AvatarError::Damaged("triangles"));
            }
            let [a, b, c] = triangle.map(|corner| self.vertices[first + corner].position);
            for corner in triangle {
                if normals[corner] == Vec4::ZERO {
                    self.vertices[first + corner].normal += (b - a).cross(c - a).normalize_or_zero();
                }
                self.indices.push((first + corner) as u32);
            }
        }
        Ok(())
    }
}
