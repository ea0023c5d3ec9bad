//! The thin shell around a [`Player`]: winit's event loop, and when to draw.

mod dialog;
mod keep_awake;
mod no_gpu;
mod open_window;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::io::{BufRead, Write};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use touchline_player::{Command, Platform, Player, Request};
use touchline_render::GpuError;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Fullscreen, Window, WindowId};

use crate::Launch;
use crate::desktop::{self, Desktop, Remote, Saving, SettingsFile};
use keep_awake::KeepAwake;
use no_gpu::NoGpuWindow;
use open_window::OpenWindow;

/// How often the theme's file is looked at, and a hidden window's match moves on.
const POLL: Duration = Duration::from_millis(250);
/// For storing updates between frames, so that a match loads quickly however seldom it is drawn.
const UPDATES_BUDGET: Duration = Duration::from_millis(2);

pub struct WindowOptions {
    /// Counted from the first frame.
    pub exit_after: Option<Duration>,
    /// Gets a line of JSON for each frame drawn.
    pub trace: Option<Box<dyn Write>>,
    /// Commands, as lines of JSON.
    pub commands: Option<Box<dyn BufRead + Send>>,
    /// Asked a few times a second. True closes the window in good order.
    pub should_stop: fn() -> bool,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    #[error(
        "there is no display to open a window on; run this on a desktop or under xvfb-run, or render to a \
         file with `touchline shot` or `touchline clip`"
    )]
    NoDisplay,
    #[error(
        "the window could not be opened ({0}); on Debian or Ubuntu: apt install libxkbcommon-x11-0 libxcursor1 libxi6"
    )]
    Window(String),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error("cannot write the trace: {0}")]
    Trace(#[source] std::io::Error),
    #[error("{0}")]
    Source(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Played,
    /// The last source could not be read, or there was no GPU. That has been shown and logged already.
    Failed,
}

/// Opens the window, and returns when it closes.
pub fn watch(launch: Launch, options: WindowOptions) -> Result<Ending, WindowError> {
    watch_with(launch, options, |_| {})
}

/// Like [`watch`]. `prepare` sets what a [`Launch`] cannot, such as the commentator, before the first frame.
pub fn watch_with(
    launch: Launch,
    options: WindowOptions,
    prepare: impl FnOnce(&mut Player),
) -> Result<Ending, WindowError> {
    let size = launch.view.size;
    let notes_folder = launch.settings_path.as_ref().and_then(|_| desktop::notes_folder());
    let mut launched = Desktop::launch(launch, notes_folder);
    prepare(&mut launched.1);
    let event_loop =
        EventLoop::with_user_event().build().map_err(|error| no_window(&mut launched.1, &error))?;
    let mut shell = Shell::new(launched, &event_loop, options, size);
    let ran = event_loop.run_app(&mut shell).map_err(|error| WindowError::Window(error.to_string()));
    shell.error.take().map_or(ran, Err)?;
    Ok(shell.ending())
}

/// A source that cannot be read is the first thing to put right, display or no display.
fn no_window(player: &mut Player, error: &dyn std::error::Error) -> WindowError {
    let deadline = Instant::now() + POLL;
    while !player.is_loaded() && Instant::now() < deadline {
        player.take_updates(UPDATES_BUDGET);
        std::thread::sleep(Duration::from_millis(5));
    }
    let text = error.to_string();
    // winit starts its messages with its own source file and line.
    let cause = text
        .rsplit_once(".rs:")
        .and_then(|(_, rest)| rest.split_once(": "))
        .map_or(&*text, |(_, cause)| cause);
    let has_no_display = ["DISPLAY", "X server", "compositor"].iter().any(|word| cause.contains(word));
    match player.failure() {
        Some(failure) => WindowError::Source(failure.to_owned()),
        None if has_no_display => WindowError::NoDisplay,
        None => WindowError::Window(cause.to_owned()),
    }
}

/// What another thread has for the window.
#[derive(Debug)]
enum Wake {
    Command,
    Updates,
}

struct Shell {
    remote: Remote,
    commands: Receiver<Result<Command, String>>,
    player: Player,
    settings: SettingsFile,
    saving: Saving,
    keep_awake: Option<KeepAwake>,
    options: WindowOptions,
    size: Option<glam::UVec2>,
    open: Option<OpenWindow>,
    /// In place of `open`, for someone who may have no terminal in sight.
    no_gpu: Option<NoGpuWindow>,
    lacks_gpu: bool,
    /// No one may be there to close a window that has failed.
    is_scripted: bool,
    first_frame: Option<Instant>,
    next_poll: Instant,
    error: Option<WindowError>,
}

impl Shell {
    fn new(
        (desktop, mut player, settings): (Arc<Desktop>, Player, SettingsFile),
        event_loop: &EventLoop<Wake>,
        mut options: WindowOptions,
        size: Option<glam::UVec2>,
    ) -> Self {
        let [for_commands, for_updates] = [(); 2].map(|()| event_loop.create_proxy());
        let (remote, commands) = Remote::new(move || _ = for_commands.send_event(Wake::Command));
        desktop.on_updates(move || _ = for_updates.send_event(Wake::Updates));
        // winit is told of no dropped files on Wayland, so nobody should be asked to drop one.
        let mut abilities = desktop.abilities();
        let display = event_loop.display_handle().map(|handle| handle.as_raw());
        abilities.drop_files = !matches!(display, Ok(RawDisplayHandle::Wayland(_)));
        player.set_abilities(abilities);
        let is_scripted = options.commands.is_some() || options.trace.is_some();
        if let Some(lines) = options.commands.take() {
            let remote = remote.clone();
            std::thread::spawn(move || remote.send_lines(lines));
        }
        Self {
            remote,
            commands,
            player,
            settings,
            saving: Saving::default(),
            keep_awake: None,
            options,
            size,
            open: None,
            no_gpu: None,
            lacks_gpu: false,
            is_scripted,
            first_frame: None,
            next_poll: Instant::now(),
            error: None,
        }
    }

    fn ending(&self) -> Ending {
        if self.lacks_gpu || self.player.failure().is_some() { Ending::Failed } else { Ending::Played }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: WindowError) {
        match (error, self.open.take().map(|open| open.window)) {
            (WindowError::Gpu(error), Some(window)) => self.explain(event_loop, window, error),
            (error, _) => {
                self.error.get_or_insert(error);
                event_loop.exit();
            }
        }
    }

    fn start_drawing(&mut self, event_loop: &ActiveEventLoop, window: Arc<Window>) {
        (self.no_gpu, self.lacks_gpu) = (None, false);
        match OpenWindow::new(event_loop, window.clone(), &mut self.player) {
            Ok(open) => self.open = Some(open),
            Err(error) => self.explain(event_loop, window, error),
        }
    }

    fn explain(&mut self, event_loop: &ActiveEventLoop, window: Arc<Window>, error: GpuError) {
        self.no_gpu = if self.is_scripted { None } else { NoGpuWindow::new(window, error.to_string()) };
        if self.no_gpu.is_none() {
            return self.fail(event_loop, error.into());
        }
        tracing::error!("{error}");
        self.player.fall_silent();
        self.lacks_gpu = true;
        self.first_frame.get_or_insert_with(Instant::now);
    }

    fn handle_without_gpu(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) {
        let Some(no_gpu) = &mut self.no_gpu else { return };
        match event {
            WindowEvent::RedrawRequested => _ = no_gpu.draw(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                match event.logical_key.as_ref() {
                    Key::Named(NamedKey::Escape) | Key::Character("q") => event_loop.exit(),
                    Key::Named(NamedKey::Enter) => {
                        let window = no_gpu.window.clone();
                        self.start_drawing(event_loop, window);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn frame(&mut self, event_loop: &ActiveEventLoop, is_visible: bool) -> Result<(), WindowError> {
        let Some(open) = &mut self.open else { return Ok(()) };
        self.commands.try_iter().for_each(|command| self.player.command(command));
        let was_drawn = open.frame(event_loop, &mut self.player, is_visible)?;
        let wall =
            open.last_frame.saturating_duration_since(*self.first_frame.get_or_insert(open.last_frame));
        if let Some(trace) = self.options.trace.as_mut().filter(|_| was_drawn)
            && let Some(line) = self.player.trace_json(wall.as_micros() as f64 / 1000.0)
        {
            trace.write_all(format!("{line}\n").as_bytes()).map_err(WindowError::Trace)?;
        }
        self.serve_requests(event_loop);
        Ok(())
    }

    fn serve_requests(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = self.open.as_ref().map(|open| &open.window) else { return };
        for request in self.player.take_requests() {
            match request {
                Request::Fullscreen(on) => window.set_fullscreen(on.then_some(Fullscreen::Borderless(None))),
                Request::Browse => dialog::browse(window, self.remote.clone()),
                // A script that has stopped listening is no reason to stop the match.
                Request::Print(line) => _ = writeln!(std::io::stdout(), "{line}"),
                Request::Quit => event_loop.exit(),
                other => _ = self.saving.serve(other, &self.player),
            }
        }
    }
}

impl ApplicationHandler<Wake> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_some() || self.no_gpu.is_some() {
            return;
        }
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let screen = monitor.map(|monitor| monitor.size().to_logical(monitor.scale_factor()));
        let remembered = fitted(self.player.preferences_mut().window_size.into(), screen).into();
        let size: Size = self.size.map_or(remembered, |size| PhysicalSize::new(size.x, size.y).into());
        let title = self.player.presentation_mut().channel_name();
        match event_loop.create_window(Window::default_attributes().with_title(title).with_inner_size(size)) {
            Ok(window) => self.start_drawing(event_loop, Arc::new(window)),
            Err(error) => self.fail(event_loop, WindowError::Window(error.to_string())),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed) {
            return event_loop.exit();
        }
        let Some(open) = &mut self.open else { return self.handle_without_gpu(event_loop, event) };
        match event {
            WindowEvent::RedrawRequested if !event_loop.exiting() => {
                if let Err(error) = self.frame(event_loop, true) {
                    self.fail(event_loop, error);
                }
            }
            WindowEvent::Resized(size)
                if self.size.is_none() && open.is_plain() && size.width * size.height > 0 =>
            {
                self.player.preferences_mut().window_size =
                    size.to_logical::<u32>(open.window.scale_factor()).into();
                open.handle_event(&event);
            }
            event => open.handle_event(&event),
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, wake: Wake) {
        match wake {
            Wake::Command => self.open.iter_mut().for_each(OpenWindow::want_frame),
            Wake::Updates => _ = self.player.take_updates(UPDATES_BUDGET),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        let exit_at =
            self.first_frame.zip(self.options.exit_after).and_then(|(first, after)| first.checked_add(after));
        if event_loop.exiting()
            || exit_at.is_some_and(|exit_at| now >= exit_at)
            || (self.options.should_stop)()
        {
            return event_loop.exit();
        }
        if self.player.has_backlog() {
            self.player.take_updates(UPDATES_BUDGET);
        }
        let has_backlog = self.player.has_backlog();
        let Some(open) = &mut self.open else {
            return event_loop.set_control_flow(ControlFlow::WaitUntil(if has_backlog {
                now
            } else {
                now + POLL
            }));
        };
        if now >= self.next_poll {
            self.next_poll = now + POLL;
            self.settings.save_changes(&mut self.player);
            open.follow_monitor();
            let is_watched = self.player.is_running() && open.is_in_sight();
            self.keep_awake = is_watched.then(|| self.keep_awake.take().unwrap_or_else(KeepAwake::start));
            // A trace goes on while paused, so that a script can see that it is.
            if self.player.poll_theme() || self.options.trace.is_some() || open.has_lost_gpu() {
                open.want_frame();
            }
        }
        // A hidden window may be sent no redraws at all. Its match and its script go on without them.
        let is_overdue = open.redraw_asked.is_some_and(|asked| now - asked >= POLL);
        let next_frame = open.request_due_frame(now);
        let wake = [next_frame, exit_at, has_backlog.then_some(now)]
            .into_iter()
            .flatten()
            .fold(self.next_poll, Instant::min);
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake));
        if is_overdue && let Err(error) = self.frame(event_loop, false) {
            self.fail(event_loop, error);
        }
    }

    /// Everything is finished here, because after Cmd+Q on macOS `run_app` never returns.
    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(screen) = self.open.as_mut().and_then(|open| open.screen.as_mut()) {
            screen.finish_screenshots(&mut self.player);
        }
        self.serve_requests(event_loop);
        // The surface must go before the display connection does.
        (self.open, self.no_gpu, self.keep_awake) = (None, None, None);
        self.player.close();
        self.settings.save_changes(&mut self.player);
        self.saving.finish();
        self.player.report_saved();
    }
}

/// Shrinks a window that would put its controls off the screen, as after a change of monitor or scale.
fn fitted(wanted: LogicalSize<f64>, screen: Option<LogicalSize<f64>>) -> LogicalSize<f64> {
    // The rest is for the title bar and the desktop's panels.
    let room =
        |screen: LogicalSize<f64>| (screen.width / wanted.width).min(0.9 * screen.height / wanted.height);
    let scale = screen.map(room).filter(|&room| room > 0.0).map_or(1.0, |room| room.min(1.0));
    LogicalSize::new(wanted.width * scale, wanted.height * scale)
}
