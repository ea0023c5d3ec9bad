//! The records of a JSON file too big to hold: one a line, or the items of a list.

use std::fmt;
use std::io::{self, BufRead};

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, Visitor};
use touchline_model::MAX_LINE_BYTES;

use super::{Input, Tally, decode, too_long, value};
use crate::error::{Damage, Result};
use crate::limits::{Limit, clipped};
use crate::recording::Recording;

impl Input {
    /// Calls `read` with each object of a JSON-lines file, of a top-level list, or of the list under `list_key`.
    pub fn each_record<T: DeserializeOwned>(
        &self,
        list_key: Option<&str>,
        recording: &mut Recording,
        mut read: impl FnMut(&mut Recording, T) -> Result<(), Damage>,
    ) -> Result<()> {
        let mut take = |recording: &mut Recording, text: &str| {
            let record = parse(text.trim_end_matches(',')).map_err(|why| match limit_behind(&why) {
                Some(limit) => format!("it is over {limit}"),
                // serde counts lines from the start of the record, which would mislead.
                None => clipped(why.to_string().split(" at line ").next().unwrap_or_default()).to_owned(),
            })?;
            read(recording, record)
        };
        let list_start = list_key.and_then(|key| {
            let key_at = self.head.find(&format!("\"{key}\""))?;
            Some(self.head[..key_at].matches('[').count() + 1)
        });
        let is_record = |(_, line): (u64, &str)| {
            line.starts_with('{') && line.trim_end().ends_with('}') && !line.contains("}{")
        };
        if list_start.is_none()
            && !self.head.trim_start().starts_with('[')
            && self.head_lines().any(is_record)
        {
            return self.each_line(recording, |recording, _, line| take(recording, line));
        }

        let (mut source, mut tally) = (self.open()?, Tally::of(self));
        let mut splitter =
            Splitter { lists_to_enter: list_start.unwrap_or(0), line: 1, ..Splitter::default() };
        while !(splitter.has_left_list && list_start.is_some()) {
            let chunk = match source.fill_buf() {
                Ok([]) if splitter.depth == 0 => break,
                Ok([]) => {
                    let cause = io::Error::other("it ends inside a record");
                    return self.report_cut(&mut recording.warnings, splitter.record_line, cause);
                }
                Ok(chunk) => chunk,
                Err(cause) => return self.report_cut(&mut recording.warnings, splitter.line, cause),
            };
            let (used, found) = splitter.feed(chunk);
            source.consume(used);
            if let Some((line, found)) = found {
                let outcome = found.and_then(|()| take(recording, &decode(&splitter.record)));
                tally.count(outcome, line, recording)?;
            }
        }
        Ok(())
    }
}

/// Finds objects by counting braces. After damage, it starts afresh at the next object indented like the last.
#[derive(Default)]
struct Splitter {
    lists_to_enter: usize,
    has_left_list: bool,
    record: Vec<u8>,
    record_line: u64,
    /// The indent of the last record, if that began its line.
    record_indent: Option<usize>,
    line: u64,
    indent: usize,
    is_past_indent: bool,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    is_lost: bool,
}

/// The line of a record, and whether it is whole.
type Ending = (u64, Result<(), Damage>);

impl Splitter {
    /// Returns the bytes used, and any record that ended there.
    fn feed(&mut self, chunk: &[u8]) -> (usize, Option<Ending>) {
        for (index, &byte) in chunk.iter().enumerate() {
            match byte {
                b'\n' => {
                    (self.line, self.indent, self.is_past_indent, self.in_string) =
                        (self.line + 1, 0, false, false);
                    continue;
                }
                b' ' | b'\t' | b'\r' if !self.in_string => {
                    self.indent += usize::from(!self.is_past_indent);
                    continue;
                }
                _ => {}
            }
            let indent = (!self.is_past_indent).then_some(self.indent);
            let begins_record = byte == b'{' && indent.is_some() && indent == self.record_indent;
            if self.depth > 0 && (begins_record || self.record.len() > MAX_LINE_BYTES) {
                (self.depth, self.in_string) = (0, false);
                let damage = if begins_record { "the record does not end".into() } else { too_long() };
                return (index, Some((self.record_line, Err(damage))));
            }
            self.is_past_indent = true;
            if self.lists_to_enter > 0 {
                self.lists_to_enter -= usize::from(byte == b'[');
            } else if self.depth > 0 {
                if self.extend_record(byte) {
                    return (index + 1, Some((self.record_line, Ok(()))));
                }
            } else if byte == b'{' && (begins_record || !self.is_lost || self.record_indent.is_none()) {
                self.record.clear();
                self.record.push(byte);
                (self.depth, self.record_line, self.record_indent, self.is_lost) =
                    (1, self.line, indent, false);
            } else if self.is_lost || matches!(byte, b',' | b'[' | 0x1a) {
                continue;
            } else if byte == b']' && indent.zip(self.record_indent).is_none_or(|(own, record)| own <= record)
            {
                self.has_left_list = true;
                return (index + 1, None);
            } else {
                self.is_lost = true;
                return (index + 1, Some((self.line, Err("there is text between the records".into()))));
            }
        }
        (chunk.len(), None)
    }

    /// Returns whether `byte` ends the record.
    fn extend_record(&mut self, byte: u8) -> bool {
        self.record.push(byte);
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' => self.is_escaped = self.in_string,
            b'"' => self.in_string = !self.in_string,
            b'{' if !self.in_string => self.depth += 1,
            b'}' if !self.in_string => self.depth -= 1,
            _ => {}
        }
        self.depth == 0
    }
}

/// A number that may be null, written as text, or a boolean.
#[derive(Clone, Copy, Debug, Default)]
pub struct Number(pub Option<f64>);

impl Number {
    pub fn required(self, name: &str) -> Result<f64, Damage> {
        self.0.ok_or_else(|| format!("it has no {name}"))
    }

    pub fn truth(self) -> Option<bool> {
        self.0.map(|number| number != 0.0)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberVisitor).map(Self)
    }
}

struct NumberVisitor;

impl Visitor<'_> for NumberVisitor {
    type Value = Option<f64>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Some(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Some(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Some(number as f64))
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Self::Value, E> {
        Ok(Some(truth.into()))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        value::optional(text)
            .or_else(|damage| Ok(Some(value::truth(text).ok_or_else(|| E::custom(damage))?.into())))
    }
}

/// Text that may be null (read as empty) or written as a number.
#[derive(Clone, Debug, Default)]
pub struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::Value::deserialize(deserializer).map(|value| Self(scalar_text(value)))
    }
}

/// An id that has been through pandas is `7.0`, and must still match `7`.
pub fn scalar_text(scalar: serde_json::Value) -> String {
    match scalar {
        serde_json::Value::String(text) => value::tidy(clipped(&text)).into_owned(),
        serde_json::Value::Null => String::new(),
        other => clipped(other.to_string().trim_end_matches(".0")).to_owned(),
    }
}

pub fn limit_behind(error: &serde_json::Error) -> Option<Limit> {
    error.to_string().starts_with("recursion limit").then_some(Limit::Nesting)
}

/// Also accepts the bare `NaN` that Python writes for a missing number.
pub fn parse<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_str(text).or_else(|why| {
        if text.contains("NaN") { serde_json::from_str(&text.replace("NaN", "null")) } else { Err(why) }
    })
}
