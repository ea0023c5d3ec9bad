//! How one frame sees the scene. Drawables cull and choose their detail by it.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};
use touchline_scene::{Camera, Scene};

use crate::light::ShadowFit;
use crate::post::{self, Sample};
use crate::{Preset, Quality, Settings};

/// Blur that reaches fewer pixels than this would not be seen.
const VISIBLE_BLUR_PIXELS: f32 = 0.75;

pub struct View {
    pub clip_from_world: Mat4,
    /// When the shutter opened.
    pub previous_clip_from_world: Mat4,
    /// The scene target, in pixels.
    pub size: UVec2,
    pub aspect: f32,
    pub quality: Quality,
    pub preset: Preset,
    pub sample: Sample,
    /// What the camera looks at.
    pub focus: Vec3,
    pub defocus_pixels: f32,
    /// Whether the lens has anything to blur.
    pub is_blurred: bool,
    pub shadow: ShadowFit,
    /// Left, right, bottom, top and near, facing inward.
    planes: [Vec4; 5],
    /// Pixels per metre at a depth of one metre.
    focal_length: f32,
}

impl View {
    /// `earlier` is the scene when the shutter opened.
    pub fn new(
        scene: &Scene,
        earlier: Option<&Scene>,
        settings: &Settings,
        preset: Preset,
        output_size: UVec2,
        sample: Sample,
    ) -> Self {
        let (size, aspect) = (settings.scene_size(output_size), output_size.x as f32 / output_size.y as f32);
        let jitter = Mat4::from_translation((sample.pixel_offset() * 2.0 / size.as_vec2()).extend(0.0));
        let clip_from_world = jitter * scene.camera.clip_from_world(aspect);
        let previous_camera = if preset.motion_blur { scene.previous_camera } else { scene.camera };
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        let mut view = Self {
            clip_from_world,
            previous_clip_from_world: jitter * previous_camera.clip_from_world(aspect),
            size,
            aspect,
            quality: settings.quality,
            preset,
            sample,
            focus: scene.camera.target,
            defocus_pixels: 0.0,
            is_blurred: false,
            shadow: ShadowFit::default(),
            planes: [w + x, w - x, w + y, w - y, z].map(|plane| plane / plane.truncate().length()),
            focal_length: size.y as f32 / 2.0 / (scene.camera.fov_y / 2.0).tan(),
        };
        view.shadow = ShadowFit::new(&settings.theme, &view);
        view.defocus_pixels = post::defocus_pixels(scene, &view);
        let movement = view.movement_pixels(scene, earlier, previous_camera);
        view.is_blurred = view.defocus_pixels + movement / 2.0 > VISIBLE_BLUR_PIXELS;
        view
    }

    /// The most that the ball, a limb or a few points spread through the picture move while the shutter is open.
    fn movement_pixels(&self, scene: &Scene, earlier: Option<&Scene>, previous_camera: Camera) -> f32 {
        let camera = scene.camera;
        let foreground = camera.ground_under(Vec2::new(0.1, 0.9), self.aspect).map(|spot| spot.extend(0.0));
        let still = [camera.target, camera.position.lerp(camera.target, 4.0)].into_iter().chain(foreground);
        let moving = earlier.into_iter().flat_map(|earlier| moving_points(scene).zip(moving_points(earlier)));
        let shift = |(now, before)| {
            Some(camera.project(now, self.aspect)? - previous_camera.project(before, self.aspect)?)
        };
        let points = still.map(|point| (point, point)).chain(moving.filter(|&(now, _)| self.sees(now, 0.0)));
        points.filter_map(shift).map(|shift| (shift * self.size.as_vec2()).length()).fold(0.0, f32::max)
    }

    /// Whether any of a sphere may be in the picture.
    pub fn sees(&self, centre: Vec3, radius: f32) -> bool {
        self.planes.iter().all(|plane| plane.dot(centre.extend(1.0)) >= -radius)
    }

    /// Whether any of the convex hull of `points` may be in the picture.
    pub fn sees_hull(&self, points: &[Vec3]) -> bool {
        self.planes.iter().all(|plane| points.iter().any(|point| plane.dot(point.extend(1.0)) >= 0.0))
    }

    /// How many pixels a metre covers at a point.
    pub fn pixels_per_metre(&self, point: Vec3) -> f32 {
        self.focal_length / self.clip_from_world.row(3).dot(point.extend(1.0)).max(0.5)
    }
}

fn moving_points(scene: &Scene) -> impl Iterator<Item = Vec3> {
    let joints = scene.figures.iter().flat_map(|figure| figure.joints.map(|joint| joint.pos));
    scene.ball.map(|ball| ball.pos).into_iter().chain(joints)
}
