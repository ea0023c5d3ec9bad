use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use glam::Vec2;
use touchline_analysis::{
    Filter, FullMomentReport, FullReport, MomentReport, Passage, Possession, Settings, is_reconstruction,
};
use touchline_model::{TimeSpec, Timeline};

use crate::output::{cannot_write, extension_of, is_dash, refuse_input};
use crate::report::Misuse;
use crate::source::SourceArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Measure the teams at this moment, in place of totals: 754.2s, 67:30, 45+2:10 or goal:2
    #[arg(long, value_name = "T", conflicts_with_all = ["from", "to", "live", "possession"])]
    at: Option<TimeSpec>,

    /// Add home's pitch control at this point, in metres from the centre spot
    #[arg(long, value_name = "X,Y", requires = "at", allow_hyphen_values = true, value_parser = parse_point)]
    control_at: Option<Vec2>,

    /// Count from this time
    #[arg(long, value_name = "T")]
    from: Option<TimeSpec>,

    /// Count up to this time
    #[arg(long, value_name = "T")]
    to: Option<TimeSpec>,

    /// Count only while the ball is in play
    #[arg(long)]
    live: bool,

    /// Count only while a player's own team is in, or out of, possession
    #[arg(long, value_parser = ["in", "out"])]
    possession: Option<String>,

    /// Print JSON
    #[arg(long, conflicts_with = "csv")]
    json: bool,

    /// Print CSV, for a spreadsheet
    #[arg(long)]
    csv: bool,

    /// FILE.html for a one-page match report, or FILE.csv, .json or .txt
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Definitions")]
    definitions: Definitions,
}

#[derive(clap::Args)]
struct Definitions {
    /// The window over which speed is smoothed, such as 0.5s [default: 0.28s]
    #[arg(long, value_name = "SECONDS", value_parser = parse_secs)]
    smoothing: Option<f32>,

    /// The speeds in m/s at which jog, run, high speed and sprint begin [default: 2,4,5.5,7]
    #[arg(long, value_name = "A,B,C,D", value_parser = parse_zones)]
    zones: Option<[f32; 4]>,

    /// How long sprinting speed must be held to count as a sprint [default: 1s]
    #[arg(long, value_name = "SECONDS", value_parser = parse_secs)]
    sprint_hold: Option<f32>,

    /// Line height is the mean of this many of the deepest outfield players [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=10))]
    line_players: Option<u8>,

    /// The defenders' advantage in pitch control; Spearman's paper has 1.72 [default: 1]
    #[arg(long, value_parser = parse_kappa)]
    kappa: Option<f32>,

    /// Let attackers who stand offside have a share of pitch control
    #[arg(long)]
    count_offside: bool,
}

impl Definitions {
    fn settings(&self) -> Settings {
        let usual = Settings::default();
        Settings {
            smoothing_secs: self.smoothing.unwrap_or(usual.smoothing_secs),
            zone_speeds: self.zones.unwrap_or(usual.zone_speeds),
            sprint_secs: self.sprint_hold.unwrap_or(usual.sprint_secs),
            line_players: self.line_players.map_or(usual.line_players, usize::from),
            defender_advantage: self.kappa.unwrap_or(usual.defender_advantage),
            count_offside: self.count_offside,
            ..usual
        }
    }
}

pub fn run(mut args: Args) -> Result<()> {
    let (path, mut is_page) = (args.output.take().filter(|path| !is_dash(path)), false);
    if let Some(path) = &path {
        match &*extension_of(path) {
            "html" | "htm" if args.at.is_none() && !args.json && !args.csv => is_page = true,
            "html" | "htm" => {
                bail!(Misuse("a report covers a range, and takes no --at, --json or --csv".to_owned()))
            }
            _ if args.json || args.csv => {}
            "json" => args.json = true,
            "csv" => args.csv = true,
            "txt" => {}
            _ => bail!(Misuse(format!("end the name {} with .html, .csv, .json or .txt", path.display()))),
        }
        refuse_input(path, &args.source.sources)?;
        touchline_files::Draft::create(path).with_context(|| cannot_write(path))?;
    }
    let text = match args.at {
        Some(at) => moment(&args, at)?,
        None => totals(&args, is_page)?,
    };
    match path {
        Some(path) => touchline_files::replace(&path, text.as_bytes()).with_context(|| cannot_write(&path)),
        None => Ok(std::io::stdout().write_all(text.as_bytes())?),
    }
}

