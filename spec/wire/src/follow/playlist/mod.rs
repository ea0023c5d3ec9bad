//! Reads a chunk playlist, finished or live.

mod edge;
mod fetch;
mod load;
mod order;
mod poll;
mod retry;

use std::cell::RefCell;
use std::pin::pin;

use url::Url;

pub use fetch::MAX_CHUNK_BYTES;
pub(super) use fetch::{from_response, playlist as fetch_playlist};
pub(super) use load::{ASK_AGAIN_AFTER, Loader};
pub(super) use order::{Order, Start};

use super::session::Session;
use super::tasks::{First, first};
use crate::layout::ARCHIVE;
use crate::playlist::{Chunk, Playlist};
use crate::{Fault, Link};

/// How many of the newest chunks a viewer needs before it can start.
const EDGE_CHUNKS: usize = 4;
/// How often the archive is asked for while live play waits on it, and while it does not.
const BLOCKING_TRIES: u32 = 4;
const BACKGROUND_TRIES: u32 = 20;

/// Reads to `EXT-X-ENDLIST`. `url` is what is polled; `first` is its first answer, if that is in hand.
pub(super) async fn read(session: &Session, url: &Url, first: Option<Playlist>) -> Result<(), Fault> {
    let loader = Loader::new(session);
    let mut next = Some(match first {
        Some(first) => first,
        None => fetch::playlist(session, url).await?,
    });
    while let Some(playlist) = next {
        loader.begin_run(!playlist.ended);
        let result = read_run(&loader, url, &playlist).await;
        loader.flush();
        next = result?;
    }
    loader.finish().await
}

/// Reads one run of the producer. Gives the playlist of the next, if it restarted.
async fn read_run(loader: &Loader<'_>, url: &Url, playlist: &Playlist) -> Result<Option<Playlist>, Fault> {
    let (session, options) = (loader.session, &loader.session.options);
    session.set_link(if playlist.ended { Link::Recorded } else { live_link(playlist) });
    if !playlist.ended {
        session.set_live();
    }
    loader.init(&playlist.init).await?;
    if options.in_order && (options.history || playlist.ended) {
        let mut chunks = earlier_chunks(loader, playlist, BLOCKING_TRIES).await;
        chunks.extend_from_slice(&playlist.chunks);
        loader.in_order(&chunks, playlist.ended).await?;
        return if playlist.ended { Ok(None) } else { poll::follow(loader, url, playlist).await };
    }
    if let Some(summary) = &playlist.summary {
        loader.summary(summary).await?;
    }
    let edge_count = if playlist.ended { 0 } else { EDGE_CHUNKS };
    let (older, edge) = playlist.chunks.split_at(playlist.chunks.len().saturating_sub(edge_count));
    loader.together(edge).await?;
    let history = async {
        if !options.history && !playlist.ended {
            return Ok(());
        }
        let mut chunks = earlier_chunks(loader, playlist, BACKGROUND_TRIES).await;
        chunks.extend_from_slice(older);
        let order = Order::new(chunks, if playlist.ended { Start::Beginning } else { Start::End });
        loader.by_need(&RefCell::new(order)).await
    };
    if playlist.ended {
        return history.await.map(|()| None);
    }
    let (mut following, mut history) = (pin!(poll::follow(loader, url, playlist)), pin!(history));
    match first(&mut following, &mut history).await {
        First::Left(Ok(None)) => history.await.map(|()| None),
        First::Left(restarted_or_failed) => restarted_or_failed,
        First::Right(done) => {
            done?;
            following.await
        }
    }
}

/// The chunks that have left a playlist's window, if an archive beside it lists them.
async fn earlier_chunks(loader: &Loader<'_>, playlist: &Playlist, tries: u32) -> Vec<Chunk> {
    let session = loader.session;
    let has_slid = playlist.first_number > 0 && !playlist.url.path().ends_with(ARCHIVE);
    let (true, Some(first), Ok(url)) = (has_slid, playlist.chunks.first(), playlist.url.join(ARCHIVE)) else {
        return Vec::new();
    };
    let mut backoff = session.backoff();
    for _ in 0..tries {
        match fetch::playlist(session, &url).await {
            Ok(archive) => {
                let is_earlier = |chunk: &Chunk| chunk.url.path() != first.url.path();
                // A cached archive can lag behind the window, when a match is played fast.
                if archive.next_number() >= playlist.first_number || !archive.chunks.iter().all(is_earlier) {
                    return archive.chunks.into_iter().take_while(is_earlier).collect();
                }
            }
            Err(Fault::Link(_)) => {}
            Err(_) => break,
        }
        session.port.sleep(backoff.next_wait()).await;
    }
    if playlist.first_number > 1 {
        session.warn("earlier play could not be fetched", format!("no usable {ARCHIVE} lists it"));
    }
    Vec::new()
}

fn live_link(playlist: &Playlist) -> Link {
    Link::Live { chunk_secs: Some(playlist.chunk_secs) }
}
