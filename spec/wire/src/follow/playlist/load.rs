//! Fetches chunks and passes on their messages, retrying those that fail.

use std::cell::RefCell;
use std::future::poll_fn;
use std::task::Poll;
use std::time::Duration;

use touchline_model::{Message, Millis};
use url::Url;

use super::fetch::{self, Unpacked, name};
use super::order::Order;
use super::retry;
use crate::follow::session::Session;
use crate::follow::strays::Strays;
use crate::follow::tasks::Pool;
use crate::playlist::Chunk;
use crate::{Fault, Update};

const AT_ONCE: usize = 6;
/// A skipped chunk is asked for again for this long, which outlasts a cached 404.
const KEEP_ASKING: Duration = Duration::from_secs(60);
pub(in crate::follow) const ASK_AGAIN_AFTER: Duration = Duration::from_secs(1);
/// How often it is asked for once all else has come.
const LAST_TRIES: u32 = 2;
/// No chunk holds this much play, so one that seems to has a jump in it.
const LONGEST_CHUNK_MS: u64 = 10 * 60 * 1000;
/// Past this many, chunks are not late but gone, and waiting for each would take hours.
const MAX_AWAITED: usize = 16;

type Fetched = Result<Unpacked, Fault>;

struct Skipped {
    url: Url,
    reason: String,
    since: Duration,
}

pub(in crate::follow) struct Loader<'a> {
    pub session: &'a Session,
    /// The link that the viewer is told of is a socket's, so trouble here is not reported as its loss.
    is_background: bool,
    skipped: RefCell<Vec<Skipped>>,
    /// For the chunks of a live match that come in order. A finished one is a file, and is taken as it is.
    strays: RefCell<Strays<'a>>,
}

