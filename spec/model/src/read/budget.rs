//! Holds a stream to the limits that span messages.
//!
//! Reconnections and joined files repeat messages, so a repeat counts against no limit but the one on waste.
//! That one stops a small gzip file of the same few lines long before it has unpacked to 8 GiB.
//! A live source may repeat itself, and carry match after match, for ever.

use std::hash::{DefaultHasher, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};

use super::span::Span;
use crate::limits::{MAX_EVENT_BYTES, MAX_EVENTS, MAX_MESSAGES, MAX_WASTED_BYTES};
use crate::{
    FIELD_SIDE_METRES, Id, Limit, MAX_PLAYERS, MAX_UNPACKED_BYTES, MatchInit, Message, Millis, State,
};

/// A shorter line costs as much time as one of this length.
const LEAST_COST_BYTES: usize = 128;
const WASTE_FOR_EACH_USEFUL_BYTE: u64 = 4;
const PAGE_WORDS: usize = 16;
const PAGE_MS: Millis = PAGE_WORDS as Millis * 64;

#[derive(Default)]
pub(super) struct Budget {
    totals: Totals,
    seen: Seen,
    pub is_live: bool,
    pub skips_stray_times: bool,
}

#[derive(Default)]
struct Totals {
    bytes: u64,
    useful_bytes: u64,
    wasted_bytes: u64,
    messages: u64,
    events: u64,
    event_bytes: usize,
}

/// What the current match has had.
#[derive(Default)]
struct Seen {
    span: Span,
    ids: FxHashSet<Id>,
    /// Frames nearly always list people in the same order, which saves hashing their ids.
    last_ids: Vec<Id>,
    /// A bit for each millisecond.
    frame_times: FxHashMap<Millis, [u64; PAGE_WORDS]>,
    digests: FxHashSet<u64>,
}

impl Budget {
    pub fn spend_bytes(&mut self, count: usize) -> Result<(), Limit> {
        self.totals.bytes += count as u64;
        within(self.is_live || self.totals.bytes <= MAX_UNPACKED_BYTES, Limit::UnpackedBytes)
    }

    pub fn waste(&mut self, text: &[u8]) -> Result<(), Limit> {
        let Totals { wasted_bytes, useful_bytes, .. } = &mut self.totals;
        *wasted_bytes += text.len().max(LEAST_COST_BYTES) as u64;
        within(
            self.is_live || *wasted_bytes <= MAX_WASTED_BYTES.max(*useful_bytes * WASTE_FOR_EACH_USEFUL_BYTE),
            Limit::WastedBytes,
        )
    }

    /// False if the message has a stray time, and is to be skipped.
    pub fn admit_time(&mut self, message: &Message) -> Result<bool, Limit> {
        match message.t().filter(|_| !matches!(message, Message::Other(_))) {
            Some(t) if self.skips_stray_times => self.seen.span.admit(t),
            Some(t) => self.seen.span.extend(t).map(|()| true),
            None => Ok(true),
        }
    }

    /// `text` is what `message` was read from.
    pub fn spend(&mut self, message: &Message, text: &[u8]) -> Result<(), Limit> {
        if !self.seen.note(message, text)? {
            return self.waste(text);
        }
        let totals = &mut self.totals;
        totals.useful_bytes += text.len().max(LEAST_COST_BYTES) as u64;
        totals.messages += 1;
        totals.events += u64::from(matches!(message, Message::Event(_)));
        totals.event_bytes += match message {
            Message::Init(_) | Message::Event(_) => message.memory_bytes(),
            // Only a server keeps these, and as text.
            Message::Other(_) if message.type_name().starts_with("event.") => text.len(),
            _ => 0,
        };
        within(totals.useful_bytes <= MAX_UNPACKED_BYTES, Limit::UnpackedBytes)?;
        within(totals.messages <= MAX_MESSAGES, Limit::Messages)?;
        within(totals.events <= MAX_EVENTS, Limit::Events)?;
        within(totals.event_bytes <= MAX_EVENT_BYTES, Limit::EventBytes)
    }

