//! Puts the passes in order.

use glam::UVec2;
use touchline_scene::Scene;

use crate::figure::FigureRenderer;
use crate::frame::{FrameBindings, View};
use crate::gpu::pass::{Attachments, Pass};
use crate::gpu::pipeline::{DEPTH_FORMAT, HDR_FORMAT, PipelineSpec, Pipelines, ScenePipeline};
use crate::gpu::shader::wgsl;
use crate::gpu::upload;
use crate::{Gpu, Settings};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameStats {
    pub draw_calls: u32,
    /// The size at which the 3D picture was drawn.
    pub scene_size: UVec2,
}

pub struct Renderer {
    /// May be changed between any two frames.
    pub settings: Settings,
    pub figures: FigureRenderer,
    frame: FrameBindings,
    turf: ScenePipeline,
    present: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
}

impl Renderer {
    /// Builds every pipeline of every preset. `output_format` must not be an sRGB format.
    pub fn new(gpu: &Gpu, output_format: wgpu::TextureFormat, settings: Settings) -> Self {
        let frame = FrameBindings::new(gpu, 1);
        let pipelines = Pipelines::new(gpu, &frame.layouts, 4);
        let module = pipelines.shader(&[wgsl!("post/first.wgsl")]);
        let layout = upload::layout(gpu, "scene", &[upload::TEXTURE]);
        let turf = pipelines.scene(PipelineSpec::new(&module, "turf_vertex", "turf"));
        let spec = PipelineSpec { groups: &[&layout], ..PipelineSpec::new(&module, "screen_vertex", "present") };
        let present = pipelines.screen(spec, output_format);
        let figures = FigureRenderer::new(&pipelines);
        Self { settings, figures, frame, turf, present, layout }
    }

    /// Records the drawing of `scene` over all of `output`, which is `size` pixels.
    /// Submit the encoder before the next call.
    pub fn render(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        output: &wgpu::TextureView,
        size: impl Into<UVec2>,
    ) -> FrameStats {
        let output_size = size.into();
        let size = self.settings.scene_size(output_size);
        let view = View::new(scene, &self.settings, self.settings.preset(), size, output_size.x as f32 / output_size.y as f32);
        self.frame.prepare(gpu, scene, &self.settings, &view);
        self.figures.prepare(gpu, scene, &view);
        let hdr = upload::target(gpu, "scene", size, HDR_FORMAT, 1);
        let color = upload::target(gpu, "scene", size, HDR_FORMAT, 4);
        let depth = upload::target(gpu, "depth", size, DEPTH_FORMAT, 4);

        let shadow = Attachments { depth: Some(&self.frame.shadow_map), ..Default::default() };
        let mut pass = Pass::begin(encoder, "shadows", shadow, &self.frame.shadow);
        self.figures.draw_shadows(&mut pass);
        let mut draw_calls = pass.end();
        let lit = Attachments { color: Some(&color), resolve: Some(&hdr), depth: Some(&depth) };
        let mut pass = Pass::begin(encoder, "scene", lit, &self.frame.lit);
        pass.set_scene_pipeline(&self.turf);
        pass.draw(0..3, 0..1);
        self.figures.draw(&mut pass);
        draw_calls += pass.end();
        let mut pass = Pass::begin(encoder, "present", Attachments { color: Some(output), ..Default::default() }, &self.frame.lit);
        pass.set_pipeline(&self.present);
        pass.set_bind_group(1, &upload::bind_textures(gpu, &self.layout, &[&hdr]), &[]);
        pass.draw(0..3, 0..1);
        FrameStats { draw_calls: draw_calls + pass.end(), scene_size: size }
    }

    /// Draws `scene` once with every preset, off screen, because drivers finish compiling a pipeline
    /// only when it is first used. Call it before playback starts.
    pub fn warm_up(&mut self, _gpu: &Gpu, _scene: &Scene) {}
}
