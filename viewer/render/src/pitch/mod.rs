//! The playing surface, and what lies flat on it.

mod decals;
mod turf_maps;

pub use decals::Decals;
use glam::Vec2;
use touchline_scene::Scene;

use crate::Gpu;
use crate::gpu::pass::Pass;
use crate::gpu::pipeline::{PipelineSpec, Pipelines, ScenePipeline};
use crate::gpu::shader::wgsl;
use crate::gpu::upload::{self, TEXTURE};

/// How far the turf runs beyond the lines: to just under the stands.
pub const TURF_MARGIN: f32 = 9.5;
/// Without anisotropic filtering, mipmaps would wipe the grain from grass seen at a slant.
const SOFTWARE_MIP_BIAS: f64 = -1.4;

pub struct Turf {
    pipeline: ScenePipeline,
    layout: wgpu::BindGroupLayout,
    blades: wgpu::TextureView,
    /// The maps, and the pitch size that they were baked for.
    maps: Option<(wgpu::BindGroup, Vec2)>,
}

impl Turf {
    pub fn new(pipelines: &Pipelines<'_>) -> Self {
        let gpu = pipelines.gpu;
        let module =
            pipelines.shader(&[wgsl!("pitch/common_markings.wgsl"), wgsl!("pitch/surface_turf.wgsl")]);
        let layout = upload::layout(gpu, "turf", &[TEXTURE, TEXTURE]);
        let mip_bias = if gpu.is_software() { SOFTWARE_MIP_BIAS } else { 0.0 };
        let pipeline = pipelines.scene(PipelineSpec {
            groups: &[&layout],
            constants: &[("MIP_BIAS", mip_bias), ("TURF_MARGIN", TURF_MARGIN.into())],
            ..PipelineSpec::new(&module, "turf_vertex", "turf_fragment")
        });
        Self { pipeline, layout, blades: upload::mipmapped(gpu, "blades", &turf_maps::blades()), maps: None }
    }

    pub fn prepare(&mut self, gpu: &Gpu, scene: &Scene) {
        let size = scene.ground.size;
        if self.maps.as_ref().is_none_or(|(_, baked_size)| *baked_size != size) {
            let condition = upload::mipmapped(gpu, "turf condition", &turf_maps::condition(size / 2.0));
            self.maps = Some((upload::bind_textures(gpu, &self.layout, &[&condition, &self.blades]), size));
        }
    }

    pub fn draw(&self, pass: &mut Pass<'_>) {
        let Some((maps, _)) = &self.maps else { return };
        pass.set_scene_pipeline(&self.pipeline);
        pass.set_bind_group(1, maps, &[]);
        pass.draw(0..6, 0..1);
    }
}
