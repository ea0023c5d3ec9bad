//! Cuts a run of bytes into top-level JSON objects.
//!
//! Splitting at newlines fails on pretty-printed objects and on one long array. Counting braces alone lets
//! a line that was cut short swallow all that follow. So this counts braces, and gives an object up as soon
//! as something shows that a new message has begun inside it.

use memchr::{memchr, memchr_iter, memmem, memrchr};

use crate::limits::MAX_VALUES;
use crate::{Limit, MAX_LINE_BYTES, MAX_NESTING};

const BOM: &[u8] = b"\xef\xbb\xbf";
/// A run of filler this long is passed a block at a time, since it may go on for gigabytes.
const LONG_FILLER_BYTES: usize = 256;
const BLOCK_BYTES: usize = 4096;

pub(super) struct Piece<'a, T> {
    pub line: u64,
    pub text: &'a [u8],
    pub kind: Kind<T>,
}

pub(super) enum Kind<T> {
    /// What the caller's shortcut parsed.
    Parsed(T),
    /// Balanced braces, not yet known to be valid JSON.
    Object,
    Garbage,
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
    scan: Scan,
}

/// How far the next piece has been read, so that one that comes a byte at a time is read only once.
#[derive(Clone, Copy, Default)]
struct Scan {
    index: usize,
    /// No newline lies between `index` and here.
    searched: usize,
    depth: usize,
    /// A bit for each level.
    arrays: u64,
    values: usize,
    in_string: bool,
    escaped: bool,
    previous: u8,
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

    /// The next piece, or `None` until more bytes come. `shortcut` may parse an object where it lies and
    /// give its length, which saves scanning it first.
    pub fn next<T>(
        &mut self,
        at_end: bool,
        shortcut: impl Fn(&[u8]) -> Option<(T, usize)>,
    ) -> Result<Option<Piece<'_, T>>, Limit> {
        let skipped = self.skip_filler();
        self.piece_line = self.lines_passed + 1;
        skipped?;
        let rest = &self.buffer[self.start..];
        let parse = || shortcut(rest).map(|(parsed, length)| (Kind::Parsed(parsed), length));
        let found = match rest.first() {
            None => return Ok(None),
            Some(b'{') if self.scan.index > 0 => match self.scan.object(rest, at_end)? {
                whole @ Some((Kind::Object, _)) => parse().or(whole),
                other => other,
            },
            Some(b'{') => match parse() {
                None => self.scan.object(rest, at_end)?,
                parsed => parsed,
            },
            Some(_) => self.scan.line_end(rest, at_end).map(|length| (Kind::Garbage, length)),
        };
        if found.as_ref().map_or(rest.len(), |(_, length)| *length) > MAX_LINE_BYTES {
            return Err(Limit::LineBytes);
        }
        let Some((kind, length)) = found else { return Ok(None) };
        let text = &rest[..length];
        self.lines_passed += memchr_iter(b'\n', text).count() as u64;
        self.start += length;
        (self.filler_bytes, self.open_arrays, self.scan) = Default::default();
        Ok(Some(Piece { line: self.piece_line, text, kind }))
    }

    /// Passes what may stand between messages: white space, an array's punctuation, a joined file's BOM.
    fn skip_filler(&mut self) -> Result<(), Limit> {
        let mut steps = 0;
        while let Some(&byte) = self.buffer.get(self.start) {
            match byte {
                b'\n' => {
                    self.lines_passed += 1;
                    self.filler_bytes = 0;
                }
                b'[' => self.open_arrays += 1,
                b']' => self.open_arrays = self.open_arrays.saturating_sub(1),
                b' ' | b'\t' | b'\r' | b',' => {}
                _ if self.buffer[self.start..].starts_with(BOM) => {
                    // Its first bytes may have come alone, and been taken for garbage.
                    self.scan = Scan::default();
                    self.start += BOM.len() - 1;
                }
                _ => break,
            }
            self.start += 1;
            self.filler_bytes += 1;
            steps += 1;
            if steps == LONG_FILLER_BYTES {
                self.skip_blank_blocks();
            }
            if self.open_arrays > MAX_NESTING {
                return Err(Limit::Nesting);
            }
            if self.filler_bytes > MAX_LINE_BYTES {
                return Err(Limit::LineBytes);
            }
        }
        Ok(())
    }

    fn skip_blank_blocks(&mut self) {
        for block in self.buffer[self.start..].chunks(BLOCK_BYTES) {
            let count = |byte: &u8| memchr_iter(*byte, block).count();
            let newlines = count(&b'\n');
            let is_blank = newlines == block.len()
                || newlines + b" \t\r,".iter().map(count).sum::<usize>() == block.len();
            if !is_blank || self.filler_bytes > MAX_LINE_BYTES {
                break;
            }
            self.start += block.len();
            self.lines_passed += newlines as u64;
            self.filler_bytes =
                memrchr(b'\n', block).map_or(self.filler_bytes + block.len(), |last| block.len() - last);
        }
    }
}

