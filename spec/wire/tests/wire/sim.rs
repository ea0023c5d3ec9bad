//! A shell whose network is a function and whose clock is a number.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use touchline_model::{Message, Millis, testing, to_json};
use touchline_wire::layout::{Listing, chunk_number, gzip};
use touchline_wire::{Action, FeedOptions, Follower, Head, Input, Link, RequestId, Update, Url};

/// A request, as the server sees it.
#[derive(Clone, Debug)]
pub struct Asked {
    pub at: Millis,
    pub url: Url,
    /// `None` unless it is for a socket.
    pub protocols: Option<Vec<&'static str>>,
    pub headers: Vec<(&'static str, String)>,
}

impl Asked {
    pub fn name(&self) -> &str {
        self.url.path().rsplit('/').next().unwrap()
    }
}

/// What comes back, each input with the earliest time at which it is sent.
pub type Answer = Vec<(Millis, Input)>;

pub struct Sim<'a> {
    pub follower: Follower,
    pub now: Millis,
    /// Whether the shell takes updates.
    pub is_reading: bool,
    pub asked: Vec<Asked>,
    pub pings: usize,
    pub open: BTreeSet<RequestId>,
    pub body_bytes: usize,
    pub messages: Vec<Message>,
    pub links: Vec<Link>,
    pub warnings: String,
    /// The error, or nothing if it ended well.
    pub ending: Option<String>,
    server: Box<dyn FnMut(&Asked) -> Answer + 'a>,
    in_transit: BTreeMap<(Millis, RequestId, usize), Input>,
    jitter: fastrand::Rng,
}

impl<'a> Sim<'a> {
    pub fn new(url: &str, options: FeedOptions, server: impl FnMut(&Asked) -> Answer + 'a) -> Self {
        Self {
            follower: Follower::new(url.parse().unwrap(), options),
            now: 0,
            is_reading: true,
            asked: Vec::new(),
            pings: 0,
            open: BTreeSet::new(),
            body_bytes: 0,
            messages: Vec::new(),
            links: Vec::new(),
            warnings: String::new(),
            ending: None,
            server: Box::new(server),
            in_transit: BTreeMap::new(),
            jitter: fastrand::Rng::with_seed(1),
        }
    }

    #[track_caller]
    pub fn run_to_end(mut self) -> Self {
        self.run_until(self.now + 3_600_000);
        assert!(self.ending.is_some(), "it never ended: {:?}", self.links);
        assert!(self.open.is_empty(), "every request is closed");
        self
    }

    pub fn run_until(&mut self, end: Millis) {
        loop {
            while self.is_reading
                && let Some(update) = self.follower.poll_update()
            {
                self.note(update);
            }
            while let Some(action) = self.follower.poll_action() {
                self.act(action);
            }
            let arrival = self.in_transit.keys().next().map(|key| key.0);
            let timeout =
                self.follower.poll_timeout().map(|due| due.as_nanos().div_ceil(1_000_000) as Millis);
            if self.ending.is_some() || self.now == end {
                return;
            }
            self.now = arrival.into_iter().chain(timeout).fold(end, Millis::min).max(self.now);
            let now = Duration::from_millis(self.now as u64);
            if arrival.is_some_and(|at| at <= self.now) {
                let ((_, id, _), input) = self.in_transit.pop_first().unwrap();
                self.body_bytes += if let Input::Body(bytes) = &input { bytes.len() } else { 0 };
                self.follower.handle_input(now, id, input);
            } else {
                self.follower.handle_timeout(now);
            }
        }
    }

    pub fn chunks_asked(&self) -> Vec<u64> {
        self.asked.iter().filter_map(|asked| chunk_number(asked.name())).collect()
    }

    pub fn sockets_asked(&self) -> Vec<&Asked> {
        self.asked.iter().filter(|asked| asked.protocols.is_some()).collect()
    }

    pub fn reconnected(&self) -> bool {
        self.links.iter().any(|link| matches!(link, Link::Reconnecting { .. }))
    }

    fn note(&mut self, update: Update) {
        assert!(self.ending.is_none(), "the ending comes last");
        match update {
            Update::Messages(messages) => self.messages.extend(messages),
            Update::Warnings(warnings) => self.warnings.extend(warnings.iter().map(ToString::to_string)),
            Update::Link(link) => self.links.push(link),
            Update::Ended => self.ending = Some(String::new()),
            Update::Failed(error) => self.ending = Some(error.to_string()),
            _ => {}
        }
    }

    fn act(&mut self, action: Action) {
        let (id, url, protocols, headers) = match action {
            Action::Get { id, url, headers } => (id, url, None, headers),
            Action::OpenSocket { id, url, protocols, headers } => (id, url, Some(protocols), headers),
            Action::Ping { .. } => return self.pings += 1,
            Action::Close { id } => {
                assert!(self.open.remove(&id), "a request is closed once");
                return self.in_transit.retain(|key, _| key.1 != id);
            }
        };
        let asked = Asked { at: self.now, url, protocols, headers };
        // Each request has its own delay, so answers overtake each other.
        let mut arrival = self.now + self.jitter.i64(20..120);
        for (index, (at, input)) in (self.server)(&asked).into_iter().enumerate() {
            arrival = arrival.max(at);
            self.in_transit.insert((arrival, id, index), input);
        }
        self.open.insert(id);
        self.asked.push(asked);
    }
}

pub fn respond(asked: &Asked, status: u16, body: impl Into<Vec<u8>>) -> Answer {
    let head = Head::new(asked.url.clone(), status, String::new(), Vec::new());
    vec![(0, Input::Head(head)), (0, Input::Body(body.into())), (0, Input::End)]
}

pub fn text(message: &Message) -> Input {
    Input::Text(to_json(message))
}

/// A file of a match of which `count` one-second chunks are out.
pub fn file(asked: &Asked, messages: &[Message], count: Millis, ended: bool) -> Answer {
    let listing = Listing { count: count as u64, chunk_ms: 1000, ended, has_summary: false, suffix: "" };
    let body = match asked.name() {
        "live.m3u8" => listing.live().into(),
        "archive.m3u8" => listing.archive().into(),
        "init.json" => testing::ndjson(&messages[..1]),
        name => gzip(&testing::ndjson(
            messages[1..].chunks(3).nth(chunk_number(name).unwrap() as usize - 1).unwrap(),
        )),
    };
    respond(asked, 200, body)
}
