//! Where grass is close enough to need upright blades. Flat, it would look like carpet from a low camera.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use touchline_model::Marking;
use touchline_scene::Scene;

use super::markings::Stroke;
use crate::frame::View;

pub const BLADES_PER_SQUARE: u32 = 600;
/// Where a metre spans less than this share of the picture's height, blades cannot be told apart.
pub const SMALLEST_METRE_SHARE: f32 = 0.14;
const MAX_SQUARES: usize = 128;
/// From the middle of a square to just past its corners.
const SQUARE_RADIUS: f32 = 0.72;

/// A square metre of blades. Mirrors `Square` in surface_tufts.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Square {
    corner: Vec2,
    /// The nearest markings. The most that meet in one are two lines and a corner arc.
    strokes: [Stroke; 3],
}

impl Square {
    fn at(corner: Vec2, markings: &[Marking]) -> Self {
        let distances = markings.iter().map(|&marking| (marking.distance(corner + 0.5), marking));
        let mut near: Vec<_> = distances.filter(|&(metres, _)| metres < SQUARE_RADIUS).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let stroke = |index: usize| near.get(index).map_or(Stroke::zeroed(), |&(_, marking)| marking.into());
        Self { corner, strokes: std::array::from_fn(stroke) }
    }
}

/// The squares that get blades, farthest first.
pub fn squares(scene: &Scene, view: &View, markings: &[Marking]) -> Vec<Square> {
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
    let mut squares: Vec<_> = all
        .filter(|square| depth(square) < reach + 0.7 && view.sees(centre(*square), SQUARE_RADIUS))
        .collect();
    squares.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
    let nearest = &squares[squares.len().saturating_sub(MAX_SQUARES)..];
    nearest.iter().map(|&corner| Square::at(corner, markings)).collect()
}