impl Scan {
    /// What the object that starts at `bytes[0]` turns out to be, and its length.
    fn object<T>(&mut self, bytes: &[u8], at_end: bool) -> Result<Option<(Kind<T>, usize)>, Limit> {
        while let Some(&byte) = bytes.get(self.index) {
            match byte {
                b'\n' if self.in_string => return Ok(Some((Kind::Garbage, self.index))),
                _ if self.in_string => {
                    self.in_string = self.escaped || byte != b'"';
                    self.escaped = !self.escaped && byte == b'\\';
                }
                b'"' => self.in_string = true,
                b'{' | b'[' => {
                    if byte == b'{'
                        && self.depth > 0
                        && (self.searched > self.index || starts_line(bytes, self.index))
                    {
                        let Some(end) = self.line_end(bytes, at_end) else { return Ok(None) };
                        if !self.expects_value() || is_message(&bytes[self.index..end]) {
                            return Ok(Some((Kind::Garbage, self.index)));
                        }
                    }
                    if self.depth == MAX_NESTING {
                        return Err(Limit::Nesting);
                    }
                    self.arrays = self.arrays << 1 | u64::from(byte == b'[');
                    self.depth += 1;
                    self.values += 1;
                }
                b'}' | b']' => {
                    self.arrays >>= 1;
                    self.depth -= 1;
                    if self.depth == 0 {
                        return if self.values > MAX_VALUES {
                            Err(Limit::Values)
                        } else {
                            Ok(Some((Kind::Object, self.index + 1)))
                        };
                    }
                }
                b',' => self.values += 1,
                _ => {}
            }
            if !byte.is_ascii_whitespace() {
                self.previous = byte;
            }
            self.index += 1;
        }
        Ok(at_end.then_some((Kind::CutOff, bytes.len())))
    }

    fn expects_value(&self) -> bool {
        self.previous == b':' || self.arrays & 1 == 1 && b",[".contains(&self.previous)
    }

    /// Where the line that holds `index` ends, if that has come.
    fn line_end(&mut self, bytes: &[u8], at_end: bool) -> Option<usize> {
        let from = self.index.max(self.searched);
        let end = memchr(b'\n', &bytes[from..]).map(|offset| from + offset).or(at_end.then_some(bytes.len()));
        self.searched = if end.is_some() { 0 } else { bytes.len() };
        end
    }
}

fn starts_line(bytes: &[u8], index: usize) -> bool {
    bytes[..index].iter().rfind(|byte| !b" \t".contains(byte)) == Some(&b'\n')
}

fn is_message(line: &[u8]) -> bool {
    let has = |text: &str| memmem::find(line, text.as_bytes()).is_some();
    has(r#""type""#) && (has(r#""t""#) || has(r#""match.init""#))
}
