//! The last pass: resizing, the effects, tone mapping and the one encoding to sRGB.

use wgpu::TextureView;

use super::screen::{Recording, ScreenPipelines};
use crate::ColorTarget;
use crate::gpu::pipeline::Pipeline;
use crate::gpu::shader::wgsl;

/// It comes in variants, because a software driver pays for both sides of every branch.
pub struct Present {
    enlarge: Pipeline,
    /// With none, one and two `LAYERS`, each read pixel for pixel and resized.
    tone_map: [[Pipeline; 2]; 3],
}

impl Present {
    pub fn new(screen: &ScreenPipelines<'_>) -> Self {
        let (build, format) =
            (screen.of(wgsl!("post/present/present.wgsl")), screen.pipelines.formats.output);
        let variant = |layers, resized| build("present", &[("LAYERS", layers), ("RESIZED", resized)], format);
        Self {
            enlarge: build("enlarge", &[], format),
            tone_map: [0.0, 1.0, 2.0].map(|layers| [0.0, 1.0].map(|resized| variant(layers, resized))),
        }
    }

    /// `inputs` are the scene, then any effects, then any blurred scene and its geometry.
    pub fn record(
        &self,
        recording: &mut Recording<'_>,
        inputs: &[&TextureView],
        output: &TextureView,
        is_resized: bool,
    ) {
        let pipeline = match recording.view.preset.canvas {
            ColorTarget::Direct => &self.enlarge,
            _ => &self.tone_map[(inputs.len() - 1).min(2)][usize::from(is_resized)],
        };
        recording.fill(pipeline, inputs, output.clone());
    }
}
