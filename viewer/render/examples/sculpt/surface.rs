//! Turns a distance field into triangles, by surface nets (Gibson 1998).

use std::collections::HashMap;

use glam::{IVec3, Vec3};

/// Cells along the side of a block. A block far from the surface is skipped whole.
const BLOCK: i32 = 6;

#[derive(Clone, Default)]
pub struct Surface {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[usize; 3]>,
}

fn cells(size: IVec3) -> impl Iterator<Item = IVec3> {
    (0..size.z)
        .flat_map(move |z| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec3::new(x, y, z))))
}

/// The solid must lie inside the box.
pub fn of(field: impl Fn(Vec3) -> f32, [low, high]: [Vec3; 2], cell: f32) -> Surface {
    let blocks = ((high - low) / cell).as_ivec3() / BLOCK + 1;
    let size = blocks * BLOCK;
    let index = |at: IVec3| ((at.z * size.y + at.y) * size.x + at.x) as usize;
    let place = |at: Vec3| low + at * cell;
    let (mut values, mut near) = (vec![0.0; size.element_product() as usize], Vec::new());
    for corner in cells(blocks).map(|block| block * BLOCK) {
        let middle = field(place(corner.as_vec3() + BLOCK as f32 / 2.0));
        let is_near = middle.abs() < 1.7 * BLOCK as f32 * cell;
        for at in cells(IVec3::splat(BLOCK)).map(|within| corner + within) {
            values[index(at)] = if is_near { field(place(at.as_vec3())) } else { middle };
            near.extend((is_near && at.min_element() > 0 && at.cmplt(size - 1).all()).then_some(at));
        }
    }

    let (mut surface, mut numbers) = (Surface::default(), HashMap::new());
    let crossing = |at: IVec3, axis: IVec3| {
        let (a, b) = (values[index(at)], values[index(at + axis)]);
        ((a < 0.0) != (b < 0.0)).then(|| at.as_vec3() + axis.as_vec3() * a / (a - b))
    };
    let axes = [0, 1, 2].map(|turn| [0, 1, 2].map(|axis| IVec3::AXES[(axis + turn) % 3]));
    for (at, [axis, u, v]) in near.iter().flat_map(|&at| axes.map(|axes| (at, axes))) {
        if crossing(at, axis).is_none() {
            continue;
        }
        let mut quad = [at - u - v, at - v, at, at - u].map(|cell| {
            *numbers.entry(cell).or_insert_with(|| {
                let edges = axes.iter().flat_map(|&[axis, u, v]| {
                    [IVec3::ZERO, u, v, u + v].map(|corner| crossing(cell + corner, axis))
                });
                let sum = edges.flatten().map(|point| point.extend(1.0)).sum::<glam::Vec4>();
                surface.points.push(place(sum.truncate() / sum.w));
                surface.points.len() - 1
            })
        });
        if values[index(at)] >= 0.0 {
            quad.reverse();
        }
        surface.triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
    }
    surface
}
