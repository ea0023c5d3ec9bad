// egui's triangles. Colours are sRGB, premultiplied, and blended as they are.

struct Shaded {
    @builtin(position) clip: vec4<f32>,
    @location(0) color: vec4<f32>,
    @location(1) uv: vec2<f32>,
}

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

@vertex
fn vertex(@location(0) clip: vec2<f32>, @location(1) uv: vec2<f32>, @location(2) color: vec4<f32>) -> Shaded {
    return Shaded(vec4(clip, 0.0, 1.0), color, uv);
}

@fragment
fn plain(in: Shaded) -> @location(0) vec4<f32> {
    return in.color;
}

@fragment
fn textured(in: Shaded) -> @location(0) vec4<f32> {
    return in.color * textureSampleLevel(image, bilinear, in.uv, 0.0);
}
