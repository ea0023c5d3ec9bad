// A gradient, the sun's glow, and a layer of drifting cloud.

struct SkyVaryings {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

const SKY_METRES = 900.0;
// By this distance the paving has faded to the colour of the horizon.
const PAVED_METRES = 420.0;

@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> SkyVaryings {
    // The turf leaves no depth, so the sky must stop where the paving starts. The camera never rolls.
    let dip = -frame.camera_position.z / PAVED_METRES;
    let forward = vec2f(length(frame.camera_forward.xy), frame.camera_forward.z);
    let skyline = (dip * forward.x - forward.y) / max(forward.x + dip * forward.y, 1e-4) / frame.tan_half_fov_y;
    let ndc = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 + vec2f(-1.0, clamp(skyline, -1.0, 1.0));
    return SkyVaryings(vec4f(ndc, 1.0, 1.0), view_ray(ndc));
}

@fragment
fn sky_fragment(in: SkyVaryings) -> @location(0) vec4f {
    let ray = normalize(in.ray);
    let height = max(ray.z, 0.0);
    let toward_sun = pow(saturate(dot(ray, frame.sun_direction)), 24.0) * (1.0 - frame.floodlights);
    let clear = mix(frame.sky_horizon, frame.sky_zenith, 1.0 - exp(-height * 4.5)) + frame.sun_color * toward_sun * 0.6;

    let point = ray.xy / (height + 0.18) * 2.2 + frame.time * 0.004;
    let billow = value_noise(point) * 0.54 + value_noise(point * 2.3) * 0.27 + value_noise(point * 5.1) * 0.13 + value_noise(point * 11.7) * 0.06;
    let thickness = billow - (0.85 - frame.cloud_cover * 0.75);
    let cloud = smoothstep(0.0, 0.22, thickness) * saturate(height * 9.0);
    let color = mix(clear, frame.cloud_color * (0.9 - saturate(thickness) * 0.5), cloud);
    // A little noise hides the steps of an 8-bit target.
    let dither = 1.0 + (pixel_noise(in.clip.xy) - 0.5) * 0.02;
    return opaque(color * dither, frame.camera_position + ray * SKY_METRES);
}
