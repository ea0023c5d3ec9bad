// The lines of Law 1.
//
// The far touchline is thinner than a pixel, so as geometry it would crawl. Instead each line gives the share
// of the pixel's footprint that it covers: a thin line dims, and never breaks.

const LINE_WIDTH = 0.12;

// The share of a footprint at `position` that lies below zero.
fn inside(position: f32, per_footprint: f32) -> f32 {
    return saturate(0.5 - position * per_footprint);
}

// A line that lies just within the area it bounds, which ends at zero.
fn border(position: f32, per_footprint: f32) -> f32 {
    return inside(position, per_footprint) - inside(position + LINE_WIDTH, per_footprint);
}

// The outline of the quadrant where both coordinates are negative.
fn outline(position: vec2f, per_footprint: vec2f) -> f32 {
    let outer = saturate(0.5 - position * per_footprint);
    let inner = saturate(0.5 - (position + LINE_WIDTH) * per_footprint);
    return outer.x * outer.y - inner.x * inner.y;
}

// The distance from a centre, and one over the pixel's footprint along that direction.
fn radial(offset: vec2f, dx: vec2f, dy: vec2f) -> vec2f {
    let distance = length(offset) + 1e-5;
    return vec2f(distance, distance / (abs(dot(offset, dx)) + abs(dot(offset, dy)) + 1e-6));
}

// How much of a pixel is paint. `dx` and `dy` are the pixel's sides on the ground.
fn paint_cover(position: vec2f, pixel_dx: vec2f, pixel_dy: vec2f) -> f32 {
    // The pitch is folded into one quadrant.
    let p = abs(position);
    let dx = pixel_dx * sign(position);
    let dy = pixel_dy * sign(position);
    let per_footprint = 1.0 / (abs(pixel_dx) + abs(pixel_dy) + 1e-6);
    let half = frame.pitch_half_size;
    let scale = frame.marking_scale;
    let from_goal = half.x - p.x;

    let boundary = outline(p - half, per_footprint);
    let penalty_edge = vec2f(from_goal, p.y - 3.66) - 16.5 * scale;
    let areas = outline(penalty_edge, per_footprint) + outline(penalty_edge + 11.0 * scale, per_footprint);
    let halfway = border(p.x - LINE_WIDTH / 2.0, per_footprint.x);

    // The centre circle and the penalty arc have one radius, so one sum serves both.
    let is_central = p.x < from_goal - 11.0 * scale;
    let spot = radial(p - vec2f(select(half.x - 11.0 * scale, 0.0, is_central), 0.0), dx, dy);
    let arc = border(spot.x - 9.15 * scale, spot.y) * select(1.0 - inside(penalty_edge.x, per_footprint.x), 1.0, is_central);
    let mark = inside(spot.x - 0.12, spot.y) - inside(spot.x + 0.12, spot.y);
    let corner = radial(p - half, dx, dy);

    let within = inside(p.x - half.x, per_footprint.x) * inside(p.y - half.y, per_footprint.y);
    let football = areas + halfway + arc + mark + border(corner.x - 1.0, corner.y);
    return saturate(boundary + football * within * frame.markings);
}
