// One upright card a spectator, turned to the camera, with the side of him that the camera sees. Cards are blended from the farthest forward, so their
// edges are smooth without multisampling.

struct Person {
    @location(0) position: vec3f,
    @location(1) shirt: vec4f,
    // The card's corner with the role above it, the way that he faces, and two random bytes.
    @location(2) traits: vec4u,
}

struct PersonVaryings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    // Lit colours, from `mixable`.
    @location(1) @interpolate(flat, either) shirt: vec3f,
    @location(2) @interpolate(flat, either) skin: vec3f,
    @location(3) @interpolate(flat, either) hair: vec3f,
    // Added wherever the card covers: haze, and the least that black cloth reflects.
    @location(4) @interpolate(flat, either) dusk: vec3f,
}

// `Role` in crowd.rs.
const AWAY_FAN = 1u;
const STEWARD = 2u;
const PHOTOGRAPHER = 4u;
// The sheet of sprites.rs.
const SPRITE_CELLS = vec2f(16.0, 12.0);
const SPRITE_METRES = vec2f(1.1, 2.2);
// The cosines of the turns halfway between its views.
const BETWEEN_VIEWS = vec3f(0.9, 0.45, -0.5);

// How much lower the head is when seated.
const SEATED_DROP = 0.5;

@vertex
fn person_vertex(in: Person) -> PersonVaryings {
    let role = in.traits.x >> 2u;
    let seeds = (vec2f(in.traits.zw) + 0.5) / 256.0;
    let random = fract(seeds.xyxy * vec4f(37.0, 53.0, 11.0, 19.0) + seeds.yxyx * vec4f(7.0, 13.0, 71.0, 43.0));
    let is_fan = f32(role < STEWARD);

    // Each has a threshold of their own, which staggers the rise. A few are always up for a moment.
    let joy = select(frame.celebration.x, frame.celebration.y, role == AWAY_FAN) * is_fan;
    let elation = smoothstep(0.0, 0.25, joy - seeds.x * 0.7);
    let whim = smoothstep(0.965, 0.975, abs(fract(frame.time / 45.0 + random.x) * 2.0 - 1.0));
    let tension = smoothstep(0.0, 0.12, frame.excitement - 0.4 - seeds.y * 0.8);
    let standing = max(max(elation, max(whim, tension) * is_fan), f32(role == STEWARD || (role < STEWARD && random.w < 0.14)));
    let cheers = elation > 0.5 || whim * is_fan * random.y > 0.6;

    let beat = frame.time * (7.0 + 3.0 * random.y) + random.z * 6.28;
    let jump = elation * 0.26 * max(sin(beat), 0.0);
    let sway = sin(frame.time * (0.7 + random.x) + random.z * 6.28) * (0.025 + 0.04 * frame.excitement) + elation * 0.07 * sin(beat * 0.5);

    let bearing = f32(in.traits.y) * (PI / 128.0) + (fract(random.y * 13.0) - 0.5) * 1.1 * is_fan;
    let facing = vec2f(cos(bearing), sin(bearing));
    let to_camera = normalize(frame.camera_position.xy - in.position.xy + 1e-4);
    let view = dot(step(vec3f(dot(facing, to_camera)), BETWEEN_VIEWS), vec3f(1.0));

    // The card is cropped to the pose, and to what shows above the row in front.
    let drop = SEATED_DROP * (1.0 - standing);
    let is_far = view_depth(in.position) * frame.tan_half_fov_y > frame.viewport.y * 0.012;
    let hem = drop + is_fan * select(0.2, 0.4, is_far);
    let corner = vec2f(f32(in.traits.x & 1u) * 2.0 - 1.0, f32((in.traits.x >> 1u) & 1u));
    // Someone far and seated fits one triangle, with their head at its tip.
    let is_triangle = is_far && standing == 0.0 && role < STEWARD;
    let box = vec2f(select(select(0.48, 0.33, is_far || view == 0.0), 0.46, cheers), select(1.78, 2.1, cheers));
    let extent = select(box, vec2f(0.6 * (1.0 - corner.y), 1.92), is_triangle);
    let on_sprite = vec2f(corner.x * extent.x, mix(hem, extent.y, corner.y));
    let size = select(1.0, 0.84 + 0.18 * random.z, role < STEWARD);
    let lean = (fract(random.x * 9.0) - 0.5) * 0.24 * is_fan;
    let is_mirrored = select(facing.y * to_camera.x < facing.x * to_camera.y, random.y < 0.5, view == 0.0);
    let right = frame.camera_right * select(1.0, -1.0, is_mirrored);
    let up = normalize(UP + frame.camera_up);
    let world = in.position + right * (on_sprite.x * size + (sway + lean) * (on_sprite.y - drop - 0.4)) + up * ((on_sprite.y - drop) * size + jump);

    let variant = select(select(in.traits.z % 14u, 14u, role == STEWARD), 15u, role == PHOTOGRAPHER);
    let cell = vec2f(f32(variant), 4.0 * select(step(0.5, standing), 2.0, cheers) + view);
    let uv = (cell + vec2f(0.5, 1.0) + on_sprite / SPRITE_METRES * vec2f(1.0, -1.0)) / SPRITE_CELLS;

    let seen_side = normalize(UP * 0.8 - frame.camera_forward);
    let sun = roof_light(in.position) * (0.45 + 0.5 * saturate(dot(seen_side, frame.sun_direction)));
    let haze = haze_at(in.position);
    let level = in.shirt.a * mix(0.5 + 0.5 * frame.stand_brightness, frame.stand_brightness, is_fan) * (1.0 - haze);
    let light = (frame.fill_color * 1.9 + frame.sun_color * (1.3 * sun)) * (0.72 + 0.5 * fract(random.y * 7.0)) * level * gain_at(in.position);
    let skin = mix(vec3f(0.62, 0.35, 0.24), vec3f(0.12, 0.055, 0.03), random.x * random.x);
    let hair = mix(vec3f(0.012, 0.009, 0.007), vec3f(0.3, 0.22, 0.13), pow(random.w, 6.0));
    let dusk = frame.sky_horizon * haze + vec3f(0.008, 0.009, 0.012) * light;
    return PersonVaryings(to_clip(world), uv, mixable(linear_from_srgb(in.shirt.rgb) * light), mixable(skin * light), mixable(hair * light), dusk);
}

@fragment
fn person_fragment(in: PersonVaryings) -> @location(0) vec4f {
    let sprite = textureSample(sprites_map, tiling_sampler, in.uv);
    let color = in.shirt * sprite.r + in.skin * sprite.g + in.hair * sprite.b + in.dusk * sprite.a;
    return vec4f(select(color, sqrt(color * sprite.a), DIRECT), sprite.a);
}
