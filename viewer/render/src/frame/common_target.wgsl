// How light is written to each `ColorTarget` of quality.rs.

// Drawing straight to the output, each surface finishes its own colour. Otherwise it writes linear light.
override DIRECT: bool = false;

// Colours are untouched up to here, so kits stay true.
const KNEE = 0.76;
// Only what is brighter than sunlit white cloth blooms: lamps, and boards after dark.
const BLOOM_THRESHOLD = 0.85;

// Khronos PBR Neutral without its toe.
fn tone_mapped(color: vec3f) -> vec3f {
    let peak = max(max(color.r, color.g), max(color.b, KNEE));
    let rolled = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(rolled), color * (rolled / peak), 1.0 / (0.15 * (peak - rolled) + 1.0));
}

// A cubic fit in the square root, within a step of 255 above the curve's toe. `pow` is slow in software.
fn srgb_from_linear(color: vec3f) -> vec3f {
    let root = sqrt(max(color, vec3f(0.0)));
    return max(-0.02971 + root * (1.34201 + root * (-0.51595 + root * 0.20682)), vec3f(0.0));
}

// `from_centre` is 0 in the middle of the picture and 1 in its corners.
fn vignette(from_centre: f32) -> f32 {
    return 1.0 - frame.vignette * min(from_centre, 1.0);
}

// Exposure, and the vignette where no later pass will add it.
fn gain_at(world: vec3f) -> f32 {
    if !DIRECT {
        return frame.exposure;
    }
    let clip = to_clip(world);
    return frame.exposure * vignette(dot(clip.xy, clip.xy) / (2.0 * clip.w * clip.w));
}

// Exposed light, as the target holds it.
fn encoded(color: vec3f) -> vec3f {
    if !DIRECT {
        return color;
    }
    return srgb_from_linear(tone_mapped(color));
}

// What an opaque fragment returns.
fn opaque(color: vec3f, world: vec3f) -> vec4f {
    return vec4f(encoded(color * gain_at(world)), 1.0);
}

// What a blended fragment returns, given an `encoded` colour.
fn translucent(color: vec3f, cover: f32) -> vec4f {
    return vec4f(color * cover, cover);
}

// What a fragment returns to multiply the light behind it.
fn darkening(factor: vec3f) -> vec4f {
    return vec4f(select(factor, sqrt(factor), DIRECT), 1.0);
}
