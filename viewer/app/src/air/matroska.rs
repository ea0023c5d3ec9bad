//! Raw pictures and sound as one Matroska stream, which is how both reach ffmpeg down a single pipe.
//!
//! Every time is worked out from the count of frames or of samples, so the two cannot drift apart.

use glam::UVec2;
use touchline_sound::Samples;

const VIDEO_TRACK: u8 = 1;
const SOUND_TRACK: u8 = 2;
/// Times are in microseconds, which is finer than a sample.
const TICKS_PER_SEC: f64 = 1e6;
const SOUND_FRAME_BYTES: usize = 4;
const UNKNOWN_LENGTH: u64 = (1 << 56) - 1;

pub struct Matroska {
    fps: f64,
    frames: u64,
    sound_frames: u64,
}

impl Matroska {
    /// Also gives the stream's first bytes.
    pub fn begin(size: UVec2, fps: f64) -> (Self, Vec<u8>) {
        let video = [
            number(0xD7, VIDEO_TRACK.into()),              // TrackNumber
            number(0x83, 1),                               // TrackType
            element(0x86, b"V_UNCOMPRESSED"),              // CodecID
            number(0x23_E383, (1e9 / fps).round() as u64), // DefaultDuration
            // Video: PixelWidth, PixelHeight and UncompressedFourCC.
            parent(
                0xE0,
                &[number(0xB0, size.x.into()), number(0xBA, size.y.into()), element(0x2E_B524, b"RGBA")],
            ),
        ];
        let rate = element(0xB5, &f64::from(Samples::RATE).to_be_bytes());
        let sound = [
            number(0xD7, SOUND_TRACK.into()),
            number(0x83, 2),
            element(0x86, b"A_PCM/INT/LIT"),
            // Audio: SamplingFrequency, Channels and BitDepth.
            parent(0xE1, &[rate, number(0x9F, 2), number(0x6264, 16)]),
        ];
        let header = [
            parent(0x1A45_DFA3, &[element(0x4282, b"matroska")]), // EBML: DocType
            head(0x1853_8067, UNKNOWN_LENGTH),                    // Segment
            parent(0x1549_A966, &[number(0x2A_D7B1, (1e9 / TICKS_PER_SEC) as u64)]), // Info: TimestampScale
            parent(0x1654_AE6B, &[parent(0xAE, &video), parent(0xAE, &sound)]), // Tracks
        ];
        (Self { fps, frames: 0, sound_frames: 0 }, header.concat())
    }

    /// One frame's sound, and all that goes before its picture. The picture's own bytes come next.
    pub fn frame(&mut self, pcm: &[u8], picture_bytes: usize) -> Vec<u8> {
        let sound = cluster(SOUND_TRACK, self.sound_frames as f64 / f64::from(Samples::RATE), pcm.len());
        let picture = cluster(VIDEO_TRACK, self.frames as f64 / self.fps, picture_bytes);
        self.frames += 1;
        self.sound_frames += (pcm.len() / SOUND_FRAME_BYTES) as u64;
        [&sound, pcm, &picture].concat()
    }
}

/// A Cluster of one SimpleBlock, up to where the block's `bytes` begin.
fn cluster(track: u8, secs: f64, bytes: usize) -> Vec<u8> {
    // The track, no offset from the cluster's time, and a key frame.
    let block = vec![0x80 | track, 0, 0, 0x80];
    let time = number(0xE7, (secs * TICKS_PER_SEC).round() as u64);
    let start = [time, head(0xA3, (block.len() + bytes) as u64), block].concat();
    [head(0x1F43_B675, (start.len() + bytes) as u64), start].concat()
}

fn head(id: u32, length: u64) -> Vec<u8> {
    let id = id.to_be_bytes().into_iter().skip_while(|&byte| byte == 0);
    id.chain((1 << 56 | length).to_be_bytes()).collect()
}

fn element(id: u32, content: &[u8]) -> Vec<u8> {
    [&head(id, content.len() as u64), content].concat()
}

fn parent(id: u32, children: &[Vec<u8>]) -> Vec<u8> {
    element(id, &children.concat())
}

fn number(id: u32, value: u64) -> Vec<u8> {
    element(id, &value.to_be_bytes())
}
