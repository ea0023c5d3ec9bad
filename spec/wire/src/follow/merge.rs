//! Makes one stream, with nothing doubled, out of connections and chunks that overlap.

use std::collections::HashMap;

use touchline_model::{Id, MatchInit, Message, Millis};

/// One connection or one chunk. Repeats within a pass are the producer's own, and are kept.
pub(super) type Pass = u32;

/// No source is slower than a frame a second, so a longer step means that frames were missed.
const HOLE_MS: Millis = 1500;

#[derive(Default)]
pub(super) struct Merge {
    init: Option<MatchInit>,
    frames: HashMap<Millis, Pass>,
    others: HashMap<u64, Pass>,
    newest_frame: Option<Millis>,
    earliest: Option<Millis>,
    saw_match_end: bool,
    /// Counts the matches that have been left behind.
    epoch: u32,
    /// The last frame before the earliest hole that nobody has been told of.
    hole: Option<Millis>,
    /// Which match was begun again, and how often.
    restarted: Option<(Id, u32)>,
}

impl Merge {
    /// Whether `message` is news.
    pub fn admit(&mut self, message: &mut Message, pass: Pass) -> bool {
        self.earliest = self.earliest.into_iter().chain(message.t()).min();
        match message {
            Message::Init(init) => {
                if self.init.as_ref() == Some(init) {
                    return false;
                }
                if self.match_id().is_some_and(|id| *id != init.match_id) {
                    *self = Self { epoch: self.epoch + 1, ..Self::default() };
                }
                self.init = Some((**init).clone());
                if let Some((id, count)) = self.restarted.as_ref().filter(|(id, _)| *id == init.match_id) {
                    init.match_id = format!("{id}-restart-{count}").into();
                }
                true
            }
            Message::State(state) => {
                self.hole = self.hole.or(self.newest_frame.filter(|newest| state.t - newest > HOLE_MS));
                self.newest_frame = self.newest_frame.max(Some(state.t));
                *self.frames.entry(state.t).or_insert(pass) == pass
            }
            _ => {
                self.saw_match_end |= message.type_name() == "event.match_end";
                *self.others.entry(message.identity()).or_insert(pass) == pass
            }
        }
    }

    /// The producer began the same match again. Its next `match.init` is renamed, so that it plays as a new
    /// match instead of leaving the picture frozen until the old time comes round.
    pub fn restart(&mut self) {
        let count = self.restarted.as_ref().map_or(1, |(_, count)| count + 1);
        let restarted = self.match_id().map(|id| (id.clone(), count));
        *self = Self { restarted, epoch: self.epoch + 1, ..Self::default() };
    }

    pub fn take_hole(&mut self) -> Option<Millis> {
        self.hole.take()
    }

    pub fn match_id(&self) -> Option<&Id> {
        self.init.as_ref().map(|init| &init.match_id)
    }

    /// Changes when another match begins, or the same one begins again.
    pub fn epoch(&self) -> u32 {
        self.epoch
    }

    /// The earliest time of any message.
    pub fn earliest(&self) -> Option<Millis> {
        self.earliest
    }

    pub fn newest_frame(&self) -> Option<Millis> {
        self.newest_frame
    }

    pub fn saw_match_end(&self) -> bool {
        self.saw_match_end
    }
}
