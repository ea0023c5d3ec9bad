//! One connection of server-sent events.

use std::time::Duration;

use touchline_model::{Limit, MAX_LINE_BYTES, Message};

use super::Ending;
use crate::Fault;
use crate::follow::http;
use crate::follow::port::Request;
use crate::follow::session::Session;
use crate::layout::END_COMMENT;

/// A comment sooner than this comes with the connection, and does not show that it lasts.
const SETTLED_AFTER: Duration = Duration::from_secs(1);

/// Whether a body that starts so is an event stream, whatever its header says.
pub(in crate::follow) fn starts_events(head: &[u8]) -> bool {
    ["data:", "event:", "id:", "retry:", ":"].iter().any(|field| head.starts_with(field.as_bytes()))
}

pub(super) struct Events {
    request: Request,
    parser: Parser,
    began: Duration,
}

impl Events {
    pub fn new(session: &Session, request: Request) -> Self {
        Self { request, parser: Parser::default(), began: session.port.now() }
    }

    pub async fn read(
        &mut self,
        session: &Session,
        batch: &mut Vec<Message>,
    ) -> Result<Option<Ending>, Fault> {
        let Some(bytes) = http::next_piece(&self.request, session.options.dead_after).await? else {
            return Ok(Some(Ending::Unexplained));
        };
        let data = self.parser.push(&bytes).map_err(|limit| session.bad_stream(limit.into()))?;
        if std::mem::take(&mut self.parser.saw_comment) && session.port.now() - self.began > SETTLED_AFTER {
            session.note_healthy();
        }
        if !data.is_empty() {
            session.decode(&data, batch)?;
        }
        Ok(self.parser.saw_end.then_some(Ending::MatchOver))
    }
}

/// Keeps the `data:` of an event stream.
#[derive(Default)]
pub(crate) struct Parser {
    line: Vec<u8>,
    after_return: bool,
    /// The lines of an object that spans several.
    unfinished: Vec<u8>,
    saw_comment: bool,
    saw_end: bool,
}

impl Parser {
    /// The objects that these bytes complete, as NDJSON.
    pub fn push(&mut self, bytes: &[u8]) -> Result<Vec<u8>, Limit> {
        let mut data = Vec::new();
        for piece in bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
            let is_second_half = std::mem::replace(&mut self.after_return, piece.ends_with(b"\r"));
            match piece {
                b"\n" if is_second_half => {}
                [text @ .., b'\n' | b'\r'] => {
                    self.line.extend_from_slice(text);
                    self.end_line(&mut data);
                }
                text => self.line.extend_from_slice(text),
            }
            if self.line.len() + self.unfinished.len() > MAX_LINE_BYTES + "data: \n".len() {
                return Err(Limit::LineBytes);
            }
        }
        Ok(data)
    }

    fn end_line(&mut self, data: &mut Vec<u8>) {
        let line = self.line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&self.line);
        let mut is_whole = line.is_empty();
        if let Some(value) = line.strip_prefix(b"data:").map(<[u8]>::trim_ascii) {
            // Not every server leaves a blank line after each object.
            is_whole = self.unfinished.is_empty() && value.starts_with(b"{") && value.ends_with(b"}");
            self.unfinished.extend_from_slice(value);
            self.unfinished.push(b'\n');
        }
        if is_whole {
            data.append(&mut self.unfinished);
        }
        self.saw_comment |= line.starts_with(b":");
        self.saw_end |= line == END_COMMENT.as_bytes();
        self.line.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_are_the_same_however_the_bytes_are_cut() {
        let stream = b"\xef\xbb\xbfdata: {\"a\":1}\r\n\r\n: hello\nid: 4\nevent: x\ndata:{\r\ndata: \"b\":2}\r\rdata: {\"c";
        for size in 1..stream.len() {
            let mut parser = Parser::default();
            let data: Vec<u8> = stream.chunks(size).flat_map(|piece| parser.push(piece).unwrap()).collect();
            assert_eq!(String::from_utf8(data).unwrap(), "{\"a\":1}\n{\n\"b\":2}\n");
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        assert_eq!(Parser::default().push(&vec![b'x'; 2 * MAX_LINE_BYTES]), Err(Limit::LineBytes));
    }
}
