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

@vertex
fn decal_vertex(in: Decal) -> DecalVaryings {
    // Sliding along the line of sight wins the depth test without moving in the picture.
    let lifted = mix(vec3f(in.position, 0.0), frame.camera_position, 0.001);
    let color = linear_from_srgb(saturate(in.color.rgb / max(in.color.a, 0.004))) * in.color.a;
    return DecalVaryings(to_clip(lifted), in.position, in.local, vec4f(color, in.color.a));
}

// Marks are graphics: unlit, and the same in every theme.
@fragment
fn mark_fragment(in: DecalVaryings) -> @location(0) vec4f {
    return vec4f(in.color.rgb / max(frame.exposure, 0.01), in.color.a);
}

// The light in the shadow, over the light that the turf was drawn with.
@fragment
fn shadow_fragment(in: DecalVaryings) -> @location(0) vec4f {
    let world = vec3f(in.position, 0.0);
    let sun = roof_light(world);
    let shaded = diffuse_light(UP, sun * shadow_light(world, vec3f(0.0)));
    return vec4f((shaded + 1e-4) / (diffuse_light(UP, sun) + 1e-4), 1.0);
}

@fragment
fn blot_fragment(in: DecalVaryings) -> @location(0) vec4f {
    let falloff = saturate(1.0 - dot(in.local, in.local));
    return vec4f(0.0, 0.0, 0.0, in.color.a * falloff * falloff);
}
