//! A window on screen: its input, and when it is next drawn.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::ViewportId;
use glam::UVec2;
use touchline_player::{Frame, Pipelines, Player, Screen};
use touchline_render::{Gpu, GpuError};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::POLL;

pub struct OpenWindow {
    /// Before `window`, so that it is dropped first. `None` only while a lost device is replaced.
    pub screen: Option<Screen>,
    pub window: Arc<Window>,
    pub last_frame: Instant,
    /// When winit was asked for a redraw that has not come yet.
    pub redraw_asked: Option<Instant>,
    egui: egui_winit::State,
    next_frame: Option<Instant>,
    is_occluded: bool,
    /// Without vertical sync, as on a virtual display, nothing else holds the rate down.
    shortest_frame: Duration,
    title: Option<String>,
}

impl OpenWindow {
    pub fn new(
        event_loop: &ActiveEventLoop,
        window: Arc<Window>,
        player: &mut Player,
    ) -> Result<Self, GpuError> {
        let (screen, egui) = start_graphics(event_loop, &window, player)?;
        Ok(Self {
            screen: Some(screen),
            last_frame: Instant::now(),
            redraw_asked: None,
            egui,
            next_frame: Some(Instant::now()),
            is_occluded: false,
            shortest_frame: shortest_frame(&window),
            title: None,
            window,
        })
    }

    pub fn handle_event(&mut self, event: &WindowEvent) {
        if let WindowEvent::Occluded(is_occluded) = event {
            self.is_occluded = *is_occluded;
        }
        if self.egui.on_window_event(&self.window, event).repaint {
            self.want_frame();
        }
    }

    /// Call it now and then. Wayland names the monitor only once the window is shown, and sends no event
    /// when it moves to another.
    pub fn follow_monitor(&mut self) {
        self.shortest_frame = shortest_frame(&self.window);
    }

    pub fn has_lost_gpu(&self) -> bool {
        self.screen.as_ref().is_some_and(Screen::has_lost_gpu)
    }

    /// Neither maximised nor full screen.
    pub fn is_plain(&self) -> bool {
        !self.window.is_maximized() && self.window.fullscreen().is_none()
    }

    pub fn is_in_sight(&self) -> bool {
        !self.is_occluded && self.window.is_minimized() != Some(true)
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
        let Some(screen) = &mut self.screen else { return Ok(false) };
        let window = &self.window;
        let frame = if is_visible && !self.is_occluded { acquire(screen, window) } else { None };
        // Read after the wait for the display, the clock steps evenly.
        let now = Instant::now();
        let dt = now - std::mem::replace(&mut self.last_frame, now);

        player.set_fullscreen(window.fullscreen().is_some());
        let (input, pixel_ratio) = (self.egui.take_egui_input(window), window.scale_factor() as f32);
        let shown = screen.show(player, input, frame, (dt, pixel_ratio), || window.pre_present_notify());
        self.egui.handle_platform_output(window, shown.platform_output);
        self.next_frame = now.checked_add(if shown.was_drawn {
            shown.next_after.max(self.shortest_frame)
        } else {
            POLL / 5
        });
        self.set_title(player);
        Ok(shown.was_drawn)
    }

    fn set_title(&mut self, player: &mut Player) {
        let teams = player.title().map(|teams| teams + " - ").unwrap_or_default();
        let title = teams + player.presentation_mut().channel_name();
        if self.title.as_ref() != Some(&title) {
            self.window.set_title(self.title.insert(title));
        }
    }
}

fn acquire(screen: &mut Screen, window: &Arc<Window>) -> Option<Frame> {
    if screen.has_lost_surface() {
        screen.replace_surface(screen.gpu().instance.create_surface(window.clone()).ok()?);
    }
    screen.acquire(UVec2::from(<[u32; 2]>::from(window.inner_size())))
}

fn start_graphics(
    event_loop: &ActiveEventLoop,
    window: &Arc<Window>,
    player: &mut Player,
) -> Result<(Screen, egui_winit::State), GpuError> {
    let (gpu, surface) = Gpu::for_window(event_loop.owned_display_handle(), window.clone())?;
    let (scale, max_side) = (window.scale_factor() as f32, gpu.max_texture_side() as usize);
    let ctx = crate::desktop::new_context();
    let mut screen = Screen::new(gpu, surface, ctx.clone(), Pipelines::All)?;
    let mut egui = egui_winit::State::new(ctx, ViewportId::ROOT, window, Some(scale), None, Some(max_side));
    // A driver can take seconds over shaders that it has not seen before.
    if let Some(frame) = acquire(&mut screen, window) {
        screen.show_splash(player, egui.take_egui_input(window), frame, scale);
    }
    screen.warm_up(player);
    screen.gpu().wait()?;
    Ok((screen, egui))
}

fn shortest_frame(window: &Window) -> Duration {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    // A tenth short, so that it never makes a frame miss the display's own beat.
    Duration::from_secs_f64(900.0 / f64::from(millihertz.unwrap_or(0).max(60_000)))
}
