//! A football match from a seed.
//!
//! [`Simulation`] plays one as it is read. `physics` moves the ball and the bodies, `game` holds the tactics
//! and the laws, and [`Figures`] measures any stream against real football.

mod commentary;
mod config;
mod figures;
mod game;
mod math;
mod physics;
mod pitch;
mod simulation;
mod teams;
mod tuning;

pub use config::{Config, DEMO, Demo};
pub use figures::{Figures, Row};
pub use simulation::Simulation;
pub use teams::{Teams, TeamsError};
#[doc(hidden)]
pub use tuning::Tuning;
