//! H.264 at a steady bit rate, by the machine's hardware if it has any that works.

use std::process::Command;

use glam::UVec2;

use super::AirError;
use super::matroska::Matroska;
use crate::export::encoders::succeeds;
use crate::export::ffmpeg::{AAC, COLOR, FILTERS, ffmpeg};

/// Streaming services ask for a key frame this often, and HLS cuts its segments at them.
pub const KEY_FRAME_SECS: f64 = 2.0;

struct Encoder {
    name: &'static str,
    /// Arguments that open its device.
    device: &'static str,
    /// Filters that turn the picture into what it takes.
    upload: &'static str,
    options: &'static str,
}

const fn plain(name: &'static str, options: &'static str) -> Encoder {
    Encoder { name, device: "", upload: "", options }
}

/// Hardware first, which leaves the processor to the match.
const ENCODERS: [Encoder; 8] = [
    plain("h264_nvenc", "-rc cbr"),
    plain("h264_videotoolbox", "-realtime 1"),
    Encoder { upload: ",format=nv12", ..plain("h264_qsv", "") },
    plain("h264_amf", "-rc cbr"),
    Encoder {
        device: "-init_hw_device vaapi=gpu -filter_hw_device gpu",
        upload: ",format=nv12,hwupload",
        ..plain("h264_vaapi", "")
    },
    plain("libx264", "-preset superfast -tune zerolatency -sc_threshold 0"),
    plain("libopenh264", ""),
    plain("h264_mf", ""),
];

#[derive(Clone, Copy)]
pub struct Encoding {
    pub size: UVec2,
    pub fps: f64,
    pub bits_per_sec: u32,
    encoder: &'static Encoder,
}

impl Encoding {
    pub fn encoder_names() -> impl Iterator<Item = &'static str> {
        ENCODERS.iter().map(|encoder| encoder.name)
    }

    /// The first encoder that takes a frame with these very settings, since hardware has limits of its own.
    pub fn choose(
        size: UVec2,
        fps: f64,
        bits_per_sec: Option<u32>,
        only: Option<&str>,
    ) -> Result<Self, AirError> {
        let bits_per_sec = bits_per_sec.unwrap_or_else(|| usual_bit_rate(size, fps));
        let (mut stream, mut trial) = Matroska::begin(size, fps);
        let picture_bytes = size.x as usize * size.y as usize * 4;
        trial.extend(stream.frame(&[0; 4096], picture_bytes));
        trial.resize(trial.len() + picture_bytes, 128);
        for encoder in ENCODERS.iter().filter(|encoder| only.is_none_or(|name| name == encoder.name)) {
            let encoding = Self { size, fps, bits_per_sec, encoder };
            let mut command = encoding.command();
            command.args(["-f", "null", "-"]);
            if succeeds(command, &trial)? {
                return Ok(encoding);
            }
        }
        Err(only.map_or(AirError::NoEncoder, |name| AirError::EncoderFails(name.to_owned())))
    }

    pub fn encoder_name(&self) -> &'static str {
        self.encoder.name
    }

    /// An ffmpeg that reads a [`Matroska`], and lacks only its output.
    pub fn command(&self) -> Command {
        let Self { fps, bits_per_sec: rate, encoder: Encoder { name, device, upload, options }, .. } = *self;
        let (group, buffer) = ((fps * KEY_FRAME_SECS).round(), 2 * u64::from(rate));
        // The header says all that there is to know, so ffmpeg need not read seconds ahead.
        let arguments = format!(
            "-v error {device} -probesize 32 -analyzeduration 1 -f matroska -i pipe:0 -vf {FILTERS}{upload} \
             -r {fps} -c:v {name} {options} -b:v {rate} -maxrate {rate} -bufsize {buffer} -g {group} -bf 0 \
             {COLOR} {AAC} -aac_coder fast"
        );
        let mut command = ffmpeg();
        command.args(arguments.split_whitespace());
        command
    }
}

/// 4.5 Mbit/s for 1280 x 720 at 30. Pixels cost less the more there are of them.
fn usual_bit_rate(size: UVec2, fps: f64) -> u32 {
    let share = f64::from(size.x) * f64::from(size.y) * fps / (1280.0 * 720.0 * 30.0);
    ((45.0 * share.powf(0.75)).round().max(1.0) * 1e5) as u32
}
