//! Fan-out to the sockets that are keeping up.
//!
//! Waking a task for each viewer and each frame costs as much as the write itself. So a viewer at the live
//! edge takes a seat in a stand, and one task walks the stand, writing the same bytes to each socket without
//! waiting. A socket that will not take them is handed back to its own task, and holds up nobody.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use tokio::net::TcpStream;
use tokio::sync::Notify;
use tokio::time::Instant;

use super::frames;
use crate::channel::Channel;
use crate::hub::Hub;
use crate::locked;
use crate::log::{Cursor, Position};

const MAX_STANDS: usize = 16;
/// A stand is filled to this before another opens, so a small crowd costs one wake-up a frame.
const SEATS_BEFORE_NEXT_STAND: usize = 1024;
/// Seats served between looks at the log, and between turns for other tasks.
const ROW_SEATS: usize = 128;
/// A compact frame is so small that the write is its whole cost. So each viewer in a stand delays its next
/// walk by this much, and a large crowd gets several frames a write. Under 1,000 a stand, nothing is delayed.
const COMPACT_REST_PER_SEAT: Duration = Duration::from_micros(40);
const MAX_COMPACT_REST: Duration = Duration::from_millis(120);

pub(super) struct Seat {
    pub socket: TcpStream,
    pub place: Mutex<Place>,
    /// The stand has given the viewer back to his own task.
    pub evicted: Notify,
}

#[derive(Default)]
pub(super) struct Place {
    /// While this is set, only the stand writes to the socket.
    pub cursor: Option<Cursor>,
    /// Where he had got to when evicted, and what the socket would not take.
    pub left_over: Option<(Cursor, Vec<u8>)>,
    /// A stand lists this seat, and drops it on its next walk if there is no cursor.
    is_listed: bool,
}

#[derive(Default)]
struct Stand {
    arrivals: Mutex<Vec<Arc<Seat>>>,
    size: AtomicUsize,
}

/// A match's stands, JSON then compact: at most one for each core.
#[derive(Default)]
pub(crate) struct Stands([[OnceLock<Arc<Stand>>; MAX_STANDS]; 2]);

/// Seats a viewer at the live edge. If the match has moved on meanwhile, he is evicted at once.
pub(super) fn sit(
    hub: &Arc<Hub>,
    channel: &Arc<Channel>,
    seat: &Arc<Seat>,
    cursor: Cursor,
    is_compact: bool,
) {
    let stands =
        &channel.stands.0[usize::from(is_compact)][..hub.runtime.metrics().num_workers().min(MAX_STANDS)];
    let mut place = locked(&seat.place);
    // Held until he is listed, so that a stand's last walk, after the match ends, cannot miss him.
    let log = channel.log();
    if log.ended || !log.is_at_edge(&cursor) {
        place.left_over = Some((cursor, Vec::new()));
        return seat.evicted.notify_one();
    }
    place.cursor = Some(cursor);
    if place.is_listed {
        return;
    }
    let size =
        |stand: &OnceLock<Arc<Stand>>| stand.get().map_or(0, |stand| stand.size.load(Ordering::Relaxed));
    let emptiest = stands.iter().min_by_key(|stand| size(stand).max(SEATS_BEFORE_NEXT_STAND - 1));
    let stand = emptiest.expect("a runtime has a worker").get_or_init(|| {
        let stand = Arc::new(Stand::default());
        tokio::spawn(serve(hub.clone(), channel.clone(), stand.clone(), is_compact));
        stand
    });
    stand.size.fetch_add(1, Ordering::Relaxed);
    locked(&stand.arrivals).push(seat.clone());
    place.is_listed = true;
}

async fn serve(hub: Arc<Hub>, channel: Arc<Channel>, stand: Arc<Stand>, is_compact: bool) {
    let mut grown = channel.grown.subscribe();
    let mut seats: Vec<Arc<Seat>> = Vec::new();
    loop {
        let began = Instant::now();
        grown.mark_unchanged();
        let ended = channel.log().ended;
        seats.append(&mut locked(&stand.arrivals));
        let mut walk = Walk { channel: &channel, batches: Vec::new(), messages: 0, bytes: 0 };
        let (mut index, mut served) = (0, 0);
        while let Some(seat) = seats.get(index) {
            if walk.serve(seat) {
                index += 1;
            } else {
                seats.swap_remove(index);
                stand.size.fetch_sub(1, Ordering::Relaxed);
            }
            served += 1;
            if served % ROW_SEATS == 0 {
                walk.batches.clear();
                tokio::task::yield_now().await;
            }
        }
        hub.metrics.sent.add(walk.messages);
        hub.metrics.sent_bytes.add(walk.bytes);
        if ended {
            return;
        }
        let rest = (COMPACT_REST_PER_SEAT * seats.len() as u32).min(MAX_COMPACT_REST);
        if is_compact && rest > began.elapsed() + Duration::from_millis(2) {
            tokio::time::sleep_until(began + rest).await;
        }
        // The timeout frees the sockets of viewers who left during a pause in play.
        _ = tokio::time::timeout(hub.config.heartbeat, grown.changed()).await;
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

struct Walk<'a> {
    channel: &'a Channel,
    batches: Vec<Batch>,
    messages: u64,
    bytes: u64,
}

impl Walk<'_> {
    /// False if the seat is given up.
    fn serve(&mut self, seat: &Seat) -> bool {
        let mut place = locked(&seat.place);
        if let Some(from) = place.cursor.take() {
            let index = self.batch_from(from);
            let batch = &self.batches[index];
            // An error is left for the viewer's own task to meet again.
            let written =
                if batch.bytes.is_empty() { 0 } else { seat.socket.try_write(&batch.bytes).unwrap_or(0) };
            self.messages += batch.messages;
            self.bytes += written as u64;
            if written == batch.bytes.len() && batch.reaches_edge {
                place.cursor = Some(batch.to);
                return true;
            }
            place.left_over = Some((batch.to, batch.bytes[written..].to_vec()));
            seat.evicted.notify_one();
        }
        place.is_listed = false;
        false
    }

    fn batch_from(&mut self, from: Cursor) -> usize {
        self.batches.iter().position(|batch| batch.from == from).unwrap_or_else(|| {
            let mut batch = Batch { from, to: from, bytes: Vec::new(), messages: 0, reaches_edge: false };
            let position = self.channel.log().read(&mut batch.to, &mut |item| {
                batch.messages += 1;
                frames::write_item(&mut batch.bytes, item);
            });
            batch.reaches_edge = matches!(position, Position::AtEdge);
            self.batches.push(batch);
            self.batches.len() - 1
        })
    }
}
