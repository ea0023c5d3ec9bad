// The last pass: lens blur, bloom and occlusion, tone mapping and the one encoding to sRGB.

// `Read` in mod.rs.
override READ: i32 = 0;
override HAS_EFFECTS: bool = false;

// As a share of the picture's height. A longer streak would show its separate taps.
const MAX_STREAK = 0.008;
const DEFOCUS_TAPS = 20;

// How far the camera's movement carried this point across the picture while the shutter was open.
fn streak(uv: vec2f, scene: vec4f) -> vec2f {
    let ndc = ndc_from_uv(uv);
    let world = frame.camera_position + view_ray(ndc) * depth_of(scene);
    let before = frame.previous_clip_from_world * vec4f(world, 1.0);
    let shift = (ndc - before.xy / max(before.w, 0.1)) * vec2f(0.5, -0.5);
    // The camera follows the players, so they stay sharp while the ground and stands slide by.
    let is_player = world.z > 0.12 && all(abs(world.xy) < frame.pitch_half_size - 0.3);
    let pixels = length(shift * frame.viewport) + 1e-4;
    return shift * min(1.0, MAX_STREAK * frame.viewport.y / pixels) * select(1.0, 0.2, is_player);
}

fn motion_blurred(uv: vec2f) -> vec3f {
    let centre = read_first(uv);
    let reach = streak(uv, centre) / 3.0;
    return (read_first(uv - reach) + centre + read_first(uv + reach)).rgb / 3.0;
}

// The radius in pixels of the disc into which the lens spreads a point. The subject's own depth stays sharp.
fn confusion(scene: vec4f) -> f32 {
    return frame.defocus * saturate((abs(scene.a) - 1.0) / depth_of(scene));
}

fn defocused(uv: vec2f) -> vec3f {
    let centre = read_first(uv);
    let radius = confusion(centre);
    let motion = streak(uv, centre);
    var sum = vec4f(centre.rgb, 1.0);
    var direction = vec2f(1.0, 0.0);
    for (var tap = 0; tap < DEFOCUS_TAPS; tap++) {
        let reach = radius * sqrt((f32(tap) + 0.5) / f32(DEFOCUS_TAPS));
        let scene = read_first(uv + direction * reach / frame.viewport + motion * (fract(f32(tap) * 0.755) - 0.5));
        // A tap counts only if its own disc reaches here, or a sharp player would bleed into the background.
        sum += vec4f(scene.rgb, 1.0) * saturate(confusion(scene) - reach + 1.0);
        direction = direction * cos(GOLDEN_ANGLE) + vec2f(-direction.y, direction.x) * sin(GOLDEN_ANGLE);
    }
    return sum.rgb / sum.a;
}

@fragment
fn present(in: Screen) -> @location(0) vec4f {
    var color: vec3f;
    if READ == 0 {
        color = textureLoad(first, vec2i(in.pixel.xy), 0).rgb;
    } else if READ == 1 {
        color = read_first(in.uv).rgb;
    } else if READ == 2 {
        color = motion_blurred(in.uv);
    } else {
        color = defocused(in.uv);
    }
    if HAS_EFFECTS {
        let overlay = textureSampleLevel(second, flat_sampler, in.uv, 0.0);
        // An encoded colour is close enough to the root of its light.
        let light = select(color * color, color, COLOR_TARGET == HDR) * (1.0 - overlay.a) + glow_of(overlay);
        color = select(sqrt(light), light, COLOR_TARGET == HDR);
    }
    if COLOR_TARGET == HDR {
        // Half a step of noise hides banding.
        color = srgb_from_linear(tone_mapped(color)) + (pixel_noise(in.pixel.xy) - 0.5) / 255.0;
    }
    return vec4f(color, 1.0);
}
