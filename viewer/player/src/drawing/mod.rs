//! Puts the player's picture on a GPU. Nothing here holds match state, so all of it can be built again when
//! the device is lost.

mod compositor;
mod graphics_pass;
mod held_picture;
mod programme;
mod screen;
mod screenshot;
mod surface;

pub use compositor::{Backdrop, Compositor, Graphics};
pub use programme::Programme;
pub use screen::{Pipelines, Screen, Shown};
pub use surface::Frame;
