// Concrete, steel, cloth and signs, lit at their vertices. Mirrored by model.rs.

struct Built {
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) normal: vec4f,
    @location(3) base: vec4f,
    @location(4) cell: vec4f,
    @location(5) fill: vec4f,
}

struct SolidVaryings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) fill: vec2f,
    // Colours from `mixable`. Without `centroid`, a sliver's colours are extrapolated to the pixel's centre, and sparkle.
    @location(2) @interpolate(perspective, centroid) base: vec3f,
    @location(3) @interpolate(perspective, centroid) cell: vec3f,
}

const FLOODLIGHT_GLOW = 14.0;

fn fluttered(in: Built) -> vec3f {
    let phase = frame.time * 4.0 + dot(in.position, vec3f(1.7, 2.3, 2.9));
    let gust = sin(phase) + 0.5 * sin(phase * 2.25 + 1.0);
    return in.position + (in.normal.xyz * gust + UP * cos(phase) * 0.6) * max(in.normal.w, 0.0) * 0.2;
}

fn is_bar(in: Built) -> bool {
    return in.normal.w < 0.0;
}

fn built_light(in: Built) -> vec3f {
    // Quads are two-sided, and lit on the side that shows.
    let is_turned = !is_bar(in) && dot(in.normal.xyz, frame.camera_position - in.position) < 0.0;
    let normal = select(in.normal.xyz, -in.normal.xyz, is_turned);
    // The stands light one another, which the sky and grass alone do not account for.
    let ambient = mix(ambient_light(normal), frame.fill_color * 1.2, 0.5);
    let sun = frame.sun_color * saturate(dot(normal, frame.sun_direction)) * roof_light(in.position);
    return (ambient + sun) * in.base.a * mix(1.0, frame.stand_brightness, in.fill.z);
}

@vertex
fn solid_vertex(in: Built) -> SolidVaryings {
    // Without multisampling, a far post or flagpole would break into dots unless it is thickened.
    let pixel = max(view_depth(in.position), 0.0) * frame.tan_half_fov_y * 2.0 / frame.viewport.y;
    let thickening = select(0.0, clamp(pixel * 0.5 - 0.015, 0.0, pixel * 0.25), DIRECT && is_bar(in));
    let world = fluttered(in) + in.normal.xyz * thickening;
    let light = built_light(in);
    let glow = in.cell.a * (0.02 + frame.floodlights) * FLOODLIGHT_GLOW;
    // Far paving melts into the sky, so that the world has no edge.
    let beyond = abs(world.xy) - frame.pitch_half_size;
    let haze = max(haze_at(world), saturate((max(beyond.x, beyond.y) - 70.0) / 300.0));
    let gain = gain_at(world);
    let base = mixable(mix(linear_from_srgb(in.base.rgb) * light, frame.sky_horizon, haze) * gain);
    let cell = mixable(mix(linear_from_srgb(in.cell.rgb) * (light + glow), frame.sky_horizon, haze) * gain);
    return SolidVaryings(to_clip(world), in.uv, in.fill.xy, base, cell);
}

@vertex
fn solid_shadow_vertex(in: Built) -> @builtin(position) vec4f {
    return frame.shadow_from_world * vec4f(fluttered(in), 1.0);
}

@vertex
fn built_geometry(@location(0) position: vec3f) -> GeometryPoint {
    return geometry_point(position, position);
}

@fragment
fn solid_fragment(in: SolidVaryings) -> @location(0) vec4f {
    let color = max(mix(in.base, in.cell, cell_cover(in.uv, in.fill)), vec3f(0.0));
    return vec4f(select(color, sqrt(color), DIRECT), 1.0);
}

// The rows of signs.rs.
const SIGN_ROWS = 17.0;
const BRAND_ROWS = 12.0;
const GOAL_ROW = 13.0;
const SECS_PER_BRAND = 24.0;

struct SignVaryings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    // Exposed.
    @location(1) light: vec3f,
}

// The row that a sign shows now. Each brand scrolls up to make way for the next.
fn sign_row(in: Built) -> f32 {
    let first = round(in.fill.w * 255.0);
    let turn = frame.time / SECS_PER_BRAND;
    let brand = (first + floor(turn)) % BRAND_ROWS + smoothstep(0.98, 1.0, fract(turn));
    let shows_goal = max(frame.celebration.x, frame.celebration.y) > 0.5 && in.position.z > 4.0;
    return select(first, select(brand, GOAL_ROW, shows_goal), in.cell.a > 0.0);
}

@vertex
fn sign_vertex(in: Built) -> SignVaryings {
    let light = select(built_light(in), vec3f(frame.board_brightness), in.cell.a > 0.0) * gain_at(in.position);
    let uv = vec2f(in.uv.x, (sign_row(in) + mix(0.03, 0.97, in.uv.y)) / SIGN_ROWS);
    return SignVaryings(to_clip(in.position), uv, light);
}

@fragment
fn sign_fragment(in: SignVaryings) -> @location(0) vec4f {
    let color = linear_from_srgb(textureSampleBias(signs_map, tiling_sampler, in.uv, -0.5).rgb);
    return vec4f(encoded(color * in.light), 1.0);
}

struct HaloVaryings {
    @builtin(position) clip: vec4f,
    // The glow, and the height from -1 to 1.
    @location(0) glow: vec4f,
}

// Stands in for bloom: a band of light in front of a board, or of a row of lamps, which has a `fill`.
@vertex
fn halo_vertex(in: Built) -> HaloVaryings {
    let mean = textureSampleLevel(signs_map, smooth_sampler, vec2f(0.5, (round(sign_row(in)) + 0.5) / SIGN_ROWS), 5.0).rgb;
    let board = mean * saturate(frame.board_brightness * frame.exposure - BLOOM_THRESHOLD) * 0.7;
    let glow = select(board, in.cell.rgb * frame.floodlights * 0.9, in.fill.x > 0.0) * frame.bloom;
    let clip = to_clip(mix(in.position, frame.camera_position, 0.02));
    return HaloVaryings(select(clip, vec4f(0.0), all(glow == vec3f(0.0))), vec4f(glow, in.uv.y * 2.0 - 1.0));
}

@fragment
fn halo_fragment(in: HaloVaryings) -> @location(0) vec4f {
    let falloff = 1.0 - in.glow.a * in.glow.a;
    return vec4f(in.glow.rgb * (falloff * falloff * falloff), 0.0);
}
