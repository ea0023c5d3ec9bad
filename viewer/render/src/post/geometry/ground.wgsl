// The ground and the sky, which lie behind everything else.

struct Ray {
    @builtin(position) clip: vec4f,
    @location(0) ndc_and_fall: vec3f,
    // Where the camera is, and what a metre of depth adds, in the earlier camera's clip space.
    @location(1) @interpolate(flat, either) origin: vec3f,
    @location(2) along: vec3f,
}

const FURTHEST_METRES = 900.0;

@vertex
fn ground_vertex(@builtin(vertex_index) index: u32) -> Ray {
    let ndc = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let ray = view_ray(ndc);
    let before = frame.previous_clip_from_world;
    let fall = -ray.z / max(frame.camera_position.z, 0.01);
    return Ray(vec4f(ndc, 1.0, 1.0), vec3f(ndc, fall), (before * vec4f(frame.camera_position, 1.0)).xyw, (before * vec4f(ray, 0.0)).xyw);
}

@fragment
fn ground_fragment(in: Ray) -> @location(0) vec4f {
    let depth = 1.0 / max(in.ndc_and_fall.z, 1.0 / FURTHEST_METRES);
    return geometry_texel(vec3f(in.ndc_and_fall.xy, 1.0) * depth, in.origin + in.along * depth);
}
