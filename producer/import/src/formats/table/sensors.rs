//! Puts worn sensors, which each keep their own time, onto common frames.

use std::collections::BTreeMap;

use touchline_model::Millis;

use super::tracks::{Point, Stamp, Tracks, quantile};

/// Missing samples are filled across this long, and this many steps, at most.
const MAX_GAP_MS: f64 = 1000.0;
const MAX_GAP_STEPS: f64 = 10.0;
const MIN_STEP_MS: f64 = 10.0;
const STEPS_SAMPLED: usize = 5000;

/// The usual time from one of a person's samples to his next, in milliseconds.
pub fn usual_step(tracks: &Tracks) -> Option<f64> {
    let steps = tracks.people.iter().flat_map(|track| {
        track.points.windows(2).take(STEPS_SAMPLED).map(|pair| pair[1].stamp.since(pair[0].stamp) as f64)
    });
    let mut steps: Vec<_> = steps.filter(|&step| step > 0.0).collect();
    let median = quantile(steps.clone(), 0.5)?;
    // Times are rounded, so 15 Hz shows as steps of 60 and 70 ms.
    steps.retain(|step| (step / median - 1.0).abs() < 0.3);
    let rate = 1000.0 * steps.len() as f64 / steps.iter().sum::<f64>();
    Some(1000.0 / if (rate / rate.round() - 1.0).abs() < 0.005 { rate.round() } else { rate })
}

/// Whether the table's times fall much closer together than any one person's do.
pub fn are_staggered(tracks: &Tracks, stamps: &[Stamp], step: f64) -> bool {
    let close = stamps.windows(2).filter(|pair| (pair[1].since(pair[0]) as f64) < 0.6 * step).count();
    let longest = tracks.people.iter().map(|track| track.points.len()).max().unwrap_or(0);
    close * 4 > stamps.len() && stamps.len() * 5 > longest * 6
}

/// Some vests write 100 rows a second, with each of ten fixes repeated.
pub fn drop_repeated_fixes(tracks: &mut Tracks) {
    for track in &mut tracks.people {
        track.points.dedup_by(|later, kept| later.pos == kept.pos && later.stamp.since(kept.stamp) < 95);
    }
}

/// Each sensor is moved back by less than a step, so that a regular one keeps its own positions exactly.
pub fn resample(tracks: &mut Tracks, stamps: &[Stamp], step: f64) {
    let starts: BTreeMap<u8, Millis> = stamps.iter().rev().map(|stamp| (stamp.period(), stamp.t())).collect();
    let grid = |period: u8| Frames { period, start: starts[&period], step: step.max(MIN_STEP_MS) };
    for track in &mut tracks.people {
        let mut points = Vec::with_capacity(track.points.len());
        for run in track.points.chunk_by(|a, b| a.stamp.period() == b.stamp.period()) {
            grid(run[0].stamp.period()).resample(run, &mut points);
        }
        track.points = points;
    }
    for (stamp, _) in &mut tracks.statuses {
        let frames = grid(stamp.period());
        *stamp = frames.stamp((frames.place(*stamp) + 0.05).floor());
    }
    tracks.sort_statuses();
    tracks.statuses.iter_mut().for_each(|(_, status)| status.is_ball_disputed = false);
}

struct Frames {
    period: u8,
    start: Millis,
    step: f64,
}

impl Frames {
    /// In frames from the first.
    fn place(&self, stamp: Stamp) -> f64 {
        (stamp.t() - self.start) as f64 / self.step
    }

    fn stamp(&self, frame: f64) -> Stamp {
        Stamp::new(self.period, self.start + (frame * self.step).round() as Millis)
    }

    fn resample(&self, run: &[Point], points: &mut Vec<Point>) {
        let phase = self.place(run[0].stamp).fract();
        let place = |point: &Point| self.place(point.stamp) - phase;
        let longest_gap = (MAX_GAP_MS / self.step).clamp(1.5, MAX_GAP_STEPS);
        for unbroken in run.chunk_by(|a, b| place(b) - place(a) <= longest_gap) {
            let (mut next, last) = (0, unbroken.len() - 1);
            for frame in place(&unbroken[0]).round() as i64..=place(&unbroken[last]).round() as i64 {
                let frame = frame as f64;
                while next < last && place(&unbroken[next]) < frame {
                    next += 1;
                }
                let (before, after) = (&unbroken[next.saturating_sub(1)], &unbroken[next]);
                let share =
                    ((frame - place(before)) / (place(after) - place(before)).max(1e-9)).clamp(0.0, 1.0);
                points
                    .push(Point { stamp: self.stamp(frame), pos: before.pos.lerp(after.pos, share as f32) });
            }
        }
    }
}
