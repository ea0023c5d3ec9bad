//! `touchline watch`: the window.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use touchline_app::{Ending, Launch, Opener, WindowError, WindowOptions};
use touchline_client::{Feed, FeedOptions};
use touchline_files::Draft;
use touchline_model::{Millis, TimeSpec};
use touchline_sim::DEMO;
use touchline_wire::Answer;

use crate::channel::Channel;
use crate::output::{cannot_write, refuse_input};
use crate::playlist::is_playlist;
use crate::report::Misuse;
use crate::source::{SourceArgs, SourceFlags};
use crate::view::ViewArgs;
use crate::{commentary, interrupt, report, shot};

/// Names a file. With no display, a picture is written there in place of failing. `scripts/run` sets it.
const HEADLESS_PICTURE: &str = "TOUCHLINE_HEADLESS_PICTURE";
/// How far into the demonstration that picture is taken.
const DEMO_PICTURE_MS: Millis = 6000;

#[derive(clap::Args)]
pub struct Args {
    /// A file, a folder, -, a ws(s):// or http(s):// URL, or sim:SEED. Without one, a simulated match
    #[arg(value_name = "SOURCE")]
    sources: Vec<String>,

    /// Where to start
    #[arg(long, value_name = "T")]
    at: Option<TimeSpec>,

    /// Also write the stream to FILE.ndjson or FILE.ndjson.gz as it comes
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    /// Start without sound
    #[arg(long)]
    mute: bool,

    /// Close the window after this long, such as 20s or 500ms
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    exit_after: Option<Duration>,

    /// Write a line of JSON for each frame drawn, to a file or -
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// Take commands as lines of JSON, from a file or -
    #[arg(long, value_name = "FILE")]
    commands: Option<PathBuf>,

    #[command(flatten)]
    flags: SourceFlags,

    #[command(flatten)]
    view: ViewArgs,
}

pub fn run(args: Args) -> Result<()> {
    let is_demo = args.sources.is_empty();
    let sources = if is_demo { vec![format!("sim:{}", DEMO.seed)] } else { args.sources.clone() };
    let at_or_demo = |later: Millis| args.at.or(is_demo.then_some(TimeSpec::Stream(DEMO.start_ms + later)));
    check_files(&args)?;
    let view = args.view.options()?;
    let mut commentator = args.view.speaking_commentator()?;
    if is_demo && args.view.tts.is_none() && !args.mute {
        commentator = commentary::with_voice(commentator.clone(), "auto").unwrap_or(commentator);
    }
    let channel = Channel::new(&args.flags, &args.view, commentator)?;
    let options = WindowOptions {
        exit_after: args.exit_after,
        commands: args.commands.as_deref().map(|path| open_commands(path, &sources)).transpose()?,
        trace: args.trace.as_deref().map(create_trace).transpose()?,
        should_stop: interrupt::was_requested,
    };
    let launch = Launch {
        opener: opener(sources.clone(), args.flags.clone()),
        sources: [sources.clone(), args.flags.import.words_for(&sources)].concat(),
        at: at_or_demo(0),
        view,
        record: args.record.clone(),
        mute: args.mute,
        settings_path: touchline_app::settings_path(),
    };
    interrupt::listen();
    let watched = touchline_app::watch_with(launch, options, |player| channel.apply_to_player(player));
    match (watched, std::env::var_os(HEADLESS_PICTURE)) {
        (Ok(Ending::Played), _) => Ok(()),
        // The window has printed why already.
        (Ok(Ending::Failed), _) => std::process::exit(1),
        (Err(WindowError::NoDisplay), Some(path)) => {
            report::line(
                "There is no display to open a window on, so here is a picture of the match instead.",
            );
            let source = SourceArgs { sources, flags: args.flags };
            shot::save(
                &source,
                &args.view,
                Default::default(),
                at_or_demo(DEMO_PICTURE_MS),
                Path::new(&path),
            )?;
            Ok(writeln!(std::io::stdout(), "{}", path.display())?)
        }
        (Err(error), _) => Err(error.into()),
    }
}

/// The flags describe the sources on the command line, and not those opened later in the window.
pub fn opener(first_sources: Vec<String>, flags: SourceFlags) -> Opener {
    let open = move |words: &[String]| -> Result<Feed> {
        let is_first = words.iter().take_while(|word| Answer::parse_flag(word).is_none()).eq(&first_sources);
        let flags = if is_first { flags.clone() } else { flags.only_branding() };
        Ok(SourceArgs::of_words(words, flags)?.open(FeedOptions::viewer())?.feed)
    };
    Arc::new(move |words| open(words).map_err(|error| format!("{error:#}")))
}

fn check_files(args: &Args) -> Result<()> {
    if let [only] = &args.sources[..]
        && is_playlist(Path::new(only))
    {
        bail!(Misuse(format!(
            "{only} is a playlist; open a match and drop it on the window, or give it to `clip --playlist`"
        )));
    }
    let commands = args.commands.iter().map(|path| path.to_string_lossy().into_owned());
    let inputs: Vec<_> = args.sources.iter().cloned().chain(commands).collect();
    for path in [&args.record, &args.trace].into_iter().flatten().filter(|path| !is_dash(path)) {
        refuse_input(path, &inputs)?;
        Draft::create(path).with_context(|| cannot_write(path))?;
    }
    Ok(())
}

pub fn open_commands(path: &Path, sources: &[String]) -> Result<Box<dyn BufRead + Send>> {
    if is_dash(path) {
        ensure!(
            sources.iter().all(|source| source != "-"),
            Misuse("standard input cannot carry both the match and --commands".to_owned())
        );
        return Ok(Box::new(BufReader::new(std::io::stdin())));
    }
    Ok(Box::new(BufReader::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?)))
}

fn create_trace(path: &Path) -> Result<Box<dyn Write>> {
    if is_dash(path) {
        return Ok(Box::new(std::io::stdout()));
    }
    Ok(Box::new(File::create(path).with_context(|| cannot_write(path))?))
}

fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let secs =
        units.into_iter().find_map(|(unit, secs)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * secs));
    secs.and_then(|secs| Duration::try_from_secs_f64(secs).ok())
        .ok_or("write a time such as 20s, 500ms or 2m")
}
