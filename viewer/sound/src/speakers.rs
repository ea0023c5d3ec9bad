//! Plays along with the playhead.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;

use touchline_model::Timeline;
use touchline_scene::Motion;

use crate::Fetch;
use crate::cues::{CrowdLevel, Cue, cues_between};
use crate::mixer::Order;
use crate::output::{self, Queue};
use crate::speech::Voice;

const QUEUED_ORDERS: usize = 256;
/// A longer step is a stall or a hidden window, and what it missed is not played late.
const MAX_STEP_MS: f64 = 1000.0;
const AUDIBLE_RATES: std::ops::RangeInclusive<f64> = 0.2..=2.0;

/// Never blocks and never fails: with no device it warns once and is silent until one appears.
pub struct Speakers {
    orders: SyncSender<Order>,
    /// The device's thread ends when this is dropped.
    _queue: Arc<Mutex<Receiver<Order>>>,
    lines: Option<SyncSender<String>>,
    volume: f32,
}

impl Speakers {
    pub fn start() -> Self {
        let (speakers, queue) = Self::unconnected();
        thread::spawn(move || output::run(queue));
        speakers
    }

    pub(crate) fn unconnected() -> (Self, Queue) {
        let (orders, queue) = mpsc::sync_channel(QUEUED_ORDERS);
        let queue = Arc::new(Mutex::new(queue));
        let weak = Arc::downgrade(&queue);
        (Self { orders, _queue: queue, lines: None, volume: 1.0 }, weak)
    }

    /// Where the present match's `audio_uri` lines come from. They are fetched in the background.
    pub fn set_commentary(&mut self, fetch: Fetch) {
        let (lines, uris) = mpsc::sync_channel::<String>(2);
        let orders = self.orders.clone();
        thread::spawn(move || {
            let mut voice = Voice::new(fetch);
            uris.iter()
                .filter_map(|uri| voice.line(&uri))
                .for_each(|line| _ = orders.try_send(Order::Speak(line)));
        });
        self.lines = Some(lines);
    }

    /// From 0 to 1, on a scale that sounds even. Muting is a volume of 0.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = volume.clamp(0.0, 1.0);
    }

    /// Call once a frame with the playhead's motion, and its rate: 0 while paused or waiting.
    pub fn follow(&mut self, timeline: &Timeline, motion: Motion, rate: f64) {
        self.send(Order::Volume(if rate == 0.0 { 0.0 } else { self.volume * self.volume }));
        self.send(Order::Level(CrowdLevel::at(timeline, motion.to)));
        if motion.jumped || motion.to - motion.from > MAX_STEP_MS {
            self.send(Order::StopOneShots);
        } else if AUDIBLE_RATES.contains(&rate) {
            for (_, cue) in cues_between(timeline, motion.from, motion.to) {
                match (cue, &self.lines) {
                    (Cue::Speech { uri }, Some(lines)) if rate == 1.0 => _ = lines.try_send(uri),
                    (cue, _) => self.send(Order::Play(cue)),
                }
            }
        }
    }

    /// The queue is full only while no device is taking from it.
    fn send(&self, order: Order) {
        _ = self.orders.try_send(order);
    }
}
