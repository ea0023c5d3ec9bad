//! Smooth noise for generated art.

use glam::{IVec2, Vec2};

/// Value noise from -1 to 1, with features about 1 apart, that repeats every `period`.
pub fn tiling(point: Vec2, period: i32, seed: u32) -> f32 {
    let floor = point.floor();
    let (cell, t) = (floor.as_ivec2(), point - floor);
    let t = t * t * (3.0 - 2.0 * t);
    let corner = |x: i32, y: i32| lattice((cell + IVec2::new(x, y)).rem_euclid(IVec2::splat(period)), seed);
    let row = |y: i32| corner(0, y) * (1.0 - t.x) + corner(1, y) * t.x;
    row(0) * (1.0 - t.y) + row(1) * t.y
}

/// Value noise from -1 to 1, with features about 1 apart.
pub fn smooth(point: Vec2, seed: u32) -> f32 {
    // Turned off the axes, where the lattice would show.
    tiling(Vec2::new(0.8, 0.6).rotate(point), 1 << 16, seed)
}

fn lattice(cell: IVec2, seed: u32) -> f32 {
    let mut hash = (cell.x as u32).wrapping_mul(0x9e37_79b1) ^ (cell.y as u32).wrapping_mul(0x85eb_ca77);
    hash = (hash ^ seed.wrapping_mul(0xc2b2_ae3d) ^ hash >> 15).wrapping_mul(0x2c1b_3c6d);
    hash = (hash ^ hash >> 13).wrapping_mul(0x297a_2d39);
    (hash >> 8) as f32 / (1 << 23) as f32 - 1.0
}
