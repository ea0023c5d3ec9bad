//! A player's own model: a GLB with a Mixamo-named skeleton, driven by the same poses as the built-in body.

mod atlas;
mod file;
mod fit;
mod layer;
mod material;
mod rig;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use image::RgbaImage;

use atlas::Atlas;
use file::File;
use fit::Fit;
pub(super) use layer::AvatarLayer;
use material::Material;
use rig::Rig;

use super::mesh::Vertex;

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

/// A vertex as the file has it.
struct Point {
    position: Vec3,
    normal: Vec3,
    bones: [u8; 4],
    weights: [f32; 4],
}

/// What a model's vertex has beyond the built-in body's. Mirrored by avatar.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Paint {
    uv: Vec2,
    /// The corner and the size of its texture in the atlas.
    tile: [f32; 4],
    /// Then the part of the kit whose colour it takes, or -1.
    color: [f32; 4],
}

/// A parsed model, stood upright at a footballer's size.
#[derive(Debug)]
pub struct Avatar {
    vertices: Vec<Vertex>,
    paint: Vec<Paint>,
    indices: Vec<u32>,
    texture: RgbaImage,
    fit: Fit,
    warnings: BTreeSet<&'static str>,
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
        let materials = file.root.materials.iter().enumerate();
        let materials: Vec<_> =
            materials.map(|(index, _)| Material::read(&file, index)).collect::<Result<_, _>>()?;
        let mut builder = Builder {
            atlas: Atlas::of(&file, &materials, decode)?,
            file: &file,
            materials: &materials,
            vertices: Vec::new(),
            paint: Vec::new(),
            indices: Vec::new(),
            warnings: materials.iter().filter_map(|material| material.warning).collect(),
        };
        for (index, node) in file.root.nodes.iter().enumerate() {
            let Some(mesh) = node.mesh else { continue };
            let joints = rig.joints_for(&file, index)?;
            for primitive in &file.get(mesh)?.primitives {
                builder.add(primitive, &joints, node.skin.is_some())?;
            }
        }
        let Builder { vertices, paint, indices, atlas, warnings, .. } = builder;
        if indices.is_empty() {
            return Err(AvatarError::Damaged("triangles"));
        }
        let (fit, body_from_file) = Fit::of(rig.places(), vertices.iter().map(|vertex| vertex.position))?;
        let upright = |point: Point| {
            let normal = body_from_file.transform_vector3(point.normal).normalize_or(Vec3::Z);
            Vertex::new(body_from_file.transform_point3(point.position), normal, point.bones, point.weights)
        };
        let vertices = vertices.into_iter().map(upright).collect();
        Ok(Self { vertices, paint, indices, texture: atlas.image, fit, warnings })
    }

    /// What is drawn otherwise than the file says. Each reads as a clause after the file's name.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().copied()
    }
}

struct Builder<'a> {
    file: &'a File<'a>,
    materials: &'a [Material],
    atlas: Atlas,
    vertices: Vec<Point>,
    paint: Vec<Paint>,
    indices: Vec<u32>,
    warnings: BTreeSet<&'static str>,
}

impl Builder<'_> {
    /// Adds a primitive as the file poses it. `joints` gives each joint's bone and its skinning matrix.
    fn add(
        &mut self,
        primitive: &Primitive,
        joints: &[(u8, Mat4)],
        is_skinned: bool,
    ) -> Result<(), AvatarError> {
        let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode else {
            self.warnings.insert("its points and lines are left out");
            return Ok(());
        };
        let find = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let positions = find(Semantic::Positions).ok_or(AvatarError::Damaged("mesh"))?;
        let (first, count) = (self.vertices.len(), self.file.count(positions)?);
        let corners = primitive.indices.map_or(Ok(count), |indices| self.file.count(indices))?;
        let triangles = if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) };
        if count > MAX_VERTICES - first {
            return Err(AvatarError::OverLimit(MAX_VERTICES, "vertices"));
        } else if triangles > MAX_TRIANGLES - self.indices.len() / 3 {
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
        let material = primitive.material.map(|index| self.materials.get(index.value()));
        let material =
            *material.unwrap_or(Some(&Material::PLAIN)).ok_or(AvatarError::Damaged("references"))?;
        let uvs = find(Semantic::TexCoords(material.uv_set));
        if uvs.is_none() && material.texture.is_some() {
            self.warnings
                .insert("a textured part lacks its texture's coordinates, and is drawn in one colour");
        }
        let uvs = read(uvs, Vec4::ZERO)?;
        let colors = read(find(Semantic::Colors(0)), Vec4::ONE)?;
        let influences = read(find(Semantic::Joints(0)).filter(|_| is_skinned), Vec4::ZERO)?;
        let weights = read(find(Semantic::Weights(0)).filter(|_| is_skinned), Vec4::X)?;
        let tile = self.atlas.tile(&material);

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
            self.vertices.push(Point {
                position: (posed * positions[index].with_w(1.0)).truncate(),
                normal: Mat3::from_mat4(posed) * normals[index].truncate(),
                bones,
                weights: shares.into(),
            });
            let color = (material.tint * colors[index].truncate()).clamp(Vec3::ZERO, Vec3::ONE);
            self.paint.push(Paint {
                uv: material.uv_transform.transform_point2(uvs[index].truncate().truncate()),
                tile,
                color: color.extend(material.kit_part.map_or(-1.0, |part| part as u8 as f32)).into(),
            });
        }

        let listed = primitive.indices.map(|indices| self.file.numbers::<1>(indices, corners)).transpose()?;
        let corner = |place: usize| listed.as_ref().map_or(place, |listed| listed[place][0] as usize);
        let places = |n: usize| match mode {
            Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Mode::TriangleFan => [n + 1, n + 2, 0],
            _ => [3 * n, 3 * n + 1, 3 * n + 2],
        };
        for triangle in (0..triangles).map(|triangle| places(triangle).map(corner)) {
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
