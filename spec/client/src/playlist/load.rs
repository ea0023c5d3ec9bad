//! Fetches chunks and passes on their messages, retrying those that fail.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use futures_util::stream::{self, FuturesUnordered, StreamExt};
use touchline_model::{Id, Message, Millis};
use url::Url;

use super::fetch::{Fetcher, Unpacked};
use super::order::Order;
use super::parse::Chunk;
use crate::Update;
use crate::session::{Fault, Session};

const AT_ONCE: usize = 6;
/// Brief, because later chunks wait behind this one.
const QUICK_RETRIES: [Duration; 2] = [Duration::from_millis(150), Duration::from_millis(350)];
/// A skipped chunk is asked for again for this long, which outlasts a cached 404.
const KEEP_ASKING: Duration = Duration::from_secs(60);
/// Past this many, chunks are not late but gone, and waiting for each would take hours.
const MAX_AWAITED: usize = 16;

struct Skipped {
    url: Url,
    reason: String,
    since: Instant,
}

pub(super) struct Loader<'a> {
    pub session: &'a Session<'a>,
    pub fetcher: &'a Fetcher,
    skipped: RefCell<Vec<Skipped>>,
}

impl<'a> Loader<'a> {
    pub fn new(session: &'a Session<'a>, fetcher: &'a Fetcher) -> Self {
        Self { session, fetcher, skipped: RefCell::default() }
    }

    pub async fn init(&self, url: &Url) -> Result<(), Fault> {
        let init = self.fetch(url).await.map_err(|fault| match fault {
            Fault::Missing(reason) => Fault::Missing(format!("its {} is missing: {reason}", name(url))),
            fault => fault,
        })?;
        self.pass_on(url, Ok(init))?;
        // This says what the file is, if it was not a `match.init`.
        if self.session.seen().match_id().is_none() { self.session.finish() } else { Ok(()) }
    }

    pub async fn in_order(&self, chunks: &[Chunk], show_progress: bool) -> Result<(), Fault> {
        let fetches = chunks.iter().map(|chunk| async { (&chunk.url, self.fetch(&chunk.url).await) });
        let mut fetches = stream::iter(fetches).buffered(AT_ONCE).enumerate();
        while let Some((index, (url, fetched))) = fetches.next().await {
            self.pass_on(url, fetched)?;
            if show_progress {
                self.progress(index + 1, chunks.len());
            }
            tokio::task::yield_now().await;
        }
        Ok(())
    }

    /// Passes on nothing until all have come, so that a viewer sees the live edge at once and starts there.
    /// Gives the `t` of the first frame.
    pub async fn together(&self, chunks: &[Chunk]) -> Result<Option<Millis>, Fault> {
        let fetched = join_all(chunks.iter().map(|chunk| self.fetch(&chunk.url))).await;
        let mut batch = Vec::new();
        for (chunk, fetched) in chunks.iter().zip(fetched) {
            batch.extend(self.messages(&chunk.url, fetched)?);
        }
        Ok(self.deliver(batch))
    }

    /// Fetches around the wanted time, or else around `home`. Stops early if another match begins.
    pub async fn by_need(&self, chunks: &[Chunk], home: usize) -> Result<(), Fault> {
        let match_id = || self.session.seen().match_id().cloned();
        let this_match: Option<Id> = match_id();
        let mut order = Order::new(chunks.len(), chunks.first().map_or(1.0, |chunk| chunk.secs), home);
        let mut fetches = FuturesUnordered::new();
        for done in 0.. {
            // The first alone: until one has come, times cannot be placed, and play should start there.
            while fetches.len() < if done == 0 { 1 } else { AT_ONCE }
                && let Some(index) = order.take_next(self.session.sender.wanted())
            {
                fetches.push(async move { (index, self.fetch(&chunks[index].url).await) });
            }
            let Some((index, fetched)) = fetches.next().await.filter(|_| match_id() == this_match) else {
                break;
            };
            if let Some(t) = self.pass_on(&chunks[index].url, fetched)? {
                order.note_start(index, t);
            }
            self.progress(done + 1, chunks.len());
            tokio::task::yield_now().await;
        }
        Ok(())
    }

