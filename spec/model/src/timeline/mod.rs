//! A match stored by time, in metres, and what was true at any instant of it.
//!
//! Messages may arrive in any order. Every query depends only on what is stored and the time asked for.

mod ball;
mod by_time;
mod clock;
mod columns;
mod frame;
mod goals;
mod periods;
mod play;
mod records;
mod roster;
mod sample;
mod tally;
use std::sync::OnceLock;

use glam::Vec2;
use rustc_hash::FxHashSet;

pub use ball::BallSample;
use by_time::ByTime;
pub use clock::Clock;
pub use frame::{Frame, Placement};
pub use goals::Goal;
pub use periods::Period;
pub use play::{Contact, Kick, PlayState};
pub use records::{PlayerRecord, Shootout};
pub use roster::{Person, PersonIx, Role};
pub use sample::{MAX_GAP_MS, PersonSample, Sample, wrap_angle};
pub use tally::{Counts, Tally};

use crate::limits::MAX_STORED_BYTES;
use crate::{
    Event, EventKind, Limit, MAX_SPAN_MS, MatchInit, Message, Millis, Pitch, Reader, State, StreamError,
    Warnings,
};

/// A match stored by time, in metres. Messages may be [pushed](Self::push) in any order.
///
/// Queries take stream time in milliseconds as an `f64`, since a playhead falls between whole ones.
#[derive(Clone)]
pub struct Timeline {
    init: MatchInit,
    pitch: Pitch,
    roster: roster::Roster,
    columns: columns::Columns,
    events: ByTime<Event>,
    /// Of each event as it is written, to tell a repeat.
    event_digests: FxHashSet<u64>,
    event_bytes: usize,
    /// The few events that change the score, a period or a line-up, so that those need no long scan.
    milestones: ByTime<Event>,
    /// From the milestones, when first asked for.
    goals: OnceLock<Vec<Goal>>,
    periods: periods::PeriodBounds,
    play: play::PlayCache,
    warnings: Warnings,
    revision: u64,
}

/// What a message did to a [`Timeline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// It was a repeat, or of an unknown type.
    None,
    Stored,
    /// A `match.init` with another id replaced everything.
    NewMatch,
}

impl Timeline {
    /// An empty match.
    pub fn new(init: MatchInit) -> Result<Self, Limit> {
        let mut roster = roster::Roster::default();
        roster.merge(&init)?;
        Ok(Self {
            pitch: Pitch::of(&init),
            init,
            roster,
            columns: Default::default(),
            events: Default::default(),
            event_digests: Default::default(),
            event_bytes: 0,
            milestones: Default::default(),
            goals: OnceLock::new(),
            periods: Default::default(),
            play: Default::default(),
            warnings: Warnings::default(),
            revision: 0,
        })
    }

    /// Reads a whole stream. The reader's warnings join the Timeline's own.
    pub fn read(source: impl std::io::Read + Send) -> Result<Self, StreamError> {
        let mut reader = Reader::new(source)?;
        let mut timeline = None;
        for message in &mut reader {
            Self::start_or_push(&mut timeline, &message?)?;
        }
        let mut timeline = timeline.ok_or(StreamError::NoInit)?;
        timeline.warnings.merge(reader.take_warnings());
        Ok(timeline)
    }

    /// Builds a Timeline from messages, of which `match.init` is the first that counts.
    pub fn from_messages(messages: impl IntoIterator<Item = Message>) -> Result<Self, StreamError> {
        let mut timeline = None;
        for message in messages {
            Self::start_or_push(&mut timeline, &message)?;
        }
        timeline.ok_or(StreamError::NoInit)
    }

    /// [`push`](Self::push), for a Timeline that may still be waiting for its `match.init`.
    pub fn start_or_push(timeline: &mut Option<Self>, message: &Message) -> Result<Change, Limit> {
        match (timeline, message) {
            (Some(timeline), _) => timeline.push(message),
            (waiting, Message::Init(init)) => {
                *waiting = Some(Self::new((**init).clone())?);
                Ok(Change::NewMatch)
            }
            (None, _) => Ok(Change::None),
        }
    }

    /// Stores a message. Of two frames with one `t` the later wins, and an identical event counts once.
    pub fn push(&mut self, message: &Message) -> Result<Change, Limit> {
        let people = self.people().len();
        let change = match message {
            Message::Init(init) => self.push_init(init)?,
            Message::State(state) => self.push_state(state)?,
            Message::Event(event) => self.push_event(event)?,
            Message::Other(_) => Change::None,
        };
        if self.people().len() != people {
            // Events may already have named the newcomer.
            self.forget_derived();
        }
        self.revision += u64::from(change != Change::None);
        Ok(change)
    }

    /// As it came, so in the stream's own units.
    pub fn init(&self) -> &MatchInit {
        &self.init
    }

    /// Length and width in metres.
    pub fn field_size(&self) -> Vec2 {
        self.pitch.size
    }

    pub fn pitch(&self) -> &Pitch {
        &self.pitch
    }

