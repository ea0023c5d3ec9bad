//! Delivery to viewers who hold a connection open.

mod frames;
pub(crate) mod socket;
pub(crate) mod sse;
mod stand;
mod turnstile;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

#[cfg(feature = "fuzzing")]
pub use frames::fuzz_socket_frames;
pub(crate) use stand::Stands;
pub(crate) use turnstile::{Ticket, Turnstile};

use crate::channel::Channel;
use crate::hub::Hub;
use crate::log::{Cursor, Item, Position, Start};

/// A viewer who has not reached the live edge for this long is too slow for every frame.
const SHED_AFTER: Duration = Duration::from_secs(2);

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

/// What a viewer asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terms {
    pub start: Start,
    /// False for a recorder or a relay, which would rather be late than miss a frame. Left unsaid, frames
    /// are shed only once the viewer has had the past play that he asked for.
    pub shed: Option<bool>,
    /// Go on to the source's next match, instead of closing.
    pub follows_source: bool,
}

/// One viewer's way through a match, and on to the next.
pub(crate) struct Viewer {
    pub hub: Arc<Hub>,
    pub channel: Arc<Channel>,
    pub cursor: Cursor,
    terms: Terms,
    is_compact: bool,
    has_init: bool,
    /// When he last had everything. `None` while he is fetching past play that he asked for.
    at_edge: Option<Instant>,
}

impl Viewer {
    pub fn new(hub: Arc<Hub>, channel: Arc<Channel>, terms: Terms, is_compact: bool) -> Self {
        let cursor = channel.log().cursor(terms.start, is_compact);
        let at_edge = (terms.start.since.is_none() || terms.shed.is_some()).then(Instant::now);
        Self { hub, channel, cursor, terms, is_compact, has_init: false, at_edge }
    }

    /// Emits the next few messages.
    pub fn read(&mut self, emit: &mut dyn FnMut(Item)) -> io::Result<Position> {
        let mut count = 0;
        let mut emit = |item: Item<'_>| {
            count += 1;
            emit(item);
        };
        if !std::mem::replace(&mut self.has_init, true) {
            emit(Item::Json { json: &self.channel.init_json, frame_t: None, events: self.cursor.events });
        }
        if self.terms.shed != Some(false) && self.at_edge.is_some_and(|at| at.elapsed() > SHED_AFTER) {
            self.hub.metrics.shed.add(self.channel.log().skip_to_edge(&mut self.cursor));
        }
        let position = self.channel.read(&mut self.cursor, &mut emit)?;
        self.hub.metrics.sent.add(count);
        match (&position, self.channel.successor.get().filter(|_| self.terms.follows_source)) {
            (Position::AtEdge, _) => self.note_at_edge(),
            (Position::Ended, Some(next)) => {
                let start = Start { since: Some(touchline_model::Millis::MIN), seen: Some(0) };
                *self =
                    Self::new(self.hub.clone(), next.clone(), Terms { start, ..self.terms }, self.is_compact);
                self.note_at_edge();
                return Ok(Position::Behind);
            }
            _ => {}
        }
        Ok(position)
    }

    pub fn note_at_edge(&mut self) {
        self.at_edge = Some(Instant::now());
    }
}
