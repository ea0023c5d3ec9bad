//! `touchline bench fanout`: many viewers against a WebSocket server.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use touchline_bench::{LoadGenerator, LoadReport, Push};
use touchline_client::FeedOptions;
use touchline_model::Message;

use crate::source;

/// Play pushed beyond the measured time, to cover settling.
const SPARE_SECS: u64 = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The ws:// URL that viewers connect to
    url: String,

    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    clients: u32,

    /// How long to measure, once all are connected
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=3600))]
    seconds: u64,

    /// Ask for the compact encoding
    #[arg(long)]
    compact: bool,

    /// A process of the server, for its CPU and memory on Linux [default: ask its /metrics]
    #[arg(long = "pid", value_name = "PID")]
    pids: Vec<u32>,

    /// Push --source into this WebSocket and time each frame from there. Otherwise delay is counted from the
    /// first viewer to get a frame
    #[arg(long, value_name = "URL", requires = "source")]
    push: Option<String>,

    /// The match to push
    #[arg(long, value_name = "SOURCE", requires = "push")]
    source: Option<String>,

    /// The token for --push [default: TOUCHLINE_INGEST_TOKEN]
    #[arg(long, value_name = "FILE")]
    ingest_token_file: Option<PathBuf>,

    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let push = match args.push.zip(args.source) {
        Some((url, source)) => Some(Push {
            url,
            token: crate::serve::ingest_token(args.ingest_token_file.as_deref())?,
            messages: opening(source, args.seconds + SPARE_SECS)?,
        }),
        None => None,
    };
    let load = LoadGenerator {
        url: args.url,
        clients: args.clients as usize,
        duration: Duration::from_secs(args.seconds),
        compact: args.compact,
        pids: args.pids,
        push,
    };
    touchline_serve::raise_file_limit();
    // One thread, which leaves the other cores to the server.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let report = runtime.block_on(load.measure()).map_err(|error| anyhow!(error))?;
    if args.json {
        println!("{}", serde_json::to_string(&report)?);
    } else {
        print(&report);
    }
    Ok(())
}

fn opening(source: String, secs: u64) -> Result<Vec<Message>> {
    let mut messages = Vec::new();
    let feed = source::open(&[source], &Default::default(), FeedOptions::default())?.feed;
    source::drain(feed, |batch, _| {
        messages.extend(batch);
        let mut times = messages.iter().filter_map(Message::t);
        let span = times.next().zip(times.next_back()).map_or(0, |(first, last)| last - first);
        Ok(if span > secs as i64 * 1000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(messages)
}

fn print(report: &LoadReport) {
    let known = |value: Option<f64>| value.map_or("unknown".to_owned(), |value| format!("{value:.1}"));
    println!("viewers held             {} of {}", report.held, report.clients);
    println!("frames delivered         {} in {:.1} s", report.frames, report.seconds);
    println!("frames a viewer a second {:.1}", report.frames_per_client_per_second);
    println!("bytes a frame            {:.1}", report.bytes_per_frame);
    println!("delay p50, p99 (ms)      {}, {}", known(report.p50_ms), known(report.p99_ms));
    println!("server CPU (s a million) {}", known(report.cpu_seconds_per_million));
    println!("server memory (MB)       {}", known(report.memory_mb));
}
