// The shirt, shorts and socks: their design, their print, and folds that follow the pose.

@group(1) @binding(1) var prints: texture_2d<f32>;
@group(1) @binding(2) var badges: texture_2d<f32>;
@group(1) @binding(3) var creases: texture_2d<f32>;

// As examples/sculpt/kit.rs cuts them.
const SHIRT_HEM = 0.925;
const SLEEVE_HEM = 1.262;
const SHORTS_HEM = 0.645;
const SOCK_TOP = 0.448;

struct ClothPoint {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    // In the bind pose. Centroid, so that a sliver of a triangle is not shaded from far outside itself.
    @location(1) @interpolate(perspective, centroid) normal_and_openness: vec4f,
    @location(2) bound: vec3f,
    @location(3) @interpolate(perspective, centroid) rotation: vec4f,
    // The depth of the hanging, the slanting and the level folds, then the flutter.
    @location(4) @interpolate(perspective, centroid) folds: vec4f,
    // Each ends in a number: the pattern, the side, his own, and his place in the cast.
    @location(5) @interpolate(flat, either) color: vec4f,
    @location(6) @interpolate(flat, either) second: vec4f,
    @location(7) @interpolate(flat, either) trim: vec4f,
    @location(8) @interpolate(flat, either) text: vec4f,
    // And the material.
    @location(9) @interpolate(flat, either) sleeve: vec4f,
}

// Positive past the seam of the armhole.
fn past_armhole(bound: vec3f) -> f32 {
    return abs(bound.y) - 0.166 + 0.14 * (bound.z - 1.47);
}

// How much of the shirt's second colour there is. The patterns are `KitPattern`'s.
fn patterned(pattern: f32, bound: vec3f, pixel: f32) -> f32 {
    let stripes = band(abs(fract(bound.y / 0.118) - 0.5) * 0.118, 0.0295, pixel);
    let hoops = band(abs(fract(bound.z / 0.16) - 0.5) * 0.16, 0.04, pixel);
    let sash = band((bound.z - 1.22) * 0.46 - bound.y * 0.89, 0.05, pixel);
    return dot(vec4f(stripes, hoops, beyond(bound.y, pixel), sash), vec4f(vec4f(pattern) == vec4f(1.0, 2.0, 3.0, 4.0)));
}

// The cover of a number or a name: large on the back, and small on one leg of the shorts.
fn printed(material: u32, bound: vec3f, person: u32, pixel: f32) -> f32 {
    let is_name = bound.z > 1.385;
    // The centre's y and z, and the width and height.
    var box = select(vec4f(0.0, 1.24, -0.27, 0.28), vec4f(0.0, 1.42, -0.26, 0.066), is_name);
    box = select(box, vec4f(-0.135, 0.72, 0.075, 0.085), material == SHORTS);
    let within = (bound.yz - box.xy) / box.zw * vec2f(1.0, -1.0) + 0.5;
    let cell = select(vec2f(128.0), vec2f(256.0, 64.0), is_name);
    let columns = select(16u, 8u, is_name);
    let uv = (vec2f(f32(person % columns), f32(person / columns)) + within) * cell / vec2f(textureDimensions(prints));
    let texels = pixel * cell.y / box.w;
    let sampled = textureSampleLevel(prints, smooth_sampler, uv, min(log2(texels) - 0.4, 4.5));
    let cover = saturate((select(sampled.r, sampled.g, is_name) - 0.5) / clamp(texels, 0.2, 1.0) + 0.5);
    let is_printed = select(material == SHORTS, material == SHIRT, bound.x < 0.0);
    return select(0.0, cover, is_printed && all(abs(within - 0.5) < vec2f(0.5)) && uv.y < 1.0);
}

