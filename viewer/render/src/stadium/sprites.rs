//! Paints the spectators' sprites from capsules.
//!
//! A sprite holds no colours, only how much shirt (red), skin (green) and hair or trousers (blue) each texel
//! shows, already shaded and multiplied by its cover (alpha). Mipmaps then average a far spectator correctly.

use glam::{Vec2, Vec4, vec2};
use image::{Rgba, RgbaImage};

/// Mirrored by surface_crowd.wgsl. The top row is calm, the bottom row cheers.
const COLUMNS: u32 = 8;
const CELL_TEXELS: (u32, u32) = (64, 128);
const CELL_METRES: Vec2 = vec2(1.15, 2.3);

const SHIRT: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
const SKIN: Vec4 = Vec4::new(0.0, 1.0, 0.0, 1.0);
const HAIR: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);
const TROUSERS: Vec4 = Vec4::new(0.0, 0.0, 0.0, 1.0);

/// An elbow and a hand, for the arm on the right of the picture.
type Arm = [Vec2; 2];
const HANGING: Arm = [vec2(0.235, 1.12), vec2(0.2, 0.88)];
const IN_LAP: Arm = [vec2(0.235, 1.12), vec2(0.07, 0.96)];
const FOLDED: Arm = [vec2(0.225, 1.14), vec2(-0.08, 1.2)];
const AT_CHIN: Arm = [vec2(0.19, 1.15), vec2(0.05, 1.45)];
const CLAPPING: Arm = [vec2(0.24, 1.15), vec2(0.025, 1.32)];
const RAISED: Arm = [vec2(0.3, 1.68), vec2(0.36, 1.98)];
const FIST: Arm = [vec2(0.35, 1.5), vec2(0.31, 1.8)];
const OVERHEAD: Arm = [vec2(0.26, 1.7), vec2(0.04, 1.96)];

const POSES: [[[Arm; 2]; COLUMNS as usize]; 2] = [
    [
        [HANGING, HANGING],
        [IN_LAP, IN_LAP],
        [FOLDED, FOLDED],
        [IN_LAP, AT_CHIN],
        [HANGING, IN_LAP],
        [CLAPPING, CLAPPING],
        [AT_CHIN, FOLDED],
        [IN_LAP, HANGING],
    ],
    [
        [RAISED, RAISED],
        [FIST, FIST],
        [RAISED, RAISED],
        [HANGING, RAISED],
        [OVERHEAD, OVERHEAD],
        [RAISED, FIST],
        [RAISED, RAISED],
        [FIST, CLAPPING],
    ],
];

struct Capsule {
    ends: [Vec2; 2],
    radius: f32,
    material: Vec4,
}

pub fn paint() -> RgbaImage {
    let (width, height) = CELL_TEXELS;
    let mut image = RgbaImage::new(width * COLUMNS, height * 2);
    for (row, column) in (0..2).flat_map(|row| (0..COLUMNS).map(move |column| (row, column))) {
        let capsules = person(POSES[row as usize][column as usize], column, row == 1);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let share = vec2((x as f32 + 0.5) / width as f32 - 0.5, 1.0 - (y as f32 + 0.5) / height as f32);
            let texel =
                capsules.iter().fold(Vec4::ZERO, |behind, capsule| capsule.over(behind, share * CELL_METRES));
            image.put_pixel(
                column * width + x,
                row * height + y,
                Rgba(texel.to_array().map(|part| (part * 255.0) as u8)),
            );
        }
    }
    image
}

/// From back to front.
fn person(arms: [Arm; 2], variant: u32, is_cheering: bool) -> Vec<Capsule> {
    let mut capsules = Vec::new();
    let mut add = |a: Vec2, b: Vec2, radius: f32, material: Vec4| {
        capsules.push(Capsule { ends: [a, b], radius, material })
    };
    let head = vec2([0.0, 0.015, -0.02, 0.025][variant as usize % 4], 1.62);
    let (has_long_hair, has_cap, has_long_sleeves) =
        (variant % 4 == 3, variant == 2 || variant == 5, variant.is_multiple_of(2));
    if has_long_hair {
        add(head, head - Vec2::Y * 0.13, 0.108, HAIR);
    }
    for side in [-1.0, 1.0] {
        add(vec2(0.085 * side, 0.88), vec2(0.11 * side, 0.07), 0.08, TROUSERS);
    }
    add(vec2(0.0, 1.04), vec2(0.0, 1.3), 0.18, SHIRT);
    add(vec2(-0.13, 1.385), vec2(0.13, 1.385), 0.085, SHIRT);
    add(vec2(0.0, 1.46), head, 0.047, SKIN * Vec4::new(0.7, 0.7, 0.7, 1.0));
    add(head + Vec2::Y * 0.035, head + Vec2::Y * 0.01, 0.093, if has_cap { SHIRT } else { HAIR });
    // Most look to one side.
    let face = head + Vec2::X * [0.0, 0.022, -0.015, 0.0, 0.03, 0.012, -0.028, 0.018][variant as usize];
    add(face - Vec2::Y * 0.005, face - Vec2::Y * 0.04, 0.072, SKIN);
    if variant == 4 {
        add(vec2(0.0, 1.4), vec2(0.0, 0.95), 0.045, HAIR);
    }
    for side in [-1.0, 1.0] {
        add(face + vec2(0.02 * side, 0.0), face + vec2(0.038 * side, 0.0), 0.008, HAIR);
    }
    if is_cheering {
        add(face - Vec2::Y * 0.06, face - Vec2::Y * 0.07, 0.016, TROUSERS);
    }
    if is_cheering && arms == [RAISED, RAISED] && variant > 0 {
        add(vec2(-0.36, 2.0), vec2(0.36, 2.0), 0.07, SHIRT);
    }
    for (arm, side) in arms.into_iter().zip([-1.0, 1.0]) {
        let [shoulder, elbow, hand] = [vec2(0.185, 1.4), arm[0], arm[1]].map(|point| point * vec2(side, 1.0));
        add(shoulder, elbow, 0.052, SHIRT);
        add(elbow, hand, 0.04, if has_long_sleeves { SHIRT } else { SKIN });
        add(hand, hand, 0.044, SKIN);
    }
    capsules
}

impl Capsule {
    fn over(&self, behind: Vec4, point: Vec2) -> Vec4 {
        let (start, along) = (self.ends[0], self.ends[1] - self.ends[0]);
        let share = ((point - start).dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0);
        let offset = point - start - along * share;
        let texel_metres = CELL_METRES.x / CELL_TEXELS.0 as f32;
        let cover = ((self.radius - offset.length()) / texel_metres + 0.5).clamp(0.0, 1.0);
        if cover == 0.0 {
            return behind;
        }
        // Rounded, lit from above, and darker toward the lap, where the row in front shades it.
        let normal = offset / self.radius;
        let roundness = (1.0 - normal.length_squared()).max(0.0).sqrt();
        let light = (0.46 + 0.42 * roundness + 0.34 * normal.y) * ((point.y - 0.62) / 0.68).clamp(0.3, 1.0);
        behind.lerp((self.material.truncate() * light.min(1.0)).extend(1.0), cover)
    }
}
