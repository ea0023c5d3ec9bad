// What the post-processing passes share. Each says what it reads.

@group(1) @binding(0) var first: texture_2d<f32>;
@group(1) @binding(1) var second: texture_2d<f32>;
@group(1) @binding(2) var third: texture_2d<f32>;
@group(1) @binding(3) var fourth: texture_2d<f32>;

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(perspective) uv: vec2f,
}

// The cosine and sine of the golden angle.
const GOLDEN_TURN = vec2f(-0.73736888, 0.67549029);
// The brightest glow that the small targets hold.
const GLOW_RANGE = 4.0;
// The longest streak of motion, as a share of the picture's height.
const MAX_STREAK = 0.06;

@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> Screen {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Screen(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

fn read_first(uv: vec2f) -> vec4f {
    return textureSampleLevel(first, flat_sampler, uv, 0.0);
}

fn turned(direction: vec2f) -> vec2f {
    return direction * GOLDEN_TURN.x + vec2f(-direction.y, direction.x) * GOLDEN_TURN.y;
}

fn glow_of(texel: vec4f) -> vec3f {
    return texel.rgb * texel.rgb * GLOW_RANGE;
}

// These three take a texel of the geometry pass.
fn depth_of(geometry: vec4f) -> f32 {
    return max(geometry.z + frame.focus_distance, 0.1);
}

// The radius in pixels of the disc into which the lens spreads a point. The subject's own depth stays sharp.
fn confusion(geometry: vec4f) -> f32 {
    return frame.defocus * saturate((abs(geometry.z) - 0.8) / depth_of(geometry));
}

// How far from its place a point's light falls, in pixels.
fn blur_reach(geometry: vec4f) -> f32 {
    return confusion(geometry) + 0.5 * min(length(geometry.xy), MAX_STREAK * frame.viewport.y);
}
