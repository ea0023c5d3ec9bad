//! Pictures without a window.

use glam::UVec2;
use image::RgbaImage;
use touchline_model::Timeline;
use touchline_render::{FrameStats, Gpu, GpuError, Offscreen, Settings};
use touchline_scene::Scene;

use super::{Compositor, Graphics, Studio};
use crate::ViewOptions;

/// A larger picture is this many points on its short side, so the board's lines and labels keep their share.
const SHORT_SIDE_POINTS: f32 = 720.0;

pub struct Headless {
    pub studio: Studio,
    pub compositor: Compositor,
    ctx: egui::Context,
    target: Offscreen,
    frame: Option<(Scene, Graphics)>,
}

impl Headless {
    /// On a device of its own.
    pub fn new(view: &ViewOptions) -> Result<Self, GpuError> {
        let gpu = Gpu::headless()?;
        let settings = view.render_settings(&gpu);
        Self::on(gpu, Studio::new(view), settings, view.size_or_default())
    }

    pub(crate) fn on(gpu: Gpu, studio: Studio, settings: Settings, size: UVec2) -> Result<Self, GpuError> {
        let target = Offscreen::new(&gpu, size)?;
        let compositor = Compositor::new(gpu, Offscreen::FORMAT, settings);
        Ok(Self { studio, compositor, ctx: crate::style::new_context(), target, frame: None })
    }

    /// The finished picture with the playhead at `t`.
    pub fn picture(&mut self, timeline: &Timeline, t: f64) -> Result<RgbaImage, GpuError> {
        let scene = self.scene_at(timeline, t);
        self.picture_of(timeline, scene, t)
    }

    /// The finished picture of a scene that was made elsewhere, such as in the window.
    pub(crate) fn picture_of(
        &mut self,
        timeline: &Timeline,
        scene: Scene,
        t: f64,
    ) -> Result<RgbaImage, GpuError> {
        self.paint(timeline, scene, t);
        let mut encoder = self.compositor.gpu.encoder();
        self.draw(&mut encoder);
        self.read(encoder)
    }

    /// The CPU's share of a frame: the scene and the graphics' triangles.
    pub fn update(&mut self, timeline: &Timeline, t: f64) -> &Scene {
        let scene = self.scene_at(timeline, t);
        self.paint(timeline, scene, t)
    }

    fn scene_at(&mut self, timeline: &Timeline, t: f64) -> Scene {
        let size = self.size().as_vec2();
        // A whole second ends any easing, since no one is moving the camera here.
        self.studio.scene(timeline, t, size.x / size.y, 1.0)
    }

    fn paint(&mut self, timeline: &Timeline, scene: Scene, t: f64) -> &Scene {
        self.studio.likenesses.iter().for_each(|likenesses| likenesses.wait());
        self.studio.dress(&mut self.compositor);
        let size = self.size().as_vec2();
        let pixels_per_point = (size.min_element() / SHORT_SIDE_POINTS).max(1.0);
        let picture =
            egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size.x, size.y) / pixels_per_point);
        let mut input = egui::RawInput {
            screen_rect: Some(picture),
            max_texture_side: Some(self.compositor.gpu.max_texture_side() as usize),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(pixels_per_point);
        let mut output =
            self.ctx.run_ui(input, |ui| self.studio.paint(ui.painter(), picture, timeline, &scene, t));
        let graphics = self.compositor.prepare(&self.ctx, &mut output);
        &self.frame.insert((scene, graphics)).0
    }

    /// Records the drawing of the last [`update`](Self::update).
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder) -> FrameStats {
        let Some((scene, graphics)) = &self.frame else { return FrameStats::default() };
        self.compositor.draw(
            encoder,
            self.studio.backdrop(scene),
            graphics,
            self.target.view(),
            self.target.size(),
        )
    }

    /// Submits `encoder`, and waits for the picture.
    pub fn read(&self, encoder: wgpu::CommandEncoder) -> Result<RgbaImage, GpuError> {
        self.target.read(&self.compositor.gpu, encoder)
    }

    /// The scene of the last [`update`](Self::update).
    pub fn scene(&self) -> Option<&Scene> {
        self.frame.as_ref().map(|(scene, _)| scene)
    }

    pub fn size(&self) -> UVec2 {
        self.target.size()
    }
}