    /// Asks once more for each skipped chunk, and reports those given up on: all that still fail, if `last`.
    pub async fn retry_skipped(&self, last: bool) -> Result<(), Fault> {
        for skipped in self.skipped.take() {
            match self.fetcher.chunk(&skipped.url).await {
                Ok(chunk) => _ = self.pass_on(&skipped.url, Ok(chunk))?,
                Err(_) if last || skipped.since.elapsed() > KEEP_ASKING => self.report_gap(&skipped),
                Err(_) => self.skipped.borrow_mut().push(skipped),
            }
        }
        Ok(())
    }

    pub fn has_skipped(&self) -> bool {
        !self.skipped.borrow().is_empty()
    }

    /// The `t` of a chunk's first frame, without passing anything on.
    pub async fn peek_start(&self, url: &Url) -> Option<Millis> {
        let mut batch = Vec::new();
        self.session.decode(&self.fetcher.chunk(url).await.ok()?.text, &mut batch).ok()?;
        first_frame(&batch)
    }

    /// Outlasts an outage, but not a refusal.
    async fn fetch(&self, url: &Url) -> Result<Unpacked, Fault> {
        let is_patient = url.scheme() != "file" && self.skipped.borrow().len() < MAX_AWAITED;
        let mut waits = QUICK_RETRIES.into_iter().filter(|_| is_patient);
        loop {
            let fault = match self.fetcher.chunk(url).await {
                Ok(chunk) => return Ok(chunk),
                Err(Fault::TooBig(reason)) => return Err(Fault::TooBig(format!("{}: {reason}", name(url)))),
                Err(fault) => fault,
            };
            let wait = match (waits.next(), fault) {
                (Some(wait), _) => wait,
                // If the playlist still comes, the trouble is with this chunk alone.
                (None, Fault::Link(reason)) if self.server_answers(url).await => {
                    return Err(Fault::Missing(reason));
                }
                (None, fault @ Fault::Link(_)) => self.session.retry_after(fault)?,
                (None, fault) => return Err(fault),
            };
            tokio::time::sleep(wait).await;
        }
    }

    async fn server_answers(&self, chunk: &Url) -> bool {
        let Ok(playlist) = chunk.join(crate::layout::LIVE) else { return false };
        self.fetcher.playlist(&playlist).await.is_ok() && self.fetcher.chunk(chunk).await.is_err()
    }

    /// Gives the `t` of the chunk's first frame.
    pub fn pass_on(&self, url: &Url, fetched: Result<Unpacked, Fault>) -> Result<Option<Millis>, Fault> {
        Ok(self.deliver(self.messages(url, fetched)?))
    }

    fn deliver(&self, batch: Vec<Message>) -> Option<Millis> {
        let start = first_frame(&batch);
        self.session.deliver(batch, self.session.new_pass());
        start
    }

    fn messages(&self, url: &Url, fetched: Result<Unpacked, Fault>) -> Result<Vec<Message>, Fault> {
        let chunk = match fetched {
            Ok(chunk) => chunk,
            Err(Fault::Missing(reason)) => {
                let skipped = Skipped { url: url.clone(), reason, since: Instant::now() };
                if self.skipped.borrow().len() < MAX_AWAITED {
                    self.skipped.borrow_mut().push(skipped);
                } else {
                    self.report_gap(&skipped);
                }
                return Ok(Vec::new());
            }
            Err(fault) => return Err(fault),
        };
        if chunk.is_cut_off {
            self.session.warn("damaged chunk read in part", name(url).to_owned());
        }
        let mut batch = Vec::new();
        self.session.decode(&chunk.text, &mut batch)?;
        Ok(batch)
    }

    fn report_gap(&self, skipped: &Skipped) {
        self.session.warn("missing chunk skipped", format!("{}: {}", name(&skipped.url), skipped.reason));
    }

    fn progress(&self, done: usize, total: usize) {
        if done * 100 / total != (done - 1) * 100 / total {
            self.session.sender.send(Update::Progress(done as f32 / total as f32));
        }
    }
}

fn first_frame(batch: &[Message]) -> Option<Millis> {
    batch.iter().find(|message| matches!(message, Message::State(_))).and_then(Message::t)
}

fn name(url: &Url) -> &str {
    url.path().rsplit('/').next().unwrap_or_default()
}
