//! The counters behind `/metrics`.

use std::sync::atomic::{AtomicU64, Ordering};

#[derive(Default)]
pub(crate) struct Count(AtomicU64);

impl Count {
    pub fn add(&self, more: u64) {
        self.0.fetch_add(more, Ordering::Relaxed);
    }

    pub fn subtract(&self, less: u64) {
        self.0.fetch_sub(less, Ordering::Relaxed);
    }

    pub fn set(&self, value: u64) {
        self.0.store(value, Ordering::Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Default)]
pub(crate) struct Metrics {
    pub viewers: [Count; Transport::ALL.len()],
    pub refused: Count,
    pub timed_out: Count,
    pub received: Count,
    pub sent: Count,
    pub sent_bytes: Count,
    pub shed: Count,
    pub chunk_requests: Count,
    pub playlist_requests: Count,
    pub published: Count,
    pub publish_errors: Count,
    pub speech_errors: Count,
    pub pacing_late_micros: Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transport {
    Json,
    Compact,
    Sse,
}

impl Transport {
    pub const ALL: [Self; 3] = [Self::Json, Self::Compact, Self::Sse];

    pub fn name(self) -> &'static str {
        ["websocket", "websocket_compact", "sse"][self as usize]
    }
}
