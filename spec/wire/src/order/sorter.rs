//! The order of a stream: by match, then by time, then as the messages came.

use std::collections::{BTreeMap, HashSet};

use touchline_model::{Id, Message, Millis, Units};

/// How far behind the frames a message may come without being [late](Place::is_late).
const WINDOW_MS: Millis = 2000;

/// Where a message belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// Which match of the stream, from 1. It is 0 before any `match.init`.
    pub match_number: u32,
    /// A message with no time takes that of the one before it, so a match's first `match.init` has the least.
    pub t: Millis,
    /// It came over 2 s behind the frames, so a sorter may have passed its time already.
    pub is_late: bool,
    arrival: u64,
    /// `None` for a frame.
    identity: Option<u64>,
}

/// Orders items by the messages that they stand for. An item may be the message, or where it is kept.
///
/// Of two frames with one `t` the later wins, and any other identical message counts once.
#[derive(Clone)]
pub struct Sorter<T> {
    waiting: BTreeMap<(u32, Millis, u64), (Place, T)>,
    reading: Reading,
    /// The match and time last popped, and the identities popped at it.
    popped: ((u32, Millis), HashSet<u64>),
}

/// How far the input has got.
#[derive(Clone, Default)]
struct Reading {
    /// Lengths in other units cannot be merged, so they make another match.
    stream: Option<(Id, Units)>,
    match_number: u32,
    count: u64,
    last_t: Option<Millis>,
    last_frame: Option<Millis>,
    /// The newest time that two frames in a row have reached, so that one stray frame does not move it.
    reached: Option<Millis>,
}

impl<T> Default for Sorter<T> {
    fn default() -> Self {
        Self { waiting: BTreeMap::new(), reading: Reading::default(), popped: Default::default() }
    }
}

impl<T> Sorter<T> {
    /// Call it once for each message, as they come, and then [`insert`](Self::insert) those to be kept.
    pub fn place(&mut self, message: &Message) -> Place {
        let reading = &mut self.reading;
        if let Message::Init(init) = message {
            let stream = Some((init.match_id.clone(), init.field.units.clone()));
            if stream != reading.stream {
                let (match_number, count) = (reading.match_number + 1, reading.count);
                *reading = Reading { stream, match_number, count, ..Reading::default() };
            }
        }
        reading.count += 1;
        reading.last_t = message.t().or(reading.last_t);
        let (t, is_frame) = (reading.last_t.unwrap_or(Millis::MIN), matches!(message, Message::State(_)));
        // Events do not count: some files list them all first.
        if is_frame {
            reading.reached = reading.reached.max(reading.last_frame.replace(t).min(Some(t)));
        }
        Place {
            match_number: reading.match_number,
            t,
            is_late: t < reading.settled_before(),
            arrival: reading.count,
            identity: (!is_frame).then(|| message.identity()),
        }
    }

    pub fn insert(&mut self, place: Place, item: T) {
        self.waiting.insert((place.match_number, place.t, place.arrival), (place, item));
    }

    /// The first item in order. Use it once the input has ended.
    pub fn pop(&mut self) -> Option<(Place, T)> {
        self.pop_before((u32::MAX, Millis::MAX))
    }

    /// The first item, if only a late message could still come before it.
    pub fn pop_settled(&mut self) -> Option<(Place, T)> {
        self.pop_before((self.reading.match_number, self.reading.settled_before()))
    }

    /// Keeps the items, and expects the same messages again from the start.
    pub(super) fn rewind(&mut self) {
        self.reading = Reading::default();
    }

    fn pop_before(&mut self, end: (u32, Millis)) -> Option<(Place, T)> {
        let instant_of = |place: &Place| (place.match_number, place.t);
        loop {
            let (place, item) =
                self.waiting.first_entry().filter(|first| instant_of(&first.get().0) < end)?.remove();
            let instant = instant_of(&place);
            if self.popped.0 != instant {
                self.popped = (instant, HashSet::new());
            }
            let is_kept = match place.identity {
                Some(identity) => self.popped.1.insert(identity),
                None => (self.waiting.values().map(|(later, _)| later))
                    .take_while(|later| instant_of(later) == instant)
                    .all(|later| later.identity.is_some()),
            };
            if is_kept {
                return Some((place, item));
            }
        }
    }
}

impl Reading {
    fn settled_before(&self) -> Millis {
        self.reached.map_or(Millis::MIN, |reached| reached.saturating_sub(WINDOW_MS))
    }
}
