// The head: each person's features, his expression, and the paint on skin, eyes and teeth.
// The measurements are those of examples/sculpt/head.rs.

const MOUTH_HEIGHT = 1.6165;

struct HeadPoint {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) @interpolate(perspective, centroid) normal_and_openness: vec4f,
    @location(2) bound_and_scalp: vec4f,
    // With the material.
    @location(3) @interpolate(flat, either) skin: vec4f,
    // With how thickly it covers the sides.
    @location(4) @interpolate(flat, either) hair: vec4f,
    // Beard, 1 for a woman, his own number, and how lined the brow is.
    @location(5) @interpolate(flat, either) traits: vec4f,
}

// How a point of the left half is moved by `FEATURES` and `FACE`.
fn face_shift(p: vec3f, features: vec4f, mood: vec4f) -> vec3f {
    let front = ramp(0.03, 0.07, p.x);
    let nose = swell(p.yz, vec2f(0.0, 1.652), vec2f(0.03, 0.036)) * ramp(0.085, 0.1, p.x);
    let lips = swell(p.yz, vec2f(0.0, MOUTH_HEIGHT), vec2f(0.034, 0.018)) * ramp(0.088, 0.096, p.x);
    let lower = ramp(1.675, 1.61, p.z) * ramp(1.53, 1.58, p.z);
    var shift = nose * vec3f(0.003 * features.x, 0.3 * p.y * (0.3 + features.y), 0.0)
        + lips * features.y * vec3f(0.0016, 0.0, 0.3 * (p.z - MOUTH_HEIGHT))
        + lower * vec3f(0.0, 0.07 * p.y * features.z, -0.004 * features.w * ramp(-0.02, 0.05, p.x));

    let corner = swell(p.yz, vec2f(0.027, MOUTH_HEIGHT), vec2f(0.029, 0.024)) * front;
    let cheek = swell(p.yz, vec2f(0.036, 1.655), vec2f(0.03, 0.03)) * front;
    let upper_lip = swell(p.yz, vec2f(0.0, MOUTH_HEIGHT + 0.004), vec2f(0.04, 0.016)) * step(MOUTH_HEIGHT, p.z) * front;
    let inner_brow = swell(p.yz, vec2f(0.014, 1.708), vec2f(0.034, 0.018)) * front;
    // Joy and effort both narrow the eyes, from below and above.
    let lids = swell(p.yz, EYE_CENTRE.yz, vec2f(0.024, 0.016)) * front;
    shift.z -= max(mood.x, mood.z) * lids * clamp(p.z - EYE_CENTRE.z - 0.001, -0.005, 0.005) * 0.5;
    shift += mood.x * (corner * vec3f(-0.006, 0.009, 0.0125) + cheek * vec3f(0.003, 0.002, 0.006) + upper_lip * vec3f(0.0, 0.0, 0.0008) + inner_brow * vec3f(0.001, 0.0, 0.002));
    shift += mood.y * (corner * vec3f(0.0, 0.001, -0.004) + inner_brow * vec3f(0.0005, -0.1 * p.y, 0.005));
    shift += mood.z * (corner * vec3f(-0.002, 0.004, -0.001) + cheek * vec3f(0.001, 0.0, 0.0025) + upper_lip * vec3f(0.0, 0.0, 0.0025) + inner_brow * vec3f(0.001, -0.1 * p.y, -0.0035));
    return shift;
}

@vertex
fn head_vertex(vertex: Vertex) -> HeadPoint {
    let row = vertex.rows.x;
    let material = material_of(vertex);
    let bound = bound_position(vertex);
    let shape = shaped_with_hair(vertex);
    let mood = row_texel(row, FACE);
    let shift = face_shift(vec3f(bound.x, abs(bound.y), bound.z), row_texel(row, FEATURES), mood * f32(material == HEAD));
    let posed = skin(row, vertex, shape.position + shift * vec3f(1.0, clamp(bound.y * 200.0, -1.0, 1.0), 1.0) * f32(material != EYE));
    return HeadPoint(
        to_clip(posed.world),
        posed.world,
        vec4f(rotate(posed.rotation, shape.normal), vertex.normal.w),
        vec4f(bound, inside_hairline(bound)),
        vec4f(palette(row, HEAD).rgb, f32(material)),
        vec4f(palette(row, HAIR_COLOR).rgb, row_texel(row, HAIR).z),
        vec4f(mood.w, row_texel(row, BUILD).x, row_texel(row, TRAITS).z, mood.y + 0.4 * mood.x),
    );
}

