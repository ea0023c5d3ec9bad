// How much of a pixel one marking paints. Mirrored by `Stroke` in markings.rs.
//
// The far touchline is thinner than a pixel, so as geometry it would crawl. Instead each line gives the share
// of the pixel's footprint that it covers: a thin line dims, and never breaks.

// A point in a marking's own axes. `placement` is its origin, then its x axis, which runs along a segment or
// through the middle of an arc.
fn on_marking(position: vec2f, placement: vec4f) -> vec2f {
    let offset = position - placement.xy;
    return vec2f(dot(offset, placement.zw), offset.y * placement.z - offset.x * placement.w);
}

// The share of a footprint at `position` that lies below zero.
fn inside(position: f32, per_footprint: f32) -> f32 {
    return saturate(0.5 - position * per_footprint);
}

// `point`, and the pixel's sides `dx` and `dy`, are in the marking's axes. `shape` is its radius; half its width;
// half a segment's length, or the cosine of half an arc's sweep; and 1 for an arc. A spot is an arc of no radius.
fn paint_cover(point: vec2f, shape: vec4f, dx: vec2f, dy: vec2f) -> f32 {
    let is_arc = shape.w > 0.5;
    let offset = point + vec2f(1e-5, 0.0);
    let distance = length(offset);
    let normal = select(vec2f(0.0, 1.0), offset / distance, is_arc);
    let across = dot(point, normal) - shape.x;
    let past_end = select(abs(point.x) - shape.z, shape.z * (distance + 1e-3) - point.x, is_arc);
    let per_footprint = 1.0 / (vec2f(abs(dot(normal, dx)) + abs(dot(normal, dy)), abs(dx.x) + abs(dy.x)) + 1e-6);
    let band = inside(across - shape.y, per_footprint.x) - inside(across + shape.y, per_footprint.x);
    return band * inside(past_end, per_footprint.y);
}
