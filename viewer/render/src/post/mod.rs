//! From linear light to the output.

use touchline_scene::Scene;

use crate::frame::View;

pub fn defocus_pixels(_scene: &Scene, _view: &View) -> f32 {
    0.0
}