// How much of the skin the hair on the scalp hides. It thins toward the ears and the nape.
fn scalp_cover(bound: vec3f, inside: f32, sides: f32, pixel: f32) -> f32 {
    let thickness = mix(saturate(sides * (0.75 + 7.0 * max(inside, 0.0))), 0.55 + 0.9 * sides, on_top(bound));
    return beyond(inside, pixel + 0.005) * saturate(max(thickness, on_top(bound) * f32(sides != 0.5))) * step(0.0, sides);
}

// `grain` is fine noise about 0, which is 0 from afar.
fn face_color(in: HeadPoint, p: vec3f, grain: f32, pixel: f32) -> vec3f {
    let front = ramp(0.04, 0.06, p.x);
    let is_woman = in.traits.y;
    let flush = swell(p.yz, vec2f(0.042, 1.652), vec2f(0.035, 0.03)) * front + 0.8 * ramp(0.1, 0.115, p.x) + ramp(0.068, 0.078, p.y) * step(p.z, 1.705);
    let socket = swell(p.yz, vec2f(0.027, 1.685), vec2f(0.028, 0.02)) * front;
    var color = in.skin.rgb * (1.0 - flush * vec3f(0.04, 0.26, 0.22)) * (1.0 - socket * vec3f(0.42, 0.5, 0.46)) * (1.0 + 0.16 * grain);
    // The fold from the nose to the mouth, which a smile or a grimace deepens.
    let fold = band(p.y - 0.0205 - 0.013 * ramp(1.65, 1.615, p.z), 0.0012, pixel + 0.005) * ramp(1.655, 1.645, p.z) * ramp(1.6, 1.62, p.z);
    color *= 1.0 - fold * front * (0.3 + in.traits.w) * vec3f(0.7, 0.85, 0.85);
    color *= 1.0 - in.traits.w * 0.16 * swell(p.yz, vec2f(0.0, 1.727), vec2f(0.06, 0.022)) * front * sin(p.z * 620.0 + p.y * p.y * 900.0) * ramp(0.004, 0.002, pixel);

    let from_mouth = p.z - MOUTH_HEIGHT;
    let bow = 0.0012 * swell(p.yz, vec2f(0.0, MOUTH_HEIGHT + 0.008), vec2f(0.006, 0.008));
    let lips = blot(vec2f(p.y, from_mouth + bow), vec2f(0.0, -0.001), vec2f(0.0245, 0.0092), pixel + 0.0018) * front;
    let cheek_line = 1.6375 - 0.012 * ramp(0.016, 0.034, p.y) + 0.05 * ramp(0.045, 0.073, p.y);
    let jaw = ramp(0.012, -0.012, p.z - cheek_line) * ramp(0.004, 0.022, p.x) * ramp(-0.012, 0.012, p.z - 1.578 + 0.45 * p.x);
    let bare_chin = 1.0 - 0.7 * swell(p.yz, vec2f(0.014, 1.602), vec2f(0.016, 0.01));
    let beard = saturate(jaw * jaw * bare_chin * in.traits.x * (0.95 + 1.0 * grain));
    color = mix(color, in.hair.rgb * (0.8 + grain), beard * 0.92);
    color = mix(color, in.skin.rgb * vec3f(0.86, 0.52, 0.54) * select(1.0, 0.8, from_mouth > 0.0), lips * 0.9);
    let in_mouth = step(p.x + 19.0 * p.y * p.y, 0.0935) * step(0.035, p.x) * step(p.y, 0.03) * step(abs(from_mouth + 0.002), 0.0165) * step(length((p - vec3f(0.066, 0.0, MOUTH_HEIGHT)) / vec3f(0.03, 0.0275, 0.022)), 1.0);
    color = mix(color, vec3f(0.2, 0.035, 0.035), in_mouth);

    let from_eye = p - EYE_CENTRE;
    let across = from_eye.y / 0.0142;
    let lid_edge = 0.0047 * (1.0 - across * across) * (1.0 - 0.25 * across) + 0.0007 * across;
    let near_eye = beyond(0.015 - abs(from_eye.y), pixel + 0.002) * front;
    color *= 1.0 - near_eye * (0.88 * band(from_eye.z - lid_edge, 0.001 + 0.0004 * is_woman, pixel + 0.0004) + 0.3 * band(from_eye.z - lid_edge - 0.0042, 0.0005, pixel + 0.001));
    let along = (p.y - 0.034) / 0.024;
    let brow_height = 1.7045 + 0.0015 * is_woman - 0.004 * along * along - 0.0005 * along;
    let brow = band(p.z - brow_height + 0.002 * grain, (0.0036 + 0.001 * in.traits.z - 0.0013 * is_woman) * (1.0 - 0.4 * along), pixel + 0.002) * ramp(1.1, 0.8, abs(along));
    return mix(color, in.hair.rgb * 0.6, saturate(brow * front * (0.85 + 0.7 * grain)));
}

