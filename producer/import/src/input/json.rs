//! The records of a JSON file too big to hold: one a line, or the items of a list.

use std::fmt;
use std::io::{self, BufRead, Read};

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, Visitor};
use touchline_model::{JsonSplitter, decode_text};

use super::{Input, Tally};
use crate::error::{Damage, Result};
use crate::limits::{Limit, MAX_HELD_BYTES, MAX_HELD_OBJECTS, clipped};
use crate::recording::Recording;
use crate::value;

impl Input {
    /// Calls `read` with each object of a JSON-lines file, of a top-level list, or of the list under `list_key`.
    pub fn each_record<T: DeserializeOwned>(
        &self,
        list_key: Option<&str>,
        recording: &mut Recording,
        mut read: impl FnMut(&mut Recording, T) -> Result<(), Damage>,
    ) -> Result<()> {
        let mut take = |recording: &mut Recording, text: &str| {
            read(recording, parse(text.trim_end_matches(',')).map_err(damage)?)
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
        let mut splitter = JsonSplitter::default();
        let mut line = 1;
        // Only the line ends of what comes before the list are kept, so that line numbers stay true.
        for _ in 0..list_start.unwrap_or(0) {
            let mut before = Vec::new();
            source.read_until(b'[', &mut before).map_err(|cause| self.source.unreadable(cause))?;
            before.retain(|&byte| byte == b'\n');
            splitter.push(&before);
        }
        loop {
            let count = match source.fill_buf() {
                Ok(bytes) => {
                    splitter.push(bytes);
                    bytes.len()
                }
                Err(cause) => return self.report_cut(&mut recording.warnings, line, cause),
            };
            source.consume(count);
            while let Some(record) = splitter.next_record(count == 0) {
                line = record.line;
                if record.is_cut_off {
                    let cause = io::Error::other("it ends inside a record");
                    return self.report_cut(&mut recording.warnings, line, cause);
                } else if record.is_after_list && list_start.is_some() {
                    return Ok(());
                }
                let outcome = record.object.and_then(|object| take(recording, &decode_text(object)));
                tally.count(outcome, line, recording)?;
            }
            if count == 0 {
                return Ok(());
            }
        }
    }

    /// Calls `read` with each object of a file whose objects are too long for a line. The file is held whole,
    /// and damage loses the rest of it.
    pub fn each_large_record<T: DeserializeOwned>(
        &self,
        recording: &mut Recording,
        mut read: impl FnMut(&mut Recording, T) -> Result<(), Damage>,
    ) -> Result<()> {
        let mut bytes = Vec::new();
        if let Err(cause) = self.open()?.take(MAX_HELD_BYTES + 1).read_to_end(&mut bytes) {
            self.report_cut(&mut recording.warnings, 1, cause)?;
        }
        if bytes.len() as u64 > MAX_HELD_BYTES || memchr::memchr_iter(b'{', &bytes).count() > MAX_HELD_OBJECTS
        {
            return Err(self.over(Limit::LargeRecord));
        }
        let mut text = decode_text(&bytes);
        if text.contains("NaN") {
            text = text.replace("\"NaN\"", "null").replace("NaN", "null").into();
        }
        let mut tally = Tally::of(self);
        for record in serde_json::Deserializer::from_str(text.trim_end_matches('\x1a')).into_iter() {
            match record {
                Ok(record) => tally.count(read(recording, record), 1, recording)?,
                Err(why) => {
                    return self.report_cut(
                        &mut recording.warnings,
                        why.line() as u64,
                        io::Error::other(damage(why)),
                    );
                }
            }
        }
        Ok(())
    }
}

fn damage(why: serde_json::Error) -> Damage {
    match limit_behind(&why) {
        Some(limit) => format!("it is over {limit}"),
        // serde counts lines from the start of the record, which would mislead.
        None => clipped(why.to_string().split(" at line ").next().unwrap_or_default()).to_owned(),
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