// The crest over the heart and the sponsor across the chest, premultiplied. badges.rs lays them out.
fn badged(bound: vec3f, side: f32, text: vec3f, pixel: f32) -> vec4f {
    let is_crest = bound.z > 1.335;
    let box = select(vec4f(0.0, 1.265, 0.255, 0.085), vec4f(0.085, 1.385, 0.07, 0.07), is_crest);
    let within = (bound.yz - box.xy) / box.zw * vec2f(1.0, -1.0) + 0.5;
    let uv = vec2f(select(0.25 + 0.75 * within.x, 0.25 * within.x, is_crest), (side - 1.0 + within.y) * 0.5);
    let texel = textureSampleLevel(badges, smooth_sampler, uv, min(log2(pixel * 128.0 / box.w) - 0.5, 4.0));
    var badge = vec4f(select(text, linear_from_srgb(texel.rgb / max(texel.a, 0.01)) * 0.82, is_crest), 1.0) * texel.a;
    // A side with no crest of its own gets a plain shield.
    if is_crest && textureLoad(badges, vec2i(0, i32(side - 1.0) * 128), 0).a < 0.5 {
        let point = bound.yz - box.xy - vec2f(0.0, 0.012);
        let shield = blot(point, vec2f(0.0), vec2f(0.024, 0.042), pixel) * beyond(0.012 - point.y, pixel);
        badge = vec4f(text, 1.0) * shield * (1.0 - band(point.y + 0.01, 0.004, pixel));
    }
    return badge * f32(bound.x > 0.0 && side > 0.0 && all(abs(within - 0.5) < vec2f(0.48)));
}

// The collar, the cuffs, the hem of the shorts and the tops of the socks.
fn trimmed(material: u32, bound: vec3f, tube: vec3f, pixel: f32) -> f32 {
    let collar = beyond(bound.z - (1.514 - 0.46 * bound.x + 3.2 * bound.y * bound.y), pixel) * step(1.45, bound.z);
    let shirt = select(collar, beyond(SLEEVE_HEM + 0.014 - tube.z, pixel), past_armhole(bound) > 0.0);
    let legs = select(band(tube.z - SOCK_TOP + 0.024, 0.011, pixel), beyond(SHORTS_HEM + 0.009 - tube.z, pixel), material == SHORTS);
    return select(legs, shirt, material == SHIRT);
}

// The trunk, sleeve or leg that a point lies round.
struct Tube {
    // The point in its space, and its axis in the bind pose.
    point: vec3f,
    axis: vec3f,
    // How often the tile of creases goes round it.
    repeats: f32,
    is_trunk: bool,
}

fn tube_at(material: u32, bound: vec3f) -> Tube {
    let is_trunk = material == SHIRT && past_armhole(bound) < 0.0;
    let root = select(select(LEG_ROOT, ARM_ROOT, material == SHIRT), vec4f(0.0, 0.0, 1.0, 0.0), is_trunk);
    let point = select(in_limb(bound, root), bound, is_trunk);
    let axis = vec3f(0.0, -root.w * sign(bound.y), root.z);
    return Tube(point, axis, select(1.0, 2.0, is_trunk), is_trunk);
}

// The slopes round and along the tube, and the height in units of a fold's depth. Low has only the slanting ones.
fn folded(tube: Tube, depths: vec4f, seed: f32) -> vec3f {
    let turn = atan2(tube.point.y, tube.point.x);
    let ripple = sin(frame.time * 15.0 + tube.point.z * 21.0 + turn * 2.0) * depths.w;
    let uv = vec2f(turn * (0.5 / PI) * tube.repeats + ripple * 0.035, tube.point.z * 1.7) + seed * vec2f(7.0, 3.0);
    let slant = sign(depths.y) * 0.9;
    let slanting = textureSampleLevel(creases, tiling_sampler, vec2f(uv.x + slant * uv.y + 0.37, uv.y), 0.0).rgb * 2.0 - 1.0;
    let dragged = vec3f(slanting.x, slanting.x * slant + slanting.y * 0.7, slanting.z) * abs(depths.y);
    if DIRECT {
        return dragged * 1.3;
    }
    let hanging = textureSampleLevel(creases, tiling_sampler, uv * vec2f(1.0, 0.8), 0.0).rgb * 2.0 - 1.0;
    let sag = 0.12 * cos(2.0 * turn);
    let level = textureSampleLevel(creases, tiling_sampler, vec2f(uv.y * 1.5 + sag + ripple * 0.03, uv.x), 0.0).rgb * 2.0 - 1.0;
    return hanging * vec3f(1.0, 0.6, 1.0) * depths.x + dragged + level.yxz * vec3f(0.8, 0.9, 0.6) * depths.z;
}

