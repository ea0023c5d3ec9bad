//! The writing end of a match: drops repeats, serialises once, and cuts chunks. It runs on its source's thread.

use std::collections::HashSet;
use std::io;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use bytes::Bytes;
use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, DropGuard};
use touchline_model::{Decoder, MatchInit, Message, Millis, to_json};
use touchline_site::Scorekeeper;
use touchline_wire::compact::Encoder;
use touchline_wire::key::key_of;
use touchline_wire::layout::{gzip, is_in_summary};

use super::claim::{Claim, claim};
use super::served::unpacked;
use super::{Matches, ServedMatch, audio};
use crate::lock::locked;
use crate::log::{Entry, Frame, Spool};
use crate::notice::Notice;

/// Cuts a chunk even if its window is not over, in case a source's clock is stuck.
const MAX_CHUNK_BYTES: usize = 16 << 20;

pub(crate) struct MatchWriter {
    matches: Arc<Matches>,
    pub served: Arc<ServedMatch>,
    /// The latest `match.init`, with the id that the source gave it.
    pub source_init: MatchInit,
    encoder: Encoder,
    open_lines: Vec<u8>,
    /// The end of the open chunk's window.
    window_end: Millis,
    last_push: Instant,
    has_unflushed: bool,
    kept_digests: HashSet<u64>,
    /// Frames up to here went out before a restart or a reconnect.
    resume_after: Option<Millis>,
    /// Dropped with this, which tells the publisher that no more chunks will come.
    _writing: DropGuard,
}

impl MatchWriter {
    /// Begins to serve a match, going on from whatever an earlier run published of it.
    /// A `repeatable` source gives the same chunks every time it is served.
    pub fn open(
        matches: &Arc<Matches>,
        source_init: MatchInit,
        slot: usize,
        repeatable: bool,
    ) -> io::Result<Self> {
        let Claim { init, chunks, chunk_ms, is_checked } =
            matches.context.runtime.block_on(claim(matches, &source_init));
        let run = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let served = Arc::new(ServedMatch {
            key: key_of(&init.match_id),
            init_json: to_json(&init.clone().into()).into(),
            scorekeeper: Scorekeeper::new(&key_of(&init.match_id), &init).into(),
            init,
            slot,
            chunk_ms,
            suffix: if repeatable || is_checked { String::new() } else { format!("?run={run:x}") },
            is_name_checked: is_checked,
            log: Default::default(),
            spool: Spool::new()?,
            published: Default::default(),
            clips: Default::default(),
            writer_gone: CancellationToken::new(),
            grown: watch::Sender::new(()),
            successor: OnceLock::new(),
        });
        let mut writer = Self {
            matches: matches.clone(),
            served: served.clone(),
            source_init,
            encoder: Encoder::default(),
            open_lines: Vec::new(),
            window_end: Millis::MIN,
            last_push: Instant::now(),
            has_unflushed: false,
            kept_digests: HashSet::new(),
            resume_after: None,
            _writing: served.writer_gone.clone().drop_guard(),
        };
        writer.restore(&chunks)?;
        matches.add(&served);
        matches.context.notify(Notice::Opened(served.card()));
        Ok(writer)
    }

    fn restore(&mut self, chunks: &[Bytes]) -> io::Result<()> {
        for chunk in chunks {
            let text = unpacked(chunk)?;
            locked(&self.served.scorekeeper).push_lines(&text);
            for entry in Entry::from_lines(&text) {
                if entry.frame.is_some() {
                    self.served.log().push(entry);
                    continue;
                }
                let mut last = None;
                let lines = [&self.served.init_json[..], b"\n", &entry.json, b"\n"].concat();
                Decoder::default()
                    .feed(&lines, &mut |message| last = Some(message))
                    .map_err(io::Error::other)?;
                let Some(message) = last else { continue };
                if let (Some(voice), Message::Event(event)) = (&self.matches.voice, &message) {
                    self.served.clips.recall(voice, event);
                }
                self.log_other(&message, Bytes::copy_from_slice(&entry.json));
            }
            let extent = self.served.spool.append(chunk)?;
            self.served.log().seal(extent);
        }
        self.expect_repeats();
        Ok(())
    }

