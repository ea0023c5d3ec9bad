//! Tells what a source is sending again from what is new.
//!
//! Frames are known by the stretches of time that they cover. Going by the newest time alone would drop all play
//! after a run of frames that was stamped too late.

use std::collections::{BTreeMap, HashSet};

use touchline_model::{Message, Millis};

/// Frames closer together than this are one stretch.
const MAX_STEP_MS: Millis = 1500;

#[derive(Default)]
pub(super) struct Repeats {
    kept_identities: HashSet<u64>,
    /// Stretches from before the source last reconnected: first time to last. They do not overlap.
    covered: BTreeMap<Millis, Millis>,
    /// Stretches since then. A frame that repeats one of these is the source's own correction.
    recent: Vec<(Millis, Millis)>,
    /// No new frame has come since the source reconnected.
    is_resending: bool,
}

impl Repeats {
    /// The source has reconnected, and may send again what it sent before.
    pub fn expect(&mut self) {
        for (mut first, mut last) in self.recent.drain(..) {
            while let Some((&start, &end)) =
                self.covered.range(..=last.saturating_add(MAX_STEP_MS)).next_back()
                && end >= first.saturating_sub(MAX_STEP_MS)
            {
                self.covered.remove(&start);
                (first, last) = (first.min(start), last.max(end));
            }
            self.covered.insert(first, last);
        }
        self.is_resending = !self.covered.is_empty();
    }

    pub fn contains(&self, message: &Message) -> bool {
        let is_covered = |t| self.covered.range(..=t).next_back().is_some_and(|(_, &last)| t <= last);
        let is_past = |t| self.covered.last_key_value().is_some_and(|(_, &last)| t <= last);
        match message {
            Message::State(state) => is_covered(state.t),
            _ if is_kept(message) => self.kept_identities.contains(&message.identity()),
            _ => self.is_resending && message.t().is_none_or(is_past),
        }
    }

    pub fn note(&mut self, message: &Message) {
        match (message, self.recent.last_mut()) {
            (Message::State(state), Some((first, last)))
                if (first.saturating_sub(MAX_STEP_MS)..=last.saturating_add(MAX_STEP_MS))
                    .contains(&state.t) =>
            {
                (*first, *last) = (state.t.min(*first), state.t.max(*last));
            }
            (Message::State(state), _) => {
                self.recent.push((state.t, state.t));
                self.is_resending = false;
            }
            _ if is_kept(message) => _ = self.kept_identities.insert(message.identity()),
            _ => {}
        }
    }
}

/// Events and roster changes. Other unknown types may be as frequent as frames, and are shed like them.
pub(super) fn is_kept(message: &Message) -> bool {
    matches!(message, Message::Init(_)) || message.type_name().starts_with("event.")
}
