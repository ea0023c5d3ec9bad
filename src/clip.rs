use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use touchline_app::{Clip, ExportError};
use touchline_client::{Assets, Location};
use touchline_model::TimeSpec;
use touchline_scene::{CameraMode, highlights};

use crate::exposure::ExposureArgs;
use crate::interrupt;
use crate::report::{Misuse, Progress};
use crate::source::SourceArgs;
use crate::view::ViewArgs;

#[derive(clap::Args)]
pub struct Args {
    /// Where the clip starts
    #[arg(long, value_name = "T", requires = "to", required_unless_present = "highlights")]
    from: Option<TimeSpec>,

    /// Where it ends
    #[arg(long, value_name = "T", requires = "from")]
    to: Option<TimeSpec>,

    /// Cut the goals and the best chances into one reel
    #[arg(long, conflicts_with_all = ["from", "to"])]
    highlights: bool,

    /// Frames a second
    #[arg(long, default_value_t = 30.0, value_parser = parse_fps)]
    fps: f64,

    /// Leave out the sound
    #[arg(long)]
    mute: bool,

    /// FILE.mp4, .mov or .mkv; FOLDER/ for PNG frames; FILE.wav for the sound alone
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    view: ViewArgs,

    #[command(flatten)]
    exposure: ExposureArgs,
}

pub fn run(args: Args) -> Result<()> {
    crate::output::refuse_input(&args.output, &args.source.sources)?;
    Clip::check_output(&args.output).map_err(|error| match error {
        ExportError::UnknownFormat(_) => anyhow::Error::from(Misuse(error.to_string())),
        error => error.into(),
    })?;
    let view = args.view.options()?;
    let commentator = args.view.speaking_commentator()?;
    let timeline = args.source.load_until(args.to)?;
    let spans = if let Some((from, to)) = args.from.zip(args.to) {
        let span = from.resolve(&timeline)? as f64..to.resolve(&timeline)? as f64;
        ensure!(!span.is_empty(), Misuse("--to must be after --from".to_owned()));
        Vec::from([span])
    } else {
        highlights(&timeline, view.camera.unwrap_or_default() == CameraMode::Director)
    };
    ensure!(
        !spans.is_empty(),
        "the match has no goals or good chances; choose a stretch with --from and --to"
    );

    let assets = Assets::new(&Location::parse(&args.source.sources[0])?, args.view.allow_remote_assets);
    let clip = Clip {
        spans,
        fps: args.fps,
        sound: !args.mute,
        commentary: Some(Arc::new(move |uri, most| {
            assets.fetch(uri, most).map_err(|error| error.to_string())
        })),
        path: args.output,
    };
    let bar = Progress::new("Exporting");
    interrupt::listen();
    let progress = |share| {
        bar.set(share);
        !interrupt::was_requested()
    };
    clip.export_with(
        &timeline,
        &commentator,
        || args.view.headless(&args.source, &timeline).map(|headless| args.exposure.apply(headless)),
        &progress,
    )
}

pub fn parse_fps(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|fps| (1.0..=240.0).contains(fps)).ok_or("give a rate from 1 to 240")
}
