// Twelve coloured pentagons among twenty white hexagons. Opposite panels share an axis.

struct BallPoint {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) bound: vec3f,
}

@vertex
fn ball_vertex(vertex: Vertex) -> BallPoint {
    let bound = bound_position(vertex);
    let posed = moved(vertex.rows.x, bone_motion(vertex.rows.x, 0u), bound);
    return BallPoint(to_clip(posed.world), posed.world, rotate(posed.rotation, bound), bound);
}

@fragment
fn ball_fragment(point: BallPoint) -> @location(0) vec4f {
    let around = normalize(point.bound);
    let pixel = pixel_size(around);
    let d = abs(around);
    let pentagons = (d * 0.525731 + d.yzx * 0.850651) * 0.97405;
    let hexagons = d * 0.934172 + d.yzx * 0.356822;
    let pentagon = max(pentagons.x, max(pentagons.y, pentagons.z));
    let corner = (d.x + d.y + d.z) * 0.57735;
    let edge = max(hexagons.x, max(hexagons.y, hexagons.z));
    let inside = (pentagon - max(corner, edge)) / 0.64;
    let seam = max(band(inside, 0.012, pixel), band((corner - edge) / 0.71, 0.012, pixel) * step(inside, 0.0));
    var color = mix(vec3f(0.85), vec3f(0.9, 0.2, 0.03), beyond(inside - 0.03, pixel));
    color = mix(color, vec3f(0.015, 0.03, 0.14), beyond(inside - 0.09, pixel)) * (1.0 - 0.45 * seam);
    let normal = normalize(point.normal);
    // From afar, a little light of its own keeps it easy to find, as a camera's sharpening does.
    let glow = color * frame.fill_color * (0.1 + 0.4 * ramp(0.05, 0.2, pixel));
    return opaque(lit(Surface(color, normal, 0.35, 1.0, vec2f(0.0)), point.world, normal) + glow, point.world);
}
