//! Draws the stadium, then egui's graphics over it at the output's own resolution.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use egui::epaint::textures::TexturesDelta;
use egui::{ClippedPrimitive, Color32};
use glam::UVec2;
use touchline_model::Timeline;
use touchline_render::figure::Avatar;
use touchline_render::{FrameStats, Gpu, Offscreen, Renderer, Settings};
use touchline_scene::{Scene, Stage};

use super::graphics_pass::GraphicsPass;
use crate::presentation::SignsGiven;

/// A larger picture is this many points on its short side, so the board's lines and labels keep their share.
const SHORT_SIDE_POINTS: f32 = 720.0;

#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Backdrop<'a> {
    Stadium(&'a Scene),
    Plain(Color32),
    /// What is on the target already.
    Kept,
}

/// One egui pass, as triangles.
#[derive(Default)]
pub struct Graphics {
    primitives: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
}

impl Graphics {
    pub(super) fn of(
        ctx: &egui::Context,
        shapes: Vec<egui::epaint::ClippedShape>,
        pixels_per_point: f32,
    ) -> Self {
        Self { primitives: ctx.tessellate(shapes, pixels_per_point), pixels_per_point }
    }
}

pub struct Compositor {
    pub gpu: Gpu,
    pub renderer: Renderer,
    pub(super) format: wgpu::TextureFormat,
    egui: GraphicsPass,
    /// Textures that the last pass may still draw with.
    retired: Vec<egui::TextureId>,
    avatars: HashMap<String, Arc<Avatar>>,
    pub(crate) signs_given: Option<SignsGiven>,
    /// The boards' texts that no font has, which are warned of once.
    pub(crate) unlettered: HashSet<String>,
}

impl Compositor {
    /// `format` must not be an sRGB format.
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat, settings: Settings) -> Self {
        let renderer = Renderer::new(&gpu, format, settings);
        Self::around(gpu, format, renderer)
    }

    /// Builds only the pipelines that come to be used.
    pub fn on_demand(gpu: Gpu, format: wgpu::TextureFormat, settings: Settings) -> Self {
        let renderer = Renderer::on_demand(&gpu, format, settings);
        Self::around(gpu, format, renderer)
    }

    pub(super) fn around(gpu: Gpu, format: wgpu::TextureFormat, renderer: Renderer) -> Self {
        let egui = GraphicsPass::new(&gpu, format);
        let (retired, avatars, signs_given, unlettered) = Default::default();
        Self { gpu, renderer, format, egui, retired, avatars, signs_given, unlettered }
    }

    /// egui's input for a picture of `size` pixels that is in no window, and the picture's place in points.
    pub fn input_without_window(&self, size: UVec2) -> (egui::RawInput, egui::Rect) {
        let size = egui::vec2(size.x as f32, size.y as f32);
        let pixels_per_point = (size.min_elem() / SHORT_SIDE_POINTS).max(1.0);
        let picture = egui::Rect::from_min_size(egui::Pos2::ZERO, size / pixels_per_point);
        let mut input = egui::RawInput {
            screen_rect: Some(picture),
            max_texture_side: Some(self.gpu.max_texture_side() as usize),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(pixels_per_point);
        (input, picture)
    }

    /// Takes the shapes and texture changes out of a pass. Every pass must come here, drawn or not.
    pub fn prepare(&mut self, ctx: &egui::Context, output: &mut egui::FullOutput) -> Graphics {
        self.update_textures(&mut output.textures_delta);
        Graphics::of(ctx, std::mem::take(&mut output.shapes), output.pixels_per_point)
    }

    /// Records a whole picture of `size` pixels. Submit the encoder before the next call.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        backdrop: Backdrop,
        graphics: &Graphics,
        target: &wgpu::TextureView,
        size: UVec2,
    ) -> FrameStats {
        let (mut stats, load) = match backdrop {
            Backdrop::Stadium(scene) => {
                (self.renderer.render(&self.gpu, encoder, scene, target, size), wgpu::LoadOp::Load)
            }
            Backdrop::Kept => (FrameStats::default(), wgpu::LoadOp::Load),
            Backdrop::Plain(color) => {
                let [r, g, b, _] = color.to_normalized_gamma_f32().map(f64::from);
                (FrameStats::default(), wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }))
            }
        };
        let Graphics { primitives, pixels_per_point } = graphics;
        if primitives.is_empty() && load == wgpu::LoadOp::Load {
            return stats;
        }
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("graphics"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        stats.draw_calls += self.egui.draw(&self.gpu, &mut pass, primitives, *pixels_per_point, size);
        stats
    }

    /// Makes `target` the mean of this picture of the stadium and those since `index` was last 0.
    pub fn add_sample(&mut self, scene: &Scene, target: &Offscreen, index: u32) {
        let mut encoder = self.gpu.encoder();
        self.renderer.render_sample(&self.gpu, &mut encoder, scene, target.view(), target.size(), index);
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// Has the driver finish the pipelines that the renderer's settings call for.
    pub(super) fn warm_up(&mut self) {
        let timeline =
            Timeline::read(&include_bytes!("warm_up.ndjson")[..]).expect("the built-in match is valid");
        self.renderer.warm_up(&self.gpu, &Stage::default().scene(&timeline, 0.0, 1.0, 0.0));
    }

    /// True if it is new.
    pub(crate) fn set_avatar(&mut self, uri: String, avatar: Arc<Avatar>) -> bool {
        let is_new = !self.avatars.get(&uri).is_some_and(|known| Arc::ptr_eq(known, &avatar));
        if is_new {
            self.renderer.figures.set_avatar(&uri, avatar.clone());
            self.avatars.insert(uri, avatar);
        }
        is_new
    }

    fn update_textures(&mut self, delta: &mut TexturesDelta) {
        for id in std::mem::replace(&mut self.retired, delta.free.drain().collect()) {
            self.egui.free_texture(id);
        }
        for (id, changes) in delta.set.drain() {
            for change in &changes {
                self.egui.update_texture(&self.gpu, id, change);
            }
        }
    }
}
