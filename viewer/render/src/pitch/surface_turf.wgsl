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
    // Where it is in a marking's axes, and its depth in the view. A fragment's own `clip.w` is no use for depth:
    // it is the inverse on Vulkan, Metal and OpenGL, but not on Direct3D.
    @location(4) marking_and_depth: vec3f,
    @location(5) @interpolate(flat, either) marking_shape: vec4f,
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
        vec3f(0.0, 0.0, clip.w),
        vec4f(0.0),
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

// Mirrored by `StripVertex` in markings.rs.
@vertex
fn strip_vertex(
    @location(0) on_line: vec2f,
    @location(1) across: vec3f,
    @location(2) along: vec2f,
    @location(3) placement: vec4f,
    @location(4) shape: vec4f,
) -> TurfVaryings {
    let from_camera = vec3f(on_line, 0.0) - frame.camera_position;
    let pixel_across = length(from_camera) * frame.tan_half_fov_y * 2.0 / frame.viewport.y;
    // Along the line of sight, a pixel covers more ground by the slant.
    let slant = abs(vec2f(dot(across.xy, from_camera.xy), dot(along, from_camera.xy))) / max(-from_camera.z, 0.1);
    let reach = min(shape.y + 0.07 + pixel_across * (1.0 + 0.8 * slant), vec2f(across.z));
    let position = on_line + across.xy * reach.x + along * reach.y;
    var out = turf_at(position);
    out.marking_and_depth = vec3f(on_marking(position, placement), out.marking_and_depth.z);
    out.marking_shape = shape;
    return out;
}

fn inverse_depth(in: TurfVaryings) -> f32 {
    return 1.0 / in.marking_and_depth.z;
}

// The lightness and dryness of the blades, about 0.
fn blades_at(in: TurfVaryings) -> vec2f {
    return (textureSampleBias(blades_map, tiling_sampler, in.uv.zw, MIP_BIAS).rg - 0.5) * frame.blades;
}

fn grass(in: TurfVaryings, blade: vec2f) -> vec3f {
    let baked = textureSampleLevel(colors_map, flat_sampler, in.uv.xy, 0.0);
    // Blades bent away from the camera show their pale, shiny sides, and all grass pales at a slant.
    let stripe = (baked.a - 0.5) * in.sunlit.a;
    let slant = saturate(1.0 - in.shaded.a * inverse_depth(in));
    let sheen = stripe * 0.03 + slant * slant * 0.03 - 0.017;
    // A camera at pitch level sees the light that comes through the blades, which is a deeper green.
    let low = saturate(1.6 - in.shaded.a * 0.16) * frame.blades;
    let tint = 1.0 + blade.x * (1.15 - 0.4 * low) + stripe * (0.16 + 0.14 * low) + blade.y * vec3f(0.55, 0.12, -0.1);
    return baked.rgb * baked.rgb * tint * (1.0 + low * vec3f(0.0, 0.06, -0.32)) + sheen * (1.0 - low);
}

// Blades show through the paint, so less of it takes than `cover`.
fn paint_share(cover: f32, blade: vec2f) -> f32 {
    return cover * saturate(0.8 + blade.x);
}

fn paint(blade: vec2f) -> vec3f {
    return select(PAINT, PAINT_ON_ICE, frame.ground_color.b > 0.5) * (1.0 + blade.x * 0.6);
}

// As `opaque`, less the tone curve, whose knee the ground does not reach.
fn lit_turf(albedo: vec3f, in: TurfVaryings) -> vec4f {
    let color = albedo * (in.shaded.rgb + in.sunlit.rgb * roof_opening(in.roof_and_picture.xy));
    if !DIRECT {
        return vec4f(color, 1.0);
    }
    let picture = in.roof_and_picture.zw * inverse_depth(in);
    return vec4f(srgb_from_linear(color * (1.0 - dot(picture, picture))), 1.0);
}

@fragment
fn turf_fragment(in: TurfVaryings) -> @location(0) vec4f {
    return lit_turf(grass(in, blades_at(in)), in);
}

@fragment
fn painted_fragment(in: TurfVaryings) -> @location(0) vec4f {
    let point = in.marking_and_depth.xy;
    let blade = blades_at(in);
    let share = paint_share(paint_cover(point, in.marking_shape, dpdx(point), dpdy(point)), blade);
    let albedo = grass(in, blade);
    // An 8-bit target blends encoded colours, which would dim a thin line. So this is whatever turns the bare turf
    // beneath it into turf and paint mixed as light.
    let painted = lit_turf(mix(albedo, paint(blade), share), in).rgb;
    return vec4f(painted - lit_turf(albedo, in).rgb * (1.0 - share), share);
}
