//! Cuts a run of bytes into top-level JSON objects.
//!
//! Splitting at newlines fails on pretty-printed objects and on one long array. Counting braces alone lets
//! a line that was cut short swallow all that follow. So this counts braces, and gives an object up as soon
//! as something shows that a new one has begun inside it.

use std::ops::Range;

use memchr::{memchr_iter, memchr2, memrchr};

use super::object_scan::{Kind, NewObject, Scan, indent_at};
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

/// An object of a provider's file, or text that should have been one.
#[non_exhaustive]
pub struct Record<'a> {
    /// Counted from 1.
    pub line: u64,
    /// Balanced braces, not yet known to be valid JSON, or else what is wrong with them.
    pub object: Result<&'a [u8], String>,
    /// The end of the input cut it short.
    pub is_cut_off: bool,
    /// The list that the splitter started in has ended.
    pub is_after_list: bool,
}

/// Cuts bytes, in pieces of any size, into JSON objects: one a line, pretty-printed, or the items of a list.
/// A damaged object costs only itself.
///
/// [`push`](Self::push) bytes, then call [`next_record`](Self::next_record) until it gives `None`.
#[derive(Default)]
pub struct JsonSplitter {
    buffer: Vec<u8>,
    start: usize,
    lines_passed: u64,
    piece_line: u64,
    /// Filler since the last piece or newline, so that an endless line of spaces is refused too.
    filler_bytes: usize,
    /// Something other than white space has been passed on this line.
    is_in_line: bool,
    open_arrays: usize,
    has_left_list: bool,
    scan: Scan,
    /// The indent of the last record, if that began its line.
    record_indent: Option<usize>,
    /// The rest of a damaged record is being passed.
    is_lost: bool,
}

impl JsonSplitter {
    /// Adds the next bytes of the input.
    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.drain(..self.start);
        self.start = 0;
        self.buffer.extend_from_slice(bytes);
    }

    /// The line, from 1, on which the latest piece began.
    pub(super) fn line(&self) -> u64 {
        self.piece_line.max(1)
    }

    /// The next record, or `None` until more bytes come. One over a limit is damaged, and costs only itself.
    pub fn next_record(&mut self, at_end: bool) -> Option<Record<'_>> {
        loop {
            let skipped = self.skip_filler();
            let (line, indent, is_after_list) = (self.lines_passed + 1, self.indent(), self.has_left_list);
            let rest = &self.buffer[self.start..];
            let found: Result<Option<(Kind<()>, _)>, _> = skipped.and_then(|()| match rest.first() {
                None => Ok(None),
                Some(b'{') => self.scan.object(rest, at_end, NewObject::Indent(indent)),
                Some(_) => Ok(Some((Kind::Garbage, memchr2(b'{', b'\n', rest).unwrap_or(rest.len())))),
            });
            let over = |limit: Limit| Some(format!("it is over {limit}"));
            let (length, damage, is_cut_off) = match found {
                Ok(None) if rest.len() <= MAX_LINE_BYTES => return None,
                Ok(None) => (rest.len(), over(Limit::LineBytes), false),
                Err(limit) => (self.scan.index, over(limit), false),
                Ok(Some((Kind::Object, length))) => (length, None, false),
                Ok(Some((kind, length))) => {
                    (length, Some("it is not a whole record".into()), matches!(kind, Kind::CutOff))
                }
            };
            let is_inner = self.record_indent.is_some_and(|outer| indent.is_none_or(|own| own > outer));
            let is_remnant = self.is_lost && !is_cut_off && (is_inner || damage.is_some());
            let text = self.pass(length);
            self.has_left_list = false;
            if !is_remnant {
                self.is_lost = damage.is_some();
                if self.buffer.get(text.start) == Some(&b'{') {
                    self.record_indent = indent;
                }
                let object = damage.map_or(Ok(&self.buffer[text]), Err);
                return Some(Record { line, object, is_cut_off, is_after_list });
            }
        }
    }

    /// The white space before the next piece, if nothing else is before it on its line.
    fn indent(&self) -> Option<usize> {
        (!self.is_in_line).then_some(self.filler_bytes)
    }

    /// Moves past a piece, and gives its place in the buffer.
    fn pass(&mut self, length: usize) -> Range<usize> {
        let text = self.start..self.start + length;
        let bytes = &self.buffer[text.clone()];
        self.lines_passed += memchr_iter(b'\n', bytes).count() as u64;
        // An object that was given up ends where the next begins, after that one's indent.
        let indent = indent_at(bytes, length);
        (self.is_in_line, self.filler_bytes) = (indent.is_none(), indent.unwrap_or(0));
        (self.start, self.open_arrays, self.scan) = (text.end, 0, Scan::default());
        text
    }

    /// The next piece of a stream, or `None` until more bytes come. `shortcut` may parse an object where it lies and
    /// give its length, which saves scanning it first.
    pub(super) fn next_piece<T>(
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
            Some(b'{') if self.scan.index > 0 => match self.scan.object(rest, at_end, NewObject::Message)? {
                whole @ Some((Kind::Object, _)) => parse().or(whole),
                other => other,
            },
            Some(b'{') => match parse() {
                None => self.scan.object(rest, at_end, NewObject::Message)?,
                parsed => parsed,
            },
            Some(_) => self.scan.line_end(rest, at_end).map(|length| (Kind::Garbage, length)),
        };
        if found.as_ref().map_or(rest.len(), |(_, length)| *length) > MAX_LINE_BYTES {
            return Err(Limit::LineBytes);
        }
        let Some((kind, length)) = found else { return Ok(None) };
        let text = self.pass(length);
        Ok(Some(Piece { line: self.piece_line, text: &self.buffer[text], kind }))
    }

    /// Passes what may stand between messages: white space, an array's punctuation, a joined file's BOM.
    fn skip_filler(&mut self) -> Result<(), Limit> {
        let mut steps = 0;
        while let Some(&byte) = self.buffer.get(self.start) {
            match byte {
                b'\n' => {
                    self.lines_passed += 1;
                    (self.filler_bytes, self.is_in_line) = (0, false);
                }
                b'[' => self.open_arrays += 1,
                b']' => {
                    self.has_left_list |= self.open_arrays == 0;
                    self.open_arrays = self.open_arrays.saturating_sub(1);
                }
                b' ' | b'\t' | b'\r' | b',' => {}
                _ if self.buffer[self.start..].starts_with(BOM) => {
                    // Its first bytes may have come alone, and been taken for garbage.
                    self.scan = Scan::default();
                    self.start += BOM.len() - 1;
                }
                _ => break,
            }
            self.start += 1;
            self.filler_bytes += usize::from(byte != b'\n');
            self.is_in_line |= !byte.is_ascii_whitespace();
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
