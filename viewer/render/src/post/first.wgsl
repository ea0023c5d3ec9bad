@group(1) @binding(0) var scene: texture_2d<f32>;
struct Screen { @builtin(position) clip: vec4f, @location(0) uv: vec2f }
@vertex fn screen_vertex(@builtin(vertex_index) i: u32) -> Screen {
    let uv = vec2f(f32(i & 1u), f32(i >> 1u)) * 2.0;
    return Screen(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}
@fragment fn present(in: Screen) -> @location(0) vec4f {
    return vec4f(pow(textureSampleLevel(scene, flat_sampler, in.uv, 0.0).rgb, vec3f(1.0 / 2.2)), 1.0);
}
struct Turf { @builtin(position) clip: vec4f, @location(0) world: vec3f }
@vertex fn turf_vertex(@builtin(vertex_index) i: u32) -> Turf {
    let world = vec3f(vec2f(f32(i & 1u), f32(i >> 1u)) * 600.0 - 150.0, 0.0);
    return Turf(to_clip(world), world);
}
@fragment fn turf(in: Turf) -> @location(0) vec4f {
    let edge = abs(in.world.xy) - frame.pitch_half_size;
    let line = step(abs(max(edge.x, edge.y)), 0.1);
    let albedo = frame.ground_color * (0.92 + 0.16 * step(0.5, fract(in.world.x / 10.5))) + line * 0.4;
    return opaque(albedo * diffuse_light(UP, shadow_light(in.world, UP)), in.world);
}
