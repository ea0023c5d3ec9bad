//! Reading a log. A viewer has no queue, only a [`Cursor`].
//!
//! Joining, resuming and shedding are all the same move: put the cursor somewhere, and it first delivers the events
//! that it has passed over.

use touchline_model::Millis;
use touchline_wire::compact::Version;

use super::{Chunk, Entry, Log, Seq};

/// Bounds one read, and so a viewer's buffer.
const MAX_READ: usize = 64;
/// A frame this far behind the newest shows that the source's clock has gone back.
const STEP_BACK_MS: Millis = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cursor {
    next: Seq,
    /// How many events the viewer has.
    pub events: usize,
    /// Frames up to this time are passed over, until a later one comes.
    since: Option<Millis>,
    compact: Option<Version>,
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
    /// Nothing more will come, though the match is not over.
    Failed(String),
}

impl Log {
    pub fn cursor(&self, mut start: Start, compact: Option<Version>) -> Cursor {
        // This viewer saw frames from before the clock went back, and would wait for that time to come again.
        if start.since <= self.newest_t
            && start.since > self.last_frame_t.map(|t| t.saturating_add(STEP_BACK_MS))
        {
            start.since = Some(Millis::MIN);
        }
        let mut cursor = Cursor {
            next: 0,
            events: start.seen.unwrap_or(0),
            since: start.since,
            compact,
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
        let keyframe =
            self.last_keyframe.filter(|&seq| cursor.compact.is_some() && seq >= self.first_recent());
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
            let unreadable =
                || Position::Failed("the server cannot read the match back from its disk".to_owned());
            return begun.last().copied().map_or_else(unreadable, Position::OnDisk);
        };
        self.read_entries(cursor, self.recent.range(index as usize..).take(MAX_READ), emit);
        match &self.failure {
            _ if cursor.next < self.head => Position::Behind,
            Some(reason) => Position::Failed(reason.clone()),
            None if self.ended => Position::Ended,
            None => Position::AtEdge,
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
            cursor.has_keyframe |= cursor.compact.is_some() && frame.is_keyframe;
            let version = cursor.compact.filter(|_| cursor.has_keyframe);
            emit(match version.and_then(|version| frame.compact(version)) {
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
