//! A source of messages on its own thread, behind a bounded queue.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TryRecvError};
use std::time::{Duration, Instant};

use tokio::sync::watch;
use touchline_model::{Message, Millis};

use crate::choice::Choice;
use crate::{Assets, BoxedError, Brander, BrandingFile, FeedError, FeedOptions, Link, Location, Update};

const QUEUED_UPDATES: usize = 32;
const BATCH_MESSAGES: usize = 256;
/// A source slower than this hands over each message as it comes.
const BATCH_WAIT: Duration = Duration::from_millis(5);

/// The receiving end. Iterating blocks; dropping it stops the source.
pub struct Feed {
    updates: Receiver<Update>,
    wanted: watch::Sender<Option<Millis>>,
    finished: bool,
    location: Option<Location>,
    choice: Option<Choice>,
    brander: Option<Brander>,
}

/// The sending end of [`Feed::spawn`].
#[derive(Clone)]
pub struct FeedSender {
    updates: Arc<SyncSender<Update>>,
    wanted: watch::Receiver<Option<Millis>>,
}

impl Feed {
    pub fn open(location: Location, options: FeedOptions) -> Self {
        let to_read = location.clone();
        let feed = Self::spawn(move |sender| {
            if let Err(error) = crate::open::read(&to_read, options, &sender) {
                sender.send(Update::Failed(error));
            }
        });
        Self { location: Some(location), ..feed }
    }

    /// Of a source with several matches, gives only the first whose id, or place from 1, is `id_or_number`.
    /// A live source ends when that match does.
    pub fn only_match(self, id_or_number: String) -> Self {
        Self { choice: Some(Choice::new(id_or_number)), ..self }
    }

    /// Puts a club's look on every match that comes.
    pub fn branded(self, branding: Arc<BrandingFile>) -> Self {
        Self { brander: Some(Brander::new(branding)), ..self }
    }

    /// What the stream may refer to on its own server, in its own folder or in its branding. `None` unless it was
    /// [opened](Self::open) or [branded](Self::branded).
    pub fn own_assets(&self) -> Option<Assets> {
        let branding = self.brander.as_ref().map(|brander| brander.branding.clone());
        let location = self.location.as_ref().or(branding.as_ref().map(|_| &Location::Stdin))?;
        Some(Assets::new(location, false).with_branding(branding))
    }

    /// A recorded source. The first error ends it.
    pub fn from_messages(
        messages: impl Iterator<Item = Result<Message, BoxedError>> + Send + 'static,
    ) -> Self {
        Self::spawn(move |sender| {
            sender.send(Update::Link(Link::Recorded));
            sender.send_all(messages);
        })
    }

    /// Runs `source` on a new thread. `Ended` follows when it returns, unless it sent that or `Failed` itself.
    pub fn spawn(source: impl FnOnce(FeedSender) + Send + 'static) -> Self {
        let (updates_in, updates) = mpsc::sync_channel(QUEUED_UPDATES);
        let (wanted, wanted_out) = watch::channel(None);
        let sender = FeedSender { updates: Arc::new(updates_in), wanted: wanted_out };
        let last_word = sender.clone();
        let started = std::thread::Builder::new().name("feed".to_owned()).spawn({
            let last_word = last_word.clone();
            move || {
                source(sender);
                last_word.send(Update::Ended);
            }
        });
        if let Err(error) = started {
            last_word.send(Update::Failed(FeedError::Source(error.into())));
        }
        Self { updates, wanted, finished: false, location: None, choice: None, brander: None }
    }

    pub fn try_next(&mut self) -> Option<Update> {
        self.receive(|updates| updates.try_recv().map_err(|error| error == TryRecvError::Disconnected))
    }

    /// `None` if nothing came in time, or at once if the feed [is finished](Self::is_finished).
    pub fn next_timeout(&mut self, timeout: Duration) -> Option<Update> {
        let began = Instant::now();
        self.receive(|updates| {
            updates
                .recv_timeout(timeout.saturating_sub(began.elapsed()))
                .map_err(|error| error == RecvTimeoutError::Disconnected)
        })
    }

    /// Whether `Ended` or `Failed` has been taken.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// A hint: fetch an archive's chunks near `t` first.
    pub fn want(&self, t: Millis) {
        self.wanted.send_replace(Some(t));
    }

    /// `take` fails with whether the sender is gone.
    fn receive(&mut self, take: impl Fn(&Receiver<Update>) -> Result<Update, bool>) -> Option<Update> {
        if self.finished {
            return None;
        }
        let mut update = loop {
            let update = match &self.choice {
                Some(choice) if choice.is_over() => Update::Ended,
                _ => match take(&self.updates) {
                    Ok(update) => update,
                    Err(true) => Update::Failed(FeedError::Source("the source stopped unexpectedly".into())),
                    Err(false) => return None,
                },
            };
            let Some(choice) = &mut self.choice else { break update };
            if let Some(update) = choice.apply(update) {
                break update;
            }
        };
        if let (Some(brander), Update::Messages(messages)) = (&mut self.brander, &mut update) {
            messages.iter_mut().for_each(|message| brander.apply(message));
        }
        self.finished = matches!(update, Update::Ended | Update::Failed(_));
        Some(update)
    }
}

impl Iterator for Feed {
    type Item = Update;

    fn next(&mut self) -> Option<Update> {
        self.receive(|updates| updates.recv().map_err(|_| true))
    }
}

impl FeedSender {
    /// Waits for room in the queue. False once the [`Feed`] is gone, when the source should stop.
    pub fn send(&self, update: Update) -> bool {
        self.updates.send(update).is_ok()
    }

    /// Sends messages in batches, and `Failed` at the first error. False if it stopped early.
    pub fn send_all(&self, messages: impl Iterator<Item = Result<Message, BoxedError>>) -> bool {
        let mut batch = Vec::new();
        let mut last_sent = Instant::now();
        for message in messages {
            match message {
                Ok(message) => batch.push(message),
                Err(error) => {
                    self.send_messages(batch);
                    self.send(Update::Failed(error.into()));
                    return false;
                }
            }
            if batch.len() >= BATCH_MESSAGES || last_sent.elapsed() >= BATCH_WAIT {
                if !self.send_messages(std::mem::take(&mut batch)) {
                    return false;
                }
                last_sent = Instant::now();
            }
        }
        self.send_messages(batch)
    }

    pub fn is_closed(&self) -> bool {
        self.wanted.has_changed().is_err()
    }

    /// The latest [`Feed::want`].
    pub fn wanted(&self) -> Option<Millis> {
        *self.wanted.borrow()
    }

    /// Also tells when the [`Feed`] is dropped.
    pub(crate) fn watch_wanted(&self) -> watch::Receiver<Option<Millis>> {
        self.wanted.clone()
    }

    fn send_messages(&self, messages: Vec<Message>) -> bool {
        if messages.is_empty() { !self.is_closed() } else { self.send(Update::Messages(messages)) }
    }
}
