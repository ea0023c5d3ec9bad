//! Fetches from the archive what a viewer's connection does not bring: the play before he joined, and any frames
//! that were shed. It outlasts a bad link, and ends after the connections do.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use url::Url;

use crate::Fault;
use crate::follow::playlist::{ASK_AGAIN_AFTER, Loader, Order, Start, fetch_playlist};
use crate::follow::session::Session;
use crate::follow::tasks::{First, both, first};
use crate::playlist::Playlist;

pub(super) const NO_HISTORY: &str = "earlier play could not be fetched";
/// How long after a chunk closes a cache may still give a playlist without it.
const CACHE_LAG: Duration = Duration::from_millis(1500);
/// The live edge should come first, so that play starts there. A match that is paused may be slow to give it.
const EDGE_WAIT: Duration = Duration::from_secs(2);

pub(super) struct Backfill<'a> {
    session: &'a Session,
    /// With the epoch of the match that it holds.
    archive: RefCell<Option<(Url, u32)>>,
    is_closed: Cell<bool>,
}

impl<'a> Backfill<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self { session, archive: RefCell::default(), is_closed: Cell::new(false) }
    }

    /// Says where the archive of the current match is.
    pub fn set_archive(&self, url: Url) {
        self.archive.replace(Some((url, self.session.seen().epoch())));
    }

    /// Says that there will be no more connections.
    pub fn close(&self) {
        self.is_closed.set(true);
    }

    pub async fn run(&self) -> Result<(), Fault> {
        let port = &self.session.port;
        loop {
            port.until(|| self.current().is_some() || self.is_closed.get()).await;
            let Some(archive) = self.current() else { return Ok(()) };
            let is_outdated = port.until(|| self.current().as_ref() != Some(&archive));
            match first(is_outdated, self.fill_from(&archive.0)).await {
                First::Left(()) => {}
                First::Right(Ok(())) => return Ok(()),
                // The next connection may name it again, for another try.
                First::Right(Err(fault)) => {
                    self.session.warn(NO_HISTORY, fault.to_string());
                    self.archive.take();
                }
            }
        }
    }

    fn current(&self) -> Option<(Url, u32)> {
        self.archive.borrow().clone().filter(|(_, epoch)| *epoch == self.session.seen().epoch())
    }

    async fn fill_from(&self, url: &Url) -> Result<(), Fault> {
        let (session, port) = (self.session, &self.session.port);
        let playlist = self.playlist(url).await?;
        let mut wait = time_to_list_open_chunk(&playlist);
        let order = RefCell::new(Order::new(playlist.chunks, Start::End));
        let is_all_listed = Cell::new(false);
        let list = async {
            loop {
                // The chunk that was open when the frames were missed holds the last of them.
                if let Some(wait) = wait {
                    port.sleep(wait).await;
                    let chunks = self.playlist(url).await?.chunks;
                    order.borrow_mut().extend(chunks, None);
                }
                let hole =
                    port.wait_for(|| session.take_hole().map(Some).or(self.is_closed.get().then_some(None)));
                let Some(hole) = hole.await else {
                    is_all_listed.set(true);
                    return Ok(());
                };
                let playlist = self.playlist(url).await?;
                wait = time_to_list_open_chunk(&playlist);
                order.borrow_mut().extend(playlist.chunks, Some(hole));
            }
        };
        let load = async {
            let has_edge = port.until(|| session.seen().newest_frame().is_some() || self.is_closed.get());
            first(has_edge, port.sleep(EDGE_WAIT)).await;
            let loader = Loader::in_background(session);
            let has_news = || port.until(|| !order.borrow().is_done() || is_all_listed.get());
            while !(order.borrow().is_done() && is_all_listed.get()) {
                loader.by_need(&order).await?;
                if !loader.has_skipped() {
                    has_news().await;
                } else if let First::Right(()) = first(has_news(), port.sleep(ASK_AGAIN_AFTER)).await {
                    loader.retry_skipped(false).await?;
                }
            }
            loader.finish().await
        };
        both(list, load).await
    }

    /// Outlasts an outage while the connections go on, and gets two more tries after them.
    async fn playlist(&self, url: &Url) -> Result<Playlist, Fault> {
        let mut backoff = self.session.backoff();
        let mut tries_after_closing = 0..2;
        loop {
            match fetch_playlist(self.session, url).await {
                Err(Fault::Link(_)) if !self.is_closed.get() || tries_after_closing.next().is_some() => {
                    self.session.port.sleep(backoff.next_wait()).await;
                }
                result => return result,
            }
        }
    }
}

fn time_to_list_open_chunk(playlist: &Playlist) -> Option<Duration> {
    (!playlist.ended).then(|| Duration::from_secs_f32(playlist.chunk_secs) + CACHE_LAG)
}
