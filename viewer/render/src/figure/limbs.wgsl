// Arms and legs, long sleeves, gloves and boots, and what an official holds.

struct LimbPoint {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) @interpolate(perspective, centroid) normal_and_openness: vec4f,
    // In its limb's space.
    @location(2) point: vec3f,
    // The colour with how far it is raised, and the same for the hand.
    @location(3) @interpolate(flat, either) color: vec4f,
    @location(4) @interpolate(flat, either) hand: vec4f,
    // A glove's back, and the material.
    @location(5) @interpolate(flat, either) accent: vec4f,
}

@vertex
fn limb_vertex(vertex: Vertex) -> LimbPoint {
    let row = vertex.rows.x;
    let material = select(material_of(vertex), ARM, material_of(vertex) == HAND);
    let shape = shaped(vertex);
    let posed = skin(row, vertex, shape.position);
    return LimbPoint(
        to_clip(posed.world),
        posed.world,
        vec4f(rotate(posed.rotation, shape.normal), vertex.normal.w),
        in_limb(bound_position(vertex), select(LEG_ROOT, ARM_ROOT, material == ARM)),
        palette(row, material),
        palette(row, HAND),
        vec4f(palette(row, BOOT).rgb, f32(material)),
    );
}

// A sole plate, a darker heel and laces.
fn boot(color: vec3f, point: vec3f, pixel: f32) -> vec3f {
    let tongue = band(point.y + 0.003, 0.013, pixel) * band(point.x - 0.068, 0.042, pixel) * step(0.03, point.z);
    let laces = tongue * (0.35 + 0.4 * band(abs(fract(point.x / 0.014) - 0.5) * 0.014, 0.003, pixel));
    let heel = ramp(0.03, -0.05, point.x + point.z * 0.3);
    let sole = beyond(0.0155 + 0.007 * ramp(0.14, 0.21, point.x) + 0.005 * ramp(0.1, 0.05, point.x) - point.z, pixel);
    return mix(color * (1.0 - laces) * (1.0 - 0.6 * heel), color * 0.12 + 0.012, sole);
}

@fragment
fn limb_fragment(in: LimbPoint) -> @location(0) vec4f {
    let material = u32(in.accent.w);
    let pixel = pixel_size(in.point);
    let is_arm = f32(material == ARM);
    let hand = beyond(0.915 - in.point.z, pixel) * is_arm;
    let covering = mix(in.color, in.hand, hand);
    let is_skin = f32((material == ARM || material == LEG) && covering.w < 0.001);

    // Skin is blotchy, and redder and darker over knees, elbows and knuckles.
    let joint = select(swell(in.point.xz, vec2f(0.055, 0.51), vec2f(0.06, 0.055)), swell(in.point.xz, vec2f(-0.045, 1.145), vec2f(0.04, 0.04)) + 0.6 * ramp(0.84, 0.78, in.point.z), material == ARM);
    let blotch = value_noise(vec2f(in.point.x + in.point.y * 0.7, in.point.z * 0.6) * 55.0) - 0.5;
    let tint = (1.0 - joint * vec3f(0.1, 0.22, 0.22)) * (1.0 + blotch * vec3f(0.1, 0.17, 0.17));
    let palm = hand * ramp(0.0, -0.012, in.point.y) * ramp(0.885, 0.865, in.point.z);
    var color = mix(covering.rgb, mix(covering.rgb * tint, vec3f(0.48, 0.27, 0.2), palm * 0.45), is_skin);
    let glove_back = max(beyond(in.point.y + 0.002, pixel) * band(in.point.z - 0.83, 0.04, pixel), band(in.point.z - 0.898, 0.011, pixel));
    color = mix(color, in.accent.rgb * 0.7, glove_back * hand * (1.0 - is_skin));
    color = select(color, boot(color, in.point, pixel), material == BOOT);

    let normal = normalize(in.normal_and_openness.xyz);
    let roughness = select(mix(0.7, 0.43 + 0.2 * blotch, is_skin), 0.38, material == BOOT);
    let surface = Surface(color, normal, roughness, in.normal_and_openness.w, vec2f(is_skin, (1.0 - is_skin) * is_arm));
    return opaque(lit(surface, in.world, normal) + glint(surface, in.world), in.world);
}