fn eye_color(in: HeadPoint, p: vec3f, pixel: f32) -> vec3f {
    let from_pupil = length(p.yz - EYE_CENTRE.yz);
    let is_pale = in.skin.g > 0.26 && in.traits.z > 0.55;
    let iris = select(vec3f(0.05, 0.022, 0.01), vec3f(0.08, 0.13, 0.16), is_pale) * ramp(0.0072, 0.004, from_pupil);
    let white = mix(vec3f(0.62, 0.58, 0.54), vec3f(0.5, 0.3, 0.27), ramp(0.008, 0.0125, from_pupil));
    // The upper lid shades the eye.
    return mix(iris * beyond(from_pupil - 0.0022, pixel), white, beyond(from_pupil - 0.006, pixel + 0.0004)) * (1.0 - 0.5 * ramp(0.0, 0.005, p.z - EYE_CENTRE.z));
}

@fragment
fn head_fragment(in: HeadPoint) -> @location(0) vec4f {
    let bound = in.bound_and_scalp.xyz;
    let p = vec3f(bound.x, abs(bound.y), bound.z);
    let material = u32(in.skin.w);
    let pixel = pixel_size(bound);
    let grain = (value_noise(vec2f(bound.y + bound.x * 0.8, bound.z * 0.7 - bound.x * 0.3) * 900.0) - 0.5) * ramp(0.002, 0.0007, pixel);
    let blotch = value_noise(vec2f(bound.y + bound.x * 0.6, bound.z + bound.x * 0.5) * 130.0) - 0.5;
    let hair = scalp_cover(bound, in.bound_and_scalp.w + 0.006 * grain + 0.003 * blotch, in.hair.w, pixel) * f32(material == HEAD);

    var color = face_color(in, p, grain, pixel) * (1.0 + blotch * vec3f(0.1, 0.19, 0.19));
    color = mix(color, in.hair.rgb * (0.7 + 0.7 * grain + 0.4 * blotch), saturate(hair * (1.0 + 0.8 * grain * (1.0 - hair))));
    color = select(color, eye_color(in, p, pixel), material == EYE);
    color = select(color, vec3f(0.85, 0.78, 0.66) * ramp(0.036, 0.012, p.y) * (1.0 - 0.5 * band(abs(fract(p.y / 0.0075 + 0.5) - 0.5) * 0.0075, 0.0005, pixel)), material == TEETH);

    let normal = normalize(in.normal_and_openness.xyz);
    // The forehead, nose and cheekbones sweat.
    let sweat = ramp(0.04, 0.08, p.x) * ramp(1.635, 1.655, p.z);
    let skin_roughness = 0.52 - 0.1 * sweat + 0.16 * blotch + 0.2 * grain + 0.4 * max(hair, in.traits.x * ramp(1.64, 1.62, p.z));
    // Teeth and eyes were baked behind closed lips and lids. The lower teeth are in the shade of the upper.
    let openness = select(in.normal_and_openness.w, select(0.7, ramp(0.07, 0.09, p.x) * select(0.75, 0.25, p.z < MOUTH_HEIGHT - 0.002), material == TEETH), material != HEAD);
    let pored = normalize(normal + vec3f(grain, blotch * 0.5, grain - blotch) * (0.13 * f32(material == HEAD)));
    let surface = Surface(color, pored, select(select(0.2, 0.55, material == TEETH), min(skin_roughness, 0.9), material == HEAD), openness, vec2f(1.0 - hair, 0.0));
    return opaque(lit(surface, in.world, normal) + glint(surface, in.world), in.world);
}
