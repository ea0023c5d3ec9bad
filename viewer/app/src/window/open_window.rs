//! A window on screen, and the drawing of one frame in it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::ViewportId;
use touchline_hud::palette::INK;
use touchline_render::{AutoScale, FrameStats, Gpu, GpuError, Settings};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::screen::{Frame, Screen};
use super::{POLL, TITLE};
use crate::controls::show_splash;
use crate::{Backdrop, Graphics, Player, QualityChoice};

const FRAME_BUDGET_SECS: f32 = 1.0 / 60.0;
/// A software driver would reach that only with a picture too coarse to follow the ball in.
const SOFTWARE_BUDGET_SECS: f32 = 1.0 / 20.0;
/// However slow the machine, `auto` draws the stadium at least this many pixels high.
const MIN_SCENE_SIDE: f32 = 360.0;
/// In a window taller than this many logical pixels, the controls grow with it.
const PLAIN_HEIGHT: f32 = 1000.0;
/// Narrower or lower than this, they shrink to fit.
const SMALLEST_LAYOUT: egui::Vec2 = egui::vec2(420.0, 300.0);

pub struct OpenWindow {
    /// Before `window`, so that it is dropped first. `None` only while a lost device is replaced.
    screen: Option<Screen>,
    pub window: Arc<Window>,
    pub last_frame: Instant,
    /// When winit was asked for a redraw that has not come yet.
    pub redraw_asked: Option<Instant>,
    egui: egui_winit::State,
    next_frame: Option<Instant>,
    /// Whether this frame was asked for straight after the last, so that the time between is its cost.
    is_continuous: bool,
    is_occluded: bool,
    auto_scale: AutoScale,
    /// Without vertical sync, as on a virtual display, nothing else holds the rate down.
    shortest_frame: Duration,
    title: String,
}

impl OpenWindow {
    pub fn new(
        event_loop: &ActiveEventLoop,
        window: Arc<Window>,
        player: &mut Player,
    ) -> Result<Self, GpuError> {
        let (screen, egui) = start_graphics(event_loop, &window, player)?;
        let budget_secs =
            if screen.compositor.gpu.is_software() { SOFTWARE_BUDGET_SECS } else { FRAME_BUDGET_SECS };
        Ok(Self {
            screen: Some(screen),
            last_frame: Instant::now(),
            redraw_asked: None,
            egui,
            next_frame: Some(Instant::now()),
            is_continuous: false,
            is_occluded: false,
            auto_scale: AutoScale::new(budget_secs),
            shortest_frame: shortest_frame(&window),
            title: TITLE.to_owned(),
            window,
        })
    }

