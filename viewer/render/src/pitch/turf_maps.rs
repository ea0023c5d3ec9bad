//! Bakes the turf's two textures, so that a pixel of grass costs two look-ups.

use glam::Vec2;
use image::{Rgba, RgbaImage};

use super::TURF_MARGIN;
use crate::noise;

const CONDITION_SIZE: (u32, u32) = (512, 384);
const BLADES_SIDE: u32 = 512;
const BLADE_COUNT: usize = 70_000;

fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

/// Over the whole turf. Red: lightness about 0.5. Green: dryness about 0.5. Blue: wear. Alpha: the mower's wander.
pub fn condition(half_size: Vec2) -> RgbaImage {
    let (width, height) = CONDITION_SIZE;
    RgbaImage::from_fn(width, height, |x, y| {
        let uv = (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(width as f32, height as f32);
        let point = (uv * 2.0 - 1.0) * (half_size + TURF_MARGIN);
        let [broad, patch, clump] =
            [(9.0, 1), (2.3, 2), (0.6, 3)].map(|(size, seed)| noise::smooth(point / size, seed));
        // The mower leaves streaks along its path, across the pitch.
        let streak = noise::tiling(point / Vec2::new(0.45, 14.0), 1 << 16, 4);
        let toward_corner = (point / half_size).length_squared().min(2.4) / 2.0;
        let lightness =
            0.56 + 0.11 * broad + 0.08 * patch + 0.07 * clump + 0.08 * streak - 0.2 * toward_corner;
        let dryness = 0.5 + 0.25 * noise::smooth(point / 6.0, 5) + 0.18 * noise::smooth(point / 1.3, 6);
        let wear = traffic(point, half_size) * (0.7 + 0.35 * patch + 0.45 * clump);
        Rgba([lightness, dryness, wear, 0.5 + 0.3 * patch + 0.2 * clump].map(byte))
    })
}

/// How much boots tread on a point, from 0 to about 1.
fn traffic(point: Vec2, half_size: Vec2) -> f32 {
    let folded = point.abs();
    let patch =
        |centre: Vec2, radii: Vec2| 1.0 / (1.0 + ((folded - centre) / radii).length_squared()).powi(2);
    let from_goal = |metres: f32| Vec2::new(half_size.x - metres, 0.0);
    // Each assistant referee runs one half of one touchline.
    let is_patrolled = point.x * point.y > 0.0;
    let assistant =
        patch(half_size * Vec2::new(0.6, 1.0) + Vec2::Y * 0.9, Vec2::new(half_size.x * 0.45, 0.6));
    patch(from_goal(1.3), Vec2::new(2.2, 3.4))
        + 0.6 * patch(from_goal(11.0), Vec2::splat(1.2))
        + 0.3 * patch(from_goal(9.0), Vec2::new(11.0, 12.0))
        + 0.5 * patch(Vec2::ZERO, Vec2::splat(1.6))
        + 0.16 * patch(Vec2::ZERO, half_size * Vec2::new(0.8, 0.55))
        + if is_patrolled { 0.55 * assistant } else { 0.0 }
}

/// A tile of blades seen from above. Red: lightness about 0.5. Green: dryness about 0.5.
pub fn blades() -> RgbaImage {
    let side = BLADES_SIDE as usize;
    let mut rng = fastrand::Rng::with_seed(7);
    let mut tips = vec![Vec2::new(-0.75, -0.2); side * side];
    for _ in 0..BLADE_COUNT {
        let root = Vec2::new(rng.f32(), rng.f32()) * side as f32 + side as f32;
        let lean = Vec2::from_angle(rng.f32() * std::f32::consts::TAU);
        let (shade, dryness) = (rng.f32() - 0.6, rng.f32().powi(4) * 1.5 - 0.3);
        for step in 0..rng.u32(3..8) {
            let texel = root + lean * step as f32;
            tips[texel.y as usize % side * side + texel.x as usize % side] =
                Vec2::new(shade + step as f32 * 0.13, dryness);
        }
    }
    let mean = tips.iter().sum::<Vec2>() / tips.len() as f32;
    RgbaImage::from_fn(BLADES_SIDE, BLADES_SIDE, |x, y| {
        let uv = Vec2::new(x as f32, y as f32) / side as f32;
        let octave = |cells: i32| noise::tiling(uv * cells as f32, cells, cells as u32);
        let (tuft, clump) = (octave(67), octave(23));
        let tip = tips[y as usize * side + x as usize] - mean;
        let (lightness, dryness) =
            (0.36 * tip.x + 0.1 * tuft + 0.06 * clump, 0.4 * tip.y + 0.12 * octave(37));
        Rgba([byte(0.5 + lightness), byte(0.5 + dryness), 0, 255])
    })
}
