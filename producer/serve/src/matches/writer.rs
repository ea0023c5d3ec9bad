//! The writing end of a match: drops repeats, serialises once, and cuts chunks. It runs on its source's thread.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use tokio_util::sync::DropGuard;
use touchline_model::{Decoder, EventKind, MatchInit, Message, Millis, to_json};
use touchline_wire::compact::{Encoder, Version};
use touchline_wire::layout::{gzip, is_in_summary};

use super::claim::claim;
use super::open_chunk::OpenChunk;
use super::periods::ImpliedPeriods;
use super::repeats::{Repeats, is_kept};
use super::served::unpacked;
use super::{MatchSource, Matches, ServedMatch, audio};
use crate::lock::locked;
use crate::log::{Entry, Frame, Spool};
use crate::notice::Notice;

pub(crate) struct MatchWriter {
    matches: Arc<Matches>,
    pub served: Arc<ServedMatch>,
    /// The latest `match.init`, with the id that the source gave it.
    pub source_init: MatchInit,
    pub has_match_end: bool,
    /// One for each version, watched or not, so that any joiner can start at the latest keyframe.
    encoders: Vec<Encoder>,
    chunk: OpenChunk,
    repeats: Repeats,
    periods: ImpliedPeriods,
    has_unflushed: bool,
    /// Dropped with this, which tells the publisher that no more chunks will come.
    _writing: DropGuard,
}

impl MatchWriter {
    /// Begins to serve a match, going on from whatever an earlier run published of it.
    pub fn open(matches: &Arc<Matches>, source_init: MatchInit, source: MatchSource) -> io::Result<Self> {
        let claim = matches.context.runtime.block_on(claim(matches, &source_init));
        let served = Arc::new(ServedMatch::new(&claim, source, Spool::new(matches.spool_space.clone())));
        let mut writer = Self {
            matches: matches.clone(),
            served: served.clone(),
            source_init,
            has_match_end: false,
            encoders: Version::ALL.iter().copied().map(Encoder::new).collect(),
            chunk: OpenChunk::new(served.chunk_ms, served.source.is_repeatable),
            repeats: Repeats::default(),
            periods: ImpliedPeriods::default(),
            has_unflushed: false,
            _writing: served.writer_gone.clone().drop_guard(),
        };
        writer.restore(&claim.chunks)?;
        audio::attach_pictures(matches, &served, &served.init);
        audio::attach_pictures(matches, &served, &writer.source_init);
        matches.add(&served);
        matches.context.notify(Notice::Opened(served.card()));
        Ok(writer)
    }

    fn restore(&mut self, chunks: &[Bytes]) -> io::Result<()> {
        let (mut decoder, mut decoded) = (Decoder::default(), Vec::new());
        decoder.set_live();
        decoder.feed_part(&self.served.init_json, &mut Vec::new()).map_err(io::Error::other)?;
        for chunk in chunks {
            for entry in Entry::from_lines(&unpacked(chunk)?) {
                decoder.feed_part(&entry.json, &mut decoded).map_err(io::Error::other)?;
                // A copy, so that a kept event does not keep its whole chunk in memory.
                let entry = Entry { json: Bytes::copy_from_slice(&entry.json), ..entry };
                match decoded.pop() {
                    Some(message) => {
                        if let Message::Event(event) = &message {
                            self.served.clips.restore(event);
                        }
                        self.append(&message, entry);
                    }
                    // Cursors count a chunk's lines, so each needs its entry.
                    None => self.served.log().push(Entry { frame: None, ..entry }),
                }
            }
            let extent = self.served.spool.append(chunk)?;
            self.served.log().seal(extent);
        }
        self.expect_repeats();
        Ok(())
    }

    /// The source has reconnected, and may send again what it sent before.
    pub fn expect_repeats(&mut self) {
        self.repeats.expect();
    }

