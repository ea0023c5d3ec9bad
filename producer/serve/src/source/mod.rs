//! Plays one source, on its own thread: a replay at its own pace, a live one as it comes.

mod order;
mod pace;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use touchline_client::{BoxedError, Feed, Link, Update};
use touchline_model::{Message, Millis, Warnings};

use crate::broadcast::Broadcast;
use crate::hub::Hub;
use order::Order;
use pace::Pace;

/// The longest that a source's thread goes without noticing a shutdown.
const NAP: Duration = Duration::from_millis(100);
const LOOPED_RUNS_KEPT: usize = 4;

pub struct Source {
    /// For messages about it.
    pub name: String,
    pub kind: SourceKind,
    pub feed: Feed,
    /// The same again, from its start.
    pub reopen: Box<Reopen>,
}

type Reopen = dyn Fn() -> Result<Feed, BoxedError> + Send;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// A file or URL. Unless it turns out to be live, it is read twice, so that it plays in order of time.
    Stored,
    /// Already in order, and the same each time: a simulation.
    Generated,
    /// A pipe, which can be read only once.
    Pipe,
}

/// Says once whether the source has come up.
pub(crate) type Ready = oneshot::Sender<Result<(), BoxedError>>;

pub(crate) fn run(hub: &Arc<Hub>, source: Source, slot: usize, ready: Ready) {
    let Source { name, kind, feed, reopen } = source;
    let mut player = Player {
        hub,
        name: &name,
        kind,
        reopen,
        slot,
        ready: Some(ready),
        broadcast: None,
        pace: Pace::new(hub.config.speed),
        is_live: false,
        is_new_run: false,
        warned: Vec::new(),
    };
    let result = player.play_all(feed);
    if let Some(broadcast) = player.broadcast {
        broadcast.finish(None);
    }
    let unheard = match player.ready {
        Some(ready) if !hub.is_stopping() => {
            ready.send(result.and(Err(format!("{name} ended before its match.init came").into()))).err()
        }
        _ => Some(result),
    };
    if let Some(Err(error)) = unheard {
        (hub.notify)(crate::Notice::SourceFailed(error.to_string()));
    }
}

struct Player<'a> {
    hub: &'a Arc<Hub>,
    name: &'a str,
    kind: SourceKind,
    reopen: Box<Reopen>,
    slot: usize,
    ready: Option<Ready>,
    broadcast: Option<Broadcast>,
    pace: Pace,
    is_live: bool,
    /// The next `match.init` starts a match, even with the same id.
    is_new_run: bool,
    warned: Vec<String>,
}

