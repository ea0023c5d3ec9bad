//! The rules that span messages: `match.init` first, the limits, and filling in what a frame lacks.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::event_stream::EventStream;
use super::object_scan::Kind;
use super::splitter::{JsonSplitter, Piece};
use super::tolerant::{BAD_LINE, Parser};
use super::{quick_state, sniff};
use crate::check::Checker;
use crate::limits::MAX_PART_MEMORY_BYTES;
use crate::text::{decode_text, excerpt};
use crate::{Id, Limit, Message, State, StreamError, Warnings};

/// How far into the input `match.init` may be. Past this the input is taken not to have one.
const MAX_BYTES_BEFORE_INIT: u64 = 16 << 20;
const MAX_HELD_BYTES: usize = 64 << 20;
const SNIFF_BYTES: usize = 512;
const STRAY_TIME: &str = "message with a stray time skipped";
const CUT_OFF: &str = "cut-off tail skipped";
/// A player with no `facing` turns to his travel once he has gone this far, which outlasts tracking noise.
const HEADING_BASE_METRES: f32 = 0.2;

/// How closely a reader holds a stream to the spec.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strictness {
    /// Warns only of what was lost or had to be repaired.
    #[default]
    Tolerant,
    /// Reads the same messages, more slowly, and adds a warning for each departure from the spec.
    Strict,
}

/// Turns UTF-8, in pieces of any size, into messages. It does no I/O.
///
/// Call [`feed`](Self::feed) as bytes come, or [`feed_part`](Self::feed_part) for each socket message or chunk,
/// and [`finish`](Self::finish) at the end. Nothing is emitted before `match.init` except objects of unknown
/// type with no `t`, such as a server's `x_hello`.
#[derive(Default)]
pub struct Decoder {
    splitter: JsonSplitter,
    /// Unset until the first visible byte shows whether the input may be one.
    event_stream: Option<Option<EventStream>>,
    sequence: Sequence,
    warnings: Warnings,
    head: Vec<u8>,
    bytes_fed: u64,
    tail_reported: bool,
}

/// What the messages so far mean for the next.
#[derive(Default)]
struct Sequence {
    checker: Option<Checker>,
    budget: Budget,
    match_id: Option<Id>,
    before_init: Vec<Message>,
    held_bytes: usize,
    last_ball: Vec3,
    headings: FxHashMap<Id, (Vec2, f32)>,
}

impl Decoder {
    pub fn new(strictness: Strictness) -> Self {
        let checker = (strictness == Strictness::Strict).then(Checker::default);
        Self { sequence: Sequence { checker, ..Sequence::default() }, ..Self::default() }
    }

    /// Says that the source may go on for ever: repeats are then free, and each match has limits of its own.
    pub fn set_live(&mut self) {
        self.sequence.budget.is_live = true;
        self.skip_stray_times();
    }

    /// Skips a lone message whose time is past the limit of 24 hours, with a warning, instead of refusing the stream.
    /// For a source that cannot be mended and read again. [`set_live`](Self::set_live) does this too.
    pub fn skip_stray_times(&mut self) {
        self.sequence.budget.skips_stray_times = true;
    }

    /// Emits each message that these bytes complete.
    pub fn feed(&mut self, bytes: &[u8], emit: &mut dyn FnMut(Message)) -> Result<(), StreamError> {
        self.head.extend(bytes.iter().take(SNIFF_BYTES - self.head.len()));
        for bytes in bytes.chunks(super::READ_BYTES) {
            self.bytes_fed += bytes.len() as u64;
            self.sequence.budget.spend_bytes(bytes.len())?;
            self.push(bytes);
            self.drain(false, emit)?;
            let is_overdue =
                self.bytes_fed > MAX_BYTES_BEFORE_INIT || self.sequence.held_bytes > MAX_HELD_BYTES;
            if self.sequence.match_id.is_none() && is_overdue {
                return Err(self.no_init());
            }
        }
        Ok(())
    }

    /// Takes a frame that came in another encoding, and holds it to the same limits as those in JSON.
    pub fn feed_frame(&mut self, frame: State, emit: &mut dyn FnMut(Message)) -> Result<(), StreamError> {
        if self.sequence.match_id.is_none() {
            return Err(StreamError::NoInit);
        }
        Ok(self.sequence.accept(frame.into(), self.splitter.line(), b"", &mut self.warnings, emit)?)
    }

    /// Adds the messages of one socket message or chunk to `batch`. A cut-off one costs only itself.
    pub fn feed_part(&mut self, part: &[u8], batch: &mut Vec<Message>) -> Result<(), StreamError> {
        let newline = (!part.ends_with(b"\n")).then_some(&b"\n"[..]);
        let mut memory_bytes = 0;
        for bytes in part.chunks(super::READ_BYTES).chain(newline) {
            self.feed(bytes, &mut |message| {
                memory_bytes += message.memory_bytes();
                batch.push(message);
            })?;
            if memory_bytes > MAX_PART_MEMORY_BYTES {
                return Err(Limit::PartMemory.into());
            }
        }
        self.drain(true, &mut |message| batch.push(message))
    }

    /// Ends the input, which is an error if it had no `match.init`.
    pub fn finish(&mut self, emit: &mut dyn FnMut(Message)) -> Result<(), StreamError> {
        self.drain(true, emit)?;
        if let Some(checker) = &mut self.sequence.checker {
            checker.finish(&mut self.warnings);
        }
        if self.sequence.match_id.is_some() { Ok(()) } else { Err(self.no_init()) }
    }

