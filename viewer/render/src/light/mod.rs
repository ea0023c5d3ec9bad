//! The sun, and the shadow map that follows play.

mod sky;

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec2, Vec3};
pub use sky::Sky;
use touchline_scene::Scene;

use crate::Theme;
use crate::frame::View;

/// The shadow map's depth range, either side of its centre.
const HALF_DEPTH_METRES: f32 = 100.0;
const SMALLEST_SIDE_METRES: f32 = 64.0;
const LARGEST_SIDE_METRES: f32 = 128.0;

/// The unit vector toward the sun, or the strongest floodlight.
pub fn sun_direction(theme: &Theme) -> Vec3 {
    let elevation = theme.light.elevation_degrees.0.to_radians();
    (Vec2::from_angle(theme.light.azimuth_degrees.0.to_radians()) * elevation.cos()).extend(elevation.sin())
}

/// Where the shadow map lies.
///
/// It covers the turf that the picture spans at the depth of its subject, not the frustum, most of which is
/// empty air. Its size changes in steps and it moves in whole texels; otherwise every edge would crawl.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShadowFit {
    pub clip_from_world: Mat4,
    pub texel_metres: f32,
    /// From a point one metre up to its shadow on the ground.
    pub reach_per_metre: Vec2,
}

impl ShadowFit {
    pub fn new(scene: &Scene, theme: &Theme, view: &View) -> Self {
        let sun = sun_direction(theme);
        let light_from_world = view::look_at_mat4(Vec3::ZERO, -sun, Vec3::Z);
        let focus = scene.camera.target;
        let side = (view.size.x as f32 / view.pixels_per_metre(focus) * 1.5)
            .clamp(SMALLEST_SIDE_METRES, LARGEST_SIDE_METRES);
        // Steps of the root of two.
        let side = SMALLEST_SIDE_METRES * ((side / SMALLEST_SIDE_METRES).log2() * 2.0).ceil().exp2().sqrt();
        let texel_metres = side / view.preset.shadow_map_size as f32;
        let centre = light_from_world.transform_point3(focus);
        let snapped = (centre.truncate() / texel_metres).round() * texel_metres;
        let (low, high) = (snapped - side / 2.0, snapped + side / 2.0);
        let (near, far) = (-centre.z - HALF_DEPTH_METRES, -centre.z + HALF_DEPTH_METRES);
        let clip_from_light = directx::orthographic(low.x, high.x, low.y, high.y, near, far);
        Self {
            clip_from_world: clip_from_light * light_from_world,
            texel_metres,
            reach_per_metre: -sun.truncate() / sun.z,
        }
    }
}

impl View {
    /// Whether the shadow of something `height` metres tall, standing at `pos`, may be in the picture.
    pub fn sees_shadow_of(&self, pos: Vec2, height: f32) -> bool {
        let half_reach = self.shadow.reach_per_metre * height / 2.0;
        self.sees((pos + half_reach).extend(0.0), half_reach.length() + 1.2)
    }
}

/// Where a point one metre up is thrown by the floodlights at the other three corners.
pub fn other_floodlights(reach_per_metre: Vec2) -> [Vec2; 3] {
    [Vec2::new(-1.0, 1.0), Vec2::new(1.0, -1.0), Vec2::NEG_ONE].map(|mirror| reach_per_metre * mirror)
}
