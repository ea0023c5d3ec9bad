//! Everything a match has sent, in order.
//!
//! A viewer has no queue: only a [`Cursor`] into this one log. Recent entries are in memory, older ones are
//! read back from the chunks, and events stay in memory while it plays. Joining, resuming and shedding are all
//! the same move: put the cursor somewhere, and it first delivers the events that it has passed over.

mod entry;
mod offload;
mod spool;

use std::collections::VecDeque;

use bytes::Bytes;
use touchline_model::Millis;

pub(crate) use entry::{Entry, Frame};
pub(crate) use spool::{Extent, Spool};

/// Several seconds of play, so that only a viewer who is far behind costs a disk read.
const RECENT_ENTRIES: usize = 256;
/// Bounds one read, and so a viewer's buffer.
const MAX_READ: usize = 64;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cursor {
    next: Seq,
    /// How many events the viewer has.
    pub events: usize,
    /// Frames up to this time are passed over, until a later one comes.
    since: Option<Millis>,
    wants_compact: bool,
    /// The viewer has had every compact frame since a keyframe. Until then frames go as JSON.
    has_keyframe: bool,
}

/// Where a viewer asks to start. The default is the live edge, with every event so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Start {
    pub since: Option<Millis>,
    pub seen: Option<usize>,
}

pub(crate) enum Item<'a> {
    Json { json: &'a [u8], frame_t: Option<Millis>, events: usize },
    Compact(&'a [u8]),
}

pub(crate) enum Position {
    /// There is more to read now.
    Behind,
    /// What comes next is in this chunk: load it and call [`Log::read_chunk`].
    OnDisk(Chunk),
    AtEdge,
    Ended,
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
    last_frame: Option<Seq>,
    last_keyframe: Option<Seq>,
    offloaded: Option<offload::Offloaded>,
    was_used: bool,
}

impl Log {
    pub fn push(&mut self, entry: Entry) {
        if let Some(frame) = &entry.frame {
            self.newest_t = self.newest_t.max(Some(frame.t));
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

    pub fn chunk_count(&self) -> u64 {
        self.offloaded.as_ref().map_or(self.chunks.len(), |offloaded| offloaded.chunk_count) as u64
    }

    /// The milestones, as NDJSON.
    pub fn summary(&self) -> Bytes {
        let lines =
            self.kept.iter().filter(|kept| kept.is_milestone).flat_map(|kept| [&kept.json[..], b"\n"]);
        self.offloaded
            .as_ref()
            .map_or_else(|| lines.collect::<Vec<_>>().concat().into(), |offloaded| offloaded.summary.clone())
    }

    pub fn cursor(&self, start: Start, wants_compact: bool) -> Cursor {
        let mut cursor = Cursor {
            next: 0,
            events: start.seen.unwrap_or(0),
            since: start.since,
            wants_compact,
            has_keyframe: false,
        };
        let Some(since) = start.since else {
            self.skip_to_edge(&mut cursor);
            return cursor;
        };
        let chunk = self.chunks.partition_point(|chunk| chunk.newest_t.is_none_or(|t| t <= since));
        cursor.next = self.chunks.get(chunk).map_or(self.open, |chunk| chunk.first);
        if start.seen.is_none() {
            cursor.events = self.kept.iter().take_while(|kept| kept.t.is_none_or(|t| t <= since)).count();
        }
        cursor
    }

    /// Moves on to the newest frame that the viewer can use. Gives how many frames that passes over.
    pub fn skip_to_edge(&self, cursor: &mut Cursor) -> u64 {
        let keyframe = self.last_keyframe.filter(|&seq| cursor.wants_compact && seq >= self.first_recent());
        let Some(edge) = keyframe.or(self.last_frame).filter(|&edge| edge > cursor.next) else { return 0 };
        let kept_before = |seq| self.kept.partition_point(|kept| kept.seq < seq) as u64;
        let passed = edge - cursor.next - (kept_before(edge) - kept_before(cursor.next));
        (cursor.next, cursor.has_keyframe) = (edge, false);
        passed
    }

    pub fn is_at_edge(&self, cursor: &Cursor) -> bool {
        cursor.next == self.head && cursor.events >= self.kept.len()
    }

    /// Emits the next few entries, and says whether there is more.
    pub fn read(&self, cursor: &mut Cursor, emit: &mut dyn FnMut(Item)) -> Position {
        if !self.read_kept(cursor, cursor.next, emit) {
            return Position::Behind;
        }
        let Some(index) = cursor.next.checked_sub(self.first_recent()) else {
            let begun = &self.chunks[..self.chunks.partition_point(|chunk| chunk.first <= cursor.next)];
            return begun.last().copied().map_or(Position::Ended, Position::OnDisk);
        };
        self.read_entries(cursor, self.recent.range(index as usize..).take(MAX_READ), emit);
        match (cursor.next == self.head, self.ended) {
            (false, _) => Position::Behind,
            (true, false) => Position::AtEdge,
            (true, true) => Position::Ended,
        }
    }

    pub fn read_chunk(
        &self,
        cursor: &mut Cursor,
        chunk: Chunk,
        entries: &[Entry],
        emit: &mut dyn FnMut(Item),
    ) {
        // A chunk holds only JSON, so compact frames start again at the next keyframe.
        cursor.has_keyframe = false;
        self.read_entries(cursor, entries.iter().skip((cursor.next - chunk.first) as usize), emit);
    }

    fn read_entries<'a>(
        &self,
        cursor: &mut Cursor,
        entries: impl Iterator<Item = &'a Entry>,
        emit: &mut dyn FnMut(Item),
    ) {
        for entry in entries {
            let (seq, events) = (cursor.next, cursor.events);
            cursor.next += 1;
            let Some(frame) = &entry.frame else {
                if self.kept.binary_search_by_key(&seq, |kept| kept.seq).is_ok() {
                    self.read_kept(cursor, cursor.next, emit);
                } else if cursor.since.is_none() {
                    emit(Item::Json { json: &entry.json, frame_t: None, events });
                }
                continue;
            };
            cursor.since = cursor.since.filter(|&since| frame.t <= since);
            if cursor.since.is_some() {
                continue;
            }
            cursor.has_keyframe |= cursor.wants_compact && frame.is_keyframe;
            emit(match frame.compact.as_ref().filter(|_| cursor.has_keyframe) {
                Some(compact) => Item::Compact(compact),
                None => Item::Json { json: &entry.json, frame_t: Some(frame.t), events },
            });
        }
    }

    /// Emits the unsent events from before `end`. False if that was too many for one read.
    fn read_kept(&self, cursor: &mut Cursor, end: Seq, emit: &mut dyn FnMut(Item)) -> bool {
        let mut unsent = self.kept.iter().skip(cursor.events).take_while(|kept| kept.seq < end);
        for kept in unsent.by_ref().take(MAX_READ) {
            cursor.events += 1;
            emit(Item::Json { json: &kept.json, frame_t: None, events: cursor.events });
        }
        unsent.next().is_none()
    }

    fn first_recent(&self) -> Seq {
        self.head - self.recent.len() as u64
    }
}
