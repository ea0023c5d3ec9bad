//! Picks the id that a match is served under: that of an earlier run which it continues, or an unused one.

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use touchline_model::{MatchInit, Message, Millis, Reader};
use touchline_wire::key::key_of;
use touchline_wire::layout::{LIVE, chunk_name};

use super::Matches;
use crate::store::{Store, StoreError};

const FETCHED_AT_ONCE: usize = 16;

pub(super) struct Claim {
    /// With the id that the match is served under.
    pub init: MatchInit,
    /// What is already published.
    pub chunks: Vec<Bytes>,
    pub chunk_ms: Millis,
    /// The store has said that the name is free, or ours.
    pub is_checked: bool,
}

pub(super) async fn claim(matches: &Matches, source_init: &MatchInit) -> Claim {
    loop {
        let init = MatchInit { match_id: matches.fresh_id(&source_init.match_id), ..source_init.clone() };
        let fresh =
            Claim { init, chunks: Vec::new(), chunk_ms: matches.context.config.chunk_ms, is_checked: false };
        let Some(store) = &matches.store else { return fresh };
        match read_published(store, &fresh).await {
            Ok(Some(claim)) => return claim,
            Ok(None) => {}
            Err(error) => {
                matches.context.warn(format!(
                    "the store cannot be read, so {} starts from its first chunk: {error}",
                    fresh.init.match_id
                ));
                return fresh;
            }
        }
    }
}

/// `None` if the name belongs to a finished match, or to another one.
async fn read_published(store: &Store, fresh: &Claim) -> Result<Option<Claim>, StoreError> {
    let key = &key_of(&fresh.init.match_id);
    let mut claim = Claim { init: fresh.init.clone(), chunks: Vec::new(), is_checked: true, ..*fresh };
    let Some(json) = store.probe(key).await? else { return Ok(Some(claim)) };
    let playlist = store.get(key, LIVE).await?.unwrap_or_default();
    let playlist = String::from_utf8_lossy(&playlist);
    match Reader::new(&json[..]).ok().and_then(|mut reader| reader.next()) {
        Some(Ok(Message::Init(init)))
            if is_same_match(&init, &fresh.init) && !playlist.contains("#EXT-X-ENDLIST") =>
        {
            claim.init = *init;
        }
        _ => return Ok(None),
    }
    let secs = playlist
        .lines()
        .find_map(|line| line.strip_prefix("#EXTINF:")?.strip_suffix(',')?.parse::<f64>().ok());
    claim.chunk_ms =
        secs.map_or(claim.chunk_ms, |secs| ((secs * 1000.0).round() as Millis).clamp(1, 600_000));
    // Past the playlist's end too: a kill can fall between a chunk and the playlist that lists it.
    let fetches = stream::iter(1..).map(async |number| {
        let name = chunk_name(number);
        match store.get(key, &name).await {
            Err(_) => store.get(key, &name).await,
            fetched => fetched,
        }
    });
    let mut fetches = std::pin::pin!(fetches.buffered(FETCHED_AT_ONCE));
    while let Some(chunk) = fetches.next().await.transpose()?.flatten() {
        claim.chunks.push(chunk);
    }
    Ok(Some(claim))
}

/// A restarted producer may give another start time or producer name, but not other sides.
fn is_same_match(published: &MatchInit, ours: &MatchInit) -> bool {
    let sides = |init: &MatchInit| init.teams.clone().map(|team| (team.id, team.name));
    (&published.match_id, &published.field, sides(published)) == (&ours.match_id, &ours.field, sides(ours))
}
