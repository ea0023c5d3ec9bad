//! The textures between the scene pass and the output.

use glam::UVec2;

use super::VEIL_FORMAT;
use crate::gpu::pipeline::{CanvasFormats, DEPTH_FORMAT};
use crate::gpu::upload;
use crate::{AmbientOcclusion, Gpu, Preset};

/// The three textures that a pass reads.
pub type Input = wgpu::BindGroup;

pub struct Targets {
    pub size: UVec2,
    pub preset: Preset,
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
    pub fn new(
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        formats: CanvasFormats,
        size: UVec2,
        preset: Preset,
    ) -> Self {
        let (format, samples) = formats.of(preset.canvas);
        let shrunk = |label, divisor: u32| {
            upload::target(gpu, label, (size / divisor).max(UVec2::ONE), VEIL_FORMAT, 1)
        };
        // Above 1080 lines, the glow widens with the picture.
        let unit = size.y.div_ceil(1100);
        let veil_divisor = if preset.ambient_occlusion == AmbientOcclusion::Full { 2 } else { 4 };
        let scene = upload::target(gpu, "scene", size, format, 1);
        let (bright, narrow, wide) =
            (shrunk("bright", unit * 4), shrunk("narrow glow", unit * 7), shrunk("wide glow", unit * 16));
        let (occlusion, veil) = (shrunk("occlusion", veil_divisor), shrunk("veil", veil_divisor));
        let input = |views: [&wgpu::TextureView; 3]| upload::bind_textures(gpu, layout, &views);
        Self {
            size,
            preset,
            multisampled: (samples > 1).then(|| upload::target(gpu, "scene samples", size, format, samples)),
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
