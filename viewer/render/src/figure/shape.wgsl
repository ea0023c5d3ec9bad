// What makes one mesh into many people before it is posed, and the passes that need only its shape.

struct Shaped {
    position: vec3f,
    normal: vec3f,
    // The material's, and how far that is raised.
    color: vec4f,
}

fn ramp(start: f32, end: f32, x: f32) -> f32 {
    let share = saturate((x - start) / (end - start));
    return share * share * (3.0 - 2.0 * share);
}

// 1 at the centre, and 0 from `size` away.
fn swell(point: vec2f, centre: vec2f, size: vec2f) -> f32 {
    let offset = (point - centre) / size;
    let near = saturate(1.0 - dot(offset, offset));
    return near * near;
}

// How much of a pixel `pixel` metres wide lies within `half_width` of zero.
fn band(distance: f32, half_width: f32, pixel: f32) -> f32 {
    return saturate((min(distance + pixel * 0.5, half_width) - max(distance - pixel * 0.5, -half_width)) / pixel);
}

// How much of it lies above zero.
fn beyond(distance: f32, pixel: f32) -> f32 {
    return saturate(distance / pixel + 0.5);
}

fn blot(point: vec2f, centre: vec2f, radii: vec2f, pixel: f32) -> f32 {
    let narrowest = min(radii.x, radii.y);
    return saturate((1.0 - length((point - centre) / radii)) * narrowest / pixel + 0.5) * min(1.0, 2.0 * narrowest / pixel);
}

// In metres, on the mesh.
fn pixel_size(bound: vec3f) -> f32 {
    return max(0.7 * length(fwidth(bound)), 1e-5);
}

// Across the forehead, back at the temple, down in front of the ear, over it, and down to the nape.
fn inside_hairline(bound: vec3f) -> f32 {
    let forward = bound.x * inverseSqrt(dot(bound.xy, bound.xy) + 1e-6);
    let line = 1.748 + 0.004 * ramp(0.98, 0.85, forward) - 0.036 * ramp(0.8, 0.6, forward) - 0.046 * ramp(0.5, 0.33, forward)
        + 0.038 * ramp(0.2, 0.08, forward) - 0.08 * ramp(-0.2, -0.72, forward);
    return bound.z - line;
}

// 1 on top of the head, and 0 at its sides and back.
fn on_top(bound: vec3f) -> f32 {
    return ramp(1.725, 1.765, bound.z + 0.18 * bound.x);
}

fn hair_depth(hair: vec4f, bound: vec3f) -> f32 {
    return ramp(0.0, 0.016 + hair.y * 0.5, inside_hairline(bound)) * mix(hair.y, hair.x, on_top(bound));
}

fn shaped(vertex: Vertex) -> Shaped {
    let build = row_texel(vertex.rows.x, BUILD);
    let color = palette(vertex.rows.x, material_of(vertex));
    let normal = mix(vertex.normal.xyz, vertex.shifted_normal.xyz, build.x);
    // Dual quaternions swell the top of a raised shoulder.
    let bound = bound_position(vertex);
    let limbs = row_texel(vertex.rows.x, LIMBS);
    let raised = saturate(select(limbs.y, limbs.x, bound.y > 0.0) * 1.5);
    let across = vec2f(abs(bound.y), bound.z);
    let cap = swell(across, vec2f(0.235, 1.465), vec2f(0.1, 0.1)) * raised;
    // They also fold a valley between it and the neck, which a shirt would bridge.
    let valley = swell(across, vec2f(0.15, 1.48), vec2f(0.065, 0.13)) * raised * f32(material_of(vertex) == SHIRT);
    let position = bound + vertex.shift.xyz * (0.04 * build.x) + normal * (color.w + 0.1 * build.y * vertex.shift.w - 0.02 * cap + 0.007 * valley);
    let leveled = normal + vec3f(0.0, sign(bound.y), -0.4) * (0.55 * raised * swell(across, vec2f(0.195, 1.48), vec2f(0.06, 0.11)));
    return Shaped(select(position, vec3f(0.0, 0.0, 1.2), color.w < -0.5), normalize(leveled), color);
}

// With the hair's bulk, which is all of it that shows from afar.
fn shaped_with_hair(vertex: Vertex) -> Shaped {
    var shape = shaped(vertex);
    let depth = hair_depth(row_texel(vertex.rows.x, HAIR), bound_position(vertex));
    shape.position += shape.normal * select(0.0, depth, material_of(vertex) == HEAD);
    return shape;
}

// What is loose swings out behind a runner, and hangs under a raised limb.
fn swing(vertex: Vertex, normal: vec3f) -> vec3f {
    let bound = bound_position(vertex);
    let slack = vertex.shifted_normal.w;
    let gust = 0.75 + 0.25 * sin(frame.time * 17.0 + bound.y * 22.0 + bound.z * 9.0 + row_texel(vertex.rows.x, TRAITS).z * 40.0);
    let blown = max(dot(normal, row_texel(vertex.rows.x, WIND).xyz), 0.0);
    return normal * ((blown * 0.03 * gust + max(-normal.z, 0.0) * 0.02) * slack * slack);
}

@vertex
fn figure_shadow(vertex: Vertex) -> @builtin(position) vec4f {
    let shape = shaped(vertex);
    let position = shape.position - shape.normal * row_texel(vertex.rows.x, BUILD).z;
    return frame.shadow_from_world * vec4f(skin(vertex.rows.x, vertex, position).world, 1.0);
}

@vertex
fn figure_geometry(vertex: Vertex) -> GeometryPoint {
    let shape = shaped_with_hair(vertex);
    // A pixel fatter, so that the smoothed edge of a sharp player is not blurred with what is behind him.
    let place = row_texel(vertex.rows.x, PLACE).xyz;
    let pixel = view_depth(place) * frame.tan_half_fov_y * 2.0 / frame.viewport.y;
    let position = shape.position + shape.normal * min(0.6 * pixel + 0.0035 * vertex.shifted_normal.w, 0.012);
    let now = skin(vertex.rows.x, vertex, position);
    let swung = swing(vertex, rotate(now.rotation, shape.normal));
    return geometry_point(now.world + swung, skin(vertex.rows.y, vertex, position).world + swung);
}
