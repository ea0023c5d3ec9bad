mod sorter;

use std::ops::ControlFlow;

use anyhow::Result;
use sorter::Sorter;
use touchline_client::FeedOptions;

use crate::output::{Output, OutputArgs};
use crate::report;
use crate::source::{SourceArgs, drain};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<()> {
    let opened = args.source.open(FeedOptions::default())?;
    // A recorded stream may be in any order, so it waits in the sorter. Anything else goes straight out.
    let mut output: Option<Output> = opened.is_generated.then(|| args.output.create()).transpose()?;
    let mut sorter = Sorter::default();
    let warnings = drain(opened.feed, |messages, is_live| {
        if is_live && output.is_none() && !messages.is_empty() {
            std::mem::take(&mut sorter).write_to(output.insert(args.output.record()?))?;
        }
        match &mut output {
            Some(output) => output.write(&messages)?,
            None => messages.into_iter().try_for_each(|message| sorter.push(message))?,
        }
        Ok(ControlFlow::Continue(()))
    })?;
    report::warnings(&warnings);
    let mut output = output.map_or_else(|| args.output.create(), Ok)?;
    sorter.write_to(&mut output)?;
    output.finish()
}