fn load(args: &Args, until: Option<TimeSpec>) -> Result<Timeline> {
    let timeline = args.source.load_until(until)?;
    if is_reconstruction(&timeline) {
        tracing::warn!(
            "this match is reconstructed from events, so distances, speeds and shapes are not measured"
        );
    }
    Ok(timeline)
}

fn moment(args: &Args, at: TimeSpec) -> Result<String> {
    let timeline = load(args, Some(at))?;
    let report =
        MomentReport::at(&timeline, at.resolve(&timeline)?, args.control_at, &args.definitions.settings())
            .with_context(|| {
                format!("there is no tracking at {at}, which falls in a gap; give a time in play")
            })?;
    formatted(args, &FullMomentReport::new(&timeline, report), FullMomentReport::to_csv)
}

fn totals(args: &Args, is_page: bool) -> Result<String> {
    let timeline = load(args, args.to)?;
    let (first, last) = timeline.span().unwrap_or_default();
    let from = args.from.map_or(Ok(first), |from| from.resolve(&timeline))?;
    let to = args.to.map_or(Ok(last), |to| to.resolve(&timeline))?;
    ensure!(from <= to, Misuse("--to is before --from; give the earlier time first".to_owned()));
    let possession = match args.possession.as_deref() {
        Some("in") => Possession::In,
        Some(_) => Possession::Out,
        None => Possession::Any,
    };
    let filter = Filter { live_only: args.live, possession };
    let report =
        FullReport::of(&timeline, &Passage::new(&timeline, from, to), filter, &args.definitions.settings());
    if is_page {
        Ok(report.to_html(&timeline))
    } else {
        formatted(args, &report, |report| report.to_csv(b','))
    }
}

fn formatted<R: serde::Serialize + ToString>(
    args: &Args,
    report: &R,
    to_csv: fn(&R) -> String,
) -> Result<String> {
    Ok(match (args.json, args.csv) {
        (true, _) => serde_json::to_string_pretty(report)? + "\n",
        (_, true) => to_csv(report),
        _ => report.to_string(),
    })
}

fn numbers<const N: usize>(text: &str) -> Option<[f32; N]> {
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f32| number.abs() < 1e4);
    text.split(',').map(number).collect::<Option<Vec<f32>>>()?.try_into().ok()
}

fn parse_point(text: &str) -> Result<Vec2, &'static str> {
    numbers(text).map(Vec2::from).ok_or("give two numbers in metres, such as 30,-15")
}

fn parse_zones(text: &str) -> Result<[f32; 4], &'static str> {
    let speeds = numbers(text).filter(|speeds| speeds[0] > 0.0 && speeds.is_sorted());
    speeds.ok_or("give four rising speeds in m/s, such as 2,4,5.5,7")
}

fn parse_secs(text: &str) -> Result<f32, &'static str> {
    let with_unit = || match text.parse() {
        Ok(TimeSpec::Stream(millis)) => Some(millis as f32 / 1000.0),
        _ => None,
    };
    let secs = text.parse().ok().or_else(with_unit);
    secs.filter(|secs| (0.0..=10.0).contains(secs)).ok_or("give a duration from 0s to 10s, such as 0.5s")
}

fn parse_kappa(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|kappa| (0.5..=3.0).contains(kappa)).ok_or("give a number from 0.5 to 3")
}
