//! Writes a match as a table: CSV, or Parquet.

mod parquet;

use std::fmt::Write as _;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use touchline_analysis::{Datum, Table, spreadsheet_text};
use touchline_files::Draft;
use touchline_model::Timeline;

use crate::interrupt;
use crate::output::{cannot_write, extension_of};

#[derive(Clone, Copy)]
pub enum Container {
    Text { delimiter: u8, is_packed: bool },
    Parquet,
}

impl Container {
    /// By the name's ending.
    pub fn of(path: &Path) -> Option<Self> {
        let is_packed = extension_of(path) == "gz";
        match &*extension_of(&if is_packed { path.with_extension("") } else { path.to_owned() }) {
            "csv" => Some(Self::Text { delimiter: b',', is_packed }),
            "tsv" => Some(Self::Text { delimiter: b'\t', is_packed }),
            "parquet" | "pq" if !is_packed => Some(Self::Parquet),
            _ => None,
        }
    }

    pub fn write(self, table: Table, timeline: &Timeline, path: &Path) -> Result<()> {
        let write = || {
            if path == Path::new("-") {
                return self.fill(table, timeline, &mut std::io::stdout());
            }
            interrupt::listen();
            let mut draft = Draft::create(path)?;
            self.fill(table, timeline, &mut draft)?;
            Ok(draft.commit()?)
        };
        write().with_context(|| cannot_write(path))
    }

    fn fill(self, table: Table, timeline: &Timeline, out: &mut (dyn Write + Send)) -> Result<()> {
        match self {
            Self::Parquet => parquet::write(table, timeline, out),
            Self::Text { delimiter, is_packed: false } => write_text(table, timeline, delimiter, out),
            Self::Text { delimiter, is_packed: true } => {
                let mut packer = GzEncoder::new(out, Compression::fast());
                write_text(table, timeline, delimiter, &mut packer)?;
                Ok(packer.try_finish()?)
            }
        }
    }
}

fn write_text(table: Table, timeline: &Timeline, delimiter: u8, out: &mut dyn Write) -> Result<()> {
    let mut writer =
        csv::WriterBuilder::new().delimiter(delimiter).from_writer(BufWriter::with_capacity(1 << 16, out));
    let mut cell = String::new();
    writer.write_record(table.columns().iter().map(|(title, _)| title)).map_err(io_error)?;
    table.each_row(timeline, |row| {
        for datum in row {
            cell.clear();
            match *datum {
                Datum::Whole(Some(whole)) => write!(cell, "{whole}")?,
                // With a point even when whole, or polars would take a column that starts with zeros for integers.
                Datum::Number(Some(number)) => write!(cell, "{number:?}")?,
                Datum::Flag(Some(flag)) => write!(cell, "{flag}")?,
                Datum::Text(Some(text)) if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
                    cell += text
                }
                Datum::Text(Some(text)) => cell += &spreadsheet_text(text),
                _ => {}
            }
            writer.write_field(&cell).map_err(io_error)?;
        }
        writer.write_record(None::<&[u8]>).map_err(io_error)?;
        interrupt::check()
    })?;
    Ok(writer.flush()?)
}

/// Unwrapped, so that a closed pipe is known for what it is.
fn io_error(error: csv::Error) -> std::io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => std::io::Error::other(format!("{other:?}")),
    }
}
