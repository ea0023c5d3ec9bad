//! Bind group 0: what every shader knows about the frame.

mod uniforms;
mod view;

use bytemuck::Zeroable;
use glam::UVec2;
use touchline_scene::Scene;
use uniforms::FrameUniforms;
pub use view::View;
use wgpu::BindingResource::{Sampler, TextureView};

use crate::gpu::pipeline::SHADOW_FORMAT;
use crate::gpu::upload::{self, SAMPLER, UNIFORM};
use crate::{Gpu, Settings};

pub struct FrameLayouts {
    pub lit: wgpu::BindGroupLayout,
    /// Without the shadow map, which the shadow pass is drawing into.
    pub shadow: wgpu::BindGroupLayout,
}

pub struct FrameBindings {
    pub layouts: FrameLayouts,
    pub lit: wgpu::BindGroup,
    /// For the wide shadow map, and the close one.
    pub shadows: [wgpu::BindGroup; 2],
    pub shadow_map: wgpu::TextureView,
    /// The second differs only in its shadow map's matrix.
    uniforms: [wgpu::Buffer; 2],
}

impl FrameBindings {
    pub fn new(gpu: &Gpu, shadow_map_size: u32) -> Self {
        let depth = upload::texture_of(wgpu::TextureSampleType::Depth);
        let comparison = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let types = [UNIFORM, SAMPLER, SAMPLER, SAMPLER, depth, comparison];
        let layouts = FrameLayouts {
            lit: upload::layout(gpu, "frame", &types),
            shadow: upload::layout(gpu, "shadow frame", &types[..4]),
        };
        Self::with_layouts(gpu, layouts, shadow_map_size)
    }

    fn with_layouts(gpu: &Gpu, layouts: FrameLayouts, shadow_map_size: u32) -> Self {
        let uniforms = [(); 2]
            .map(|()| upload::buffer(gpu, "frame", &[FrameUniforms::zeroed()], wgpu::BufferUsages::UNIFORM));
        let shadow_map = upload::target(gpu, "shadow map", UVec2::splat(shadow_map_size), SHADOW_FORMAT, 1);
        let [smooth, tiling, flat, comparison] = samplers(gpu);
        let resources = |map: usize| {
            [
                uniforms[map].as_entire_binding(),
                Sampler(&smooth),
                Sampler(&tiling),
                Sampler(&flat),
                TextureView(&shadow_map),
                Sampler(&comparison),
            ]
        };
        let lit = upload::bind(gpu, &layouts.lit, &resources(0));
        let shadows = [0, 1].map(|map| upload::bind(gpu, &layouts.shadow, &resources(map)[..4]));
        Self { layouts, lit, shadows, shadow_map, uniforms }
    }

    pub fn prepare(&mut self, gpu: &Gpu, scene: &Scene, settings: &Settings, view: &View) {
        if self.shadow_map.texture().width() != view.preset.shadow_map_size {
            let layouts = FrameLayouts { lit: self.layouts.lit.clone(), shadow: self.layouts.shadow.clone() };
            *self = Self::with_layouts(gpu, layouts, view.preset.shadow_map_size);
        }
        let mut uniforms = FrameUniforms::new(scene, settings, view);
        for map in 0..view.shadow.maps() {
            uniforms.shadow_from_world = view.shadow.clip_from_world(map);
            gpu.queue.write_buffer(&self.uniforms[map], 0, bytemuck::bytes_of(&uniforms));
        }
    }
}

fn samplers(gpu: &Gpu) -> [wgpu::Sampler; 4] {
    let bilinear = wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    };
    let smooth =
        wgpu::SamplerDescriptor { mipmap_filter: wgpu::MipmapFilterMode::Linear, ..bilinear.clone() };
    let tiling = wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        // In software, anisotropy alone would cost as much as the rest of the frame.
        anisotropy_clamp: if gpu.is_software() { 1 } else { 16 },
        ..if gpu.is_software() { bilinear.clone() } else { smooth.clone() }
    };
    let comparison =
        wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::LessEqual), ..bilinear.clone() };
    [smooth, tiling, bilinear, comparison].map(|descriptor| gpu.device.create_sampler(&descriptor))
}
