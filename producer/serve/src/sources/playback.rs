//! Plays one source, on its own thread: a replay at its own pace, a live one as it comes.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use tokio::sync::{oneshot, watch};
use touchline_client::{BoxedError, Feed, Link, Location, Update};
use touchline_model::{Message, Millis};
use touchline_wire::order::{StrayFilter, TwoPassSorter};

use super::pace::Pace;
use super::{POLL, Reopen, Source, SourceKind, WarnOnce};
use crate::context::Context;
use crate::matches::{MatchSource, MatchWriter, Matches, begins_another_match};
use crate::notice::Notice;

const LOOPED_RUNS_KEPT: usize = 4;

/// Says once whether the source has come up.
type Ready = oneshot::Sender<Result<(), BoxedError>>;

/// Returns when the source ends or the server stops. Play begins once `started` is true.
pub(crate) fn play(
    matches: &Arc<Matches>,
    source: Source,
    location: Option<Location>,
    slot: usize,
    ready: Ready,
    started: watch::Receiver<bool>,
) {
    let context = &matches.context;
    let Source { name, kind, feed, reopen } = source;
    let mut playback = Playback {
        matches,
        context,
        started,
        name: &name,
        kind,
        reopen,
        location,
        slot,
        ready: Some(ready),
        writer: None,
        pace: Pace::new(context.config.speed),
        is_live: false,
        is_new_run: false,
        warned: WarnOnce::default(),
    };
    let result = playback.play_all(feed);
    if let Some(writer) = playback.writer {
        if result.is_ok() || playback.is_new_run { writer.finish(None) } else { writer.fail() }
    }
    let unreported = match playback.ready {
        Some(ready) if !context.is_stopping() => {
            ready.send(result.and(Err(format!("{name} ended before its match.init came").into()))).err()
        }
        _ => Some(result),
    };
    if let Some(Err(error)) = unreported {
        context.notify(Notice::SourceFailed(error.to_string()));
    }
}

struct Playback<'a> {
    matches: &'a Arc<Matches>,
    context: &'a Context,
    started: watch::Receiver<bool>,
    name: &'a str,
    kind: SourceKind,
    reopen: Box<Reopen>,
    location: Option<Location>,
    slot: usize,
    ready: Option<Ready>,
    writer: Option<MatchWriter>,
    pace: Pace,
    is_live: bool,
    /// The next `match.init` starts a match, even with the same id.
    is_new_run: bool,
    warned: WarnOnce,
}

