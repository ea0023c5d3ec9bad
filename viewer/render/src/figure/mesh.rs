//! The footballer's meshes, as `examples/sculpt` bakes them into `assets/footballer`.
//!
//! A file is a [`Header`], its vertices, then its 16-bit indices, little-endian and ready for the GPU.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// Mirrored by skinning.wgsl.
pub const STEPS_PER_METRE: f32 = 8192.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Only ever seen as a shadow.
    Outline,
    Far,
    Middle,
    Near,
    /// For a face that fills the picture.
    Portrait,
}

impl Detail {
    pub const ALL: [Self; 5] = [Self::Outline, Self::Far, Self::Middle, Self::Near, Self::Portrait];
}

/// The triangles that share a shader, in the order of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Cloth,
    Limbs,
    Head,
    Ball,
}

impl Group {
    #[allow(dead_code, reason = "only the sculpt goes through them")]
    pub const ALL: [Self; 4] = [Self::Cloth, Self::Limbs, Self::Head, Self::Ball];
}

/// Mirrored by the constants in skinning.wgsl.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "only the sculpt names them all")]
pub enum Material {
    Shirt,
    Shorts,
    Socks,
    Boot,
    Leg,
    Arm,
    Hand,
    Head,
    Eye,
    Teeth,
    Card,
    Flag,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Header {
    pub detail: u32,
    pub vertices: u32,
    /// Where each [`Group`]'s indices end.
    pub ends: [u32; 4],
}

/// Mirrored by `Vertex` in skinning.wgsl. Signed bytes run from -1 to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    /// In the bind pose, then the [`Material`].
    pub position: [i16; 4],
    /// Then 1 in the open, and less where the body shades itself.
    pub normal: [i8; 4],
    /// Slots of the skeleton.
    pub bones: [u8; 4],
    pub weights: [u8; 4],
    /// To a woman's shape, in units of 4 cm. Then how much a heavier build adds here.
    pub shift: [i8; 4],
    /// A woman's normal, then how freely the cloth hangs.
    pub shifted_normal: [i8; 4],
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, bones: [u8; 4], weights: [f32; 4]) -> Self {
        let [x, y, z] = (position * STEPS_PER_METRE).round().to_array().map(|steps| steps as i16);
        let (normal, shifted_normal) = (signed_bytes(normal, 1.0), signed_bytes(normal, 0.0));
        let weights = weights.map(|weight| (weight * 255.0).round() as u8);
        Self { position: [x, y, z, 0], normal, bones, weights, shift: [0; 4], shifted_normal }
    }
}

pub fn signed_bytes(vector: Vec3, last: f32) -> [i8; 4] {
    vector.extend(last).to_array().map(|part| (part.clamp(-1.0, 1.0) * 127.0).round() as i8)
}
