//! Plays along with the playhead on the default sound device, through kira.

use std::convert::Infallible;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use kira::sound::{Sound, SoundData};
use kira::{AudioManager, AudioManagerSettings, DefaultBackend, Frame};
use touchline_model::Timeline;
use touchline_scene::Motion;

use crate::Fetch;
use crate::cues::{Crowd, Cue, cues_between};
use crate::mixer::{Mixer, Order};
use crate::speech::Voice;

const QUEUED_ORDERS: usize = 256;
const DEVICE_POLL: Duration = Duration::from_millis(250);
const DEVICE_RETRY: Duration = Duration::from_secs(3);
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
        thread::spawn(move || keep_device_open(&queue));
        speakers
    }

    pub(crate) fn unconnected() -> (Self, Weak<Mutex<Receiver<Order>>>) {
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
        self.send(Order::Crowd(Crowd::at(timeline, motion.to)));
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

/// kira gives up on a device that it cannot restart, so after any error the whole manager is rebuilt.
fn keep_device_open(queue: &Weak<Mutex<Receiver<Order>>>) {
    let mut has_warned = false;
    while queue.strong_count() > 0 {
        // ALSA would print a dozen lines of its own about a missing device.
        #[cfg(target_os = "linux")]
        let _alsa_messages = alsa::Output::local_error_handler();
        match AudioManager::<DefaultBackend>::new(AudioManagerSettings::default()) {
            Ok(mut manager) => {
                let is_playing = manager.play(MatchSound::new(queue.clone())).is_ok();
                while is_playing && queue.strong_count() > 0 && !has_lost_device(&mut manager) {
                    thread::sleep(DEVICE_POLL);
                }
                thread::sleep(DEVICE_POLL);
            }
            Err(error) => {
                if !std::mem::replace(&mut has_warned, true) {
                    tracing::warn!("there is no sound device, so the match is silent ({error})");
                }
                thread::sleep(DEVICE_RETRY);
            }
        }
    }
}

fn has_lost_device(manager: &mut AudioManager) -> bool {
    use kira::backend::cpal::cpal::ErrorKind;
    std::iter::from_fn(|| manager.backend_mut().pop_error()).any(|error| error.kind() != ErrorKind::Xrun)
}

/// The mixer, as one endless kira sound.
pub(crate) struct MatchSound {
    mixer: Mixer,
    queue: Weak<Mutex<Receiver<Order>>>,
}

impl MatchSound {
    pub fn new(queue: Weak<Mutex<Receiver<Order>>>) -> Self {
        let sound = Self { mixer: Mixer::new(0.0), queue };
        // What queued up while there was no device is stale.
        Self::each_order(&sound.queue, drop);
        sound
    }

    fn each_order(queue: &Weak<Mutex<Receiver<Order>>>, take: impl FnMut(Order)) {
        if let Some(queue) = queue.upgrade()
            && let Ok(orders) = queue.try_lock()
        {
            orders.try_iter().for_each(take);
        }
    }
}

impl SoundData for MatchSound {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

impl Sound for MatchSound {
    fn on_start_processing(&mut self) {
        Self::each_order(&self.queue, |order| self.mixer.take(order));
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &kira::info::Info) {
        let mut slots = out.iter_mut();
        self.mixer.render(slots.len(), dt, |frame| {
            if let Some(slot) = slots.next() {
                *slot = Frame::new(frame.x, frame.y);
            }
        });
    }

    fn finished(&self) -> bool {
        self.queue.strong_count() == 0
    }
}
