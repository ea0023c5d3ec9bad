// A whole footballer from afar, in one draw: his colours, his shirt's pattern and his number.

// Thins a figure out by dropping pixels. Kept apart, because a shader that may discard is slower.
override FADING = false;

struct PlainPoint {
    @builtin(position) clip: vec4f,
    // The world, and the distance inside the hairline.
    @location(0) world: vec4f,
    @location(1) bound: vec3f,
    // The light that is always there, and what the sun adds.
    @location(2) @interpolate(perspective, centroid) shaded: vec3f,
    @location(3) @interpolate(perspective, centroid) sunlit: vec3f,
    @location(4) @interpolate(perspective, centroid) normal: vec3f,
    // Each ends in a number: the pattern, the material, his place in the cast, and his opacity.
    @location(5) @interpolate(flat, either) color: vec4f,
    @location(6) @interpolate(flat, either) second: vec4f,
    @location(7) @interpolate(flat, either) accent: vec4f,
    @location(8) @interpolate(flat, either) sleeve: vec4f,
}

@vertex
fn plain_vertex(vertex: Vertex) -> PlainPoint {
    let row = vertex.rows.x;
    let material = material_of(vertex);
    let bound = bound_position(vertex);
    let shape = shaped_with_hair(vertex);
    let posed = skin(row, vertex, shape.position);
    let normal = rotate(posed.rotation, shape.normal);
    let traits = row_texel(row, TRAITS);
    let is_arm = material == ARM || material == HAND;
    return PlainPoint(
        to_clip(posed.world),
        vec4f(posed.world, select(-1.0, inside_hairline(bound), material == HEAD && row_texel(row, HAIR).z >= 0.0)),
        bound,
        distant_light(normal, posed.world) * (0.3 + 0.7 * vertex.normal.w),
        key_light() * (saturate(dot(normal, frame.sun_direction) * 0.9 + 0.1) * roof_light(posed.world)),
        normal,
        vec4f(palette(row, select(material, ARM, is_arm)).rgb, row_texel(row, WIND).w),
        vec4f(palette(row, PATTERN_COLOR).rgb, f32(select(material, ARM, is_arm))),
        vec4f(palette(row, select(select(TEXT_COLOR, HAIR_COLOR, material == HEAD), HAND, is_arm)).rgb, traits.y),
        vec4f(palette(row, SLEEVE_COLOR).rgb, traits.x),
    );
}

@fragment
fn plain_fragment(in: PlainPoint) -> @location(0) vec4f {
    let material = u32(in.second.w);
    let pixel = pixel_size(in.bound);
    let base = select(in.color.rgb, shirt_color(in.color, in.second.rgb, in.sleeve.rgb, in.bound, pixel), material == SHIRT);
    let hand = beyond(0.915 - in_limb(in.bound, ARM_ROOT).z, pixel) * f32(material == ARM);
    let cover = printed(material, in.bound, u32(in.accent.w), pixel) + beyond(in.world.w, pixel + 0.006) + hand;
    let light = in.shaded + in.sunlit * shadow_light(in.world.xyz, in.normal);
    if FADING && in.sleeve.w < pixel_noise(in.clip.xy) {
        discard;
    }
    return opaque(mix(base, in.accent.rgb, cover) * light, in.world.xyz);
}
