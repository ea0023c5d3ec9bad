//! Cuts a file into lines, and joins those that are one row of a table because a quoted cell has line breaks.
//!
//! A CSV reader would let one stray quote swallow the rest of the match. Here lines are joined only once the quote is
//! seen to close at the end of a cell, and otherwise stay apart.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use touchline_model::MAX_LINE_BYTES;

use super::table::DELIMITERS;
use super::{Piece, read_piece};
use crate::limits::MAX_BREAKS_IN_ROW;

/// Whether a line is a whole row by itself, and so cannot be the inside of a cell.
pub type IsRow<'a> = &'a dyn Fn(&[u8]) -> bool;

pub struct Lines<'a, R> {
    source: R,
    end: u8,
    /// `None` if it is not a table.
    is_row: Option<IsRow<'a>>,
    /// Read in search of a closing quote. Those that were joined stay as blanks, so that later lines keep their numbers.
    ahead: VecDeque<(io::Result<Piece>, Vec<u8>)>,
}

impl<'a, R: BufRead> Lines<'a, R> {
    pub fn new(source: R, end: u8, is_row: Option<IsRow<'a>>) -> Self {
        Self { source, end, is_row, ahead: VecDeque::new() }
    }

    pub fn read(&mut self, line: &mut Vec<u8>) -> io::Result<Piece> {
        let piece = match self.ahead.pop_front() {
            Some((piece, bytes)) => {
                *line = bytes;
                piece?
            }
            None => read_piece(&mut self.source, self.end, line)?,
        };
        // Of the lines that a search gave up on, only the last is tried again, so none is searched twice.
        if let (Some(is_row), Piece::Whole, true) = (self.is_row, &piece, self.ahead.is_empty())
            && memchr::memchr_iter(b'"', line).count() % 2 == 1
            && Place::CellStart.after(line) == Some(Place::InQuotes)
        {
            self.join(line, is_row);
        }
        Ok(piece)
    }

    fn join(&mut self, row: &mut Vec<u8>, is_row: IsRow<'_>) {
        let (mut place, mut length) = (Some(Place::InQuotes), row.len());
        while place == Some(Place::InQuotes) && self.ahead.len() < MAX_BREAKS_IN_ROW {
            let mut line = Vec::new();
            let piece = read_piece(&mut self.source, self.end, &mut line);
            length += line.len();
            let may_join = matches!(piece, Ok(Piece::Whole)) && length <= MAX_LINE_BYTES && !is_row(&line);
            place = Place::InQuotes.after(&line).filter(|_| may_join);
            self.ahead.push_back((piece, line));
        }
        if place.is_some_and(|place| place != Place::InQuotes) {
            for (_, line) in &mut self.ahead {
                row.truncate(row.trim_ascii_end().len());
                row.push(b' ');
                row.append(line);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    CellStart,
    InPlainCell,
    InQuotes,
    AfterQuotes,
}

impl Place {
    /// `None` if a quote closes in the middle of a cell. The table's own delimiter is not yet known, so any will do.
    fn after(self, line: &[u8]) -> Option<Self> {
        line.iter().try_fold(self, |place, byte| match (place, byte) {
            (Self::InQuotes, b'"') => Some(Self::AfterQuotes),
            (Self::InQuotes, _) | (Self::CellStart | Self::AfterQuotes, b'"') => Some(Self::InQuotes),
            _ if DELIMITERS.contains(byte) => Some(Self::CellStart),
            (_, b' ' | b'\r' | b'\n' | b'\x1a') => Some(place),
            (Self::AfterQuotes, _) => None,
            _ => Some(Self::InPlainCell),
        })
    }
}
