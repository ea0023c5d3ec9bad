//! Video, by piping raw pictures to ffmpeg.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use glam::UVec2;

use super::{ExportError, encoders};
use crate::locked;

/// H.264 needs even sides. Players assume BT.709 for HD, while ffmpeg would convert with BT.601. ffmpeg 9
/// takes the tags from the frames, where `setparams` puts them, and older ones from [`COLOR`].
pub(crate) const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
                       setparams=range=tv:color_primaries=bt709:color_trc=bt709:colorspace=bt709";
pub(crate) const COLOR: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";
pub(crate) const AAC: &str = "-c:a aac -b:a 160k";

/// Out of reach of the terminal's Ctrl-C, which is for us to act on. It ends by itself when its input closes.
pub(crate) fn ffmpeg() -> Command {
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

/// A running ffmpeg that reads from us. Dropping it stops it.
pub(crate) struct Process {
    child: Arc<Mutex<Child>>,
    input: Option<ChildStdin>,
    /// A file and not a pipe, which ffmpeg could fill while we wait for it to read.
    messages: File,
}

/// Stops a [`Process`] from another thread than the one that is waiting for it.
#[derive(Default)]
pub(crate) struct Stopper(Weak<Mutex<Child>>);

impl Process {
    pub fn start(mut command: Command, output: Stdio) -> Result<Self, ExportError> {
        let messages = tempfile::tempfile().map_err(failed)?;
        command.stdin(Stdio::piped()).stdout(output).stderr(messages.try_clone().map_err(failed)?);
        let mut child = command.spawn().map_err(cannot_run)?;
        Ok(Self { input: child.stdin.take(), child: Arc::new(Mutex::new(child)), messages })
    }

    pub fn stopper(&self) -> Stopper {
        Stopper(Arc::downgrade(&self.child))
    }

    /// If ffmpeg has gone, the error is its reason.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), ExportError> {
        let written = self.input.as_mut().map_or(Ok(()), |pipe| pipe.write_all(bytes));
        written.or_else(|error| self.finish().and(Err(failed(error))))
    }

    pub fn finish(&mut self) -> Result<(), ExportError> {
        self.input = None;
        // Polled, so that a `Stopper` can have the lock.
        let status = loop {
            let status = locked(&self.child).try_wait().map_err(failed)?;
            match status {
                Some(status) => break status,
                None => std::thread::sleep(Duration::from_millis(2)),
            }
        };
        let mut messages = Vec::new();
        _ = self.messages.rewind().and_then(|()| self.messages.read_to_end(&mut messages));
        let messages = String::from_utf8_lossy(&messages);
        // ffmpeg can exit with 0 after failing to write the file's end, as on a full disk.
        if status.success() && !messages.contains("Error") {
            return Ok(());
        }
        Err(ExportError::Ffmpeg(messages.lines().next().map_or_else(|| status.to_string(), str::to_owned)))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stopper().stop();
        _ = locked(&self.child).wait();
    }
}

impl Stopper {
    pub fn stop(&self) {
        self.0.upgrade().into_iter().for_each(|child| _ = locked(&child).kill());
    }
}

/// Takes raw pictures, and writes a video file.
pub(super) fn start_clip(
    size: UVec2,
    fps: f64,
    sound: Option<&Path>,
    container: &str,
    out: &Path,
) -> Result<Process, ExportError> {
    let mut command = ffmpeg();
    command.args("-v error -y -f rawvideo -pix_fmt rgba".split(' '));
    command.args(["-s", &format!("{}x{}", size.x, size.y), "-framerate", &fps.to_string(), "-i", "pipe:0"]);
    if let Some(sound) = sound {
        command.args(["-f", "wav", "-i"]).arg(as_file(sound)).args(AAC.split(' '));
    }
    command.args(["-vf", FILTERS]).args(encoders::choose()?.arguments(size, fps)).args(COLOR.split(' '));
    start_writing(command, container, out)
}

/// Copies a video's pictures as they are, with a WAV as their sound.
pub(super) fn add_sound(video: &Path, sound: &Path, container: &str, out: &Path) -> Result<(), ExportError> {
    let mut command = ffmpeg();
    command.args(["-v", "error", "-y", "-f", container, "-i"]).arg(as_file(video));
    command.args(["-f", "wav", "-i"]).arg(as_file(sound)).args(AAC.split(' ')).args(["-c:v", "copy"]);
    start_writing(command, container, out)?.finish()
}

fn start_writing(mut command: Command, container: &str, out: &Path) -> Result<Process, ExportError> {
    if container != "matroska" {
        command.args(["-movflags", "+faststart"]);
    }
    command.args(["-f", container]).arg(as_file(out));
    Process::start(command, Stdio::null())
}

/// Without the prefix, ffmpeg reads a colon in a path as a protocol.
fn as_file(path: &Path) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(path);
    argument
}

fn cannot_run(error: io::Error) -> ExportError {
    if error.kind() == io::ErrorKind::NotFound { ExportError::NoFfmpeg } else { failed(error) }
}

fn failed(error: io::Error) -> ExportError {
    ExportError::Ffmpeg(error.to_string())
}
