//! Ambient occlusion, from depth alone.

use wgpu::TextureView;

use super::screen::{EFFECTS_FORMAT, Recording, ScreenPipelines, Target};
use crate::AmbientOcclusion;
use crate::gpu::pipeline::Pipeline;
use crate::gpu::shader::wgsl;

pub struct Occlusion {
    light: Pipeline,
    full: Pipeline,
    target: Target,
}

impl Occlusion {
    pub fn new(screen: &ScreenPipelines<'_>) -> Self {
        let build = screen.of(wgsl!("post/occlusion/occlusion.wgsl"));
        let [light, full] = [(2.0, 0.35), (5.0, 0.55)].map(|(pairs, radius)| {
            build("occlusion", &[("PAIRS", pairs), ("RADIUS", radius)], EFFECTS_FORMAT)
        });
        Self { light, full, target: Target::default() }
    }

    /// Gives the share of light to take away.
    pub fn record(&mut self, recording: &mut Recording<'_>, geometry: &TextureView) -> Option<TextureView> {
        let (pipeline, divisor) = match recording.view.preset.ambient_occlusion {
            AmbientOcclusion::Off => return None,
            AmbientOcclusion::Light => (&self.light, 4),
            AmbientOcclusion::Full => (&self.full, 2),
        };
        let target = self.target.fit(recording.gpu, recording.view.size / divisor, EFFECTS_FORMAT);
        Some(recording.fill(pipeline, &[geometry], target))
    }
}
