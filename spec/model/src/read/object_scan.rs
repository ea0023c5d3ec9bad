//! Finds where one JSON object ends, or where it must be given up.

use memchr::{memchr, memmem};

use crate::limits::MAX_VALUES;
use crate::{Limit, MAX_NESTING};

pub(super) enum Kind<T> {
    /// What the caller's shortcut parsed.
    Parsed(T),
    /// Balanced braces, not yet known to be valid JSON.
    Object,
    Garbage,
    /// An object that the end of the input cut short.
    CutOff,
}

/// What shows that a `{` at the start of a line is a new object, where a value could also stand.
#[derive(Clone, Copy)]
pub(super) enum NewObject {
    /// The line has the keys of a message.
    Message,
    /// The line is indented as the object's first was, if that began its line.
    Indent(Option<usize>),
}

/// How far the next piece has been read, so that one that comes a byte at a time is read only once.
#[derive(Clone, Copy, Default)]
pub(super) struct Scan {
    pub index: usize,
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

impl Scan {
    /// What the object that starts at `bytes[0]` turns out to be, and its length.
    pub fn object<T>(
        &mut self,
        bytes: &[u8],
        at_end: bool,
        new: NewObject,
    ) -> Result<Option<(Kind<T>, usize)>, Limit> {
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
                        && (self.searched > self.index || indent_at(bytes, self.index).is_some())
                    {
                        let Some(end) = self.line_end(bytes, at_end) else { return Ok(None) };
                        let is_new = match new {
                            NewObject::Message => is_message(&bytes[self.index..end]),
                            NewObject::Indent(indent) => indent_at(bytes, self.index) == indent,
                        };
                        if is_new || !self.expects_value() {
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
    pub fn line_end(&mut self, bytes: &[u8], at_end: bool) -> Option<usize> {
        let from = self.index.max(self.searched);
        let end = memchr(b'\n', &bytes[from..]).map(|offset| from + offset).or(at_end.then_some(bytes.len()));
        self.searched = if end.is_some() { 0 } else { bytes.len() };
        end
    }
}

/// The white space before `index`, if nothing else is before it on its line.
pub(super) fn indent_at(bytes: &[u8], index: usize) -> Option<usize> {
    let last = bytes[..index].iter().rposition(|byte| !b" \t".contains(byte))?;
    (bytes[last] == b'\n').then_some(index - last - 1)
}

fn is_message(line: &[u8]) -> bool {
    let has = |text: &str| memmem::find(line, text.as_bytes()).is_some();
    has(r#""type""#) && (has(r#""t""#) || has(r#""match.init""#))
}
