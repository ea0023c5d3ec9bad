//! The binary, end to end.

#[cfg(feature = "viewer")]
mod air;
#[cfg(feature = "viewer")]
mod bench_render;
#[cfg(feature = "viewer")]
mod clip;
mod find;
mod help;
mod importing;
mod keeping;
mod proxy;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod readme;
mod serve;
mod simulate;
mod site;
mod stats;
mod stored;
mod streams;
mod tables;
#[cfg(feature = "viewer")]
mod window;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use touchline_model::{Message, testing};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What one run of the binary gave.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn fails_with(self, code: i32, words: &str) {
        assert!(self.code == Some(code) && self.stderr.contains(words), "expected {words:?} in {self:#?}");
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.succeeds().stdout).unwrap()
    }
}

pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_touchline"));
    command.args(args).stdin(Stdio::null());
    command
}

pub fn touchline(args: &[&str]) -> Run {
    Run::of(&mut command(args))
}

/// A process that is killed on drop, as by `kill -9`.
pub struct Running(pub Child);

impl Running {
    /// Starts `command`, and waits for its first line of output.
    fn until_first_line(command: &mut Command) -> std::io::Result<(Self, String)> {
        let mut running = Self(command.stdout(Stdio::piped()).spawn()?);
        let line = BufReader::new(running.0.stdout.take().unwrap()).lines().next().unwrap()?;
        Ok((running, line))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A server on a free port, and its address.
pub fn serve(args: &[&str]) -> (Running, String) {
    let (server, first) =
        Running::until_first_line(command(&["serve", "--listen", "127.0.0.1:0"]).args(args)).unwrap();
    (server, first.split('/').nth(2).unwrap().to_owned())
}

/// An X server that lasts until its last client leaves, and its `DISPLAY`.
pub fn virtual_display() -> (Running, String) {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-terminate"]);
    let (server, number) = Running::until_first_line(xvfb.stderr(Stdio::null()))
        .expect("the window tests need Xvfb and xdotool, which scripts/test installs");
    (server, format!(":{number}"))
}

pub fn wait_until(is_so: impl Fn() -> bool) {
    let mut tries = (0..1200).inspect(|_| std::thread::sleep(Duration::from_millis(50)));
    assert!(tries.any(|_| is_so()));
}

/// A folder that is removed when the test ends.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    #[expect(clippy::new_without_default, reason = "it makes a folder")]
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.folder().display())
    }

    /// Writes a stream, and gives its path.
    pub fn stream(&self, name: &str, messages: &[Message]) -> String {
        std::fs::write(self.path(name), testing::ndjson(messages)).unwrap();
        self.path(name)
    }
}

/// A path under `TOUCHLINE_SAMPLES`.
pub fn sample(relative: &str) -> String {
    PathBuf::from(std::env::var("TOUCHLINE_SAMPLES").unwrap()).join(relative).display().to_string()
}
