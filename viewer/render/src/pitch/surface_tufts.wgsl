// Upright blades for close-ups, one triangle each, coloured as the turf at their root. See tufts.rs.

override SMALLEST_METRE_SHARE: f32 = 1.0;

const TUFT_HEIGHT = 0.034;
const TUFT_HALF_WIDTH = 0.0065;

struct TuftVaryings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec4f,
}

// Four numbers from 0 to 1 (Jarzynski and Olano 2020, pcg4d).
fn random4(seed: vec4u) -> vec4f {
    var v = seed * 1664525u + 1013904223u;
    v += v.yzxy * v.wxyz;
    v ^= v >> vec4u(16u);
    v += v.yzxy * v.wxyz;
    return vec4f(v >> vec4u(8u)) / 16777216.0;
}

@vertex
fn tuft_vertex(@builtin(vertex_index) index: u32, @location(0) square: vec2f) -> TuftVaryings {
    let random = random4(vec4u(bitcast<vec2u>(vec2i(square)), index / 3u, 1u));
    let root = square + random.xy;
    var turf = turf_at(root);
    // As a fragment would see it.
    turf.clip.w = 1.0 / turf.clip.w;

    // Blades sink into the turf as they near the size of a pixel, so that none pops.
    let metre_share = turf.clip.w / (frame.tan_half_fov_y * 2.0);
    let growth = saturate((metre_share / SMALLEST_METRE_SHARE - 1.0) * 2.0) * f32(turf.clip.w < 1.0);
    let is_tip = index % 3u == 2u;
    let tip = vec3f(fract(random.zw * 16.0) - 0.5, 0.6 + 0.5 * random.z) * TUFT_HEIGHT;
    let base = frame.camera_right * TUFT_HALF_WIDTH * (f32(index % 3u) * 2.0 - 1.0);
    let world = vec3f(root, 0.0) + select(base, tip, is_tip) * growth;

    let blade = vec2f((random.w - 0.5) * 0.5 + select(-0.13, 0.26, is_tip), pow(fract(random.x * 64.0), 6.0) * 0.5 - 0.07);
    let color = lit_turf(painted_grass(turf, blade, vec2f(0.01, 0.0), vec2f(0.0, 0.01)), turf);
    return TuftVaryings(to_clip(world), color);
}

@fragment
fn tuft_fragment(in: TuftVaryings) -> @location(0) vec4f {
    return in.color;
}
