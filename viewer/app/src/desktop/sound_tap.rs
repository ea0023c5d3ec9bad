//! Takes the player's sound as samples, an exact number for each frame, in place of playing it.

use std::sync::{Arc, Mutex};

use touchline_model::Timeline;
use touchline_player::{Fetcher, SoundOutput};
use touchline_scene::Motion;
use touchline_sound::Samples;

use super::Device;
use crate::{Commentator, locked};

/// Two channels of 16 bits.
const FRAME_BYTES: usize = 4;
/// A kick or a whistle starts on the block that holds it, so within 10 ms of its time at any frame rate.
const BLOCK_FRAMES: usize = 480;

#[derive(Clone, Default)]
pub struct SoundTap(Arc<Mutex<Request>>);

#[derive(Default)]
struct Request {
    frames: usize,
    pcm: Vec<u8>,
}

impl SoundTap {
    /// The sound of the player's movement in `step`, as `frames` at [`Samples::RATE`]. If it makes none, silence.
    pub fn record(&self, frames: usize, step: impl FnOnce()) -> Vec<u8> {
        locked(&self.0).frames = frames;
        step();
        let mut pcm = std::mem::take(&mut *locked(&self.0)).pcm;
        pcm.resize(frames * FRAME_BYTES, 0);
        pcm
    }

    pub(super) fn output(&self) -> impl SoundOutput + use<> {
        let (samples, speakers) = Samples::of_new_speakers();
        Output { tap: self.clone(), samples, speakers: Device(speakers) }
    }
}

struct Output {
    tap: SoundTap,
    samples: Samples,
    speakers: Device,
}

impl SoundOutput for Output {
    fn set_commentary(&mut self, fetcher: Arc<dyn Fetcher>) {
        self.speakers.set_commentary(fetcher);
    }

    fn set_volume(&mut self, volume: f32) {
        self.speakers.set_volume(volume);
    }

    fn narrate(&mut self, timeline: &Timeline, commentator: &Commentator, motion: Motion, rate: f64) {
        self.speakers.narrate(timeline, commentator, motion, rate);
    }

    fn follow(&mut self, timeline: &Timeline, motion: Motion, rate: f64) {
        let mut request = locked(&self.tap.0);
        let frames = std::mem::take(&mut request.frames);
        let blocks = if motion.jumped { 1 } else { frames.div_ceil(BLOCK_FRAMES).max(1) };
        let time_of = |block: usize| match block == blocks {
            true => motion.to,
            false => motion.from + (motion.to - motion.from) * block as f64 / blocks as f64,
        };
        for block in 0..blocks {
            self.speakers.follow(
                timeline,
                Motion { from: time_of(block), to: time_of(block + 1), ..motion },
                rate,
            );
            self.samples.append(frames * (block + 1) / blocks - frames * block / blocks, &mut request.pcm);
        }
    }
}
