//! When and where a player really meets the ball. Event times can be half a second out.

use glam::{Vec2, Vec3};
use touchline_model::{BALL_RADIUS, Timeline};

use super::curve::ease;
use super::track::Track;

const SEARCH_STEP_SECS: f32 = 0.02;
const SEARCH_STEPS: i32 = 30;
/// The ball's velocity is taken over this many steps, which rides out tracking noise.
const VELOCITY_STEPS: usize = 5;
/// Further than this from the player, the ball is not the one that he is playing.
pub const PLAYABLE_METRES: f32 = 2.6;

#[derive(Clone, Copy)]
pub struct Contact {
    pub secs: f32,
    pub ball: Vec3,
    /// The ball's velocity: afterwards for a strike, and beforehand for an arrival.
    pub vel: Vec3,
}

fn ball(timeline: &Timeline, track: &Track, secs: f32) -> Option<Vec3> {
    // Whole milliseconds, so that every plan reads the same instants.
    let ball = timeline.ball_at(track.time(secs).round()).filter(|ball| ball.tracked)?;
    Some(ball.pos.with_z(ball.pos.z.max(BALL_RADIUS)))
}

/// The sharpest change in the ball's flight near the player and near `secs`.
pub fn strike(timeline: &Timeline, track: &Track, secs: f32) -> Option<Contact> {
    let reach = SEARCH_STEPS + VELOCITY_STEPS as i32;
    let at = |step: i32| secs + step as f32 * SEARCH_STEP_SECS;
    let flight: Vec<_> = (-reach..=reach).map(|step| ball(timeline, track, at(step))).collect();
    let span = VELOCITY_STEPS as f32 * SEARCH_STEP_SECS;
    let candidates =
        flight.windows(2 * VELOCITY_STEPS + 1).zip(-SEARCH_STEPS..).filter_map(|(near, step)| {
            let ball = near[VELOCITY_STEPS]?;
            let velocity = |other: Option<Vec3>| other.map_or(Vec3::ZERO, |other| (other - ball) / span);
            let (vel_in, vel) = (-velocity(near[0]), velocity(near[2 * VELOCITY_STEPS]));
            let distance = track.pos(at(step)).distance(ball.truncate());
            // A ball that is struck leaves; one that is only stopped does not. The 1 picks the stated time for
            // a ball that does nothing.
            let sharpness = 1.0 + vel_in.distance(vel).min(1.5 * vel.length()).min(35.0);
            let punctuality = 1.0 - 0.6 * step.abs() as f32 / SEARCH_STEPS as f32;
            let score = sharpness * punctuality * ease(PLAYABLE_METRES + 0.6, 0.9, distance);
            (distance < PLAYABLE_METRES && ball.z < 3.2)
                .then_some((score, Contact { secs: at(step), ball, vel }))
        });
    candidates.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, contact)| contact)
}

/// When the ball first comes nearest to him between two times, if it comes within `reach`.
pub fn arrival(timeline: &Timeline, track: &Track, from: f32, until: f32, reach: f32) -> Option<Contact> {
    let mut nearest: Option<(f32, f32, Vec3)> = None;
    let (mut last, mut flight) = (None, Vec2::ZERO);
    for step in 0..=((until - from) / SEARCH_STEP_SECS).round() as usize {
        let secs = from + step as f32 * SEARCH_STEP_SECS;
        let Some(ball) = ball(timeline, track, secs) else { continue };
        let distance = track.pos(secs).distance(ball.truncate());
        let moved = last.replace(ball).map_or(Vec2::ZERO, |last: Vec3| (ball - last).truncate());
        // A fast ball that turns aside or stops within his reach has been met.
        if nearest.is_some()
            && flight.length() > 7.0 * SEARCH_STEP_SECS
            && moved.dot(flight) < 0.5 * flight.length_squared()
        {
            break;
        }
        flight = moved;
        if distance < nearest.map_or(reach, |(nearest, ..)| nearest - 0.03) && ball.z < 3.4 {
            nearest = Some((distance, secs, ball));
        }
        if nearest.is_some_and(|(nearest, ..)| nearest < 0.4 || distance > nearest + 0.5) {
            break;
        }
    }
    let (_, secs, at) = nearest?;
    let vel = ball(timeline, track, secs - 0.2).map_or(Vec3::ZERO, |earlier| (at - earlier) / 0.2);
    Some(Contact { secs, ball: at, vel })
}

impl Contact {
    /// Which way the ball moves over the ground, if it does.
    pub fn direction(&self) -> Option<Vec2> {
        (self.vel.truncate().length() > 2.0).then(|| self.vel.truncate().normalize())
    }
}
