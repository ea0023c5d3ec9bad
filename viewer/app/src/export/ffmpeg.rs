//! Video, by piping raw pictures to ffmpeg.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use glam::UVec2;
use image::RgbaImage;

use super::{ExportError, encoders};

/// H.264 needs even sides. Players assume BT.709 for HD, while ffmpeg would convert with BT.601. ffmpeg 9
/// takes the tags from the frames, where `setparams` puts them, and older ones from [`COLOR`].
const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
                       setparams=range=tv:color_primaries=bt709:color_trc=bt709:colorspace=bt709";
const COLOR: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";

/// Out of reach of the terminal's Ctrl-C, which is for us to act on. It ends by itself when its input closes.
pub(super) fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP,
    );
    command
}

/// Dropping it stops ffmpeg.
pub(super) struct Encoder {
    ffmpeg: Child,
    /// A file and not a pipe, which ffmpeg could fill while we wait for it to read.
    messages: File,
}

impl Encoder {
    pub fn start(
        size: UVec2,
        fps: f64,
        sound: Option<&Path>,
        container: &str,
        out: &Path,
    ) -> Result<Self, ExportError> {
        let mut command = ffmpeg();
        command.args("-v error -y -f rawvideo -pix_fmt rgba".split(' '));
        command.args([
            "-s",
            &format!("{}x{}", size.x, size.y),
            "-framerate",
            &fps.to_string(),
            "-i",
            "pipe:0",
        ]);
        if let Some(sound) = sound {
            command.args(["-f", "wav", "-i"]).arg(as_file(sound)).args(["-c:a", "aac", "-b:a", "160k"]);
        }
        command.args(["-vf", FILTERS]).args(encoders::choose()?.arguments(size, fps)).args(COLOR.split(' '));
        if container != "matroska" {
            command.args(["-movflags", "+faststart"]);
        }
        command.args(["-f", container]).arg(as_file(out));

        let messages = tempfile::tempfile().map_err(failed)?;
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(messages.try_clone().map_err(failed)?);
        Ok(Self { ffmpeg: command.spawn().map_err(cannot_run)?, messages })
    }

    pub fn add(&mut self, picture: &RgbaImage) -> Result<(), ExportError> {
        let pipe = self.ffmpeg.stdin.as_mut().expect("the pipe is open until finish");
        pipe.write_all(picture).or_else(|error| self.wait().and(Err(failed(error))))
    }

    pub fn finish(mut self) -> Result<(), ExportError> {
        self.wait()
    }

    fn wait(&mut self) -> Result<(), ExportError> {
        let status = self.ffmpeg.wait().map_err(failed)?;
        let mut messages = String::new();
        _ = self.messages.rewind().and_then(|()| self.messages.read_to_string(&mut messages));
        // ffmpeg can exit with 0 after failing to write the file's end, as on a full disk.
        if status.success() && !messages.contains("Error") {
            return Ok(());
        }
        Err(ExportError::Ffmpeg(messages.lines().next().map_or_else(|| status.to_string(), str::to_owned)))
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        _ = self.ffmpeg.kill();
        _ = self.ffmpeg.wait();
    }
}

/// Without the prefix, ffmpeg reads a colon in a path as a protocol.
fn as_file(path: &Path) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(path);
    argument
}

pub(super) fn cannot_run(error: io::Error) -> ExportError {
    if error.kind() == io::ErrorKind::NotFound { ExportError::NoFfmpeg } else { failed(error) }
}

fn failed(error: io::Error) -> ExportError {
    ExportError::Ffmpeg(error.to_string())
}
