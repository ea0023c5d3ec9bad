//! The mixer for a host that has it far from the Timeline, as a browser has it in a worker.

use touchline_model::Timeline;
use touchline_scene::Motion;

use crate::cues::CueReader;
use crate::mixer::{Mixer, Order};
use crate::playback;
use crate::speech::Lines;

/// The side that has the Timeline.
#[derive(Default)]
pub struct RemoteOrders(CueReader);

impl RemoteOrders {
    /// One frame's orders, for [`RemoteMixer::take`]. `speak` gets the URI of each line that begins, whose file is
    /// for [`RemoteMixer::speak`].
    pub fn follow(
        &mut self,
        timeline: &Timeline,
        motion: Motion,
        rate: f64,
        volume: f32,
        speak: impl FnMut(&str),
    ) -> String {
        serde_json::to_string(&playback::orders(&mut self.0, timeline, motion, rate, volume, speak))
            .unwrap_or_default()
    }
}

pub struct RemoteMixer {
    mixer: Mixer,
    lines: Lines,
}

impl Default for RemoteMixer {
    fn default() -> Self {
        Self { mixer: Mixer::new(0.0), lines: Lines::default() }
    }
}

impl RemoteMixer {
    pub fn take(&mut self, orders: &str) {
        serde_json::from_str::<Vec<Order>>(orders)
            .into_iter()
            .flatten()
            .for_each(|order| self.mixer.take(order));
    }

    pub fn speak(&mut self, file: Vec<u8>) {
        self.lines
            .decode("a spoken line", Ok(file))
            .into_iter()
            .for_each(|line| self.mixer.take(Order::Speak(line)));
    }

    /// The next `frames` at `rate` a second: all of the left channel, and then all of the right.
    pub fn render(&mut self, frames: usize, rate: f64) -> Vec<f32> {
        let (mut left, mut right) = (Vec::with_capacity(2 * frames), Vec::with_capacity(frames));
        self.mixer.render(frames, 1.0 / rate, |frame| {
            left.push(frame.x);
            right.push(frame.y);
        });
        left.extend(right);
        left
    }
}
