//! The yardstick for speed: the least that a lit pitch can cost.
//!
//! Mipmapped grass with four shadow taps fills an HDR target, and one pass tone-maps it. Frame times are
//! quoted as multiples of this, which lets machines be compared. It shares no shading with the real picture,
//! so that tuning one cannot move the other.

use glam::UVec2;

use crate::frame::FrameBindings;
use crate::gpu::pass::{Attachments, Pass};
use crate::gpu::pipeline::{HDR_FORMAT, Pipeline, PipelineSpec, Pipelines, TargetFormats};
use crate::gpu::shader::wgsl;
use crate::gpu::upload;
use crate::{Gpu, GpuError, Offscreen};

const TEXTURE_SIDE: u32 = 1024;

pub struct Baseline {
    frame: FrameBindings,
    /// Each pass's pipeline, input and target.
    passes: [(Pipeline, wgpu::BindGroup, wgpu::TextureView); 2],
}

impl Baseline {
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self, GpuError> {
        let output = Offscreen::new(gpu, size)?.view().clone();
        let hdr = upload::target(gpu, "baseline", size, HDR_FORMAT, 1);
        let mut rng = fastrand::Rng::with_seed(1);
        let blades = image::RgbaImage::from_fn(TEXTURE_SIDE, TEXTURE_SIDE, |_, _| {
            [30, rng.u8(40..70), 20, 255].into()
        });
        let grass = upload::mipmapped(gpu, "baseline grass", &blades);

        let frame = FrameBindings::new(gpu, TEXTURE_SIDE);
        let pipelines = Pipelines::new(gpu, &frame.layouts, TargetFormats::new(gpu, Offscreen::FORMAT));
        let module = pipelines.shader(&[wgsl!("bench/baseline.wgsl")]);
        let layout = upload::layout(gpu, "baseline", &[upload::TEXTURE]);
        let pass = |fragment, input, target: &wgpu::TextureView| {
            let spec = PipelineSpec {
                groups: &[&layout],
                ..PipelineSpec::new(&module, "baseline_vertex", fragment)
            };
            let pipeline = pipelines.screen(spec, target.texture().format());
            (pipeline, upload::bind_textures(gpu, &layout, &[input]), target.clone())
        };
        let passes = [pass("grass", &grass, &hdr), pass("tone_map", &hdr, &output)];
        Ok(Self { frame, passes })
    }

    pub fn render(&self, encoder: &mut wgpu::CommandEncoder) {
        for (pipeline, input, target) in &self.passes {
            let attachments = Attachments { color: Some(target), ..Default::default() };
            Pass::begin(encoder, "baseline", attachments, &self.frame.lit).fill(pipeline, input);
        }
    }
}
