use std::hint::black_box;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cpu_time::ProcessTime;
use serde::Serialize;
use touchline_model::Timeline;
use touchline_scene::Stage;

use crate::source::SourceArgs;

const SEEKS: usize = 300;
const PLAYED_FRAMES: u32 = 1200;
const ASPECT: f32 = 16.0 / 9.0;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Figures {
    frames: usize,
    load_secs: f64,
    load_cpu_secs: f64,
    /// `gzip -dc` on the same file, if it is gzipped.
    gzip_secs: Option<f64>,
    peak_memory_mb: Option<f64>,
    timeline_mb: f64,
    seek_median_ms: f64,
    seek_p99_ms: f64,
    play_ms: f64,
}

pub fn run(args: Args) -> Result<()> {
    let (started, cpu_before) = (Instant::now(), ProcessTime::now());
    let timeline = args.source.load()?;
    let (load_secs, cpu) = (started.elapsed().as_secs_f64(), cpu_before.elapsed());
    let peak_memory_mb = peak_memory_mb();
    let (first, last) = timeline.frame_span().context("the match has no frames to seek in")?;

    // Steps of the golden ratio land all over the match, each far from the last.
    let mut stage = Stage::default();
    let places =
        (0..SEEKS).map(|seek| first as f64 + (last - first) as f64 * (seek as f64 * 0.618_034).fract());
    let mut seeks: Vec<_> = places.map(|t| scene_ms(&mut stage, &timeline, t)).collect();
    seeks.sort_by(f64::total_cmp);
    let played =
        (0..PLAYED_FRAMES).map(|frame| (first + last) as f64 / 2.0 + f64::from(frame) * 1000.0 / 60.0);
    let play_ms = played.map(|t| scene_ms(&mut stage, &timeline, t)).sum::<f64>() / f64::from(PLAYED_FRAMES);

    let figures = Figures {
        frames: timeline.frame_count(),
        load_secs,
        load_cpu_secs: cpu.as_secs_f64(),
        gzip_secs: gzip_time(&args.source.sources[0]).map(|time| time.as_secs_f64()),
        peak_memory_mb,
        timeline_mb: timeline.stored_bytes() as f64 / 1e6,
        seek_median_ms: seeks[SEEKS / 2],
        seek_p99_ms: seeks[SEEKS * 99 / 100],
        play_ms,
    };
    let text = if args.json { serde_json::to_string(&figures)? } else { table(&figures) };
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

fn scene_ms(stage: &mut Stage, timeline: &Timeline, t: f64) -> f64 {
    let started = ProcessTime::now();
    black_box(stage.scene(timeline, t, ASPECT, 0.0));
    started.elapsed().as_secs_f64() * 1000.0
}

fn peak_memory_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn gzip_time(path: &str) -> Option<Duration> {
    let file = std::fs::File::open(path).ok()?;
    let started = Instant::now();
    let status =
        Command::new("gzip").arg("-dc").stdin(file).stdout(Stdio::null()).stderr(Stdio::null()).status();
    status.ok()?.success().then(|| started.elapsed())
}

fn table(figures: &Figures) -> String {
    let Figures {
        frames, load_secs, load_cpu_secs, timeline_mb, seek_median_ms, seek_p99_ms, play_ms, ..
    } = figures;
    let gzip = figures
        .gzip_secs
        .map(|secs| format!("gzip -dc {secs:.2} s; loading takes {:.2} times as long\n", load_secs / secs));
    let peak = figures.peak_memory_mb.map(|peak| format!(", {peak:.0} MB at the peak")).unwrap_or_default();
    format!(
        "load     {frames} frames in {load_secs:.2} s, {load_cpu_secs:.2} s of CPU\n{}\
         memory   {timeline_mb:.0} MB in the Timeline{peak}\n\
         seek     {seek_median_ms:.2} ms median, {seek_p99_ms:.2} ms p99, to a finished scene\n\
         play     {play_ms:.3} ms a scene at 60 fps",
        gzip.unwrap_or_default()
    )
}
