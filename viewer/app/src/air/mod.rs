//! Live video: the player's picture and sound, in real time and at a constant frame rate, to ffmpeg.
//!
//! Each frame moves the player on by exactly one frame's time, and takes the sound of that step. The picture is
//! drawn only if the GPU and the encoder have room, and is otherwise the last one again. So load costs
//! smoothness, and never time or sound.

mod encoding;
mod matroska;
mod schedule;
mod sender;
mod session;
mod target;

use std::io::{self, BufRead};
use std::path::PathBuf;
use std::time::Duration;

use touchline_model::TimeError;
use touchline_player::Player;
use touchline_render::GpuError;

use crate::{Ending, ExportError, Launch};
use encoding::Encoding;
use session::Session;
pub use target::Target;

#[non_exhaustive]
pub struct AirOptions {
    pub target: Target,
    pub fps: f64,
    /// Of the picture. `None` suits it to the size and the frame rate.
    pub bits_per_sec: Option<u32>,
    /// One of [`encoder_names`](Self::encoder_names). `None` takes the first that works.
    pub encoder: Option<String>,
    /// The length of the programme. `None` ends it with the match.
    pub exit_after: Option<Duration>,
    /// Commands, as lines of JSON. The programme does not end with the match while more may come.
    pub commands: Option<Box<dyn BufRead + Send>>,
    /// Asked each frame. True ends the programme in good order.
    pub should_stop: fn() -> bool,
    /// Hears a line for the operator, such as that the target has taken the video.
    pub say: fn(&str),
}

impl AirOptions {
    pub fn new(target: Target) -> Self {
        Self {
            target,
            fps: 30.0,
            bits_per_sec: None,
            encoder: None,
            exit_after: None,
            commands: None,
            should_stop: || false,
            say: |_| {},
        }
    }

    /// ffmpeg's names, in the order in which they are tried.
    pub fn encoder_names() -> impl Iterator<Item = &'static str> {
        Encoding::encoder_names()
    }
}

/// How a programme went.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aired {
    pub ending: Ending,
    pub frames: u64,
    /// Frames that showed the picture before, because there was no time to draw another.
    pub repeated: u64,
    /// Frames that the target was down or too slow for.
    pub unsent: u64,
    pub lowest_render_scale: f32,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AirError {
    #[error(
        "live video needs ffmpeg, which is not on the PATH: install it (apt install ffmpeg, brew install ffmpeg \
         or winget install ffmpeg)"
    )]
    NoFfmpeg,
    #[error(
        "this ffmpeg has no H.264 encoder that works at this size: install one with libx264 (on Fedora, ffmpeg \
         from RPM Fusion in place of ffmpeg-free)"
    )]
    NoEncoder,
    #[error(
        "{0} does not work with this ffmpeg, hardware and size; leave out --encoder to use one that does"
    )]
    EncoderFails(String),
    #[error("cannot send to {target}: {reason}")]
    Target { target: Target, reason: String },
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error(transparent)]
    Start(#[from] TimeError),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(transparent)]
    Ffmpeg(ExportError),
}

impl From<ExportError> for AirError {
    fn from(error: ExportError) -> Self {
        if matches!(error, ExportError::NoFfmpeg) { Self::NoFfmpeg } else { Self::Ffmpeg(error) }
    }
}

/// Sends the match to the target, and returns when the programme is over. `prepare` is as for
/// [`watch_with`](crate::watch_with).
pub fn air(
    launch: Launch,
    options: AirOptions,
    prepare: impl FnOnce(&mut Player),
) -> Result<Aired, AirError> {
    let size = launch.view.size_or_default();
    let encoding = Encoding::choose(size, options.fps, options.bits_per_sec, options.encoder.as_deref())?;
    let mut session = Session::open(launch, options, encoding)?;
    prepare(&mut session.player);
    session.run()
}
