//! Turns files, as people save them, into lines, rows, records and trees.

mod budget;
pub mod json;
mod lines;
pub mod parquet;
mod progress;
mod row;
mod source;
mod tabbed;
pub mod table;
pub mod tree;
mod workbook;
pub mod zip;

use std::fmt::Display;
use std::io::{self, BufRead, Read};
use std::sync::OnceLock;

use touchline_model::{MAX_LINE_BYTES, Warnings, decode_text, describe_file};

use lines::{IsRow, Lines};
pub use progress::Progress;
pub use source::Source;

use crate::error::{Damage, ImportError, Result};
use crate::limits::{Limit, MAX_EVENTS, MAX_USELESS_LINES};
use crate::recording::Recording;

const BUFFER_BYTES: usize = 1 << 16;

/// A file, and how it starts once unpacked and decoded.
#[derive(Clone)]
pub struct Input {
    pub source: Source,
    pub name: String,
    pub head: String,
    /// Made once, since each kind of table is looked for in turn.
    head_rows: OnceLock<Vec<String>>,
    /// Metadata or events, which are held in memory and so have tighter limits than tracking.
    pub is_document: bool,
    pub progress: Progress,
    /// More files of its kind, which have not been looked into.
    pub series: Vec<Source>,
}

impl Input {
    pub fn peek(source: Source) -> Result<Self> {
        let head = source.head().map_err(|cause| source.unreadable(cause))?;
        Ok(Self {
            name: source.name(),
            source,
            head,
            head_rows: OnceLock::new(),
            is_document: false,
            progress: Progress::silent(),
            series: Vec::new(),
        })
    }

    /// One input that stands for them all: the first that can be read. There must be one at least.
    pub fn of_series(mut series: Vec<Source>) -> Result<Self> {
        series.sort_by_cached_key(Source::name);
        let first = series.iter().position(|source| source.head().is_ok()).unwrap_or(0);
        let first = Self::peek(series.remove(first))?;
        Ok(Self { series, ..first })
    }

    /// This file, and then each of its series.
    pub fn with_series(&self) -> impl Iterator<Item = Result<Self>> {
        let sources = [&self.source].into_iter().chain(&self.series);
        sources.map(|source| Ok(Self { progress: self.progress.clone(), ..Self::peek(source.clone())? }))
    }

    pub fn open(&self) -> Result<impl BufRead + use<>> {
        self.source.open(self.is_document, &self.progress).map_err(|cause| self.source.unreadable(cause))
    }

    /// The whole of a document.
    fn text(&self) -> Result<String> {
        let mut bytes = Vec::new();
        let read =
            self.source.open(true, &self.progress).and_then(|mut source| source.read_to_end(&mut bytes));
        read.map_err(|cause| self.source.unreadable(cause))?;
        Ok(decode_text(&bytes).into_owned())
    }

