//! Runs the README's examples as they are written, but on a free port, small, and briefly.

use std::os::unix::fs::symlink;

use crate::{ROOT, Run, Scratch, command, serve, virtual_display};

const SMALL: [&str; 4] = ["--size", "160x90", "--quality", "low"];

#[test]
fn the_readmes_examples_run() {
    let scratch = Scratch::new();
    symlink(format!("{ROOT}/replays"), scratch.path("replays")).unwrap();
    symlink(format!("{ROOT}/producer/import/tests/fixtures/tracab_dat"), scratch.path("delivery")).unwrap();
    let readme = std::fs::read_to_string(format!("{ROOT}/README.md")).unwrap();
    let examples: Vec<_> = readme.lines().filter_map(|line| line.strip_prefix("touchline ")).collect();
    assert!(examples.len() >= 6);

    let mut server = None;
    for example in examples {
        let address = server.as_ref().map_or("", |(_, address): &(_, String)| address);
        let words = shlex::split(&example.replace("127.0.0.1:4001", address)).unwrap();
        let args: Vec<_> = words.iter().map(String::as_str).collect();
        let mut touchline = command(&args);
        touchline.current_dir(scratch.folder()).env_remove("WAYLAND_DISPLAY");
        touchline.env("XDG_CONFIG_HOME", scratch.folder()).env("XDG_DATA_HOME", scratch.folder());
        match args[0] {
            "serve" => server = Some(serve(&args[1..])),
            "shot" => _ = Run::of(touchline.args(SMALL)).succeeds(),
            "clip" => _ = Run::of(touchline.args(SMALL).args(["--fps", "1"])).succeeds(),
            "convert" => _ = Run::of(&mut touchline).succeeds(),
            "air" => _ = Run::of(touchline.args(SMALL).args(["--exit-after", "1s"])).succeeds(),
            "stats" | "info" | "find" => {
                assert!(Run::of(&mut touchline).succeeds().stdout.lines().count() > 3)
            }
            _ => plays(touchline),
        }
        if let Some(output) = args.iter().skip_while(|&&arg| arg != "-o").nth(1) {
            assert!(std::fs::metadata(scratch.path(output)).unwrap().len() > 100, "{example}");
        }
    }
}

/// Waits for a frame of the match in the window.
fn plays(mut watch: std::process::Command) {
    use std::io::{BufRead, BufReader};

    let (_x_server, display) = virtual_display();
    watch.args(SMALL).args(["--mute", "--trace", "-", "--exit-after", "180s"]).env("DISPLAY", display);
    let mut viewer = crate::Running(watch.stdout(std::process::Stdio::piped()).spawn().unwrap());
    let mut frames = BufReader::new(viewer.0.stdout.take().unwrap()).lines();
    let shows_match = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap()["t"].is_number();
    assert!(frames.any(|line| shows_match(&line.unwrap())), "{watch:?} showed no match");
}
