//! Keeps the stadium out of the way.
//!
//! All lines of sight to the pitch lie in one pyramid, from the camera to the four corners. A block that
//! may touch it is not drawn. That depends only on where the camera stands, so a pan never makes a stand pop.

use glam::{Vec2, Vec3};

/// Beyond the lines, for a player taking a throw or a corner.
const MARGIN: f32 = 1.0;

pub struct Sightlines {
    camera: Vec3,
    /// The pyramid's sides, facing outward.
    sides: [Vec3; 4],
    low: Vec3,
    high: Vec3,
}

impl Sightlines {
    pub fn new(camera: Vec3, pitch_half_size: Vec2) -> Self {
        let half = pitch_half_size + MARGIN;
        let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
            .map(|sign| (half * Vec2::from(sign)).extend(0.0));
        let sides =
            std::array::from_fn(|index| (corners[index] - camera).cross(corners[(index + 1) % 4] - camera));
        Self { camera, sides, low: corners[2].min(camera), high: corners[0].max(camera) }
    }

    /// False only when the convex hull of `points` certainly hides none of the pitch.
    pub fn may_be_blocked_by(&self, points: &[Vec3]) -> bool {
        let beyond_a_side =
            self.sides.iter().any(|side| points.iter().all(|&point| side.dot(point - self.camera) > 0.0));
        let beyond_the_box = (0..3).any(|axis| {
            points.iter().all(|point| point[axis] < self.low[axis])
                || points.iter().all(|point| point[axis] > self.high[axis])
        });
        !beyond_a_side && !beyond_the_box
    }
}