    /// The source has reconnected, and may send again what it sent before.
    pub fn expect_repeats(&mut self) {
        self.resume_after = self.served.log().newest_t;
    }

    pub fn is_repeat(&self, message: &Message) -> bool {
        match message {
            Message::Init(init) => **init == self.source_init,
            _ if is_kept(message) => self.kept_digests.contains(&message.identity()),
            _ => self.resume_after.is_some_and(|after| message.t().is_none_or(|t| t <= after)),
        }
    }

    /// Viewers are woken at the next [`flush`](Self::flush), so that one instant's messages share one write.
    pub fn push(&mut self, mut message: Message) -> io::Result<()> {
        if self.is_repeat(&message) {
            return Ok(());
        }
        if let Some(t) = message.t().filter(|&t| t >= self.window_end) {
            self.seal()?;
            self.window_end = (t.div_euclid(self.served.chunk_ms) + 1) * self.served.chunk_ms;
        }
        match (&mut message, &self.matches.voice) {
            (Message::Init(init), _) => {
                self.source_init = (**init).clone();
                init.match_id = self.served.init.match_id.clone();
            }
            (Message::Event(event), Some(voice)) => audio::speak(&self.matches, voice, &self.served, event),
            _ => {}
        }
        locked(&self.served.scorekeeper).push(&message);
        let json = Bytes::from(to_json(&message).into_bytes().into_boxed_slice());
        self.open_lines.extend_from_slice(&json);
        self.open_lines.push(b'\n');
        if let Message::State(state) = &message {
            self.resume_after = None;
            let frame = Frame::new(state.t, self.encoder.encode(state));
            self.served.log().push(Entry { json, frame: Some(frame) });
        } else {
            self.log_other(&message, json);
        }
        self.matches.context.metrics.received.add(1);
        (self.has_unflushed, self.last_push) = (true, Instant::now());
        if self.open_lines.len() > MAX_CHUNK_BYTES { self.seal() } else { Ok(()) }
    }

    fn log_other(&mut self, message: &Message, json: Bytes) {
        if is_kept(message) {
            self.kept_digests.insert(message.identity());
            self.served.log().push_kept(json, message.t(), is_in_summary(message));
        } else {
            self.served.log().push(Entry { json, frame: None });
        }
    }

    pub fn flush(&mut self) {
        if std::mem::take(&mut self.has_unflushed) {
            self.served.grown.send_replace(());
        }
    }

    /// When the open chunk is due, in stream time.
    pub fn open_window_end(&self) -> Option<Millis> {
        (!self.open_lines.is_empty()).then_some(self.window_end)
    }

    /// Gets out the last chunk before a pause, which no later message will push out.
    pub fn seal_if_idle(&mut self) -> io::Result<()> {
        let is_idle = self.last_push.elapsed() > Duration::from_millis(self.served.chunk_ms as u64 * 3 / 2);
        if is_idle { self.seal() } else { Ok(()) }
    }

    pub fn seal(&mut self) -> io::Result<()> {
        if !self.open_lines.is_empty() {
            let extent = self.served.spool.append(&gzip(&self.open_lines))?;
            self.open_lines.clear();
            self.served.log().seal(extent);
            self.has_unflushed = true;
            self.flush();
        }
        Ok(())
    }

    /// Ends the match. If the server is stopping it is only left, so that a restart can go on with it.
    pub fn finish(mut self, successor: Option<&Self>) {
        if let Err(error) = self.seal() {
            self.matches.context.warn(format!("the last chunk of {} is lost: {error}", self.served.key));
        }
        locked(&self.served.scorekeeper).stop();
        if let Some(successor) = successor {
            _ = self.served.successor.set(successor.served.clone());
        }
        if !self.matches.context.is_stopping() {
            self.served.log().end();
            self.served.grown.send_replace(());
            self.matches.context.notify(Notice::Ended(self.served.card()));
        }
    }
}

/// Events and roster changes. Other unknown types may be as frequent as frames, and are shed like them.
fn is_kept(message: &Message) -> bool {
    matches!(message, Message::Init(_)) || message.type_name().starts_with("event.")
}
