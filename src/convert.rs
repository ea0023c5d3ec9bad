//! `touchline convert`: import, record or repackage a match.

use std::fs::File;
use std::ops::ControlFlow;

use anyhow::{Context, Result, ensure};
use touchline_analysis::Table;
use touchline_client::FeedOptions;
use touchline_model::Message;
use touchline_wire::order::SpoolSorter;

use crate::names::one_of;
use crate::output::{Output, OutputArgs, is_dash, names_folder};
use crate::report::{self, Misuse};
use crate::source::{SourceArgs, drain};
use crate::table::Container;

const SPOOL_FAILED: &str = "cannot use a temporary file; free some space or set TMPDIR";
const BATCH: usize = 256;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    output: OutputArgs,

    /// What an OUT that ends with .csv or .parquet holds [default: tracking]
    #[arg(long, value_parser = one_of([Table::Tracking, Table::Events], table_name))]
    table: Option<Table>,
}

fn table_name(table: Table) -> &'static str {
    if table == Table::Events { "events" } else { "tracking" }
}

pub fn run(args: Args) -> Result<()> {
    let path = &args.output.output;
    let piped = (args.table.is_some() && is_dash(path))
        .then_some(Container::Text { delimiter: b',', is_packed: false });
    if let Some(container) = Container::of(path).filter(|_| !names_folder(path)).or(piped) {
        args.output.check_place(&args.source.sources)?;
        return container.write(args.table.unwrap_or(Table::Tracking), &args.source.load()?, path);
    }
    ensure!(
        args.table.is_none(),
        Misuse("--table is for an output that ends with .csv or .parquet".to_owned())
    );
    args.output.check(&args.source.sources)?;
    let opened = args.source.open(FeedOptions::default())?;
    let assets = opened.feed.own_assets();
    // A recorded stream may be in any order, so it waits in the sorter. Anything else goes straight out.
    let mut output = opened.is_generated.then(|| args.output.create(None)).transpose()?;
    let mut sorter = None;
    let warnings = drain(opened.feed, |messages, is_live| {
        if is_live && output.is_none() && !messages.is_empty() {
            write_sorted(sorter.take(), output.insert(args.output.record(assets.clone())?))?;
        }
        match &mut output {
            Some(output) => output.write(&messages)?,
            None => hold(&mut sorter, &messages).context(SPOOL_FAILED)?,
        }
        Ok(ControlFlow::Continue(()))
    })?;
    report::warnings(&warnings);
    let mut output = output.map_or_else(|| args.output.create(assets), Ok)?;
    write_sorted(sorter, &mut output)?;
    output.finish()
}

fn hold(sorter: &mut Option<SpoolSorter<File>>, messages: &[Message]) -> std::io::Result<()> {
    for message in messages {
        match sorter {
            Some(sorter) => sorter.push(message)?,
            None => sorter.insert(SpoolSorter::new(tempfile::tempfile()?)).push(message)?,
        }
    }
    Ok(())
}

fn write_sorted(sorter: Option<SpoolSorter<File>>, output: &mut Output) -> Result<()> {
    let Some(sorter) = sorter else { return Ok(()) };
    let mut messages = sorter.into_sorted().context(SPOOL_FAILED)?;
    loop {
        let batch = messages.by_ref().take(BATCH).collect::<Result<Vec<_>, _>>()?;
        if batch.is_empty() {
            return Ok(());
        }
        output.write(&batch)?;
    }
}
