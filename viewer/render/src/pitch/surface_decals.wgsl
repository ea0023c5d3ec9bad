// What lies flat on the turf. Mirrored by decals.rs.

struct Decal {
    @location(0) position: vec2f,
    @location(1) local: vec2f,
    @location(2) color: vec4f,
}

struct DecalVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec2f,
    @location(1) local: vec2f,
    @location(2) color: vec4f,
}

// Marks are graphics: unlit, and the same in every theme.
@vertex
fn decal_vertex(in: Decal) -> DecalVaryings {
    let color = encoded(linear_from_srgb(saturate(in.color.rgb / max(in.color.a, 0.004))));
    return DecalVaryings(to_clip(vec3f(in.position, 0.0)), in.position, in.local, translucent(color, in.color.a));
}

@fragment
fn mark_fragment(in: DecalVaryings) -> @location(0) vec4f {
    return in.color;
}

// The light in the shadow, over the light that the turf was drawn with.
@fragment
fn shadow_fragment(in: DecalVaryings) -> @location(0) vec4f {
    let world = vec3f(in.position, 0.0);
    let sun = roof_light(world);
    return darkening((ground_light(sun * shadow_light(world, vec3f(0.0))) + 1e-4) / (ground_light(sun) + 1e-4));
}

@fragment
fn blob_fragment(in: DecalVaryings) -> @location(0) vec4f {
    let falloff = saturate(1.0 - dot(in.local, in.local));
    return darkening(vec3f(1.0 - in.color.a * falloff * falloff));
}
