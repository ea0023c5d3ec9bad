//! The sky, drawn last and only where nothing else is.

use glam::Vec2;
use touchline_scene::Scene;

use crate::gpu::pass::Pass;
use crate::gpu::pipeline::{PipelineSpec, Pipelines, ScenePipeline};
use crate::gpu::shader::wgsl;

/// The paving round the stadium reaches at least this far from the centre spot.
const PAVED_METRES: f32 = 600.0;

pub struct Sky {
    pipeline: ScenePipeline,
}

impl Sky {
    pub fn new(pipelines: &Pipelines<'_>) -> Self {
        let module = pipelines.shader(&[wgsl!("light/surface_sky.wgsl")]);
        Self { pipeline: pipelines.scene(PipelineSpec::new(&module, "sky_vertex", "sky_fragment")) }
    }

    pub fn draw(&self, pass: &mut Pass<'_>, scene: &Scene, aspect: f32) {
        let is_paved = |corner| {
            scene.camera.ground_under(corner, aspect).is_some_and(|spot| spot.length() < PAVED_METRES)
        };
        if !(is_paved(Vec2::ZERO) && is_paved(Vec2::X)) {
            pass.set_scene_pipeline(&self.pipeline);
            pass.draw(0..3, 0..1);
        }
    }
}
