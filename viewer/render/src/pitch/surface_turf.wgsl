// Mown grass. Players' shadows are laid over it afterwards, only where they fall: see decals.rs.

override MIP_BIAS: f32 = 0.0;
override TURF_MARGIN: f32 = 0.0;

// turf_maps.rs explains the channels.
@group(1) @binding(0) var condition_map: texture_2d<f32>;
@group(1) @binding(1) var blades_map: texture_2d<f32>;

const BLADES_TILE_METRES = 3.1;
const PAINT = vec3f(0.66, 0.72, 0.64);
const EARTH = vec3f(0.25, 0.215, 0.11);

struct TurfVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec2f,
}

@vertex
fn turf_vertex(@builtin(vertex_index) index: u32) -> TurfVaryings {
    let corner = vec2f(f32((0x32u >> index) & 1u), f32((0x2cu >> index) & 1u)) * 2.0 - 1.0;
    let position = corner * (frame.pitch_half_size + TURF_MARGIN);
    return TurfVaryings(to_clip(vec3f(position, 0.0)), position);
}

// From -1 to 1 in alternate bands about 5.3 m wide, a whole number of which fit each half of the pitch.
fn mown_bands(position: vec2f, footprint: vec2f) -> vec2f {
    let width = frame.pitch_half_size / max(round(frame.pitch_half_size / 5.3), vec2f(1.0));
    let from_edge = (abs(fract(position / width * 0.5 + 0.25) - 0.5) * 2.0 - 0.5) * width;
    return clamp(from_edge / (footprint + 0.11), vec2f(-1.0), vec2f(1.0));
}

@fragment
fn turf_fragment(in: TurfVaryings) -> @location(0) vec4f {
    let world = vec3f(in.position, 0.0);
    let dx = dpdx(in.position);
    let dy = dpdy(in.position);
    let uv = in.position * (0.5 / (frame.pitch_half_size + TURF_MARGIN)) + 0.5;
    let condition = textureSampleLevel(condition_map, flat_sampler, uv, 0.0);
    // Turned off the axes, so that repeats do not line up with the stripes.
    let tile = (in.position * 0.87 + in.position.yx * vec2f(0.5, -0.5)) / BLADES_TILE_METRES;
    let blade = (textureSampleBias(blades_map, tiling_sampler, tile, MIP_BIAS).rg - 0.5) * frame.blades;
    let view = normalize(world - frame.camera_position);

    let outside = abs(in.position) - frame.pitch_half_size;
    let apron = saturate((max(outside.x, outside.y) - 5.2) * 4.0);

    // Blades bent away from the camera show their pale, shiny sides, so each cut shows best along its run.
    let bands = mown_bands(in.position + (condition.a - 0.5) * 0.16 + blade.x * 0.25, abs(dx) + abs(dy));
    let lean = bands.x * (0.55 + 0.45 * abs(view.y)) + bands.y * (0.08 + 0.3 * view.x * view.x);
    let stripe = lean * frame.stripes * (1.0 - apron);
    let slant = 1.0 + view.z;
    let sheen = stripe * 0.017 + (slant * slant * slant * slant - 0.35) * 0.022;

    let lightness = 1.0 + (condition.r - 0.5) * 0.42 * frame.blades + blade.x * 1.15 + stripe * 0.085 - apron * 0.22;
    let dryness = (condition.g - 0.5) * 0.5 * frame.blades + blade.y;
    var albedo = frame.ground_color * lightness * (1.0 + dryness * vec3f(0.55, 0.12, -0.1)) + sheen * vec3f(0.9, 0.9, 1.1);
    albedo = mix(albedo, EARTH * lightness, saturate(condition.b * frame.wear * (1.25 + blade.y * 4.0)));

    let paint = select(PAINT, vec3f(0.5, 0.03, 0.04), frame.ground_color.b > 0.5);
    albedo = mix(albedo, paint * (1.0 + blade.x * 0.6), paint_cover(in.position, dx, dy) * saturate(0.8 + blade.x));
    return opaque(albedo * diffuse_light(UP, roof_light(world)), world);
}
