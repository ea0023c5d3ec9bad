//! How the ball has turned.
//!
//! The true rotation depends on the whole match so far, which a seek cannot add up. Here the turning restarts every two seconds, and what it had come
//! to is unwound over the next few metres of travel, where it cannot be seen. A ball at rest stays still.

use glam::{Quat, Vec3};
use touchline_model::Timeline;

const SPAN_MS: f64 = 2000.0;
const STEP_MS: f64 = 200.0;
const UNWIND_METRES: f32 = 4.0;
/// How many spans back a ball that has barely moved is followed.
const MAX_SPANS: u32 = 60;
/// A ball in the air spins slower than one rolling as fast.
const FLIGHT_SPIN: f32 = 0.25;

pub fn rotation(timeline: &Timeline, t: f64) -> Quat {
    turned(timeline, (t / SPAN_MS).floor() * SPAN_MS, t, MAX_SPANS)
}

fn turned(timeline: &Timeline, from: f64, until: f64, spans_left: u32) -> Quat {
    let ball = |t: f64| timeline.ball_at(t).map_or(Vec3::ZERO, |ball| ball.pos);
    let (mut rotation, mut metres) = (Quat::IDENTITY, 0.0);
    let radius = timeline.pitch().ball_radius;
    let mut before = ball(from);
    for step in 1..=((until - from) / STEP_MS).ceil() as u32 {
        let after = ball((from + f64::from(step) * STEP_MS).min(until));
        let moved = (after - before).truncate().clamp_length_max(1000.0);
        let grip = if before.z > 3.0 * radius { FLIGHT_SPIN } else { 1.0 };
        rotation = Quat::from_scaled_axis(moved.perp().extend(0.0) * grip / radius) * rotation;
        metres += moved.length();
        before = after;
    }
    if metres < UNWIND_METRES && spans_left > 0 {
        rotation *= turned(timeline, from - SPAN_MS, from, spans_left - 1)
            .slerp(Quat::IDENTITY, metres / UNWIND_METRES);
    }
    rotation.normalize()
}
