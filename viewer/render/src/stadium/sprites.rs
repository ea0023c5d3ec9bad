//! Paints the spectators' sprites from capsules.
//!
//! A sprite holds no colours, only how much shirt (red), skin (green) and hair or trousers (blue) each texel
//! shows, already shaded and multiplied by its cover (alpha). Mipmaps then average a far spectator correctly.

use glam::{UVec2, Vec2, Vec4, vec2};
use image::{Rgba, RgbaImage};

/// Mirrored by surface_crowd.wgsl. The top row is calm, the bottom row cheers.
const COLUMNS: u32 = 16;
const CELL_TEXELS: UVec2 = UVec2::new(128, 256);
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

const POSES: [[[Arm; 2]; 8]; 2] = [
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
    let mut image = RgbaImage::new(CELL_TEXELS.x * COLUMNS, CELL_TEXELS.y * 2);
    for (row, column) in (0..2).flat_map(|row| (0..COLUMNS).map(move |column| (row, column))) {
        let corner = UVec2::new(column, row) * CELL_TEXELS;
        for capsule in person(POSES[row as usize][column as usize * 11 / 2 % 8], column, row == 1) {
            capsule.paint(&mut image, corner);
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
    let mut rng = fastrand::Rng::with_seed(u64::from(variant) + 3);
    let mut about = |middle: f32, spread: f32| middle + spread * (2.0 * rng.f32() - 1.0);
    let (head, turn, girth) =
        (vec2(about(0.0, 0.03), about(1.615, 0.015)), about(0.0, 0.03), about(1.0, 0.12));
    let dim = |material: Vec4, level: f32| (material.truncate() * level).extend(1.0);
    // Some wear a dark coat open over their colours, or a scarf on it.
    let (has_coat, has_scarf) = (variant % 5 < 2, variant % 3 == 1);
    let top = if has_coat { dim(SHIRT, 0.12) + HAIR.with_w(0.0) * 0.5 } else { SHIRT };
    let (has_long_hair, has_hat) = (variant % 4 == 3, variant % 7 == 2);
    if has_long_hair {
        add(head, head - Vec2::Y * 0.14, 0.1, HAIR);
    }
    for side in [-1.0, 1.0] {
        let knee = vec2(about(0.12, 0.04) * side, 0.5);
        add(knee, vec2(0.11 * side, 0.07), 0.06, TROUSERS);
        add(vec2(0.085 * side, 0.88), knee, 0.082, TROUSERS);
    }
    add(vec2(0.0, 1.02), vec2(0.0, 1.29), 0.175 * girth, top);
    for side in [-1.0, 1.0] {
        add(vec2(0.05 * side, 1.42), vec2(0.15 * side * girth, 1.375), 0.07, top);
        add(vec2(0.12 * side, about(1.2, 0.06)), vec2(0.02 * side, about(1.05, 0.05)), 0.008, dim(top, 0.6));
    }
    if has_coat {
        add(vec2(0.0, 1.4), vec2(0.0, 0.93), 0.05, SHIRT);
    }
    add(vec2(0.0, 1.49), head, 0.047, dim(SKIN, 0.7));
    if has_scarf {
        add(vec2(-0.05, 1.485), vec2(0.05, 1.485), 0.038, SHIRT);
        for band in 0..6 {
            let at = vec2(0.07, 1.44 - 0.06 * band as f32);
            add(at, at - Vec2::Y * 0.03, 0.034, dim(SHIRT, [1.0, 0.35][band % 2]));
        }
    }
    let crown = head + vec2(-0.3 * turn, about(0.03, 0.008));
    add(crown, crown - Vec2::Y * 0.02, 0.084, if variant == 8 { SKIN } else { HAIR });
    let face = head + Vec2::X * 0.6 * turn;
    add(face + Vec2::Y * 0.008, face - Vec2::Y * 0.045, 0.066, SKIN);
    if variant.is_multiple_of(6) {
        add(face + vec2(-0.02, -0.08), face + vec2(0.02, -0.08), 0.034, HAIR + dim(SKIN, 0.25).with_w(0.0));
    }
    if has_hat {
        add(crown + vec2(-0.03, 0.035), crown + vec2(0.03, 0.035), 0.058, SHIRT);
    }
    let eyes = face + Vec2::X * 0.7 * turn;
    for side in [-1.0, 1.0] {
        add(eyes + vec2(0.02 * side, 0.0), eyes + vec2(0.036 * side, 0.0), 0.008, dim(SKIN, 0.3));
    }
    add(eyes - Vec2::Y * 0.012, eyes + vec2(0.2 * turn, -0.032), 0.01, SKIN);
    let mouth = eyes - Vec2::Y * 0.062;
    add(
        mouth - Vec2::X * 0.01,
        mouth + Vec2::X * 0.01,
        if is_cheering { 0.014 } else { 0.004 },
        dim(SKIN, 0.2),
    );
    if is_cheering && arms == [RAISED, RAISED] && variant % 2 == 1 {
        add(vec2(-0.36, 2.0), vec2(0.36, 2.0), 0.06, SHIRT);
    }
    for (arm, side) in arms.into_iter().zip([-1.0, 1.0]) {
        let [shoulder, elbow, hand] =
            [vec2(0.18 * girth, 1.385), arm[0], arm[1]].map(|point| point * vec2(side, 1.0));
        add(shoulder, elbow, 0.052, top);
        add(
            elbow,
            elbow.lerp(hand, 0.85),
            0.041,
            if has_coat || !variant.is_multiple_of(4) { top } else { SKIN },
        );
        add(elbow.lerp(hand, 0.92), hand, 0.034, SKIN);
    }
    capsules
}

impl Capsule {
    /// Over what is in the cell at `corner` already, on which it throws a soft shadow.
    fn paint(&self, image: &mut RgbaImage, corner: UVec2) {
        let texel_metres = CELL_METRES.x / CELL_TEXELS.x as f32;
        let origin = vec2(-CELL_METRES.x / 2.0, CELL_METRES.y);
        let texels = self.ends.map(|end| (end - origin) * vec2(1.0, -1.0) / texel_metres);
        let reach = self.radius * 1.6 / texel_metres + 1.0;
        let low = (texels[0].min(texels[1]) - reach).as_uvec2();
        let high = (texels[0].max(texels[1]) + reach).as_uvec2().min(CELL_TEXELS - 1);
        for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            let texel = &mut image[(corner.x + x, corner.y + y)];
            let point = origin + vec2(x as f32 + 0.5, -(y as f32) - 0.5) * texel_metres;
            let color = self.over(Vec4::from(texel.0.map(f32::from)) / 255.0, point, texel_metres);
            *texel = Rgba(color.to_array().map(|part| (part * 255.0 + 0.5) as u8));
        }
    }

    fn over(&self, behind: Vec4, point: Vec2, texel_metres: f32) -> Vec4 {
        let (start, along) = (self.ends[0], self.ends[1] - self.ends[0]);
        let share = ((point - start).dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0);
        let normal = (point - start - along * share) / self.radius;
        let cover = ((1.0 - normal.length()) * self.radius / texel_metres + 0.5).clamp(0.0, 1.0);
        let shadow = (1.6 - normal.length()).clamp(0.0, 0.6) * (0.3 - 0.35 * normal.y).clamp(0.0, 1.0);
        let behind = (behind.truncate() * (1.0 - shadow)).extend(behind.w);
        // Rounded, lit from above, and darker toward the lap, where the row in front shades it.
        let roundness = (1.0 - normal.length_squared()).max(0.0).sqrt();
        let light = (0.5 + 0.42 * roundness + 0.34 * normal.y) * ((point.y - 0.62) / 0.68).clamp(0.3, 1.0);
        behind.lerp((self.material.truncate() * light.clamp(0.0, 1.0)).extend(1.0), cover)
    }
}
