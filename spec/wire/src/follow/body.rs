//! One run of bytes (a file, a pipe, a response) to messages.

use std::io::Read;
use std::time::Duration;

use touchline_model::{Decoder, Message, Reader, StreamError, Strictness, unpack};

use super::pace::Pace;
use super::pipe::{Pipe, would_block};
use super::port::Request;
use super::session::{Session, is_chatter};
use super::strays::Strays;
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
    let mut strays = match length {
        Length::Unknown if matches!(session.working_link(), Some(Link::Live { .. })) => Strays::live(session),
        Length::Unknown if session.options.strictness == Strictness::Tolerant => Strays::undecided(session),
        _ => Strays::off(session),
    };
    if !strays.is_off() {
        decoder.skip_stray_times();
    }
    let mut reader =
        Reader::with_decoder(pipe.clone(), decoder).map_err(|error| session.bad_stream(error))?;
    let mut pace = (length == Length::Unknown).then(Pace::default);
    let send_messages = |batch: Vec<Message>| {
        if !batch.is_empty() {
            send(Update::Messages(batch));
        }
    };
    let (began, mut percent) = (port.now(), 0);
    let result = loop {
        port.room().await;
        if length == Length::Unknown && port.now() - began > PACED_AFTER {
            reader.set_live();
        }
        let batch = match reader.next_batch().transpose() {
            Ok(batch) => batch,
            Err(StreamError::Io(error)) if would_block(&error) => {
                match strays.during(refill(), send_messages).await {
                    Ok(()) => continue,
                    Err(fault) => break Err(fault),
                }
            }
            Err(error) => break Err(session.bad_stream(error)),
        };
        session.send_warnings(reader.take_warnings());
        let Some(mut batch) = batch else { break Ok(()) };
        batch.retain(|message| !is_chatter(message));
        let batch = strays.sift(batch);
        if pace.take_if(|pace| pace.is_live(port.waited(), &batch)).is_some() {
            strays.set_live();
            send(Update::Link(Link::Live { chunk_secs: None }));
        }
        send_messages(batch);
        // Past its length, the body is one that a browser unpacked without saying so.
        if let Length::Bytes(length) = length
            && let now @ ..=100 = pipe.bytes_read() * 100 / length.max(1)
            && std::mem::replace(&mut percent, now) != now
        {
            send(Update::Progress(now as f32 / 100.0));
        }
    };
    send_messages(strays.finish());
    result
}
