// Mown grass. Players' shadows are laid over it afterwards, only where they fall: see decals.rs.

override MIP_BIAS: f32 = 0.0;
override TURF_MARGIN: f32 = 0.0;
override LAWN_MARGIN: f32 = 0.0;

// turf_maps.rs explains the channels.
@group(1) @binding(0) var colors_map: texture_2d<f32>;
@group(1) @binding(1) var blades_map: texture_2d<f32>;

const BLADES_TILE_METRES = 3.1;
const PAINT = vec3f(0.66, 0.72, 0.64);
const PAINT_ON_ICE = vec3f(0.5, 0.03, 0.04);

struct TurfVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec2f,
}

// Three quads: the turf, then a lawn beyond it at the end, and at the side, that the camera is behind.
@vertex
fn turf_vertex(@builtin(vertex_index) index: u32) -> TurfVaryings {
    let corner = vec2f(f32((0x32u >> (index % 6u)) & 1u), f32((0x2cu >> (index % 6u)) & 1u));
    let edge = frame.pitch_half_size + TURF_MARGIN;
    let is_lawn = vec2u(index / 6u) == vec2u(1u, 2u);
    let far = select(edge, frame.pitch_half_size + LAWN_MARGIN, any(is_lawn & (abs(frame.camera_position.xy) > edge - 1.0)));
    let toward_camera = select(vec2f(-1.0), vec2f(1.0), frame.camera_position.xy > vec2f(0.0));
    let position = mix(select(-far, edge, is_lawn), far, corner) * toward_camera;
    return TurfVaryings(to_clip(vec3f(position, 0.0)), position);
}

// Mirrored by markings.rs.
@vertex
fn strip_vertex(@location(0) on_line: vec2f, @location(1) outward: vec2f) -> TurfVaryings {
    let from_camera = vec3f(on_line, 0.0) - frame.camera_position;
    let pixel_across = length(from_camera) * frame.tan_half_fov_y * 2.0 / frame.viewport.y;
    // Along the line of sight, a pixel covers more ground by the slant.
    let slant = length(from_camera.xy) / max(-from_camera.z, 0.1);
    let position = on_line + outward * min(0.22 + pixel_across * (1.0 + 0.7 * slant), 6.0);
    return TurfVaryings(to_clip(vec3f(position, 0.0)), position);
}

// The albedo, and the lightness of the blades about 0.
fn grass(in: TurfVaryings) -> vec4f {
    let uv = in.position * (0.5 / (frame.pitch_half_size + TURF_MARGIN)) + 0.5;
    let baked = textureSampleLevel(colors_map, flat_sampler, uv, 0.0);
    // Turned off the axes, so that repeats do not line up with the stripes.
    let tile = in.position * (0.87 / BLADES_TILE_METRES) + in.position.yx * (vec2f(0.5, -0.5) / BLADES_TILE_METRES);
    let blade = (textureSampleBias(blades_map, tiling_sampler, tile, MIP_BIAS).rg - 0.5) * frame.blades;

    // Blades bent away from the camera show their pale, shiny sides, and all grass pales at a slant.
    let stripe = (baked.a - 0.5) * frame.stripes;
    let slant = saturate(1.0 - frame.camera_position.z * in.clip.w);
    let sheen = stripe * 0.03 + slant * slant * 0.03 - 0.017;
    let tint = 1.0 + blade.x * 1.15 + stripe * 0.16 + blade.y * vec3f(0.55, 0.12, -0.1);
    return vec4f(baked.rgb * baked.rgb * tint + sheen, blade.x);
}

fn lit_turf(albedo: vec3f, position: vec2f) -> vec4f {
    let world = vec3f(position, 0.0);
    return opaque(albedo * ground_light(roof_light(world)), world);
}

@fragment
fn turf_fragment(in: TurfVaryings) -> @location(0) vec4f {
    return lit_turf(grass(in).rgb, in.position);
}

@fragment
fn painted_fragment(in: TurfVaryings) -> @location(0) vec4f {
    let turf = grass(in);
    let paint = select(PAINT, PAINT_ON_ICE, frame.ground_color.b > 0.5) * (1.0 + turf.a * 0.6);
    let cover = paint_cover(in.position, dpdx(in.position), dpdy(in.position)) * saturate(0.8 + turf.a);
    return lit_turf(mix(turf.rgb, paint, cover), in.position);
}
