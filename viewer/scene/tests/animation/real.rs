//! Other producers' streams. `--nocapture` prints the figures.

use std::fs::File;

use touchline_model::{Millis, PersonIx, Reader, Timeline};
use touchline_scene::{Animator, Cast, Figure};

use crate::measure::{Slides, jolt, play, play_live};

fn file(name: &str) -> File {
    let folder = std::env::var("TOUCHLINE_SAMPLES").unwrap();
    File::open(format!("{folder}/streams/{name}.ndjson.gz")).unwrap()
}

/// Fast movement looks smooth when slowed twenty times, and a jump does not.
fn is_a_jump(timeline: &Timeline, ix: PersonIx, t: Millis) -> bool {
    let (mut animator, cast) = (Animator::default(), Cast::of(timeline));
    let slowed =
        (-24..=24).flat_map(|step| animator.animate(timeline, &cast, t as f64 + f64::from(step) * 0.25).0);
    let frames: Vec<Figure> = slowed.filter(|figure| figure.ix == ix).collect();
    frames.array_windows().any(|near: &[Figure; 3]| jolt(near.each_ref()).0 > 0.02)
}

fn stream(name: &str) -> Timeline {
    Timeline::read(file(name)).unwrap()
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn planted_feet_move_under_two_centimetres_on_real_tracking() {
    let timeline = stream("real-6min");
    let mut slides = Slides::default();
    for (t, figures) in play(&timeline, 0..360_000, 10) {
        figures.iter().for_each(|figure| slides.watch(t, figure));
    }
    let [median, most, nearly_all, worst] = [0.5, 0.99, 0.999, 1.0].map(|share| slides.quantile(share));
    let over: Vec<_> = slides.finished.iter().filter(|slide| slide.0 >= 0.02).collect();
    println!(
        "{} steps: median {median}, 99% {most}, 99.9% {nearly_all}, worst {worst} m; over 2 cm: {} {:?}",
        slides.finished.len(),
        over.len(),
        &over[over.len().saturating_sub(12)..]
    );
    assert!(worst < 0.02);
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn planted_feet_move_under_two_centimetres_three_frames_behind_a_live_edge() {
    let arriving = Reader::new(file("real-6min")).unwrap().map(Result::unwrap);
    let mut slides = Slides::default();
    for (t, figures) in play_live(arriving, 120, 0..60_000, 10) {
        figures.iter().for_each(|figure| slides.watch(t, figure));
    }
    let [median, most, worst] = [0.5, 0.99, 1.0].map(|share| slides.quantile(share));
    println!("live: median {median}, 99% {most}, worst {worst} m");
    assert!(worst < 0.02);
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn no_pose_pops_between_cuts() {
    let mut faults = Vec::new();
    for (name, from, length) in [
        ("real-6min", 0, 125_000),
        ("peer-goal", 1_080_000, 30_000),
        ("peer-full-match", 0, 30_000),
        ("peer-unordered-1hz", 0, 20_000),
    ] {
        let timeline = stream(name);
        let mut recent: Vec<Vec<Figure>> = Vec::new();
        let mut jolts = Vec::new();
        for (t, figures) in play(&timeline, from..from + length, 5) {
            recent.push(figures);
            let [before, now, after] = &recent[..] else { continue };
            for ((before, now), after) in before.iter().zip(now).zip(after) {
                let (size, bone) = jolt([before, now, after]);
                let is_cut = || {
                    let mut near = timeline.frames_between(t as f64 - 15.0, t as f64);
                    near.any(|frame| {
                        !frame.previous().is_some_and(|last| last.person_continues_to(frame, now.ix))
                    })
                };
                if size > 0.04
                    && before.ix == after.ix
                    && now.ix == after.ix
                    && !is_cut()
                    && is_a_jump(&timeline, now.ix, t - 5)
                {
                    jolts.push((size, t, now.ix.0, bone, now.action));
                }
            }
            recent.remove(0);
        }
        jolts.sort_by(|a, b| b.0.total_cmp(&a.0));
        faults.extend(
            (!jolts.is_empty())
                .then(|| format!("{name}: {} pops: {:?}", jolts.len(), &jolts[..jolts.len().min(14)])),
        );
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
