// A player's own model: four bones a vertex, and its colour textures in one atlas.

@group(1) @binding(1) var atlas: texture_2d<f32>;

struct AvatarVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) bones: vec4u,
    @location(3) weights: vec4f,
    @location(4) row: u32,
    @location(5) uv: vec2f,
    @location(6) tile: vec4f,
    @location(7) color: vec3f,
}

struct AvatarPoint {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) tile: vec4f,
    @location(4) color_and_opacity: vec4f,
}

fn pose_avatar(vertex: AvatarVertex) -> Skinned {
    var motion = bone_motion(vertex.row, vertex.bones.x) * vertex.weights.x;
    motion = add_motion(motion, bone_motion(vertex.row, vertex.bones.y), vertex.weights.y);
    motion = add_motion(motion, bone_motion(vertex.row, vertex.bones.z), vertex.weights.z);
    motion = add_motion(motion, bone_motion(vertex.row, vertex.bones.w), vertex.weights.w);
    return skin(vertex.row, motion, vertex.position);
}

@vertex
fn avatar_vertex(vertex: AvatarVertex) -> AvatarPoint {
    let posed = pose_avatar(vertex);
    let color = vec4f(vertex.color, row_texel(vertex.row, TRAITS).x);
    return AvatarPoint(to_clip(posed.world), posed.world, rotate(posed.rotation, vertex.normal), vertex.uv, vertex.tile, color);
}

@vertex
fn avatar_shadow(vertex: AvatarVertex) -> @builtin(position) vec4f {
    return frame.shadow_from_world * vec4f(pose_avatar(vertex).world, 1.0);
}

@fragment
fn avatar_fragment(point: AvatarPoint) -> @location(0) vec4f {
    // The level comes from the unwrapped coordinates, or each repeat would show a seam. Coarser levels
    // than the fourth would mix in the neighbouring tiles.
    let texels = fwidth(point.uv) * point.tile.zw * vec2f(textureDimensions(atlas));
    let level = min(log2(max(max(texels.x, texels.y), 1.0)), 4.0);
    let texel = textureSampleLevel(atlas, smooth_sampler, point.tile.xy + fract(point.uv) * point.tile.zw, level);
    if texel.a < 0.5 || point.color_and_opacity.a < pixel_noise(point.clip.xy) {
        discard;
    }
    let albedo = linear_from_srgb(texel.rgb) * point.color_and_opacity.rgb * 0.9;
    return opaque(shade(albedo, normalize(point.normal), point.world, 0.7, 1.0), point.world);
}
