//! `shot`, and `watch` in a real window on a virtual display, worked by real key presses.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use touchline_model::{Event, EventKind, testing};

use crate::{Run, Running, Scratch, command, touchline, virtual_display};

struct Window {
    viewer: Running,
    lines: Lines<BufReader<ChildStdout>>,
    display: String,
    _server: Running,
}

impl Window {
    fn open(scratch: &Scratch, args: &[&str]) -> Self {
        let (server, display) = virtual_display();
        let mut watch = command(args);
        watch.args(["--size", "480x270", "--quality", "low", "--mute", "--exit-after", "180s"]);
        watch.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").env("XDG_CONFIG_HOME", scratch.folder());
        let mut viewer = Running(watch.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        let lines = BufReader::new(viewer.0.stdout.take().unwrap()).lines();
        Self { viewer, lines, display, _server: server }
    }

    fn xdotool(&self, args: &str) {
        let mut xdotool = Command::new("xdotool");
        xdotool.env("DISPLAY", &self.display).args(["search", "--name", "Touchline"]).args(args.split(' '));
        Run::of(&mut xdotool).succeeds();
    }

    fn send(&mut self, command: Value) {
        writeln!(self.viewer.0.stdin.as_mut().unwrap(), "{command}").unwrap();
    }

    /// The first line of output that has all of `wanted`'s keys and values.
    #[track_caller]
    fn wait_for(&mut self, wanted: Value) -> Value {
        let has_all =
            |line: &Value| wanted.as_object().unwrap().iter().all(|(key, value)| line[key] == *value);
        let found =
            self.lines.by_ref().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).find(has_all);
        found.unwrap_or_else(|| panic!("the window closed before showing {wanted}"))
    }

    fn exit_code(mut self) -> Option<i32> {
        self.lines.by_ref().for_each(drop);
        self.viewer.0.wait().unwrap().code()
    }
}

fn match_file(scratch: &Scratch) -> String {
    let goal = EventKind::Goal { player: "H9".into(), team: "H".into(), assist: None, own_goal: false };
    let mut messages = testing::jogging_match(200_000, 200);
    messages.push(Event::new(150_000, goal).into());
    scratch.stream("match.ndjson", &messages)
}

fn is_mostly_grass(path: &str, size: (u32, u32)) -> bool {
    let picture = image::open(path).unwrap().into_rgb8();
    let grass = picture.pixels().filter(|&&image::Rgb([r, g, b])| g > r && g > b).count();
    picture.dimensions() == size && grass * 3 > picture.pixels().len()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Xvfb")]
fn real_keys_and_a_script_work_the_window() {
    let scratch = Scratch::new();
    let mut window = Window::open(&scratch, &[&match_file(&scratch), "--trace", "-", "--commands", "-"]);
    let first = window.wait_for(json!({"mode": "director", "status": "playing", "newest_t": 200_000}));
    assert!(window.wait_for(json!({}))["wall_ms"].as_f64() > first["wall_ms"].as_f64());

    window.xdotool("windowfocus --sync mousemove 200 60 key --window 0 space 5");
    window.wait_for(json!({"status": "paused", "t": 100_000.0}));
    window.xdotool("key --window 0 Right period F4");
    window.wait_for(json!({"t": 105_200.0, "camera": "tactical"}));
    window.xdotool("windowsize --sync 333 207 windowunmap --sync windowmap --sync windowfocus --sync");
    window.xdotool("windowsize --sync 400 240 key --window 0 g 0 colon 4 2 Return");
    window.wait_for(json!({"t": 42_000.0}));

    let still = scratch.path("still.png");
    window.send(json!({"command": "camera", "name": "broadcast"}));
    window.send(json!({"command": "seek", "to": "goal:1"}));
    window.send(json!({"command": "wait", "secs": 0.5}));
    window.send(json!({"command": "screenshot", "path": still}));
    window.send(json!({"command": "status"}));
    window.wait_for(json!({"score": [1, 0], "clock": "02:30"}));
    window.xdotool("key --window 0 q");
    assert_eq!(window.exit_code(), Some(0));
    assert!(is_mostly_grass(&still, (400, 240)));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_watch_says_what_to_do_and_a_missing_file_comes_first() {
    let scratch = Scratch::new();
    let watch = |source: &str| {
        let mut watch = command(&["watch", source]);
        watch.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("TOUCHLINE_HEADLESS_PICTURE");
        Run::of(watch.env("XDG_CONFIG_HOME", scratch.folder()))
    };
    watch(&match_file(&scratch)).fails_with(1, "touchline shot");
    watch(&scratch.path("absent.ndjson")).fails_with(1, "absent.ndjson");
}

#[test]
fn watch_will_not_record_over_what_it_reads() {
    let scratch = Scratch::new();
    let source = match_file(&scratch);
    touchline(&["watch", &source, "--record", &source]).fails_with(2, "is being read");
    assert_eq!(touchline(&["info", &source, "--json"]).json()["frames"], 1001);
}

#[test]
fn shot_draws_the_size_asked_for_and_leaves_no_file_when_it_fails() {
    let scratch = Scratch::new();
    let (source, still) = (match_file(&scratch), scratch.path("still.png"));
    let shot = |at, size| {
        touchline(&["shot", &source, "--at", at, "--size", size, "--quality", "low", "-o", &still])
    };
    shot("9:00", "321x181").fails_with(1, "outside the match");
    shot("0:30", "0x181").fails_with(2, "1280x720");
    assert_eq!(std::fs::read_dir(scratch.folder()).unwrap().count(), 1);
    shot("0:30", "321x181").succeeds();
    assert!(is_mostly_grass(&still, (321, 181)));
}
