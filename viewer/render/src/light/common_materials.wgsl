// Skin, cloth and hair under the sun or four floodlights, the sky and the turf.

struct Surface {
    // Linear.
    albedo: vec3f,
    normal: vec3f,
    roughness: f32,
    // 1 in the open.
    openness: f32,
    // How much it is skin, and how much cloth.
    kind: vec2f,
}

// Red light travels furthest under the skin, so it wraps furthest into the shade.
const SKIN_WRAP = vec3f(0.32, 0.12, 0.07);
// At night, the share of the fill that comes from the other three floodlights and not from the sky.
const LAMP_SHARE = 0.68;

// The theme's light is set for level grass. This much more gives upright bodies a camera's contrast.
fn key_light() -> vec3f {
    return frame.sun_color * (1.55 + 0.2 * frame.floodlights);
}

// Each of the other floodlights, lifted as the key is.
fn lamp_light() -> vec3f {
    return frame.fill_color * (1.75 * LAMP_SHARE * frame.floodlights / (3.0 * max(frame.sun_direction.z, 0.5)));
}

// The lamps run all along the roof, so on a body they act from higher than the strongest does.
fn lamp_direction(index: i32) -> vec3f {
    return normalize(frame.sun_direction * vec3f(select(-1.0, 1.0, index == 1), select(-1.0, 1.0, index == 0), 1.5));
}

// The sky above, the stands round the horizon and the turf below, as a direction sees them. A body's own shadow
// lies on the turf that lights its lowest parts.
fn surroundings(direction: vec3f, world: vec3f) -> vec3f {
    let sky = frame.fill_color * (1.0 - LAMP_SHARE * frame.floodlights);
    let turf = ground_light(1.0) * (frame.ground_color * 0.55 + 0.018) * (0.55 + 0.45 * saturate(world.z * 1.2));
    // The stand that faces the sun keeps the colour in a kit's shaded side. An even light would flatten it.
    let to_stand = normalize(vec3f(frame.sun_direction.yx * vec2f(-0.9, 0.9) - frame.sun_direction.xy, 0.55));
    let stand = (sky * 0.3 + frame.sun_color * (0.5 * (1.0 - frame.floodlights))) * saturate(dot(direction, to_stand) * 0.85 + 0.15);
    return mix(turf, sky, direction.z * 0.5 + 0.5) + sky * (0.1 * (1.0 - direction.z * direction.z)) + stand;
}

// All the light but the key's, on a matt surface. Upright players are lifted, to read against the grass.
fn distant_light(normal: vec3f, world: vec3f) -> vec3f {
    let lamps = vec3f(dot(normal, lamp_direction(0)), dot(normal, lamp_direction(1)), dot(normal, lamp_direction(2)));
    return surroundings(normal, world) + lamp_light() * dot(saturate(lamps), vec3f(1.0)) + frame.fill_color * (0.05 + 0.12 * frame.floodlights);
}

// GGX with Kelemen's visibility and Schlick's Fresnel, on a dielectric.
fn highlight(normal: vec3f, to_camera: vec3f, to_light: vec3f, roughness: f32) -> f32 {
    let half_way = normalize(to_camera + to_light);
    let alpha = roughness * roughness;
    let facing = saturate(dot(normal, half_way));
    let lobe = alpha / (facing * facing * (alpha * alpha - 1.0) + 1.0);
    let cosine = max(dot(half_way, to_light), 0.3);
    let grazing = (1.0 - cosine) * (1.0 - cosine);
    let fresnel = 0.035 + 0.965 * grazing * grazing * (1.0 - cosine);
    return min(lobe * lobe * fresnel * 0.25 / (cosine * cosine), 6.0) * saturate(dot(normal, to_light));
}

fn reflected(surface: Surface, to_camera: vec3f, to_light: vec3f) -> vec3f {
    let wrap = SKIN_WRAP * surface.kind.x + 0.08 * surface.kind.y;
    let diffuse = saturate((dot(surface.normal, to_light) + wrap) / (1.0 + wrap));
    return surface.albedo * diffuse + highlight(surface.normal, to_camera, to_light, surface.roughness) * surface.openness;
}

// Wet skin and eyes mirror the bright sky over the stand, and so shine on their shaded side too.
fn glint(surface: Surface, world: vec3f) -> vec3f {
    let to_camera = normalize(frame.camera_position - world);
    let to_sky = normalize(to_camera + UP * 0.75 + frame.camera_right * 0.6);
    return frame.fill_color * (0.9 * highlight(surface.normal, to_camera, to_sky, surface.roughness) * surface.openness * surface.openness);
}

// `smooth_normal` is the mesh's own, without folds, which the shadow map knows nothing of.
fn lit(surface: Surface, world: vec3f, smooth_normal: vec3f) -> vec3f {
    let to_camera = normalize(frame.camera_position - world);
    let openness = saturate(surface.openness);
    let sun = roof_light(world) * shadow_light(world, smooth_normal) * saturate(0.25 + openness);
    var color = key_light() * reflected(surface, to_camera, frame.sun_direction) * sun;
    if frame.floodlights > 0.0 {
        for (var index = 0; index < 3; index++) {
            color += lamp_light() * reflected(surface, to_camera, lamp_direction(index)) * openness * openness;
        }
    }
    // Light that bounces about a crease takes on its colour (after Jimenez and others, 2016).
    let occlusion = mix(vec3f(openness * openness), vec3f(openness), saturate(surface.albedo * 1.6));
    let facing = saturate(dot(surface.normal, to_camera));
    let grazing = (1.0 - facing) * (1.0 - facing) * (1.0 - facing);
    let mirrored = surroundings(reflect(-to_camera, surface.normal), world);
    let gloss = (0.025 + grazing * 0.6 * (1.0 - surface.roughness)) * (1.0 - 0.7 * surface.roughness);
    // Cloth's fibres catch the light at its edges.
    let sheen = surface.kind.y * grazing * (surface.albedo * 0.7 + 0.04);
    return color + (surface.albedo + sheen) * surroundings(surface.normal, world) * occlusion + mirrored * gloss * openness * openness;
}
