// Upright blades for close-ups, one triangle each, coloured as the turf at their root. See tufts.rs.

override SMALLEST_METRE_SHARE: f32 = 1.0;

const TUFT_HEIGHT = 0.034;
const TUFT_HALF_WIDTH = 0.0065;

struct TuftVaryings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec4f,
}

// Mirrored by tufts.rs: a square metre's lowest corner, and the markings that cross it.
struct Square {
    @location(0) corner: vec2f,
    @location(1) placement_a: vec4f,
    @location(2) shape_a: vec4f,
    @location(3) placement_b: vec4f,
    @location(4) shape_b: vec4f,
    @location(5) placement_c: vec4f,
    @location(6) shape_c: vec4f,
}

fn root_cover(root: vec2f, placement: vec4f, shape: vec4f) -> f32 {
    return paint_cover(on_marking(root, placement), shape, vec2f(0.01, 0.0), vec2f(0.0, 0.01));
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
fn tuft_vertex(@builtin(vertex_index) index: u32, square: Square) -> TuftVaryings {
    let random = random4(vec4u(bitcast<vec2u>(vec2i(square.corner)), index / 3u, 1u));
    let root = square.corner + random.xy;
    let turf = turf_at(root);

    // Blades sink into the turf as they near the size of a pixel, so that none pops.
    let metre_share = inverse_depth(turf) / (frame.tan_half_fov_y * 2.0);
    let growth = saturate((metre_share / SMALLEST_METRE_SHARE - 1.0) * 2.0) * f32(inverse_depth(turf) < 1.0);
    let is_tip = index % 3u == 2u;
    let tip = vec3f(fract(random.zw * 16.0) - 0.5, 0.6 + 0.5 * random.z) * TUFT_HEIGHT;
    let base = frame.camera_right * TUFT_HALF_WIDTH * (f32(index % 3u) * 2.0 - 1.0);

    let blade = vec2f((random.w - 0.5) * 0.6 + select(-0.16, 0.3, is_tip), pow(fract(random.x * 64.0), 6.0) * 0.5 - 0.07);
    let cover = root_cover(root, square.placement_a, square.shape_a)
        + root_cover(root, square.placement_b, square.shape_b)
        + root_cover(root, square.placement_c, square.shape_c);
    // The marker's wheel flattens what it paints.
    let world = vec3f(root, 0.0) + select(base, tip * (1.0 - 0.65 * saturate(cover)), is_tip) * growth;
    let color = lit_turf(mix(grass(turf, blade), paint(blade), paint_share(saturate(cover), blade)), turf);
    return TuftVaryings(to_clip(world), color);
}

@fragment
fn tuft_fragment(in: TuftVaryings) -> @location(0) vec4f {
    return in.color;
}
