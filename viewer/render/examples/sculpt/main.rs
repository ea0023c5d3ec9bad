//! Sculpts the footballer from distance fields, and bakes his meshes. Run it after changing anything here:
//!
//! `cargo run -p touchline-render --example sculpt -- assets/footballer`

mod binding;
mod field;
mod head;
mod kit;
mod limbs;
#[path = "../../src/figure/mesh.rs"]
mod mesh;
mod pieces;
mod simplify;
#[path = "../../src/figure/skeleton.rs"]
#[allow(dead_code)]
mod skeleton;
mod surface;

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::path::PathBuf;

use glam::{Mat3, Vec3, vec3};
use mesh::{Detail, Group, Header, Material, Vertex, signed_bytes};
use pieces::Piece;
use simplify::Simplifier;
use surface::Surface;

const MIRROR: Vec3 = vec3(1.0, -1.0, 1.0);
/// For each [`Detail`]: the size of the features that its normals and shade keep.
const GRAIN_METRES: [f32; 5] = [0.02, 0.012, 0.004, 0.001, 0.0005];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name the folder to write to")?);
    let pieces = pieces::all();
    let levels: Vec<_> = pieces.iter().map(levels_of).collect();
    for detail in Detail::ALL {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        let ends = Group::ALL.map(|group| {
            for (piece, levels) in pieces.iter().zip(&levels).filter(|(piece, _)| piece.group == group) {
                add(piece, &levels[detail as usize], &pieces, detail, &mut vertices, &mut indices);
            }
            indices.len() as u32
        });
        println!("{detail:?}: {} vertices, {} triangles", vertices.len(), ends[Group::Head as usize] / 3);
        let header = Header { detail: detail as u32, vertices: vertices.len() as u32, ends };
        let parts =
            [bytemuck::bytes_of(&header), bytemuck::cast_slice(&vertices), bytemuck::cast_slice(&indices)];
        std::fs::write(folder.join(format!("{detail:?}.mesh").to_lowercase()), parts.concat())?;
    }
    Ok(())
}

/// Its surface at each level of detail.
fn levels_of(piece: &Piece) -> Vec<Surface> {
    let finest = surface::of(|p| piece.solid(p), piece.bounds.map(Vec3::from), piece.cell);
    // Cloth is folded by moving its vertices, so it needs them everywhere.
    let evenness = if piece.group == Group::Cloth { 0.02 } else { 0.002 };
    let importance = |p| (piece.importance)(p) * if is_on_cut(piece, p) { 0.2 } else { 1.0 };
    let mut simplifier = Simplifier::new(&finest, importance, evenness);
    let level = |&count: &usize| if count == 0 { Surface::default() } else { simplifier.down_to(count) };
    let mut levels: Vec<_> = piece.triangles.iter().rev().map(level).collect();
    levels.reverse();
    if piece.material == Material::Head {
        // With so few triangles, favouring the face would leave none for the skull.
        let mut even = Simplifier::new(&levels[Detail::Middle as usize], |_| 1.0, 0.02);
        for detail in [Detail::Far, Detail::Outline] {
            levels[detail as usize] = even.down_to(piece.triangles[detail as usize]);
        }
    }
    levels[..=Detail::Far as usize].iter_mut().for_each(|level| fill_out(piece, level));
    levels
}

fn is_on_cut(piece: &Piece, p: Vec3) -> bool {
    (piece.cut)(p) > (piece.shape)(p)
}

/// A few flat faces lie inside the round limb that they stand for, which would make far players thin.
fn fill_out(piece: &Piece, surface: &mut Surface) {
    for _ in 0..3 {
        let mut pushes = vec![(Vec3::ZERO, 0.0); surface.points.len()];
        for triangle in &surface.triangles {
            let [a, b, c] = triangle.map(|corner| surface.points[corner]);
            let (depth, normal) = (-piece.solid((a + b + c) / 3.0), (b - a).cross(c - a));
            for &corner in triangle {
                pushes[corner].0 += normal * depth.clamp(-0.01, 0.01) * 0.6;
                pushes[corner].1 += normal.length();
            }
        }
        surface
            .points
            .iter_mut()
            .zip(pushes)
            .for_each(|(point, (push, area))| *point += push / area.max(1e-9));
    }
}

