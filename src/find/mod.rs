//! `touchline find`: moments of one kind, or situations like a given one, in one match or many.

mod like;
mod names;
mod results;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use touchline_analysis::{
    Ending, Finder, MomentKind, Query, Settings, Threshold, Thresholds, VideoOffsets, Zone, event_kinds,
    match_name,
};
use touchline_model::{TimeSpec, Timeline, printable};

use crate::matches::{each_match, lasting};
use crate::names::one_of;
use crate::report::{self, Misuse};
use crate::source::SourceArgs;
use names::Sought;
#[cfg(feature = "viewer")]
pub use results::warn_of_offsets;
use results::{Found, Results};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "KIND", help = kinds_help())]
    kind: String,

    #[command(flatten)]
    source: SourceArgs,

    /// Only this team's: home, away, its id, or its name or a word of it
    #[arg(long, value_name = "TEAM")]
    team: Option<String>,

    /// Only those with this player: his id, or his name or a word of it
    #[arg(long, value_name = "ID")]
    player: Option<String>,

    /// Only in this part of the pitch, as the team sees it
    #[arg(long, value_parser = one_of(Zone::ALL, Zone::name))]
    zone: Option<Zone>,

    /// Only those that end so
    #[arg(long, value_parser = one_of(Ending::ALL, Ending::name))]
    outcome: Option<Ending>,

    /// Only from this time
    #[arg(long, value_name = "T")]
    from: Option<TimeSpec>,

    /// Only up to this time
    #[arg(long, value_name = "T")]
    to: Option<TimeSpec>,

    /// For like: the situation, in the first source
    #[arg(long, value_name = "T")]
    at: Option<TimeSpec>,

    /// The most results [default: 10 for like, and otherwise all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,

    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',', value_parser = parse_threshold, help = thresholds_help())]
    set: Vec<(Threshold, f32)>,

    /// Print a JSON object a line
    #[arg(long, conflicts_with = "csv")]
    json: bool,

    /// Print CSV
    #[arg(long)]
    csv: bool,

    /// FILE.json for a playlist, .xml for Sportscode, .html for pictures, or .csv, .ndjson or .txt
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// For Sportscode XML, when each half kicks off in the video, such as 1:05,62:30.5
    #[arg(long, value_name = "T1,T2", allow_hyphen_values = true)]
    video_offset: Option<VideoOffsets>,
}

pub fn run(args: Args) -> Result<()> {
    let mut results = Results::open(&args)?;
    let mut filters = Filters::default();
    let all_read = match args.kind.eq_ignore_ascii_case("like") {
        true => like::find(&args, &mut filters, &mut results)?,
        false => find(&args, &mut filters, &mut results)?,
    };
    if let Some(team) = args.team.as_ref().filter(|_| !filters.team.was_found) {
        bail!(
            "no team is called {:?}; give home, away, or one of {}",
            printable(team),
            filters.teams.join(", ")
        );
    }
    if let Some(player) = args.player.as_ref().filter(|_| !filters.player.was_found) {
        bail!("no player has the id or name {:?}; `touchline stats --csv` lists them", printable(player));
    }
    results.finish()?;
    all_read
}

