//! What all transports share: decoding, dropping repeats, and when to try again.

use std::cell::{Cell, Ref, RefCell};
use std::time::{Duration, Instant};

use touchline_model::{Decoder, Message, Millis, State, StreamError, Warnings};

pub(crate) use touchline_wire::Fault;

use crate::merge::{Merge, Pass};
use crate::{Backoff, FeedError, FeedOptions, FeedSender, Link, Location, Update};

/// A live edge this far before what was already seen is a restart, not a hiccup.
const RESTART_STEP_MS: Millis = 5000;

pub(crate) struct Session<'a> {
    pub options: &'a FeedOptions,
    pub sender: &'a FeedSender,
    place: String,
    decoder: RefCell<Decoder>,
    merge: RefCell<Merge>,
    passes: Cell<Pass>,
    delivered: Cell<u64>,
    link: RefCell<Option<Link>>,
    outage: RefCell<Option<(Instant, Backoff)>>,
}

/// Whether a message is about the connection and not the match.
pub(crate) fn is_chatter(message: &Message) -> bool {
    matches!(message.type_name(), "x_hello" | "x_error" | "x_ping" | "x_pong" | "x_heartbeat")
}

impl<'a> Session<'a> {
    pub fn new(location: &Location, options: &'a FeedOptions, sender: &'a FeedSender) -> Self {
        Self {
            options,
            sender,
            place: location.to_string(),
            decoder: Decoder::new(options.strictness).into(),
            merge: RefCell::default(),
            passes: Cell::new(0),
            delivered: Cell::new(0),
            link: RefCell::default(),
            outage: RefCell::default(),
        }
    }

    pub fn new_pass(&self) -> Pass {
        self.passes.replace(self.passes.get().wrapping_add(1))
    }

    pub fn seen(&self) -> Ref<'_, Merge> {
        self.merge.borrow()
    }

    /// When frames were last in step, if the live edge has jumped since the last call.
    pub fn take_hole(&self) -> Option<Millis> {
        self.merge.borrow_mut().take_hole()
    }

    /// How many messages have been sent on.
    pub fn delivered(&self) -> u64 {
        self.delivered.get()
    }

    /// Decodes one socket message or chunk, and adds its messages to `batch`.
    pub fn decode(&self, part: &[u8], batch: &mut Vec<Message>) -> Result<(), Fault> {
        self.decoder.borrow_mut().feed_part(part, batch).map_err(|error| self.bad_stream(error))
    }

    /// Holds a compact frame to the limits, and adds it to `batch`.
    pub fn take_frame(&self, frame: State, batch: &mut Vec<Message>) -> Result<(), Fault> {
        let result = self.decoder.borrow_mut().feed_frame(frame, &mut |message| batch.push(message));
        result.map_err(|error| self.bad_stream(error))
    }

    /// From here on the source may repeat itself, and carry match after match.
    pub fn set_live(&self) {
        self.decoder.borrow_mut().set_live();
    }

    /// Sends on whatever in `batch` is news.
    pub fn deliver(&self, mut batch: Vec<Message>, pass: Pass) {
        batch.retain_mut(|message| !is_chatter(message) && self.merge.borrow_mut().admit(message, pass));
        if !batch.is_empty() {
            self.delivered.set(self.delivered.get() + batch.len() as u64);
            self.outage.take();
            self.sender.send(Update::Messages(batch));
        }
        if self.seen().match_id().is_some() {
            self.sender.send_warnings(self.decoder.borrow_mut().take_warnings());
        }
    }

    /// Ends what [`decode`](Self::decode) began, which fails if it was never a stream.
    pub fn finish(&self) -> Result<(), Fault> {
        let mut batch = Vec::new();
        let result = self.decoder.borrow_mut().finish(&mut |message| batch.push(message));
        self.deliver(batch, self.new_pass());
        result.map_err(|error| self.bad_stream(error))
    }

    /// Starts a viewer afresh if the live edge is now well before what it has seen. A recording only merges.
    pub fn restart_if_rewound(&self, edge: Millis) -> bool {
        let newest = self.seen().newest_frame();
        let rewound = !self.options.in_order && newest.is_some_and(|newest| edge < newest - RESTART_STEP_MS);
        if rewound {
            self.merge.borrow_mut().restart();
        }
        rewound
    }

    pub fn warn(&self, kind: &str, detail: String) {
        let mut warnings = Warnings::default();
        warnings.add(kind, None, || detail);
        self.sender.send_warnings(warnings);
    }

    pub fn set_link(&self, link: Link) {
        if self.link.replace(Some(link.clone())).as_ref() != Some(&link) {
            self.sender.send(Update::Link(link));
        }
    }

    /// The link works, even if it has brought nothing new.
    pub fn note_healthy(&self) {
        self.outage.take();
    }

    /// How long to wait before the next try, or the fault that ends the feed.
    pub fn retry_after(&self, fault: Fault) -> Result<Duration, Fault> {
        let reason = match fault {
            Fault::Link(reason) | Fault::Missing(reason) if self.delivered() > 0 => reason,
            fault => return Err(fault),
        };
        let mut outage = self.outage.borrow_mut();
        let (began, backoff) = outage.get_or_insert_with(|| (Instant::now(), Backoff::default()));
        if self.options.give_up_after.is_some_and(|limit| began.elapsed() >= limit) {
            return Err(Fault::Fatal(FeedError::Lost { place: self.place.clone(), reason }));
        }
        self.set_link(Link::Reconnecting { reason });
        Ok(backoff.next_wait())
    }

    pub fn bad_stream(&self, error: StreamError) -> Fault {
        Fault::Fatal(FeedError::Stream { place: self.place.clone(), error })
    }

    pub fn error(&self, fault: Fault) -> FeedError {
        match fault {
            Fault::Link(reason) | Fault::Missing(reason) | Fault::TooBig(reason) => {
                FeedError::Open { place: self.place.clone(), reason }
            }
            Fault::Fatal(error) => error,
        }
    }
}
