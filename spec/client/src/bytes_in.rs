//! One run of bytes (a file, a pipe) to messages.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use touchline_model::{Decoder, Message, Millis, Reader, StreamError, Strictness};

use crate::session::is_chatter;
use crate::{Link, Update};

/// By now a gzip bomb has been refused, so a source with no length that is still going is being paced.
const PACED_AFTER: Duration = Duration::from_secs(5 * 60);

/// Reads to the end, or until `send` gives false. With a `length` it reports progress; without, it watches
/// for real-time pace.
pub(crate) fn read(
    source: impl Read + Send,
    length: Option<u64>,
    strictness: Strictness,
    send: &mut dyn FnMut(Update) -> bool,
) -> Result<(), StreamError> {
    let count = AtomicU64::new(0);
    let mut reader = Reader::with_decoder(Counted { source, count: &count }, Decoder::new(strictness))?;
    let mut pace = length.is_none().then(Pace::default);
    let mut percent = 0;
    let began = Instant::now();
    loop {
        let asked = Instant::now();
        if length.is_none() && asked - began > PACED_AFTER {
            reader.set_live();
        }
        let batch = reader.next_batch().transpose()?;
        let warnings = reader.take_warnings();
        if !warnings.is_empty() {
            send(Update::Warnings(warnings));
        }
        let Some(mut batch) = batch else { return Ok(()) };
        batch.retain(|message| !is_chatter(message));
        if pace.take_if(|pace| pace.is_live(asked.elapsed(), &batch)).is_some() {
            send(Update::Link(Link::Live { chunk_secs: None }));
        }
        if !batch.is_empty() && !send(Update::Messages(batch)) {
            return Ok(());
        }
        let now = length.map_or(0, |length| (count.load(Ordering::Relaxed) * 100 / length.max(1)).min(100));
        if std::mem::replace(&mut percent, now) != now {
            send(Update::Progress(now as f32 / 100.0));
        }
    }
}

/// Tells a live pipe from a piped file, by how far the stream gets in each second spent waiting for it.
#[derive(Default)]
struct Pace {
    waited: Duration,
    waits: u32,
    from_t: Option<Millis>,
}

impl Pace {
    const WINDOW: Duration = Duration::from_secs(1);
    /// One long wait is a stall, not a pace.
    const MIN_WAITS: u32 = 3;
    const MAX_LIVE_SPEED: f64 = 2.5;

    fn is_live(&mut self, waited: Duration, batch: &[Message]) -> bool {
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
