//! A viewpoint and its lens.

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec2, Vec3};

const NEAR_METRES: f32 = 0.5;
const FAR_METRES: f32 = 900.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: Vec3,
    pub target: Vec3,
    /// Vertical field of view, in radians.
    pub fov_y: f32,
}

impl Camera {
    /// The one place where the stream's z-up axes become the renderer's.
    pub fn view_from_world(&self) -> Mat4 {
        // Straight down, +z says nothing about roll; the small +y then keeps +y at the top.
        view::look_at_mat4(self.position, self.target, Vec3::new(0.0, 1e-4, 1.0))
    }

    /// Depth runs from 0 at the near plane to 1 at the far one.
    pub fn clip_from_view(&self, aspect: f32) -> Mat4 {
        directx::perspective(self.fov_y, aspect, NEAR_METRES, FAR_METRES)
    }

    pub fn clip_from_world(&self, aspect: f32) -> Mat4 {
        self.clip_from_view(aspect) * self.view_from_world()
    }

    /// Where a point falls in the picture, from (0, 0) at the top left to (1, 1). `None` behind the camera.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let clip = self.clip_from_world(aspect) * point.extend(1.0);
        (clip.w > NEAR_METRES).then(|| Vec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5)
    }

    /// The point on the grass under a place in the picture. `None` above the horizon.
    pub fn ground_under(&self, place: Vec2, aspect: f32) -> Option<Vec2> {
        let offset = (place - 0.5) * 2.0 * Vec2::new(aspect, -1.0) * (self.fov_y / 2.0).tan();
        let ray = self.view_from_world().inverse().transform_vector3(offset.extend(-1.0));
        (ray.z < 0.0).then(|| (self.position - ray * (self.position.z / ray.z)).truncate())
    }
}