    /// Grows with every change, for caches.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// What was wrong with the messages stored so far.
    pub fn warnings(&self) -> &Warnings {
        &self.warnings
    }

    /// The roster, then officials and strangers as they appeared. A [`PersonIx`] is a place in this list.
    pub fn people(&self) -> &[Person] {
        &self.roster.people
    }

    /// Panics if `ix` came from another match.
    pub fn person(&self, ix: PersonIx) -> &Person {
        &self.roster.people[ix.index()]
    }

    /// The person with this id.
    pub fn find(&self, id: &str) -> Option<PersonIx> {
        self.roster.find(id)
    }

    /// In order of time, with targets in metres.
    pub fn events(&self) -> &[Event] {
        self.events.as_slice()
    }

    /// The events with `after < t <= until`: those that a playhead crosses on its way between the two.
    pub fn events_between(&self, after: f64, until: f64) -> &[Event] {
        let events = self.events();
        let end = events.partition_point(|event| event.t as f64 <= until);
        let start = events[..end].partition_point(|event| event.t as f64 <= after);
        &events[start..end]
    }

    /// How many frames have `after < t <= until`.
    pub fn frame_count_between(&self, after: f64, until: f64) -> usize {
        let count_until = |t| self.frame_at(t).map_or(0, |frame| frame.index() + 1);
        count_until(until).saturating_sub(count_until(after))
    }

    /// The times of the first and last frame.
    pub fn frame_span(&self) -> Option<(Millis, Millis)> {
        self.columns.order.span()
    }

    /// The times of the first and last frame or event. A shoot-out can lie past the last frame.
    pub fn span(&self) -> Option<(Millis, Millis)> {
        match (self.frame_span(), self.events.span()) {
            (Some(frames), Some(events)) => Some((frames.0.min(events.0), frames.1.max(events.1))),
            (frames, events) => frames.or(events),
        }
    }

    /// About how much memory the match takes.
    pub fn stored_bytes(&self) -> usize {
        self.columns.bytes + self.event_bytes
    }

    fn push_init(&mut self, init: &MatchInit) -> Result<Change, Limit> {
        if init.match_id != self.init.match_id {
            let mut next = Self::new(init.clone())?;
            next.revision = self.revision;
            next.warnings.add("a new match began, and replaced the one before it", None, || {
                format!("{} followed {}", init.match_id, self.init.match_id)
            });
            *self = next;
            return Ok(Change::NewMatch);
        }
        if *init == self.init {
            return Ok(Change::None);
        }
        self.roster.merge(init)?;
        (self.init, self.pitch) = (init.clone(), Pitch::of(init));
        self.forget_derived();
        Ok(Change::Stored)
    }

    fn forget_derived(&mut self) {
        (self.goals, self.play) = Default::default();
    }

    fn push_state(&mut self, state: &State) -> Result<Change, Limit> {
        self.admit(state.t)?;
        let people = self.roster.resolve(state, &mut self.warnings)?;
        let row = self.columns.write_frame(state, &self.init, &people);
        self.columns.rows[row].carrier = state.ball.carrier.as_ref().and_then(|id| self.roster.find(id));
        self.periods.note_frame(state);
        self.play.note_frame(state.t);
        Ok(Change::Stored)
    }

    fn push_event(&mut self, event: &Event) -> Result<Change, Limit> {
        self.admit(event.t)?;
        if !self.event_digests.insert(event.identity()) {
            return Ok(Change::None);
        }
        let mut event = event.clone();
        let scale = self.init.field.units.metres_per_unit();
        event.kind.map_coordinates(|value| value * scale);
        self.periods.note_event(&event);
        self.play.note_event(&event);
        if let EventKind::PeriodStart { .. } = event.kind {
            self.columns.period_starts = self.periods.announced_starts();
        }
        let bytes = size_of::<Event>() + event.heap_bytes();
        if event.kind.is_milestone() {
            self.event_bytes += bytes;
            self.milestones.push(event.clone());
            self.goals.take();
        }
        self.event_bytes += bytes;
        self.events.push(event);
        Ok(Change::Stored)
    }

    fn admit(&self, t: Millis) -> Result<(), Limit> {
        match self.span() {
            Some((first, last)) if t.max(last).saturating_sub(t.min(first)) > MAX_SPAN_MS => Err(Limit::Span),
            _ if self.stored_bytes() > MAX_STORED_BYTES => Err(Limit::StoredBytes),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn a_match_that_would_take_too_much_memory_is_refused() {
        let mut timeline = testing::timeline([testing::jogging_frame(0)]);
        assert_eq!(timeline.stored_bytes() / 1000, 34, "a page for each of 22 players");
        timeline.columns.bytes = MAX_STORED_BYTES;
        let pushes = [100, 200].map(|t| timeline.push(&testing::jogging_frame(t).into()));
        assert_eq!(pushes, [Ok(Change::Stored), Err(Limit::StoredBytes)]);
    }
}
