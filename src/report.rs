//! What goes to standard error: failures, warnings and progress.

use std::fmt;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use touchline_model::{Warnings, printable};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

/// Arguments that make no sense together. It exits with 2, like clap's own errors.
#[derive(Debug)]
pub struct Misuse(pub String);

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Misuse {}

/// Shows Touchline's own warnings. `TOUCHLINE_LOG=debug` shows more, and takes `crate=level` too.
pub fn start_logging() {
    let asked = std::env::var("TOUCHLINE_LOG").ok().and_then(|text| text.parse().ok());
    let filter = asked.unwrap_or_else(|| Targets::new().with_target("touchline", Level::WARN));
    let lines = tracing_subscriber::fmt::layer().event_format(PlainLine).with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines).with(filter).init();
}

/// A log event in the same form as the command's own `warning:` and `error:` lines.
struct PlainLine;

impl<S: Subscriber + for<'a> LookupSpan<'a>, N: for<'a> FormatFields<'a> + 'static> FormatEvent<S, N>
    for PlainLine
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut out: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        match *event.metadata().level() {
            Level::WARN => write!(out, "warning: ")?,
            level => write!(out, "{}: ", level.as_str().to_lowercase())?,
        }
        context.format_fields(out.by_ref(), event)?;
        writeln!(out)
    }
}

pub fn failure(error: &anyhow::Error) -> ExitCode {
    // The reader of a pipe has all it wants, as `head` does.
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let mut sentence = String::new();
    for cause in error.chain().map(ToString::to_string) {
        if !sentence.contains(&cause) {
            sentence += if sentence.is_empty() { "" } else { ": " };
            sentence += &cause;
        }
    }
    line(format_args!("error: {}", printable(&sentence)));
    ExitCode::from(if error.is::<Misuse>() { 2 } else { 1 })
}

pub fn warnings(warnings: &Warnings) {
    for warning in warnings.iter() {
        line(format_args!("{}: {warning}", if warning.advisory { "note" } else { "warning" }));
    }
}

/// Unlike `eprintln!`, this does not panic when standard error is closed.
pub fn line(text: impl fmt::Display) {
    _ = writeln!(std::io::stderr(), "{text}");
}

/// A bar from 0 to 1, drawn only on a terminal and cleared when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    const STEPS: f32 = 1000.0;

    pub fn new(doing: &'static str) -> Self {
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {percent}% {eta}").expect("the template is valid");
        Self(ProgressBar::new(Self::STEPS as u64).with_style(style).with_message(doing))
    }

    pub fn set(&self, share: f32) {
        self.0.set_position((share * Self::STEPS) as u64);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
