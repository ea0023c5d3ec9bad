//! Plays a Timeline, and measures what an eye would notice.

use std::ops::Range;

use touchline_model::{Message, Millis, Timeline};
pub use touchline_scene::testing::Slides;
use touchline_scene::{Animator, Ball, Bone, Cast, Figure};

use crate::drills::{Drill, LENGTH, OTHERS};

pub fn at(timeline: &Timeline, t: Millis) -> (Figure, Ball) {
    let (mut figures, ball) = Animator::default().animate(timeline, &Cast::of(timeline), t as f64);
    (figures.remove(0), ball.unwrap())
}

/// Everyone, every `step` milliseconds.
pub fn play(
    timeline: &Timeline,
    span: Range<Millis>,
    step: usize,
) -> impl Iterator<Item = (Millis, Vec<Figure>)> {
    let (mut animator, cast) = (Animator::default(), Cast::of(timeline));
    span.step_by(step).map(move |t| (t, animator.animate(timeline, &cast, t as f64).0))
}

/// The same while `messages` arrive, `delay` behind the newest frame.
pub fn play_live(
    messages: impl IntoIterator<Item = Message>,
    delay: Millis,
    span: Range<Millis>,
    step: usize,
) -> impl Iterator<Item = (Millis, Vec<Figure>)> {
    let (mut arriving, mut animator) = (messages.into_iter(), Animator::default());
    let mut timeline = Timeline::from_messages(arriving.next()).unwrap();
    span.step_by(step).map(move |t| {
        while timeline.frame_span().is_none_or(|(_, newest)| newest < t + delay) {
            timeline.push(&arriving.next().unwrap()).unwrap();
        }
        (t, animator.animate(&timeline, &Cast::of(&timeline), t as f64).0)
    })
}

/// A drill's one player, every 10 milliseconds.
pub fn film(timeline: &Timeline) -> Vec<Figure> {
    play(timeline, 0..LENGTH, 10).map(|(_, mut figures)| figures.remove(0)).collect()
}

pub fn every_drill() -> impl Iterator<Item = (&'static str, Drill)> {
    let names = touchline_model::Anim::ALL.map(|tag| tag.name()).into_iter().chain(OTHERS);
    names.map(|name| (name, Drill::named(name).unwrap()))
}

/// Each value once, for as long as it lasts, with how many frames that is.
pub fn spells<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut spells: Vec<(T, usize)> = Vec::new();
    for value in values {
        match spells.last_mut() {
            Some((last, frames)) if *last == value => *frames += 1,
            _ => spells.push((value, 1)),
        }
    }
    spells
}

/// The most that any joint strays from the line between its neighbouring frames. A jump of x shows as x.
pub fn jolt([before, now, after]: [&Figure; 3]) -> (f32, Bone) {
    let jolt = |bone| (before.joint(bone).pos + after.joint(bone).pos - 2.0 * now.joint(bone).pos).length();
    Bone::ALL.map(|bone| (jolt(bone), bone)).into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}
