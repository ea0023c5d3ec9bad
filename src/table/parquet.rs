//! A table as Parquet. Values repeat, so its dictionaries keep it small with no other packing.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DoubleType, Int64Type};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use touchline_analysis::{Datum, Table};
use touchline_model::Timeline;

use crate::interrupt;

const GROUP_ROWS: usize = 1 << 18;

/// One column of a row group. Only the list of its own type is used.
#[derive(Default)]
struct Column {
    /// 1 for each row with a value, and 0 for each without.
    levels: Vec<i16>,
    wholes: Vec<i64>,
    numbers: Vec<f64>,
    flags: Vec<bool>,
    texts: Vec<ByteArray>,
    /// So that a repeated text shares its bytes.
    known: HashMap<String, ByteArray>,
}

impl Column {
    fn push(&mut self, datum: Datum) {
        let pushed = match datum {
            Datum::Whole(value) => value.map(|value| self.wholes.push(value)),
            Datum::Number(value) => value.map(|value| self.numbers.push(value)),
            Datum::Flag(value) => value.map(|value| self.flags.push(value)),
            Datum::Text(value) => value.map(|text| {
                let known = self.known.get(text).cloned();
                self.texts.push(
                    known.unwrap_or_else(|| self.known.entry(text.to_owned()).or_insert(text.into()).clone()),
                );
            }),
        };
        self.levels.push(pushed.is_some().into());
    }
}

pub fn write(table: Table, timeline: &Timeline, out: &mut (dyn Write + Send)) -> Result<()> {
    let field = |(title, kind): &(&str, Datum)| match kind {
        Datum::Whole(_) => format!("OPTIONAL INT64 {title};"),
        Datum::Number(_) => format!("OPTIONAL DOUBLE {title};"),
        Datum::Flag(_) => format!("OPTIONAL BOOLEAN {title};"),
        Datum::Text(_) => format!("OPTIONAL BYTE_ARRAY {title} (STRING);"),
    };
    let schema = parse_message_type(&format!(
        "message table {{ {} }}",
        String::from_iter(table.columns().iter().map(field))
    ))?;
    let mut file = SerializedFileWriter::new(out, Arc::new(schema), Arc::default())?;
    let mut columns = Vec::from_iter(table.columns().iter().map(|_| Column::default()));
    let mut write_group = |columns: &mut [Column]| {
        let mut group = file.next_row_group()?;
        for (column, (_, kind)) in columns.iter_mut().map(std::mem::take).zip(table.columns()) {
            let (mut writer, levels) =
                (group.next_column()?.context("a column is missing")?, Some(&column.levels[..]));
            match kind {
                Datum::Whole(_) => writer.typed::<Int64Type>().write_batch(&column.wholes, levels, None),
                Datum::Number(_) => writer.typed::<DoubleType>().write_batch(&column.numbers, levels, None),
                Datum::Flag(_) => writer.typed::<BoolType>().write_batch(&column.flags, levels, None),
                Datum::Text(_) => writer.typed::<ByteArrayType>().write_batch(&column.texts, levels, None),
            }?;
            writer.close()?;
        }
        group.close()?;
        interrupt::check()
    };
    table.each_row(timeline, |row| {
        columns.iter_mut().zip(row).for_each(|(column, &datum)| column.push(datum));
        if columns[0].levels.len() == GROUP_ROWS { write_group(&mut columns) } else { Ok(()) }
    })?;
    if !columns[0].levels.is_empty() {
        write_group(&mut columns)?;
    }
    Ok(file.close().map(drop)?)
}
