//! One match, as deliveries read it.

use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::SystemTime;

use bytes::Bytes;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use touchline_client::Location;
use touchline_model::{MatchInit, Millis, Timeline, to_json, unpack};
use touchline_site::{Scorekeeper, Summary};
use touchline_wire::key::key_of;
use touchline_wire::layout::{ARCHIVE, LIVE, Listing, gzip, stream_path};

use super::audio::Clips;
use super::claim::Claim;
use crate::lock::locked;
use crate::log::{Cursor, Entry, Item, Log, Position, Spool};
use crate::metrics::Count;
use crate::notice::MatchCard;

/// Where a match comes from.
#[derive(Clone)]
pub(crate) struct MatchSource {
    /// Which of the server's sources. The lowest has the server's first match.
    pub slot: usize,
    /// It is in order, and gives the same chunks every time it is served.
    pub is_repeatable: bool,
    /// What its `audio_uri`s are relative to.
    pub location: Option<Location>,
}

pub(crate) struct ServedMatch {
    /// The match id, made safe for a path.
    pub key: String,
    pub init: MatchInit,
    pub init_json: Bytes,
    pub source: MatchSource,
    pub chunk_ms: Millis,
    /// See [`Listing::suffix`].
    pub suffix: String,
    /// The store has said that the name is free, or belongs to an earlier run of this match.
    pub is_name_checked: bool,
    log: Mutex<Log>,
    pub(super) scorekeeper: Mutex<Scorekeeper>,
    pub spool: Spool,
    /// How many chunks are in the store.
    pub published: Count,
    pub clips: Clips,
    /// Marked whenever the log has grown.
    pub grown: watch::Sender<()>,
    /// Cancelled when nothing more will be written, whether or not the match has ended.
    pub writer_gone: CancellationToken,
    /// The match that the same source went on to. Set before this one ends.
    pub successor: OnceLock<Arc<ServedMatch>>,
    /// By chunk count and whether the match has ended. Every late joiner asks for it.
    gzipped_archive: Mutex<Option<((u64, bool), Bytes)>>,
}

impl ServedMatch {
    pub(super) fn new(claim: &Claim, source: MatchSource, spool: Spool) -> Self {
        let run = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        Self {
            key: key_of(&claim.init.match_id),
            init: claim.init.clone(),
            init_json: to_json(&claim.init.clone().into()).into(),
            chunk_ms: claim.chunk_ms,
            suffix: if source.is_repeatable || claim.is_checked {
                String::new()
            } else {
                format!("?run={run:x}")
            },
            is_name_checked: claim.is_checked,
            source,
            spool,
            log: Mutex::default(),
            scorekeeper: Scorekeeper::new(&key_of(&claim.init.match_id), &claim.init).into(),
            published: Count::default(),
            clips: Clips::default(),
            writer_gone: CancellationToken::new(),
            grown: watch::Sender::new(()),
            successor: OnceLock::new(),
            gzipped_archive: Mutex::default(),
        }
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        let mut log = self.log_counts();
        // If the disk has failed, readers are told so until it recovers.
        _ = log.reload(&self.spool);
        log
    }

    /// The log's counts and summary, without fetching the rest of a finished one from disk.
    pub fn log_counts(&self) -> MutexGuard<'_, Log> {
        locked(&self.log)
    }

    /// [`Log::read`], going to disk when it must. The lock is not held meanwhile, so the match goes on.
    pub fn read(&self, cursor: &mut Cursor, emit: &mut dyn FnMut(Item)) -> io::Result<Position> {
        let position = self.log().read(cursor, emit);
        let Position::OnDisk(chunk) = position else { return Ok(position) };
        let entries = Entry::from_lines(&unpacked(&self.spool.read(chunk.extent)?)?);
        self.log().read_chunk(cursor, chunk, &entries, emit);
        Ok(Position::Behind)
    }

    /// Chunks are numbered from 1.
    pub fn chunk(&self, number: u64) -> Option<io::Result<Bytes>> {
        let chunk = *self.log().chunks.get(usize::try_from(number).ok()?.checked_sub(1)?)?;
        Some(self.spool.read(chunk.extent))
    }

    pub fn listing(&self) -> Listing<'_> {
        let log = self.log_counts();
        let count = log.chunk_count();
        Listing { count, chunk_ms: self.chunk_ms, ended: log.ended, has_summary: true, suffix: &self.suffix }
    }

    /// What pages show of it.
    pub fn summary(&self) -> Option<Summary> {
        locked(&self.scorekeeper).summary()
    }

    pub fn summary_lines(&self) -> Bytes {
        self.log_counts().summary()
    }

    pub fn gzipped_archive(&self) -> Bytes {
        let (listing, mut cached) = (self.listing(), locked(&self.gzipped_archive));
        let version = (listing.count, listing.ended);
        cached.take_if(|(made_for, _)| *made_for != version);
        cached.get_or_insert_with(|| (version, gzip(listing.archive().as_bytes()).into())).1.clone()
    }

    pub fn card(&self) -> MatchCard {
        let summary = self.log_counts().summary();
        let so_far = Timeline::read(&[&self.init_json[..], b"\n", &summary].concat()[..]);
        let (key, log) = (&self.key, self.log_counts());
        MatchCard {
            match_id: self.init.match_id.to_string(),
            teams: self.init.teams.each_ref().map(|team| team.name.clone()),
            score: so_far.map_or([0, 0], |timeline| timeline.score_at(f64::MAX)),
            ended: log.ended,
            frames: log.frames,
            newest_t: log.newest_t,
            websocket: format!("/v1/match/{key}"),
            sse: format!("/v1/match/{key}/stream"),
            playlist: format!("/{}", stream_path(key, LIVE)),
            archive: format!("/{}", stream_path(key, ARCHIVE)),
        }
    }
}

pub(super) fn unpacked(bytes: &[u8]) -> io::Result<Bytes> {
    let mut text = Vec::new();
    unpack(bytes)?.read_to_end(&mut text)?;
    Ok(text.into())
}
