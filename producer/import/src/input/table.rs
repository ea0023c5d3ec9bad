//! Tables: finding the header and the delimiter, and reading rows.

use std::borrow::Cow;

use super::parquet::Parquet;
pub use super::row::Row;
use super::row::{Cells, decimal_commas};
use super::{Input, Tally};
use crate::error::{Damage, Result};
use crate::limits::MAX_COLUMNS;
use crate::recording::Recording;
use crate::value;

pub(super) const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down a header may be, below titles and notes.
const MAX_HEADER_LINE: usize = 40;

pub struct Table<'a> {
    input: &'a Input,
    delimiter: u8,
    header_line: u64,
    /// Column titles as written.
    pub titles: Vec<String>,
    /// Titles in lower case, with `_` between words: `Start Time [s]` is `start_time_s`.
    pub names: Vec<String>,
    /// If set, other columns may read as blank, which saves unpacking them from Parquet.
    pub used: Option<Vec<usize>>,
}

impl<'a> Table<'a> {
    /// The first line that, split at some delimiter, satisfies `is_header`.
    pub fn find(input: &'a Input, is_header: impl Fn(&Table<'_>) -> bool) -> Option<Self> {
        if input.head.trim_start().starts_with(['{', '<']) {
            return None;
        }
        let lines = (1..).zip(input.head_as_rows()).take(MAX_HEADER_LINE);
        let mut candidates = lines.flat_map(|(header_line, line)| {
            DELIMITERS.into_iter().filter(|&delimiter| line.contains(char::from(delimiter))).map(
                move |delimiter| {
                    let titles = owned_cells(line, delimiter);
                    let names = titles.iter().map(|title| plain_name(title)).collect();
                    Self { input, delimiter, header_line, titles, names, used: None }
                },
            )
        });
        candidates.find(|table| table.titles.len() <= MAX_COLUMNS && is_header(table))
    }

    /// Whether the file starts with what may be a header, but of too many columns.
    pub fn is_too_wide(input: &Input) -> bool {
        let first = input.head.trim_start().lines().next().filter(|line| !line.starts_with(['{', '[', '<']));
        let is_too_wide =
            |delimiter| first.is_some_and(|line| value::split(line, delimiter).count() > MAX_COLUMNS);
        DELIMITERS.into_iter().any(is_too_wide)
    }

    /// The column called by the earliest of `names` that the table has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.names.iter().position(|own| own == name))
    }

    pub fn has(&self, names: &[&str]) -> bool {
        names.iter().all(|name| self.column(&[name]).is_some())
    }

    /// Whether the first rows are about as wide as the header, which tells a table from prose with commas in it.
    pub fn is_regular(&self) -> bool {
        let rows = self.head_rows().filter(|row| row.iter().any(|cell| !cell.is_empty())).take(20);
        let fits = |row: Vec<String>| {
            row.len() * 2 > self.titles.len() && row.iter().any(|cell| value::number(cell).is_some())
        };
        rows.map(|row| if fits(row) { 1 } else { -1 }).sum::<i32>() >= 0
    }

    /// The rows above the header that are not empty, nearest first.
    pub fn rows_above(&self) -> Vec<Vec<String>> {
        let above = self.input.head_as_rows().iter().take(self.header_line as usize - 1);
        let mut rows: Vec<_> = above.map(|line| owned_cells(line, self.delimiter)).collect();
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        rows.reverse();
        rows
    }

    /// The first rows below the header.
    pub fn head_rows(&self) -> impl Iterator<Item = Vec<String>> {
        let below =
            self.input.head_as_rows().iter().skip(self.header_line as usize).filter(|line| !line.is_empty());
        below.map(|line| owned_cells(line, self.delimiter))
    }

    /// Calls `read` with each row that is not empty. One with fewer than `min_cells`, or more than there are
    /// titles, is damaged: its values may have slipped into other columns.
    pub fn each_row(
        &self,
        min_cells: usize,
        recording: &mut Recording,
        mut read: impl FnMut(&mut Recording, &Row<'_>) -> Result<(), Damage>,
    ) -> Result<()> {
        let width = self.titles.len();
        let decimal_commas = &decimal_commas(&self.head_rows().collect::<Vec<_>>(), width);
        if let Some(parquet) = self.input.source.parquet() {
            let parquet = parquet.map_err(|cause| self.input.source.unreadable(cause))?;
            return self.each_parquet_row(parquet, decimal_commas, recording, &mut read);
        }
        let is_row = |line: &[u8]| {
            !line.contains(&b'"') && memchr::memchr_iter(self.delimiter, line).count() + 1 == width
        };
        self.input.each_line_or_row(Some(&is_row), recording, |recording, number, line| {
            let mut cells = Vec::with_capacity(width + 1);
            split_cells(line, self.delimiter, &mut cells);
            let is_header = cells.iter().zip(&self.titles).all(|(cell, title)| cell == title);
            if number <= self.header_line || is_header || cells.iter().all(|cell| cell.is_empty()) {
                Ok(())
            } else if cells.len() < min_cells || cells.iter().skip(width).any(|cell| !cell.is_empty()) {
                Err(format!("it has {} cells under {width} titles", cells.len()))
            } else {
                read(recording, &Row { cells: Cells::Text(cells), decimal_commas })
            }
        })
    }

    fn each_parquet_row(
        &self,
        parquet: Parquet,
        decimal_commas: &[bool],
        recording: &mut Recording,
        read: &mut dyn FnMut(&mut Recording, &Row<'_>) -> Result<(), Damage>,
    ) -> Result<()> {
        let mut parquet = parquet.only(|column| self.used.as_ref().is_none_or(|used| used.contains(&column)));
        let bytes_a_row = self.input.source.packed_bytes() as f64 / parquet.row_count() as f64;
        let (mut tally, mut line) = (Tally::of(self.input), 0);
        loop {
            let (rows, batch) = match parquet.next_batch() {
                Ok(Some(batch)) => batch,
                Ok(None) => return Ok(()),
                Err(cause) => return self.input.report_cut(&mut recording.warnings, line + 1, cause),
            };
            for row in 0..rows {
                line += 1;
                let outcome =
                    read(recording, &Row { cells: Cells::Parquet { batch: &batch, row }, decimal_commas });
                tally.count(outcome, line, recording)?;
            }
            self.input.progress.read((rows as f64 * bytes_a_row) as u64);
        }
    }
}

fn owned_cells(line: &str, delimiter: u8) -> Vec<String> {
    let mut cells = Vec::new();
    split_cells(line, delimiter, &mut cells);
    cells.into_iter().map(Cow::into_owned).collect()
}

fn split_cells<'a>(line: &'a str, delimiter: u8, cells: &mut Vec<Cow<'a, str>>) {
    if line.is_ascii() && memchr::memchr2(b'"', 0, line.as_bytes()).is_none() {
        return cells.extend(value::split(line, delimiter).map(|cell| Cow::Borrowed(cell.trim_ascii())));
    }
    let (mut start, mut in_quotes) = (0, false);
    for (index, byte) in line.bytes().chain([delimiter]).enumerate() {
        in_quotes ^= byte == b'"';
        if byte == delimiter && (!in_quotes || index == line.len()) {
            let cell = line[start..index].trim();
            // Excel writes ="007" to keep a value as text.
            let inner =
                cell.trim_start_matches('=').strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
            cells.push(match value::tidy(inner.unwrap_or(cell)) {
                Cow::Borrowed(text) if !text.contains(['"', '\r', '\n']) => Cow::Borrowed(text.trim()),
                text => Cow::Owned(text.trim().replace("\"\"", "\"").replace(['\r', '\n'], " ")),
            });
            start = index + 1;
        }
    }
}

pub fn plain_name(title: &str) -> String {
    let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}
