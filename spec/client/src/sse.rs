//! One connection of server-sent events.

use std::time::{Duration, Instant};

use reqwest::Response;
use touchline_model::{Limit, MAX_LINE_BYTES};

use crate::http::link_fault;
use crate::layout::END_COMMENT;
use crate::live::{Ending, Greeting};
use crate::session::{Fault, Session};

/// Whether a body that starts so is an event stream, whatever its header says.
pub(crate) fn starts_one(head: &[u8]) -> bool {
    ["data:", "event:", "id:", "retry:", ":"].iter().any(|field| head.starts_with(field.as_bytes()))
}

/// `head` is the part of the body already read.
pub(crate) async fn read(
    session: &Session<'_>,
    head: Vec<u8>,
    mut response: Response,
) -> Result<Ending, Fault> {
    let mut parser = Parser::default();
    let mut greeting = Greeting::new(session);
    let began = Instant::now();
    let pass = session.new_pass();
    let mut bytes = bytes::Bytes::from(head);
    loop {
        let data = parser.push(&bytes).map_err(|limit| session.bad_stream(limit.into()))?;
        if std::mem::take(&mut parser.saw_comment) && began.elapsed() > Duration::from_secs(1) {
            session.note_healthy();
        }
        let mut batch = Vec::new();
        if !data.is_empty() {
            session.decode(&data, &mut batch)?;
        }
        let refusal = greeting.check(session, &batch);
        session.deliver(batch, pass);
        refusal?;
        if parser.saw_end {
            return Ok(Ending::MatchOver);
        }
        match response.chunk().await.map_err(|error| link_fault(&error))? {
            Some(next) => bytes = next,
            None => return Ok(Ending::Unexplained),
        }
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
