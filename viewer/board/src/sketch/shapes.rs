//! Marks as egui shapes for the board, and as triangles for the grass.

use egui::epaint::{CircleShape, TessellationOptions, Tessellator};
use egui::{Color32, Mesh, Pos2, Shape, Stroke};
use glam::Vec2;
use touchline_analysis::Grid;
use touchline_scene::MarkVertex;

use super::{Mark, Sketch};
use crate::view::Mapping;

/// On the grass a 2-point line is 15 cm wide, a little more than the pitch's own.
const GRASS: Mapping = Mapping { origin: Pos2::ZERO, points_per_metre: 13.0, turn: 1.0 };
/// A longer line is drawn solid, so that a wild coordinate cannot ask for millions of dashes.
const LONGEST_DASHED_POINTS: f32 = 20_000.0;

impl Sketch {
    pub fn ground_marks(&self) -> Vec<MarkVertex> {
        let options = TessellationOptions {
            coarse_tessellation_culling: false,
            prerasterized_discs: false,
            round_line_segments_to_pixels: false,
            ..TessellationOptions::default()
        };
        let mut tessellator = Tessellator::new(1.0, options, [1, 1], Vec::new());
        let mut mesh = Mesh::default();
        for mark in self.surfaces.iter().chain(&self.marks) {
            tessellator.tessellate_shape(mark.shape(GRASS), &mut mesh);
        }
        let vertices = mesh.indices.iter().map(|&index| mesh.vertices[index as usize]);
        vertices
            .map(|vertex| MarkVertex { pos: GRASS.place(vertex.pos), color: vertex.color.to_array() })
            .collect()
    }
}

impl Mark {
    pub fn shape(&self, map: Mapping) -> Shape {
        let on_screen = |places: &[Vec2]| {
            let mut points: Vec<Pos2> = places.iter().map(|&place| map.screen(place)).collect();
            points.dedup_by(|next, kept| next.distance_sq(*kept) < 1.0);
            points
        };
        match self {
            Self::Line(places, stroke) => Shape::line(on_screen(places), *stroke),
            Self::Dashed(places, stroke) => dashed(on_screen(places), *stroke),
            Self::Arrow([from, to], stroke) => arrow(map.screen(*from), map.screen(*to), *stroke),
            Self::Comet(places, stroke) => comet(&on_screen(places), *stroke),
            Self::Fill(places, color) => fan(&on_screen(places), *color),
            &Self::Circle { center, radius, fill, stroke } => CircleShape {
                center: map.screen(center),
                radius: radius * map.points_per_metre,
                fill,
                stroke,
            }
            .into(),
            Self::Field(grid, colors) => field(grid, colors, map),
        }
    }
}

fn dashed(points: Vec<Pos2>, stroke: Stroke) -> Shape {
    if points.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>() < LONGEST_DASHED_POINTS {
        Shape::Vec(Shape::dashed_line(&points, stroke, 3.0 + 2.0 * stroke.width, 2.5 + 1.5 * stroke.width))
    } else {
        Shape::line(points, stroke)
    }
}

pub(super) fn arrow(from: Pos2, to: Pos2, stroke: Stroke) -> Shape {
    let head = (to - from).normalized() * (3.5 + 3.0 * stroke.width).min(from.distance(to));
    if head.length() < 1.0 {
        return Shape::Noop;
    }
    let (neck, barb) = (to - head, 0.45 * head.rot90());
    Shape::Vec(vec![
        Shape::line(vec![from, neck + 0.05 * head], stroke),
        Shape::convex_polygon(vec![to, neck - barb, neck + barb], stroke.color, Stroke::NONE),
    ])
}

fn comet(points: &[Pos2], stroke: Stroke) -> Shape {
    let mut mesh = Mesh::default();
    for (index, &point) in points.iter().enumerate() {
        let along = points[(index + 1).min(points.len() - 1)] - points[index.saturating_sub(1)];
        let strength = (index + 1) as f32 / points.len() as f32;
        let (across, half_width) = (along.normalized().rot90(), stroke.width * (0.25 + 0.25 * strength));
        let color = stroke.color.gamma_multiply(strength);
        let (core, edge) = ((half_width - 0.5).max(0.0), half_width + 0.5);
        for (offset, color) in
            [(-edge, Color32::TRANSPARENT), (-core, color), (core, color), (edge, Color32::TRANSPARENT)]
        {
            mesh.colored_vertex(point + across * offset, color);
        }
        if index > 0 {
            (0..3).for_each(|strip| add_quad(&mut mesh, 4 * (index as u32 - 1) + strip, 4));
        }
    }
    Shape::mesh(mesh)
}

/// With no soft edge, so that neighbouring regions meet without a seam.
fn fan(points: &[Pos2], color: Color32) -> Shape {
    let mut mesh = Mesh::default();
    points.iter().for_each(|&point| mesh.colored_vertex(point, color));
    (2..points.len() as u32).for_each(|corner| mesh.add_triangle(0, corner - 1, corner));
    Shape::mesh(mesh)
}

fn field(grid: &Grid, colors: &[Color32], map: Mapping) -> Shape {
    let mut mesh = Mesh::default();
    grid.places().zip(colors).for_each(|(place, &color)| mesh.colored_vertex(map.screen(place), color));
    let row = grid.points.x;
    for corner in (0..grid.points.y - 1).flat_map(|y| (0..row - 1).map(move |x| y * row + x)) {
        if [0, 1, row, row + 1].iter().any(|offset| colors[(corner + offset) as usize].a() > 0) {
            add_quad(&mut mesh, corner, row);
        }
    }
    Shape::mesh(mesh)
}

fn add_quad(mesh: &mut Mesh, corner: u32, row: u32) {
    mesh.add_triangle(corner, corner + 1, corner + row);
    mesh.add_triangle(corner + 1, corner + row + 1, corner + row);
}
