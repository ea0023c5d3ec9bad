//! One row of a table, and how its numbers are written.

use std::borrow::Cow;

use glam::Vec2;

use super::parquet::Values;
use crate::error::Damage;
use crate::limits::clipped;
use crate::value;

/// Columns are given as an index, or as an optional one; an absent column reads as blank.
pub struct Row<'a> {
    pub(super) cells: Cells<'a>,
    /// For each column.
    pub(super) decimal_commas: &'a [bool],
}

pub(super) enum Cells<'a> {
    Text(Vec<Cow<'a, str>>),
    Parquet { batch: &'a [Values], row: usize },
}

impl Row<'_> {
    #[inline]
    fn cell(&self, column: usize) -> &str {
        match &self.cells {
            Cells::Text(cells) => cells.get(column).map_or("", |cell| cell),
            Cells::Parquet { batch, row } => batch.get(column).map_or("", |values| values.text(*row)),
        }
    }

    #[inline]
    pub fn text(&self, column: impl Into<Option<usize>>) -> &str {
        let cell = column.into().map(|column| clipped(self.cell(column)));
        cell.filter(|cell| !value::is_blank(cell)).unwrap_or_default()
    }

    #[inline]
    pub fn number(&self, column: impl Into<Option<usize>>) -> Result<Option<f64>, Damage> {
        let Some(column) = column.into() else { return Ok(None) };
        let plain = match &self.cells {
            Cells::Parquet { batch, row } => batch.get(column).and_then(|values| values.number(*row)),
            Cells::Text(_) if self.has_decimal_comma(column) => None,
            Cells::Text(_) => fast_float2::parse::<f64, _>(self.cell(column)).ok(),
        };
        match plain {
            Some(number) if !number.is_infinite() => Ok(Some(number).filter(|number| !number.is_nan())),
            _ => value::optional(&self.ungrouped(column)),
        }
    }

    pub fn required(&self, column: impl Into<Option<usize>>, name: &str) -> Result<f64, Damage> {
        self.number(column)?.ok_or_else(|| format!("it has no {name}"))
    }

    #[inline]
    pub fn point(
        &self,
        x: impl Into<Option<usize>>,
        y: impl Into<Option<usize>>,
    ) -> Result<Option<Vec2>, Damage> {
        Ok(value::pair(self.number(x)?, self.number(y)?))
    }

    #[inline]
    fn has_decimal_comma(&self, column: usize) -> bool {
        self.decimal_commas.get(column) == Some(&true)
    }

    /// Removes the marks between thousands: those that are not the column's decimal mark.
    fn ungrouped(&self, column: usize) -> Cow<'_, str> {
        let cell = self.cell(column);
        let (decimal, grouping) = if self.has_decimal_comma(column) { (',', '.') } else { ('.', ',') };
        let marks = [grouping, ' ', '\u{a0}', '\u{202f}', '\'', '’'];
        if is_grouped(cell.split(decimal).next().unwrap_or_default(), &marks) {
            Cow::Owned(cell.replace(marks, ""))
        } else {
            Cow::Borrowed(cell)
        }
    }
}

/// Whether `whole` is digits in threes, such as `-4,900`.
fn is_grouped(whole: &str, marks: &[char]) -> bool {
    let mut groups = whole.trim_start_matches(['-', '−']).split(marks);
    let leads = groups.next().is_some_and(|lead| (1..=3).contains(&lead.len()) && !lead.starts_with('0'));
    leads && whole.contains(marks) && groups.all(|group| group.len() == 3)
}

/// For each of `width` columns, whether it writes one and a half as `1,5`.
///
/// `4,900` alone cannot say. It is thousands if a number such as `883` is in its column, since a writer that drops a
/// fraction of zero would have written `4,9`. Otherwise the table's other numbers decide.
pub(super) fn decimal_commas(rows: &[Vec<String>], width: usize) -> Vec<bool> {
    let columns: Vec<_> =
        (0..width).map(|column| Votes::of(rows.iter().filter_map(|row| row.get(column)))).collect();
    let sum = |votes: fn(&Votes) -> i32| Some(columns.iter().map(votes).sum::<i32>()).filter(|&sum| sum != 0);
    let (certain, thousands, open) = (sum(|own| own.certain), sum(|own| own.thousands), sum(|own| own.open));
    let has_comma =
        |own: &Votes| thousands.filter(|_| own.certain == 0 && own.open != 0).or(certain).or(open) > Some(0);
    columns.iter().map(has_comma).collect()
}

/// Each counts up for a decimal comma, and down for a point.
#[derive(Default)]
struct Votes {
    certain: i32,
    /// Cells such as `4,900`, taken as decimals.
    open: i32,
    /// The same cells where their column shows them to be thousands.
    thousands: i32,
}

impl Votes {
    fn of<'a>(cells: impl Iterator<Item = &'a String>) -> Self {
        let (mut votes, mut has_hundreds, mut is_padded) = (Self::default(), false, false);
        for cell in cells.filter(|cell| cell.bytes().all(|byte| b"0123456789-.,".contains(&byte))) {
            let Some(mark) = cell.chars().rfind(|c| ".,".contains(*c)) else {
                has_hundreds |= cell.trim_start_matches('-').len() == 3;
                continue;
            };
            let as_decimal = if mark == ',' { 1 } else { -1 };
            is_padded |= cell.ends_with('0');
            match (
                cell.matches(mark).count(),
                is_grouped(cell, &[mark]) && !cell.contains(if mark == ',' { '.' } else { ',' }),
            ) {
                (1, true) => votes.open += as_decimal,
                (1, false) => votes.certain += as_decimal,
                (_, true) => votes.certain -= as_decimal,
                _ => {}
            }
        }
        if has_hundreds && is_padded && votes.certain == 0 {
            votes.thousands = -votes.open;
        }
        votes
    }
}
