//! Cuts a run of bytes into top-level JSON objects.
//!
//! Splitting at newlines fails on pretty-printed objects and on one long array. Counting braces alone lets
//! a line that was cut short swallow all that follow. So this counts braces, and gives an object up as soon
//! as something shows that a new message has begun inside it.

use memchr::{memchr, memchr_iter, memmem};

use crate::{Limit, MAX_LINE_BYTES, MAX_NESTING};

const BOM: &[u8] = b"\xef\xbb\xbf";

pub(super) enum Piece<'a, T> {
    /// What the caller's shortcut parsed.
    Parsed(T),
    /// Balanced braces, not yet known to be valid JSON.
    Object(&'a [u8]),
    Garbage(&'a [u8]),
    /// An object that the end of the input cut short.
    CutOff,
}

#[derive(Default)]
pub(super) struct Framer {
    buffer: Vec<u8>,
    start: usize,
    lines_passed: u64,
    piece_line: u64,
    /// Filler since the last piece or newline, so that an endless line of spaces is refused too.
    filler_bytes: usize,
    open_arrays: usize,
}

enum Extent {
    Whole(usize),
    Broken(usize),
    Unfinished,
}

impl Framer {
    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.drain(..self.start);
        self.start = 0;
        self.buffer.extend_from_slice(bytes);
    }

    /// The line, from 1, on which the latest piece began.
    pub fn line(&self) -> u64 {
        self.piece_line.max(1)
    }

    /// The next piece and its line, or `None` until more bytes come. `shortcut` may parse an object where it
    /// lies and give its length, which saves scanning it first.
    pub fn next<T>(
        &mut self,
        at_end: bool,
        shortcut: impl FnOnce(&[u8]) -> Option<(T, usize)>,
    ) -> Result<Option<(u64, Piece<'_, T>)>, Limit> {
        let skipped = self.skip_filler();
        self.piece_line = self.lines_passed + 1;
        skipped?;
        let rest = &self.buffer[self.start..];
        let (piece, length) = match rest.first() {
            None => return Ok(None),
            Some(b'{') => match shortcut(rest) {
                Some((parsed, length)) => (Some(Piece::Parsed(parsed)), length),
                None => match object_extent(rest, at_end)? {
                    Extent::Whole(length) => (Some(Piece::Object(&rest[..length])), length),
                    Extent::Broken(length) => (Some(Piece::Garbage(&rest[..length])), length),
                    Extent::Unfinished => (at_end.then_some(Piece::CutOff), rest.len()),
                },
            },
            Some(_) => match memchr(b'\n', rest) {
                Some(length) => (Some(Piece::Garbage(&rest[..length])), length),
                None => (at_end.then_some(Piece::Garbage(rest)), rest.len()),
            },
        };
        if length > MAX_LINE_BYTES {
            return Err(Limit::LineBytes);
        }
        if piece.is_some() {
            self.lines_passed += memchr_iter(b'\n', &rest[..length]).count() as u64;
            self.start += length;
            self.filler_bytes = 0;
            self.open_arrays = 0;
        }
        Ok(piece.map(|piece| (self.piece_line, piece)))
    }

    /// Passes what may stand between messages: white space, an array's punctuation, a joined file's BOM.
    fn skip_filler(&mut self) -> Result<(), Limit> {
        while let Some(&byte) = self.buffer.get(self.start) {
            match byte {
                b'\n' => {
                    self.lines_passed += 1;
                    self.filler_bytes = 0;
                }
                b'[' => self.open_arrays += 1,
                b']' => self.open_arrays = self.open_arrays.saturating_sub(1),
                b' ' | b'\t' | b'\r' | b',' => {}
                _ if self.buffer[self.start..].starts_with(BOM) => self.start += BOM.len() - 1,
                _ => break,
            }
            self.start += 1;
            self.filler_bytes += 1;
            if self.open_arrays > MAX_NESTING {
                return Err(Limit::Nesting);
            }
            if self.filler_bytes > MAX_LINE_BYTES {
                return Err(Limit::LineBytes);
            }
        }
        Ok(())
    }
}

/// How far the object that starts at `bytes[0]` goes.
fn object_extent(bytes: &[u8], at_end: bool) -> Result<Extent, Limit> {
    let mut is_array = [false; MAX_NESTING];
    let mut depth = 0_usize;
    let (mut in_string, mut escaped) = (false, false);
    let mut previous = b':';
    for (index, &byte) in bytes.iter().enumerate() {
        if in_string {
            if byte == b'\n' {
                return Ok(Extent::Broken(index));
            }
            in_string = escaped || byte != b'"';
            escaped = !escaped && byte == b'\\';
            continue;
        }
        match byte {
            b'"' => in_string = true,
            b'{' | b'[' => {
                if byte == b'{' && depth > 0 && bytes[index - 1] == b'\n' {
                    let Some(end) = memchr(b'\n', &bytes[index..]).or(at_end.then_some(bytes.len() - index))
                    else {
                        return Ok(Extent::Unfinished);
                    };
                    let expects_value = previous == b':' || is_array[depth - 1] && b",[".contains(&previous);
                    if !expects_value || is_message(&bytes[index..index + end]) {
                        return Ok(Extent::Broken(index));
                    }
                }
                *is_array.get_mut(depth).ok_or(Limit::Nesting)? = byte == b'[';
                depth += 1;
            }
            b'}' | b']' => {
                depth -= 1;
                if depth == 0 {
                    return Ok(Extent::Whole(index + 1));
                }
            }
            b' ' | b'\t' | b'\r' | b'\n' => continue,
            _ => {}
        }
        previous = byte;
    }
    Ok(Extent::Unfinished)
}

fn is_message(line: &[u8]) -> bool {
    let has = |text: &str| memmem::find(line, text.as_bytes()).is_some();
    has(r#""type""#) && (has(r#""t""#) || has(r#""match.init""#))
}