impl Playback<'_> {
    fn play_all(&mut self, mut feed: Feed) -> Result<(), BoxedError> {
        let mut order = None;
        if self.kind == SourceKind::Stored {
            (feed, order) = self.prescan(feed)?;
        }
        loop {
            let began = Instant::now();
            self.play(feed, order.clone())?;
            let loops = self.context.config.repeat && !self.is_live && self.kind != SourceKind::Pipe;
            if !loops || self.context.is_stopping() || self.writer.is_none() {
                return Ok(());
            }
            // Otherwise a replay of one frame would start thousands of matches a second.
            self.sleep_until(began + POLL);
            self.matches.retire(self.slot, LOOPED_RUNS_KEPT - 1);
            self.is_new_run = true;
            feed = (self.reopen)()?;
        }
    }

    /// Reads a replay through once. Gives the feed to play, and for a replay its order.
    fn prescan(&mut self, mut feed: Feed) -> Result<(Feed, Option<TwoPassSorter>), BoxedError> {
        let mut order = TwoPassSorter::default();
        let mut is_unread = true;
        while !feed.is_finished() && !self.is_live && !self.context.is_stopping() {
            for message in self.next(&mut feed)? {
                is_unread = false;
                order.scan(message);
            }
        }
        let feed = if is_unread { feed } else { (self.reopen)()? };
        order.rewind();
        Ok((feed, (!self.is_live).then_some(order)))
    }

    fn play(&mut self, mut feed: Feed, mut order: Option<TwoPassSorter>) -> Result<(), BoxedError> {
        let (mut strays, mut result) = (StrayFilter::default(), Ok(()));
        while !feed.is_finished() && !self.context.is_stopping() {
            let asked = Instant::now();
            let mut batch = self.next(&mut feed).unwrap_or_else(|error| {
                result = Err(error);
                Vec::new()
            });
            if let Some(order) = &mut order {
                batch.drain(..).for_each(|message| order.push(message));
                batch.extend(std::iter::from_fn(|| order.pop(feed.is_finished())));
            }
            let mut passed = Vec::with_capacity(batch.len());
            // A replay must come out the same however long it takes to read.
            if !self.is_repeatable() {
                strays.handle_wait(asked.elapsed(), &mut passed);
            }
            batch.into_iter().for_each(|message| strays.handle_message(message, &mut passed));
            if feed.is_finished() {
                strays.finish(&mut passed);
            }
            self.warned.report(self.context, self.name, &strays.take_warnings());
            self.send_batch(passed)
                .map_err(|error| format!("cannot keep the chunks of {}: {error}", self.name))?;
        }
        result
    }

    /// The next messages, if any come soon.
    fn next(&mut self, feed: &mut Feed) -> Result<Vec<Message>, BoxedError> {
        match feed.next_timeout(POLL) {
            Some(Update::Messages(batch)) => return Ok(batch),
            Some(Update::Failed(error)) => return Err(error.into()),
            Some(Update::Warnings(warnings)) => self.warned.report(self.context, self.name, &warnings),
            Some(Update::Link(Link::Live { .. })) => self.is_live = true,
            Some(Update::Link(Link::Reconnecting { reason })) => {
                self.context.warn(format!("reconnecting to {}: {reason}", self.name));
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    fn send_batch(&mut self, batch: Vec<Message>) -> io::Result<()> {
        batch.into_iter().try_for_each(|message| self.send(message))?;
        let is_repeatable = self.is_repeatable();
        let Some(writer) = &mut self.writer else { return Ok(()) };
        writer.flush();
        // Cutting by the wall clock would give a replay other chunks on another day.
        if is_repeatable { Ok(()) } else { writer.seal_if_overdue() }
    }

    fn send(&mut self, message: Message) -> io::Result<()> {
        if let Message::Init(init) = &message {
            // A file has been sorted as one match for each id, as every reader takes it.
            let is_file = self.kind == SourceKind::Stored && !self.is_live;
            let goes_on = self.writer.as_ref().map(|writer| &writer.source_init).is_some_and(|current| {
                if is_file { current.match_id == init.match_id } else { !begins_another_match(current, init) }
            });
            if std::mem::take(&mut self.is_new_run) || !goes_on {
                let (slot, location) = (self.slot, self.location.clone());
                let source = MatchSource { slot, is_repeatable: self.is_repeatable(), location };
                let next = MatchWriter::open(self.matches, (**init).clone(), source)?;
                if let Some(previous) = self.writer.take() {
                    previous.finish(Some(&next));
                }
                self.writer = Some(next);
                self.pace = Pace::new(self.context.config.speed);
                self.wait_for_start();
                return Ok(());
            }
        }
        let Some(mut writer) = self.writer.take() else { return Ok(()) };
        let mut result = Ok(());
        if let Some(t) = message.t().filter(|_| !self.is_live && !writer.is_repeat(&message)) {
            if matches!(message, Message::State(_)) {
                self.pace.note_frame(t, Instant::now());
            }
            result = self.wait_for(t, &mut writer);
        }
        if !self.context.is_stopping() {
            result = result.and_then(|()| writer.push(message));
        }
        self.writer = Some(writer);
        result
    }

    fn wait_for(&self, t: Millis, writer: &mut MatchWriter) -> io::Result<()> {
        let Some(due) = self.pace.due(t) else { return Ok(()) };
        if due > Instant::now() {
            writer.flush();
            if let Some(end) = writer.chunk_due_at().filter(|&end| end < t).and_then(|end| self.pace.due(end))
            {
                self.sleep_until(end);
                writer.seal()?;
            }
            self.sleep_until(due);
        }
        self.context.metrics.pacing_late_micros.set(due.elapsed().as_micros() as u64);
        Ok(())
    }

    fn wait_for_start(&mut self) {
        if let Some(ready) = self.ready.take() {
            _ = ready.send(Ok(()));
        }
        _ = self.context.runtime.block_on(self.started.wait_for(|started| *started));
    }

    fn sleep_until(&self, due: Instant) {
        while !self.context.is_stopping()
            && let Some(wait) = due.checked_duration_since(Instant::now())
        {
            std::thread::sleep(wait.min(POLL));
        }
    }

    fn is_repeatable(&self) -> bool {
        !self.is_live && self.kind != SourceKind::Pipe
    }
}
