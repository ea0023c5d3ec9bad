//! Fan-out to the sockets that are keeping up.
//!
//! Waking a task for each viewer and each frame costs as much as the write itself. So a viewer at the live edge
//! subscribes to a shard, whose one task writes the same bytes to each socket without waiting. A socket that will
//! not take them is handed back to its own task, and holds up nobody.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::net::TcpStream;
use tokio::sync::Notify;
use tokio::time::Instant;
use touchline_wire::compact::Version;

use super::{Viewer, frames};
use crate::context::Context;
use crate::lock::locked;
use crate::log::{Cursor, Position};
use crate::matches::ServedMatch;

const MAX_SHARDS: usize = 16;
/// A shard is filled to this before another starts, so a few viewers cost one wake-up a frame.
const SOCKETS_BEFORE_NEXT_SHARD: usize = 1024;
/// Sockets written before looking at the log again and letting other tasks run.
const SOCKETS_BEFORE_YIELD: usize = 128;
/// A compact frame is so small that the write is its whole cost. So each socket in a shard delays its next pass
/// by this much, and a full shard sends several frames a write. Under 1,000 sockets, nothing is delayed.
const COMPACT_DELAY_PER_SOCKET: Duration = Duration::from_micros(40);
const MAX_COMPACT_DELAY: Duration = Duration::from_millis(120);

/// A socket, shared by its own task and a shard.
pub(super) struct Subscriber {
    pub socket: TcpStream,
    pub state: Mutex<Subscription>,
    /// The shard has stopped writing to the socket.
    pub handed_back: Notify,
}

#[derive(Default)]
pub(super) struct Subscription {
    /// While this is set, only the shard writes to the socket.
    pub cursor: Option<Cursor>,
    /// On being handed back: the cursor, and the bytes before it that the socket would not take.
    pub left_over: Option<(Cursor, Vec<u8>)>,
    /// When the shard last had something for the socket.
    pub last_sent: Option<Instant>,
    /// A shard lists this socket, and drops it on its next pass if there is no cursor.
    is_listed: bool,
}

#[derive(Default)]
struct Shard {
    arrivals: Mutex<Vec<Arc<Subscriber>>>,
    size: AtomicUsize,
}

/// A match's key, and its frames' encoding if that is not JSON.
type Topic = (String, Option<Version>);

/// The shards of each match in play and each encoding: at most one for each core.
#[derive(Default)]
pub(crate) struct Fanout(Mutex<HashMap<Topic, Vec<Arc<Shard>>>>);

impl Fanout {
    /// Has a shard write for a viewer at the live edge. If the log has grown meanwhile, it is handed back at once.
    pub(super) fn subscribe(self: &Arc<Self>, viewer: &Viewer, subscriber: &Arc<Subscriber>) {
        let mut state = locked(&subscriber.state);
        // Held until the socket is listed, so that a shard's last pass, after the match ends, cannot miss it.
        let log = viewer.served.log();
        if log.is_closed() || !log.is_at_edge(&viewer.cursor) {
            state.left_over = Some((viewer.cursor, Vec::new()));
            return subscriber.handed_back.notify_one();
        }
        state.cursor = Some(viewer.cursor);
        if !std::mem::replace(&mut state.is_listed, true) {
            let shard = self.shard_for(viewer);
            shard.size.fetch_add(1, Ordering::Relaxed);
            locked(&shard.arrivals).push(subscriber.clone());
        }
    }

    fn shard_for(self: &Arc<Self>, viewer: &Viewer) -> Arc<Shard> {
        let topic = (viewer.served.key.clone(), viewer.compact);
        let mut topics = locked(&self.0);
        let shards = topics.entry(topic.clone()).or_default();
        let size = |shard: &Shard| shard.size.load(Ordering::Relaxed);
        let may_add = shards.len() < viewer.context.runtime.metrics().num_workers().min(MAX_SHARDS);
        if let Some(emptiest) =
            shards.iter().min_by_key(|shard| size(shard).max(SOCKETS_BEFORE_NEXT_SHARD - 1))
            && (size(emptiest) < SOCKETS_BEFORE_NEXT_SHARD || !may_add)
        {
            return emptiest.clone();
        }
        let shard = Arc::new(Shard::default());
        shards.push(shard.clone());
        let writing =
            run(viewer.context.clone(), viewer.served.clone(), shard.clone(), viewer.compact.is_some());
        let fanout = self.clone();
        tokio::spawn(async move {
            writing.await;
            locked(&fanout.0).remove(&topic);
        });
        shard
    }
}

