//! Mirrors `Frame` in common_bindings.wgsl, which explains the fields.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};
use touchline_scene::Scene;

use super::View;
use crate::pitch::SurfaceLook;
use crate::{Settings, light};

const HOUR_MILLIS: f64 = 3_600_000.0;
/// The age given when the net has not been hit: any bulge has long died.
const NEVER_SECS: f32 = 100.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FrameUniforms {
    clip_from_world: Mat4,
    previous_clip_from_world: Mat4,
    pub shadow_from_world: Mat4,
    camera_position: Vec3,
    focus_distance: f32,
    camera_forward: Vec3,
    time: f32,
    camera_right: Vec3,
    tan_half_fov_x: f32,
    camera_up: Vec3,
    tan_half_fov_y: f32,
    sun_direction: Vec3,
    floodlights: f32,
    sun_color: Vec3,
    roof_shadow: f32,
    fill_color: Vec3,
    stand_brightness: f32,
    ground_color: Vec3,
    board_brightness: f32,
    sky_zenith: Vec3,
    cloud_cover: f32,
    sky_horizon: Vec3,
    haze: f32,
    cloud_color: Vec3,
    excitement: f32,
    net_hit_position: Vec3,
    net_hit_age: f32,
    pitch_half_size: Vec2,
    viewport: Vec2,
    celebration: [f32; 2],
    shadow_texel: f32,
    shadow_texel_metres: f32,
    stripes: f32,
    blades: f32,
    exposure: f32,
    bloom: f32,
    vignette: f32,
    defocus: f32,
    sample_share: f32,
    padding: f32,
    close_shadow: Vec4,
}

impl FrameUniforms {
    pub fn new(scene: &Scene, settings: &Settings, view: &View) -> Self {
        let (theme, camera, ground) = (&*settings.theme, scene.camera, scene.ground);
        let world_from_view = camera.view_from_world().transpose();
        let tan_half_fov_y = (camera.fov_y / 2.0).tan();
        let surface = SurfaceLook::of(ground.surface, theme);
        let net_hit = scene.mood.net_hit;
        Self {
            clip_from_world: view.clip_from_world,
            previous_clip_from_world: view.previous_clip_from_world,
            shadow_from_world: view.shadow.clip_from_world(0),
            camera_position: camera.position,
            focus_distance: camera.position.distance(camera.target),
            camera_forward: -world_from_view.z_axis.truncate(),
            time: (scene.t.rem_euclid(HOUR_MILLIS) / 1000.0) as f32,
            camera_right: world_from_view.x_axis.truncate(),
            tan_half_fov_x: tan_half_fov_y * view.aspect,
            camera_up: world_from_view.y_axis.truncate(),
            tan_half_fov_y,
            sun_direction: light::sun_direction(theme),
            floodlights: theme.light.floodlights.0,
            sun_color: theme.light.color.linear() * theme.light.strength.0,
            roof_shadow: theme.light.roof_shadow.0,
            fill_color: theme.light.fill_color.linear() * theme.light.fill_strength.0,
            stand_brightness: theme.stands.brightness.0,
            ground_color: surface.color.linear(),
            board_brightness: theme.boards.brightness.0,
            sky_zenith: theme.sky.zenith.linear(),
            cloud_cover: theme.sky.cloud_cover.0,
            sky_horizon: theme.sky.horizon.linear(),
            haze: theme.sky.haze.0,
            cloud_color: theme.sky.cloud_color.linear(),
            excitement: scene.mood.excitement,
            net_hit_position: net_hit.map_or(Vec3::ZERO, |hit| hit.pos),
            net_hit_age: net_hit.map_or(NEVER_SECS, |hit| hit.age_secs),
            pitch_half_size: ground.size / 2.0,
            viewport: view.size.as_vec2(),
            celebration: scene.mood.celebration,
            shadow_texel: 1.0 / view.preset.shadow_map_size as f32,
            shadow_texel_metres: view.shadow.texel_metres,
            stripes: surface.stripes,
            blades: surface.blades,
            exposure: theme.lens.exposure.0,
            bloom: theme.lens.bloom.0,
            vignette: if settings.fx { theme.lens.vignette.0 } else { 0.0 },
            defocus: view.defocus_pixels,
            sample_share: view.sample.share(),
            padding: 0.0,
            close_shadow: view.shadow.close_from_wide.extend(0.0),
        }
    }
}
