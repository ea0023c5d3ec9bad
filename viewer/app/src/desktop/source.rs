//! Opens and records a source on a thread of its own, so that a hidden or busy window holds up neither.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use touchline_client::{Feed, FeedError, Recorder, Update};
use touchline_model::Millis;
use touchline_player::Source;

use super::{Opener, Wake};

const POLL: Duration = Duration::from_millis(50);
/// About 20 MB, or five minutes of a live match.
const MAX_QUEUED_MESSAGES: usize = 8192;

#[derive(Default)]
struct Inbox {
    updates: VecDeque<Update>,
    messages: usize,
    warnings: VecDeque<String>,
    wanted: Option<Millis>,
    is_closed: bool,
}

#[derive(Clone, Default)]
struct Shared(Arc<(Mutex<Inbox>, Condvar)>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Inbox> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for room.
    fn send(&self, update: Update, wake: &Wake) {
        let is_full = |inbox: &mut Inbox| inbox.messages >= MAX_QUEUED_MESSAGES && !inbox.is_closed;
        let mut inbox = self.0.1.wait_while(self.lock(), is_full).unwrap_or_else(PoisonError::into_inner);
        inbox.messages += size_of_update(&update);
        inbox.updates.push_back(update);
        if let (1, Some(wake)) = (inbox.updates.len(), wake.get()) {
            drop(inbox);
            wake();
        }
    }
}

fn size_of_update(update: &Update) -> usize {
    if let Update::Messages(messages) = update { messages.len() } else { 1 }
}

/// Dropping it stops the source and finishes any recording.
pub struct ThreadSource {
    shared: Shared,
    /// Kept only while recording, since a source may take a while to notice that it is not wanted.
    recording: Option<JoinHandle<()>>,
}

impl ThreadSource {
    pub fn start(opener: Opener, sources: Vec<String>, record: Option<PathBuf>, wake: Wake) -> Self {
        let (shared, is_recording) = (Shared::default(), record.is_some());
        let inbox = shared.clone();
        let thread = std::thread::spawn(move || match opener(&sources) {
            Ok(feed) => receive(feed, &inbox, record, &wake),
            Err(reason) => inbox.send(Update::Failed(FeedError::Source(reason.into())), &wake),
        });
        Self { shared, recording: is_recording.then_some(thread) }
    }
}

impl Source for ThreadSource {
    fn poll(&mut self) -> Option<Update> {
        let mut inbox = self.shared.lock();
        let update = inbox.updates.pop_front()?;
        inbox.messages -= size_of_update(&update);
        self.shared.0.1.notify_one();
        Some(update)
    }

    fn want(&mut self, t: Millis) {
        self.shared.lock().wanted = Some(t);
    }

    fn take_warning(&mut self) -> Option<String> {
        self.shared.lock().warnings.pop_front()
    }
}

impl Drop for ThreadSource {
    fn drop(&mut self) {
        self.shared.lock().is_closed = true;
        self.shared.0.1.notify_one();
        if let Some(thread) = self.recording.take() {
            _ = thread.join();
        }
        self.shared.lock().warnings.drain(..).for_each(|warning| tracing::warn!("{warning}"));
    }
}

fn receive(mut feed: Feed, shared: &Shared, mut record: Option<PathBuf>, wake: &Wake) {
    let warn = |error| shared.lock().warnings.push_back(format!("the recording stopped: {error}"));
    let mut recorder = None;
    while !feed.is_finished() && !shared.lock().is_closed {
        if let Some(t) = shared.lock().wanted.take() {
            feed.want(t);
        }
        let Some(update) = feed.next_timeout(POLL) else { continue };
        if let Update::Messages(messages) = &update {
            // Not before, or a mistyped URL would leave an empty recording.
            if let Some(path) = record.take() {
                recorder = Recorder::create(&path)
                    .map(|file| file.with_speech_from(feed.own_assets()))
                    .map_err(warn)
                    .ok();
            }
            if let Some(Err(error)) = recorder.as_mut().map(|file| file.write(messages)) {
                warn(error);
                recorder = None;
            }
        }
        shared.send(update, wake);
    }
    if let Some(Err(error)) = recorder.map(Recorder::finish) {
        warn(error);
    }
}
