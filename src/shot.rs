//! `touchline shot`: one picture, with no display needed.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use touchline_app::StillFormat;
use touchline_files::Draft;
use touchline_model::{Millis, TimeError, TimeSpec};

use crate::exposure::ExposureArgs;
use crate::output::{cannot_write, refuse_input};
use crate::report::Misuse;
use crate::source::SourceArgs;
use crate::view::ViewArgs;

const OPENING_MS: Millis = 8000;

#[derive(clap::Args)]
pub struct Args {
    /// The moment to show
    #[arg(long, value_name = "T")]
    at: TimeSpec,

    /// FILE.png or FILE.jpg, or - for a PNG on standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    view: ViewArgs,

    #[command(flatten)]
    exposure: ExposureArgs,
}

pub fn run(args: Args) -> Result<()> {
    save(&args.source, &args.view, args.exposure, Some(args.at), &args.output)
}

/// Without a time, a few seconds into the match.
pub fn save(
    source: &SourceArgs,
    view: &ViewArgs,
    exposure: ExposureArgs,
    at: Option<TimeSpec>,
    path: &Path,
) -> Result<()> {
    let to_stdout = path.as_os_str() == "-";
    let format = StillFormat::of(path).or(to_stdout.then_some(StillFormat::Png));
    let format =
        format.ok_or_else(|| Misuse(format!("end the name {} with .png or .jpg", path.display())))?;
    // Tried now so as to fail before the slow part, and not kept, so that Ctrl-C leaves nothing behind.
    if !to_stdout {
        refuse_input(path, &source.sources)?;
        Draft::create(path).with_context(|| cannot_write(path))?;
    }
    view.options()?;

    let timeline = source.load_until(Some(at.unwrap_or(TimeSpec::Stream(0))))?;
    let (first, last) = timeline.frame_span().ok_or(TimeError::NoFrames)?;
    let t = at.map_or(Ok(last.min(first + OPENING_MS)), |at| at.resolve(&timeline))?;
    let mut headless = exposure.for_still().apply(view.headless(source, &timeline)?);
    let bytes = format.encode(headless.picture(&timeline, t as f64)?)?;
    let written =
        if to_stdout { std::io::stdout().write_all(&bytes) } else { touchline_files::replace(path, &bytes) };
    written.with_context(|| cannot_write(path))
}
