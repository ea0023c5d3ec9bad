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

// Most of the picture is turf, and a software driver reloads every uniform for every few pixels.
// So all that is constant or linear across the ground is worked out at the vertices.
struct TurfVaryings {
    @builtin(position) clip: vec4f,
    // On the map of colours, and on the tile of blades.
    @location(0) uv: vec4f,
    // Where the sun's ray crosses the roof, and the place in the picture, scaled for the vignette.
    @location(1) roof_and_picture: vec4f,
    // Exposed light in the roof's shade, and the camera's height.
    @location(2) @interpolate(flat, either) shaded: vec4f,
    // What the sun adds to it, and the contrast of the stripes.
    @location(3) @interpolate(flat, either) sunlit: vec4f,
    @location(4) position: vec2f,
}

fn turf_at(position: vec2f) -> TurfVaryings {
    let world = vec3f(position, 0.0);
    let clip = to_clip(world);
    let uv = position * (0.5 / (frame.pitch_half_size + TURF_MARGIN)) + 0.5;
    // Turned off the axes, so that repeats do not line up with the stripes.
    let tile = (position * 0.87 + position.yx * vec2f(0.5, -0.5)) / BLADES_TILE_METRES;
    let shaded = ground_light(1.0 - frame.roof_shadow) * frame.exposure;
    return TurfVaryings(
        clip,
        vec4f(uv, tile),
        vec4f(roof_crossing(world), clip.xy * sqrt(frame.vignette * 0.5)),
        vec4f(shaded, frame.camera_position.z),
        vec4f(ground_light(1.0) * frame.exposure - shaded, frame.stripes),
        position,
    );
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
    return turf_at(position);
}

// Mirrored by markings.rs. `outward` is the sum of a unit step along the line and one across it.
@vertex
fn strip_vertex(@location(0) on_line: vec2f, @location(1) outward: vec2f) -> TurfVaryings {
    let from_camera = vec3f(on_line, 0.0) - frame.camera_position;
    let pixel_across = length(from_camera) * frame.tan_half_fov_y * 2.0 / frame.viewport.y;
    let first = (outward + vec2f(-outward.y, outward.x)) * 0.5;
    let second = outward - first;
    // Along the line of sight, a pixel covers more ground by the slant.
    let slant = abs(vec2f(dot(first, from_camera.xy), dot(second, from_camera.xy))) / max(-from_camera.z, 0.1);
    let reach = min(0.19 + pixel_across * (1.0 + 0.8 * slant), vec2f(6.0));
    return turf_at(on_line + first * reach.x + second * reach.y);
}

// The lightness and dryness of the blades, about 0.
fn blades_at(in: TurfVaryings) -> vec2f {
    return (textureSampleBias(blades_map, tiling_sampler, in.uv.zw, MIP_BIAS).rg - 0.5) * frame.blades;
}

fn grass(in: TurfVaryings, blade: vec2f) -> vec3f {
    let baked = textureSampleLevel(colors_map, flat_sampler, in.uv.xy, 0.0);
    // Blades bent away from the camera show their pale, shiny sides, and all grass pales at a slant.
    let stripe = (baked.a - 0.5) * in.sunlit.a;
    let slant = saturate(1.0 - in.shaded.a * in.clip.w);
    let sheen = stripe * 0.03 + slant * slant * 0.03 - 0.017;
    let tint = 1.0 + blade.x * 1.15 + stripe * 0.16 + blade.y * vec3f(0.55, 0.12, -0.1);
    return baked.rgb * baked.rgb * tint + sheen;
}

// `dx` and `dy` are the pixel's sides on the ground.
fn painted_grass(in: TurfVaryings, blade: vec2f, dx: vec2f, dy: vec2f) -> vec3f {
    let paint = select(PAINT, PAINT_ON_ICE, frame.ground_color.b > 0.5) * (1.0 + blade.x * 0.6);
    return mix(grass(in, blade), paint, paint_cover(in.position, dx, dy) * saturate(0.8 + blade.x));
}

// As `opaque`, less the tone curve, whose knee the ground does not reach.
fn lit_turf(albedo: vec3f, in: TurfVaryings) -> vec4f {
    let color = albedo * (in.shaded.rgb + in.sunlit.rgb * roof_opening(in.roof_and_picture.xy));
    if COLOR_TARGET == HDR {
        return vec4f(color, 1.0 / in.clip.w - frame.focus_distance);
    }
    let picture = in.roof_and_picture.zw * in.clip.w;
    let gain = select(1.0, 1.0 - dot(picture, picture), COLOR_TARGET == DIRECT);
    return vec4f(srgb_from_linear(color * gain), f32(COLOR_TARGET == DIRECT));
}

@fragment
fn turf_fragment(in: TurfVaryings) -> @location(0) vec4f {
    return lit_turf(grass(in, blades_at(in)), in);
}

@fragment
fn painted_fragment(in: TurfVaryings) -> @location(0) vec4f {
    return lit_turf(painted_grass(in, blades_at(in), dpdx(in.position), dpdy(in.position)), in);
}
