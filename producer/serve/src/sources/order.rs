//! Puts a replay in order of time without holding it in memory.
//!
//! Some files list every event after the last frame. A first reading keeps only such stragglers; the second
//! drops them where they stand and lets them out on time, through a heap that also mends small disorder.

use std::collections::BTreeMap;

use touchline_model::{Id, Message, Millis};

/// A message later in the file than this, against the newest before it, is a straggler.
const WINDOW_MS: Millis = 2000;

/// Which match of the file, then time, then place in the file.
type Key = (u32, Millis, u64);

#[derive(Clone, Default)]
pub(super) struct Order {
    waiting: BTreeMap<Key, Message>,
    match_id: Option<Id>,
    part: u32,
    newest: Option<Millis>,
    count: u64,
}

impl Order {
    /// For the first reading.
    pub fn scout(&mut self, message: Message) {
        if let (key, true) = self.place(&message) {
            self.waiting.insert(key, message);
        }
    }

    pub fn rewound(self) -> Self {
        Self { waiting: self.waiting, ..Self::default() }
    }

    /// For the second reading, which drops stragglers: they are already waiting, or played.
    pub fn push(&mut self, message: Message) {
        if let (key, false) = self.place(&message) {
            self.waiting.insert(key, message);
        }
    }

    /// The next message that nothing still to be read can precede. `at_end` lets out all.
    pub fn pop(&mut self, at_end: bool) -> Option<Message> {
        let first = self.waiting.first_entry()?;
        let (part, t, _) = *first.key();
        let settled = self.newest.map_or(Millis::MIN, |newest| newest - WINDOW_MS);
        (at_end || (part, t) <= (self.part, settled)).then(|| first.remove())
    }

    /// A message's key, and whether it is a straggler.
    fn place(&mut self, message: &Message) -> (Key, bool) {
        if let Message::Init(init) = message
            && self.match_id.replace(init.match_id.clone()).as_ref() != Some(&init.match_id)
        {
            (self.part, self.newest) = (self.part + 1, None);
        }
        self.count += 1;
        let t = message.t().or(self.newest).unwrap_or(Millis::MIN);
        // Only frames move the clock: one early event from late in the match would strand all the rest.
        if matches!(message, Message::State(_)) {
            self.newest = self.newest.max(Some(t));
        }
        ((self.part, t, self.count), self.newest.is_some_and(|newest| t < newest - WINDOW_MS))
    }
}

#[cfg(test)]
mod tests {
    use touchline_model::{Event, EventKind, testing};

    use super::*;

    #[test]
    fn events_listed_after_all_frames_come_out_on_time_with_little_held() {
        let mut file = testing::jogging_match(60_000, 1000);
        file.swap(5, 6);
        file.extend([30_500, 0].map(|t| Event::new(t, EventKind::MatchEnd).into()));
        let mut order = Order::default();
        file.iter().for_each(|message| order.scout(message.clone()));
        let mut order = order.rewound();
        let mut played = Vec::new();
        for message in &file {
            order.push(message.clone());
            played.extend(std::iter::from_fn(|| order.pop(false)));
            assert!(order.waiting.len() < 8);
        }
        played.extend(std::iter::from_fn(|| order.pop(true)));
        file.sort_by_key(Message::t);
        assert_eq!(played, file);
    }
}
