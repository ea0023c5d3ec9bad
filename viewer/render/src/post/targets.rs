//! The textures between the scene pass and the output.

use glam::UVec2;

use super::OCCLUSION_FORMAT;
use crate::Gpu;
use crate::gpu::pipeline::{DEPTH_FORMAT, HDR_FORMAT};
use crate::gpu::upload;

/// The three textures that a pass reads.
pub type Input = wgpu::BindGroup;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub size: UVec2,
    pub samples: u32,
    /// The wide glow is the whole veil.
    pub is_minimal: bool,
}

pub struct Targets {
    pub shape: Shape,
    pub scene: wgpu::TextureView,
    pub multisampled: Option<wgpu::TextureView>,
    pub depth: wgpu::TextureView,
    pub occlusion: wgpu::TextureView,
    /// What is bright enough to bloom, then blurred once and twice.
    pub bright: wgpu::TextureView,
    pub narrow: wgpu::TextureView,
    pub wide: wgpu::TextureView,
    /// Light to add, and in alpha the share of light to take away.
    pub veil: wgpu::TextureView,
    pub from_scene: Input,
    pub from_bright: Input,
    pub from_narrow: Input,
    pub from_parts: Input,
    pub from_veiled_scene: Input,
}

impl Targets {
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, shape: Shape) -> Self {
        let Shape { size, samples, is_minimal } = shape;
        let shrunk = |label, divisor: u32, format| {
            upload::target(gpu, label, (size / divisor).max(UVec2::ONE), format, 1)
        };
        // Blurs are a fixed share of the picture, whatever its size.
        let unit = size.y.div_ceil(900);
        let scene = shrunk("scene", 1, HDR_FORMAT);
        let bright = shrunk("bright", unit * if is_minimal { 8 } else { 4 }, HDR_FORMAT);
        let narrow = shrunk("narrow glow", unit * if is_minimal { 12 } else { 6 }, HDR_FORMAT);
        let wide = shrunk("wide glow", unit * 16, HDR_FORMAT);
        let occlusion = shrunk("occlusion", 2, OCCLUSION_FORMAT);
        let veil = if is_minimal { wide.clone() } else { shrunk("veil", 2, HDR_FORMAT) };
        let input = |views: [&wgpu::TextureView; 3]| upload::bind_textures(gpu, layout, &views);
        Self {
            shape,
            multisampled: (samples > 1)
                .then(|| upload::target(gpu, "scene samples", size, HDR_FORMAT, samples)),
            depth: upload::target(gpu, "depth", size, DEPTH_FORMAT, samples),
            from_scene: input([&scene; 3]),
            from_bright: input([&bright; 3]),
            from_narrow: input([&narrow; 3]),
            from_parts: input([&narrow, &wide, &occlusion]),
            from_veiled_scene: input([&scene, &veil, &veil]),
            scene,
            occlusion,
            bright,
            narrow,
            wide,
            veil,
        }
    }
}