    pub fn handle_event(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            WindowEvent::Moved(_) => self.shortest_frame = shortest_frame(&self.window),
            _ => {}
        }
        if self.egui.on_window_event(&self.window, event).repaint {
            self.want_frame();
        }
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        self.screen.as_ref().map(|screen| &screen.compositor.gpu)
    }

    /// A device reports its loss only when asked, and a paused match asks nothing of it.
    pub fn has_lost_gpu(&self) -> bool {
        self.gpu().is_some_and(|gpu| {
            _ = gpu.device.poll(wgpu::PollType::Poll);
            gpu.is_lost()
        })
    }

    /// Neither maximised nor full screen.
    pub fn is_plain(&self) -> bool {
        !self.window.is_maximized() && self.window.fullscreen().is_none()
    }

    pub fn want_frame(&mut self) {
        self.next_frame = Some(self.last_frame + self.shortest_frame);
    }

    /// Asks winit for a redraw if one is due, or else says when one will be.
    pub fn request_due_frame(&mut self, now: Instant) -> Option<Instant> {
        if self.next_frame.take_if(|due| *due <= now).is_some() {
            self.redraw_asked.get_or_insert(now);
            self.window.request_redraw();
        }
        self.next_frame
    }

    /// Moves the player on, and draws it if the window can be seen. True if it was drawn.
    pub fn frame(
        &mut self,
        event_loop: &ActiveEventLoop,
        player: &mut Player,
        is_visible: bool,
    ) -> Result<bool, GpuError> {
        self.redraw_asked = None;
        if self.has_lost_gpu() {
            self.screen = None;
            tracing::warn!("the GPU was lost, and is being opened again");
            let (screen, egui) = start_graphics(event_loop, &self.window, player)?;
            (self.screen, self.egui) = (Some(screen), egui);
        }
        let is_visible = is_visible && !self.is_occluded;
        let frame = self.screen.as_mut().filter(|_| is_visible).and_then(Screen::acquire);
        // Read after the wait for the display, the clock steps evenly.
        let now = Instant::now();
        let dt = now - std::mem::replace(&mut self.last_frame, now);

        let ctx = self.egui.egui_ctx().clone();
        let input = self.take_input(frame.as_ref());
        player.choices.fullscreen = self.window.fullscreen().is_some();
        let mut dt_secs = dt.as_secs_f64();
        // egui may run a pass twice to lay something out, and time must pass only once.
        let mut output = ctx.run_ui(input, |ui| player.frame_ui(ui, std::mem::take(&mut dt_secs)));
        let graphics = self.screen.as_mut().map(|screen| screen.compositor.prepare(&ctx, &mut output));
        self.egui.handle_platform_output(&self.window, output.platform_output);
        self.set_title(player.controls.title());

        let was_drawn = frame.is_some();
        if let Some((frame, graphics)) = frame.zip(graphics) {
            self.draw(frame, &graphics, player, dt);
        }
        let delay =
            output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        self.is_continuous = was_drawn && delay.is_zero();
        self.next_frame = now.checked_add(if was_drawn { delay.max(self.shortest_frame) } else { POLL / 5 });
        Ok(was_drawn)
    }

    fn take_input(&mut self, frame: Option<&Frame>) -> egui::RawInput {
        let ctx = self.egui.egui_ctx().clone();
        let scale_factor = self.window.scale_factor() as f32;
        let logical = frame.map(|frame| egui::vec2(frame.size.x as f32, frame.size.y as f32) / scale_factor);
        if let Some(size) = logical {
            let zoom =
                (size.min_elem() / PLAIN_HEIGHT).max((size / SMALLEST_LAYOUT).min_elem().clamp(0.25, 1.0));
            ctx.set_zoom_factor((zoom * 8.0).floor() / 8.0);
        }
        let mut input = self.egui.take_egui_input(&self.window);
        input.screen_rect =
            logical.map(|size| egui::Rect::from_min_size(egui::Pos2::ZERO, size / ctx.zoom_factor()));
        input
    }

    fn draw(&mut self, frame: Frame, graphics: &Graphics, player: &mut Player, dt: Duration) {
        let Some(screen) = &mut self.screen else { return };
        let compositor = &mut screen.compositor;
        if player.studio.dress(compositor) {
            screen.held.forget();
        }
        let is_auto = player.choices.quality == QualityChoice::Auto;
        if self.is_continuous && player.is_running() {
            player.diagnostics.note_frame(dt.as_secs_f32());
            if is_auto && matches!(player.backdrop(), Backdrop::Stadium(_)) {
                self.auto_scale.handle_frame(dt.as_secs_f32());
            }
        }
        // A still picture has time to be sharp, unless it is being scrubbed or its camera moved.
        let is_moving = player.is_running()
            || self
                .egui
                .egui_ctx()
                .input(|input| input.pointer.any_down() && input.pointer.is_decidedly_dragging());
        let least_scale =
            (MIN_SCENE_SIDE * self.window.scale_factor() as f32 / frame.size.min_element() as f32).min(1.0);
        compositor.renderer.settings = Settings {
            render_scale: if is_auto && is_moving { self.auto_scale.scale().max(least_scale) } else { 1.0 },
            pixel_ratio: self.window.scale_factor() as f32,
            ..player.render_settings(&compositor.gpu)
        };
        let mut encoder = compositor.gpu.encoder();
        let (backdrop, stats) = match player.backdrop() {
            Backdrop::Stadium(scene) => {
                (Backdrop::Kept, screen.held.draw(compositor, &mut encoder, scene, &frame.view, frame.size))
            }
            plain => (plain, Some(FrameStats::default())),
        };
        compositor.draw(&mut encoder, backdrop, graphics, &frame.view, frame.size);
        player.diagnostics.stats = stats.unwrap_or(player.diagnostics.stats);
        player.diagnostics.window_size = frame.size;
        player.diagnostics.quality = compositor.renderer.settings.quality;
        screen.present(frame, encoder);
    }

    fn set_title(&mut self, of_match: &str) {
        let title = if of_match.is_empty() { TITLE.to_owned() } else { format!("{of_match} - {TITLE}") };
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}

/// A new device needs a new egui context too, since the old one believes that its textures are uploaded.
fn start_graphics(
    event_loop: &ActiveEventLoop,
    window: &Arc<Window>,
    player: &mut Player,
) -> Result<(Screen, egui_winit::State), GpuError> {
    let mut screen = Screen::new(event_loop, window.clone())?;
    let gpu = screen.compositor.gpu.clone();
    let (scale, max_side) = (window.scale_factor() as f32, gpu.max_texture_side() as usize);
    let ctx = crate::style::new_context();
    let mut egui =
        egui_winit::State::new(ctx.clone(), ViewportId::ROOT, window, Some(scale), None, Some(max_side));
    // A driver can take seconds over shaders that it has not seen before.
    if let Some(frame) = screen.acquire() {
        let mut output =
            ctx.run_ui(egui.take_egui_input(window), |ui| show_splash(ui.ctx(), "Preparing the stadium"));
        let (graphics, mut encoder) = (screen.compositor.prepare(&ctx, &mut output), gpu.encoder());
        screen.compositor.draw(&mut encoder, Backdrop::Plain(INK), &graphics, &frame.view, frame.size);
        screen.present(frame, encoder);
    }
    screen.warm_up(player.render_settings(&gpu));
    player.studio.hud.portraits.clear();
    player.diagnostics.adapter = gpu.describe();
    Ok((screen, egui))
}

fn shortest_frame(window: &Window) -> Duration {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    // A tenth short, so that it never makes a frame miss the display's own beat.
    Duration::from_secs_f64(900.0 / f64::from(millihertz.unwrap_or(0).max(60_000)))
}
