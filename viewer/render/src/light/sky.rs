//! The sky, drawn last and only where nothing else is.

use crate::gpu::pass::Pass;
use crate::gpu::pipeline::{PipelineSpec, Pipelines, ScenePipeline};
use crate::gpu::shader::wgsl;

pub struct Sky {
    pipeline: ScenePipeline,
}

impl Sky {
    pub fn new(pipelines: &Pipelines<'_>) -> Self {
        let module = pipelines.shader(&[wgsl!("light/surface_sky.wgsl")]);
        Self { pipeline: pipelines.scene(PipelineSpec::new(&module, "sky_vertex", "sky_fragment")) }
    }

    pub fn draw(&self, pass: &mut Pass<'_>) {
        pass.set_scene_pipeline(&self.pipeline);
        pass.draw(0..3, 0..1);
    }
}
