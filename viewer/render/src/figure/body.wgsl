// The built-in footballer and the ball. Everything is painted from the position at rest, in metres.

@group(1) @binding(1) var prints: texture_2d<f32>;

// Faces, folds and seams, which the wide shot is too far away to show.
override DETAILED = true;
// Thins a figure out by dropping pixels. Kept apart, because a shader that may discard is slower.
override FADING = false;

const SHIRT = 0u;
const SLEEVE = 1u;
const SHORTS = 2u;
const SOCKS = 3u;
const BOOT = 5u;
const HEAD = 9u;

struct BodyVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) indices: vec4u,
    // The second bone's share, the distance inside the hairline, and openness.
    @location(3) amounts: vec3f,
    @location(4) row: u32,
}

struct BodyPoint {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    // Centroid, so that a sliver of a triangle is not shaded from far outside itself.
    @location(1) @interpolate(perspective, centroid) normal_and_openness: vec4f,
    @location(2) rest_and_scalp: vec4f,
    @location(3) @interpolate(flat, either) color_and_roughness: vec4f,
    @location(4) @interpolate(flat, either) accent: vec3f,
    // Material, row, and place in the cast.
    @location(5) @interpolate(flat, either) ids: vec3u,
}

fn hair_depth(row: u32, position: vec3f, scalp: f32) -> f32 {
    let hair = row_texel(row, HAIR);
    let top = smoothstep(1.72, 1.775, position.z);
    return smoothstep(-0.002, 0.016, scalp) * (mix(hair.y, hair.x, top) + hair.z * top * smoothstep(0.0, 0.07, position.x));
}

fn pose_body(vertex: BodyVertex, position: vec3f) -> Skinned {
    let first = bone_motion(vertex.row, vertex.indices.x) * (1.0 - vertex.amounts.x);
    return skin(vertex.row, add_motion(first, bone_motion(vertex.row, vertex.indices.y), vertex.amounts.x), position);
}

fn dressed(vertex: BodyVertex, proud: f32) -> vec3f {
    let grown = vertex.position + vertex.normal * (proud + hair_depth(vertex.row, vertex.position, vertex.amounts.y));
    return select(grown, vec3f(0.0, 0.0, 1.7), proud < -0.5);
}

@vertex
fn body_vertex(vertex: BodyVertex) -> BodyPoint {
    let material = vertex.indices.z;
    let accent = row_texel(vertex.row, PALETTE + 2u * material + 1u);
    let posed = pose_body(vertex, dressed(vertex, accent.w));
    return BodyPoint(
        to_clip(posed.world),
        posed.world,
        vec4f(rotate(posed.rotation, vertex.normal), vertex.amounts.z),
        vec4f(vertex.position, vertex.amounts.y),
        row_texel(vertex.row, PALETTE + 2u * material),
        accent.rgb,
        vec3u(material, vertex.row, u32(row_texel(vertex.row, TRAITS).y)),
    );
}

@vertex
fn body_shadow(vertex: BodyVertex) -> @builtin(position) vec4f {
    // Not everyone has the materials after the head, so they cast no shadow.
    // A caster is drawn just under the skin, so that it does not speckle the finer mesh that is seen.
    let position = select(vertex.position - vertex.normal * 0.008, vec3f(0.0, 0.0, 1.7), vertex.indices.z > HEAD);
    return frame.shadow_from_world * vec4f(pose_body(vertex, position).world, 1.0);
}

// How much of a pixel `pixel` metres wide lies within `half_width` of zero.
fn band(distance: f32, half_width: f32, pixel: f32) -> f32 {
    return saturate((min(distance + pixel * 0.5, half_width) - max(distance - pixel * 0.5, -half_width)) / pixel);
}

fn blot(point: vec2f, centre: vec2f, radii: vec2f, pixel: f32) -> f32 {
    let narrowest = min(radii.x, radii.y);
    return saturate((1.0 - length((point - centre) / radii)) * narrowest / pixel + 0.5) * min(1.0, 2.0 * narrowest / pixel);
}

// The cover of a number or a name: large on the back, small on the chest and on one leg of the shorts.
fn printed(material: u32, rest: vec3f, person: u32, pixel: f32) -> f32 {
    let is_back = rest.x < 0.0;
    let is_name = is_back && rest.z > 1.388;
    // The centre's y and z, and the width and height.
    var patch_box = select(vec4f(0.0, 1.27, 0.1, 0.1), vec4f(0.0, 1.245, -0.275, 0.285), is_back);
    patch_box = select(patch_box, vec4f(0.0, 1.425, -0.27, 0.07), is_name);
    patch_box = select(patch_box, vec4f(0.105, 0.7, 0.07, 0.075), material == SHORTS);
    let within = (rest.yz - patch_box.xy) / patch_box.zw * vec2f(1.0, -1.0) + 0.5;
    let cell = select(vec2f(128.0), vec2f(256.0, 64.0), is_name);
    let columns = select(16u, 8u, is_name);
    let uv = (vec2f(f32(person % columns), f32(person / columns)) + within) * cell / vec2f(textureDimensions(prints));
    let texels = pixel * cell.y / patch_box.w;
    let sampled = textureSampleLevel(prints, smooth_sampler, uv, min(log2(texels) - 0.4, 4.5));
    let cover = saturate((select(sampled.r, sampled.g, is_name) - 0.5) / clamp(texels, 0.2, 1.0) + 0.5);
    let is_printed = material == SHIRT || (material == SHORTS && !is_back);
    return select(0.0, cover, is_printed && all(abs(within - 0.5) < vec2f(0.5)) && uv.y < 1.0);
}

