//! Everything a match has sent, in order.
//!
//! Recent entries are in memory, older ones are read back from the chunks, and events stay in memory during play.

mod cursor;
mod entry;
mod offload;
mod spool;

use std::collections::VecDeque;

use bytes::Bytes;
use touchline_model::Millis;

pub(crate) use cursor::{Cursor, Item, Position, Start};
pub(crate) use entry::{Entry, Frame};
pub(crate) use spool::{Extent, Spool, SpoolSpace};

/// Several seconds of play, so that only a viewer who is far behind costs a disk read.
const RECENT_ENTRIES: usize = 256;

/// A place in the log, counted from 0.
pub(crate) type Seq = u64;

/// An event or a roster change: kept in memory, and never skipped for a slow viewer.
pub(crate) struct Kept {
    seq: Seq,
    pub t: Option<Millis>,
    pub json: Bytes,
    /// It changes the score, the period, the cards or the line-up.
    pub is_milestone: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Chunk {
    pub extent: Extent,
    pub first: Seq,
    newest_t: Option<Millis>,
}

#[derive(Default)]
pub(crate) struct Log {
    recent: VecDeque<Entry>,
    head: Seq,
    /// Entries from here on are in no chunk yet.
    open: Seq,
    pub kept: Vec<Kept>,
    pub chunks: Vec<Chunk>,
    pub newest_t: Option<Millis>,
    pub frames: u64,
    pub ended: bool,
    /// Why the match stopped short of its end.
    pub failure: Option<String>,
    /// NDJSON that the summary has beside its events.
    pub implied_milestones: Bytes,
    pub last_frame_t: Option<Millis>,
    last_frame: Option<Seq>,
    last_keyframe: Option<Seq>,
    offloaded: Option<offload::Offloaded>,
    was_used: bool,
}

impl Log {
    pub fn push(&mut self, entry: Entry) {
        if let Some(frame) = &entry.frame {
            self.newest_t = self.newest_t.max(Some(frame.t));
            self.last_frame_t = Some(frame.t);
            self.frames += 1;
            self.last_frame = Some(self.head);
            self.last_keyframe = frame.is_keyframe.then_some(self.head).or(self.last_keyframe);
        }
        self.recent.push_back(entry);
        self.head += 1;
    }

    pub fn push_kept(&mut self, json: Bytes, t: Option<Millis>, is_milestone: bool) {
        self.kept.push(Kept { seq: self.head, t, json: json.clone(), is_milestone });
        self.push(Entry { json, frame: None });
    }

    /// Says that everything pushed so far is now in a chunk.
    pub fn seal(&mut self, extent: Extent) {
        self.chunks.push(Chunk { extent, first: self.open, newest_t: self.newest_t });
        self.open = self.head;
        self.recent.drain(..self.recent.len().saturating_sub(RECENT_ENTRIES));
    }

    pub fn end(&mut self) {
        self.ended = true;
    }

    /// Whether nothing more will be written.
    pub fn is_closed(&self) -> bool {
        self.ended || self.failure.is_some()
    }

    pub fn chunk_count(&self) -> u64 {
        self.offloaded.as_ref().map_or(self.chunks.len(), |offloaded| offloaded.chunk_count) as u64
    }

    /// The milestones, as NDJSON.
    pub fn summary(&self) -> Bytes {
        let lines =
            self.kept.iter().filter(|kept| kept.is_milestone).flat_map(|kept| [&kept.json[..], b"\n"]);
        let lines = lines.chain([&self.implied_milestones[..]]);
        self.offloaded
            .as_ref()
            .map_or_else(|| lines.collect::<Vec<_>>().concat().into(), |offloaded| offloaded.summary.clone())
    }
}
