//! Bytes to messages: unpack, cut into objects, parse, and repair what can be repaired.

mod budget;
mod decoder;
mod event_stream;
mod object_scan;
mod quick_state;
mod sniff;
mod span;
mod splitter;
mod tolerant;
mod unpack;

use std::collections::VecDeque;
use std::io::{ErrorKind, Read};

pub use decoder::{Decoder, Strictness};
pub use sniff::describe_file;
pub use splitter::{JsonSplitter, Record};
pub use unpack::unpack;

use crate::{Message, StreamError, Warnings};

const READ_BYTES: usize = 128 * 1024;

/// The messages of a file or pipe, in any accepted packing. `match.init` comes first.
///
/// After an error the iterator ends, unless that is `WouldBlock`. It yields each message as soon as its bytes have come.
pub struct Reader<'a> {
    source: Box<dyn Read + Send + 'a>,
    decoder: Decoder,
    buffer: Box<[u8]>,
    ready: VecDeque<Message>,
    failure: Option<StreamError>,
    finished: bool,
}

impl<'a> Reader<'a> {
    /// A tolerant reader. It reads the first bytes at once, to tell the packing.
    pub fn new(source: impl Read + Send + 'a) -> Result<Self, StreamError> {
        Self::with_decoder(source, Decoder::new(Strictness::Tolerant))
    }

    /// A reader with a decoder of your own, such as a [strict](Strictness::Strict) one.
    pub fn with_decoder(source: impl Read + Send + 'a, decoder: Decoder) -> Result<Self, StreamError> {
        Ok(Self {
            source: unpack(source)?,
            decoder,
            buffer: vec![0; READ_BYTES].into(),
            ready: VecDeque::new(),
            failure: None,
            finished: false,
        })
    }

    /// See [`Decoder::set_live`].
    pub fn set_live(&mut self) {
        self.decoder.set_live();
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Warnings {
        self.decoder.take_warnings()
    }

    /// All the messages that are ready, waiting for at least one. `None` at the end.
    pub fn next_batch(&mut self) -> Option<Result<Vec<Message>, StreamError>> {
        Some(self.next()?.map(|first| std::iter::once(first).chain(self.ready.drain(..)).collect()))
    }

    fn refill(&mut self) -> Result<(), StreamError> {
        let mut emit = |message| self.ready.push_back(message);
        match self.source.read(&mut self.buffer) {
            Ok(0) => {}
            Ok(count) => return self.decoder.feed(&self.buffer[..count], &mut emit),
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            Err(error) if unpack::is_damage(&error) => self.decoder.note_damaged_tail(&error),
            Err(error) => return Err(error.into()),
        }
        self.finished = true;
        self.decoder.finish(&mut emit)
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Message, StreamError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.finished {
            self.failure = self.refill().err();
            match &self.failure {
                Some(StreamError::Io(error)) if error.kind() == ErrorKind::WouldBlock => break,
                failure => self.finished |= failure.is_some(),
            }
        }
        self.ready.pop_front().map(Ok).or_else(|| self.failure.take().map(Err))
    }
}
