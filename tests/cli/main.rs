//! The binary, end to end.

#[cfg(feature = "viewer")]
mod bench_render;
#[cfg(feature = "viewer")]
mod clip;
mod stats;
mod importing;
mod serve;
mod simulate;
mod streams;
#[cfg(feature = "viewer")]
mod window;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use touchline_model::{Message, testing};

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