fn add(
    piece: &Piece,
    surface: &Surface,
    all: &[Piece],
    detail: Detail,
    vertices: &mut Vec<Vertex>,
    indices: &mut Vec<u16>,
) {
    let grain = GRAIN_METRES[detail as usize];
    let faces_cut = |triangle: &[usize; 3]| {
        let [a, b, c] = triangle.map(|corner| surface.points[corner]);
        let (centre, facing) = ((a + b + c) / 3.0, (b - a).cross(c - a));
        let agreement = |field| field::normal(field, centre, 0.002).dot(facing);
        (piece.cut)(centre) > -0.015 && agreement(piece.cut) > agreement(piece.shape)
    };
    let (cut, mut outer): (Vec<_>, Vec<_>) = surface.triangles.iter().copied().partition(faces_cut);
    let mut points = surface.points.clone();
    if detail > Detail::Far {
        // Simplifying leaves a hem ragged.
        let on_cut: HashSet<usize> = cut.iter().flatten().copied().collect();
        for &corner in outer.iter().flatten().filter(|corner| on_cut.contains(corner)) {
            for field in [piece.shape, piece.cut] {
                let p = points[corner];
                points[corner] -= field::normal(field, p, 0.001) * field(p).clamp(-0.004, 0.004);
            }
        }
    }
    // A shadow needs a closed solid. Up close, the inside of a hem is dark.
    let inner = match (detail, piece.shows_cut) {
        (Detail::Outline, _) | (Detail::Far, true) => {
            outer.extend(cut);
            Vec::new()
        }
        (_, shows_cut) => cut.into_iter().filter(|_| shows_cut).collect(),
    };
    let mut shades = HashMap::new();
    for mirror in [Vec3::ONE, MIRROR].into_iter().take(1 + usize::from(piece.is_paired)) {
        for (triangles, is_outer) in [(&outer, true), (&inner, false)] {
            let mut numbers = HashMap::new();
            let corners =
                triangles.iter().flat_map(|&[a, b, c]| if mirror == MIRROR { [c, b, a] } else { [a, b, c] });
            indices.extend(corners.map(|corner| {
                *numbers.entry(corner).or_insert_with(|| {
                    let p = points[corner];
                    let normal = field::normal(piece.shape, p, grain);
                    let shade = || openness(piece, all, p - normal * (piece.shape)(p), normal, grain);
                    let open = if is_outer { *shades.entry(corner).or_insert_with(shade) } else { 0.12 };
                    vertices.push(vertex(piece, p * mirror, normal * mirror, open));
                    u16::try_from(vertices.len() - 1).expect("the budgets keep a mesh within 16-bit indices")
                })
            }));
        }
    }
}

fn vertex(piece: &Piece, p: Vec3, normal: Vec3, openness: f32) -> Vertex {
    if piece.group == Group::Ball {
        return Vertex::new(p, normal, [0; 4], [1.0, 0.0, 0.0, 0.0]);
    }
    let is_hand = piece.material == Material::Arm && limbs::in_arm(p).z < 0.915;
    let material = if is_hand { Material::Hand } else { piece.material };
    let (bones, weights) = binding::bones(p, material);
    let mut vertex = Vertex::new(p, normal, bones, weights);
    vertex.position[3] = material as i16;
    vertex.normal = signed_bytes(normal, openness);

    let moved = |p| binding::on_woman(p, material);
    let [x, y, z] = Vec3::AXES.map(|axis| (moved(p + axis * 0.001) - moved(p)) * 1000.0);
    let her_normal = (Mat3::from_cols(x, y, z).inverse().transpose() * normal).normalize_or(normal);
    vertex.shift = signed_bytes((moved(p) - p) / 0.04, binding::flesh(p, material));
    vertex.shifted_normal = signed_bytes(her_normal, binding::slack(p, material));
    vertex
}

/// The share of the sky that a point sees past the rest of the body, by marching cones through the fields.
fn openness(piece: &Piece, all: &[Piece], p: Vec3, normal: Vec3, grain: f32) -> f32 {
    const RAYS: usize = 14;
    const REACH: f32 = 0.2;
    let is_held = |piece: &Piece| {
        piece.group == Group::Ball || matches!(piece.material, Material::Card | Material::Flag)
    };
    if is_held(piece) {
        return 1.0;
    }
    // A point that is itself under the kit shares triangles with skin that shows, and must not blacken it.
    let covers = |other: &Piece| other.material != piece.material && other.solid(p.with_y(p.y.abs())) < 0.0;
    if all.iter().filter(|other| other.shows_cut).any(covers) {
        return 0.45;
    }
    let nearest = |p: Vec3, within: f32| {
        let p = p.with_y(p.y.abs());
        let is_near =
            |piece: &&Piece| p.distance(p.clamp(piece.bounds[0].into(), piece.bounds[1].into())) < within;
        all.iter()
            .filter(|piece| !is_held(piece))
            .filter(is_near)
            .map(|piece| piece.solid(p))
            .fold(within, f32::min)
    };
    let (across, along) = normal.any_orthonormal_pair();
    let ray = |index: usize| {
        let (spread, turn) = (0.8 * (index as f32 + 0.5) / RAYS as f32, index as f32 * 2.399_963);
        let way = (across * turn.cos() + along * turn.sin()) * spread.sqrt() + normal * (1.0 - spread).sqrt();
        let first = (piece.cell * 2.0).max(grain * 2.0);
        let steps = std::iter::successors(Some(first), |step| Some(step * 2.0).filter(|&step| step < REACH));
        let clear = |step: f32| (0.5 + 0.5 * nearest(p + way * step, 0.3 * step) / (0.3 * step)).max(0.0);
        steps.map(clear).fold(1.0, f32::min)
    };
    (0..RAYS).map(ray).sum::<f32>() / RAYS as f32
}
