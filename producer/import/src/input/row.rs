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
    pub(super) has_decimal_comma: bool,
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
            Cells::Text(_) if self.has_decimal_comma => None,
            Cells::Text(_) => fast_float2::parse::<f64, _>(self.cell(column)).ok(),
        };
        match plain {
            Some(number) if !number.is_infinite() => Ok(Some(number).filter(|number| !number.is_nan())),
            _ => value::optional(&self.ungrouped(self.cell(column))),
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

    /// Removes the marks between thousands: those that are not this table's decimal mark.
    fn ungrouped<'a>(&self, cell: &'a str) -> Cow<'a, str> {
        let (decimal, grouping) = if self.has_decimal_comma { (',', '.') } else { ('.', ',') };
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

/// Whether a table with these rows writes one and a half as `1,5`.
///
/// `4,900` alone cannot say. It is thousands if other cells show a decimal point, or if its column also has numbers
/// with no mark: a writer that drops a fraction of zero would have written `4,9`.
pub(super) fn has_decimal_comma(rows: &[Vec<String>]) -> bool {
    let is_numeric =
        |cell: &&String| !cell.is_empty() && cell.bytes().all(|byte| b"0123456789-.,".contains(&byte));
    let (mut certain, mut likely) = (0, 0);
    for column in 0..rows.iter().map(Vec::len).max().unwrap_or(0) {
        let cells = rows.iter().filter_map(|row| row.get(column)).filter(is_numeric);
        let has_unmarked = cells.clone().any(|cell| cell != "-" && !cell.contains(['.', ',']));
        let is_padded = cells.clone().any(|cell| cell.contains(['.', ',']) && cell.ends_with('0'));
        for cell in cells {
            let Some(mark) = cell.chars().rfind(|c| ".,".contains(*c)) else { continue };
            let as_decimal = if mark == ',' { 1 } else { -1 };
            match (cell.matches(['.', ',']).count(), cell.matches(mark).count()) {
                (1, _) if is_grouped(cell, &[mark]) => {
                    likely += if has_unmarked && is_padded { -as_decimal } else { as_decimal };
                }
                (_, 1) => certain += as_decimal,
                _ if is_grouped(cell, &[mark]) => certain -= as_decimal,
                _ => {}
            }
        }
    }
    (if certain == 0 { likely } else { certain }) > 0
}
