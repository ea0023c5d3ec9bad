// Locks of hair: tapering ribbons, grown from their number alone by the haircut that hair.rs describes.

// The cranium, as examples/sculpt/head.rs has it.
const SKULL_CENTRE = vec3f(0.0, 0.0, 1.712);
const SKULL_RADII = vec3f(0.098, 0.0745, 0.0815);
const WHORL = vec3f(-0.055, 0.012, 1.782);
// Where long hair is tied.
const KNOT = vec3f(-0.1, 0.0, 1.738);

struct Lock {
    position: vec3f,
    normal: vec3f,
    along: vec3f,
    // How light it is, and how much sky it sees.
    shade: vec2f,
}

fn lock_at(index: u32, row: u32) -> Lock {
    let number = f32(index / 9u);
    let step_count = (index % 9u) / 2u;
    let share = f32(step_count) / 4.0;
    let edge = select(f32(index % 9u % 2u) * 2.0 - 1.0, 0.0, step_count == 4u);
    let random = fract(sin(number * vec4f(1.29898, 7.8233, 3.7719, 5.3171)) * 437.585);
    let hair = row_texel(row, HAIR);
    let cut = row_texel(row, LOCKS);
    let tail = row_texel(row, TAIL);

    // The plastic number spreads any first few evenly.
    let spot = fract(number * vec2f(0.7548777, 0.5698403));
    let up = 1.0 - 1.75 * spot.x;
    var normal = vec3f(vec2f(cos(spot.y * 2.0 * PI), sin(spot.y * 2.0 * PI)) * sqrt(1.0 - up * up), up);
    let root = SKULL_CENTRE + SKULL_RADII * normal;
    let inside = inside_hairline(root);
    var reach = mix(cut.y, cut.x, on_top(root)) * (0.65 + 0.6 * random.x) * step(0.003, inside);
    // A fringe stops short of the eyes.
    reach = mix(min(reach, inside + 0.016), reach, ramp(0.0, 0.3, cut.w));

    var position = root + normal * hair_depth(hair, root) * 0.85;
    var along = normal;
    // Neighbours lean and stand together, in tufts. Each by itself would average to a smooth cap.
    let tuft = fract(sin(dot(floor(normal * 2.6 + 0.5), vec3f(12.99, 78.23, 37.72)) + vec3f(0.0, 1.0, 2.0)) * 43.7585);
    reach *= select(1.0, 0.75 + 0.75 * tuft.x, cut.z > 0.1);
    let scatter = (mix(random.yzw, tuft, 0.6) - 0.5) * (0.2 + 3.2 * cut.z);
    for (var step_index = 0u; step_index < max(step_count, 1u); step_index++) {
        // Long hair is parted, and swept clear of the face.
        let front = max(normal.x, 0.0);
        let falling = vec3f(-0.45 - 1.5 * front, sign(root.y) * (0.8 * max(normal.z, 0.0) + 1.5 * front), front - 0.6) + tail.xyz * 0.5;
        let combed = select(normalize(position - WHORL) - 0.3 * UP, mix(falling, normalize(KNOT - position), ramp(0.45, 0.75, cut.w)), cut.w > 0.0) + scatter;
        let is_hanging = cut.w > 0.0 && cut.w < 0.5 && normal.z < 0.1;
        along = normalize(select(combed - normal * dot(combed, normal), falling * vec3f(0.5, 0.0, 1.0) + scatter, is_hanging));
        position += along * (reach * 0.25 * f32(step_count > 0u));
        normal = normalize((position - SKULL_CENTRE) / SKULL_RADII);
        let skull = SKULL_CENTRE + SKULL_RADII * normal;
        let lying = skull + normal * (hair_depth(hair, skull) * 0.85 + f32(step_count > 0u) * (0.0012 + 0.004 * random.y * min(reach * 12.0, 1.0)));
        position = select(lying, position, is_hanging && distance(position, SKULL_CENTRE) > distance(lying, SKULL_CENTRE));
    }
    let lift = cut.z * reach * (0.2 + 0.5 * random.z + 1.2 * tuft.y * tuft.y) * (1.0 + cut.w * ramp(0.0, 0.07, root.x));
    position += normal * lift * share * (1.0 - 0.4 * share);
    along = normalize(along + normal * cut.z);

    // Of hair that is tied, every third lock is in the tail or the bun.
    if tail.w > 0.0 && (index / 9u) % 3u == 0u {
        let outward = normalize(random.yzw - 0.5);
        let length = tail.w * (0.7 + 0.3 * random.x) * share;
        let is_bun = tail.w < 0.1;
        let springing = vec3f(-0.9, 0.0, 0.35);
        let middle = select(springing * 0.055 * (1.0 - exp(-length * 22.0)) + tail.xyz * length * share * 0.9, springing * length, is_bun);
        along = select(normalize(mix(springing, tail.xyz, saturate(share * 2.5))), springing, is_bun);
        normal = normalize(outward - along * dot(outward, along));
        let girth = select(0.009 + 0.022 * sqrt(share) * (1.0 - 0.45 * share) * (0.3 + random.y), 0.008 + 0.027 * sin(share * 3.05), is_bun);
        position = KNOT + middle + normal * girth;
        reach = tail.w;
    }
    let across = normalize(cross(along, normal) + normal * (random.w - 0.5) * (0.3 + 2.0 * cut.z));
    let coil = share * 7.0 + random.x * 40.0;
    position += (across * sin(coil) + normal * cos(coil)) * hair.w * min(share * 3.0, 1.0);
    let width = row_texel(row, BUILD).w * min(reach * 45.0, 1.3) * (1.0 - 0.5 * share);
    position = select(position + across * edge * width, SKULL_CENTRE, reach < 0.004);
    return Lock(position, normalize(normal + across * edge * 0.35), along, vec2f(0.5 + 0.75 * random.y * random.w + (0.3 + 0.9 * tuft.z) * share, 0.5 + 0.5 * share));
}

struct LockPoint {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) color: vec4f,
}

@vertex
fn lock_vertex(@builtin(vertex_index) index: u32, @location(0) rows: vec2u) -> LockPoint {
    let lock = lock_at(index, rows.x);
    let posed = moved(rows.x, bone_motion(rows.x, HEAD_BONE), lock.position);
    // A fibre reflects into a cone. Turning the normal toward the half vector about it gives that streak.
    let along = rotate(posed.rotation, lock.along);
    let half_way = normalize(frame.camera_position - posed.world) + frame.sun_direction;
    let normal = normalize(rotate(posed.rotation, lock.normal) + 0.3 * (half_way - along * dot(half_way, along)));
    return LockPoint(to_clip(posed.world), posed.world, normal, vec4f(palette(rows.x, HAIR_COLOR).rgb * lock.shade.x, lock.shade.y));
}

@fragment
fn lock_fragment(in: LockPoint) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    return opaque(lit(Surface(in.color.rgb, normal, 0.7, in.color.a, vec2f(0.0)), in.world, normal), in.world);
}

@vertex
fn lock_geometry(@builtin(vertex_index) index: u32, @location(0) rows: vec2u) -> GeometryPoint {
    let position = lock_at(index, rows.x).position;
    return geometry_point(moved(rows.x, bone_motion(rows.x, HEAD_BONE), position).world, moved(rows.y, bone_motion(rows.y, HEAD_BONE), position).world);
}
