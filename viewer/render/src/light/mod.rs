//! The sun, and the shadow map that follows play.

mod sky;

use std::ops::RangeInclusive;

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec2, Vec3};
pub use sky::Sky;

use crate::Theme;
use crate::frame::View;

/// The shadow map's depth range, either side of its centre.
const HALF_DEPTH_METRES: f32 = 100.0;
const WIDE_SIDES_METRES: RangeInclusive<f32> = 64.0..=128.0;
const CLOSE_SIDES_METRES: RangeInclusive<f32> = 4.0..=22.0;

/// The unit vector toward the sun, or the strongest floodlight.
pub fn sun_direction(theme: &Theme) -> Vec3 {
    let elevation = theme.light.elevation_degrees.0.to_radians();
    (Vec2::from_angle(theme.light.azimuth_degrees.0.to_radians()) * elevation.cos()).extend(elevation.sin())
}

/// Where the shadow maps lie: a wide one, and for a close-up a second round the subject, each in half the texture.
///
/// They cover the turf that the picture spans at the depth of its subject, not the frustum, most of which is
/// empty air. Their sizes change in steps and they move in whole texels; otherwise every edge would crawl.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShadowFit {
    wide_from_world: Mat4,
    /// A shift in clip space, and a scale that is 0 if there is no close map.
    pub close_from_wide: Vec3,
    /// In the wide map.
    pub texel_metres: f32,
    /// From a point one metre up to its shadow on the ground.
    pub reach_per_metre: Vec2,
}

impl ShadowFit {
    pub fn new(theme: &Theme, view: &View) -> Self {
        let sun = sun_direction(theme);
        let (across, along) = sun.any_orthonormal_pair();
        let offset = view.sample.sun_offset();
        let sun = (sun + across * offset.x + along * offset.y).normalize();
        let light_from_world = view::look_at_mat4(Vec3::ZERO, -sun, Vec3::Z);
        let centre = light_from_world.transform_point3(view.focus);
        let wanted = view.size.max_element() as f32 / view.pixels_per_metre(view.focus) * 1.5;
        let is_split = wanted < *CLOSE_SIDES_METRES.end();
        let texels = (view.preset.shadow_map_size >> u32::from(is_split)) as f32;
        let fit = |sides: RangeInclusive<f32>| {
            // Steps of the root of two.
            let side = (wanted.clamp(*sides.start(), *sides.end()).log2() * 2.0).ceil().exp2().sqrt();
            ((centre.truncate() * texels / side).round() * side / texels, side)
        };
        let ((middle, side), (close_middle, close_side)) = (fit(WIDE_SIDES_METRES), fit(CLOSE_SIDES_METRES));
        let (low, high) = (middle - side / 2.0, middle + side / 2.0);
        let (near, far) = (-centre.z - HALF_DEPTH_METRES, -centre.z + HALF_DEPTH_METRES);
        let close_from_wide = ((middle - close_middle) * 2.0).extend(side) / close_side;
        Self {
            wide_from_world: directx::orthographic(low.x, high.x, low.y, high.y, near, far)
                * light_from_world,
            close_from_wide: if is_split { close_from_wide } else { Vec3::ZERO },
            texel_metres: side / texels,
            reach_per_metre: -sun.truncate() / sun.z,
        }
    }

    pub fn maps(&self) -> usize {
        1 + usize::from(self.close_from_wide.z > 0.0)
    }

    /// Map 0 is the wide one.
    pub fn clip_from_world(&self, map: usize) -> Mat4 {
        let Vec3 { x, y, z: zoom } = if map == 0 { Vec3::Z } else { self.close_from_wide };
        Mat4::from_translation(Vec3::new(x, y, 0.0))
            * Mat4::from_scale(Vec3::new(zoom, zoom, 1.0))
            * self.wide_from_world
    }

    /// Whether any of a sphere may be in a map.
    pub fn holds(&self, map: usize, centre: Vec3, radius: f32) -> bool {
        let clip_from_world = self.clip_from_world(map);
        let margin = radius * clip_from_world.row(0).truncate().length();
        map < self.maps()
            && clip_from_world.transform_point3(centre).truncate().abs().max_element() < 1.0 + margin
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
