//! A source of messages on its own thread, behind a bounded queue.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TryRecvError};
use std::time::{Duration, Instant};

use tokio::sync::watch;
use touchline_model::{Message, Millis, Strictness, Warnings};

use crate::{BoxedError, FeedError, Location};

const QUEUED_UPDATES: usize = 32;
const BATCH_MESSAGES: usize = 256;
/// A source slower than this hands over each message as it comes.
const BATCH_WAIT: Duration = Duration::from_millis(5);

/// What a [`Feed`] reports. `Ended` or `Failed` always comes, and comes last.
#[derive(Debug)]
#[non_exhaustive]
pub enum Update {
    /// `match.init` is always first. History may come in any order, and never holds transport chatter.
    Messages(Vec<Message>),
    Warnings(Warnings),
    /// How much of a finite source has been read, from 0 to 1.
    Progress(f32),
    Link(Link),
    Ended,
    Failed(FeedError),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    Connecting,
    /// Finite: play it from its start. A pipe starts so, and turns `Live` if it keeps real-time pace.
    Recorded,
    /// `chunk_secs` is how much arrives at once, on a playlist.
    Live {
        chunk_secs: Option<f32>,
    },
    Reconnecting {
        reason: String,
    },
}

#[derive(Clone, Debug, derive_setters::Setters)]
#[setters(prefix = "with_")]
#[non_exhaustive]
pub struct FeedOptions {
    pub strictness: Strictness,
    /// How long a lost link is retried before the feed fails. `None` retries for ever, as a viewer should.
    pub give_up_after: Option<Duration>,
    /// On joining a live match, also fetch what came before, so that it can be rewound to kick-off.
    pub history: bool,
    /// Deliver history oldest first and before anything live, for writing a file or relaying.
    /// Otherwise the live edge, and then whatever [`Feed::want`] asks for, comes first.
    pub in_order: bool,
    /// Offer a WebSocket server the compact encoding, which rounds `facing` to 1.4 degrees.
    pub compact: bool,
    /// A live link that is silent for this long is dead. Sockets are pinged three times within it.
    pub dead_after: Duration,
}

impl Default for FeedOptions {
    fn default() -> Self {
        Self {
            strictness: Strictness::Tolerant,
            give_up_after: Some(Duration::from_secs(30)),
            history: true,
            in_order: true,
            compact: false,
            dead_after: Duration::from_secs(15),
        }
    }
}

impl FeedOptions {
    /// For a window: the live edge first, and never give up.
    pub fn viewer() -> Self {
        Self { give_up_after: None, in_order: false, compact: true, ..Self::default() }
    }
}

/// The receiving end. Iterating blocks; dropping it stops the source.
pub struct Feed {
    updates: Receiver<Update>,
    wanted: watch::Sender<Option<Millis>>,
    finished: bool,
}

/// The sending end of [`Feed::spawn`].
#[derive(Clone)]
pub struct FeedSender {
    updates: Arc<SyncSender<Update>>,
    wanted: watch::Receiver<Option<Millis>>,
}

impl Feed {
    pub fn open(location: Location, options: FeedOptions) -> Self {
        Self::spawn(move |sender| {
            if let Err(error) = crate::open::read(&location, &options, &sender) {
                sender.send(Update::Failed(error));
            }
        })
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
        Self { updates, wanted, finished: false }
    }

    pub fn try_next(&mut self) -> Option<Update> {
        self.receive(|updates| updates.try_recv().map_err(|error| error == TryRecvError::Disconnected))
    }

    /// `None` if nothing came in time, or at once if the feed [is finished](Self::is_finished).
    pub fn next_timeout(&mut self, timeout: Duration) -> Option<Update> {
        self.receive(|updates| {
            updates.recv_timeout(timeout).map_err(|error| error == RecvTimeoutError::Disconnected)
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
    fn receive(&mut self, take: impl FnOnce(&Receiver<Update>) -> Result<Update, bool>) -> Option<Update> {
        if self.finished {
            return None;
        }
        let update = match take(&self.updates) {
            Ok(update) => update,
            Err(true) => Update::Failed(FeedError::Source("the source stopped unexpectedly".into())),
            Err(false) => return None,
        };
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

    pub(crate) async fn closed(&self) {
        let mut wanted = self.wanted.clone();
        while wanted.changed().await.is_ok() {}
    }

    fn send_messages(&self, messages: Vec<Message>) -> bool {
        if messages.is_empty() { !self.is_closed() } else { self.send(Update::Messages(messages)) }
    }

    pub(crate) fn send_warnings(&self, warnings: Warnings) {
        if !warnings.is_empty() {
            self.send(Update::Warnings(warnings));
        }
    }
}
