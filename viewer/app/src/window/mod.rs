//! The thin shell around a [`Player`]: winit's event loop, and when to draw.

mod dialog;
mod held_picture;
mod open_window;
mod screen;

use std::io::{BufRead, Write};
use std::time::{Duration, Instant};

use touchline_render::GpuError;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::player::Request;
use crate::{Launch, Player, Remote};
use open_window::OpenWindow;

/// How often the theme's file is looked at, and a hidden window's match moves on.
const POLL: Duration = Duration::from_millis(250);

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

/// How the last source fared. A failure has been shown and logged already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Played,
    SourceFailed,
}

/// Opens the window, and returns when it closes.
pub fn watch(launch: Launch, mut options: WindowOptions) -> Result<Ending, WindowError> {
    let size = launch.view.size;
    let player = Player::new(launch);
    let event_loop = EventLoop::with_user_event().build().map_err(|error| no_window(&player, &error))?;
    let proxy = event_loop.create_proxy();
    let remote = player.remote(move || _ = proxy.send_event(()));
    if let Some(lines) = options.commands.take() {
        let remote = remote.clone();
        std::thread::spawn(move || remote.send_lines(lines));
    }
    let mut shell = Shell {
        remote,
        player,
        options,
        size,
        open: None,
        first_frame: None,
        next_poll: Instant::now(),
        error: None,
    };
    let ran = event_loop.run_app(&mut shell).map_err(|error| WindowError::Window(error.to_string()));
    shell.player.finish();
    shell.error.take().map_or(ran, Err)?;
    Ok(if shell.player.failure().is_some() { Ending::SourceFailed } else { Ending::Played })
}

/// A source that cannot be read is the first thing to put right, display or no display.
fn no_window(player: &Player, error: &dyn std::error::Error) -> WindowError {
    let deadline = Instant::now() + POLL;
    while !player.is_loaded() && Instant::now() < deadline {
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
        Some(failure) => WindowError::Source(failure),
        None if has_no_display => WindowError::NoDisplay,
        None => WindowError::Window(cause.to_owned()),
    }
}

struct Shell {
    remote: Remote,
    player: Player,
    options: WindowOptions,
    size: Option<glam::UVec2>,
    open: Option<OpenWindow>,
    first_frame: Option<Instant>,
    next_poll: Instant,
    error: Option<WindowError>,
}

impl Shell {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: WindowError) {
        self.error.get_or_insert(error);
        event_loop.exit();
    }

    fn frame(&mut self, event_loop: &ActiveEventLoop, is_visible: bool) -> Result<(), WindowError> {
        let Some(open) = &mut self.open else { return Ok(()) };
        let was_drawn = open.frame(event_loop, &mut self.player, is_visible)?;
        let wall =
            open.last_frame.saturating_duration_since(*self.first_frame.get_or_insert(open.last_frame));
        if let Some(trace) = self.options.trace.as_mut().filter(|_| was_drawn)
            && let Some(line) = self.player.trace_json(wall.as_micros() as f64 / 1000.0)
        {
            trace.write_all(format!("{line}\n").as_bytes()).map_err(WindowError::Trace)?;
        }
        for request in std::mem::take(&mut self.player.requests) {
            match request {
                Request::Fullscreen(on) => {
                    open.window.set_fullscreen(on.then_some(winit::window::Fullscreen::Borderless(None)));
                }
                Request::Browse => dialog::browse(&open.window, self.remote.clone()),
                // A script that has stopped listening is no reason to stop the match.
                Request::Print(line) => _ = writeln!(std::io::stdout(), "{line}"),
                Request::Quit => event_loop.exit(),
            }
        }
        Ok(())
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_some() {
            return;
        }
        match OpenWindow::new(event_loop, &mut self.player, self.size) {
            Ok(open) => self.open = Some(open),
            Err(error) => self.fail(event_loop, error),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if !event_loop.exiting() => {
                if let Err(error) = self.frame(event_loop, true) {
                    self.fail(event_loop, error);
                }
            }
            WindowEvent::Resized(size)
                if self.size.is_none() && open.is_plain() && size.width * size.height > 0 =>
            {
                self.player.preferences.window_size =
                    size.to_logical::<u32>(open.window.scale_factor()).into();
                open.handle_event(&event);
            }
            event => open.handle_event(&event),
        }
    }

    /// Another thread has sent a command.
    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.open.iter_mut().for_each(OpenWindow::want_frame);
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
        let Some(open) = &mut self.open else { return };
        if now >= self.next_poll {
            self.next_poll = now + POLL;
            // A trace goes on while paused, so that a script can see that it is.
            if self.player.poll() || self.options.trace.is_some() {
                open.want_frame();
            }
        }
        // A hidden window may be sent no redraws at all. Its match and its script go on without them.
        let is_overdue = open.redraw_asked.is_some_and(|asked| now - asked >= POLL);
        let next_frame = open.request_due_frame(now);
        let wake = [next_frame, exit_at].into_iter().flatten().fold(self.next_poll, Instant::min);
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake));
        if is_overdue && let Err(error) = self.frame(event_loop, false) {
            self.fail(event_loop, error);
        }
    }

    /// The surface must go before the display connection does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
