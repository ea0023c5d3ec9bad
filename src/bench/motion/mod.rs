mod skeletons;

use std::io::Write;

use anyhow::{Context, Result};
use cpu_time::ThreadTime;
use touchline_model::{Frame, Message, Millis, State, Timeline};
use touchline_scene::testing::{Slides, trunk_distance};
use touchline_scene::{Action, Animator, Cast, Figure};
use touchline_wire::compact::{Encoder, Version};

use crate::source::SourceArgs;

const FRAME_MS: f64 = 1000.0 / 60.0;
const LIVE_DELAY_MS: f64 = 120.0;
/// Each new frame of a live stream is planned afresh, so less of it is played.
const LIVE_MS: f64 = 40_000.0;
const TOUCHING_METRES: f32 = 0.22;
/// 100 minutes at 25 Hz.
const FRAMES_A_MATCH: f64 = 150_000.0;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Play no more than this many seconds
    #[arg(long, value_name = "N", default_value_t = 360)]
    seconds: u32,
}

#[derive(Default)]
struct Tally {
    slides: Slides,
    cpu_ms: Vec<f32>,
    touching_frames: usize,
    closest: Option<(f32, Millis)>,
}

impl Tally {
    fn pose(&mut self, animator: &mut Animator, timeline: &Timeline, cast: &Cast, t: f64) {
        let started = ThreadTime::now();
        let (figures, _) = animator.animate(timeline, cast, t);
        self.cpu_ms.push(started.elapsed().as_secs_f32() * 1000.0);
        figures.iter().for_each(|figure| self.slides.watch(t as Millis, figure));
        let is_joyful = |figure: &Figure| {
            matches!(figure.action, Some(Action::Celebrate | Action::Cheer | Action::KneeSlide))
        };
        let pairs =
            figures.iter().enumerate().flat_map(|(index, a)| figures[..index].iter().map(move |b| (a, b)));
        let near = pairs.filter(|(a, b)| a.pos.distance(b.pos) < 2.5 && !(is_joyful(a) && is_joyful(b)));
        if let Some(metres) = near.map(|(a, b)| trunk_distance(a, b)).reduce(f32::min) {
            self.touching_frames += usize::from(metres < TOUCHING_METRES);
            self.closest = self.closest.filter(|closest| closest.0 <= metres).or(Some((metres, t as Millis)));
        }
    }

    fn report(mut self, name: &str) -> String {
        let mut slides: Vec<f32> = self.slides.finished.iter().map(|slide| slide.0 * 1000.0).collect();
        let ([median, most, worst], steps) = (percentiles(&mut slides, [50, 99, 100]), slides.len());
        let (frames, [slow]) = (self.cpu_ms.len(), percentiles(&mut self.cpu_ms, [99]));
        let mean = self.cpu_ms.iter().sum::<f32>() / frames as f32;
        let closest =
            self.closest.map(|(metres, t)| format!("; closest {metres:.2} m, at {t}ms")).unwrap_or_default();
        format!(
            "{name}\n  posing  {mean:.3} ms of CPU a frame, p99 {slow:.3} ms\n  \
             feet    slide {median:.1} mm, p99 {most:.1} mm, worst {worst:.1} mm, in {steps} steps\n  \
             trunks  within {TOUCHING_METRES} m in {} of {frames} frames{closest}\n",
            self.touching_frames
        )
    }
}

