//! What all transports share: decoding, dropping repeats, and when to try again.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;
use std::time::Duration;

use touchline_model::{Decoder, Message, Millis, State, StreamError, Warnings};
use url::{Origin, Url};

use super::merge::{Merge, Pass};
use super::port::Port;
use crate::assets::as_http;
use crate::{Backoff, Fault, FeedError, FeedOptions, Link, Update};

/// A live edge this far before what was already seen is a restart, not a hiccup.
const RESTART_STEP_MS: Millis = 5000;

pub(super) struct Session {
    pub port: Rc<Port>,
    pub options: FeedOptions,
    place: String,
    /// The source's, and that of any redirect from it.
    origins: RefCell<Vec<Origin>>,
    decoder: RefCell<Decoder>,
    merge: RefCell<Merge>,
    passes: Cell<Pass>,
    delivered: Cell<u64>,
    link: RefCell<Option<Link>>,
    working_link: RefCell<Option<Link>>,
    /// When the link was lost.
    outage: RefCell<Option<(Duration, Backoff)>>,
}

/// Whether a message is about the connection and not the match.
pub(super) fn is_chatter(message: &Message) -> bool {
    matches!(message.type_name(), "x_hello" | "x_error" | "x_ping" | "x_pong" | "x_heartbeat")
}

impl Session {
    pub fn new(port: Rc<Port>, place: String, options: FeedOptions) -> Self {
        Self {
            port,
            place,
            origins: RefCell::default(),
            decoder: Decoder::new(options.strictness).into(),
            merge: RefCell::default(),
            passes: Cell::new(0),
            delivered: Cell::new(0),
            link: RefCell::default(),
            working_link: RefCell::default(),
            outage: RefCell::default(),
            options,
        }
    }

    pub fn trust_origin(&self, url: &Url) {
        self.origins.borrow_mut().push(as_http(url).origin());
    }

    /// Whether the source may have this fetched.
    pub fn may_fetch(&self, url: &Url) -> bool {
        match url.scheme() {
            "http" | "https" => !self.options.same_origin || self.origins.borrow().contains(&url.origin()),
            // Only a playlist that is a file itself can name one.
            scheme => scheme == "file",
        }
    }

    /// Seeded by the clock too, because a browser gives the generator no seed of its own.
    pub fn backoff(&self) -> Backoff {
        Backoff::seeded(fastrand::u64(..) ^ self.port.now().as_micros() as u64)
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
            self.port.send(Update::Messages(batch));
        }
        if self.seen().match_id().is_some() {
            self.send_warnings(self.decoder.borrow_mut().take_warnings());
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
        self.send_warnings(warnings);
    }

    pub fn send_warnings(&self, warnings: Warnings) {
        if !warnings.is_empty() {
            self.port.send(Update::Warnings(warnings));
        }
    }

    /// What the link was when it last worked.
    pub fn working_link(&self) -> Option<Link> {
        self.working_link.borrow().clone()
    }

    pub fn set_link(&self, link: Link) {
        if matches!(link, Link::Recorded | Link::Live { .. }) {
            self.working_link.replace(Some(link.clone()));
        }
        if self.link.replace(Some(link.clone())).as_ref() != Some(&link) {
            self.port.send(Update::Link(link));
        }
    }

    /// The link works, even if it has brought nothing new. Gives whether it had been lost.
    pub fn note_healthy(&self) -> bool {
        self.outage.take().is_some()
    }

    /// How long to wait before the next try, or the fault that ends the feed.
    pub fn retry_after(&self, fault: Fault) -> Result<Duration, Fault> {
        let reason = match fault {
            Fault::Link(reason) | Fault::Missing(reason) if self.delivered() > 0 => reason,
            fault => return Err(fault),
        };
        let mut outage = self.outage.borrow_mut();
        let (began, backoff) = outage.get_or_insert_with(|| (self.port.now(), self.backoff()));
        if self.options.give_up_after.is_some_and(|limit| self.port.now() - *began >= limit) {
            return Err(Fault::Fatal(FeedError::Lost { place: self.place.clone(), reason }));
        }
        self.set_link(Link::Reconnecting { reason });
        Ok(backoff.next_wait())
    }

    pub fn bad_stream(&self, error: StreamError) -> Fault {
        Fault::Fatal(FeedError::Stream { place: self.place.clone(), error })
    }

    pub fn error(&self, fault: Fault) -> FeedError {
        fault.into_error(self.place.clone())
    }
}
