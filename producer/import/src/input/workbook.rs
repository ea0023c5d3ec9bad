//! Excel workbooks (xlsx). Each sheet is read as a file of text with tabs.

use std::fmt::Write;
use std::io::{self, BufReader};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{DataRef, Reader, Xlsx, XlsxError};

use super::BUFFER_BYTES;
use super::tabbed::push_cell;
use crate::files::{FileReader, SourceFile};
use crate::limits::{Limit, MAX_COLUMNS, MAX_SHEETS};

/// The size of a sheet, by the format's own rules.
const ROWS: u32 = 1 << 20;
const COLUMNS: u32 = 1 << 14;

pub fn sheet_names(file: &SourceFile) -> io::Result<Vec<String>> {
    let names = with_workbook(file, |workbook| Ok(workbook.sheet_names()))?;
    if names.len() > MAX_SHEETS { Err(io::Error::other(Limit::Sheets)) } else { Ok(names) }
}

/// A line for each row, until there are over `most_bytes`. Dates and durations are numbers of days, as stored.
pub fn sheet_text(file: &SourceFile, sheet: &str, most_bytes: usize) -> io::Result<String> {
    with_workbook(file, |workbook| {
        let mut cells = match workbook.worksheet_cells_reader(sheet) {
            Err(XlsxError::NotAWorksheet(_)) => return Ok(String::new()),
            cells => cells?,
        };
        let (mut text, mut row, mut column, mut width) = (String::new(), 0, 0, 0);
        while let Some(cell) = cells.next_cell()?.filter(|_| text.len() <= most_bytes) {
            if *cell.get_value() == DataRef::Empty {
                continue;
            }
            let (cell_row, cell_column) = cell.get_position();
            // A damaged reference would put the value under another title.
            if (cell_row, cell_column as usize) < (row, column) || cell_row >= ROWS || cell_column >= COLUMNS
            {
                return Err(XlsxError::Unexpected("a cell is out of place"));
            }
            if cell_row != row {
                // Empty cells are not stored, and a short row would be taken for a damaged one.
                text.extend((column..width).map(|_| '\t'));
                text.extend((row..cell_row).map(|_| '\n'));
                (row, column) = (cell_row, 0);
            }
            let cell_column = (cell_column as usize).min(column.max(MAX_COLUMNS));
            text.extend((column..cell_column).map(|_| '\t'));
            push_value(&mut text, cell.get_value());
            column = cell_column + 1;
            width = width.max(column);
        }
        text.extend((column..width).map(|_| '\t'));
        Ok(text)
    })
}

fn push_value(text: &mut String, value: &DataRef<'_>) {
    _ = match value {
        DataRef::Float(number) => write!(text, "{number}\t"),
        DataRef::Int(number) => write!(text, "{number}\t"),
        DataRef::Bool(truth) => write!(text, "{truth}\t"),
        DataRef::DateTime(days) => write!(text, "{}\t", days.as_f64()),
        DataRef::Error(error) => write!(text, "{error}\t"),
        DataRef::SharedString(own) => return push_cell(text, own),
        DataRef::String(own) | DataRef::DateTimeIso(own) | DataRef::DurationIso(own) => {
            return push_cell(text, own);
        }
        DataRef::Empty => write!(text, "\t"),
    };
}

/// `calamine` panics on some damage that it does not check for.
fn with_workbook<T>(
    file: &SourceFile,
    read: impl FnOnce(&mut Xlsx<BufReader<FileReader>>) -> Result<T, XlsxError>,
) -> io::Result<T> {
    let open = || read(&mut Xlsx::new(BufReader::with_capacity(BUFFER_BYTES, file.reader(0)))?);
    let why = match catch_unwind(AssertUnwindSafe(open)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its cells make no sense".into(),
    };
    Err(io::Error::other(format!("the workbook is damaged ({why}); save it again, or as CSV")))
}
