//! Reads a chunk playlist, finished or live, local or remote.

mod edge;
mod fetch;
mod folder;
mod load;
mod order;
mod parse;

use std::time::{Duration, Instant};

use tokio::time::sleep;
use touchline_model::Millis;
use url::Url;

use edge::{Edge, News};
pub(crate) use fetch::{Fetcher, MAX_PLAYLIST_BYTES, found_at, read_file};
pub use folder::is_chunk_source;
pub(crate) use folder::{local_playlist, match_folder};
use load::Loader;
use parse::Chunk;
pub(crate) use parse::{Playlist, starts_one};

use crate::Link;
use crate::layout::ARCHIVE;
use crate::session::{Fault, Session};

/// How many of the newest chunks a viewer needs before it can start.
const EDGE_CHUNKS: usize = 4;
/// How often the archive is asked for while live play waits on it, and while it does not.
const BLOCKING_TRIES: u32 = 4;
const BACKGROUND_TRIES: u32 = 20;
const MIN_POLL: Duration = Duration::from_millis(100);
/// A playlist that has been seen to move may rest for a half-time before a recording gives it up.
const LONGEST_BREAK: Duration = Duration::from_secs(25 * 60);

/// Reads to `EXT-X-ENDLIST`. `url` is what is polled; `first` is its first answer, if that is in hand.
pub(crate) async fn read(
    session: &Session<'_>,
    fetcher: &Fetcher,
    url: &Url,
    first: Option<Playlist>,
) -> Result<(), Fault> {
    let loader = Loader::new(session, fetcher);
    let mut next = Some(match first {
        Some(first) => first,
        None => fetcher.playlist(url).await?,
    });
    while let Some(playlist) = next {
        next = read_stream(&loader, url, &playlist).await?;
    }
    if loader.has_skipped() && url.scheme() != "file" {
        sleep(Duration::from_secs(1)).await;
    }
    loader.retry_skipped(true).await
}

/// Fetches the play before a socket was joined.
pub(crate) async fn read_history(
    session: &Session<'_>,
    fetcher: &Fetcher,
    archive: &Url,
) -> Result<(), Fault> {
    let loader = Loader::new(session, fetcher);
    let mut playlist = fetcher.playlist(archive).await?;
    while session.seen().match_id().is_none() {
        sleep(MIN_POLL).await;
    }
    let this_match = session.seen().match_id().cloned();
    loader.by_need(&playlist.chunks, playlist.chunks.len()).await?;
    if !playlist.ended {
        sleep(time_to_be_listed(&playlist)).await;
        let known = playlist.chunks.len();
        playlist = fetcher.playlist(archive).await?;
        if session.seen().match_id() == this_match.as_ref() {
            let rest = playlist.chunks.get(known..).unwrap_or_default();
            loader.in_order(&rest[..rest.len().min(2 * EDGE_CHUNKS)], false).await?;
        }
    }
    loader.retry_skipped(true).await
}

/// Fetches an archive from its end back to time `t`.
pub(crate) async fn read_back_to(
    session: &Session<'_>,
    fetcher: &Fetcher,
    archive: &Url,
    t: Millis,
) -> Result<(), Fault> {
    let loader = Loader::new(session, fetcher);
    let mut playlist = fetcher.playlist(archive).await?;
    if !playlist.ended {
        sleep(time_to_be_listed(&playlist)).await;
        playlist = fetcher.playlist(archive).await?;
    }
    let this_match = session.seen().match_id().cloned();
    for chunks in playlist.chunks.rchunks(EDGE_CHUNKS) {
        if session.seen().match_id() != this_match.as_ref()
            || loader.together(chunks).await?.is_some_and(|start| start <= t)
        {
            break;
        }
    }
    loader.retry_skipped(true).await
}

/// By when the chunk that is open now will be listed, even through a cache.
fn time_to_be_listed(playlist: &Playlist) -> Duration {
    Duration::from_secs_f32(playlist.chunk_secs + 1.5)
}

