//! Pictures without a window.
#![expect(deprecated, reason = "the released field `studio` has to stay")]

use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;
use touchline_model::Timeline;
use touchline_player::{Backdrop, Compositor, Graphics, Presentation, ViewOptions};
use touchline_render::{FrameStats, Gpu, GpuError, Offscreen};
use touchline_scene::Scene;

use crate::desktop::{self, Desktop};

/// A still or a clip waits this long for faces and avatars, and then goes on without the rest.
const MAX_WAIT: Duration = Duration::from_secs(35);

pub struct Headless {
    #[deprecated(note = "use `presentation` or `presentation_mut`")]
    pub studio: Presentation,
    pub compositor: Compositor,
    ctx: egui::Context,
    target: Offscreen,
    frame: Option<(Scene, Graphics)>,
    samples: u32,
    /// With several samples, the scene at even steps back to when the shutter opened.
    moments: Vec<Scene>,
}

impl Headless {
    /// On a device of its own.
    pub fn new(view: &ViewOptions) -> Result<Self, GpuError> {
        Self::on(Gpu::headless()?, Presentation::new(view, Arc::new(Desktop::without_sources())), view)
    }

    pub(crate) fn on(gpu: Gpu, studio: Presentation, view: &ViewOptions) -> Result<Self, GpuError> {
        let (target, settings) = (Offscreen::new(&gpu, view.size_or_default())?, view.render_settings(&gpu));
        let compositor = Compositor::on_demand(gpu, Offscreen::FORMAT, settings);
        Ok(Self {
            studio,
            compositor,
            ctx: desktop::new_context(),
            target,
            frame: None,
            samples: 1,
            moments: Vec::new(),
        })
    }

    pub fn presentation(&self) -> &Presentation {
        &self.studio
    }

    pub fn presentation_mut(&mut self) -> &mut Presentation {
        &mut self.studio
    }

    /// Makes each picture the mean of this many, spread over its pixels, the sun and the time that the shutter
    /// is open.
    pub fn set_samples(&mut self, samples: u32) {
        self.samples = samples.max(1);
    }

    /// The finished picture with the playhead at `t`.
    pub fn picture(&mut self, timeline: &Timeline, t: f64) -> Result<RgbaImage, GpuError> {
        self.update(timeline, t);
        let mut encoder = self.compositor.gpu.encoder();
        self.draw(&mut encoder);
        self.read(encoder)
    }

    /// The CPU's share of a frame: the scene and the graphics' triangles.
    pub fn update(&mut self, timeline: &Timeline, t: f64) -> &Scene {
        let size = self.size().as_vec2();
        // A whole second ends any easing, since no one is moving the camera here.
        let scene = self.studio.scene(timeline, t, size.x / size.y, 1.0);
        self.studio.wait_for_images(MAX_WAIT);
        self.studio.give_avatars(&mut self.compositor);
        let (input, picture) = self.compositor.input_without_window(self.size());
        let mut output =
            self.ctx.run_ui(input, |ui| self.studio.paint(ui.painter(), picture, timeline, &scene, t));
        let graphics = self.compositor.prepare(&self.ctx, &mut output);
        let theme = self.compositor.renderer.settings.theme.clone();
        self.studio.give_signs(&mut self.compositor, &self.ctx, theme);
        if self.samples > 1 {
            let share = |step: u32| step as f32 / self.samples as f32;
            let moments =
                (0..=self.samples).map(|step| self.studio.stage.earlier(timeline, &scene, share(step)));
            self.moments = moments.map(|moment| moment.unwrap_or_else(|| scene.clone())).collect();
        } else {
            self.moments.clear();
            self.studio.give_movement(&mut self.compositor, timeline, &scene);
        }
        &self.frame.insert((scene, graphics)).0
    }

    /// Records the drawing of the last [`update`](Self::update).
    pub fn draw(&mut self, encoder: &mut wgpu::CommandEncoder) -> FrameStats {
        self.draw_on(encoder, None)
    }

    /// On `other`, if there is one, in place of its own target.
    pub(crate) fn draw_on(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        other: Option<&Offscreen>,
    ) -> FrameStats {
        let Some((scene, graphics)) = &self.frame else { return FrameStats::default() };
        let target = other.unwrap_or(&self.target);
        let mut backdrop = self.studio.backdrop(scene);
        if matches!(backdrop, Backdrop::Stadium(_)) {
            for (index, pair) in (0..).zip(self.moments.windows(2)) {
                let moment = Scene { previous_camera: pair[1].camera, ..pair[0].clone() };
                self.compositor.renderer.set_earlier(Some(pair[1].clone()));
                self.compositor.add_sample(&moment, target, index);
                backdrop = Backdrop::Kept;
            }
        }
        self.compositor.draw(encoder, backdrop, graphics, target.view(), target.size())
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