// Cloth hangs where it is slack, is dragged between whatever pulls apart, and bunches where the body bends.
fn fold_depths(vertex: Vertex) -> vec4f {
    let bound = bound_position(vertex);
    let slack = vertex.shifted_normal.w;
    let trunk = row_texel(vertex.rows.x, TRUNK);
    let limbs = row_texel(vertex.rows.x, LIMBS);
    let own = select(limbs.yw, limbs.xz, bound.y > 0.0);
    let facing = clamp(bound.x * 14.0, -1.0, 1.0);
    if material_of(vertex) == SHIRT {
        let waist = ramp(1.3, 1.12, bound.z) * ramp(0.88, 1.0, bound.z);
        let armpit = swell(vec2f(abs(bound.y), bound.z), vec2f(0.17, 1.32), vec2f(0.15, 0.2));
        let sleeve = ramp(-0.02, 0.02, past_armhole(bound));
        let drag = -2.6 * trunk.x - (0.55 * (limbs.x - limbs.y) - 1.2 * trunk.z) * facing;
        let to_shoulder = -sign(bound.y) * facing * armpit * (0.6 + 0.5 * min(own.x, 1.0));
        let slanting = clamp(drag * sqrt(slack) + to_shoulder, -1.2, 1.2);
        let squeezed = max(trunk.y * facing, 0.0) + max(-trunk.z * bound.y * 6.0, 0.0) + 0.25 * max(own.y, 0.0);
        let level = waist * min(0.3 + 1.8 * squeezed, 1.0) + ramp(0.1, 0.2, abs(bound.y)) * ramp(1.38, 1.45, bound.z) * min(own.x, 1.0) * 0.7;
        return vec4f(slack * (0.75 - 0.35 * abs(slanting)), mix(slanting, 0.5 * facing, sleeve), level, trunk.w * slack);
    }
    if material_of(vertex) == SHORTS {
        let groin = swell(vec2f(abs(bound.y), bound.z), vec2f(0.06, 0.85), vec2f(0.25, 0.2));
        let slanting = -facing * (0.45 + min(abs(own.y) * 1.3, 0.7)) * (0.3 + 0.7 * groin);
        let level = groin * saturate(own.y * facing * 1.2);
        return vec4f(slack * (0.9 - 0.4 * abs(own.y)), slanting * ramp(0.0, 0.03, abs(bound.y)), level, trunk.w * slack);
    }
    return vec4f(0.0, 0.0, 0.1 + 0.35 * max(ramp(0.2, 0.1, bound.z), ramp(0.37, 0.41, bound.z) * 0.6), 0.0);
}

@vertex
fn cloth_vertex(vertex: Vertex) -> ClothPoint {
    let row = vertex.rows.x;
    let material = material_of(vertex);
    let bound = bound_position(vertex);
    let shape = shaped(vertex);
    let traits = row_texel(row, TRAITS);
    let wind = row_texel(row, WIND);
    let depths = fold_depths(vertex);
    let slack = vertex.shifted_normal.w;
    // Only outward, or the body would come through.
    let height = max(folded(tube_at(material, bound), depths, traits.z).z + 0.25 * slack, 0.0);
    let posed = skin(row, vertex, shape.position + shape.normal * height * 0.015 * min(slack * 4.0, 1.0));
    let world = posed.world + swing(vertex, rotate(posed.rotation, shape.normal));
    return ClothPoint(
        to_clip(world),
        world,
        vec4f(shape.normal, vertex.normal.w),
        bound,
        posed.rotation,
        depths,
        vec4f(shape.color.rgb, wind.w),
        vec4f(palette(row, PATTERN_COLOR).rgb, traits.w),
        vec4f(palette(row, TRIM_COLOR).rgb, traits.z),
        vec4f(palette(row, TEXT_COLOR).rgb, traits.y),
        vec4f(palette(row, SLEEVE_COLOR).rgb, f32(material)),
    );
}

