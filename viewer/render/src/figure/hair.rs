//! Haircuts, as the numbers from which locks.wgsl grows locks over a thickened scalp.

use glam::{Vec3, Vec4, vec4};
use touchline_scene::{Bone, Figure, Haircut};

use super::mesh::Detail;

/// Mirrored by locks.wgsl: four pairs, and a tip.
const VERTICES_PER_LOCK: u16 = 9;
const INDICES_PER_LOCK: u32 = 21;
/// At each level of detail. Their roots are spread so that any number from the first covers the head.
const LOCKS: [u16; 5] = [0, 0, 110, 900, 4200];

pub fn indices() -> Vec<u16> {
    let strip = |first: u16| {
        (first..first + VERTICES_PER_LOCK - 2).flat_map(|corner| [corner, corner + 1, corner + 2])
    };
    (0..LOCKS[Detail::Portrait as usize]).flat_map(|lock| strip(lock * VERTICES_PER_LOCK)).collect()
}

pub fn index_count(detail: Detail) -> u32 {
    u32::from(LOCKS[detail as usize]) * INDICES_PER_LOCK
}

/// Half a lock's width in metres: the fewer, the wider.
pub fn lock_width(detail: Detail) -> f32 {
    0.5 / f32::from(LOCKS[detail as usize].max(1)).powf(0.72)
}

/// `HAIR`, `LOCKS` and `TAIL` of skinning.wgsl.
pub fn texels(haircut: Haircut, figure: &Figure, t: f64) -> [Vec4; 3] {
    let (scalp, locks, tail) = match haircut {
        Haircut::Bald => ([0.0, 0.0, -1.0, 0.0], [0.0; 4], 0.0),
        Haircut::Shaved => ([0.0015, 0.0005, 0.5, 0.0], [0.0; 4], 0.0),
        Haircut::Fade => ([0.011, 0.001, 0.3, 0.001], [0.022, 0.0, 0.45, 0.0], 0.0),
        Haircut::Quiff => ([0.011, 0.003, 0.65, 0.0], [0.062, 0.016, 0.5, 0.75], 0.0),
        Haircut::Tousled => ([0.011, 0.006, 1.0, 0.004], [0.058, 0.036, 0.28, 0.0], 0.0),
        Haircut::Curls => ([0.022, 0.004, 0.7, 0.005], [0.024, 0.006, 0.7, 0.0], 0.0),
        Haircut::Afro => ([0.038, 0.027, 1.0, 0.005], [0.02, 0.02, 0.7, 0.0], 0.0),
        Haircut::Long => ([0.008, 0.008, 1.0, 0.002], [0.16, 0.12, 0.05, 0.45], 0.0),
        Haircut::Bun => ([0.005, 0.004, 1.0, 0.0], [0.11, 0.08, 0.0, 1.0], 0.07),
        Haircut::Ponytail => ([0.005, 0.004, 1.0, 0.0], [0.11, 0.08, 0.0, 1.0], 0.27),
        _ => ([0.009, 0.004, 0.85, 0.001], [0.034, 0.016, 0.3, 0.0], 0.0),
    };
    // Long hair hangs, trails behind a runner, and swings with the stride.
    let pace = (figure.vel.length() / 6.0).min(1.0);
    let swing = (figure.joint(Bone::LeftShin).pos - figure.joint(Bone::RightShin).pos)
        .dot(figure.joint(Bone::Pelvis).rotation * Vec3::X);
    let bounce = ((t * 0.017).sin() as f32) * 0.25 * pace;
    let hanging = (-figure.vel * 0.16).extend(bounce - 1.0);
    let way = figure.joint(Bone::Head).rotation.conjugate() * hanging + Vec3::Y * swing * pace * 1.3;
    let way = way.normalize_or(Vec3::NEG_Z);
    [scalp.into(), locks.into(), vec4(way.x, way.y, way.z, tail)]
}
