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
    let wide = (frame.shadow_from_world * vec4f(world, 1.0)).xyz;
    let close = wide.xy * frame.close_shadow.z + frame.close_shadow.xy;
    let is_split = frame.close_shadow.z > 0.0;
    let is_close = is_split && max(abs(close.x), abs(close.y)) < 0.97;
    let zoom = select(1.0, frame.close_shadow.z, is_close);
    let texel_metres = frame.shadow_texel_metres / zoom;
    let lift = (frame.shadow_from_world * vec4f(normal, 0.0)).xyz * (0.006 + 1.8 * texel_metres);
    let clip = select(wide.xy, close, is_close) + lift.xy * zoom;
    let uv = clip * vec2f(select(0.5, 0.25, is_split), -0.5) + vec2f(select(0.5, 0.25, is_split) + 0.5 * f32(is_close), 0.5);
    let depth = wide.z + lift.z;
    // A few millimetres wide at least, so that a fine map still gives a soft edge.
    let a = vec2f(0.9, 0.35) * frame.shadow_texel * max(1.0, 0.004 / texel_metres);
    let b = vec2f(-a.y, a.x);
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + a, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - a, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + b, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - b, depth);
    return select(lit * 0.25, 1.0, max(abs(clip.x), abs(clip.y)) > 0.99 || depth > 1.0);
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

// From 0 to 1, and smooth within each unit square.
fn value_noise(point: vec2f) -> f32 {
    let cell = floor(point);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), point - cell);
    let lattice = fract((cell.x + vec4f(0.0, 1.0, 0.0, 1.0)) * 0.1031 + (cell.y + vec4f(0.0, 0.0, 1.0, 1.0)) * 0.3719);
    let corners = fract(lattice * (lattice + 33.33) * (lattice + 7.7));
    let rows = mix(corners.xz, corners.yw, t.x);
    return mix(rows.x, rows.y, t.y);
}
