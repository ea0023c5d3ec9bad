mod joints;
mod words;

use std::io::{BufWriter, Write};

use anyhow::{Result, ensure};
use touchline_model::{Millis, TimeSpec, to_json};
use touchline_scene::{Animator, Cast};

use crate::report::Misuse;
use crate::source::SourceArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// The moment: 754.2s, 754200ms, 67:30, 45+2:10 or goal:2
    #[arg(long, value_name = "T")]
    at: TimeSpec,

    /// Go on to this time
    #[arg(long, value_name = "T")]
    to: Option<TimeSpec>,

    /// The time between samples, such as 20ms or 1s [default: 20ms with --json, else 1s]
    #[arg(long, requires = "to", value_parser = parse_step)]
    step: Option<Millis>,

    /// Print one `state` message a line, in metres, with the score
    #[arg(long)]
    json: bool,

    /// Give each person his `joints`, as they are drawn
    #[arg(long, requires = "json")]
    joints: bool,
}

pub fn run(args: Args) -> Result<()> {
    let timeline = args.source.load_until(Some(args.to.unwrap_or(args.at)))?;
    let from = args.at.resolve(&timeline)?;
    let to = args.to.map_or(Ok(from), |to| to.resolve(&timeline))?;
    ensure!(to >= from, Misuse("--to is before --at; give the earlier time first".to_owned()));
    let step = args.step.unwrap_or(if args.json { 20 } else { 1000 });

    let mut posing = args.joints.then(|| (Animator::default(), Cast::of(&timeline)));
    let mut out = BufWriter::new(std::io::stdout().lock());
    for sample in (from..=to).step_by(step as usize).filter_map(|t| timeline.sample(t as f64)) {
        if args.json {
            let mut state = timeline.to_state(&sample);
            state.extra.insert("score".to_owned(), timeline.score_at(sample.t).into());
            if let Some((animator, cast)) = &mut posing {
                joints::add(&mut state, &timeline, &animator.animate(&timeline, cast, sample.t).0);
            }
            writeln!(out, "{}", to_json(&state.into()))?;
        } else {
            writeln!(out, "{}\n{}", words::sentences(&timeline, &sample), words::map(&timeline, &sample))?;
        }
    }
    Ok(out.flush()?)
}

fn parse_step(text: &str) -> Result<Millis, &'static str> {
    match text.parse() {
        Ok(TimeSpec::Stream(step @ 1..)) => Ok(step),
        _ => Err("give a duration of 1ms or more, such as 20ms or 0.5s"),
    }
}
