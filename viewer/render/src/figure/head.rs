//! The neck, the skull, the face's relief and the hairline. body.wgsl paints the features and grows the hair.

use glam::{FloatExt, Vec3};
use touchline_scene::Bone::{Chest, Head, Neck};

use super::body::tube;
use super::loft::Detail::{self, *};
use super::loft::{Binding, Mesh, Ring, Tube, mound, ramp, ring};
use super::rows::Material;

const NECK: [Ring; 4] = [
    ring(1.49, -0.012, 0.0, [0.05, 0.055, 0.056], Far),
    ring(1.545, -0.008, 0.0, [0.055, 0.058, 0.058], Middle),
    ring(1.59, -0.004, 0.0, [0.056, 0.06, 0.056], Middle),
    ring(1.65, -0.006, 0.0, [0.055, 0.072, 0.06], Far),
];
const SKULL: [Ring; 11] = [
    ring(1.569, 0.058, 0.0, [0.0; 3], Outline),
    ring(1.577, 0.055, 0.0, [0.034, 0.045, 0.029], Middle),
    ring(1.6, 0.03, 0.0, [0.064, 0.066, 0.054], Far),
    ring(1.63, 0.014, 0.0, [0.082, 0.079, 0.064], Middle),
    ring(1.66, 0.008, 0.0, [0.087, 0.088, 0.07], Middle),
    ring(1.69, 0.004, 0.0, [0.089, 0.097, 0.073], Outline),
    ring(1.72, 0.002, 0.0, [0.093, 0.1, 0.074], Middle),
    ring(1.75, 0.0, 0.0, [0.086, 0.094, 0.07], Far),
    ring(1.775, -0.003, 0.0, [0.067, 0.074, 0.056], Middle),
    ring(1.791, -0.005, 0.0, [0.037, 0.042, 0.031], Middle),
    ring(1.797, -0.006, 0.0, [0.0; 3], Outline),
];
const EAR: [Ring; 5] = [
    ring(1.643, 0.002, 0.069, [0.0; 3], Middle),
    ring(1.651, 0.0, 0.071, [0.008, 0.008, 0.005], Near),
    ring(1.672, -0.005, 0.075, [0.013, 0.015, 0.007], Middle),
    ring(1.693, -0.008, 0.078, [0.013, 0.015, 0.006], Near),
    ring(1.703, -0.008, 0.078, [0.0; 3], Middle),
];
const BUN: [Ring; 5] = [
    ring(1.725, -0.112, 0.0, [0.0; 3], Middle),
    ring(1.735, -0.112, 0.0, [0.023; 3], Middle),
    ring(1.758, -0.112, 0.0, [0.033; 3], Middle),
    ring(1.781, -0.11, 0.0, [0.023; 3], Middle),
    ring(1.79, -0.108, 0.0, [0.0; 3], Middle),
];

pub fn add(mesh: &mut Mesh, detail: Detail) {
    let rigid = |_| (Head, Head, 0.0);
    let first = mesh.vertices.len();
    mesh.add(&tube(&NECK, Material::Skin, [0, 4, 8, 18], neck), detail);
    for vertex in &mut mesh.vertices[first..] {
        vertex.openness =
            1.0 - 0.45 * ramp(1.52, 1.59, vertex.position.z) * ramp(-0.04, 0.03, vertex.position.x);
    }
    let first = mesh.vertices.len();
    let skull = tube(&SKULL, Material::Head, [4, 6, 12, 44], rigid);
    mesh.add(&Tube { near_bands: 4, crowding: 0.62, squareness: 0.14, sculpt: face, ..skull }, detail);
    mesh.vertices[first..].iter_mut().for_each(|vertex| vertex.scalp = inside_hairline(vertex.position));
    mesh.add_pair(&tube(&EAR, Material::Skin, [0, 0, 4, 8], rigid), detail);
    mesh.add(&tube(&BUN, Material::Bun, [0, 0, 6, 12], rigid), detail);
}

fn neck(point: Vec3) -> Binding {
    if point.z < 1.56 {
        (Chest, Neck, ramp(1.49, 1.56, point.z))
    } else {
        (Neck, Head, ramp(1.56, 1.63, point.z))
    }
}

fn face(point: Vec3) -> Vec3 {
    let half = Vec3::new(0.0, point.y.abs(), point.z);
    let at = |y: f32, z: f32, width: f32, height: f32| mound(half, [0.0, y, z], [1.0, width, height]);
    let ridge = ramp(1.705, 1.652, point.z) * ramp(1.638, 1.651, point.z);
    let nose = ridge * at(0.0, point.z, 0.007.lerp(0.0125, ridge), 1.0);
    let relief = 0.023 * nose + 0.008 * at(0.014, 1.648, 0.008, 0.007) // the nose and its wings
        - 0.009 * at(0.03, 1.687, 0.018, 0.011) // eye sockets
        + 0.003 * at(0.028, 1.706, 0.03, 0.007) // brows
        + 0.005 * at(0.046, 1.662, 0.018, 0.014) // cheekbones
        + 0.0065 * at(0.0, 1.625, 0.021, 0.007) // lips
        + 0.006 * at(0.0, 1.612, 0.018, 0.005)
        + 0.007 * at(0.0, 1.584, 0.022, 0.012); // the chin
    point + Vec3::X * relief * ramp(0.03, 0.06, point.x)
}

/// Across the forehead, back at the temple, down in front of the ear, over it, and down to the nape.
fn inside_hairline(point: Vec3) -> f32 {
    let around = point.y.abs().atan2(point.x);
    let line = 1.748 - 0.03 * ramp(0.65, 1.0, around) - 0.042 * ramp(1.0, 1.3, around)
        + 0.028 * ramp(1.35, 1.55, around)
        - 0.068 * ramp(1.75, 2.5, around);
    point.z - line
}
