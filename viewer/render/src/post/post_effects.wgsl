// Bloom and ambient occlusion, on small targets.

// The brightest glow that the small targets hold.
const GLOW_RANGE = 4.0;

fn packed_glow(glow: vec3f) -> vec3f {
    return sqrt(glow / GLOW_RANGE);
}

fn glow_of(texel: vec4f) -> vec3f {
    return texel.rgb * texel.rgb * GLOW_RANGE;
}

fn excess(uv: vec2f) -> vec3f {
    var color = max(read_first(uv).rgb, vec3f(0.0));
    color = select(color * color, color, COLOR_TARGET == HDR);
    let stored = max(max(color.r, color.g), max(color.b, KNEE));
    // Undoes the tone curve's shoulder.
    let unrolled = (1.0 - KNEE) * (1.0 - KNEE) / max(0.985 - stored, 0.007) + 2.0 * KNEE - 1.0;
    return color * (clamp(select(unrolled, stored, COLOR_TARGET == HDR) - BLOOM_THRESHOLD, 0.0, 8.0) / stored);
}

@fragment
fn bright(in: Screen) -> @location(0) vec4f {
    let a = fwidth(in.uv) * 0.25;
    let b = vec2f(a.x, -a.y);
    return vec4f(packed_glow((excess(in.uv + a) + excess(in.uv - a) + excess(in.uv + b) + excess(in.uv - b)) * 0.25), 0.0);
}

fn glow_pair(uv: vec2f, offset: vec2f) -> vec3f {
    return glow_of(read_first(uv + offset)) + glow_of(read_first(uv - offset));
}

// A tent filter two of the target's pixels wide.
@fragment
fn spread(in: Screen) -> @location(0) vec4f {
    let a = fwidth(in.uv) * 0.6;
    let near = glow_pair(in.uv, a) + glow_pair(in.uv, vec2f(a.x, -a.y));
    let far = glow_pair(in.uv, vec2f(a.x * 2.2, 0.0)) + glow_pair(in.uv, vec2f(0.0, a.y * 2.2));
    return vec4f(packed_glow(near / 6.0 + far / 12.0), 0.0);
}

override PAIRS: i32 = 2;
// In metres.
override RADIUS: f32 = 0.5;

// A pixel's inverse depth, and the least difference in depth that its alpha can tell.
fn nearness(pixel: vec2f) -> vec2f {
    let scene = scene_pixel(pixel);
    if COLOR_TARGET == HDR {
        return vec2f(1.0 / depth_of(scene), 0.03 + abs(scene.a) * 0.002);
    }
    // Height gives depth only where the line of sight slopes down to it.
    let descent = max(-view_ray(ndc_from_uv(pixel / frame.viewport)).z, 1e-3);
    let fall = max(frame.camera_position.z - scene.a * HEIGHT_RANGE, 0.01);
    return vec2f(descent / fall, select(0.015 / descent, 100.0, scene.a > 0.95));
}

// Needs no normals: on any plane, inverse depth is the mean of that at two opposite taps. A pixel that lies
// behind that mean is in a crease.
@fragment
fn occlusion(in: Screen) -> @location(0) vec4f {
    let pixel = floor(in.uv * frame.viewport - 0.25) + 0.5;
    let centre = nearness(pixel);
    let reach = min(RADIUS * centre.x / (frame.tan_half_fov_y * 2.0), 0.05) * frame.viewport.y;
    // `merge` averages each 2 x 2 block, within which the taps take four turns.
    let parity = vec2u(in.pixel.xy) & vec2u(1u);
    let turn = f32(parity.x * 2u + (parity.x ^ parity.y)) * 0.25;
    var direction = vec2f(cos(turn * PI), sin(turn * PI));
    var sum = 0.0;
    for (var pair = 0; pair < PAIRS; pair++) {
        let offset = round(direction * reach * ((f32(pair) + 0.4 + turn * 0.6) / f32(PAIRS)));
        let is_on_screen = all(abs(offset) < min(pixel, frame.viewport - pixel));
        let plane = 2.0 / (nearness(pixel + offset).x + nearness(pixel - offset).x);
        let crease = (1.0 / centre.x - plane - centre.y) / RADIUS;
        // What stands far in front of a surface does not shade it.
        sum += saturate(crease * 2.5) * saturate(2.0 - crease * 2.0) * f32(is_on_screen);
        direction = direction * cos(GOLDEN_ANGLE) + vec2f(-direction.y, direction.x) * sin(GOLDEN_ANGLE);
    }
    return vec4f(sum / f32(PAIRS) * (0.16 + RADIUS * 0.4));
}

// The glow to add, and in alpha the share of light that occlusion and the vignette take away.
@fragment
fn merge(in: Screen) -> @location(0) vec4f {
    let glow = glow_of(read_first(in.uv)) * 0.6 + glow_of(textureSampleLevel(second, flat_sampler, in.uv, 0.0));
    let occluded = textureSampleLevel(third, flat_sampler, in.uv + fwidth(in.uv) * 0.5, 0.0).r;
    let kept = (1.0 - occluded) * vignette(dot(in.uv - 0.5, in.uv - 0.5) * 2.0);
    return vec4f(packed_glow(glow * frame.bloom), 1.0 - kept);
}
