//! The pitch's markings, as the shader takes them.
//!
//! Each is drawn as a strip of triangles, wider than its paint, that is blended over the turf. The strip carries
//! the marking's shape, so common_markings.wgsl knows nothing of any sport, and only runs where there is a line.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use touchline_model::{Marking, Pitch};

/// A strip is widened at its vertices, by an amount that depends on their distance from the camera.
const PIECE_METRES: f32 = 6.0;
/// The most that it is widened, for a line seen almost edge-on.
const MAX_REACH: f32 = 6.0;

/// One marking. common_markings.wgsl explains the fields. A zeroed one paints nothing.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Stroke {
    placement: [Vec2; 2],
    shape: [f32; 4],
}

impl From<Marking> for Stroke {
    fn from(marking: Marking) -> Self {
        const HALF_WIDTH: f32 = Pitch::LINE_WIDTH / 2.0;
        // Below any cosine, so that no part of the circle is cut off.
        const WHOLE_CIRCLE: f32 = -100.0;
        let (origin, axis, shape) = match marking {
            Marking::Segment { from, to } => {
                // Square ends fill the corners where two lines meet.
                let half_length = from.distance(to) / 2.0 + HALF_WIDTH;
                (from.midpoint(to), (to - from).normalize_or(Vec2::X), [0.0, HALF_WIDTH, half_length, 0.0])
            }
            Marking::Arc { centre, radius, middle, half_sweep } => {
                let extent = if half_sweep < PI { half_sweep.cos() } else { WHOLE_CIRCLE };
                (centre, Vec2::from_angle(middle), [radius, HALF_WIDTH, extent, 1.0])
            }
            Marking::Spot { centre, radius } => (centre, Vec2::X, [0.0, radius, WHOLE_CIRCLE, 1.0]),
        };
        Self { placement: [origin, axis], shape }
    }
}

/// Mirrored by `strip_vertex` in surface_turf.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct StripVertex {
    on_line: Vec2,
    /// The way that the shader moves it off the line, and how far it may.
    across: Vec3,
    /// The way that the shader moves it past an end of the line. Zero elsewhere.
    along: Vec2,
    stroke: Stroke,
}

/// A list of triangles. A marking's own never overlap, or its paint would be blended twice.
pub fn strips(markings: &[Marking]) -> Vec<StripVertex> {
    let mut vertices = Vec::new();
    for &marking in markings {
        let (points, stroke) = (joints(marking), Stroke::from(marking));
        let (is_closed, inward_reach) = match marking {
            Marking::Arc { radius, half_sweep, .. } => (half_sweep >= PI, radius.min(MAX_REACH)),
            _ => (false, MAX_REACH),
        };
        let vertex = |index: usize, side: f32| {
            let (on_line, direction) = points[index];
            let end = f32::from(index == points.len() - 1) - f32::from(index == 0);
            let across = (direction.perp() * side).extend(if side > 0.0 { inward_reach } else { MAX_REACH });
            StripVertex { on_line, across, along: direction * end * f32::from(!is_closed), stroke }
        };
        for index in 1..points.len() {
            let corners = [(1, -1.0), (0, -1.0), (1, 1.0), (1, 1.0), (0, -1.0), (0, 1.0)];
            vertices.extend(corners.map(|(back, side)| vertex(index - back, side)));
        }
    }
    vertices
}

/// Two or more points along a marking, each with the way that it runs there: anticlockwise on an arc.
fn joints(marking: Marking) -> Vec<(Vec2, Vec2)> {
    match marking {
        Marking::Segment { from, to } => {
            let pieces = (from.distance(to) / PIECE_METRES).ceil().max(1.0);
            let direction = (to - from).normalize_or(Vec2::X);
            (0..=pieces as u32).map(|piece| (from.lerp(to, piece as f32 / pieces), direction)).collect()
        }
        Marking::Arc { centre, .. } => marking
            .points()
            .into_iter()
            .map(|point| (point, (point - centre).normalize_or(Vec2::X).perp()))
            .collect(),
        Marking::Spot { centre, .. } => vec![(centre, Vec2::X); 2],
    }
}
