// The lighting of every surface. Lights are scaled so that a white surface facing one shows its colour.

// The roof's inner edge, as stadium/plan.rs builds it: beyond the lines, its corner radius, and its height.
const ROOF_SETBACK = 19.0;
const ROOF_CORNER = 22.0;
const ROOF_HEIGHT = 33.0;

// Where the ray from a point to the sun is level with the roof.
fn roof_crossing(world: vec3f) -> vec2f {
    return world.xy + frame.sun_direction.xy * (max(ROOF_HEIGHT - world.z, 0.0) / frame.sun_direction.z);
}

// 1 in the roof's opening and 0 under it, with the wide penumbra of a distant edge.
fn roof_opening(crossing: vec2f) -> f32 {
    let beyond = max(abs(crossing) - frame.pitch_half_size - (ROOF_SETBACK - ROOF_CORNER), vec2f(0.0));
    return saturate((ROOF_CORNER * ROOF_CORNER - dot(beyond, beyond)) / (ROOF_CORNER * 2.4) + 0.5);
}

// How much of the sun passes the roof.
fn roof_light(world: vec3f) -> f32 {
    return 1.0 - frame.roof_shadow * (1.0 - roof_opening(roof_crossing(world)));
}

// How much of the sun passes the players: four bilinear comparisons on a rotated square.
fn shadow_light(world: vec3f, normal: vec3f) -> f32 {
    let clip = frame.shadow_from_world * vec4f(world + normal * (0.01 + 1.8 * frame.shadow_texel_metres), 1.0);
    let uv = clip.xy * vec2f(0.5, -0.5) + 0.5;
    // At least a centimetre wide, so that a fine map still gives a soft edge.
    let a = vec2f(0.9, 0.35) * frame.shadow_texel * max(1.0, 0.011 / frame.shadow_texel_metres);
    let b = vec2f(-a.y, a.x);
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + a, clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - a, clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + b, clip.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - b, clip.z);
    return select(lit * 0.25, 1.0, max(abs(clip.x), abs(clip.y)) > 0.995 || clip.z > 1.0);
}

// The sky above and the grass's bounce below. Bright stands and floodlights ring the pitch, and lift what is upright.
fn ambient_light(normal: vec3f) -> vec3f {
    let bounce = ground_light(1.0) * (frame.ground_color * 0.8 + 0.1);
    let ring = (0.27 + frame.floodlights * 0.12) * (1.0 - normal.z * normal.z);
    return mix(bounce, frame.fill_color, normal.z * 0.5 + 0.5) + frame.fill_color * ring;
}

// The light on level ground, given the share of the sun that arrives.
fn ground_light(sun: f32) -> vec3f {
    return frame.fill_color + frame.sun_color * (sun * frame.sun_direction.z);
}

// Normalised Blinn-Phong on a dielectric.
fn highlight(normal: vec3f, to_camera: vec3f, roughness: f32) -> f32 {
    let alpha = max(roughness * roughness, 0.02);
    let power = 2.0 / (alpha * alpha);
    let facing = max(dot(normal, normalize(to_camera + frame.sun_direction)), 1e-4);
    return 0.04 * (power + 8.0) / 8.0 * pow(facing, power) * saturate(dot(normal, frame.sun_direction));
}

// A surface's colour. `albedo` is linear, `normal` has unit length, and `occlusion` is 1 in the open.
fn shade(albedo: vec3f, normal: vec3f, world: vec3f, roughness: f32, occlusion: f32) -> vec3f {
    let to_camera = normalize(frame.camera_position - world);
    let sun = roof_light(world) * shadow_light(world, normal);
    let grazing = 1.0 - saturate(dot(normal, to_camera));
    let rim = frame.fill_color * (albedo * 0.5 + 0.06) * (grazing * grazing * grazing * (0.6 + 0.4 * normal.z));
    let direct = albedo * saturate(dot(normal, frame.sun_direction)) + highlight(normal, to_camera, roughness);
    return (albedo * ambient_light(normal) + rim) * occlusion + frame.sun_color * direct * sun;
}