    pub fn begin_another_match(&mut self) {
        self.seen = Seen::default();
        if self.is_live {
            self.totals = Totals::default();
        }
    }
}

impl Seen {
    /// Whether the message is new.
    fn note(&mut self, message: &Message, text: &[u8]) -> Result<bool, Limit> {
        match message {
            Message::State(state) => return self.note_frame(state),
            Message::Init(init) => self.note_init(init)?,
            Message::Event(_) | Message::Other(_) => {}
        }
        let mut digest = DefaultHasher::new();
        digest.write(text);
        Ok(self.digests.insert(digest.finish()))
    }

    fn note_init(&mut self, init: &MatchInit) -> Result<(), Limit> {
        let sides = init.field.size_metres().to_array();
        within(sides.iter().all(|side| FIELD_SIDE_METRES.contains(side)), Limit::FieldSize)?;
        let players = init.teams.iter().flat_map(|team| &team.players);
        self.ids.extend(players.clone().map(|player| player.id.clone()));
        within(players.count().max(self.ids.len()) <= MAX_PLAYERS, Limit::Players)
    }

    fn note_frame(&mut self, state: &State) -> Result<bool, Limit> {
        let ids = state.players.iter().chain(&state.officials).map(|person| &person.id);
        if !ids.clone().eq(&self.last_ids) {
            self.last_ids = ids.cloned().collect();
            self.ids.extend(self.last_ids.iter().cloned());
        }
        within(self.last_ids.len().max(self.ids.len()) <= MAX_PLAYERS, Limit::Players)?;
        let bit = state.t.rem_euclid(PAGE_MS) as usize;
        let word = &mut self.frame_times.entry(state.t.div_euclid(PAGE_MS)).or_default()[bit / 64];
        let is_new = *word & 1 << (bit % 64) == 0;
        *word |= 1 << (bit % 64);
        Ok(is_new)
    }
}

fn within(is_within: bool, limit: Limit) -> Result<(), Limit> {
    if is_within { Ok(()) } else { Err(limit) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(t: Millis) -> Message {
        State { t, ..State::default() }.into()
    }

    #[test]
    fn the_totals_that_take_too_long_to_reach_by_reading_are_refused() {
        let mut budget = Budget::default();
        assert_eq!(budget.spend_bytes(1 << 30), Ok(()));
        budget.totals.bytes = MAX_UNPACKED_BYTES;
        assert_eq!(budget.spend_bytes(1), Err(Limit::UnpackedBytes));

        budget.totals.messages = MAX_MESSAGES - 1;
        assert_eq!([0, 0, 1].map(|t| budget.spend(&frame(t), b"")), [Ok(()), Ok(()), Err(Limit::Messages)]);
    }

    #[test]
    fn a_long_match_may_be_sent_again_four_times() {
        let (mut budget, line) = (Budget::default(), vec![b' '; 1 << 20]);
        let mut send = || (0..200).try_for_each(|t| budget.spend(&frame(t), &line));
        assert_eq!([(); 6].map(|()| send().is_ok()), [true, true, true, true, true, false]);
    }

    #[test]
    fn a_live_source_may_repeat_itself_and_play_match_after_match_for_ever() {
        for is_live in [false, true] {
            let (mut budget, line) = (Budget { is_live, ..Budget::default() }, vec![b' '; 1 << 20]);
            assert_eq!((0..10_000).try_for_each(|_| budget.spend(&frame(0), &line)).is_ok(), is_live);
            assert_eq!((0..9).try_for_each(|_| budget.spend_bytes(1 << 30)).is_ok(), is_live);
            budget.totals.messages = MAX_MESSAGES;
            budget.begin_another_match();
            assert_eq!(budget.spend(&frame(0), &line).is_ok(), is_live);
        }
    }
}
