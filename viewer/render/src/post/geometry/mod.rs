//! Each pixel's depth and movement, for occlusion and the lens.
//!
//! They are drawn in a pass of their own: OpenGL cannot read a multisampled target, and a resolved depth is wrong
//! at every edge.

use wgpu::TextureView;

use super::screen::{Recording, Target};
use crate::AmbientOcclusion;
use crate::gpu::pass::{Attachments, Pass};
use crate::gpu::pipeline::{Blend, DEPTH_FORMAT, HDR_FORMAT, Pipeline, PipelineSpec, Pipelines};
use crate::gpu::shader::wgsl;

pub struct Geometry {
    ground: Pipeline,
    color: Target,
    depth: Target,
}

impl Geometry {
    pub fn new(pipelines: &Pipelines<'_>) -> Self {
        let module = pipelines
            .shader(&[wgsl!("post/geometry/common_geometry.wgsl"), wgsl!("post/geometry/ground.wgsl")]);
        let spec = PipelineSpec::new(&module, "ground_vertex", "ground_fragment");
        let ground = pipelines.geometry(PipelineSpec { blend: Blend::Ground, ..spec });
        Self { ground, color: Target::default(), depth: Target::default() }
    }

    /// `draw` adds all that stands on the ground. `None` if no effect of this preset needs it.
    pub fn record(
        &mut self,
        recording: &mut Recording<'_>,
        draw: impl FnOnce(&mut Pass<'_>),
    ) -> Option<TextureView> {
        let (gpu, view) = (recording.gpu, recording.view);
        // Only the lens needs to know exactly where an edge is.
        let size = match view.preset.ambient_occlusion {
            _ if view.is_blurred => view.size,
            AmbientOcclusion::Off => return None,
            AmbientOcclusion::Light => view.size / 3,
            AmbientOcclusion::Full => view.size / 2,
        };
        let (color, depth) = (self.color.fit(gpu, size, HDR_FORMAT), self.depth.fit(gpu, size, DEPTH_FORMAT));
        let attachments = Attachments { color: Some(&color), depth: Some(&depth), ..Default::default() };
        let mut pass = Pass::begin(recording.encoder, "geometry", attachments, recording.frame);
        pass.set_pipeline(&self.ground);
        pass.draw(0..3, 0..1);
        draw(&mut pass);
        recording.draw_calls += pass.end();
        Some(color)
    }
}
