//! Turns a Timeline and a time into a [`Scene`]: the playhead, animation and cameras.
//!
//! The picture is a function of the Timeline and the playhead. Nothing here touches a GPU, a file or a clock.

mod camera;
mod direction;
mod scene;

pub use camera::Camera;
pub use direction::{CameraMode, Direction, Shot};
pub use scene::*;

#[derive(Clone, Debug, Default)]
pub struct Cast;
#[derive(Clone, Debug)]
pub struct Figure;