pub fn run(args: Args) -> Result<()> {
    let whole = args.source.load()?;
    let (first, last) = whole.frame_span().context("the match has no frames to measure")?;
    let (first, last) = (first as f64, last.min(first + Millis::from(args.seconds) * 1000) as f64);
    let times = |until: f64| {
        (0..).map(move |frame| first + f64::from(frame) * FRAME_MS).take_while(move |&t| t <= until)
    };
    let (mut out, cast) = (std::io::stdout(), Cast::of(&whole));

    let (mut tally, mut animator) = (Tally::default(), Animator::default());
    times(last).for_each(|t| tally.pose(&mut animator, &whole, &cast, t));
    write!(out, "{}", tally.report("from a file"))?;

    let (mut tally, mut animator) = (Tally::default(), Animator::default());
    let (mut live, mut arriving) = (Timeline::new(whole.init().clone())?, messages(&whole, last));
    for t in times(last.min(first + LIVE_MS)) {
        while live.frame_span().is_none_or(|(_, newest)| (newest as f64) < t + LIVE_DELAY_MS) {
            let Some(message) = arriving.next() else { break };
            live.push(&message)?;
        }
        tally.pose(&mut animator, &live, &Cast::of(&live), t);
    }
    write!(out, "{}", tally.report("120 ms behind a live edge"))?;

    write!(out, "{}", sizes(&whole, last)?)?;
    if whole.people().iter().any(|person| whole.has_skeletons(person.ix)) {
        let init = whole.init().clone().into();
        write!(
            out,
            "{}",
            skeletons::report(&Timeline::from_messages([init].into_iter().chain(messages(&whole, last)))?)?
        )?;
    }
    Ok(())
}

/// What the frames cost, taken at 25 Hz or as near as they come.
fn sizes(timeline: &Timeline, until: f64) -> Result<String> {
    let mut due = Millis::MIN;
    let is_due = |frame: &Frame<'_>| (frame.t() >= due).then(|| due = frame.t() + 39).is_some();
    let (mut encoder, mut stored) = (Encoder::new(Version::V2), Timeline::new(timeline.init().clone())?);
    let (mut bytes, mut kept) = (0, Vec::new());
    for state in timeline
        .frames_between(f64::NEG_INFINITY, until)
        .filter(is_due)
        .filter_map(|frame| state(timeline, frame))
    {
        bytes += encoder.encode(&state).map_or(0, |encoded| encoded.bytes.len());
        kept.push(Message::from(state));
    }
    // Memory is taken in pages, so a short clip is stored again and again.
    const STORED_FRAMES: usize = 4096;
    for (index, message) in (0..).zip(kept.iter().cycle().take(STORED_FRAMES)) {
        let Message::State(state) = message else { continue };
        stored.push(&State { t: index * 40, ..state.clone() }.into())?;
    }
    let megabytes = stored.stored_bytes() as f64 / STORED_FRAMES as f64 * FRAMES_A_MATCH / 1e6;
    let bytes = bytes as f64 / kept.len() as f64;
    Ok(format!(
        "at 25 Hz:    {bytes:.0} bytes a frame on the compact socket, {megabytes:.0} MB for 100 minutes\n"
    ))
}

fn state(timeline: &Timeline, frame: Frame<'_>) -> Option<State> {
    let mut state = timeline.to_state(&timeline.sample(frame.t() as f64)?);
    state.ball.vel = None;
    for person in state.players.iter_mut().chain(&mut state.officials) {
        let skeleton = timeline.find(&person.id).and_then(|ix| frame.skeleton(ix));
        skeleton.into_iter().for_each(|skeleton| person.set_skeleton(skeleton));
    }
    Some(state)
}

/// Each frame, after the events up to it.
fn messages(timeline: &Timeline, until: f64) -> impl Iterator<Item = Message> {
    timeline.frames_between(f64::NEG_INFINITY, until).flat_map(|frame| {
        let after = frame.previous().map_or(f64::NEG_INFINITY, |previous| previous.t() as f64);
        let events = timeline.events_between(after, frame.t() as f64).iter().cloned().map(Message::from);
        events.chain(state(timeline, frame).map(Message::from))
    })
}

/// NaN where there are no values.
fn percentiles<const N: usize>(values: &mut [f32], percents: [usize; N]) -> [f32; N] {
    values.sort_by(f32::total_cmp);
    percents.map(|percent| {
        values.get(values.len().saturating_sub(1) * percent / 100).copied().unwrap_or(f32::NAN)
    })
}