fn find(args: &Args, filters: &mut Filters, results: &mut Results) -> Result<Result<()>> {
    let (kind, mut thresholds) = (MomentKind::named(&args.kind), Thresholds::default());
    let is_all = kind.name() == "all";
    ensure!(args.at.is_none(), Misuse("--at is for `find like`; give --from and --to".to_owned()));
    if let Some(outcome) = args.outcome.filter(|outcome| !is_all && !kind.endings().contains(outcome)) {
        let own: Vec<_> = kind.endings().iter().map(|ending| ending.name()).collect();
        bail!(Misuse(format!("no {kind} ends in {}; its outcomes are {}", outcome.name(), own.join(", "))));
    }
    args.set.iter().for_each(|&(which, value)| thresholds[which] = value);
    let (mut offered, mut room) =
        (Vec::from_iter(MomentKind::all()), args.limit.map_or(usize::MAX, |most| most as usize));
    let all_read = each_match(&args.source, |timeline, sources, is_only| {
        let events = event_kinds(timeline);
        offered.extend(Vec::from_iter(events.iter().filter(|kind| !offered.contains(kind)).cloned()));
        let Some(query) = filters.query(args, timeline, is_only)? else { return Ok(()) };
        let kinds = if is_all { MomentKind::all().chain(events).collect() } else { vec![kind.clone()] };
        let finder = Finder::new(timeline, &thresholds, &Settings::default());
        let mut moments: Vec<_> = kinds.iter().flat_map(|kind| finder.find(kind)).collect();
        moments.retain(|moment| query.admits(moment, timeline.pitch()));
        moments.sort_by_key(|moment| moment.t);
        moments.truncate(room);
        room -= moments.len();
        let sources = lasting(sources, &args.source.flags)?;
        let found = moments
            .iter()
            .map(|moment| Found::of_moment(timeline, &sources, moment, results.wants_pictures()));
        results.add(found.collect(), Some((timeline, is_only)))
    })?;
    let is_usual = ["tackle", "foul", "save", "offside"].contains(&kind.name());
    if !is_all && !is_usual && !offered.contains(&kind) {
        let names: Vec<_> = offered.iter().map(MomentKind::name).collect();
        let kind = printable(kind.name());
        bail!(Misuse(format!(
            "{kind:?} is not a kind of moment, nor an event here; there are {}",
            names.join(", ")
        )));
    }
    Ok(all_read)
}

/// Reads the filters against each match in turn, and remembers whether any match had the team and the player.
#[derive(Default)]
struct Filters {
    team: Sought,
    player: Sought,
    teams: Vec<String>,
}

impl Filters {
    /// `None` for a match in which nothing can pass them.
    fn query(&mut self, args: &Args, timeline: &Timeline, is_only: bool) -> Result<Option<Query>> {
        let mut query = Query::default();
        (query.zone, query.ending) = (args.zone, args.outcome);
        query.side = args.team.as_deref().map_or(Ok(None), |word| self.team.side(timeline, word))?;
        query.player = args.player.as_deref().map_or(Ok(None), |word| self.player.person(timeline, word))?;
        if self.teams.len() < 8 {
            self.teams.extend(timeline.init().teams.iter().map(|team| printable(&team.name).into_owned()));
        }
        let resolve = |time: Option<TimeSpec>| time.map(|time| time.resolve(timeline)).transpose();
        match resolve(args.from).and_then(|from| Ok((from, resolve(args.to)?))) {
            Ok(range) => (query.from, query.to) = range,
            Err(error) if is_only => return Err(error.into()),
            Err(error) => {
                report::line(format_args!("warning: skipped {}: {error}", match_name(timeline)));
                return Ok(None);
            }
        }
        let is_in_order = query.from.zip(query.to).is_none_or(|(from, to)| from <= to);
        ensure!(is_in_order, Misuse("--to is before --from; give the earlier time first".to_owned()));
        let is_here =
            args.team.is_some() == query.side.is_some() && args.player.is_some() == query.player.is_some();
        Ok(is_here.then_some(query))
    }
}

fn kinds_help() -> String {
    let names: Vec<_> = MomentKind::all().map(|kind| kind.name().to_owned()).collect();
    format!("{}; an event such as tackle or a provider's recovery; all; or like", names.join(", "))
}

fn thresholds_help() -> String {
    let usual = |which: Threshold| format!("{}={}", which.name(), Thresholds::default()[which]);
    format!("Change a definition, in metres and seconds [default: {}]", Threshold::ALL.map(usual).join(", "))
}

fn parse_threshold(text: &str) -> Result<(Threshold, f32), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    let which = Threshold::ALL.into_iter().find(|which| which.name() == name.trim());
    let which =
        which.ok_or_else(|| format!("the names are {}", Threshold::ALL.map(Threshold::name).join(", ")))?;
    let value = value
        .trim_end_matches(which.unit())
        .trim()
        .parse()
        .ok()
        .filter(|value| which.range().contains(value));
    let (least, most) = which.range().into_inner();
    Ok((which, value.ok_or_else(|| format!("give {name} a value from {least} to {most}"))?))
}
