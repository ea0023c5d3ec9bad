//! Strips of turf that hold the lines.
//!
//! common_markings.wgsl paints the lines. Running it on all the grass would be waste, so only these strips are
//! drawn again with it. They are opaque and agree wherever they overlap, so their joints do not show.

use std::f32::consts::FRAC_PI_2;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, vec2};

const PIECE_METRES: f32 = 6.0;
const ARC_PIECES: u32 = 7;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct StripVertex {
    position: Vec2,
    /// The way that the shader moves it, to widen the strip where a pixel covers much ground.
    outward: Vec2,
}

/// 1, or less on a pitch too small for the markings of the Laws.
pub fn marking_scale(half_size: Vec2) -> f32 {
    (half_size / vec2(32.0, 22.0)).min_element().min(1.0)
}

/// A list of triangles.
pub fn strips(half_size: Vec2) -> Vec<StripVertex> {
    let mirrors = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)];
    let mut vertices = Vec::new();
    for [start, end] in quadrant_lines(half_size) {
        let pieces = (start.distance(end) / PIECE_METRES).ceil().max(1.0);
        for (piece, mirror) in
            (0..pieces as u32).flat_map(|piece| mirrors.map(|mirror| (piece as f32, mirror)))
        {
            let along = ((end - start) * mirror).normalize_or(Vec2::X);
            let corner = |(far, side): (f32, f32)| StripVertex {
                position: start.lerp(end, (piece + far) / pieces) * mirror,
                outward: along * (far * 2.0 - 1.0) + along.perp() * side,
            };
            vertices.extend(
                [(0.0, -1.0), (1.0, -1.0), (0.0, 1.0), (0.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(corner),
            );
        }
    }
    vertices
}

/// The lines where x and y are positive. A spot is a line of no length.
fn quadrant_lines(half: Vec2) -> Vec<[Vec2; 2]> {
    let scale = marking_scale(half);
    let spot = vec2(half.x - 11.0 * scale, 0.0);
    let mut lines =
        vec![[half * Vec2::X, half], [half * Vec2::Y, half], [Vec2::ZERO, half * Vec2::Y], [spot; 2]];
    for depth in [5.5 * scale, 16.5 * scale] {
        let corner = vec2(half.x - depth, 3.66 + depth);
        lines.extend([[corner * Vec2::X, corner], [corner, corner.with_x(half.x)]]);
    }
    let mut arc = |centre: Vec2, radii: Vec2, sweep: f32| {
        let point = |step: u32| centre + radii * Vec2::from_angle(sweep * step as f32 / ARC_PIECES as f32);
        lines.extend((0..ARC_PIECES).map(|step| [point(step), point(step + 1)]));
    };
    arc(Vec2::ZERO, Vec2::splat(9.15 * scale), FRAC_PI_2);
    arc(spot, vec2(-9.15, 9.15) * scale, (5.5_f32 / 9.15).acos());
    arc(half, Vec2::NEG_ONE, FRAC_PI_2);
    lines
}
