//! `touchline bench render`: draws frames off screen, and waits for each.

use std::io::Write;
use std::time::Instant;

use anyhow::{Context, Result};
use cpu_time::ProcessTime;
use serde::Serialize;
use touchline_app::Headless;
use touchline_model::{TimeSpec, Timeline};
use touchline_render::bench::Baseline;
use touchline_render::{Offscreen, Step};

use crate::source::SourceArgs;
use crate::view::ViewArgs;

const FRAME_MILLIS: f64 = 1000.0 / 30.0;
/// Drawn first and not counted: they compile shaders and build the stadium.
const WARM_UP_FRAMES: u32 = 3;
/// The most frames that are drawn again, a pass at a time.
const PROFILED_FRAMES: u32 = 30;

#[derive(clap::Args)]
pub struct Args {
    /// How many frames to draw, 1/30 s of play apart
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,

    /// Where in the match to start [default: a quarter of the way in]
    #[arg(long, value_name = "T")]
    at: Option<TimeSpec>,

    /// Also draw the baseline scene, frame for frame, and give the cost as a multiple of it
    #[arg(long)]
    baseline: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    view: ViewArgs,
}

#[derive(Serialize)]
struct Report {
    adapter: String,
    size: [u32; 2],
    quality: &'static str,
    camera: &'static str,
    frames: u32,
    /// The scene, the graphics, and drawing both.
    frame: Cost,
    scene_update: Cost,
    /// The most in any frame.
    draw_calls: u32,
    /// Of the 3D picture, each submitted and waited for by itself.
    passes: Vec<PassCost>,
    baseline: Option<Cost>,
    /// By CPU time on a software adapter, and by wall time on a real one.
    times_baseline: Option<f64>,
}

#[derive(Serialize)]
struct PassCost {
    name: &'static str,
    #[serde(flatten)]
    cost: Cost,
}

/// Per frame.
#[derive(Clone, Copy, Serialize)]
struct Cost {
    /// The mean, over all threads.
    cpu_ms: f64,
    median_ms: f64,
    p95_ms: f64,
}

#[derive(Default)]
struct Samples {
    cpu_ms: f64,
    wall_ms: Vec<f64>,
}

struct Stopwatch(Instant, ProcessTime);

impl Stopwatch {
    fn start() -> Self {
        Self(Instant::now(), ProcessTime::now())
    }
}

impl Samples {
    fn add(&mut self, since: &Stopwatch) {
        self.cpu_ms += since.1.elapsed().as_secs_f64() * 1000.0;
        self.wall_ms.push(since.0.elapsed().as_secs_f64() * 1000.0);
    }

    /// `None` without samples.
    fn cost(mut self) -> Option<Cost> {
        self.wall_ms.sort_by(f64::total_cmp);
        let count = self.wall_ms.len();
        let percentile = |percent: usize| self.wall_ms.get(count * percent / 100).copied();
        Some(Cost { cpu_ms: self.cpu_ms / count as f64, median_ms: percentile(50)?, p95_ms: percentile(95)? })
    }
}

