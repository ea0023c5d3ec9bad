//! Keeps the mixer playing on the default sound device, through kira, as devices come and go.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use kira::backend::cpal::cpal::ErrorKind;
use kira::sound::{Sound, SoundData};
use kira::{AudioManager, AudioManagerSettings, DefaultBackend, Frame};

use crate::mixer::{Mixer, Order};

const POLL: Duration = Duration::from_millis(500);
/// A device that has asked for no sound in this many polls is gone, and a missing one is sought this often.
const PATIENCE_POLLS: u32 = 6;

/// The mixer's orders. Output ends when their owner lets go.
pub(crate) type Queue = Weak<Mutex<Receiver<Order>>>;

pub(crate) fn run(queue: Queue) {
    // ALSA would print a dozen lines of its own about a missing device.
    #[cfg(target_os = "linux")]
    let _alsa_messages = alsa::Output::local_error_handler();
    let mut output = Output::<AudioManager>::new(queue);
    while output.queue.strong_count() > 0 {
        output.poll(open_default).into_iter().for_each(|warning| tracing::warn!("{warning}"));
        std::thread::sleep(POLL);
    }
}

trait Device {
    fn has_failed(&mut self) -> bool;
}

impl Device for AudioManager {
    fn has_failed(&mut self) -> bool {
        std::iter::from_fn(|| self.backend_mut().pop_error()).any(|error| error.kind() != ErrorKind::Xrun)
    }
}

fn open_default(sound: MatchSound) -> Result<AudioManager, String> {
    let mut manager = AudioManager::<DefaultBackend>::new(AudioManagerSettings::default())
        .map_err(|error| error.to_string())?;
    manager.play(sound).map_err(|error| error.to_string())?;
    Ok(manager)
}

/// kira gives up on a device that it cannot restart, not always with an error, so it is opened afresh.
struct Output<D> {
    queue: Queue,
    device: Option<D>,
    was_heard: Arc<AtomicBool>,
    quiet_polls: u32,
    has_warned: bool,
}

impl<D: Device> Output<D> {
    fn new(queue: Queue) -> Self {
        Self {
            queue,
            device: None,
            was_heard: Arc::default(),
            quiet_polls: PATIENCE_POLLS,
            has_warned: false,
        }
    }

    /// Gives a warning the first time that there is no device.
    fn poll(&mut self, open: impl FnOnce(MatchSound) -> Result<D, String>) -> Option<String> {
        let was_heard = self.was_heard.swap(false, Ordering::Relaxed);
        self.quiet_polls = if was_heard { 0 } else { self.quiet_polls + 1 };
        if self.quiet_polls < PATIENCE_POLLS && !self.device.as_mut().is_some_and(D::has_failed) {
            return None;
        }
        (self.device, self.quiet_polls) = (None, 0);
        match open(MatchSound::new(self.queue.clone(), self.was_heard.clone())) {
            Ok(device) => self.device = Some(device),
            Err(error) if !std::mem::replace(&mut self.has_warned, true) => {
                return Some(format!("there is no sound device, so the match is silent ({error})"));
            }
            Err(_) => {}
        }
        None
    }
}

/// The mixer, as one endless kira sound.
pub(crate) struct MatchSound {
    mixer: Mixer,
    queue: Queue,
    was_heard: Arc<AtomicBool>,
}

impl MatchSound {
    pub fn new(queue: Queue, was_heard: Arc<AtomicBool>) -> Self {
        let sound = Self { mixer: Mixer::new(0.0), queue, was_heard };
        // What queued up while there was no device is stale.
        each_order(&sound.queue, drop);
        sound
    }
}

fn each_order(queue: &Queue, take: impl FnMut(Order)) {
    if let Some(queue) = queue.upgrade()
        && let Ok(orders) = queue.try_lock()
    {
        orders.try_iter().for_each(take);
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
        self.was_heard.store(true, Ordering::Relaxed);
        each_order(&self.queue, |order| self.mixer.take(order));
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

#[cfg(test)]
mod tests {
    use super::*;

    struct Headphones {
        sound: MatchSound,
        has_failed: bool,
    }

    impl Device for Headphones {
        fn has_failed(&mut self) -> bool {
            self.has_failed
        }
    }

    fn plugged_in(sound: MatchSound) -> Result<Headphones, String> {
        Ok(Headphones { sound, has_failed: false })
    }

    #[test]
    fn a_device_that_fails_or_just_stops_is_replaced_when_another_comes_with_one_warning() {
        for says_so in [true, false] {
            let mut output = Output::new(Weak::new());
            assert_eq!(output.poll(plugged_in), None);
            for _ in 0..3 * PATIENCE_POLLS {
                output.device.as_mut().unwrap().sound.on_start_processing();
                output.poll(|_| panic!("a working device was replaced"));
            }
            output.device.as_mut().unwrap().has_failed = says_so;
            let warnings = (0..3 * PATIENCE_POLLS).filter_map(|_| output.poll(|_| Err("unplugged".into())));
            assert_eq!((warnings.count(), output.device.is_some()), (1, false));
            (0..PATIENCE_POLLS).for_each(|_| assert_eq!(output.poll(plugged_in), None));
            assert!(output.device.is_some());
        }
    }
}
