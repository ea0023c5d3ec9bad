// The baseline scene: see baseline.rs.

@group(1) @binding(0) var source: texture_2d<f32>;

struct BaselineVaryings {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn baseline_vertex(@builtin(vertex_index) index: u32) -> BaselineVaryings {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return BaselineVaryings(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

@fragment
fn grass(in: BaselineVaryings) -> @location(0) vec4f {
    // A plane seen from above at a slant, as the main camera sees the pitch.
    let ground = vec2f(in.uv.x - 0.5, 1.5) / (in.uv.y + 1.0);
    let albedo = textureSample(source, tiling_sampler, ground * 8.0).rgb;
    let uv = ground * 0.6 + vec2f(0.5, 0.0);
    let a = vec2f(0.001, 0.0004);
    let b = vec2f(-a.y, a.x);
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + a, 0.0)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - a, 0.0)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + b, 0.0)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - b, 0.0);
    return vec4f(albedo * (0.4 + lit * 0.15), 1.0);
}

@fragment
fn tone_map(in: BaselineVaryings) -> @location(0) vec4f {
    let color = textureLoad(source, vec2i(in.pixel.xy), 0).rgb;
    return vec4f(pow(color / (color + 1.0), vec3f(1.0 / 2.2)), 1.0);
}
