//! Hulls and Voronoi cells, from a Delaunay triangulation.

use delaunator::{Point, Triangulation, triangulate};
use glam::Vec2;

fn triangulation(points: &[Vec2]) -> Triangulation {
    let points: Vec<Point> =
        points.iter().map(|point| Point { x: point.x.into(), y: point.y.into() }).collect();
    triangulate(&points)
}

pub(crate) fn convex_hull(points: &[Vec2]) -> Vec<Vec2> {
    triangulation(points).hull.iter().map(|&index| points[index]).collect()
}

pub(crate) fn area(polygon: &[Vec2]) -> f32 {
    edges(polygon).map(|(from, to)| from.perp_dot(to)).sum::<f32>().abs() / 2.0
}

/// For each of the distinct `sites`, the part of a centred rectangle that is nearer to it than to any other.
pub(crate) fn voronoi_cells(sites: &[Vec2], size: Vec2) -> Vec<Vec<Vec2>> {
    let mut neighbours = vec![Vec::new(); sites.len()];
    for triangle in triangulation(sites).triangles.chunks_exact(3) {
        triangle.iter().for_each(|&corner| neighbours[corner].extend(triangle));
    }
    // Sites in one straight line make no triangles.
    if neighbours.iter().any(Vec::is_empty) {
        neighbours.fill((0..sites.len()).collect());
    }
    let rectangle =
        [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|corner| Vec2::from(corner) * size);
    let cell = |(&site, mut others): (&Vec2, Vec<usize>)| {
        others.sort_unstable();
        others.dedup();
        others.iter().fold(rectangle.to_vec(), |cell, &other| nearer_part(&cell, site, sites[other]))
    };
    sites.iter().zip(neighbours).map(cell).collect()
}

/// The part of a convex polygon that is at least as near to `site` as to `rival`.
fn nearer_part(polygon: &[Vec2], site: Vec2, rival: Vec2) -> Vec<Vec2> {
    let excess = |point: Vec2| (point - site.midpoint(rival)).dot(rival - site);
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (from, to) in edges(polygon) {
        let (at_from, at_to) = (excess(from), excess(to));
        if at_from <= 0.0 {
            kept.push(from);
        }
        if at_from * at_to < 0.0 {
            kept.push(from.lerp(to, at_from / (at_from - at_to)));
        }
    }
    kept
}

fn edges(polygon: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}
