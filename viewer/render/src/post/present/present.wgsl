// 1 adds bloom and occlusion, and 2 the lens as well.
override LAYERS: i32 = 0;
override RESIZED: bool = false;

// Reads a scene that is finished but for its size.
@fragment
fn enlarge(in: Screen) -> @location(0) vec4f {
    return vec4f(read_first(in.uv).rgb, 1.0);
}

// Reads the scene, bloom's effects, the lens's blurred scene and the geometry.
@fragment
fn present(in: Screen) -> @location(0) vec4f {
    var color: vec3f;
    if RESIZED {
        color = read_first(in.uv).rgb;
    } else {
        color = textureLoad(first, vec2i(in.pixel.xy), 0).rgb;
    }
    var sharpness = 1.0;
    if LAYERS > 1 {
        let blurred = textureSampleLevel(third, flat_sampler, in.uv, 0.0);
        sharpness = saturate(1.6 - 0.8 * blur_reach(textureLoad(fourth, vec2i(in.uv * frame.viewport), 0)));
        color = mix(blurred.rgb, color, sharpness * (1.0 - blurred.a));
    }
    if LAYERS > 0 {
        let effects = textureSampleLevel(second, flat_sampler, in.uv, 0.0);
        // Occlusion would draw a sharp outline round what is blurred, so there only the vignette is kept.
        let kept = mix(vignette(dot(in.uv - 0.5, in.uv - 0.5) * 2.0), 1.0 - effects.a, sharpness);
        color = color * select(1.0 - effects.a, kept, LAYERS > 1) + glow_of(effects);
    }
    // Half a step of noise hides banding.
    return vec4f(srgb_from_linear(tone_mapped(color)) + (pixel_noise(in.pixel.xy) - 0.5) / 255.0, 1.0);
}
