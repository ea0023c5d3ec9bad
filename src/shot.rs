//! `touchline shot`: one picture, with no display needed.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use touchline_app::StillFormat;
use touchline_model::TimeSpec;

use crate::output::{cannot_write, draft_beside, publish};
use crate::report::Misuse;
use crate::source::SourceArgs;
use crate::view::ViewArgs;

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
}

pub fn run(args: Args) -> Result<()> {
    let path = &args.output;
    let to_stdout = path.as_os_str() == "-";
    let format = StillFormat::of(path).or(to_stdout.then_some(StillFormat::Png));
    let format =
        format.ok_or_else(|| Misuse(format!("end the name {} with .png or .jpg", path.display())))?;
    let draft = (!to_stdout).then(|| draft_beside(path)).transpose().with_context(|| cannot_write(path))?;

    let timeline = args.source.load_until(Some(args.at))?;
    let t = args.at.resolve(&timeline)?;
    let picture = args.view.headless(&args.source.sources)?.picture(&timeline, t as f64)?;
    let bytes = format.encode(picture)?;
    match draft {
        Some(mut draft) => draft.write_all(&bytes).and_then(|()| publish(draft, path)),
        None => std::io::stdout().write_all(&bytes),
    }
    .with_context(|| cannot_write(path))
}
