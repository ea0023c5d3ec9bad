//! Blurs what is bright twice over, and merges that with the occlusion and the vignette.

use glam::UVec2;
use wgpu::TextureView;

use super::screen::{EFFECTS_FORMAT, Recording, ScreenPipelines, Target};
use crate::gpu::pipeline::Pipeline;
use crate::gpu::shader::wgsl;

pub struct Bloom {
    /// `bright`, `spread` and `merge`.
    pipelines: [Pipeline; 3],
    targets: [Target; 4],
}

impl Bloom {
    pub fn new(screen: &ScreenPipelines<'_>) -> Self {
        let build = screen.of(wgsl!("post/bloom/bloom.wgsl"));
        let pipelines = ["bright", "spread", "merge"].map(|fragment| build(fragment, &[], EFFECTS_FORMAT));
        Self { pipelines, targets: Default::default() }
    }

    /// Gives the light to add, and in alpha the share of light to take away.
    pub fn record(
        &mut self,
        recording: &mut Recording<'_>,
        scene: &TextureView,
        occlusion: &TextureView,
    ) -> TextureView {
        let (gpu, size, [bright, spread, merge]) = (recording.gpu, recording.view.size, &self.pipelines);
        // Above 1080 lines, the glow widens with the picture.
        let unit = size / size.y.div_ceil(1100);
        let merged = UVec2::new(occlusion.texture().width(), occlusion.texture().height());
        let sizes = [unit / 4, unit / 7, unit / 16, merged];
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| self.targets[step].fit(gpu, sizes[step], EFFECTS_FORMAT));
        let excess = recording.fill(bright, &[scene], a);
        let narrow = recording.fill(spread, &[&excess], b);
        let wide = recording.fill(spread, &[&narrow], c);
        recording.fill(merge, &[&narrow, &wide, occlusion], d)
    }
}
