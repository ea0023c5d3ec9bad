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
    @location(0) world: vec3f,
    @location(1) uv: vec2f,
    // The ambient light, and how squarely the sun strikes.
    @location(2) light: vec4f,
    @location(3) @interpolate(flat, either) base: vec3f,
    // The cells' colour, and their glow.
    @location(4) @interpolate(flat, either) cell: vec4f,
    @location(5) @interpolate(flat, either) fill: vec2f,
}

const FLOODLIGHT_GLOW = 14.0;

fn fluttered(in: Built) -> vec3f {
    let phase = frame.time * 4.0 + dot(in.position, vec3f(1.7, 2.3, 2.9));
    let gust = sin(phase) + 0.5 * sin(phase * 2.25 + 1.0);
    return in.position + (in.normal.xyz * gust + UP * cos(phase) * 0.6) * in.normal.w * 0.2;
}

fn built_light(in: Built) -> vec4f {
    // Quads are two-sided, and lit on the side that shows. A round bar's far side is never seen.
    let is_turned = dot(in.normal.xyz, normalize(frame.camera_position - in.position)) < -0.02 && in.fill.x + in.fill.z > 0.0;
    let normal = select(in.normal.xyz, -in.normal.xyz, is_turned);
    let level = in.base.a * mix(1.0, frame.stand_brightness, in.fill.z);
    // The stands and the white goals light one another, which the sky and grass alone do not account for.
    let ambient = mix(ambient_light(normal), frame.fill_color * 1.2, 0.6);
    return vec4f(ambient, saturate(dot(normal, frame.sun_direction))) * level;
}

@vertex
fn solid_vertex(in: Built) -> SolidVaryings {
    let world = fluttered(in);
    let cell = vec4f(linear_from_srgb(in.cell.rgb), in.cell.a * (0.02 + frame.floodlights) * FLOODLIGHT_GLOW);
    return SolidVaryings(to_clip(world), world, in.uv, built_light(in), linear_from_srgb(in.base.rgb), cell, in.fill.xy);
}

@vertex
fn solid_shadow_vertex(in: Built) -> @builtin(position) vec4f {
    return frame.shadow_from_world * vec4f(fluttered(in), 1.0);
}

@fragment
fn solid_fragment(in: SolidVaryings) -> @location(0) vec4f {
    let cover = cell_cover(in.uv, in.fill);
    let light = in.light.rgb + frame.sun_color * (in.light.a * roof_light(in.world));
    let color = mix(in.base * light, in.cell.rgb * (light + in.cell.a), cover);
    // Far paving melts into the sky, so that the world has no edge.
    let fade = max(haze_at(in.world), saturate(dot(in.world.xy, in.world.xy) / 1.6e5 - 0.5));
    return opaque(mix(color, frame.sky_horizon, fade), in.world);
}

// The rows of signs.rs.
const SIGN_ROWS = 16.0;
const BRAND_ROWS = 12.0;
const GOAL_ROW = 13.0;
const SECS_PER_BRAND = 24.0;

struct SignVaryings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    // The light, and the depth from the plane of focus.
    @location(1) light: vec4f,
    @location(2) haze: f32,
}

@vertex
fn sign_vertex(in: Built) -> SignVaryings {
    let lit = built_light(in);
    var light = lit.rgb + frame.sun_color * (lit.a * roof_light(in.position));
    var row = round(in.fill.w * 255.0);
    if in.cell.a > 0.5 {
        // Each brand scrolls up to make way for the next.
        let turn = frame.time / SECS_PER_BRAND;
        row = (row + floor(turn)) % BRAND_ROWS + smoothstep(0.98, 1.0, fract(turn));
        row = select(row, GOAL_ROW, max(frame.celebration.x, frame.celebration.y) > 0.5 && in.position.z > 2.0);
        light = vec3f(frame.board_brightness);
    }
    let uv = vec2f(in.uv.x, (row + mix(0.03, 0.97, in.uv.y)) / SIGN_ROWS);
    return SignVaryings(to_clip(in.position), uv, opaque(light, in.position), haze_at(in.position));
}

@fragment
fn sign_fragment(in: SignVaryings) -> @location(0) vec4f {
    let color = linear_from_srgb(textureSampleBias(signs_map, tiling_sampler, in.uv, -0.5).rgb) * in.light.rgb;
    return vec4f(mix(color, frame.sky_horizon, in.haze), in.light.a);
}