impl Player<'_> {
    fn play_all(&mut self, mut feed: Feed) -> Result<(), BoxedError> {
        let mut order = None;
        if self.kind == SourceKind::Stored {
            (feed, order) = self.scout(feed)?;
        }
        loop {
            let began = Instant::now();
            self.play(feed, order.clone())?;
            let loops = self.hub.config.repeat && !self.is_live && self.kind != SourceKind::Pipe;
            if !loops || self.hub.is_stopping() || self.broadcast.is_none() {
                return Ok(());
            }
            // Otherwise a replay of one frame would start thousands of matches a second.
            self.sleep_until(began + NAP);
            self.hub.retire(self.slot, LOOPED_RUNS_KEPT - 1);
            self.is_new_run = true;
            feed = (self.reopen)()?;
        }
    }

    /// Reads a replay through once. Gives the feed to play, and for a replay its order.
    fn scout(&mut self, mut feed: Feed) -> Result<(Feed, Option<Order>), BoxedError> {
        let mut order = Order::default();
        let mut is_unread = true;
        while !feed.is_finished() && !self.is_live && !self.hub.is_stopping() {
            for message in self.next(&mut feed)? {
                is_unread = false;
                order.scout(message);
            }
        }
        let feed = if is_unread { feed } else { (self.reopen)()? };
        Ok((feed, (!self.is_live).then(|| order.rewound())))
    }

    fn play(&mut self, mut feed: Feed, mut order: Option<Order>) -> Result<(), BoxedError> {
        while !feed.is_finished() && !self.hub.is_stopping() {
            let mut batch = self.next(&mut feed)?;
            if let Some(order) = &mut order {
                batch.drain(..).for_each(|message| order.push(message));
                batch.extend(std::iter::from_fn(|| order.pop(feed.is_finished())));
            }
            let name = self.name;
            let cannot_keep = |error| format!("cannot keep the chunks of {name}: {error}");
            self.send_batch(batch).map_err(cannot_keep)?;
        }
        Ok(())
    }

    /// The next messages, if any come soon.
    fn next(&mut self, feed: &mut Feed) -> Result<Vec<Message>, BoxedError> {
        match feed.next_timeout(NAP) {
            Some(Update::Messages(batch)) => return Ok(batch),
            Some(Update::Failed(error)) => return Err(error.into()),
            Some(Update::Warnings(warnings)) => warn_once(self.hub, self.name, &warnings, &mut self.warned),
            Some(Update::Link(Link::Live { .. })) => self.is_live = true,
            Some(Update::Link(Link::Reconnecting { reason })) => {
                self.hub.warn(format!("reconnecting to {}: {reason}", self.name));
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    fn send_batch(&mut self, batch: Vec<Message>) -> io::Result<()> {
        batch.into_iter().try_for_each(|message| self.send(message))?;
        let is_repeatable = self.is_repeatable();
        let Some(broadcast) = &mut self.broadcast else { return Ok(()) };
        broadcast.flush();
        // Cutting by the wall clock would give a replay other chunks on another day.
        if is_repeatable { Ok(()) } else { broadcast.seal_if_idle() }
    }

    fn send(&mut self, message: Message) -> io::Result<()> {
        if let Message::Init(init) = &message {
            let goes_on = self.broadcast.as_ref().is_some_and(|on| on.source_init.match_id == init.match_id);
            if std::mem::take(&mut self.is_new_run) || !goes_on {
                let next = Broadcast::open(self.hub, (**init).clone(), self.slot, self.is_repeatable())?;
                if let Some(previous) = self.broadcast.take() {
                    previous.finish(Some(&next));
                }
                self.broadcast = Some(next);
                self.pace = Pace::new(self.hub.config.speed);
                self.wait_for_start();
                return Ok(());
            }
        }
        let Some(mut broadcast) = self.broadcast.take() else { return Ok(()) };
        let mut result = Ok(());
        if let Some(t) = message.t().filter(|_| !self.is_live && !broadcast.is_repeat(&message)) {
            if matches!(message, Message::State(_)) {
                self.pace.note_frame(t, Instant::now());
            }
            result = self.wait_for(t, &mut broadcast);
        }
        if !self.hub.is_stopping() {
            result = result.and_then(|()| broadcast.push(message));
        }
        self.broadcast = Some(broadcast);
        result
    }

    fn wait_for(&self, t: Millis, broadcast: &mut Broadcast) -> io::Result<()> {
        let Some(due) = self.pace.due(t) else { return Ok(()) };
        if due > Instant::now() {
            broadcast.flush();
            if let Some(end) =
                broadcast.open_window_end().filter(|&end| end < t).and_then(|end| self.pace.due(end))
            {
                self.sleep_until(end);
                broadcast.seal()?;
            }
            self.sleep_until(due);
        }
        self.hub.metrics.pacing_late_micros.set(due.elapsed().as_micros() as u64);
        Ok(())
    }

    fn wait_for_start(&mut self) {
        if let Some(ready) = self.ready.take() {
            _ = ready.send(Ok(()));
        }
        let mut started = self.hub.started.subscribe();
        _ = self.hub.runtime.block_on(started.wait_for(|started| *started));
    }

    fn sleep_until(&self, due: Instant) {
        while !self.hub.is_stopping()
            && let Some(wait) = due.checked_duration_since(Instant::now())
        {
            std::thread::sleep(wait.min(NAP));
        }
    }

    fn is_repeatable(&self) -> bool {
        !self.is_live && self.kind != SourceKind::Pipe
    }
}

/// Reports each kind of warning once for a source.
pub(crate) fn warn_once(hub: &Hub, name: &str, warnings: &Warnings, warned: &mut Vec<String>) {
    const MAX_KINDS: usize = 100;
    for warning in warnings.iter() {
        if warned.len() < MAX_KINDS && !warned.contains(&warning.kind) {
            warned.push(warning.kind.clone());
            hub.warn(format!("{name}: {warning}"));
        }
    }
}
