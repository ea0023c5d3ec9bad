// Bind group 0, shared by every shader. Mirrored by frame/uniforms.rs.

struct Frame {
    clip_from_world: mat4x4f,
    previous_clip_from_world: mat4x4f,
    shadow_from_world: mat4x4f,
    camera_position: vec3f,
    // From the camera to what it looks at.
    focus_distance: f32,
    camera_forward: vec3f,
    // Stream seconds, wrapped every hour.
    time: f32,
    camera_right: vec3f,
    tan_half_fov_x: f32,
    camera_up: vec3f,
    tan_half_fov_y: f32,
    // Toward the sun, or the strongest floodlight.
    sun_direction: vec3f,
    floodlights: f32,
    sun_color: vec3f,
    roof_shadow: f32,
    fill_color: vec3f,
    stand_brightness: f32,
    // Linear albedo of the playing surface.
    ground_color: vec3f,
    board_brightness: f32,
    sky_zenith: vec3f,
    cloud_cover: f32,
    sky_horizon: vec3f,
    haze: f32,
    cloud_color: vec3f,
    excitement: f32,
    net_hit_position: vec3f,
    net_hit_age: f32,
    pitch_half_size: vec2f,
    // The scene target, in pixels.
    viewport: vec2f,
    // Home and away.
    celebration: vec2f,
    // One shadow-map texel, as a share of the map and in metres.
    shadow_texel: f32,
    shadow_texel_metres: f32,
    stripes: f32,
    // 1 for grass, 0 for a smooth surface.
    blades: f32,
    exposure: f32,
    bloom: f32,
    vignette: f32,
    // The radius in pixels by which the lens blurs what is infinitely far.
    defocus: f32,
    // This picture's weight among those that are averaged.
    sample_share: f32,
    // From the wide shadow map's clip space to the close one's: a shift, and a scale that is 0 without one.
    close_shadow: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// Trilinear and clamped.
@group(0) @binding(1) var smooth_sampler: sampler;
// Repeating, and anisotropic on a real GPU.
@group(0) @binding(2) var tiling_sampler: sampler;
// Bilinear and clamped, without mipmaps.
@group(0) @binding(3) var flat_sampler: sampler;
// Not bound in the shadow pass.
@group(0) @binding(4) var shadow_map: texture_depth_2d;
@group(0) @binding(5) var shadow_sampler: sampler_comparison;

const PI = 3.14159265;
const UP = vec3f(0.0, 0.0, 1.0);

fn to_clip(world: vec3f) -> vec4f {
    return frame.clip_from_world * vec4f(world, 1.0);
}

fn view_depth(world: vec3f) -> f32 {
    return dot(world - frame.camera_position, frame.camera_forward);
}

// The ray through a point of the picture, from (-1, -1) to (1, 1), scaled to a view depth of 1.
fn view_ray(ndc: vec2f) -> vec3f {
    let right = frame.camera_right * (ndc.x * frame.tan_half_fov_x);
    return frame.camera_forward + right + frame.camera_up * (ndc.y * frame.tan_half_fov_y);
}

// A polynomial fit that also holds in the darks, where navy and black kits lie.
fn linear_from_srgb(color: vec3f) -> vec3f {
    let t = color * 0.9479 + 0.0521;
    return t * t * (0.3 + t * (1.12 - t * 0.42));
}

// From 0 to 1, and even over any few neighbouring pixels (Jimenez 2014, interleaved gradient noise).
fn pixel_noise(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}
