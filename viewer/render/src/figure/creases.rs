//! A tile of creases that run roughly downward. cloth.wgsl lays it on at several angles, each as deep as the
//! pose calls for.

use glam::{IVec2, Vec2};
use image::RgbaImage;

const SIDE: i32 = 128;
const CREASES: usize = 34;

/// The slope across in red, the slope along in green, and the height in blue, each about a half.
pub fn tile() -> RgbaImage {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut heights = vec![0.0; (SIDE * SIDE) as usize];
    let index = |at: IVec2| (at.y.rem_euclid(SIDE) * SIDE + at.x.rem_euclid(SIDE)) as usize;
    for number in 0..CREASES {
        let mut between = |low: f32, high: f32| low + (high - low) * rng.f32();
        // Spread evenly by the plastic number, since random places leave bare patches.
        let centre = (Vec2::new(0.754_877_7, 0.569_840_3) * number as f32).fract() * SIDE as f32;
        let (half_length, width) = (between(22.0, 52.0), between(2.2, 6.0));
        let (slant, bow, lopsided) = (between(-0.28, 0.28), between(-7.0, 7.0), between(-0.5, 0.5));
        let height = width / 6.0 * if number % 3 == 0 { -0.9 } else { 0.8 };
        for down in -half_length as i32..=half_length as i32 {
            let along = down as f32 / half_length;
            let (middle, taper) = (centre.x + slant * down as f32 + bow * along * along, 1.0 - along * along);
            for x in (middle - 4.0 * width) as i32..=(middle + 4.0 * width) as i32 {
                let across = (x as f32 - middle) / width;
                // One side of a fold is steep, and the other long.
                let across = across * (1.0 + lopsided * across.signum());
                heights[index(IVec2::new(x, centre.y as i32 + down))] +=
                    height * taper * taper * (-across * across).exp();
            }
        }
    }
    let mean = heights.iter().sum::<f32>() / heights.len() as f32;
    RgbaImage::from_fn(SIDE as u32, SIDE as u32, |x, y| {
        let at = IVec2::new(x as i32, y as i32);
        let slope = |way: IVec2| heights[index(at + way)] - heights[index(at - way)];
        let parts = [slope(IVec2::X) * 2.0, slope(IVec2::Y) * 2.0, heights[index(at)] - mean, 1.0];
        parts.map(|part| (128.0 + 127.0 * part) as u8).into()
    })
}
