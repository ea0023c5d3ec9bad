// A player's own model. Its colour textures are in one atlas, which is bound in place of the prints.

struct AvatarPoint {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) tile: vec4f,
    @location(4) color_and_opacity: vec4f,
}

// The last three mirror `Paint`.
@vertex
fn avatar_vertex(vertex: Vertex, @location(7) uv: vec2f, @location(8) tile: vec4f, @location(9) paint: vec4f) -> AvatarPoint {
    let row = vertex.rows.x;
    let posed = skin(row, vertex, bound_position(vertex));
    let kit = select(vec3f(0.9), palette(row, u32(max(paint.w, 0.0))).rgb, paint.w >= 0.0);
    let color = vec4f(paint.rgb * kit, row_texel(row, TRAITS).x);
    return AvatarPoint(to_clip(posed.world), posed.world, rotate(posed.rotation, vertex.normal.xyz), uv, tile, color);
}

@fragment
fn avatar_fragment(point: AvatarPoint) -> @location(0) vec4f {
    // The level comes from the unwrapped coordinates, or each repeat would show a seam. Coarser levels
    // than the fourth would mix in the neighbouring tiles.
    let texels = fwidth(point.uv) * point.tile.zw * vec2f(textureDimensions(prints));
    let level = min(log2(max(max(texels.x, texels.y), 1.0)), 4.0);
    let texel = textureSampleLevel(prints, smooth_sampler, point.tile.xy + fract(point.uv) * point.tile.zw, level);
    if texel.a < 0.5 || point.color_and_opacity.a < pixel_noise(point.clip.xy) {
        discard;
    }
    let normal = normalize(point.normal);
    let surface = Surface(linear_from_srgb(texel.rgb) * point.color_and_opacity.rgb, normal, 0.7, 1.0, vec2f(0.0, 0.5));
    return opaque(lit(surface, point.world, normal), point.world);
}
