//! Polls a live playlist for new chunks.

use std::time::Duration;

use url::Url;

use super::edge::{Edge, News};
use super::load::Loader;
use super::{BLOCKING_TRIES, earlier_chunks, fetch, live_link};
use crate::playlist::Playlist;
use crate::{Fault, Link};

const MIN_POLL: Duration = Duration::from_millis(100);
/// A playlist that has been seen to move may rest for a half-time before a recording gives it up.
const LONGEST_BREAK: Duration = Duration::from_secs(25 * 60);

/// Reads what comes after `first`. Gives the playlist of the next run, if the producer restarted.
pub(super) async fn follow(
    loader: &Loader<'_>,
    url: &Url,
    first: &Playlist,
) -> Result<Option<Playlist>, Fault> {
    let (session, port, options) = (loader.session, &loader.session.port, &loader.session.options);
    let mut edge = Edge::at_end_of(first);
    let mut link = live_link(first);
    let mut chunk = Duration::from_secs_f32(first.chunk_secs);
    let mut last_news = port.now();
    let mut patience = options.give_up_after;
    let mut wait = chunk / 2;
    loop {
        port.sleep(wait.max(MIN_POLL)).await;
        let asked = port.now();
        let playlist = match fetch::playlist(session, url).await {
            Ok(playlist) => playlist,
            Err(fault) => {
                wait = session.retry_after(fault)?;
                continue;
            }
        };
        session.note_healthy();
        let news = edge.handle_poll(&playlist, port.now());
        if news != News::Nothing {
            (last_news, link) = (port.now(), live_link(&playlist));
            chunk = Duration::from_secs_f32(playlist.chunk_secs);
            patience = patience.map(|patience| patience.max(LONGEST_BREAK));
        }
        let quiet = (port.now() - last_news).saturating_sub(chunk * 2);
        let stale = || Link::Reconnecting { reason: "the playlist has stopped growing".to_owned() };
        session.set_link(if quiet > options.dead_after { stale() } else { link.clone() });
        match news {
            News::Nothing => loader.pass_on_next(Vec::new()),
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
                loader.flush();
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
        wait = (chunk / 2).saturating_sub(port.now() - asked);
    }
}
