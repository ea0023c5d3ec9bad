//! Picks the id that a match is served under: that of an earlier run which it continues, or an unused one.

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use touchline_model::{Id, MatchInit, Message, Millis, Reader};
use touchline_wire::key::key_of;
use touchline_wire::layout::{LIVE, chunk_name};

use super::Matches;
use super::identity::continues;
use crate::lock::locked;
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
    let source_id = &source_init.match_id;
    let named = |match_id: Id| MatchInit { match_id, ..source_init.clone() };
    loop {
        let is_ours = |(id, init): &mut (Id, MatchInit)| {
            id == source_id && continues(init, &named(init.match_id.clone()))
        };
        let passed_over = locked(&matches.unclaimed).extract_if(.., is_ours).next();
        let init = named(passed_over.map_or_else(|| matches.fresh_id(source_id), |(_, init)| init.match_id));
        let fresh =
            Claim { init, chunks: Vec::new(), chunk_ms: matches.context.config.chunk_ms, is_checked: false };
        let Some(store) = &matches.store else { return fresh };
        match read_published(store, &fresh).await {
            Ok(Name::Ours(claim)) => return *claim,
            Ok(Name::Unfinished(init)) => locked(&matches.unclaimed).push((source_id.clone(), *init)),
            Ok(Name::Taken) => {}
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

/// What the store has under a name.
enum Name {
    /// Nothing, or an earlier run of this match.
    Ours(Box<Claim>),
    /// Another match, whose own source may yet come back to it.
    Unfinished(Box<MatchInit>),
    Taken,
}

async fn read_published(store: &Store, fresh: &Claim) -> Result<Name, StoreError> {
    let key = &key_of(&fresh.init.match_id);
    let mut claim = Claim { init: fresh.init.clone(), chunks: Vec::new(), is_checked: true, ..*fresh };
    let Some(json) = store.probe(key).await? else { return Ok(Name::Ours(claim.into())) };
    let playlist = store.get(key, LIVE).await?.unwrap_or_default();
    let playlist = String::from_utf8_lossy(&playlist);
    match Reader::new(&json[..]).ok().and_then(|mut reader| reader.next()) {
        _ if playlist.contains("#EXT-X-ENDLIST") => return Ok(Name::Taken),
        Some(Ok(Message::Init(init))) if continues(&init, &fresh.init) => claim.init = *init,
        Some(Ok(Message::Init(init))) if init.match_id == fresh.init.match_id => {
            return Ok(Name::Unfinished(init));
        }
        _ => return Ok(Name::Taken),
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
    Ok(Name::Ours(claim.into()))
}
