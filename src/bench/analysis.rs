use std::hint::black_box;
use std::io::Write;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use touchline_analysis::{
    Filter, Finder, MomentKind, Passage, PitchControl, Report, Settings, Situation, Snapshot, Thresholds,
};

use crate::source::SourceArgs;

const MOMENTS: i64 = 500;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (timeline, settings) = (args.source.load()?, Settings::default());
    let (first, last) = timeline.frame_span().unwrap_or_default();
    // Each on a copy, so that neither gains from what the other has worked out.
    let (fresh, started) = (timeline.clone(), ThreadTime::now());
    let finder = Finder::new(&fresh, &Thresholds::default(), &settings);
    let moments: usize = MomentKind::all().map(|kind| finder.find(&kind).len()).sum();
    let moments_secs = started.elapsed().as_secs_f64();
    let (fresh, started) = (timeline.clone(), ThreadTime::now());
    let situation = (first.midpoint(last)..last).step_by(1000).find_map(|t| Situation::at(&fresh, t));
    black_box(situation.map(|situation| situation.find_like(&fresh, 10, |t, _| !situation.is_same_play(t))));
    let like_secs = started.elapsed().as_secs_f64();

    let time_control = |moment| {
        let started = ThreadTime::now();
        let snapshot =
            Snapshot::at(&timeline, (first + (last - first) * moment / MOMENTS) as f64, &settings)?;
        black_box(PitchControl::new(&snapshot, &settings).grid(PitchControl::POINTS));
        Some(started.elapsed().as_secs_f64() * 1000.0)
    };
    let mut control_ms: Vec<f64> = (0..MOMENTS).filter_map(time_control).collect();
    ensure!(!control_ms.is_empty(), "the match has no frames to measure");
    control_ms.sort_by(f64::total_cmp);
    let [median, p99] = [50, 99].map(|percent| control_ms[control_ms.len() * percent / 100]);

    let started = ThreadTime::now();
    black_box(Report::of(&timeline, &Passage::whole(&timeline), Filter::default(), &settings));
    let (secs, frames) = (started.elapsed().as_secs_f64(), timeline.frame_count());

    let [columns, rows] = PitchControl::POINTS.to_array();
    Ok(writeln!(
        std::io::stdout(),
        "control     {median:.2} ms of CPU median, {p99:.2} ms p99, on a {columns} x {rows} grid\n\
         statistics  {secs:.3} s of CPU for {frames} frames\n\
         moments     {moments_secs:.3} s of CPU for {moments} of every kind\n\
         like        {like_secs:.3} s of CPU for the best ten"
    )?)
}
