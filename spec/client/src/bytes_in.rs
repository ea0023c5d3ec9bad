//! One run of bytes (a file, a pipe) to messages.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use touchline_model::{Decoder, Message, Millis, Reader, StreamError, Strictness};

use crate::{FeedSender, Link, Update};

/// Whether a message is about the connection and not the match.
pub(crate) fn is_chatter(message: &Message) -> bool {
    matches!(message.type_name(), "x_hello" | "x_error" | "x_ping" | "x_heartbeat" | "x_end")
}

/// Reads to the end. With a `length` it reports progress; without, it watches for real-time pace.
pub(crate) fn read(
    source: impl Read + Send,
    length: Option<u64>,
    strictness: Strictness,
    sender: &FeedSender,
) -> Result<(), StreamError> {
    let count = AtomicU64::new(0);
    let mut reader = Reader::with_decoder(Counted { source, count: &count }, Decoder::new(strictness))?;
    let mut pace = length.is_none().then(Pace::default);
    let mut percent = 0;
    sender.send(Update::Link(Link::Recorded));
    let result = loop {
        let asked = Instant::now();
        let mut batch = match reader.next_batch() {
            Some(Ok(batch)) => batch,
            Some(Err(error)) => break Err(error),
            None => break Ok(()),
        };
        batch.retain(|message| !is_chatter(message));
        if pace.take_if(|pace| pace.is_live(asked.elapsed(), &batch)).is_some() {
            sender.send(Update::Link(Link::Live { chunk_secs: None }));
        }
        if !sender.send_messages(batch) {
            return Ok(());
        }
        sender.send_warnings(reader.take_warnings());
        let now = length.map_or(0, |length| (count.load(Ordering::Relaxed) * 100 / length.max(1)).min(100));
        if std::mem::replace(&mut percent, now) != now {
            sender.send(Update::Progress(now as f32 / 100.0));
        }
    };
    if result.is_ok() {
        sender.send_warnings(reader.take_warnings());
    }
    result
}

/// Tells a live pipe from a piped file, by how far the stream gets in each second spent waiting for it.
#[derive(Default)]
pub(crate) struct Pace {
    waited: Duration,
    waits: u32,
    from_t: Option<Millis>,
}

impl Pace {
    const WINDOW: Duration = Duration::from_secs(1);
    /// One long wait is a stall, not a pace.
    const MIN_WAITS: u32 = 3;
    const MAX_LIVE_SPEED: f64 = 2.5;

    pub fn is_live(&mut self, waited: Duration, batch: &[Message]) -> bool {
        let frame = batch.iter().rfind(|message| matches!(message, Message::State(_)));
        let t = frame.and_then(Message::t);
        let Some(from_t) = self.from_t else {
            self.from_t = t;
            return false;
        };
        self.waited += waited;
        let Some(t) = t else { return false };
        self.waits += u32::from(self.waited > Duration::ZERO);
        if self.waited < Self::WINDOW || self.waits < Self::MIN_WAITS {
            return false;
        }
        let speed = (t - from_t) as f64 / 1000.0 / self.waited.as_secs_f64();
        *self = Self { from_t: Some(t), ..Self::default() };
        (0.5..=Self::MAX_LIVE_SPEED).contains(&speed)
    }
}

struct Counted<'a, R> {
    source: R,
    count: &'a AtomicU64,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.count.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
