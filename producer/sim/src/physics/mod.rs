//! How the ball and the people move. Nothing here knows the laws or the tactics.

mod aim;
mod ball;
mod body;

pub use aim::{launch, roll_secs, roll_speed, roll_to};
pub use ball::{Ball, Path};
pub use body::{Body, Order, Stride};

/// The fixed step of the match.
pub const STEP_MS: i64 = 40;
pub const STEP: f32 = STEP_MS as f32 / 1000.0;

#[cfg(test)]
mod tests;
