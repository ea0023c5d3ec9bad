// What the post-processing passes share. targets.rs says what each one reads.

@group(1) @binding(0) var first: texture_2d<f32>;
@group(1) @binding(1) var second: texture_2d<f32>;
@group(1) @binding(2) var third: texture_2d<f32>;

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(perspective) uv: vec2f,
}

const GOLDEN_ANGLE = 2.39996323;

@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> Screen {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Screen(vec4f(ndc_from_uv(uv), 0.0, 1.0), uv);
}

fn ndc_from_uv(uv: vec2f) -> vec2f {
    return uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
}

fn read_first(uv: vec2f) -> vec4f {
    return textureSampleLevel(first, flat_sampler, uv, 0.0);
}

// The scene's nearest pixel, unfiltered.
fn scene_pixel(pixel: vec2f) -> vec4f {
    return textureLoad(first, vec2i(clamp(pixel, vec2f(0.0), frame.viewport - 1.0)), 0);
}

// Undoes `target_alpha` on an HDR target.
fn depth_of(scene: vec4f) -> f32 {
    return max(scene.a + frame.focus_distance, 0.1);
}
