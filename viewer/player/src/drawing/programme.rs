//! Draws the player for live video: off screen, without controls, and coarser while frames are being missed.

use glam::UVec2;
use touchline_hud::palette::INK;
use touchline_render::{AutoScale, Gpu, Offscreen, Quality, Settings};

use super::screenshot::Screenshots;
use super::{Backdrop, Compositor, Graphics};
use crate::Player;

/// A shorter wait for the source is a held picture, which is less of a jolt than a card.
const CARD_AFTER_SECS: f64 = 2.0;
/// [`AutoScale`] bears frames a third over its budget. This makes it act once one in twenty is missed.
const BUDGET_SHARE: f64 = 0.81;
/// It also goes by the median frame, which would hide every third being missed, so it is told a running mean.
const SMOOTHING: f64 = 0.15;

pub struct Programme {
    compositor: Compositor,
    ctx: egui::Context,
    size: UVec2,
    graphics: Graphics,
    screenshots: Screenshots,
    auto_scale: AutoScale,
    mean_dt_secs: f64,
    held_secs: f64,
    shows_card: bool,
}

impl Programme {
    /// `ctx` is a [`new_context`](crate::new_context) that has not been drawn with. It returns once the
    /// driver is ready, so that the first frames do not stall.
    pub fn new(gpu: Gpu, ctx: egui::Context, player: &mut Player, size: UVec2, frame_secs: f64) -> Self {
        let settings = settings(&gpu, player);
        let mut compositor = Compositor::on_demand(gpu, Offscreen::FORMAT, settings);
        compositor.warm_up();
        player.diagnostics.window_size = size;
        Self {
            compositor,
            ctx,
            size,
            graphics: Graphics::default(),
            screenshots: Screenshots::default(),
            auto_scale: AutoScale::new((frame_secs * BUDGET_SHARE) as f32),
            mean_dt_secs: frame_secs,
            held_secs: 0.0,
            shows_card: false,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.compositor.gpu
    }

    /// The share of the picture's width and height at which the stadium is being drawn.
    pub fn render_scale(&self) -> f32 {
        self.auto_scale.scale()
    }

    /// The CPU's share of a frame that comes `dt_secs` of the programme after the last one drawn.
    pub fn update(&mut self, player: &mut Player, dt_secs: f64) {
        self.held_secs = if player.hold().is_some() { self.held_secs + dt_secs } else { 0.0 };
        let (input, _) = self.compositor.input_without_window(self.size);
        let mut output = self.ctx.run_ui(input, |ui| {
            self.shows_card = player.programme_ui(ui, dt_secs, self.held_secs > CARD_AFTER_SECS).is_some();
        });
        self.graphics = self.compositor.prepare(&self.ctx, &mut output);
        player.presentation.give_avatars(&mut self.compositor);
        player.presentation.give_signs(&mut self.compositor, &self.ctx, player.choices.theme.theme());
        self.compositor.renderer.settings = settings(self.gpu(), player);
        self.screenshots.collect(player);
        for capture in std::mem::take(&mut player.captures) {
            self.screenshots.draw(capture, player, &mut self.compositor, &self.ctx);
        }
        player.give_movement(&mut self.compositor);
        if dt_secs > 0.0 && matches!(self.backdrop(player), Backdrop::Stadium(_)) {
            self.mean_dt_secs += (dt_secs - self.mean_dt_secs) * SMOOTHING;
            self.auto_scale.handle_frame(self.mean_dt_secs as f32);
        }
    }

    /// Records the drawing of the last [`update`](Self::update). Submit it before the next.
    pub fn draw(&mut self, player: &Player, target: &Offscreen) -> wgpu::CommandEncoder {
        let (mut encoder, backdrop) = (self.gpu().encoder(), self.backdrop(player));
        self.compositor.renderer.settings.render_scale = self.render_scale();
        self.compositor.draw(&mut encoder, backdrop, &self.graphics, target.view(), target.size());
        encoder
    }

    /// Waits for the screenshots that are still on the GPU.
    pub fn finish_screenshots(&mut self, player: &mut Player) {
        _ = self.gpu().wait();
        self.screenshots.collect(player);
    }

    fn backdrop<'a>(&self, player: &'a Player) -> Backdrop<'a> {
        if self.shows_card { Backdrop::Plain(INK) } else { player.backdrop() }
    }
}

fn settings(gpu: &Gpu, player: &Player) -> Settings {
    player.choices.render_settings(gpu, Quality::for_adapter(gpu))
}