/// Writes to a shard's sockets until the match ends.
async fn run(context: Arc<Context>, served: Arc<ServedMatch>, shard: Arc<Shard>, is_compact: bool) {
    let mut grown = served.grown.subscribe();
    let mut subscribers: Vec<Arc<Subscriber>> = Vec::new();
    loop {
        let began = Instant::now();
        grown.mark_unchanged();
        let ended = served.log().is_closed();
        subscribers.append(&mut locked(&shard.arrivals));
        let mut pass = Pass { served: &served, began, batches: Vec::new(), messages: 0, bytes: 0 };
        let (mut index, mut written) = (0, 0);
        while let Some(subscriber) = subscribers.get(index) {
            if pass.write_to(subscriber) {
                index += 1;
            } else {
                subscribers.swap_remove(index);
                shard.size.fetch_sub(1, Ordering::Relaxed);
            }
            written += 1;
            if written % SOCKETS_BEFORE_YIELD == 0 {
                pass.batches.clear();
                tokio::task::yield_now().await;
            }
        }
        context.metrics.sent.add(pass.messages);
        context.metrics.sent_bytes.add(pass.bytes);
        if ended {
            return;
        }
        let delay = (COMPACT_DELAY_PER_SOCKET * subscribers.len() as u32).min(MAX_COMPACT_DELAY);
        if is_compact && delay > began.elapsed() + Duration::from_millis(2) {
            tokio::time::sleep_until(began + delay).await;
        }
        // The timeout frees the sockets of viewers who left during a pause in play.
        _ = tokio::time::timeout(context.config.heartbeat, grown.changed()).await;
    }
}

/// What a viewer at `from` is sent.
struct Batch {
    from: Cursor,
    to: Cursor,
    bytes: Vec<u8>,
    messages: u64,
    reaches_edge: bool,
}

/// One write to each socket of a shard.
struct Pass<'a> {
    served: &'a ServedMatch,
    began: Instant,
    batches: Vec<Batch>,
    messages: u64,
    bytes: u64,
}

impl Pass<'_> {
    /// False if the socket leaves the shard.
    fn write_to(&mut self, subscriber: &Subscriber) -> bool {
        let mut state = locked(&subscriber.state);
        if let Some(from) = state.cursor.take() {
            let index = self.batch_from(from);
            let batch = &self.batches[index];
            // An error is left for the viewer's own task to meet again.
            let written = if batch.bytes.is_empty() {
                0
            } else {
                subscriber.socket.try_write(&batch.bytes).unwrap_or(0)
            };
            state.last_sent = (written > 0).then_some(self.began).or(state.last_sent);
            self.messages += batch.messages;
            self.bytes += written as u64;
            if written == batch.bytes.len() && batch.reaches_edge {
                state.cursor = Some(batch.to);
                return true;
            }
            state.left_over = Some((batch.to, batch.bytes[written..].to_vec()));
            subscriber.handed_back.notify_one();
        }
        state.is_listed = false;
        false
    }

    fn batch_from(&mut self, from: Cursor) -> usize {
        self.batches.iter().position(|batch| batch.from == from).unwrap_or_else(|| {
            let mut batch = Batch { from, to: from, bytes: Vec::new(), messages: 0, reaches_edge: false };
            let position = self.served.log().read(&mut batch.to, &mut |item| {
                batch.messages += 1;
                frames::write_item(&mut batch.bytes, item);
            });
            batch.reaches_edge = matches!(position, Position::AtEdge);
            self.batches.push(batch);
            self.batches.len() - 1
        })
    }
}
