//! Bakes the turf's two textures, so that a pixel of grass costs two look-ups.

use glam::{UVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};
use touchline_model::Pitch;

use super::{SurfaceLook, TURF_MARGIN};
use crate::noise;

const COLORS_SIZE: (u32, u32) = (768, 320);
const BAND_METRES: f32 = 5.3;
/// Beyond this, behind the boards, the turf is darker and unmown.
const APRON_METRES: f32 = 5.2;
const EARTH: Vec3 = Vec3::new(0.235, 0.22, 0.105);
const BLADES_SIDE: u32 = 512;
const BLADE_COUNT: usize = 70_000;

fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

/// Over the whole turf: the square root of its albedo, and in alpha which way the blades were mown.
pub fn colors(pitch: &Pitch, look: SurfaceLook) -> RgbaImage {
    let half_size = pitch.size / 2.0;
    let (texels, color) = (UVec2::from(COLORS_SIZE).as_vec2(), look.color.linear());
    let texel = (half_size + TURF_MARGIN) * 2.0 / texels;
    RgbaImage::from_fn(COLORS_SIZE.0, COLORS_SIZE.1, |x, y| {
        let point = (Vec2::new(x as f32, y as f32) + 0.5 - texels / 2.0) * texel;
        let [broad, patch, clump] =
            [(9.0, 1), (2.3, 2), (0.6, 3)].map(|(size, seed)| noise::smooth(point / size, seed));
        // The mower leaves streaks along its path, across the pitch.
        let streak = noise::tiling(point / Vec2::new(0.45, 14.0), 1 << 16, 4);
        let toward_corner = (point / half_size).length_squared().min(2.4) / 2.0;
        let mottle =
            0.025 + 0.04 * broad + 0.028 * patch + 0.028 * clump + 0.03 * streak - 0.09 * toward_corner;
        let apron = (((point.abs() - half_size).max_element() - APRON_METRES) * 4.0).clamp(0.0, 1.0);
        let bands = mown_bands(point + 0.04 * patch + 0.03 * clump, half_size, texel) * (1.0 - apron);

        let lightness = 1.0 + mottle * look.blades + 0.022 * bands.y * look.stripes - 0.22 * apron;
        let dryness = (0.11 * noise::smooth(point / 6.0, 5) - 0.06 * patch) * look.blades;
        let wear = traffic(point, pitch) * (0.8 + 0.35 * patch + 0.5 * clump) * look.wear;
        let albedo = (color * (1.0 + dryness * Vec3::new(0.55, 0.12, -0.1)))
            .lerp(EARTH, wear.clamp(0.0, 1.0))
            * lightness;
        Rgba(albedo.map(f32::sqrt).extend(0.5 + 0.5 * bands.x).to_array().map(byte))
    })
}

/// From -1 to 1 in alternate bands along each axis, a whole number of which fit each half of the pitch.
fn mown_bands(point: Vec2, half_size: Vec2, softness: Vec2) -> Vec2 {
    let width = half_size / (half_size / BAND_METRES).round().max(Vec2::ONE);
    let from_edge = (((point / width * 0.5 + 0.25).fract_gl() - 0.5).abs() * 2.0 - 0.5) * width;
    (from_edge / softness).clamp(Vec2::NEG_ONE, Vec2::ONE)
}

/// How much boots tread on a point, from 0 to about 1.
fn traffic(point: Vec2, pitch: &Pitch) -> f32 {
    let (folded, half_size) = (point.abs(), pitch.size / 2.0);
    let patch =
        |centre: Vec2, radii: Vec2| 1.0 / (1.0 + ((folded - centre) / radii).length_squared()).powi(2);
    let midfield = 0.16 * patch(Vec2::ZERO, half_size * Vec2::new(0.8, 0.55));
    let Some((goal, measures)) = pitch.goal.zip(pitch.football) else { return midfield };
    let from_goal = |metres: f32| pitch.before_goal(1.0, metres);
    // Each assistant referee runs one half of one touchline.
    let is_patrolled = point.x * point.y > 0.0;
    let assistant =
        patch(half_size * Vec2::new(0.6, 1.0) + Vec2::Y * 0.9, Vec2::new(half_size.x * 0.45, 0.6));
    patch(from_goal(1.3), Vec2::new(2.2, goal.half_width * 0.93))
        + 0.6 * patch(from_goal(measures.penalty_spot_depth), Vec2::splat(1.2))
        + 0.3 * patch(from_goal(measures.penalty_area.x * 0.55), measures.penalty_area * Vec2::new(0.67, 0.6))
        + 0.5 * patch(Vec2::ZERO, Vec2::splat(1.6))
        + midfield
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
