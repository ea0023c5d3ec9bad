//! Writes a delivery as NDJSON: `convert FILE… [--flag value]…`

use std::io::{BufWriter, Write};
use std::process::ExitCode;

use touchline_import::{Import, Options};

fn main() -> ExitCode {
    convert().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn convert() -> Result<(), Box<dyn std::error::Error>> {
    let (mut paths, mut options, mut words) = (Vec::new(), Options::default(), std::env::args().skip(1));
    while let Some(word) = words.next() {
        match word.strip_prefix("--") {
            Some(flag) => options.set(flag, &words.next().unwrap_or_default())?,
            None => paths.push(word),
        }
    }
    let import = Import::open(&paths, &options, |_| {})?;
    for warning in import.warnings().iter() {
        eprintln!("{}: {warning}", if warning.advisory { "note" } else { "warning" });
    }
    let mut output = BufWriter::new(std::io::stdout().lock());
    for message in import {
        writeln!(output, "{}", touchline_model::to_json(&message?))?;
    }
    Ok(output.flush()?)
}