impl<'a> Loader<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self {
            session,
            is_background: false,
            skipped: RefCell::default(),
            strays: Strays::off(session).into(),
        }
    }

    pub fn in_background(session: &'a Session) -> Self {
        Self { is_background: true, strays: Strays::live(session).into(), ..Self::new(session) }
    }

    pub(super) fn begin_run(&self, is_live: bool) {
        self.strays.replace(if is_live { Strays::live(self.session) } else { Strays::off(self.session) });
    }

    /// Passes on what is still held of this run of chunks.
    pub(super) fn flush(&self) {
        self.session.deliver(self.strays.borrow_mut().finish(), self.session.new_pass());
    }

    /// Passes on chunks that follow the last in this run. With none, it lets out what a pause decides.
    pub(super) fn pass_on_next(&self, batch: Vec<Message>) {
        self.session.deliver(self.strays.borrow_mut().sift(batch), self.session.new_pass());
    }

    pub(super) async fn init(&self, url: &Url) -> Result<(), Fault> {
        let init = self.fetch(url).await.map_err(|fault| match fault {
            Fault::Missing(reason) => Fault::Missing(format!("its {} is missing: {reason}", name(url))),
            fault => fault,
        })?;
        self.pass_on(url, Ok(init)).await?;
        // This says what the file is, if it was not a `match.init`.
        if self.session.seen().match_id().is_none() { self.session.finish() } else { Ok(()) }
    }

    /// Its events are in the chunks too, so one that cannot be had is no loss.
    pub(super) async fn summary(&self, url: &Url) -> Result<(), Fault> {
        match self.fetch(url).await {
            Ok(events) => self.pass_on(url, Ok(events)).await.map(drop),
            Err(_) => Ok(()),
        }
    }

    pub(super) async fn in_order(&self, chunks: &[Chunk], show_progress: bool) -> Result<(), Fault> {
        let (mut fetches, mut unasked) = (Pool::new(), chunks.iter());
        for (index, chunk) in chunks.iter().enumerate() {
            unasked
                .by_ref()
                .take(AT_ONCE - fetches.len())
                .for_each(|next| fetches.push(self.fetch(&next.url)));
            let Some(fetched) = fetches.next_in_order().await else { break };
            self.session.port.room().await;
            self.pass_on_next(self.messages(&chunk.url, fetched)?);
            if show_progress {
                self.progress(index + 1, chunks.len());
            }
        }
        Ok(())
    }

    /// Passes on nothing until all have come, so that a viewer sees the live edge at once and starts there.
    pub(super) async fn together(&self, chunks: &[Chunk]) -> Result<(), Fault> {
        let (mut fetches, mut batch) = (Pool::new(), Vec::new());
        chunks.iter().for_each(|chunk| fetches.push(self.fetch(&chunk.url)));
        for chunk in chunks {
            let Some(fetched) = fetches.next_in_order().await else { break };
            batch.extend(self.messages(&chunk.url, fetched)?);
        }
        self.pass_on_next(batch);
        Ok(())
    }

    /// Fetches all of `order`, as the viewer needs it. Stops early if another match begins.
    pub async fn by_need(&self, order: &RefCell<Order>) -> Result<(), Fault> {
        let (session, mut fetches) = (self.session, Pool::new());
        let epoch = session.seen().epoch();
        loop {
            let next = poll_fn(|context| {
                let mut order = order.borrow_mut();
                // Chosen only when they can be asked for, since by then another time may be wanted.
                while fetches.len() < AT_ONCE
                    && !session.port.is_full()
                    && let Some((index, url)) =
                        order.take_next(session.port.need(), session.seen().earliest())
                {
                    fetches.push(async move { (index, self.fetch(&url).await, url) });
                }
                if order.is_done() { Poll::Ready(None) } else { fetches.poll_any(context).map(Some) }
            });
            let Some((index, fetched, url)) = next.await else { return Ok(()) };
            session.port.room().await;
            if session.seen().epoch() != epoch {
                return Ok(());
            }
            let start = self.pass_on(&url, fetched).await?;
            if let Some((done, total)) = order.borrow_mut().note_fetched(index, start) {
                self.progress(done, total);
            }
        }
    }

    /// Asks once more for each skipped chunk, and reports those given up on: all that still fail, if `last`.
    pub async fn retry_skipped(&self, last: bool) -> Result<(), Fault> {
        for skipped in self.skipped.take() {
            match fetch::chunk(self.session, &skipped.url).await {
                Ok(chunk) => _ = self.pass_on(&skipped.url, Ok(chunk)).await?,
                Err(_) if last || self.session.port.now() - skipped.since > KEEP_ASKING => {
                    self.report_gap(&skipped);
                }
                Err(_) => self.skipped.borrow_mut().push(skipped),
            }
        }
        Ok(())
    }

    /// Gives the skipped chunks their last tries. A file on disk will not be late.
    pub async fn finish(&self) -> Result<(), Fault> {
        for tries_left in (0..LAST_TRIES).rev() {
            if self.skipped.borrow().iter().any(|skipped| skipped.url.scheme() != "file") {
                self.session.port.sleep(ASK_AGAIN_AFTER).await;
            }
            self.retry_skipped(tries_left == 0).await?;
        }
        Ok(())
    }

    pub fn has_skipped(&self) -> bool {
        !self.skipped.borrow().is_empty()
    }

    /// The `t` of a chunk's first frame, without passing anything on.
    pub(super) async fn peek_start(&self, url: &Url) -> Option<Millis> {
        let (chunk, mut batch) = (fetch::chunk(self.session, url).await.ok()?, Vec::new());
        self.session.decode(&chunk.text, &mut batch).ok()?;
        first_frame(&batch)
    }

    async fn fetch(&self, url: &Url) -> Fetched {
        let is_patient = url.scheme() != "file" && self.skipped.borrow().len() < MAX_AWAITED;
        retry::chunk(self.session, url, is_patient, self.is_background).await
    }

    /// Passes on a chunk by itself, and gives the `t` of its first frame.
    async fn pass_on(&self, url: &Url, fetched: Fetched) -> Result<Option<Millis>, Fault> {
        self.session.port.room().await;
        let mut batch = self.messages(url, fetched)?;
        if !self.strays.borrow().is_off() && first_frame(&batch).is_some() {
            let mut strays = Strays::live(self.session);
            batch = strays.sift(batch);
            batch.extend(strays.finish());
        }
        let start = first_frame(&batch);
        self.session.deliver(batch, self.session.new_pass());
        Ok(start)
    }

    fn messages(&self, url: &Url, fetched: Fetched) -> Result<Vec<Message>, Fault> {
        let chunk = match fetched {
            Ok(chunk) => chunk,
            Err(Fault::Missing(reason)) => {
                let skipped = Skipped { url: url.clone(), reason, since: self.session.port.now() };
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
        // A chunk may be in any order, which would look like strays. Round a jump, the order is the evidence.
        let first_t = batch.first().and_then(Message::t).unwrap_or(0);
        let is_near =
            |message: &Message| message.t().is_some_and(|t| t.abs_diff(first_t) <= LONGEST_CHUNK_MS);
        if !self.strays.borrow().is_off() && batch.iter().all(is_near) {
            batch.sort_by_key(Message::t);
        }
        Ok(batch)
    }

    fn report_gap(&self, skipped: &Skipped) {
        self.session.warn("missing chunk skipped", format!("{}: {}", name(&skipped.url), skipped.reason));
    }

    fn progress(&self, done: usize, total: usize) {
        if done * 100 / total != (done - 1) * 100 / total {
            self.session.port.send(Update::Progress(done as f32 / total as f32));
        }
    }
}

fn first_frame(batch: &[Message]) -> Option<Millis> {
    batch.iter().find(|message| matches!(message, Message::State(_))).and_then(Message::t)
}
