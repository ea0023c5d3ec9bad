//! The rules that span messages: `match.init` first, the limits, and filling in what a frame lacks.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::framer::{Framer, Piece};
use super::tolerant::{BAD_LINE, Parser};
use super::{quick_state, sniff};
use crate::check::Checker;
use crate::text::excerpt;
use crate::{
    FIELD_SIDE_METRES, Id, Limit, MAX_PLAYERS, MAX_SPAN_MS, MAX_UNPACKED_BYTES, Message, Millis, State,
    StreamError, Warnings,
};

/// How far into the input `match.init` may be. Past this the input is taken not to have one.
const MAX_BYTES_BEFORE_INIT: u64 = 16 << 20;
const SNIFF_BYTES: usize = 512;
const CUT_OFF: &str = "cut-off tail skipped";
/// A player with no `facing` turns to his travel once he has gone this far, which outlasts tracking noise.
const HEADING_BASE_METRES: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strictness {
    #[default]
    Tolerant,
    /// Reads the same messages, more slowly, and adds a warning for each departure from the spec.
    Strict,
}

/// Turns UTF-8, in pieces of any size, into messages. It does no I/O.
///
/// Call [`feed`](Self::feed) as bytes come, [`end_part`](Self::end_part) after each socket message or chunk,
/// and [`finish`](Self::finish) at the end. Nothing is emitted before `match.init` except objects of unknown
/// type with no `t`, such as a server's `x_hello`.
#[derive(Default)]
pub struct Decoder {
    framer: Framer,
    checker: Option<Checker>,
    warnings: Warnings,
    head: Vec<u8>,
    bytes_fed: u64,
    match_id: Option<Id>,
    before_init: Vec<Message>,
    span: Option<(Millis, Millis)>,
    last_ball: Vec3,
    headings: FxHashMap<Id, (Vec2, f32)>,
    tail_reported: bool,
}

impl Decoder {
    pub fn new(strictness: Strictness) -> Self {
        Self { checker: (strictness == Strictness::Strict).then(Checker::default), ..Self::default() }
    }

    pub fn feed(&mut self, bytes: &[u8], emit: &mut dyn FnMut(Message)) -> Result<(), StreamError> {
        self.head.extend(bytes.iter().take(SNIFF_BYTES - self.head.len()));
        self.bytes_fed += bytes.len() as u64;
        if self.bytes_fed > MAX_UNPACKED_BYTES {
            return Err(Limit::UnpackedBytes.into());
        }
        self.framer.push(bytes);
        self.drain(false, emit)?;
        if self.match_id.is_none() && self.bytes_fed > MAX_BYTES_BEFORE_INIT {
            return Err(self.no_init());
        }
        Ok(())
    }

    /// Says that no message runs on past this point, so that a cut-off one costs only itself.
    pub fn end_part(&mut self, emit: &mut dyn FnMut(Message)) -> Result<(), StreamError> {
        self.drain(true, emit)?;
        self.tail_reported = false;
        Ok(())
    }

    /// Ends the input, which is an error if it had no `match.init`.
    pub fn finish(&mut self, emit: &mut dyn FnMut(Message)) -> Result<(), StreamError> {
        self.end_part(emit)?;
        if let Some(checker) = &mut self.checker {
            checker.finish(&mut self.warnings);
        }
        if self.match_id.is_some() { Ok(()) } else { Err(self.no_init()) }
    }

