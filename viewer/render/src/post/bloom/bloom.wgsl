fn packed_glow(glow: vec3f) -> vec3f {
    return sqrt(glow / GLOW_RANGE);
}

fn excess(uv: vec2f) -> vec3f {
    let color = max(read_first(uv).rgb, vec3f(0.0));
    let peak = max(max(color.r, color.g), max(color.b, KNEE));
    return color * (clamp(peak - BLOOM_THRESHOLD, 0.0, 8.0) / peak);
}

// Reads the scene.
@fragment
fn bright(in: Screen) -> @location(0) vec4f {
    let a = fwidth(in.uv) * 0.25;
    let b = vec2f(a.x, -a.y);
    return vec4f(packed_glow((excess(in.uv + a) + excess(in.uv - a) + excess(in.uv + b) + excess(in.uv - b)) * 0.25), 0.0);
}

fn glow_pair(uv: vec2f, offset: vec2f) -> vec3f {
    return glow_of(read_first(uv + offset)) + glow_of(read_first(uv - offset));
}

// A tent filter two of the target's pixels wide.
@fragment
fn spread(in: Screen) -> @location(0) vec4f {
    let a = fwidth(in.uv) * 0.6;
    let near = glow_pair(in.uv, a) + glow_pair(in.uv, vec2f(a.x, -a.y));
    let far = glow_pair(in.uv, vec2f(a.x * 2.2, 0.0)) + glow_pair(in.uv, vec2f(0.0, a.y * 2.2));
    return vec4f(packed_glow(near / 6.0 + far / 12.0), 0.0);
}

// Reads the narrow glow, the wide one and the occlusion.
@fragment
fn merge(in: Screen) -> @location(0) vec4f {
    let glow = glow_of(read_first(in.uv)) * 0.6 + glow_of(textureSampleLevel(second, flat_sampler, in.uv, 0.0));
    let occluded = textureSampleLevel(third, flat_sampler, in.uv + fwidth(in.uv) * 0.5, 0.0).r;
    let kept = (1.0 - occluded) * vignette(dot(in.uv - 0.5, in.uv - 0.5) * 2.0);
    return vec4f(packed_glow(glow * frame.bloom), 1.0 - kept);
}
