//! The running mean of several finished pictures, each seen through another part of its pixels and lit from
//! another part of the sun. That gives smooth edges and soft shadows, and true blur if the scene moves on.

use glam::{UVec2, Vec2};
use wgpu::TextureView;

use super::screen::{Recording, ScreenPipelines, Target};
use crate::Gpu;
use crate::gpu::pipeline::{HDR_FORMAT, Pipeline};
use crate::gpu::shader::wgsl;

/// In radians. Four times the sun's own, since haze and a bank of lamps are both wider.
const SUN_RADIUS: f32 = 0.018;

/// A picture's place among those that are averaged. The first is the ordinary picture.
#[derive(Clone, Copy, Default)]
pub struct Sample(pub u32);

impl Sample {
    /// The plastic number spreads any first few evenly.
    pub fn pixel_offset(self) -> Vec2 {
        (Vec2::new(0.754_877_7, 0.569_840_3) * self.0 as f32 + 0.5).fract() - 0.5
    }

    pub fn sun_offset(self) -> Vec2 {
        let index = self.0 as f32;
        Vec2::from_angle(index * 2.399_963) * (index * 0.414_213_6).fract().sqrt() * SUN_RADIUS
    }

    /// Its weight against the mean of those before it.
    pub fn share(self) -> f32 {
        1.0 / (self.0 + 1) as f32
    }
}

pub struct Samples {
    add: Pipeline,
    show: Pipeline,
    format: wgpu::TextureFormat,
    picture: Target,
    /// Each is written from the other in turn.
    means: [Target; 2],
}

impl Samples {
    pub fn new(screen: &ScreenPipelines<'_>) -> Self {
        let (build, format) =
            (screen.of(wgsl!("post/samples/samples.wgsl")), screen.pipelines.formats.output);
        let (add, show) = (build("add", &[], HDR_FORMAT), build("show", &[], format));
        Self { add, show, format, picture: Target::default(), means: Default::default() }
    }

    /// Where a sample is to be drawn.
    pub fn picture(&mut self, gpu: &Gpu, size: UVec2) -> TextureView {
        self.picture.fit(gpu, size, self.format)
    }

    pub fn record(&mut self, recording: &mut Recording<'_>, output: &TextureView, size: UVec2) {
        let (gpu, turn) = (recording.gpu, recording.view.sample.0 as usize % 2);
        let [before, after] = [turn, 1 - turn].map(|mean| self.means[mean].fit(gpu, size, HDR_FORMAT));
        let picture = self.picture(gpu, size);
        let mean = recording.fill(&self.add, &[&picture, &before], after);
        recording.fill(&self.show, &[&mean], output.clone());
    }
}
