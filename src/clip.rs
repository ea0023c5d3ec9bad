use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, ensure};
use touchline_analysis::VideoOffsets;
use touchline_app::{Clip, ClipsMatch, ClipsMatches, ExportError, spoken_lines};
use touchline_model::{TimeSpec, Timeline};
use touchline_scene::{CameraMode, highlights};

use crate::exposure::ExposureArgs;
use crate::interrupt;
use crate::matches::{lasting, season};
use crate::playlist::read_playlist;
use crate::report::{Misuse, Progress};
use crate::source::SourceArgs;
use crate::view::ViewArgs;

#[derive(clap::Args)]
#[command(mut_arg("sources", |arg| arg.required(false).required_unless_present("playlist")))]
pub struct Args {
    /// Where the clip starts
    #[arg(long, value_name = "T", requires = "to", required_unless_present_any = ["highlights", "playlist"])]
    from: Option<TimeSpec>,

    /// Where it ends
    #[arg(long, value_name = "T", requires = "from")]
    to: Option<TimeSpec>,

    /// Cut the goals and the best chances into one reel
    #[arg(long, conflicts_with_all = ["from", "to"])]
    highlights: bool,

    /// Join the clips of a playlist, Sportscode XML, a notes file's bookmarks, or the lines of `find --json`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "highlights"])]
    playlist: Option<PathBuf>,

    /// For Sportscode XML, when each half kicks off in the video, such as 1:05,62:30.5
    #[arg(long, value_name = "T1,T2", allow_hyphen_values = true, requires = "playlist")]
    video_offset: Option<VideoOffsets>,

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
    let commentary = |sources: &[String]| Some(spoken_lines(sources, args.view.allow_remote_assets));
    let mut clip = Clip {
        spans: Vec::new(),
        fps: args.fps,
        sound: !args.mute,
        commentary: commentary(&args.source.sources),
        path: args.output,
    };
    let headless = |source: &SourceArgs, timeline: &Timeline| {
        args.view.headless(source, timeline).map(|headless| args.exposure.apply(headless))
    };
    if let Some(path) = &args.playlist {
        let with_flags = |words: &[String]| SourceArgs::of_words(words, args.source.flags.clone());
        let load = |words: &[String]| {
            let own = with_flags(words)?;
            Ok(Rc::new(ClipsMatch::new(own.load()?, lasting(&own.sources, &own.flags)?, commentary(words))))
        };
        let matches = ClipsMatches::new(season(&args.source.sources, &args.source.flags), &load);
        let offsets = args.video_offset.unwrap_or_default();
        let playlist = read_playlist(path, &offsets, || {
            let unsaid =
                Misuse("Sportscode XML does not say which match it is of; give one SOURCE".to_owned());
            ensure!(!args.source.sources.is_empty(), unsaid);
            matches.open(&args.source.sources)
        })?;
        let for_first_clip = || {
            let first = matches.of_clip(&playlist.clips[0])?;
            headless(&with_flags(&first.sources)?, &first.timeline)
        };
        return clip.export_playlist(&playlist, &matches, &commentator, for_first_clip, &progress());
    }

    let timeline = args.source.load_until(args.to)?;
    clip.spans = if let Some((from, to)) = args.from.zip(args.to) {
        let span = from.resolve(&timeline)? as f64..to.resolve(&timeline)? as f64;
        ensure!(!span.is_empty(), Misuse("--to must be after --from".to_owned()));
        Vec::from([span])
    } else {
        highlights(&timeline, view.camera.unwrap_or_default() == CameraMode::Director)
    };
    ensure!(
        !clip.spans.is_empty(),
        "the match has no goals or good chances; choose a stretch with --from and --to"
    );
    clip.export_with(&timeline, &commentator, || headless(&args.source, &timeline), &progress())
}

/// Shows the share that is done, and says whether to go on.
fn progress() -> impl Fn(f32) -> bool {
    let bar = Progress::new("Exporting");
    interrupt::listen();
    move |share| {
        bar.set(share);
        !interrupt::was_requested()
    }
}

pub fn parse_fps(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|fps| (1.0..=240.0).contains(fps)).ok_or("give a rate from 1 to 240")
}