    /// Reports that unpacking failed here, before [`finish`](Self::finish).
    pub(super) fn note_damaged_tail(&mut self, error: &std::io::Error) {
        self.warnings
            .add(CUT_OFF, Some(self.splitter.line()), || format!("the gzip data is damaged ({error})"));
        self.tail_reported = true;
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Warnings {
        std::mem::take(&mut self.warnings)
    }

    fn push(&mut self, bytes: &[u8]) {
        if self.event_stream.is_none() {
            let first = bytes.iter().find(|byte| byte.is_ascii_graphic());
            self.event_stream =
                first.map(|&byte| EventStream::may_start_with(byte).then(EventStream::default));
        }
        match &mut self.event_stream {
            Some(Some(events)) => self.splitter.push(&events.data(bytes)),
            _ => self.splitter.push(bytes),
        }
    }

    fn drain(&mut self, at_end: bool, emit: &mut dyn FnMut(Message)) -> Result<(), StreamError> {
        let (sequence, warnings) = (&mut self.sequence, &mut self.warnings);
        let is_tolerant = sequence.checker.is_none();
        loop {
            let next =
                self.splitter.next_piece(at_end, |bytes| is_tolerant.then(|| quick_state::parse(bytes))?);
            let Piece { line, text, kind } = match next {
                Ok(Some(piece)) => piece,
                Ok(None) => return Ok(()),
                // A large document of another kind is better named than measured.
                Err(Limit::LineBytes | Limit::Values)
                    if sequence.match_id.is_none() && !sniff::is_like_stream(&self.head) =>
                {
                    return Err(self.no_init());
                }
                Err(limit) => return Err(StreamError::OverLimit { limit, line: Some(self.splitter.line()) }),
            };
            let message = match kind {
                Kind::Parsed(state) => Some(Message::State(state)),
                Kind::Object => sequence.parse(text, line, warnings)?,
                Kind::Garbage => {
                    warnings.add(BAD_LINE, Some(line), || {
                        format!("not a whole JSON object: {}", excerpt(decode_text(text).trim()))
                    });
                    None
                }
                Kind::CutOff if self.tail_reported => None,
                Kind::CutOff => {
                    warnings.add(CUT_OFF, Some(line), || "the input ends inside a message".to_owned());
                    None
                }
            };
            match message {
                Some(message) => sequence.accept(message, line, text, warnings, emit),
                None => sequence.budget.waste(text),
            }
            .map_err(|limit| StreamError::OverLimit { limit, line: Some(line) })?;
        }
    }

    fn no_init(&self) -> StreamError {
        if self.sequence.before_init.iter().any(|message| !matches!(message, Message::Other(_))) {
            StreamError::NoInit
        } else if memchr::memmem::find(&self.head, b"\"match.init\"").is_some() {
            let first = self.warnings.iter().next();
            StreamError::BadInit {
                line: first.and_then(|warning| warning.first_line).unwrap_or(1),
                reason: first
                    .map_or_else(|| "it is not a message".to_owned(), |warning| warning.detail.clone()),
            }
        } else {
            StreamError::NotAStream { seems: sniff::describe_file(&self.head) }
        }
    }
}

impl Sequence {
    /// `Ok(None)` is an object that was skipped with a warning.
    fn parse(&self, text: &[u8], line: u64, warnings: &mut Warnings) -> Result<Option<Message>, StreamError> {
        let mut parser = Parser { line, warnings, repaired: false };
        let Some(fields) = parser.object(text) else { return Ok(None) };
        if let Some(checker) = &self.checker {
            checker.check_shape(&fields, line, parser.warnings);
        }
        match parser.message(fields) {
            Err(error @ StreamError::BadInit { .. }) if self.match_id.is_some() => {
                warnings.add(BAD_LINE, Some(line), || error.to_string());
                Ok(None)
            }
            Err(StreamError::OverLimit { limit: Limit::Span, .. }) if self.budget.skips_stray_times => {
                warnings.add(STRAY_TIME, Some(line), || "its t is beyond 10^13".to_owned());
                Ok(None)
            }
            parsed => parsed,
        }
    }

    fn accept(
        &mut self,
        mut message: Message,
        line: u64,
        text: &[u8],
        warnings: &mut Warnings,
        emit: &mut dyn FnMut(Message),
    ) -> Result<(), Limit> {
        if let Message::Init(init) = &message
            && self.match_id.replace(init.match_id.clone()).is_some_and(|old| old != init.match_id)
        {
            self.budget.begin_another_match();
            self.headings.clear();
        }
        if !self.budget.admit_time(&message)? {
            warnings.add(STRAY_TIME, Some(line), || "it is over 24 hours from the one before".to_owned());
            return self.budget.waste(text);
        }
        self.budget.spend(&message, text)?;
        if let Message::State(state) = &mut message {
            self.fill_in(state);
        }
        if let Some(checker) = &mut self.checker {
            checker.check_sequence(&message, line, warnings);
        }
        if self.match_id.is_none() && message.t().is_some() {
            self.held_bytes += message.memory_bytes();
            self.before_init.push(message);
        } else {
            emit(message);
            if self.match_id.is_some() {
                self.before_init.drain(..).for_each(emit);
            }
        }
        Ok(())
    }

    /// Replaces the NaN that the parsers leave for a missing ball position or `facing`.
    fn fill_in(&mut self, state: &mut State) {
        if state.ball.pos.is_nan() {
            state.ball.pos = self.last_ball;
        }
        self.last_ball = state.ball.pos;
        for player in state.players.iter_mut().chain(&mut state.officials).filter(|p| p.facing.is_nan()) {
            let toward_ball = (state.ball.pos.truncate() - player.pos).to_angle();
            let (base, heading) = self.headings.entry(player.id.clone()).or_insert((player.pos, toward_ball));
            if base.distance(player.pos) >= HEADING_BASE_METRES {
                (*base, *heading) = (player.pos, (player.pos - *base).to_angle());
            }
            player.facing = *heading;
        }
    }
}
