use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;
use touchline_model::{Millis, Side, TimeSpec, Timeline, printable};

use crate::report;
use crate::source::SourceArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary<'a> {
    match_id: &'a str,
    teams: [&'a str; 2],
    frames: usize,
    first_t: Option<Millis>,
    last_t: Option<Millis>,
    score: [u32; 2],
    shootout: Option<[u32; 2]>,
    events: BTreeMap<&'static str, usize>,
    warnings: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let (timeline, warnings) = args.source.load_quietly(None)?;
    report::warnings(&warnings);
    let mut events = BTreeMap::new();
    for event in timeline.events() {
        *events.entry(event.kind.type_name()).or_default() += 1;
    }
    let summary = Summary {
        match_id: &timeline.init().match_id,
        teams: Side::BOTH.map(|side| timeline.init().team(side).name.as_str()),
        frames: timeline.frame_count(),
        first_t: timeline.frame_span().map(|(first, _)| first),
        last_t: timeline.frame_span().map(|(_, last)| last),
        score: timeline.score_at(f64::INFINITY),
        shootout: timeline.shootout_at(f64::INFINITY).map(|shootout| shootout.score),
        events,
        warnings: warnings.iter().map(ToString::to_string).collect(),
    };
    let mut out = io::stdout().lock();
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&summary)?)?;
    } else {
        write_text(&mut out, &summary, &timeline)?;
    }
    Ok(())
}

fn write_text(out: &mut impl Write, summary: &Summary<'_>, timeline: &Timeline) -> io::Result<()> {
    let init = timeline.init();
    let ([home, away], [home_goals, away_goals]) = (summary.teams.map(printable), summary.score);
    let penalties = summary.shootout.map(|[home, away]| format!(" ({home}-{away} on penalties)"));
    writeln!(out, "{home} {home_goals}-{away_goals} {away}{}", penalties.unwrap_or_default())?;

    let mut row = |label: &str, value: &str| writeln!(out, "  {label:<12}{}", printable(value));
    row("match", summary.match_id)?;
    for (label, value) in
        [("competition", &init.competition), ("venue", &init.venue), ("producer", &init.producer)]
    {
        value.as_deref().map_or(Ok(()), |value| row(label, value))?;
    }
    let size = timeline.field_size();
    row("field", &format!("{:.1} x {:.1} m", size.x, size.y))?;
    let span = timeline.frame_span().filter(|(first, last)| last > first).map(|(first, last)| {
        let rate = (summary.frames - 1) as f64 * 1000.0 / (last - first) as f64;
        let [from, to] =
            [first, last].map(|t| format!("{} ({})", TimeSpec::Stream(t), timeline.clock_at(t as f64)));
        format!(", {rate:.1} a second, from {from} to {to}")
    });
    row("frames", &format!("{}{}", summary.frames, span.unwrap_or_default()))?;
    for (index, goal) in timeline.goals().enumerate() {
        let scorer = goal.scorer.map_or("unknown", |ix| &timeline.person(ix).player.name);
        let minute = timeline.clock_at(goal.t as f64).minute_label();
        let own = if goal.own_goal { ", own goal" } else { "" };
        row(
            &format!("goal:{}", index + 1),
            &format!("{minute} {scorer} ({}{own})", init.team(goal.side).name),
        )?;
    }
    let counts: Vec<_> = summary
        .events
        .iter()
        .map(|(name, count)| format!("{count} {}", name.trim_start_matches("event.")))
        .collect();
    row("events", &if counts.is_empty() { "none".to_owned() } else { counts.join(", ") })
}
