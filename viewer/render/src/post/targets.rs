//! The textures between the scene pass and the output.

use glam::UVec2;

use super::EFFECTS_FORMAT;
use crate::gpu::pipeline::{DEPTH_FORMAT, TargetFormats};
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
    pub effects: wgpu::TextureView,
    pub from_scene: Input,
    pub from_bright: Input,
    pub from_narrow: Input,
    pub from_parts: Input,
    pub from_scene_and_effects: Input,
}

impl Targets {
    pub fn new(
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        formats: TargetFormats,
        size: UVec2,
        preset: Preset,
    ) -> Self {
        let (format, samples) = formats.of(preset.canvas);
        let shrunk = |label, divisor: u32| {
            upload::target(gpu, label, (size / divisor).max(UVec2::ONE), EFFECTS_FORMAT, 1)
        };
        // Above 1080 lines, the glow widens with the picture.
        let unit = size.y.div_ceil(1100);
        let effects_divisor = if preset.ambient_occlusion == AmbientOcclusion::Full { 2 } else { 4 };
        let scene = upload::target(gpu, "scene", size, format, 1);
        let (bright, narrow, wide) =
            (shrunk("bright", unit * 4), shrunk("narrow glow", unit * 7), shrunk("wide glow", unit * 16));
        let (occlusion, effects) = (shrunk("occlusion", effects_divisor), shrunk("effects", effects_divisor));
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
            from_scene_and_effects: input([&scene, &effects, &effects]),
            scene,
            occlusion,
            bright,
            narrow,
            wide,
            effects,
        }
    }
}
