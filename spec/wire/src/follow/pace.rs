use std::time::Duration;

use touchline_model::{Message, Millis};

/// Tells a live pipe from a piped file, by how far the stream gets in each second spent waiting for it.
#[derive(Default)]
pub(super) struct Pace {
    /// The port's count, at the last batch.
    waited_before: Duration,
    waited: Duration,
    waits: u32,
    from_t: Option<Millis>,
}

impl Pace {
    const WINDOW: Duration = Duration::from_secs(1);
    /// One long wait is a stall, not a pace.
    const MIN_WAITS: u32 = 3;
    const MAX_LIVE_SPEED: f64 = 2.5;

    /// `waited_in_all` is the time spent waiting since the source was opened.
    pub fn is_live(&mut self, waited_in_all: Duration, batch: &[Message]) -> bool {
        let waited = waited_in_all - std::mem::replace(&mut self.waited_before, waited_in_all);
        let frame = batch.iter().rfind(|message| matches!(message, Message::State(_)));
        let t = frame.and_then(Message::t);
        let Some(from_t) = self.from_t else {
            self.from_t = t;
            return false;
        };
        self.waited += waited;
        let Some(t) = t else { return false };
        self.waits += 1;
        if self.waited < Self::WINDOW || self.waits < Self::MIN_WAITS {
            return false;
        }
        let speed = (t - from_t) as f64 / 1000.0 / self.waited.as_secs_f64();
        *self = Self { from_t: Some(t), waited_before: waited_in_all, ..Self::default() };
        (0.5..=Self::MAX_LIVE_SPEED).contains(&speed)
    }
}
