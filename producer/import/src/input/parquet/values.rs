//! A few thousand rows of one column.

use std::cell::OnceCell;

use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescriptor;

#[derive(Default)]
pub struct Values {
    cells: Cells,
    /// Numbers as text, made only for a column that is read as text, such as one of ids.
    spelled: OnceCell<Vec<String>>,
}

#[derive(Default)]
enum Cells {
    #[default]
    Unread,
    /// NaN is null.
    Floats(Vec<f64>),
    /// Apart from floats, since a long id would lose digits.
    Integers(Vec<Option<i64>>),
    Texts(Vec<Option<ByteArray>>),
}

impl Values {
    /// Times and durations that state their unit come out in seconds.
    pub fn read(reader: &mut ColumnReader, column: &ColumnDescriptor, rows: usize) -> Result<Self> {
        let scaled = |integers: Vec<Option<i64>>| match divisor(column) {
            Some(by) => {
                Cells::Floats(integers.iter().map(|cell| cell.map_or(f64::NAN, |n| n as f64 / by)).collect())
            }
            None => Cells::Integers(integers),
        };
        let full = column.max_def_level();
        let cells = match reader {
            ColumnReader::DoubleColumnReader(own) => Cells::Floats(cells(own, full, rows, f64::NAN, |n| n)?),
            ColumnReader::FloatColumnReader(own) => {
                Cells::Floats(cells(own, full, rows, f64::NAN, f64::from)?)
            }
            ColumnReader::Int64ColumnReader(own) => scaled(cells(own, full, rows, None, Some)?),
            ColumnReader::Int32ColumnReader(own) => scaled(cells(own, full, rows, None, |n| Some(n.into()))?),
            ColumnReader::BoolColumnReader(own) => scaled(cells(own, full, rows, None, |n| Some(n.into()))?),
            ColumnReader::Int96ColumnReader(own) => {
                Cells::Floats(cells(own, full, rows, f64::NAN, |time| time.to_millis() as f64 / 1e3)?)
            }
            ColumnReader::ByteArrayColumnReader(own) => Cells::Texts(cells(own, full, rows, None, Some)?),
            ColumnReader::FixedLenByteArrayColumnReader(own) => {
                let by = divisor(column);
                Cells::Floats(cells(own, full, rows, f64::NAN, |bytes| {
                    by.map_or(f64::NAN, |by| decimal(bytes.data()) / by)
                })?)
            }
        };
        Ok(Self { cells, spelled: OnceCell::new() })
    }

    /// NaN for null, and `None` for text.
    #[inline]
    pub fn number(&self, row: usize) -> Option<f64> {
        match &self.cells {
            Cells::Floats(floats) => Some(floats[row]),
            Cells::Integers(integers) => Some(integers[row].map_or(f64::NAN, |number| number as f64)),
            Cells::Unread => Some(f64::NAN),
            Cells::Texts(_) => None,
        }
    }

    #[inline]
    pub fn text(&self, row: usize) -> &str {
        match &self.cells {
            Cells::Unread => "",
            Cells::Texts(texts) => {
                texts[row].as_ref().and_then(|text| text.as_utf8().ok()).unwrap_or_default().trim_ascii()
            }
            Cells::Floats(floats) => {
                &self.spelled.get_or_init(|| floats.iter().map(f64::to_string).collect())[row]
            }
            Cells::Integers(integers) => {
                let spell = |cell: &Option<i64>| cell.map(|number| number.to_string()).unwrap_or_default();
                &self.spelled.get_or_init(|| integers.iter().map(spell).collect())[row]
            }
        }
    }
}

/// `full` is the definition level of a value that is not null.
fn cells<T: DataType, C: Clone>(
    reader: &mut ColumnReaderImpl<T>,
    full: i16,
    rows: usize,
    null: C,
    convert: impl Fn(T::T) -> C,
) -> Result<Vec<C>> {
    let (mut levels, mut values) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
    if reader.read_records(rows, Some(&mut levels), None, &mut values)?.0 != rows {
        return Err(ParquetError::General("a column has fewer rows than the table".into()));
    }
    let mut values = values.into_iter().map(convert);
    if values.len() == rows {
        return Ok(values.collect());
    }
    let cell =
        |&level: &i16| (level == full).then(|| values.next()).flatten().unwrap_or_else(|| null.clone());
    let mut cells: Vec<_> = levels.iter().map(cell).collect();
    cells.resize(rows, null);
    Ok(cells)
}

fn divisor(column: &ColumnDescriptor) -> Option<f64> {
    match column.logical_type_ref() {
        Some(LogicalType::Timestamp(time) | LogicalType::Time(time)) => Some(match time.unit {
            TimeUnit::MILLIS => 1e3,
            TimeUnit::MICROS => 1e6,
            TimeUnit::NANOS => 1e9,
        }),
        _ => (column.converted_type() == ConvertedType::DECIMAL).then(|| 10_f64.powi(column.type_scale())),
    }
}

/// Big-endian two's complement.
fn decimal(bytes: &[u8]) -> f64 {
    let sign = -i128::from(bytes.first().is_some_and(|&first| first >= 0x80));
    bytes.iter().fold(sign, |number, &byte| number << 8 | i128::from(byte)) as f64
}