    /// A few words, such as "a PNG image".
    pub fn description(&self) -> &'static str {
        let mut start = Vec::new();
        _ = self.open().map(|source| source.take(512).read_to_end(&mut start));
        describe_file(&start)
    }

    pub fn is_xml(&self) -> bool {
        self.head.trim_start().starts_with('<')
    }

    /// The lines at the start of the file, numbered from 1.
    pub fn head_lines(&self) -> impl Iterator<Item = (u64, &str)> {
        (1..).zip(self.head.split(char::from(self.line_end())).map(|line| line.trim_end_matches('\r')))
    }

    /// The lines at the start of a table, with a blank for each that is joined to the one above.
    fn head_as_rows(&self) -> &[String] {
        self.head_rows.get_or_init(|| {
            let mut lines = Lines::new(self.head.as_bytes(), self.line_end(), Some(&|_| false));
            let (mut rows, mut bytes) = (Vec::new(), Vec::new());
            while let Ok(Piece::Whole | Piece::TooLong) = lines.read(&mut bytes) {
                rows.push(String::from_utf8_lossy(&bytes).trim_end_matches(['\r', '\n']).to_owned());
            }
            rows
        })
    }

    /// Calls `read` with each line that is not blank, and its number. A line that it refuses is reported.
    pub fn each_line(
        &self,
        recording: &mut Recording,
        read: impl FnMut(&mut Recording, u64, &str) -> Result<(), Damage>,
    ) -> Result<()> {
        self.each_line_or_row(None, recording, read)
    }

    fn each_line_or_row(
        &self,
        is_row: Option<IsRow<'_>>,
        recording: &mut Recording,
        mut read: impl FnMut(&mut Recording, u64, &str) -> Result<(), Damage>,
    ) -> Result<()> {
        let (mut lines, mut bytes) = (Lines::new(self.open()?, self.line_end(), is_row), Vec::new());
        let mut tally = Tally::of(self);
        for number in 1.. {
            let outcome = match lines.read(&mut bytes) {
                Ok(Piece::End) => break,
                Ok(Piece::TooLong) => Err(too_long()),
                // DOS tools end a file with Ctrl-Z.
                Ok(Piece::Whole) => match decode_text(&bytes).trim_matches(['\r', '\n', ' ', '\x1a']) {
                    line if line.trim_start().is_empty() => {
                        tally.skip()?;
                        continue;
                    }
                    line => read(recording, number, line),
                },
                Err(cause) => return self.report_cut(&mut recording.warnings, number, cause),
            };
            tally.count(outcome, number, recording)?;
        }
        Ok(())
    }

    /// A file that cannot be read to its end keeps its start, unless it was stopped by a limit.
    pub fn report_cut(&self, warnings: &mut Warnings, line: u64, cause: io::Error) -> Result<()> {
        if let Some(limit) = Limit::behind(&cause) {
            return Err(self.over(limit));
        }
        let kind = format!("{}: the rest of the file is lost", self.name);
        warnings.add(&kind, Some(line), || cause.to_string());
        Ok(())
    }

    pub fn report_outside_periods(&self, frames: u64, recording: &mut Recording) {
        if frames > 0 {
            let kind = format!("{}: skipped frames outside the periods of play", self.name);
            recording.warnings.advise(&kind, None, || format!("{frames} of them"));
        }
    }

    pub fn over(&self, limit: Limit) -> ImportError {
        ImportError::over(&self.name, limit)
    }

    pub fn unusable(&self, why: impl Display) -> ImportError {
        ImportError::Unusable(format!("{}: {why}", self.name))
    }

    /// Excel's "CSV (Macintosh)" ends lines with a lone carriage return, and keeps line feeds for inside a cell.
    fn line_end(&self) -> u8 {
        let head = self.head.as_bytes();
        let is_lone = |at: &usize| !matches!(head.get(at + 1), Some(b'\r' | b'\n'));
        let returns = memchr::memchr_iter(b'\r', head).filter(is_lone).count();
        if returns > 0 && returns >= memchr::memchr_iter(b'\n', head.trim_ascii_end()).count() {
            b'\r'
        } else {
            b'\n'
        }
    }
}

/// Reports a file's damaged lines or records, and stops the reading as soon as a limit is passed.
pub struct Tally<'a> {
    input: &'a Input,
    used: usize,
    useless_in_a_row: u32,
}

impl<'a> Tally<'a> {
    pub fn of(input: &'a Input) -> Self {
        Self { input, used: 0, useless_in_a_row: 0 }
    }

    #[inline]
    pub fn count(&mut self, outcome: Result<(), Damage>, line: u64, recording: &mut Recording) -> Result<()> {
        if let Err(damage) = outcome {
            let kind = format!("{}: skipped a damaged line", self.input.name);
            recording.warnings.add(&kind, Some(line), || damage);
            return self.skip();
        }
        (self.used, self.useless_in_a_row) = (self.used + 1, 0);
        let events = (self.input.is_document && self.used > MAX_EVENTS).then_some(Limit::Events);
        events.or(recording.limit_passed()).map_or(Ok(()), |limit| Err(self.input.over(limit)))
    }

    fn skip(&mut self) -> Result<()> {
        self.useless_in_a_row += 1;
        if self.useless_in_a_row > MAX_USELESS_LINES {
            Err(self.input.over(Limit::UselessLines))
        } else {
            Ok(())
        }
    }
}

pub fn too_long() -> Damage {
    format!("it is over {}", Limit::LineBytes)
}

pub enum Piece {
    Whole,
    TooLong,
    End,
}

/// Reads up to and including `end`, in bounded memory.
pub fn read_piece(source: &mut impl BufRead, end: u8, bytes: &mut Vec<u8>) -> io::Result<Piece> {
    bytes.clear();
    match source.by_ref().take(MAX_LINE_BYTES as u64).read_until(end, bytes)? {
        0 => Ok(Piece::End),
        MAX_LINE_BYTES if bytes.last() != Some(&end) => source.skip_until(end).map(|_| Piece::TooLong),
        _ => Ok(Piece::Whole),
    }
}
