//! Where grass is close enough to need upright blades. Flat, it would look like carpet from a low camera.

use glam::{Vec2, Vec3};
use touchline_scene::Scene;

use crate::frame::View;

pub const BLADES_PER_SQUARE: u32 = 600;
/// Where a metre spans less than this share of the picture's height, blades cannot be told apart.
pub const SMALLEST_METRE_SHARE: f32 = 0.14;
const MAX_SQUARES: usize = 128;

/// The lowest corners of the square metres that get blades, farthest first.
pub fn squares(scene: &Scene, view: &View) -> Vec<Vec2> {
    let camera = scene.camera;
    let reach = 0.5 / (camera.fov_y / 2.0).tan() / SMALLEST_METRE_SHARE;
    if camera.position.z > reach {
        return Vec::new();
    }
    let turf = scene.ground.size / 2.0 + 4.0;
    let low = (camera.position.truncate() - reach * 1.5).max(-turf).as_ivec2();
    let high = (camera.position.truncate() + reach * 1.5).min(turf).as_ivec2();
    let centre = |square: Vec2| (square + 0.5).extend(0.0);
    let forward = (camera.target - camera.position).normalize_or(Vec3::X);
    let depth = |square: &Vec2| forward.dot(centre(*square) - camera.position);
    let all = (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| Vec2::new(x as f32, y as f32)));
    let mut squares: Vec<_> =
        all.filter(|square| depth(square) < reach + 0.7 && view.sees(centre(*square), 0.72)).collect();
    squares.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
    squares.split_off(squares.len().saturating_sub(MAX_SQUARES))
}