// The shirt's colour. A pattern leaves a plain panel for the number.
fn shirt_color(first: vec4f, second: vec3f, sleeve: vec3f, bound: vec3f, pixel: f32) -> vec3f {
    let panel = band(bound.y, 0.135, pixel) * band(bound.z - 1.28, 0.18, pixel) * f32(bound.x < 0.0 && first.w != 3.0);
    let trunk = mix(first.rgb, second, patterned(first.w, bound, pixel) * (1.0 - panel));
    return mix(trunk, sleeve, beyond(past_armhole(bound), pixel));
}

// Print that would not show on the shorts takes the opposite shade.
fn ink_on(cloth: vec3f, ink: vec3f) -> vec3f {
    return select(ink, vec3f(select(0.75, 0.015, cloth.g > 0.2)), distance(sqrt(cloth), sqrt(ink)) < 0.3);
}

@fragment
fn cloth_fragment(point: ClothPoint) -> @location(0) vec4f {
    let material = u32(point.sleeve.w);
    let pixel = pixel_size(point.bound);
    let tube = tube_at(material, point.bound);
    let fold = folded(tube, point.folds, point.trim.w) * ramp(0.03, 0.01, pixel) * (0.6 + 0.4 * ramp(0.008, 0.003, pixel));
    // Seen from the side, a fold shifts the print that runs over it.
    let bound = point.bound + vec3f(0.0, fold.x, fold.y) * 0.0012 + vec3f(0.0, 0.003, 0.003) * fold.z;

    var color = select(point.color.rgb, shirt_color(point.color, point.second.rgb, point.sleeve.rgb, bound, pixel), material == SHIRT);
    color = mix(color, point.trim.rgb, trimmed(material, point.bound, tube.point, pixel));
    color = mix(color, ink_on(point.color.rgb, point.text.rgb), printed(material, bound, u32(point.text.w), pixel));
    let badge = badged(bound, point.second.w, point.text.rgb, pixel) * f32(material == SHIRT);
    color = color * (1.0 - badge.a) + badge.rgb;
    let seam = max(band(past_armhole(point.bound), 0.0012, pixel), band(point.bound.x + 0.004, 0.001, pixel) * f32(material != SOCKS));
    let hem = band(point.bound.z - SHIRT_HEM - 0.022 - 0.5 * bound.y * bound.y - 0.08 * bound.x, 0.001, pixel) * f32(material == SHIRT);

    let smooth_normal = normalize(point.normal_and_openness.xyz);
    let round = cross(tube.axis, smooth_normal) * select(sign(point.bound.y), 1.0, tube.is_trunk);
    let bent = smooth_normal - (round * fold.x + cross(smooth_normal, cross(tube.axis, smooth_normal)) * fold.y) * 1.3;
    let rotation = normalize(point.rotation);
    // Troughs see less of the sky, so folds still show on the side away from the sun.
    let openness = point.normal_and_openness.w * saturate(0.95 + 0.5 * min(fold.z, 0.1));
    let surface = Surface(color * (1.0 - 0.3 * max(seam, hem)), normalize(rotate(rotation, bent)), 0.62, openness, vec2f(0.0, 1.0));
    return opaque(lit(surface, point.world, rotate(rotation, smooth_normal)), point.world);
}
