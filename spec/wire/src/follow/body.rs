//! One run of bytes (a file, a pipe, a response) to messages.

use std::collections::VecDeque;
use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use touchline_model::{Decoder, Message, Millis, Reader, StreamError, unpack};

use super::port::Request;
use super::session::{Session, is_chatter};
use super::{Input, http};
use crate::{Fault, Link, Update};

/// Enough to tell `#EXTM3U` after a byte-order mark.
const PEEKED_BYTES: usize = 10;
/// Packed bytes that have given no text by now never will.
const MAX_PACKED_START_BYTES: usize = 256 << 10;
/// By now a gzip bomb has been refused, so a source with no length that is still going is being paced.
const PACED_AFTER: Duration = Duration::from_secs(5 * 60);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Length {
    Bytes(u64),
    /// It has an end, but nothing says how far off.
    Finite,
    /// It may be live.
    Unknown,
}

pub(super) async fn read_pushed(
    session: &Session,
    request: &Request,
    length: Option<u64>,
) -> Result<(), Fault> {
    session.set_link(Link::Recorded);
    peek(session, request).await?;
    read(session, request, length.map_or(Length::Unknown, Length::Bytes), &|update| session.port.send(update))
        .await
}

/// Waits for the first few bytes of text and gives them. All that came stays unread, as one piece.
pub(super) async fn peek(session: &Session, request: &Request) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    loop {
        let piece = http::next_piece(request, session.options.dead_after).await?;
        let is_all = piece.is_none();
        bytes.extend(piece.unwrap_or_default());
        let mut text = Vec::new();
        // An empty pipe stands for the bytes still to come.
        let source = unpack((&bytes[..]).chain(Pipe::default()));
        let result = source.and_then(|source| source.take(PEEKED_BYTES as u64).read_to_end(&mut text));
        if is_all {
            request.put_back(Input::End);
        } else if result.is_err_and(|error| would_block(&error)) && bytes.len() < MAX_PACKED_START_BYTES {
            continue;
        }
        request.put_back(Input::Body(bytes));
        return Ok(text);
    }
}

/// Reads to the end, after a [`peek`].
pub(super) async fn read(
    session: &Session,
    request: &Request,
    length: Length,
    send: &dyn Fn(Update),
) -> Result<(), Fault> {
    let (port, pipe) = (&session.port, Pipe::default());
    let refill =
        async || http::next_piece(request, session.options.dead_after).await.map(|piece| pipe.push(piece));
    refill().await?;
    // A short input has ended already, and the reader must see that to tell its packing.
    match request.try_next() {
        Some(Input::End) => pipe.push(None),
        other => other.into_iter().for_each(|input| request.put_back(input)),
    }
    let mut decoder = Decoder::new(session.options.strictness);
    if length == Length::Unknown {
        decoder.skip_stray_times();
    }
    let reader = Reader::with_decoder(pipe.clone(), decoder);
    let mut reader = reader.map_err(|error| session.bad_stream(error))?;
    let mut pace = (length == Length::Unknown).then(Pace::default);
    let (began, mut percent) = (port.now(), 0);
    loop {
        port.room().await;
        if length == Length::Unknown && port.now() - began > PACED_AFTER {
            reader.set_live();
        }
        let batch = match reader.next_batch().transpose() {
            Err(StreamError::Io(error)) if would_block(&error) => {
                refill().await?;
                continue;
            }
            batch => batch.map_err(|error| session.bad_stream(error))?,
        };
        let warnings = reader.take_warnings();
        if !warnings.is_empty() {
            send(Update::Warnings(warnings));
        }
        let Some(mut batch) = batch else { return Ok(()) };
        batch.retain(|message| !is_chatter(message));
        if pace.take_if(|pace| pace.is_live(request.take_waited(), &batch)).is_some() {
            send(Update::Link(Link::Live { chunk_secs: None }));
        }
        if !batch.is_empty() {
            send(Update::Messages(batch));
        }
        // Past its length, the body is one that a browser unpacked without saying so.
        if let Length::Bytes(length) = length
            && let now @ ..=100 = pipe.lock().bytes_read * 100 / length.max(1)
            && std::mem::replace(&mut percent, now) != now
        {
            send(Update::Progress(now as f32 / 100.0));
        }
    }
}

fn would_block(error: &io::Error) -> bool {
    error.kind() == ErrorKind::WouldBlock
}

/// Pushed bytes as a [`Read`], which fails with `WouldBlock` until more are pushed.
#[derive(Clone, Default)]
struct Pipe(Arc<Mutex<Pieces>>);

#[derive(Default)]
struct Pieces {
    unread: VecDeque<Cursor<Vec<u8>>>,
    bytes_read: u64,
    has_ended: bool,
}

impl Pipe {
    /// `None` is the end.
    fn push(&self, piece: Option<Vec<u8>>) {
        let mut pieces = self.lock();
        pieces.has_ended |= piece.is_none();
        pieces.unread.extend(piece.map(Cursor::new));
    }

    fn lock(&self) -> MutexGuard<'_, Pieces> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut pieces = self.lock();
        while let Some(piece) = pieces.unread.front_mut() {
            let count = piece.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                pieces.bytes_read += count as u64;
                return Ok(count);
            }
            pieces.unread.pop_front();
        }
        if pieces.has_ended { Ok(0) } else { Err(ErrorKind::WouldBlock.into()) }
    }
}

/// Tells a live pipe from a piped file, by how far the stream gets in each second spent waiting for it.
#[derive(Default)]
struct Pace {
    waited: Duration,
    waits: u32,
    from_t: Option<Millis>,
}

impl Pace {
    const WINDOW: Duration = Duration::from_secs(1);
    /// One long wait is a stall, not a pace.
    const MIN_WAITS: u32 = 3;
    const MAX_LIVE_SPEED: f64 = 2.5;

    fn is_live(&mut self, waited: Duration, batch: &[Message]) -> bool {
        let frame = batch.iter().rfind(|message| matches!(message, Message::State(_)));
        let t = frame.and_then(Message::t);
        let Some(from_t) = self.from_t else {
            self.from_t = t;
            return false;
        };
        self.waited += waited;
        let Some(t) = t else { return false };
        self.waits += 1;
        if self.waited < Self::WINDOW || self.waits < Self::MIN_WAITS {
            return false;
        }
        let speed = (t - from_t) as f64 / 1000.0 / self.waited.as_secs_f64();
        *self = Self { from_t: Some(t), ..Self::default() };
        (0.5..=Self::MAX_LIVE_SPEED).contains(&speed)
    }
}
