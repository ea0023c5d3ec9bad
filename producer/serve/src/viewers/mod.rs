//! Delivery to viewers who hold a connection open.

mod fanout;
mod frames;
mod limits;
pub(crate) mod socket;
pub(crate) mod sse;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use touchline_wire::compact::Version;

pub(crate) use fanout::Fanout;
#[cfg(feature = "fuzzing")]
pub use frames::fuzz_socket_frames;
pub(crate) use limits::{ConnectionLimits, Permit};

use crate::context::Context;
use crate::log::{Cursor, Item, Position, Start};
use crate::matches::ServedMatch;

/// A viewer who has not reached the live edge for this long is too slow for every frame.
const SHED_AFTER: Duration = Duration::from_secs(2);

/// What a viewer asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ViewerOptions {
    pub start: Start,
    /// False for a recorder or a relay, which would rather be late than miss a frame. Left unsaid, frames
    /// are shed only once the viewer has had the past play that it asked for.
    pub shed: Option<bool>,
    /// Go on to the source's next match, instead of closing.
    pub follows_source: bool,
}

/// One viewer's place in a match's log, whatever the transport.
pub(crate) struct Viewer {
    pub context: Arc<Context>,
    pub served: Arc<ServedMatch>,
    pub cursor: Cursor,
    options: ViewerOptions,
    compact: Option<Version>,
    has_init: bool,
    /// When it last had everything. `None` while it is fetching past play that it asked for.
    at_edge: Option<Instant>,
}

impl Viewer {
    pub fn new(
        context: Arc<Context>,
        served: Arc<ServedMatch>,
        options: ViewerOptions,
        compact: Option<Version>,
    ) -> Self {
        let (log, mut start) = (served.log(), options.start);
        // It counted the events of an earlier run, which a live source need not send again.
        start.seen = start
            .seen
            .map(|seen| if seen > log.kept.len() && !served.source.is_repeatable { 0 } else { seen });
        let cursor = log.cursor(start, compact);
        drop(log);
        let at_edge = (options.start.since.is_none() || options.shed.is_some()).then(Instant::now);
        Self { context, served, cursor, options, compact, has_init: false, at_edge }
    }

    /// Emits the next few messages.
    pub fn read(&mut self, emit: &mut dyn FnMut(Item)) -> io::Result<Position> {
        let mut count = 0;
        let mut emit = |item: Item<'_>| {
            count += 1;
            emit(item);
        };
        if !std::mem::replace(&mut self.has_init, true) {
            emit(Item::Json { json: &self.served.init_json, frame_t: None, events: self.cursor.events });
        }
        if self.options.shed != Some(false) && self.at_edge.is_some_and(|at| at.elapsed() > SHED_AFTER) {
            self.context.metrics.shed.add(self.served.log().skip_to_edge(&mut self.cursor));
        }
        let position = self.served.read(&mut self.cursor, &mut emit)?;
        self.context.metrics.sent.add(count);
        match (&position, self.served.successor.get().filter(|_| self.options.follows_source)) {
            (Position::AtEdge, _) => self.note_at_edge(),
            (Position::Ended, Some(next)) => {
                let start = Start { since: Some(touchline_model::Millis::MIN), seen: Some(0) };
                *self = Self::new(
                    self.context.clone(),
                    next.clone(),
                    ViewerOptions { start, ..self.options },
                    self.compact,
                );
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

/// What a viewer is told before a connection is closed on it.
pub(crate) fn error_message(reason: &str) -> String {
    serde_json::json!({ "type": "x_error", "error": reason }).to_string()
}