/// Reads one run of the producer. Gives the playlist of the next, if it restarted.
async fn read_stream(loader: &Loader<'_>, url: &Url, playlist: &Playlist) -> Result<Option<Playlist>, Fault> {
    let (session, options) = (loader.session, loader.session.options);
    session.set_link(if playlist.ended { Link::Recorded } else { live_link(playlist) });
    loader.init(&playlist.init).await?;
    if options.in_order && (options.history || playlist.ended) {
        let mut chunks = earlier_chunks(loader, playlist, BLOCKING_TRIES).await;
        chunks.extend_from_slice(&playlist.chunks);
        loader.in_order(&chunks, playlist.ended).await?;
        return if playlist.ended { Ok(None) } else { follow(loader, url, playlist).await };
    }
    if let Some(summary) = &playlist.summary
        && let Ok(events) = loader.fetcher.chunk(summary).await
    {
        loader.pass_on(summary, Ok(events))?;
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
        loader.by_need(&chunks, if playlist.ended { 0 } else { chunks.len() }).await
    };
    if playlist.ended {
        return history.await.map(|()| None);
    }
    let mut history = std::pin::pin!(history);
    let mut following = std::pin::pin!(follow(loader, url, playlist));
    tokio::select! {
        done = &mut history => {
            done?;
            following.await
        }
        next = &mut following => match next? {
            None => history.await.map(|()| None),
            restarted => Ok(restarted),
        },
    }
}

async fn follow(loader: &Loader<'_>, url: &Url, first: &Playlist) -> Result<Option<Playlist>, Fault> {
    let (session, options) = (loader.session, loader.session.options);
    session.set_live();
    let mut edge = Edge::at_end_of(first);
    let mut link = live_link(first);
    let mut chunk = Duration::from_secs_f32(first.chunk_secs);
    let mut last_news = Instant::now();
    let mut patience = options.give_up_after;
    let mut wait = chunk / 2;
    loop {
        sleep(wait.max(MIN_POLL)).await;
        let asked = Instant::now();
        let playlist = match loader.fetcher.playlist(url).await {
            Ok(playlist) => playlist,
            Err(fault) => {
                wait = session.retry_after(fault)?;
                continue;
            }
        };
        session.note_healthy();
        let news = edge.handle_poll(&playlist, Instant::now());
        if news != News::Nothing {
            (last_news, link) = (Instant::now(), live_link(&playlist));
            chunk = Duration::from_secs_f32(playlist.chunk_secs);
            patience = patience.map(|patience| patience.max(LONGEST_BREAK));
        }
        let quiet = last_news.elapsed().saturating_sub(chunk * 2);
        let stale = || Link::Reconnecting { reason: "the playlist has stopped growing".to_owned() };
        session.set_link(if quiet > options.dead_after { stale() } else { link.clone() });
        match news {
            News::Nothing => {}
            News::From(index) => loader.in_order(&playlist.chunks[index..], false).await?,
            News::Missed(count) => {
                let earlier = earlier_chunks(loader, &playlist, BLOCKING_TRIES).await;
                let missed = &earlier[earlier.len().saturating_sub(count as usize)..];
                if (missed.len() as u64) < count {
                    session.warn("chunks left the playlist unread", format!("{count} in a row"));
                }
                loader.in_order(&[missed, &playlist.chunks].concat(), false).await?;
            }
            News::NewStream => {
                if let Some(last) = playlist.chunks.last()
                    && let Some(t) = loader.peek_start(&last.url).await
                {
                    session.restart_if_rewound(t);
                }
                return Ok(Some(playlist));
            }
        }
        if playlist.ended && !edge.is_behind() {
            return Ok(None);
        }
        if patience.is_some_and(|patience| quiet > patience) {
            session.warn("playlist has no end mark", "it stopped growing".to_owned());
            return Ok(None);
        }
        loader.retry_skipped(false).await?;
        wait = (chunk / 2).saturating_sub(asked.elapsed());
    }
}

/// The chunks that have left a playlist's window, if an archive beside it lists them.
async fn earlier_chunks(loader: &Loader<'_>, playlist: &Playlist, tries: u32) -> Vec<Chunk> {
    let has_slid = playlist.first_number > 0 && !playlist.url.path().ends_with(ARCHIVE);
    let (true, Some(first), Ok(url)) = (has_slid, playlist.chunks.first(), playlist.url.join(ARCHIVE)) else {
        return Vec::new();
    };
    let mut backoff = crate::Backoff::default();
    for _ in 0..tries {
        match loader.fetcher.playlist(&url).await {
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
        sleep(backoff.next_wait()).await;
    }
    if playlist.first_number > 1 {
        loader.session.warn("earlier play could not be fetched", format!("no usable {ARCHIVE} lists it"));
    }
    Vec::new()
}

fn live_link(playlist: &Playlist) -> Link {
    Link::Live { chunk_secs: Some(playlist.chunk_secs) }
}
