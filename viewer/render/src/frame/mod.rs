//! Bind group 0: what every shader knows about the frame.

mod uniforms;

use bytemuck::Zeroable;
use glam::{Mat4, UVec2, Vec3, Vec4};
use touchline_scene::Scene;
use uniforms::FrameUniforms;
use wgpu::BindingResource::{Sampler, TextureView};

use crate::gpu::pipeline::SHADOW_FORMAT;
use crate::gpu::upload::{self, SAMPLER, UNIFORM};
use crate::light::ShadowFit;
use crate::{Gpu, Preset, Settings};

/// How one frame sees the scene. Drawables cull and choose their detail by it.
pub struct View {
    pub clip_from_world: Mat4,
    /// The scene target, in pixels.
    pub size: UVec2,
    pub preset: Preset,
    pub shadow: ShadowFit,
    /// Left, right, bottom, top and near, facing inward.
    planes: [Vec4; 5],
    /// Pixels per metre at a depth of one metre.
    focal_length: f32,
}

impl View {
    pub fn new(scene: &Scene, settings: &Settings, preset: Preset, size: UVec2, aspect: f32) -> Self {
        let clip_from_world = scene.camera.clip_from_world(aspect);
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        let mut view = Self {
            clip_from_world,
            size,
            preset,
            shadow: ShadowFit::default(),
            planes: [w + x, w - x, w + y, w - y, z].map(|plane| plane / plane.truncate().length()),
            focal_length: size.y as f32 / 2.0 / (scene.camera.fov_y / 2.0).tan(),
        };
        view.shadow = ShadowFit::new(scene, &settings.theme, &view);
        view
    }

    /// Whether any of a sphere may be in the picture.
    pub fn sees(&self, centre: Vec3, radius: f32) -> bool {
        self.planes.iter().all(|plane| plane.dot(centre.extend(1.0)) >= -radius)
    }

    /// Whether any of the convex hull of `points` may be in the picture.
    pub fn sees_hull(&self, points: &[Vec3]) -> bool {
        self.planes.iter().all(|plane| points.iter().any(|point| plane.dot(point.extend(1.0)) >= 0.0))
    }

    /// How many pixels a metre covers at a point.
    pub fn pixels_per_metre(&self, point: Vec3) -> f32 {
        self.focal_length / self.clip_from_world.row(3).dot(point.extend(1.0)).max(0.5)
    }
}

pub struct FrameLayouts {
    pub lit: wgpu::BindGroupLayout,
    /// Without the shadow map, which the shadow pass is drawing into.
    pub shadow: wgpu::BindGroupLayout,
}

pub struct FrameBindings {
    pub layouts: FrameLayouts,
    pub lit: wgpu::BindGroup,
    pub shadow: wgpu::BindGroup,
    pub shadow_map: wgpu::TextureView,
    uniforms: wgpu::Buffer,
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
        let uniforms = upload::buffer(gpu, "frame", &[FrameUniforms::zeroed()], wgpu::BufferUsages::UNIFORM);
        let shadow_map = upload::target(gpu, "shadow map", UVec2::splat(shadow_map_size), SHADOW_FORMAT, 1);
        let [smooth, tiling, flat, comparison] = samplers(gpu);
        let resources = [
            uniforms.as_entire_binding(),
            Sampler(&smooth),
            Sampler(&tiling),
            Sampler(&flat),
            TextureView(&shadow_map),
            Sampler(&comparison),
        ];
        let lit = upload::bind(gpu, &layouts.lit, &resources);
        let shadow = upload::bind(gpu, &layouts.shadow, &resources[..4]);
        Self { layouts, lit, shadow, shadow_map, uniforms }
    }

    pub fn prepare(&mut self, gpu: &Gpu, scene: &Scene, settings: &Settings, view: &View) {
        if self.shadow_map.texture().width() != view.preset.shadow_map_size {
            let layouts = FrameLayouts { lit: self.layouts.lit.clone(), shadow: self.layouts.shadow.clone() };
            *self = Self::with_layouts(gpu, layouts, view.preset.shadow_map_size);
        }
        gpu.queue.write_buffer(
            &self.uniforms,
            0,
            bytemuck::bytes_of(&FrameUniforms::new(scene, settings, view)),
        );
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
