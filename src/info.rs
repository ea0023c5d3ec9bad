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

impl<'a> Summary<'a> {
    fn of(timeline: &'a Timeline, warnings: Vec<String>) -> Self {
        let mut events = BTreeMap::new();
        for event in timeline.events() {
            *events.entry(event.kind.type_name()).or_default() += 1;
        }
        Self {
            match_id: &timeline.init().match_id,
            teams: Side::BOTH.map(|side| timeline.init().team(side).name.as_str()),
            frames: timeline.frame_count(),
            first_t: timeline.frame_span().map(|(first, _)| first),
            last_t: timeline.frame_span().map(|(_, last)| last),
            score: timeline.score_at(f64::INFINITY),
            shootout: timeline.shootout_at(f64::INFINITY).map(|shootout| shootout.score),
            events,
            warnings,
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let (timeline, warnings) = args.source.load_quietly(None)?;
    report::warnings(&warnings);
    let summary = Summary::of(&timeline, warnings.iter().map(ToString::to_string).collect());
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
        let rate = frame_rate(timeline);
        let [from, to] =
            [first, last].map(|t| format!("{} ({})", TimeSpec::Stream(t), timeline.clock_at(t as f64)));
        format!(", {rate:.1} a second, from {from} to {to}")
    });
    row("frames", &format!("{}{}", summary.frames, span.unwrap_or_default()))?;
    let mut number = 0;
    for goal in timeline.all_goals() {
        let scorer = goal.scorer.map_or("unknown", |ix| &timeline.person(ix).player.name);
        let minute = timeline.clock_at(goal.t as f64).minute_label();
        let own = if goal.own_goal { ", own goal" } else { "" };
        number += usize::from(goal.disallowed_at.is_none());
        let label =
            if goal.disallowed_at.is_none() { format!("goal:{number}") } else { "disallowed".to_owned() };
        row(&label, &format!("{minute} {scorer} ({}{own})", init.team(goal.side).name))?;
    }
    let counts: Vec<_> = summary
        .events
        .iter()
        .map(|(name, count)| format!("{count} {}", name.trim_start_matches("event.")))
        .collect();
    row("events", &if counts.is_empty() { "none".to_owned() } else { counts.join(", ") })
}

/// Frames a second while there is tracking, so without the gaps. There must be two frames.
fn frame_rate(timeline: &Timeline) -> f64 {
    let mut steps: Vec<Millis> =
        timeline.frames().filter_map(|frame| Some(frame.next()?.t() - frame.t())).collect();
    let middle = (steps.len() - 1) / 2;
    let usual = *steps.select_nth_unstable(middle).1;
    // Whole milliseconds make 30 Hz steps of 33 and 34, and some producers' clocks jitter.
    steps.retain(|&step| step < 2 * usual);
    steps.len() as f64 * 1000.0 / steps.iter().sum::<Millis>() as f64
}

#[cfg(test)]
mod tests {
    use touchline_model::{Event, EventKind, State, testing};

    use super::*;

    fn text(timeline: &Timeline) -> String {
        let mut out = Vec::new();
        write_text(&mut out, &Summary::of(timeline, Vec::new()), timeline).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn the_rate_is_that_of_the_tracking_between_its_gaps() {
        for (hertz, shown) in [(10, ", 10.0 a second"), (30, ", 30.0 a second")] {
            let times = [0, 2_700_000, 5_400_000]
                .into_iter()
                .flat_map(|start| (0..31).map(move |n| start + n * 1000 / hertz));
            let text = text(&testing::timeline(times.map(|t| State { t, ..State::default() })));
            assert!(text.contains(shown), "{text}");
        }
    }

    #[test]
    fn a_disallowed_goal_has_no_number() {
        let goal = |player: &str| EventKind::Goal {
            player: player.into(),
            team: "H".into(),
            assist: None,
            own_goal: false,
        };
        let kinds = [goal("H9"), EventKind::ScoreChange { home: 0, away: 0 }, goal("H7")];
        let text = text(&testing::timeline(
            (0..).zip(kinds).map(|(minute, kind)| Event::new(minute * 60_000, kind)),
        ));
        assert!(text.contains("disallowed  1' Home 9") && text.contains("goal:1      3' Home 7"), "{text}");
    }
}
