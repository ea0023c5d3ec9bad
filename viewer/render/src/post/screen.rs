//! What every effect is made of: a target, and a pass that covers it.

use glam::UVec2;
use wgpu::{TextureFormat, TextureView};

use crate::Gpu;
use crate::frame::View;
use crate::gpu::pass::{Attachments, Pass};
use crate::gpu::pipeline::{Pipeline, PipelineSpec, Pipelines};
use crate::gpu::shader::{ShaderFile, wgsl};
use crate::gpu::upload::{self, TEXTURE};

/// For the small targets of bloom and occlusion. They hold the square root of glow, for which 8 bits are enough.
pub const EFFECTS_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// As common_post.wgsl declares them.
const INPUTS: usize = 4;

/// A texture that is made when it is first wanted, and again when its size changes.
#[derive(Default)]
pub struct Target(Option<TextureView>);

impl Target {
    pub fn fit(&mut self, gpu: &Gpu, size: UVec2, format: TextureFormat) -> TextureView {
        self.fit_samples(gpu, size, format, 1)
    }

    pub fn fit_samples(
        &mut self,
        gpu: &Gpu,
        size: UVec2,
        format: TextureFormat,
        samples: u32,
    ) -> TextureView {
        let size = size.max(UVec2::ONE);
        self.0.take_if(|view| {
            let held = view.texture();
            (held.width(), held.height(), held.format(), held.sample_count())
                != (size.x, size.y, format, samples)
        });
        self.0.get_or_insert_with(|| upload::target(gpu, "post", size, format, samples)).clone()
    }
}

pub struct ScreenPipelines<'a> {
    pub pipelines: &'a Pipelines<'a>,
    pub layout: wgpu::BindGroupLayout,
}

impl<'a> ScreenPipelines<'a> {
    pub fn new(pipelines: &'a Pipelines<'a>) -> Self {
        Self { pipelines, layout: upload::layout(pipelines.gpu, "post", &[TEXTURE; INPUTS]) }
    }

    /// Builds pipelines from the file's fragment entry points, given their constants and their target's format.
    pub fn of(&self, file: ShaderFile) -> impl Fn(&str, &[(&str, f64)], TextureFormat) -> Pipeline {
        let module = self.pipelines.shader(&[wgsl!("post/common_post.wgsl"), file]);
        move |fragment: &str, constants: &[(&str, f64)], format| {
            let spec = PipelineSpec::new(&module, "screen_vertex", fragment);
            self.pipelines.screen(PipelineSpec { groups: &[&self.layout], constants, ..spec }, format)
        }
    }
}

/// One frame's passes, as they are recorded.
pub struct Recording<'a> {
    pub gpu: &'a Gpu,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub view: &'a View,
    pub frame: &'a wgpu::BindGroup,
    pub layout: wgpu::BindGroupLayout,
    pub draw_calls: u32,
}

impl Recording<'_> {
    /// Covers `target`, and gives it back.
    pub fn fill(&mut self, pipeline: &Pipeline, inputs: &[&TextureView], target: TextureView) -> TextureView {
        let inputs: Vec<_> = inputs.iter().copied().cycle().take(INPUTS).collect();
        let group = upload::bind_textures(self.gpu, &self.layout, &inputs);
        let attachments = Attachments { color: Some(&target), ..Default::default() };
        self.draw_calls += Pass::begin(self.encoder, "post", attachments, self.frame).fill(pipeline, &group);
        target
    }
}
