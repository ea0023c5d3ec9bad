//! The kick that sends the ball to a chosen place.

use glam::Vec3;
use touchline_model::BALL_RADIUS;

use super::Ball;
use super::ball::{GRAVITY, ROLL_DRAG, ROLL_FRICTION, SLICE};

/// The square of the speed at which drag and friction slow a rolling ball equally.
const EVEN: f32 = ROLL_FRICTION / ROLL_DRAG;

/// How hard to roll the ball for it to cover `distance` and still be moving at `arrival` m/s.
pub fn roll_speed(distance: f32, arrival: f32) -> f32 {
    ((arrival * arrival + EVEN) * libm::expf(2.0 * ROLL_DRAG * distance) - EVEN).sqrt()
}

/// How long a rolling ball takes to slow from `speed` to `arrival`.
pub fn roll_secs(speed: f32, arrival: f32) -> f32 {
    let even = EVEN.sqrt();
    (libm::atanf(speed / even) - libm::atanf(arrival / even)) / (ROLL_DRAG * even)
}

/// The velocity that flies a spinning ball to `target` in `secs`.
///
/// Drag and lift have no closed form, so this corrects the vacuum's answer by trial flights.
pub fn launch(from: Vec3, target: Vec3, secs: f32, spin: Vec3) -> Vec3 {
    const TRIALS: u32 = 5;
    // Trials fly high above the turf, because a bounce would spoil the correction.
    const ALOFT: Vec3 = Vec3::new(0.0, 0.0, 100.0);
    let target = target.with_z(target.z.max(BALL_RADIUS));
    let slices = (secs / SLICE / 2.0).ceil().max(1.0);
    let mut vel = (target - from) / secs + Vec3::Z * (GRAVITY * secs / 2.0);
    for _ in 0..TRIALS {
        let mut trial = Ball { pos: from + ALOFT, vel, spin };
        for _ in 0..slices as u32 {
            trial.fly(secs / slices);
        }
        vel += (target + ALOFT - trial.pos) / secs * (1.0 + 0.15 * secs);
    }
    vel
}

/// Near enough how hard to roll the ball for it to cover a short `distance` in `secs`.
pub fn roll_to(distance: f32, secs: f32) -> f32 {
    let mean = distance / secs;
    let still_rolling = mean + (ROLL_FRICTION + ROLL_DRAG * mean * mean) * secs / 2.0;
    if mean > ROLL_FRICTION * secs / 2.0 { still_rolling } else { roll_speed(distance, 0.0) }
}
