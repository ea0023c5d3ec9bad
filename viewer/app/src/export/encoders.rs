//! Finds a video encoder that this machine's ffmpeg can run. Builds differ, and many list encoders that lack
//! their library or their hardware, so each is tried on one frame.

use std::process::{Command, Stdio};
use std::sync::OnceLock;

use glam::UVec2;

use super::ExportError;
use super::ffmpeg::{Process, ffmpeg};

/// For encoders that cannot aim at a quality. Grass in motion needs about this.
const BITS_PER_PIXEL: f64 = 0.25;
const TRIAL_SIZE: UVec2 = UVec2::new(256, 144);

#[derive(Clone, Copy, Debug)]
pub(super) struct VideoEncoder {
    name: &'static str,
    /// Without it, a bit rate is given.
    quality: Option<&'static str>,
}

/// Best first. The last is in every ffmpeg, but browsers and phones may not play it.
const ENCODERS: [VideoEncoder; 6] = [
    VideoEncoder { name: "libx264", quality: Some("-preset veryfast -crf 19") },
    VideoEncoder { name: "h264_videotoolbox", quality: None },
    VideoEncoder { name: "h264_nvenc", quality: None },
    VideoEncoder { name: "libopenh264", quality: None },
    VideoEncoder { name: "h264_mf", quality: None },
    VideoEncoder { name: "mpeg4", quality: Some("-q:v 2") },
];

impl VideoEncoder {
    pub fn arguments(self, size: UVec2, fps: f64) -> Vec<String> {
        let bit_rate = format!("-b:v {:.0}", f64::from(size.element_product()) * fps * BITS_PER_PIXEL);
        format!("-c:v {} {}", self.name, self.quality.unwrap_or(&bit_rate))
            .split(' ')
            .map(str::to_owned)
            .collect()
    }

    fn works(self) -> Result<bool, ExportError> {
        let mut command = ffmpeg();
        let input =
            format!("-v quiet -f rawvideo -pix_fmt yuv420p -s {}x{} -i pipe:0", TRIAL_SIZE.x, TRIAL_SIZE.y);
        command.args(input.split(' ')).args(self.arguments(TRIAL_SIZE, 25.0)).args(["-f", "null", "-"]);
        succeeds(command, &vec![128; TRIAL_SIZE.element_product() as usize * 3 / 2])
    }
}

/// Whether an ffmpeg ends well on this input. It is an error if there is none to run.
pub(crate) fn succeeds(command: Command, input: &[u8]) -> Result<bool, ExportError> {
    let mut trial = Process::start(command, Stdio::null())?;
    Ok(trial.write(input).and_then(|()| trial.finish()).is_ok())
}

pub(super) fn choose() -> Result<VideoEncoder, ExportError> {
    static CHOSEN: OnceLock<VideoEncoder> = OnceLock::new();
    if let Some(&chosen) = CHOSEN.get() {
        return Ok(chosen);
    }
    for encoder in ENCODERS {
        if encoder.works()? {
            if encoder.name == "mpeg4" {
                tracing::warn!(
                    "this ffmpeg has no H.264 encoder, so the video is MPEG-4, which browsers and phones may not \
                     play; install an ffmpeg with libx264"
                );
            }
            return Ok(*CHOSEN.get_or_init(|| encoder));
        }
    }
    Err(ExportError::NoEncoder)
}
