//! Server-sent events that were saved to a file, as `curl` does.

use memchr::memchr;

const DATA: &[u8] = b"data:";
/// The last is a comment.
const OTHER_FIELDS: [&[u8]; 4] = [b"event:", b"id:", b"retry:", b":"];

/// Removes `data:` and empties the lines of the other fields, so that line numbers stay true.
/// Any other line passes unchanged.
#[derive(Default)]
pub(super) struct EventStream {
    line: Line,
    /// The start of a line, until it is known whether that names a field.
    start: Vec<u8>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Line {
    #[default]
    Starting,
    Kept,
    Dropped,
}

impl EventStream {
    /// Whether an input whose first visible byte is this could be one. JSON could not.
    pub fn may_start_with(byte: u8) -> bool {
        byte == DATA[0] || OTHER_FIELDS.iter().any(|field| field[0] == byte)
    }

    pub fn data(&mut self, mut bytes: &[u8]) -> Vec<u8> {
        let mut data = Vec::with_capacity(bytes.len());
        while let Some((&first, rest)) = bytes.split_first() {
            if self.line == Line::Starting {
                self.extend_start(first, &mut data);
                bytes = rest;
                continue;
            }
            let end = memchr(b'\n', bytes);
            let (text, rest) = bytes.split_at(end.unwrap_or(bytes.len()));
            if self.line == Line::Kept {
                data.extend_from_slice(text);
            }
            self.line = if end.is_some() { Line::Starting } else { self.line };
            bytes = rest;
        }
        data
    }

    fn extend_start(&mut self, byte: u8, data: &mut Vec<u8>) {
        self.start.push(byte);
        let start = &self.start[..];
        self.line = if start == DATA {
            Line::Kept
        } else if OTHER_FIELDS.contains(&start) {
            Line::Dropped
        } else if OTHER_FIELDS.iter().chain([&DATA]).any(|field| field.starts_with(start)) {
            return;
        } else {
            data.extend_from_slice(start);
            if byte == b'\n' || !byte.is_ascii() { Line::Starting } else { Line::Kept }
        };
        self.start.clear();
    }
}
