// What a surface writes in the geometry pass.

struct GeometryPoint {
    @builtin(position) clip: vec4f,
    // Clip x, y and w.
    @location(0) now: vec3f,
    @location(1) before: vec3f,
}

// `before` is where the point was when the shutter opened.
fn geometry_point(now: vec3f, before: vec3f) -> GeometryPoint {
    let clip = to_clip(now);
    return GeometryPoint(clip, clip.xyw, (frame.previous_clip_from_world * vec4f(before, 1.0)).xyw);
}

// Its movement in pixels, and its depth from the plane of focus, where a half float is finest.
fn geometry_texel(now: vec3f, before: vec3f) -> vec4f {
    let shift = now.xy / now.z - before.xy / max(before.z, 0.05);
    return vec4f(clamp(shift, vec2f(-1.0), vec2f(1.0)) * vec2f(0.5, -0.5) * frame.viewport, now.z - frame.focus_distance, 1.0);
}

@fragment
fn geometry_fragment(in: GeometryPoint) -> @location(0) vec4f {
    return geometry_texel(in.now, in.before);
}
