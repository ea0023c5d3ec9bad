//! One match on the air, as its viewers see it.

use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use bytes::Bytes;
use tokio::sync::watch;
use touchline_client::layout::Listing;
use touchline_model::{MatchInit, Millis, unpack};

use crate::locked;
use crate::log::{Cursor, Entry, Item, Log, Position, Spool};
use crate::metrics::Count;
use crate::speech::Clips;
use crate::viewers::Stands;

pub(crate) struct Channel {
    /// The match id, made safe for a path.
    pub key: String,
    pub init: MatchInit,
    pub init_json: Bytes,
    /// Which source it came from. The lowest is the server's first match.
    pub slot: usize,
    pub chunk_ms: Millis,
    /// See [`Listing::suffix`].
    pub suffix: String,
    pub log: Mutex<Log>,
    pub spool: Spool,
    /// How many chunks are in the store.
    pub published: Count,
    pub clips: Clips,
    pub stands: Stands,
    /// Marked whenever the log has grown.
    pub grown: watch::Sender<()>,
    /// The match that the same source went on to. Set before this one ends.
    pub successor: OnceLock<Arc<Channel>>,
}

impl Channel {
    pub fn log(&self) -> MutexGuard<'_, Log> {
        let mut log = self.glance();
        // If the disk has failed, the match reads as empty until it recovers.
        _ = log.take_down(&self.spool);
        log
    }

    /// The log's counts and summary, without fetching the rest of a finished one from disk.
    pub fn glance(&self) -> MutexGuard<'_, Log> {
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
        let log = self.glance();
        let count = log.chunk_count();
        Listing { count, chunk_ms: self.chunk_ms, ended: log.ended, has_summary: true, suffix: &self.suffix }
    }
}

pub(crate) fn unpacked(bytes: &[u8]) -> io::Result<Bytes> {
    let mut text = Vec::new();
    unpack(bytes)?.read_to_end(&mut text)?;
    Ok(text.into())
}
