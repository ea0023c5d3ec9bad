//! From the scene target to the output, with a folder for each effect.
//!
//! Only the last pass runs at full size. Bloom and occlusion are worked out on small targets and merged into
//! one texture, so that they cost it a single look-up.

mod bloom;
mod geometry;
mod lens;
mod occlusion;
mod present;
mod samples;
mod screen;

use glam::UVec2;
use wgpu::TextureView;

use crate::ColorTarget;
use crate::gpu::pass::Attachments;
use crate::gpu::pipeline::{DEPTH_FORMAT, Pipelines, TargetFormats};
pub use lens::defocus_pixels;
pub use samples::Sample;
pub use screen::Recording;
use screen::{ScreenPipelines, Target};

pub struct Post {
    pub layout: wgpu::BindGroupLayout,
    formats: TargetFormats,
    scene: Target,
    multisampled: Target,
    depth: Target,
    pub geometry: geometry::Geometry,
    pub occlusion: occlusion::Occlusion,
    pub bloom: bloom::Bloom,
    pub lens: lens::Lens,
    pub present: present::Present,
    pub samples: samples::Samples,
}

/// Where the scene pass draws.
pub struct SceneTargets {
    /// What it leaves for the later passes, unless it has drawn straight to the output.
    pub scene: Option<TextureView>,
    finished: TextureView,
    multisampled: Option<TextureView>,
    depth: TextureView,
    color_target: ColorTarget,
}

impl SceneTargets {
    pub fn attachments(&self) -> Attachments<'_> {
        Attachments {
            color: self.multisampled.as_ref().or(Some(&self.finished)),
            resolve: self.multisampled.as_ref().map(|_| &self.finished),
            depth: Some(&self.depth),
            color_target: self.color_target,
        }
    }
}

impl Post {
    pub fn new(pipelines: &Pipelines<'_>) -> Self {
        let screen = ScreenPipelines::new(pipelines);
        Self {
            formats: pipelines.formats,
            scene: Target::default(),
            multisampled: Target::default(),
            depth: Target::default(),
            geometry: geometry::Geometry::new(pipelines),
            occlusion: occlusion::Occlusion::new(&screen),
            bloom: bloom::Bloom::new(&screen),
            lens: lens::Lens::new(&screen),
            present: present::Present::new(&screen),
            samples: samples::Samples::new(&screen),
            layout: screen.layout,
        }
    }

    pub fn scene_targets(
        &mut self,
        Recording { gpu, view, .. }: &Recording<'_>,
        output: &TextureView,
        output_size: UVec2,
    ) -> SceneTargets {
        let (color_target, size) = (view.preset.canvas, view.size);
        let (format, samples) = self.formats.of(color_target);
        let is_finished = color_target == ColorTarget::Direct && size == output_size;
        let scene = (!is_finished).then(|| self.scene.fit(gpu, size, format));
        SceneTargets {
            finished: scene.as_ref().unwrap_or(output).clone(),
            scene,
            multisampled: (samples > 1).then(|| self.multisampled.fit_samples(gpu, size, format, samples)),
            depth: self.depth.fit_samples(gpu, size, DEPTH_FORMAT, samples),
            color_target,
        }
    }
}
