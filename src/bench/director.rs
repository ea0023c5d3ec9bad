//! Plays a match under the director, without drawing, and counts what a viewer would hold against it.

use std::io::Write;

use anyhow::{Context, Result};
use touchline_model::glam::Vec3;
use touchline_scene::{Bone, Figure, Scene, Shot, Stage};

use crate::source::SourceArgs;

const STEP_MS: usize = 200;
/// Half a trunk's width.
const HIDING_METRES: f32 = 0.2;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Compose for 9:16 in place of 16:9
    #[arg(long)]
    portrait: bool,
}

pub fn run(args: Args) -> Result<()> {
    let timeline = args.source.load()?;
    let (first, last) = timeline.frame_span().context("the match has no frames to measure")?;
    let (mut stage, aspect) = (Stage::default(), if args.portrait { 9.0 / 16.0 } else { 16.0 / 9.0 });
    let (mut subjects, mut balls, mut cuts) = ([0; 2], [0; 2], 0);
    let (mut before, mut held_since, mut longest) = (None::<Scene>, first, (0, first));
    for t in (first..last).step_by(STEP_MS) {
        let scene = stage.scene(&timeline, t as f64, aspect, 0.0);
        let is_in_frame = |point| {
            scene.camera.project(point, aspect).is_some_and(|at| (at - 0.5).abs().max_element() < 0.5)
        };
        let frame = timeline.frame_at(t as f64).filter(|frame| t - frame.t() < 1000);
        let is_live = frame.is_some_and(|frame| timeline.is_live(frame));
        let count =
            |counts: &mut [u32; 2], is_good| *counts = [counts[0] + u32::from(is_good), counts[1] + 1];
        if let Some(ix) = scene.direction.subject {
            let head = scene.figures.iter().find(|figure| figure.ix == ix).map(|it| it.joint(Bone::Head).pos);
            let is_clear =
                |head| scene.figures.iter().all(|it| it.ix == ix || !hides(it, scene.camera.position, head));
            count(&mut subjects, head.is_some_and(|head| is_in_frame(head) && is_clear(head)));
        }
        if let Some(ball) = scene.ball.filter(|_| is_live) {
            count(&mut balls, is_in_frame(ball.pos) && scene.direction.shot != Shot::GoalReplay);
        }
        let is_cut = before.is_some_and(|before| {
            let shots = [&before, &scene].map(|it| (it.direction.shot, it.direction.subject));
            shots[0] != shots[1]
                || before.camera.position.distance(scene.camera.position) > 15.0
                || before.t > scene.t
        });
        cuts += u32::from(is_cut);
        if is_cut || is_live || frame.is_none() {
            held_since = t;
        }
        longest = longest.max((t - held_since, held_since));
        before = Some(scene);
    }
    let line = |[good, all]: [u32; 2]| format!("{good} of {all} frames");
    Ok(writeln!(
        std::io::stdout(),
        "subject in frame and clear  {}\nlive ball in frame          {}\ncuts                        {cuts}\n\
         longest shot of a stoppage  {:.1} s, from {}ms",
        line(subjects),
        line(balls),
        longest.0 as f64 / 1000.0,
        longest.1
    )?)
}

/// Whether his trunk or head is on the line from the camera to `point`.
fn hides(figure: &Figure, camera: Vec3, point: Vec3) -> bool {
    let (way, distance) = (point - camera).normalize_and_length();
    [Bone::Pelvis, Bone::Spine, Bone::Chest, Bone::Head].into_iter().any(|bone| {
        let offset = figure.joint(bone).pos - camera;
        (0.0..distance).contains(&offset.dot(way))
            && offset.reject_from_normalized(way).length() < HIDING_METRES
    })
}