// A shield over the heart, with a bar across it.
fn crest(rest: vec3f, pixel: f32) -> f32 {
    let point = rest.yz - vec2f(0.082, 1.395);
    let shield = blot(point, vec2f(0.0), vec2f(0.025, 0.046), pixel) * saturate((0.012 - point.y) / pixel + 0.5);
    return shield * (1.0 - band(point.y + 0.01 + point.x * 0.6, 0.005, pixel)) * step(0.0, rest.x);
}

fn trimmed(material: u32, rest: vec3f, pixel: f32) -> f32 {
    let piping = band(abs(rest.x + 0.006) - 0.011, 0.0045, pixel) * step(0.17, abs(rest.y));
    let cuff = max(band(rest.z - 1.255, 0.018, pixel), piping);
    let seam = band(rest.x, 0.009, pixel) * step(0.12, abs(rest.y));
    let hoops = band(abs(rest.z - 0.408) - 0.013, 0.007, pixel);
    return select(select(select(0.0, hoops, material == SOCKS), seam, material == SHORTS), cuff, material == SLEEVE);
}

// The height of the cloth's folds: gathered at the waist, and hanging down the shorts.
fn folds(material: u32, rest: vec3f, seed: f32) -> f32 {
    let wander = sin(rest.y * 23.0 + rest.x * 31.0 + seed) + sin(rest.z * 19.0 - rest.y * 13.0 + seed * 1.7);
    let across = sin(rest.z * 75.0 + abs(rest.y) * 48.0 + rest.y * 14.0 + wander * 1.7);
    let down = sin(rest.y * 70.0 + rest.x * 62.0 + rest.z * 21.0 + wander * 1.3);
    let waist = smoothstep(1.36, 1.08, rest.z) * 0.8 + 0.2;
    let shirt = (across * 0.0013 + down * 0.0007) * waist;
    return select(select(0.0, down * 0.002 + across * 0.0005, material == SHORTS), shirt, material <= SLEEVE);
}

// Tilts a normal by the slope of a height across the screen (Mikkelsen 2010).
fn bumped(normal: vec3f, world: vec3f, height: f32) -> vec3f {
    let across = cross(dpdy(world), normal);
    let along = cross(normal, dpdx(world));
    let area = dot(dpdx(world), across);
    let slope = (dpdx(height) * across + dpdy(height) * along) * sign(area) / max(abs(area), 1e-12);
    return normalize(normal - slope / max(1.0, 2.0 * length(slope)));
}

fn face(skin_color: vec3f, hair: vec3f, rest: vec3f, row: u32, pixel: f32) -> vec3f {
    let beard = row_texel(row, FACE).x;
    let shout = row_texel(row, FACE).y;
    let point = vec2f(abs(rest.y), rest.z);
    let front = smoothstep(0.035, 0.055, rest.x);
    var color = skin_color * (1.0 - 0.3 * front * blot(point, vec2f(0.03, 1.69), vec2f(0.021, 0.012), 0.014));
    color *= mix(vec3f(1.0), vec3f(1.04, 0.88, 0.86), front * blot(point, vec2f(0.042, 1.655), vec2f(0.022, 0.018), 0.03));
    let jaw = smoothstep(0.008, -0.014, rest.z - 1.638 - 0.03 * smoothstep(0.045, 0.072, point.x)) * smoothstep(-0.005, 0.02, rest.x);
    color = mix(color, hair * 0.7, jaw * (0.1 + 0.75 * beard));

    let mouth = vec2f(0.0, 1.6185 - 0.007 * shout);
    var features = mix(color, skin_color * vec3f(0.82, 0.52, 0.5), blot(point, mouth, vec2f(0.023 + 0.004 * shout, 0.0078 + 0.01 * shout), pixel + 0.002));
    let inside = mix(vec3f(0.04, 0.008, 0.008), vec3f(0.6), shout * band(rest.z - 1.6215, 0.0022, pixel));
    features = mix(features, inside, blot(point, mouth, vec2f(0.024, 0.001 + 0.0125 * shout), pixel + 0.0006));
    features *= 1.0 - 0.6 * blot(point, vec2f(0.009, 1.6425), vec2f(0.005, 0.0022), pixel + 0.001);
    features = mix(features, hair * 0.4, 0.9 * blot(point, vec2f(0.031, 1.6885), vec2f(0.0145, 0.0052), pixel));
    let eye = blot(point, vec2f(0.031, 1.687), vec2f(0.013, 0.0044), pixel);
    let iris = blot(point, vec2f(0.0305, 1.688), vec2f(0.0062), pixel);
    features = mix(features, mix(vec3f(0.5, 0.46, 0.43), vec3f(0.025, 0.015, 0.01), iris), eye);
    let arch = point + vec2f(0.0, 9.0 * (point.x - 0.036) * (point.x - 0.036));
    features = mix(features, hair * 0.7, 0.9 * blot(arch, vec2f(0.033, 1.7055), vec2f(0.023, 0.0038), pixel + 0.0015));
    return mix(color, features, front);
}