    pub fn is_repeat(&self, message: &Message) -> bool {
        match message {
            Message::Init(init) => **init == self.source_init,
            _ => self.repeats.contains(message),
        }
    }

    /// Viewers are woken at the next [`flush`](Self::flush), so that one instant's messages share one write.
    pub fn push(&mut self, mut message: Message) -> io::Result<()> {
        if self.is_repeat(&message) {
            return Ok(());
        }
        if self.chunk.advance_to(&message) {
            self.seal()?;
        }
        let mut frame = None;
        match &mut message {
            Message::Init(init) => {
                self.source_init = (**init).clone();
                init.match_id = self.served.init.match_id.clone();
                audio::attach_pictures(&self.matches, &self.served, init);
            }
            Message::State(state) => {
                frame = Some(Frame::new(state.t, |version| self.encoders[version as usize].encode(state)));
            }
            Message::Event(event) => audio::attach(&self.matches, &self.served, event),
            Message::Other(_) => {}
        }
        let json = Bytes::from(to_json(&message).into_bytes().into_boxed_slice());
        self.chunk.push(&json);
        self.append(&message, Entry { json, frame });
        self.matches.context.metrics.received.add(1);
        self.has_unflushed = true;
        Ok(())
    }

    fn append(&mut self, message: &Message, entry: Entry) {
        self.repeats.note(message);
        locked(&self.served.scorekeeper).push(message);
        self.has_match_end |= matches!(message, Message::Event(event) if event.kind == EventKind::MatchEnd);
        let mut log = self.served.log();
        if self.periods.note(message) {
            log.implied_milestones = self.periods.lines(false);
        }
        if is_kept(message) {
            log.push_kept(entry.json, message.t(), is_in_summary(message))
        } else {
            log.push(entry)
        }
    }

    pub fn flush(&mut self) {
        if std::mem::take(&mut self.has_unflushed) {
            self.served.grown.send_replace(());
        }
    }

    /// When the open chunk is due, in stream time.
    pub fn chunk_due_at(&self) -> Option<Millis> {
        self.chunk.due_at()
    }

    /// Cuts a chunk by the wall clock, so that playlists move on whatever the source's clock does.
    pub fn seal_if_overdue(&mut self) -> io::Result<()> {
        if self.chunk.expire(self.matches.context.config.speed.min(1.0)) { self.seal() } else { Ok(()) }
    }

    pub fn seal(&mut self) -> io::Result<()> {
        if !self.chunk.lines().is_empty() {
            let extent = self.served.spool.append(&gzip(self.chunk.lines()))?;
            self.chunk.clear();
            self.served.log().seal(extent);
            self.has_unflushed = true;
            self.flush();
        }
        Ok(())
    }

    /// Ends the match. If the server is stopping it is only left, so that a restart can go on with it.
    pub fn finish(mut self, successor: Option<&Self>) {
        if let Err(error) = self.seal() {
            self.matches.context.warn(format!("cannot keep the last chunk of {}: {error}", self.served.key));
            return self.close_as_failed();
        }
        locked(&self.served.scorekeeper).stop();
        if let Some(successor) = successor {
            _ = self.served.successor.set(successor.served.clone());
        }
        if !self.matches.context.is_stopping() {
            let mut log = self.served.log();
            log.implied_milestones = self.periods.lines(true);
            log.end();
            drop(log);
            self.served.grown.send_replace(());
            self.matches.context.notify(Notice::Ended(self.served.card()));
        }
    }

    /// Stops the match without ending it, unless it is over: nobody must take part of a match for the whole.
    pub fn fail(mut self) {
        if self.has_match_end {
            return self.finish(None);
        }
        _ = self.seal();
        self.close_as_failed();
    }

    fn close_as_failed(self) {
        locked(&self.served.scorekeeper).stop();
        // Viewers are not told the cause, which may name a private path or URL.
        self.served.log().failure = Some("the match was cut short by a fault on the server".to_owned());
        self.served.grown.send_replace(());
    }
}
