//! A match stored by time, in metres, and what was true at any instant of it.
//!
//! Messages may arrive in any order. Every query depends only on what is stored and the time asked for.

mod ball;
mod clock;
mod columns;
mod frame;
mod ledger;
mod periods;
mod roster;
mod sample;

use glam::Vec2;

pub use ball::BallSample;
pub use clock::Clock;
pub use frame::{Frame, Placement};
pub use ledger::{Goal, PlayerRecord, Shootout};
pub use periods::Period;
pub use roster::{Person, PersonIx, Role};
pub use sample::{MAX_GAP_MS, PersonSample, Sample, wrap_angle};

use crate::{Event, Limit, MAX_SPAN_MS, MatchInit, Message, Millis, Reader, State, StreamError, Warnings};

#[derive(Clone)]
pub struct Timeline {
    init: MatchInit,
    roster: roster::Roster,
    columns: columns::Columns,
    events: Vec<Event>,
    /// The few events that change the score, a period or a line-up, so that those need no long scan.
    milestones: Vec<Event>,
    periods: periods::PeriodBounds,
    warnings: Warnings,
    revision: u64,
}

/// What a message did to a [`Timeline`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    None,
    Stored,
    /// A `match.init` with another id replaced everything.
    NewMatch,
}

impl Timeline {
    pub fn new(init: MatchInit) -> Result<Self, Limit> {
        let mut roster = roster::Roster::default();
        roster.merge(&init)?;
        Ok(Self {
            init,
            roster,
            columns: Default::default(),
            events: Vec::new(),
            milestones: Vec::new(),
            periods: Default::default(),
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

    pub fn push(&mut self, message: &Message) -> Result<Change, Limit> {
        let change = match message {
            Message::Init(init) => self.push_init(init)?,
            Message::State(state) => self.push_state(state)?,
            Message::Event(event) => self.push_event(event)?,
            Message::Other(_) => Change::None,
        };
        self.revision += u64::from(change != Change::None);
        Ok(change)
    }

    /// As it came, so in the stream's own units.
    pub fn init(&self) -> &MatchInit {
        &self.init
    }

    /// Length and width in metres.
    pub fn field_size(&self) -> Vec2 {
        self.init.field.size_metres()
    }

    /// Grows with every change, for caches.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn warnings(&self) -> &Warnings {
        &self.warnings
    }

    /// The roster, then officials and strangers as they appeared. A [`PersonIx`] is a place in this list.
    pub fn people(&self) -> &[Person] {
        &self.roster.people
    }

    pub fn person(&self, ix: PersonIx) -> &Person {
        &self.roster.people[ix.index()]
    }

    pub fn find(&self, id: &str) -> Option<PersonIx> {
        self.roster.find(id)
    }

    /// In order of time, with targets in metres.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The events with `after < t <= until`: those that a playhead crosses on its way between the two.
    pub fn events_between(&self, after: f64, until: f64) -> &[Event] {
        let end = self.events.partition_point(|event| event.t as f64 <= until);
        let start = self.events[..end].partition_point(|event| event.t as f64 <= after);
        &self.events[start..end]
    }

    /// The times of the first and last frame.
    pub fn frame_span(&self) -> Option<(Millis, Millis)> {
        self.columns.span()
    }

    /// The times of the first and last frame or event. A shoot-out can lie past the last frame.
    pub fn span(&self) -> Option<(Millis, Millis)> {
        let events = self.events.first().zip(self.events.last()).map(|(first, last)| (first.t, last.t));
        match (self.frame_span(), events) {
            (Some(frames), Some(events)) => Some((frames.0.min(events.0), frames.1.max(events.1))),
            (frames, events) => frames.or(events),
        }
    }

    /// About how much memory the match takes.
    pub fn stored_bytes(&self) -> usize {
        self.columns.bytes() + (self.events.capacity() + self.milestones.capacity()) * size_of::<Event>()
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
        self.init = init.clone();
        Ok(Change::Stored)
    }

    fn push_state(&mut self, state: &State) -> Result<Change, Limit> {
        self.admit(state.t)?;
        let people = self.roster.resolve(state, &mut self.warnings)?;
        let row = self.columns.write_frame(state, &self.init, &people);
        self.columns.rows[row].carrier = state.ball.carrier.as_ref().and_then(|id| self.roster.find(id));
        self.periods.note_frame(state);
        Ok(Change::Stored)
    }

    fn push_event(&mut self, event: &Event) -> Result<Change, Limit> {
        self.admit(event.t)?;
        let mut event = event.clone();
        let scale = self.init.field.units.metres_per_unit();
        event.kind.map_coordinates(|value| value * scale);
        if self.events_between(event.t as f64 - 1.0, event.t as f64).contains(&event) {
            return Ok(Change::None);
        }
        let insert = |events: &mut Vec<Event>, event: Event| {
            events.insert(events.partition_point(|earlier| earlier.t <= event.t), event);
        };
        self.periods.note_event(&event);
        if ledger::is_milestone(&event.kind) {
            insert(&mut self.milestones, event.clone());
        }
        insert(&mut self.events, event);
        Ok(Change::Stored)
    }

    fn admit(&self, t: Millis) -> Result<(), Limit> {
        match self.span() {
            Some((first, last)) if t.max(last).saturating_sub(t.min(first)) > MAX_SPAN_MS => Err(Limit::Span),
            _ => Ok(()),
        }
    }
}