fn boot(color: vec3f, rest: vec3f, pixel: f32) -> vec3f {
    let contrast = select(vec3f(0.02), vec3f(0.7), color.r + color.g < 0.2);
    let flash = band(rest.z - 0.028 - (0.1 - rest.x) * 0.22, 0.005, pixel) * band(rest.x - 0.045, 0.05, pixel);
    let laces = band(abs(rest.y) - 0.088, 0.011, pixel) * band(rest.x - 0.08, 0.04, pixel);
    return mix(mix(color, contrast, flash) * (1.0 - 0.45 * laces), vec3f(0.03), band(rest.z, 0.009, pixel));
}

@fragment
fn body_fragment(point: BodyPoint) -> @location(0) vec4f {
    let rest = point.rest_and_scalp.xyz;
    let material = point.ids.x;
    let pixel = max(0.7 * length(fwidth(rest)), 1e-5);
    var normal = normalize(point.normal_and_openness.xyz);
    var color = point.color_and_roughness.rgb;
    var roughness = point.color_and_roughness.a;
    var accent = point.accent;
    var cover = printed(material, rest, point.ids.z, pixel);
    var hair = saturate(point.rest_and_scalp.w / (pixel + 0.006) + 0.5);
    if DETAILED {
        let traits = row_texel(point.ids.y, TRAITS);
        let is_fine = smoothstep(0.02, 0.008, pixel);
        let fold = folds(material, rest, traits.z) * is_fine;
        normal = bumped(normal, point.world, fold);
        // The troughs are darker, so that folds still show on the side away from the sun.
        color *= 1.0 + min(fold, 0.0005) * 38.0;
        cover += trimmed(material, rest, pixel) + select(0.0, crest(rest, pixel) * traits.w, material == SHIRT);
        if material == HEAD {
            color = face(color, accent, rest, point.ids.y, pixel);
            let combed = atan2(rest.y, rest.z - 1.66 - rest.x * 0.6);
            let strands = sin(combed * 47.0 + 1.5 * sin(combed * 19.0 + rest.x * 70.0)) * sin(rest.x * 90.0 + combed * 23.0);
            accent *= 1.0 + 0.28 * strands * smoothstep(0.007, 0.003, pixel);
            hair *= mix(row_texel(point.ids.y, HAIR).w, 1.0, smoothstep(1.7, 1.765, rest.z) * 0.95);
            roughness += 0.25 * hair;
        } else if material == BOOT {
            color = boot(color, rest, pixel);
        }
        if FADING && traits.x < pixel_noise(point.clip.xy) {
            discard;
        }
    }
    color = mix(color, accent, select(cover, hair, material == HEAD));
    return opaque(shade(color, normal, point.world, roughness, point.normal_and_openness.w), point.world);
}

// Twelve coloured pentagons among twenty white hexagons. Opposite panels share an axis.
@fragment
fn ball_fragment(point: BodyPoint) -> @location(0) vec4f {
    let around = normalize(point.rest_and_scalp.xyz);
    let pixel = max(0.7 * length(fwidth(around)), 1e-4);
    let d = abs(around);
    let pentagons = (d * 0.525731 + d.yzx * 0.850651) * 0.97405;
    let hexagons = d * 0.934172 + d.yzx * 0.356822;
    let pentagon = max(pentagons.x, max(pentagons.y, pentagons.z));
    let corner = (d.x + d.y + d.z) * 0.57735;
    let edge = max(hexagons.x, max(hexagons.y, hexagons.z));
    let inside = (pentagon - max(corner, edge)) / 0.64;
    let seam = max(band(inside, 0.012, pixel), band((corner - edge) / 0.71, 0.012, pixel) * step(inside, 0.0));
    var color = mix(vec3f(0.88), vec3f(0.9, 0.2, 0.03), saturate((inside - 0.03) / pixel + 0.5));
    color = mix(color, vec3f(0.015, 0.03, 0.14), saturate((inside - 0.09) / pixel + 0.5)) * (1.0 - 0.45 * seam);
    // A little light of its own keeps it easy to find, as a camera's sharpening does.
    let lit = shade(color, normalize(point.normal_and_openness.xyz), point.world, 0.4, 1.0);
    return opaque(lit + color * frame.fill_color * 0.25, point.world);
}
