//! The chunk that is being filled, and when to cut it.

use std::time::{Duration, Instant};

use touchline_model::{Message, Millis};

/// Cuts a chunk even if its window is not over, in case a source's clock is stuck.
const MAX_BYTES: usize = 16 << 20;
/// An event this far past the window comes in a break in play. A nearer one is only ahead of its frames.
const BREAK_MS: Millis = 10_000;

pub(super) struct OpenChunk {
    chunk_ms: Millis,
    /// Messages come in order of time, so any of them shows where play is.
    is_sorted: bool,
    lines: Vec<u8>,
    /// In stream time. `None` until a message shows where play is.
    window_end: Option<Millis>,
    opened: Instant,
    last_push: Instant,
}

impl OpenChunk {
    pub fn new(chunk_ms: Millis, is_sorted: bool) -> Self {
        let (now, window_end) = (Instant::now(), is_sorted.then_some(Millis::MIN));
        Self { chunk_ms, is_sorted, lines: Vec::new(), window_end, opened: now, last_push: now }
    }

    /// Moves the window on to `message`. True if the lines so far must be cut first.
    pub fn advance_to(&mut self, message: &Message) -> bool {
        let is_full = self.lines.len() > MAX_BYTES;
        let Some(t) = message.t().filter(|&t| self.window_end.is_none_or(|end| t >= end)) else {
            return is_full;
        };
        let past_end = self.window_end.map(|end| t.saturating_sub(end));
        if self.is_sorted
            || matches!(message, Message::State(_))
            || past_end.is_some_and(|ms| ms < self.chunk_ms)
        {
            self.window_end = Some((t.div_euclid(self.chunk_ms) + 1).saturating_mul(self.chunk_ms));
        } else if past_end.is_some_and(|ms| ms >= BREAK_MS) {
            self.window_end = None;
        } else {
            return is_full;
        }
        is_full || past_end.is_some()
    }

    pub fn push(&mut self, json: &[u8]) {
        self.last_push = Instant::now();
        if self.lines.is_empty() {
            self.opened = self.last_push;
        }
        self.lines.extend_from_slice(json);
        self.lines.push(b'\n');
    }

    /// When the lines so far are due, in stream time.
    pub fn due_at(&self) -> Option<Millis> {
        self.window_end.filter(|_| !self.lines.is_empty())
    }

    /// True if the source has paused, or its clock has stuck or gone back, so that no message will end the window.
    /// The next frame then begins another. `speed` is the least at which the source may be playing.
    pub fn expire(&mut self, speed: f64) -> bool {
        let length = Duration::from_millis(self.chunk_ms as u64);
        let has_expired = !self.lines.is_empty()
            && (self.last_push.elapsed() > length * 3 / 2
                || self.opened.elapsed().as_secs_f64() * speed > length.as_secs_f64() * 3.0);
        self.window_end.take_if(|_| has_expired);
        has_expired
    }

    pub fn lines(&self) -> &[u8] {
        &self.lines
    }

    pub fn clear(&mut self) {
        self.lines.clear();
    }
}