    /// Reports that unpacking failed here, before [`end_part`](Self::end_part) or [`finish`](Self::finish).
    pub fn note_damaged_tail(&mut self, error: &std::io::Error) {
        self.warnings
            .add(CUT_OFF, Some(self.framer.line()), || format!("the gzip data is damaged ({error})"));
        self.tail_reported = true;
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Warnings {
        std::mem::take(&mut self.warnings)
    }

    fn drain(&mut self, at_end: bool, emit: &mut dyn FnMut(Message)) -> Result<(), StreamError> {
        loop {
            let is_tolerant = self.checker.is_none();
            let next =
                self.framer.next(at_end, |bytes| if is_tolerant { quick_state::parse(bytes) } else { None });
            let (line, piece) = match next {
                Ok(Some(next)) => next,
                Ok(None) => return Ok(()),
                Err(limit) => return Err(StreamError::OverLimit { limit, line: Some(self.framer.line()) }),
            };
            let message = match piece {
                Piece::Parsed(state) => Some(Message::State(state)),
                Piece::Object(bytes) => {
                    let mut parser = Parser { line, warnings: &mut self.warnings, repaired: false };
                    let Some(fields) = parser.object(bytes) else { continue };
                    if let Some(checker) = &mut self.checker {
                        checker.check_shape(&fields, line, parser.warnings);
                    }
                    parser.message(fields)?
                }
                Piece::Garbage(bytes) => {
                    self.warnings.add(BAD_LINE, Some(line), || {
                        format!("not a whole JSON object: {}", excerpt(String::from_utf8_lossy(bytes).trim()))
                    });
                    None
                }
                Piece::CutOff => {
                    if !self.tail_reported {
                        self.warnings
                            .add(CUT_OFF, Some(line), || "the input ends inside a message".to_owned());
                    }
                    None
                }
            };
            if let Some(message) = message {
                self.accept(message, line, emit)
                    .map_err(|limit| StreamError::OverLimit { limit, line: Some(line) })?;
            }
        }
    }

    fn accept(
        &mut self,
        mut message: Message,
        line: u64,
        emit: &mut dyn FnMut(Message),
    ) -> Result<(), Limit> {
        match &mut message {
            Message::Init(init) => {
                if !init.field.size_metres().to_array().iter().all(|side| FIELD_SIDE_METRES.contains(side)) {
                    return Err(Limit::FieldSize);
                }
                if init.teams.iter().map(|team| team.players.len()).sum::<usize>() > MAX_PLAYERS {
                    return Err(Limit::Players);
                }
                if self.match_id.replace(init.match_id.clone()).is_some_and(|old| old != init.match_id) {
                    self.span = None;
                }
            }
            Message::State(state) => {
                if state.players.len() + state.officials.len() > MAX_PLAYERS {
                    return Err(Limit::Players);
                }
                self.extend_span(state.t)?;
                self.fill_in(state);
            }
            Message::Event(event) => self.extend_span(event.t)?,
            Message::Other(_) => {}
        }
        if let Some(checker) = &mut self.checker {
            checker.check_sequence(&message, line, &mut self.warnings);
        }
        if self.match_id.is_none() && message.t().is_some() {
            self.before_init.push(message);
        } else {
            emit(message);
            if self.match_id.is_some() {
                self.before_init.drain(..).for_each(emit);
            }
        }
        Ok(())
    }

    fn extend_span(&mut self, t: Millis) -> Result<(), Limit> {
        let (first, last) = self.span.get_or_insert((t, t));
        (*first, *last) = (t.min(*first), t.max(*last));
        if *last - *first > MAX_SPAN_MS { Err(Limit::Span) } else { Ok(()) }
    }

    /// Replaces the NaN that the parsers leave for a missing ball position or `facing`.
    fn fill_in(&mut self, state: &mut State) {
        if state.ball.pos.is_nan() {
            state.ball.pos = self.last_ball;
        }
        self.last_ball = state.ball.pos;
        for player in state.players.iter_mut().chain(&mut state.officials).filter(|p| p.facing.is_nan()) {
            if self.headings.len() > MAX_PLAYERS {
                self.headings.clear();
            }
            let toward_ball = (state.ball.pos.truncate() - player.pos).to_angle();
            let (base, heading) = self.headings.entry(player.id.clone()).or_insert((player.pos, toward_ball));
            if base.distance(player.pos) >= HEADING_BASE_METRES {
                (*base, *heading) = (player.pos, (player.pos - *base).to_angle());
            }
            player.facing = *heading;
        }
    }

    fn no_init(&self) -> StreamError {
        if self.before_init.iter().any(|message| !matches!(message, Message::Other(_))) {
            StreamError::NoInit
        } else if memchr::memmem::find(&self.head, b"\"match.init\"").is_some() {
            let first = self.warnings.iter().next();
            StreamError::BadInit {
                line: first.and_then(|warning| warning.first_line).unwrap_or(1),
                reason: first
                    .map_or_else(|| "it is not a message".to_owned(), |warning| warning.detail.clone()),
            }
        } else {
            StreamError::NotAStream { seems: sniff::describe(&self.head) }
        }
    }
}