pub fn run(args: Args) -> Result<()> {
    let timeline = args.source.load()?;
    let (first, last) = timeline.frame_span().context("the match has no frames to draw")?;
    let start = args.at.map_or(Ok(first + (last - first) / 4), |at| at.resolve(&timeline))?;
    // A run longer than the match goes round again.
    let span = (last - first) as f64 + FRAME_MILLIS;
    let time = |frame: u32| {
        first as f64 + ((start - first) as f64 + f64::from(frame) * FRAME_MILLIS).rem_euclid(span)
    };

    let mut headless = args.view.headless(&args.source, &timeline)?;
    let report = measure(&mut headless, &timeline, &args, time)?;
    let text = if args.json { serde_json::to_string_pretty(&report)? } else { describe(&report) };
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

fn measure(
    headless: &mut Headless,
    timeline: &Timeline,
    args: &Args,
    time: impl Fn(u32) -> f64,
) -> Result<Report> {
    let (gpu, size) = (headless.compositor.gpu.clone(), headless.size());
    let baseline = args.baseline.then(|| Baseline::new(&gpu, size)).transpose()?;
    // A twin, so that the scene can be timed apart from the graphics without warming their caches.
    let mut twin = headless.presentation().clone_for_export();
    let [mut frames, mut updates, mut baselines]: [Samples; 3] = Default::default();
    let mut draw_calls = 0;
    for frame in 0..WARM_UP_FRAMES + args.frames {
        if frame == WARM_UP_FRAMES {
            [frames, updates, baselines] = Default::default();
        }
        let (watch, mut encoder) = (Stopwatch::start(), gpu.encoder());
        headless.update(timeline, time(frame));
        draw_calls = draw_calls.max(headless.draw(&mut encoder).draw_calls);
        gpu.submit_and_wait(encoder)?;
        frames.add(&watch);

        let watch = Stopwatch::start();
        std::hint::black_box(twin.scene(timeline, time(frame), size.x as f32 / size.y as f32, 1.0));
        updates.add(&watch);

        if let Some(baseline) = &baseline {
            let (watch, mut encoder) = (Stopwatch::start(), gpu.encoder());
            baseline.render(&mut encoder);
            gpu.submit_and_wait(encoder)?;
            baselines.add(&watch);
        }
    }
    let passes = profile(headless, timeline, args.frames, time)?;
    // Reading back reports any error that the GPU met on the way.
    headless.read(gpu.encoder())?;

    let (frame, scene_update) = frames.cost().zip(updates.cost()).context("no frame was drawn")?;
    let baseline = baselines.cost();
    let millis = |cost: Cost| if gpu.is_software() { cost.cpu_ms } else { cost.median_ms };
    Ok(Report {
        adapter: gpu.describe(),
        size: size.into(),
        quality: headless.compositor.renderer.settings.quality.name(),
        camera: headless.presentation().stage.choice().name(),
        frames: args.frames,
        frame,
        scene_update,
        draw_calls,
        passes,
        baseline,
        times_baseline: baseline.map(|baseline| millis(frame) / millis(baseline)),
    })
}

fn profile(
    headless: &mut Headless,
    timeline: &Timeline,
    frames: u32,
    time: impl Fn(u32) -> f64,
) -> Result<Vec<PassCost>> {
    let (gpu, size) = (headless.compositor.gpu.clone(), headless.size());
    let target = Offscreen::new(&gpu, size)?;
    let mut steps = Step::ALL.map(|_| Samples::default());
    let mut outcome = Ok(());
    for frame in (0..frames).step_by(frames.div_ceil(PROFILED_FRAMES) as usize) {
        let scene = headless.update(timeline, time(WARM_UP_FRAMES + frame)).clone();
        if scene.board_opacity >= 1.0 {
            continue;
        }
        let (renderer, mut watch) = (&mut headless.compositor.renderer, Stopwatch::start());
        renderer.render_in_steps(
            &gpu,
            &mut gpu.encoder(),
            &scene,
            target.view(),
            size,
            &mut |step, encoder| {
                if outcome.is_ok() {
                    outcome = gpu.submit_and_wait(std::mem::replace(encoder, gpu.encoder()));
                }
                steps[step as usize].add(&std::mem::replace(&mut watch, Stopwatch::start()));
            },
        );
    }
    outcome?;
    let pass = |(step, samples): (Step, Samples)| Some(PassCost { name: step.name(), cost: samples.cost()? });
    Ok(Step::ALL.into_iter().zip(steps).filter_map(pass).collect())
}

fn describe(report: &Report) -> String {
    let Report { adapter, size: [width, height], quality, camera, frames, .. } = report;
    let row = |name: &str, cost: Cost| {
        format!("{name:<14}{:>9.2}{:>9.2}{:>9.2}", cost.cpu_ms, cost.median_ms, cost.p95_ms)
    };
    let mut lines = vec![
        format!("{frames} frames of {width}x{height}, {camera} camera, {quality} quality, on {adapter}"),
        format!("{:<14}{:>9}{:>9}{:>9}", "ms a frame", "CPU", "median", "95%"),
        row("frame", report.frame),
        row("  scene update", report.scene_update),
    ];
    lines.extend(report.passes.iter().map(|pass| row(&format!("  {}", pass.name), pass.cost)));
    lines.extend(report.baseline.map(|cost| row("baseline", cost)));
    lines.push(format!("{} draw calls", report.draw_calls));
    lines.extend(report.times_baseline.map(|ratio| format!("{ratio:.2} times the baseline")));
    lines.join("\n")
}
