// Reads the geometry.

override PAIRS: i32 = 2;
// In metres.
override RADIUS: f32 = 0.5;

fn depth_at(texel: vec2f, size: vec2f) -> f32 {
    return depth_of(textureLoad(first, vec2i(clamp(texel, vec2f(0.0), size - 1.0)), 0));
}

// Needs no normals: on any plane, inverse depth is the mean of that at two opposite taps. A pixel that lies
// behind that mean is in a crease.
@fragment
fn occlusion(in: Screen) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(first));
    let texel = floor(in.uv * size - 0.25) + 0.5;
    let depth = depth_at(texel, size);
    // The least difference that a half float can tell here.
    let doubt = 0.03 + abs(depth - frame.focus_distance) * 0.002;
    let reach = min(RADIUS / (depth * frame.tan_half_fov_y * 2.0), 0.05) * size.y;
    // Bloom's `merge` averages each 2 x 2 block, within which the taps take four turns.
    let parity = vec2u(in.pixel.xy) & vec2u(1u);
    let turn = f32(parity.x * 2u + (parity.x ^ parity.y)) * 0.25;
    var direction = vec2f(cos(turn * PI), sin(turn * PI));
    var sum = 0.0;
    for (var pair = 0; pair < PAIRS; pair++) {
        let offset = round(direction * reach * ((f32(pair) + 0.4 + turn * 0.6) / f32(PAIRS)));
        let is_on_screen = all(abs(offset) < min(texel, size - texel));
        let plane = 2.0 / (1.0 / depth_at(texel + offset, size) + 1.0 / depth_at(texel - offset, size));
        let crease = (depth - plane - doubt) / RADIUS;
        // What stands far in front of a surface does not shade it.
        sum += saturate(crease * 2.5) * saturate(2.0 - crease * 2.0) * f32(is_on_screen);
        direction = turned(direction);
    }
    return vec4f(sum / f32(PAIRS) * (0.16 + RADIUS * 0.4));
}
