use std::io::Write;
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use touchline_client::FeedOptions;
use touchline_model::{Decoder, Strictness, write_json};

use crate::source::{SourceArgs, drain};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> Result<()> {
    let options = FeedOptions::default().with_strictness(Strictness::Strict).with_compact(false);
    let opened = args.source.open(options)?;
    // Generated messages never were text, so they are checked as they would be written.
    let mut as_written = opened.is_generated.then(|| Decoder::new(Strictness::Strict));
    let mut count = 0;
    let mut findings = drain(opened.feed, |messages, _| {
        count += messages.len();
        if let Some(decoder) = &mut as_written {
            let mut text = Vec::new();
            for message in &messages {
                write_json(message, &mut text);
                text.push(b'\n');
            }
            decoder.feed(&text, &mut drop)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    if let Some(mut decoder) = as_written {
        decoder.finish(&mut drop)?;
        crate::report::warnings(&std::mem::replace(&mut findings, decoder.take_warnings()));
    }

    let mut out = std::io::stdout().lock();
    for finding in findings.iter() {
        writeln!(out, "{}: {finding}", if finding.advisory { "note" } else { "fault" })?;
    }
    let faults: u64 = findings.iter().filter(|finding| !finding.advisory).map(|finding| finding.count).sum();
    let plural = if faults == 1 { "" } else { "s" };
    ensure!(
        faults == 0,
        "the stream does not conform to the spec: {faults} fault{plural} in {count} messages"
    );
    Ok(writeln!(out, "ok: {count} messages conform to spec {}", touchline_model::SPEC_VERSION)?)
}
