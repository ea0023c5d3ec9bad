//! The mixer's samples for a caller that keeps time itself, as live video does.

use crate::Speakers;
use crate::mixer::Mixer;
use crate::output::Queue;

/// Stands where the sound device would.
pub struct Samples {
    queue: Queue,
    mixer: Mixer,
}

impl Samples {
    /// Frames a second.
    pub const RATE: u32 = 48_000;

    /// What these `Speakers` play comes out of [`append`](Self::append).
    pub fn of_new_speakers() -> (Self, Speakers) {
        let (speakers, queue) = Speakers::unconnected();
        (Self { queue, mixer: Mixer::new(1.0) }, speakers)
    }

    /// Adds the next `frames` to `pcm`, as 16-bit little-endian stereo.
    pub fn append(&mut self, frames: usize, pcm: &mut Vec<u8>) {
        if let Some(queue) = self.queue.upgrade()
            && let Ok(orders) = queue.lock()
        {
            orders.try_iter().for_each(|order| self.mixer.take(order));
        }
        self.mixer.render(frames, 1.0 / f64::from(Self::RATE), |frame| {
            pcm.extend(
                frame.to_array().into_iter().flat_map(|sample| ((sample * 32767.0) as i16).to_le_bytes()),
            );
        });
    }
}
