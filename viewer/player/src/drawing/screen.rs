//! Runs the player's frame and draws it on a surface. The desktop and the browser both do it this way.

use std::time::Duration;

use egui::{Rect, ViewportId};
use glam::UVec2;
use touchline_hud::palette::INK;
use touchline_render::{AutoScale, FrameStats, Gpu, GpuError, Quality, Renderer, Settings};

use super::held_picture::HeldPicture;
use super::screenshot::Screenshots;
use super::surface::{Frame, Surface};
use super::{Backdrop, Compositor, Graphics};
use crate::controls::show_splash;
use crate::style::is_touch;
use crate::{Player, QualityChoice};

const FRAME_BUDGET_SECS: f32 = 1.0 / 60.0;
/// A software driver would reach that only with a picture too coarse to follow the ball in.
const SOFTWARE_BUDGET_SECS: f32 = 1.0 / 20.0;
/// However slow the machine, `auto` draws the stadium at least this many pixels high.
const MIN_SCENE_SIDE: f32 = 360.0;
/// In a window taller than this many logical pixels, the controls grow with it.
const PLAIN_HEIGHT: f32 = 1000.0;
/// Narrower or lower than this, they shrink to fit.
const SMALLEST_LAYOUT: egui::Vec2 = egui::vec2(420.0, 300.0);
/// Fingers do not shrink, so the layout for them goes on to the narrowest phone.
const SMALLEST_TOUCH_LAYOUT: egui::Vec2 = egui::vec2(320.0, 240.0);

/// When the renderer's pipelines are built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pipelines {
    /// Every preset's, at the start, so that changing preset never pauses on a real GPU.
    All,
    /// Only those of the preset in use. A browser would take seconds over all of them.
    InUse,
}

/// What came of a frame.
#[non_exhaustive]
pub struct Shown {
    pub platform_output: egui::PlatformOutput,
    pub was_drawn: bool,
    /// How soon the player wants another. `Duration::MAX` is never, until there is input.
    pub next_after: Duration,
}

/// Everything that dies with the GPU device. That includes egui's context, which believes that its textures
/// are uploaded.
pub struct Screen {
    compositor: Compositor,
    surface: Surface,
    ctx: egui::Context,
    held: HeldPicture,
    screenshots: Screenshots,
    pipelines: Pipelines,
    auto_quality: Quality,
    auto_scale: AutoScale,
    /// Whether this frame was asked for straight after the last, so that the time between is its cost.
    is_continuous: bool,
}

