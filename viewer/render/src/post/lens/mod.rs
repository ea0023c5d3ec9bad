//! Depth of field and motion blur, gathered together at half size.
//!
//! A pixel looks as far as anything near it may be smeared, and takes a tap only if the nearer of the two is
//! blurred enough to reach the other (after McGuire and others, 2012). So a sharp player neither bleeds into the
//! crowd nor is washed over by it.

use glam::UVec2;
use touchline_scene::Scene;
use wgpu::TextureView;

use super::screen::{Recording, ScreenPipelines, Target};
use crate::frame::View;
use crate::gpu::pipeline::{HDR_FORMAT, Pipeline};
use crate::gpu::shader::wgsl;

/// Rows of tiles, in each of which the fastest movement is found.
const TILE_ROWS: u32 = 24;

/// The radius by which the lens blurs what is infinitely far: none in a wide shot, most in a close-up.
pub fn defocus_pixels(scene: &Scene, view: &View) -> f32 {
    let framed_metres = view.size.y as f32 / view.pixels_per_metre(scene.camera.target);
    let closeness = (0.075 / framed_metres - 0.005).clamp(0.0, 0.034);
    if view.preset.depth_of_field { view.size.y as f32 * closeness } else { 0.0 }
}

pub struct Lens {
    /// `shrink`, `fastest` and `gather`.
    pipelines: [Pipeline; 3],
    targets: [Target; 3],
}

impl Lens {
    pub fn new(screen: &ScreenPipelines<'_>) -> Self {
        let build = screen.of(wgsl!("post/lens/lens.wgsl"));
        let pipelines = ["shrink", "fastest", "gather"].map(|fragment| build(fragment, &[], HDR_FORMAT));
        Self { pipelines, targets: Default::default() }
    }

    /// Gives the blurred scene, and in alpha how much of it covers what is sharp.
    pub fn record(
        &mut self,
        recording: &mut Recording<'_>,
        scene: &TextureView,
        geometry: &TextureView,
    ) -> TextureView {
        let (gpu, size, [shrink, fastest, gather]) = (recording.gpu, recording.view.size, &self.pipelines);
        let sizes = [size / 2, UVec2::new((size.x * TILE_ROWS / size.y).min(size.x), TILE_ROWS), size / 2];
        let [a, b, c] = [0, 1, 2].map(|step| self.targets[step].fit(gpu, sizes[step], HDR_FORMAT));
        let half = recording.fill(shrink, &[scene, geometry], a);
        let tiles = recording.fill(fastest, &[geometry], b);
        recording.fill(gather, &[&half, geometry, &tiles], c)
    }
}
