//! Paints each of the people of poses.rs from several sides, so that a card can show whichever the camera sees.
//!
//! A sprite holds no colours, only how much shirt (red), skin (green) and hair (blue) each texel shows, already
//! shaded and multiplied by its cover (alpha). Mipmaps then average a far spectator correctly.

use glam::{IVec2, Quat, Vec2, Vec3, Vec4, vec2, vec3};
use image::{Rgba, RgbaImage};

use super::poses::{self, Capsule, Stance, VARIANTS};

/// Mirrored by surface_crowd.wgsl. A column for each variant, and a row for each view of each stance.
const CELL_TEXELS: IVec2 = IVec2::new(80, 160);
const CELL_METRES: Vec2 = vec2(1.1, 2.2);
const TEXEL_METRES: f32 = CELL_METRES.x / CELL_TEXELS.x as f32;
/// How far he is turned from the camera, toward the right of the picture. The other side is the mirror image.
const VIEW_DEGREES: [f32; 4] = [8.0, 42.0, 85.0, 155.0];
/// The nearness of a texel that shows nothing.
const EMPTY: f32 = -9.0;

pub fn paint() -> RgbaImage {
    let cells = IVec2::new(VARIANTS as i32, (Stance::ALL.len() * VIEW_DEGREES.len()) as i32);
    let size = (cells * CELL_TEXELS).as_uvec2();
    let (mut image, mut cell) = (RgbaImage::new(size.x, size.y), Cell::default());
    for (variant, stance) in (0..VARIANTS).flat_map(|variant| Stance::ALL.map(|stance| (variant, stance))) {
        let person = poses::person(variant, stance);
        for (view, degrees) in VIEW_DEGREES.into_iter().enumerate() {
            cell.fill(&person, Quat::from_rotation_z(degrees.to_radians()));
            let row = stance as usize * VIEW_DEGREES.len() + view;
            cell.light(&mut image, IVec2::new(variant as i32, row as i32) * CELL_TEXELS);
        }
    }
    image
}

/// One view, before it is lit.
#[derive(Default)]
struct Cell {
    /// Multiplied by their cover, which is last.
    materials: Vec<Vec4>,
    /// In texels toward the camera.
    nearness: Vec<f32>,
}

impl Cell {
    fn fill(&mut self, person: &[Capsule], turn: Quat) {
        let count = CELL_TEXELS.element_product() as usize;
        (self.materials, self.nearness) = (vec![Vec4::ZERO; count], vec![EMPTY / TEXEL_METRES; count]);
        for capsule in person {
            let in_texels = |end: Vec3| {
                let end = turn * end;
                vec3(end.y + CELL_METRES.x / 2.0, CELL_METRES.y - end.z, end.x) / TEXEL_METRES
            };
            self.add(
                capsule.ends.map(in_texels),
                capsule.radius / TEXEL_METRES,
                capsule.material.extend(1.0),
            );
        }
    }

    fn add(&mut self, [start, end]: [Vec3; 2], radius: f32, material: Vec4) {
        // Seen end on, it is the nearer end that shows.
        let (start, along) = if start.z > end.z { (start, end - start) } else { (end, start - end) };
        let share_per_texel = along.truncate() / along.truncate().length_squared().max(1.0);
        let low = (start.min(start + along).truncate() - radius).as_ivec2().max(IVec2::ZERO);
        let high = (start.max(start + along).truncate() + radius + 1.0).as_ivec2().min(CELL_TEXELS - 1);
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                let offset = vec2(x as f32 + 0.5, y as f32 + 0.5) - start.truncate();
                let share = offset.dot(share_per_texel).clamp(0.0, 1.0);
                let from_axis = (offset - along.truncate() * share).length();
                let cover = (radius - from_axis + 0.5).min(1.0);
                if cover <= 0.0 {
                    continue;
                }
                let index = (y * CELL_TEXELS.x + x) as usize;
                let near =
                    start.z + along.z * share + (radius * radius - from_axis * from_axis).max(0.0).sqrt();
                let (old, in_front) =
                    (self.materials[index], (near - self.nearness[index] + 0.5).clamp(0.0, 1.0));
                let under = old + material * cover * (1.0 - old.w);
                self.materials[index] = under.lerp(old.lerp(material, cover), in_front);
                if cover > 0.5 || old.w == 0.0 {
                    self.nearness[index] = self.nearness[index].max(near);
                }
            }
        }
    }

    /// Lights it from above by the slope of its depth, which rounds the joins between capsules.
    fn light(&self, image: &mut RgbaImage, corner: IVec2) {
        for (index, material) in self.materials.iter().enumerate().filter(|(_, material)| material.w > 0.0) {
            let at = IVec2::new(index as i32 % CELL_TEXELS.x, index as i32 / CELL_TEXELS.x);
            let rise = |x: i32, y: i32| {
                let beside = (at + IVec2::new(x, y)).clamp(IVec2::ZERO, CELL_TEXELS - 1);
                self.nearness[(beside.y * CELL_TEXELS.x + beside.x) as usize] - self.nearness[index]
            };
            let slope = |x: i32, y: i32| (rise(-x, -y).clamp(-2.5, 1.0) - rise(x, y).clamp(-2.5, 1.0)) / 2.0;
            let normal = vec3(slope(1, 0), -slope(0, 1), 1.0).normalize();
            // What stands out above or beside a texel shades it.
            let shade = |(x, y): (i32, i32)| ((rise(x, y) - 1.0) / 4.0).clamp(0.0, 1.0);
            let shaded: f32 = [(0, -2), (0, -5), (-3, -2), (3, -2)].map(shade).iter().sum();
            // Darker toward the lap, where the row in front keeps the light off.
            let height = CELL_METRES.y - at.y as f32 * TEXEL_METRES;
            let open = ((height - 0.62) / 0.75).clamp(0.3, 1.0) * (1.0 - 0.2 * shaded);
            let light = (0.12 + 0.72 * normal.z * normal.z + 0.6 * normal.y).clamp(0.1, 1.0) * open;
            let color = (material.truncate() * light).extend(material.w);
            image[(corner + at).as_uvec2().into()] =
                Rgba(color.to_array().map(|part| (part * 255.0 + 0.5) as u8));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_face_shows_from_the_front_and_less_and_less_from_further_round() {
        let sheet = paint();
        let skin_of_head = |view: u32| -> u32 {
            let top = (VIEW_DEGREES.len() as u32 + view) * CELL_TEXELS.y as u32;
            let texels = (top + 30..top + 52).flat_map(|y| (0..sheet.width()).map(move |x| (x, y)));
            texels.map(|at| u32::from(sheet[at][1])).sum()
        };
        let [front, _, side, back] = [0, 1, 2, 3].map(skin_of_head);
        assert!(front > side && side > back && front > 2 * back, "{front}, {side}, {back}");
    }
}
