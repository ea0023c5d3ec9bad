//! Where a live playhead belongs: as close to the newest frame as this source's delivery allows.
//!
//! The two machines' clocks are never compared. Each arrival shows how late the stream's clock had become
//! against ours just before it, and the playhead trails the worst recent case by a small margin. That one
//! measure covers the frame rate, jitter, bursts and chunks.

use std::collections::VecDeque;

/// A socket's margin, in frames: the ball's spline needs two frames ahead.
const MARGIN_FRAMES: f64 = 2.0;
const MARGIN_CHUNKS: f64 = 1.75;
/// Jitter that is assumed until a window of arrivals has measured it.
const ASSUMED_JITTER_MS: f64 = 300.0;
/// A wait longer than this is an outage. It raises the delay, but only by this much.
const MAX_JITTER_MS: f64 = 1500.0;
const MEMORY_MS: f64 = 15_000.0;
const SPEED_WINDOW_MS: f64 = 1500.0;

#[derive(Clone, Copy, Debug)]
struct Arrival {
    wall: f64,
    newest: f64,
    /// How long the playhead had to cover since the arrival before, in stream time or wall time.
    jitter: f64,
}

impl Arrival {
    fn lateness(&self) -> f64 {
        self.wall - self.newest
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct LiveEdge {
    wall: f64,
    arrivals: VecDeque<Arrival>,
    chunk_ms: f64,
    frame_ms: f64,
}

impl LiveEdge {
    pub fn observe(&mut self, elapsed_ms: f64, newest: f64, frame_ms: f64, chunk_ms: f64) {
        self.wall += elapsed_ms;
        (self.frame_ms, self.chunk_ms) = (frame_ms, chunk_ms);
        let jitter = match self.arrivals.back() {
            Some(last) if last.newest == newest => return,
            // A slow frame of ours delays arrivals just as the network does, so it counts too.
            Some(last) => (newest - last.newest).min(MAX_JITTER_MS + 2.0 * chunk_ms),
            None => ASSUMED_JITTER_MS + chunk_ms,
        };
        self.arrivals.push_back(Arrival { wall: self.wall, newest, jitter });
        let oldest_kept = self.wall - MEMORY_MS.max(6.0 * chunk_ms);
        while self.arrivals.get(1).is_some_and(|arrival| arrival.wall < oldest_kept) {
            self.arrivals.pop_front();
        }
    }

    /// `None` until there is enough to go on: one chunk, or two arrivals on a socket.
    pub fn target(&self) -> Option<f64> {
        let last = self.arrivals.back().filter(|_| self.chunk_ms > 0.0 || self.arrivals.len() > 1)?;
        // Arrivals from before a backlog or a producer's pause have another offset from our clock, and are ignored.
        let on_this_clock = |arrival: &&Arrival| (arrival.lateness() - last.lateness()).abs() < self.far_ms();
        let arrivals = self.arrivals.iter().filter(on_this_clock);
        let worst = arrivals.map(|arrival| arrival.lateness() + arrival.jitter).fold(f64::MIN, f64::max);
        Some(self.wall - worst - (MARGIN_FRAMES * self.frame_ms).max(MARGIN_CHUNKS * self.chunk_ms))
    }

    /// An error that is too large to work off by changing speed.
    pub fn far_ms(&self) -> f64 {
        2000.0 + 2.0 * self.chunk_ms
    }

    /// Stream time per wall time over the last moments, once there have been enough of them.
    pub fn source_speed(&self) -> Option<f64> {
        let last = self.arrivals.back()?;
        let window = SPEED_WINDOW_MS.max(3.0 * self.chunk_ms);
        let earlier = self.arrivals.iter().rfind(|arrival| last.wall - arrival.wall >= window)?;
        Some((last.newest - earlier.newest) / (last.wall - earlier.wall))
    }
}