impl Screen {
    /// `ctx` is a [`new_context`](crate::new_context) that has not been drawn with.
    pub fn new(
        gpu: Gpu,
        surface: wgpu::Surface<'static>,
        ctx: egui::Context,
        pipelines: Pipelines,
    ) -> Result<Self, GpuError> {
        let surface = Surface::new(&gpu, surface)?;
        // A software driver is too slow to leave the preset that it starts on.
        let builds_all = pipelines == Pipelines::All && !gpu.is_software();
        let build = if builds_all { Renderer::new } else { Renderer::on_demand };
        let renderer = build(&gpu, surface.format, Settings::default());
        Ok(Self {
            held: HeldPicture::new(&gpu.device, surface.format),
            // A phone's GPU could draw more, but only until it is hot.
            auto_quality: if is_touch(&ctx) { Quality::Low } else { Quality::for_adapter(&gpu) },
            auto_scale: AutoScale::new(if gpu.is_software() {
                SOFTWARE_BUDGET_SECS
            } else {
                FRAME_BUDGET_SECS
            }),
            compositor: Compositor::around(gpu, surface.format, renderer),
            surface,
            ctx,
            screenshots: Screenshots::default(),
            pipelines,
            is_continuous: false,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.compositor.gpu
    }

    /// A device reports its loss only when asked, and a paused match asks nothing of it.
    pub fn has_lost_gpu(&self) -> bool {
        _ = self.gpu().device.poll(wgpu::PollType::Poll);
        self.gpu().is_lost()
    }

    /// Logical pixels to one of egui's points.
    pub fn zoom(&self) -> f32 {
        self.ctx.zoom_factor()
    }

    pub fn has_lost_surface(&self) -> bool {
        self.surface.raw.is_none()
    }

    pub fn replace_surface(&mut self, surface: wgpu::Surface<'static>) {
        self.surface.raw = Some(surface);
    }

    /// `None` if this frame cannot be drawn. It may wait for the display.
    pub fn acquire(&mut self, size: UVec2) -> Option<Frame> {
        self.surface.acquire(&self.compositor.gpu, size)
    }

    /// Something to look at while [`warm_up`](Self::warm_up) runs.
    pub fn show_splash(
        &mut self,
        player: &Player,
        mut input: egui::RawInput,
        frame: Frame,
        pixel_ratio: f32,
    ) {
        self.fit(&mut input, frame.size, pixel_ratio);
        let channel = player.presentation.channel_name();
        let mut output = self.ctx.run_ui(input, |ui| show_splash(ui.ctx(), channel, "Preparing the stadium"));
        let (graphics, mut encoder) = (self.compositor.prepare(&self.ctx, &mut output), self.gpu().encoder());
        self.compositor.draw(&mut encoder, Backdrop::Plain(INK), &graphics, &frame.view, frame.size);
        self.gpu().queue.submit([encoder.finish()]);
        self.gpu().queue.present(frame.texture);
    }

    /// Has the driver finish its pipelines now, and not in the middle of play. Call it before the first frame.
    pub fn warm_up(&mut self, player: &mut Player) {
        self.compositor.renderer.settings = self.settings(player, self.auto_quality);
        self.compositor.warm_up();
        player.presentation.hud.portraits.clear();
        player.presentation.hud.logos.clear();
        player.diagnostics.adapter = self.gpu().describe();
    }

    /// Moves the player on by `dt`, and draws it if there is a frame. `before_present` is the last word
    /// before the picture goes to the display.
    pub fn show(
        &mut self,
        player: &mut Player,
        mut input: egui::RawInput,
        frame: Option<Frame>,
        (dt, pixel_ratio): (Duration, f32),
        before_present: impl FnOnce(),
    ) -> Shown {
        if let Some(frame) = &frame {
            self.fit(&mut input, frame.size, pixel_ratio);
        }
        let mut dt_secs = dt.as_secs_f64();
        // egui may run a pass twice to lay something out, and time must pass only once.
        let mut output = self.ctx.run_ui(input, |ui| player.frame_ui(ui, std::mem::take(&mut dt_secs)));
        let graphics = self.compositor.prepare(&self.ctx, &mut output);
        let has_new_signs =
            player.presentation.give_signs(&mut self.compositor, &self.ctx, player.choices.theme.theme());
        if player.presentation.give_avatars(&mut self.compositor) || has_new_signs {
            self.held.forget();
        }
        self.take_screenshots(player);
        let was_drawn = frame.is_some();
        if let Some(frame) = frame {
            self.draw(&frame, &graphics, player, dt, pixel_ratio);
            before_present();
            self.gpu().queue.present(frame.texture);
        }
        let next_after =
            output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        self.is_continuous = was_drawn && next_after.is_zero();
        let next_after = if was_drawn && self.held.take_unfinished() { Duration::ZERO } else { next_after };
        Shown { platform_output: output.platform_output, was_drawn, next_after }
    }

    /// Takes one of the footballer's finer meshes, which a browser starts without.
    pub fn add_mesh(&mut self, file: &[u8]) {
        if self.compositor.renderer.figures.add_mesh(&self.compositor.gpu, file) {
            self.held.forget();
        }
    }

    /// Waits for the screenshots that are still on the GPU.
    pub fn finish_screenshots(&mut self, player: &mut Player) {
        _ = self.gpu().wait();
        self.screenshots.collect(player);
    }

    /// Takes every size from the frame, and scales the controls to suit it.
    fn fit(&self, input: &mut egui::RawInput, pixels: UVec2, pixel_ratio: f32) {
        let size = egui::vec2(pixels.x as f32, pixels.y as f32) / pixel_ratio;
        let smallest = if is_touch(&self.ctx) { SMALLEST_TOUCH_LAYOUT } else { SMALLEST_LAYOUT };
        let zoom = (size.min_elem() / PLAIN_HEIGHT).max((size / smallest).min_elem().clamp(0.25, 1.0));
        let zoom = (zoom * 8.0).floor() / 8.0;
        self.ctx.options_mut(|options| options.zoom_factor = zoom);
        input.screen_rect = Some(Rect::from_min_size(egui::Pos2::ZERO, size / zoom));
    }

    fn settings(&self, player: &Player, auto: Quality) -> Settings {
        player.choices.render_settings(self.gpu(), auto)
    }

    fn take_screenshots(&mut self, player: &mut Player) {
        self.screenshots.collect(player);
        for capture in std::mem::take(&mut player.captures) {
            let best = if self.pipelines == Pipelines::All { Quality::High } else { self.auto_quality };
            self.compositor.renderer.settings = self.settings(player, best);
            self.screenshots.draw(capture, player, &mut self.compositor, &self.ctx);
        }
    }

    fn draw(
        &mut self,
        frame: &Frame,
        graphics: &Graphics,
        player: &mut Player,
        dt: Duration,
        pixel_ratio: f32,
    ) {
        let is_auto = player.choices.quality == QualityChoice::Auto;
        if self.is_continuous && player.is_running() {
            player.diagnostics.note_frame(dt.as_secs_f32());
            if is_auto && matches!(player.backdrop(), Backdrop::Stadium(_)) {
                self.auto_scale.handle_frame(dt.as_secs_f32());
            }
        }
        // A still picture has time to be sharp, unless it is being scrubbed or its camera moved.
        let is_moving = player.is_running()
            || self.ctx.input(|input| input.pointer.any_down() && input.pointer.is_decidedly_dragging());
        let mut settings = Settings { pixel_ratio, ..self.settings(player, self.auto_quality) };
        if is_auto && is_moving {
            let least = MIN_SCENE_SIDE / settings.scene_size(frame.size).min_element() as f32;
            settings.render_scale = self.auto_scale.scale().max(least.min(1.0));
        }
        let compositor = &mut self.compositor;
        compositor.renderer.settings = settings;
        player.give_movement(compositor);
        let mut encoder = compositor.gpu.encoder();
        let (backdrop, stats) = match player.backdrop() {
            Backdrop::Stadium(scene) => {
                (Backdrop::Kept, self.held.draw(compositor, &mut encoder, scene, &frame.view, frame.size))
            }
            plain => (plain, Some(FrameStats::default())),
        };
        compositor.draw(&mut encoder, backdrop, graphics, &frame.view, frame.size);
        compositor.gpu.queue.submit([encoder.finish()]);
        player.diagnostics.stats = stats.unwrap_or(player.diagnostics.stats);
        player.diagnostics.window_size = frame.size;
        player.diagnostics.quality = compositor.renderer.settings.quality;
    }
}
