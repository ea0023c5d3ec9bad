//! A real window on a virtual display, with its GPU taken away.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use touchline_hud::palette::YELLOW;
use touchline_scene::TimeCommand;
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::platform::x11::EventLoopBuilderExtX11;

use super::*;
use crate::desktop::tests::{launch, wait_for};

/// Where Xvfb keeps its screen. Set only in the process that [`on_a_display`] starts.
const SCREEN_FOLDER: &str = "TOUCHLINE_TEST_SCREEN";
const SIZE: glam::UVec2 = glam::UVec2::new(480, 270);

struct Session {
    shell: Shell,
    event_loop: EventLoop<Wake>,
}

impl Session {
    fn run_until(&mut self, is_done: impl Fn(&Shell) -> bool) {
        wait_for(|| {
            self.event_loop.pump_app_events(Some(Duration::ZERO), &mut self.shell);
            assert!(self.shell.error.is_none(), "{:?}", self.shell.error);
            is_done(&self.shell)
        });
    }
}

/// winit takes its display from the environment, once for each process, so the test runs again in a new one.
fn on_a_display(env: &[(&str, &str)], test: impl FnOnce(Session)) {
    if std::env::var_os(SCREEN_FOLDER).is_some() {
        let event_loop = EventLoop::with_user_event().with_any_thread(true).build().unwrap();
        let launched = Desktop::launch(launch("made-up"), None);
        let options = WindowOptions { exit_after: None, trace: None, commands: None, should_stop: || false };
        return test(Session { shell: Shell::new(launched, &event_loop, options, Some(SIZE)), event_loop });
    }
    let folder = tempfile::tempdir().unwrap();
    let mut xvfb = std::process::Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "480x270x24", "-terminate", "-fbdir"]);
    xvfb.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = xvfb.spawn().expect("the window tests need Xvfb, which scripts/test installs");
    let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    again.args(["--exact", std::thread::current().name().unwrap()]).envs(env.iter().copied());
    again
        .env("DISPLAY", format!(":{number}"))
        .env_remove("WAYLAND_DISPLAY")
        .env(SCREEN_FOLDER, folder.path());
    let output = again.output().unwrap();
    _ = server.kill();
    _ = server.wait();
    let report = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
}

/// Red, green and blue. The file is a header and then the pixels.
fn screen() -> Vec<[u8; 3]> {
    let file = std::fs::read(Path::new(&std::env::var(SCREEN_FOLDER).unwrap()).join("Xvfb_screen0")).unwrap();
    let pixels = &file[file.len() - 4 * SIZE.element_product() as usize..];
    pixels.chunks(4).map(|bgr| [bgr[2], bgr[1], bgr[0]]).collect()
}

fn shows_grass() -> bool {
    screen().iter().filter(|[r, g, b]| g > r && g > b).count() as u32 > SIZE.element_product() / 3
}

#[test]
fn the_match_comes_back_after_the_gpu_is_lost_whether_playing_or_paused() {
    on_a_display(&[], |mut desktop| {
        for command in [TimeCommand::Play, TimeCommand::Pause] {
            desktop.shell.remote.send(Ok(command.into()));
            desktop.run_until(|shell| {
                shows_grass() && shell.player.playhead().is_paused() == (command == TimeCommand::Pause)
            });
            let gpu = |shell: &Shell| Some(shell.open.as_ref()?.screen.as_ref()?.gpu().clone());
            let (lost, t) = (gpu(&desktop.shell).unwrap(), desktop.shell.player.playhead().t());
            lost.device.destroy();
            desktop.run_until(|shell| lost.is_lost() && gpu(shell).is_some_and(|gpu| !gpu.is_lost()));
            desktop.run_until(|_| shows_grass());
            assert_eq!(gpu(&desktop.shell).unwrap().first_error(), None);
            assert_eq!(desktop.shell.player.playhead().t() > t, command == TimeCommand::Play);
        }
    });
}

#[test]
fn all_is_saved_by_the_time_that_the_event_loop_says_it_is_exiting() {
    on_a_display(&[], |mut desktop| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("last.png");
        desktop.shell.remote.send(Ok(Command::Screenshot { path: Some(path.clone()) }));
        desktop.shell.remote.send(Ok(Command::Quit));
        desktop.run_until(|shell| shell.first_frame.is_some() && shell.open.is_none());
        let picture = image::open(path).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), SIZE.into());
        let grass = picture.pixels().filter(|image::Rgb([r, g, b])| g > r && r > b).count();
        assert!(grass as u32 > SIZE.element_product() / 3, "{grass}");
    });
}

#[test]
fn with_no_gpu_the_window_says_so() {
    on_a_display(&[("WGPU_BACKEND", "metal")], |mut desktop| {
        let is_warning =
            |pixel: &&[u8; 3]| pixel.iter().zip(YELLOW.to_array()).all(|(a, b)| a.abs_diff(b) < 40);
        desktop.run_until(|_| screen().iter().filter(is_warning).count() > 300);
        assert_eq!(desktop.shell.ending(), Ending::Failed);
    });
}

#[test]
fn a_window_opens_no_larger_than_the_screen() {
    let on = |screen: [f64; 2]| <[f64; 2]>::from(super::fitted([1280.0, 720.0].into(), Some(screen.into())));
    assert_eq!(on([1920.0, 1080.0]), [1280.0, 720.0]);
    assert_eq!(on([800.0, 450.0]), [720.0, 405.0]);
    assert_eq!(on([0.0, 0.0]), [1280.0, 720.0]);
}
