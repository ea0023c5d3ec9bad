//! Poses everyone, and spins the ball.

use glam::{Quat, Vec3};
use touchline_model::{BALL_RADIUS, Timeline};

use crate::{Ball, Cast, Figure, NOMINAL_HEIGHT};

/// Holds only caches: what it gives is a function of the Timeline and the time.
#[derive(Clone, Default)]
pub struct Animator {}

impl Animator {
    /// Everyone who is drawn at `t`, in order of index, and the ball unless it is lost.
    pub fn animate(&mut self, timeline: &Timeline, cast: &Cast, t: f64) -> (Vec<Figure>, Option<Ball>) {
        let Some(sample) = timeline.sample(t) else { return (Vec::new(), None) };
        let figures = sample.people.iter().map(|person| Figure {
            opacity: person.opacity,
            vel: person.vel,
            ..Figure::at_rest(
                person.ix,
                person.pos,
                person.facing,
                cast.look(person.ix).height / NOMINAL_HEIGHT,
            )
        });
        let ball = sample.ball.tracked.then(|| Ball {
            pos: sample.ball.pos.max(Vec3::new(f32::MIN, f32::MIN, BALL_RADIUS)),
            vel: sample.ball.vel,
            rotation: Quat::IDENTITY,
        });
        (figures.collect(), ball)
    }
}
