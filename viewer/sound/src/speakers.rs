//! Plays along with the playhead.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;

use touchline_commentary::Commentator;
use touchline_model::Timeline;
use touchline_scene::Motion;

use crate::Fetch;
use crate::cues::CueReader;
use crate::mixer::Order;
use crate::narrator::Narrator;
use crate::output::{self, Queue};
use crate::playback;
use crate::speech::Voice;

const QUEUED_ORDERS: usize = 256;

/// Never blocks and never fails: with no device it warns once and is silent until one appears.
pub struct Speakers {
    orders: SyncSender<Order>,
    /// The device's thread ends when this is dropped.
    _queue: Arc<Mutex<Receiver<Order>>>,
    lines: Option<SyncSender<String>>,
    volume: f32,
    cues: CueReader,
    narrator: Narrator,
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
        (
            Self {
                orders,
                _queue: queue,
                lines: None,
                volume: 1.0,
                cues: CueReader::default(),
                narrator: Narrator::default(),
            },
            weak,
        )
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
        let speak = |uri: &str| _ = self.lines.as_ref().map(|lines| lines.try_send(uri.to_owned()));
        // The queue is full only while no device is taking from it.
        let orders = playback::orders(&mut self.cues, timeline, motion, rate, self.volume, speak);
        orders.into_iter().for_each(|order| _ = self.orders.try_send(order));
    }

    /// Call after each [`follow`](Self::follow), to hear a commentator who has a voice.
    pub fn narrate(&mut self, timeline: &Timeline, commentator: &Commentator, motion: Motion, rate: f64) {
        let orders = self.narrator.orders(timeline, commentator, motion, rate);
        orders.into_iter().for_each(|order| _ = self.orders.try_send(order));
    }
}
