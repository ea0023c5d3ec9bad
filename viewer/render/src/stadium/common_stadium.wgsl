// What the stadium's surfaces share.

@group(1) @binding(0) var signs_map: texture_2d<f32>;
@group(1) @binding(1) var sprites_map: texture_2d<f32>;

// How much of the horizon's colour the air adds in front of a point.
fn haze_at(world: vec3f) -> f32 {
    return frame.haze * saturate((distance(world, frame.camera_position) - 70.0) / 900.0);
}

// The share of a pixel's footprint that falls on centred cells which fill `fill` of each unit repeat.
// It is the exact box filter, so a pattern too fine to see fades to its mean instead of shimmering.
fn cell_cover(uv: vec2f, fill: vec2f) -> f32 {
    let footprint = fwidth(uv) + 1e-4;
    let low = uv + (fill - footprint - 1.0) * 0.5;
    let high = low + footprint;
    let cover = ((floor(high) - floor(low)) * fill + min(fract(high), fill) - min(fract(low), fill)) / footprint;
    return saturate(cover.x * cover.y);
}

// On the output itself, the square of the encoded colour: it mixes as light does, and a root encodes it again.
fn mixable(color: vec3f) -> vec3f {
    let value = encoded(color);
    return select(value, value * value, DIRECT);
}
