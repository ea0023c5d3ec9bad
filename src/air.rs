//! `touchline air`: live video.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use touchline_app::{AirOptions, Aired, Ending, Launch, Target};
use touchline_model::TimeSpec;

use crate::channel::Channel;
use crate::clip::parse_fps;
use crate::interrupt;
use crate::report::{self, Misuse};
use crate::source::SourceArgs;
use crate::view::ViewArgs;
use crate::watch::{open_commands, opener, parse_duration};

#[derive(clap::Args)]
pub struct Args {
    /// rtmp(s)://SERVER/APP/KEY, srt://SERVER:PORT, FOLDER/index.m3u8 for HLS, or - for MPEG-TS on standard output
    // Parsed later, since clap would quote a mistyped one, key and all.
    #[arg(short, long, value_name = "TARGET", env = "TOUCHLINE_AIR_TARGET", hide_env_values = true)]
    output: String,

    /// Where to start
    #[arg(long, value_name = "T")]
    at: Option<TimeSpec>,

    /// Frames a second
    #[arg(long, default_value_t = 30.0, value_parser = parse_fps)]
    fps: f64,

    /// The picture's bits a second, such as 4500k or 6M [default: 4.5M at 1280x720 and 30 fps]
    #[arg(long, value_name = "RATE", value_parser = parse_bit_rate)]
    bitrate: Option<u32>,

    /// ffmpeg's encoder [default: the first that works]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(AirOptions::encoder_names()))]
    encoder: Option<String>,

    /// Send silence
    #[arg(long)]
    mute: bool,

    /// End the programme after this long, such as 20s or 2h [default: with the match]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    exit_after: Option<Duration>,

    /// Take commands as lines of JSON, from a file or -
    #[arg(long, value_name = "FILE")]
    commands: Option<PathBuf>,

    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    view: ViewArgs,
}

pub fn run(args: Args) -> Result<()> {
    let target: Target = args.output.parse().map_err(Misuse)?;
    let SourceArgs { sources, flags } = args.source;
    ensure!(
        !sources.iter().any(|source| source.contains("://") && source.parse::<Target>().is_ok()),
        Misuse("an RTMP or SRT address cannot be a SOURCE; give it after -o".to_owned())
    );
    ensure!(
        !(target.is_stdout() && std::io::stdout().is_terminal()),
        Misuse("standard output is a terminal; pipe the video to a player or a file".to_owned())
    );
    let channel = Channel::new(&flags, &args.view, args.view.speaking_commentator()?)?;
    let mut options = AirOptions::new(target);
    (options.fps, options.bits_per_sec, options.encoder) = (args.fps, args.bitrate, args.encoder);
    options.exit_after = args.exit_after;
    options.commands = args.commands.map(|path| open_commands(&path, &sources)).transpose()?;
    options.should_stop = interrupt::was_requested;
    options.say = |line| report::line(line);
    let launch = Launch {
        opener: opener(sources.clone(), flags.clone()),
        sources,
        at: args.at,
        view: args.view.options()?,
        record: None,
        mute: args.mute,
        settings_path: None,
    };
    interrupt::listen();
    let aired = touchline_app::air(launch, options, |player| channel.apply_to_player(player))?;
    if aired.frames > 0 {
        report::line(summary(&aired, args.fps));
    }
    if aired.ending == Ending::Failed {
        // The player has printed why already.
        std::process::exit(1);
    }
    Ok(())
}

fn summary(&Aired { frames, repeated, unsent, lowest_render_scale, .. }: &Aired, fps: f64) -> String {
    format!(
        "Off air after {:.1} s: {frames} frames, {repeated} repeated, {unsent} not sent; lowest render scale \
         {lowest_render_scale:.2}",
        frames as f64 / fps
    )
}

fn parse_bit_rate(text: &str) -> Result<u32, &'static str> {
    let text = text.to_ascii_lowercase();
    let mut units = [("k", 1e3), ("m", 1e6), ("", 1.0)].into_iter();
    let rate = units.find_map(|(unit, bits)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * bits));
    let rate = rate.filter(|rate| (5e4..=2e8).contains(rate));
    rate.map(|rate| rate as u32).ok_or("give a rate from 50k to 200M, with its unit, such as 4500k")
}
