//! Parquet tables, read a batch of rows at a time and only in the columns that are wanted.

mod pages;
mod values;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parquet::basic::Type;
use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::schema::types::ColumnDescPtr;

use pages::{Chunks, Pages};
pub use values::Values;

use super::tabbed::push_cell;
use crate::files::SourceFile;
use crate::limits::{Limit, MAX_COLUMNS, MAX_POSITIONS};

pub const MAGIC: &[u8] = b"PAR1";
const BATCH_ROWS: usize = 2048;
const HEAD_ROWS: usize = 400;
/// Later columns of floats are blank in the head. They are positions, and showing each would unpack a page.
const HEAD_FLOAT_COLUMNS: usize = 10;

pub struct Parquet {
    file: Arc<Chunks>,
    metadata: ParquetMetaData,
    wanted: Vec<bool>,
    readers: Vec<Option<ColumnReader>>,
    next_group: usize,
    rows_left_in_group: usize,
}

impl Parquet {
    pub fn open(file: SourceFile) -> io::Result<Self> {
        let file = Arc::new(Chunks(file));
        let metadata = guarded(|| ParquetMetaDataReader::new().parse_and_finish(&*file))?;
        let parquet = Self {
            file,
            metadata,
            wanted: Vec::new(),
            readers: Vec::new(),
            next_group: 0,
            rows_left_in_group: 0,
        };
        if parquet.columns().len() > MAX_COLUMNS {
            Err(io::Error::other(Limit::Columns))
        } else if parquet.row_count() > MAX_POSITIONS as u64 {
            Err(io::Error::other(Limit::Rows))
        } else {
            Ok(parquet)
        }
    }

    /// Lists are never read.
    pub fn only(mut self, is_wanted: impl Fn(usize) -> bool) -> Self {
        let columns = self.columns().iter().enumerate();
        self.wanted =
            columns.map(|(index, column)| column.max_rep_level() == 0 && is_wanted(index)).collect();
        self
    }

    pub fn row_count(&self) -> u64 {
        self.metadata.row_groups().iter().fold(0, |sum, group| sum.saturating_add(group.num_rows() as u64))
    }

    /// The titles and the first rows as text with tabs, by which a table is recognised.
    pub fn head(self) -> io::Result<String> {
        let (mut text, mut floats, mut shown) = (String::new(), 0, Vec::new());
        for column in self.columns() {
            push_cell(&mut text, &column.path().parts().join("."));
            let is_float = matches!(column.physical_type(), Type::FLOAT | Type::DOUBLE);
            floats += usize::from(is_float);
            shown.push(!is_float || floats <= HEAD_FLOAT_COLUMNS);
        }
        text.pop();
        if let Some((rows, batch)) = self.only(|column| shown[column]).read(HEAD_ROWS)? {
            for row in 0..rows {
                text.push('\n');
                batch.iter().for_each(|column| push_cell(&mut text, column.text(row)));
            }
        }
        Ok(text)
    }

    /// How many rows come next, and their values by column.
    pub fn next_batch(&mut self) -> io::Result<Option<(usize, Vec<Values>)>> {
        self.read(BATCH_ROWS)
    }

    fn columns(&self) -> &[ColumnDescPtr] {
        self.metadata.file_metadata().schema_descr().columns()
    }

    fn read(&mut self, most_rows: usize) -> io::Result<Option<(usize, Vec<Values>)>> {
        guarded(|| {
            while self.rows_left_in_group == 0 {
                let Some(group) = self.metadata.row_groups().get(self.next_group) else { return Ok(None) };
                let held_bytes = Arc::default();
                let readers = group.columns().iter().zip(&self.wanted).map(|(chunk, &is_wanted)| {
                    let pages = is_wanted.then(|| Pages::new(&self.file, chunk, &held_bytes)).transpose()?;
                    Ok(pages.map(|pages| get_column_reader(chunk.column_descr_ptr(), Box::new(pages))))
                });
                self.readers = readers.collect::<Result<_>>()?;
                (self.next_group, self.rows_left_in_group) = (self.next_group + 1, group.num_rows() as usize);
            }
            let rows = most_rows.min(self.rows_left_in_group);
            self.rows_left_in_group -= rows;
            let columns = self.metadata.file_metadata().schema_descr().columns();
            let batch = self.readers.iter_mut().zip(columns).map(|(reader, column)| {
                reader.as_mut().map_or(Ok(Values::default()), |reader| Values::read(reader, column, rows))
            });
            Ok(Some((rows, batch.collect::<Result<_>>()?)))
        })
    }
}

/// The `parquet` crate panics on some damage that it does not check for.
fn guarded<T>(read: impl FnOnce() -> Result<T>) -> io::Result<T> {
    let damaged = |why: String| io::Error::other(format!("the Parquet file is damaged or cut short ({why})"));
    match catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(ParquetError::External(cause))) if cause.is::<Limit>() => Err(io::Error::other(cause)),
        Ok(Err(ParquetError::NYI(why))) => Err(io::Error::other(why)),
        Ok(Err(error)) => Err(damaged(error.to_string())),
        Err(_) => Err(damaged("its pages make no sense".into())),
    }
}
