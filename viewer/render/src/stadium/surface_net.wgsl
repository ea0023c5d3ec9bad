// The goal nets. Mirrored by goals.rs.

struct Net {
    @location(0) position: vec3f,
    @location(1) give: vec3f,
    @location(2) weave: vec2f,
}

struct NetVaryings {
    @builtin(position) clip: vec4f,
    @location(0) meshes: vec2f,
    @location(1) color: vec3f,
}

const MESH_METRES = 0.12;
const CORD_SHARE = 0.075;

@vertex
fn net_vertex(in: Net) -> NetVaryings {
    let breeze = sin(frame.time * 1.3 + in.position.y * 0.9) + 0.5 * sin(frame.time * 2.3 + in.position.z * 2.0 + in.position.y);
    // The bulge swells in a tenth of a second, swings back and has died within one.
    let age = frame.net_hit_age;
    let reach = distance(in.position, frame.net_hit_position);
    let swing = (1.0 - exp(-age * 30.0)) * exp(-age * 3.2) * cos(age * 6.0 - reach * 0.7);
    let bulge = 0.75 * swing / (1.0 + reach * reach * 0.7);
    let world = in.position + in.give * (breeze * 0.022 + bulge);
    let light = frame.fill_color + frame.sun_color * (0.55 * roof_light(world));
    return NetVaryings(to_clip(world), in.weave / MESH_METRES, encoded(light * 0.82 * frame.exposure));
}

@fragment
fn net_fragment(in: NetVaryings) -> @location(0) vec4f {
    let cover = 1.0 - cell_cover(in.meshes, vec2f(1.0 - CORD_SHARE));
    // Blended after encoding, a thin white cord would look fainter than it is.
    return translucent(in.color, select(cover, cover * (1.5 - 0.5 * cover), DIRECT));
}
