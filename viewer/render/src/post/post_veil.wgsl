// Bloom and ambient occlusion, on small targets.

// Only what is brighter than sunlit white cloth blooms: lamps, and boards after dark.
const BLOOM_THRESHOLD = 0.85;

fn excess(uv: vec2f) -> vec3f {
    let color = read_first(uv).rgb * frame.exposure;
    let peak = max(color.r, max(color.g, color.b));
    return color * (clamp(peak - BLOOM_THRESHOLD, 0.0, 8.0) / max(peak, 1e-3));
}

@fragment
fn bright(in: Screen) -> @location(0) vec4f {
    let a = fwidth(in.uv) * 0.25;
    let b = vec2f(a.x, -a.y);
    return vec4f((excess(in.uv + a) + excess(in.uv - a) + excess(in.uv + b) + excess(in.uv - b)) * 0.25, 0.0);
}

// A tent filter two of the target's pixels wide.
@fragment
fn spread(in: Screen) -> @location(0) vec4f {
    let a = fwidth(in.uv) * 0.6;
    let b = vec2f(a.x, -a.y);
    let x = vec2f(a.x * 2.2, 0.0);
    let y = vec2f(0.0, a.y * 2.2);
    let near = read_first(in.uv + a) + read_first(in.uv - a) + read_first(in.uv + b) + read_first(in.uv - b);
    let far = read_first(in.uv + x) + read_first(in.uv - x) + read_first(in.uv + y) + read_first(in.uv - y);
    return near / 6.0 + far / 12.0;
}

override PAIRS: i32 = 2;
// In metres.
override RADIUS: f32 = 0.5;

// Needs no normals: on any plane, inverse depth is the mean of that at two opposite taps. A pixel that lies
// behind that mean is in a crease.
@fragment
fn occlusion(in: Screen) -> @location(0) vec4f {
    let pixel = floor(in.pixel.xy) * 2.0 + 0.5;
    let centre = scene_pixel(pixel);
    let depth = depth_of(centre);
    let reach = min(RADIUS / (depth * frame.tan_half_fov_y * 2.0), 0.05) * frame.viewport.y;
    // The veil's filter averages each 2 x 2 block, within which the taps take four turns.
    let parity = vec2u(in.pixel.xy) & vec2u(1u);
    let turn = f32(parity.x * 2u + (parity.x ^ parity.y)) * 0.25;
    // A half float's steps grow with the distance from the plane of focus.
    let tolerance = 0.03 + abs(centre.a) * 0.002;
    var direction = vec2f(cos(turn * PI), sin(turn * PI));
    var sum = 0.0;
    for (var pair = 0; pair < PAIRS; pair++) {
        let offset = round(direction * reach * ((f32(pair) + 0.4 + turn * 0.6) / f32(PAIRS)));
        let is_on_screen = all(abs(offset) < min(pixel, frame.viewport - pixel));
        let plane = 2.0 / (1.0 / depth_of(scene_pixel(pixel + offset)) + 1.0 / depth_of(scene_pixel(pixel - offset)));
        let crease = (depth - plane - tolerance) / RADIUS;
        // What stands far in front of a surface does not shade it.
        sum += saturate(crease * 2.5) * saturate(2.0 - crease * 2.0) * f32(is_on_screen);
        direction = direction * cos(GOLDEN_ANGLE) + vec2f(-direction.y, direction.x) * sin(GOLDEN_ANGLE);
    }
    return vec4f(sum / f32(PAIRS) * (0.15 + RADIUS * 0.6));
}

@fragment
fn veil(in: Screen) -> @location(0) vec4f {
    let glow = read_first(in.uv).rgb * 0.6 + textureSampleLevel(second, flat_sampler, in.uv, 0.0).rgb;
    return vec4f(glow, textureSampleLevel(third, flat_sampler, in.uv + fwidth(in.uv) * 0.5, 0.0).r);
}
