// Poses a vertex from its figure's row, as rows.rs writes it.
// Dual quaternions (Kavan and others, 2007) keep a knee round where blended matrices would pinch it.

@group(1) @binding(0) var figure_rows: texture_2d<f32>;

// Origin and scale.
const PLACE = 72u;
// Opacity, place in the cast, a number of his own from 0 to 1, and the side from 1, or 0 for none.
const TRAITS = 73u;
// 1 for a woman, girth about 0, how far inside him his shadow's caster lies, and half the width of a lock.
const BUILD = 74u;
// Joy, dismay, effort and beard.
const FACE = 75u;
// Nose, lips, jaw and length of face, from -1 to 1.
const FEATURES = 76u;
// The chest's twist, stoop and lean over the hips in radians, and the wind from 0 to 1.
const TRUNK = 77u;
// How far the left and right arm are raised, and the left and right thigh forward.
const LIMBS = 78u;
// The wind of his running, and the shirt's pattern.
const WIND = 79u;
// The hair's depth on top and at the sides, how thickly it covers the sides, and its curl.
const HAIR = 80u;
// The locks' length on top and at the sides, how they stand up, and how far they are combed back.
const LOCKS = 81u;
// Which way long hair hangs in the head's space, and the length of a tail.
const TAIL = 82u;
// Colours, with how far each is raised: the materials, then the five after them.
const PALETTE = 83u;

const SHIRT = 0u;
const SHORTS = 1u;
const SOCKS = 2u;
const BOOT = 3u;
const LEG = 4u;
const ARM = 5u;
const HAND = 6u;
const HEAD = 7u;
const EYE = 8u;
const TEETH = 9u;
const CARD = 10u;
const SLEEVE_COLOR = 12u;
const PATTERN_COLOR = 13u;
const TRIM_COLOR = 14u;
const TEXT_COLOR = 15u;
const HAIR_COLOR = 16u;

const HEAD_BONE = 4u;
// Each limb's root, and the cosine and sine of its spread in the bind pose.
const ARM_ROOT = vec4f(0.178, 1.445, 0.764842, 0.644218);
const LEG_ROOT = vec4f(0.088, 0.94, 0.995004, 0.099833);
const EYE_CENTRE = vec3f(0.0715, 0.0315, 1.686);

// Mirrors mesh.rs.
struct Vertex {
    // Now, and when the shutter opened.
    @location(0) rows: vec2u,
    @location(1) position: vec4i,
    @location(2) normal: vec4f,
    @location(3) bones: vec4u,
    @location(4) weights: vec4f,
    @location(5) shift: vec4f,
    @location(6) shifted_normal: vec4f,
}

fn bound_position(vertex: Vertex) -> vec3f {
    return vec3f(vertex.position.xyz) / 8192.0;
}

fn material_of(vertex: Vertex) -> u32 {
    return u32(vertex.position.w);
}

// From the bind pose to a limb hanging at rest on the left, with y measured from its axis.
fn in_limb(bound: vec3f, root: vec4f) -> vec3f {
    let offset = vec2f(abs(bound.y), bound.z) - root.xy;
    return vec3f(bound.x, dot(offset, root.zw), root.y + offset.y * root.z - offset.x * root.w);
}

fn row_texel(row: u32, column: u32) -> vec4f {
    return textureLoad(figure_rows, vec2u(column, row), 0);
}

fn palette(row: u32, color: u32) -> vec4f {
    return row_texel(row, PALETTE + color);
}

// A rotation, then its dual part.
fn bone_motion(row: u32, bone: u32) -> mat2x4f {
    return mat2x4f(row_texel(row, 2u * bone), row_texel(row, 2u * bone + 1u));
}

fn rotate(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

struct Skinned {
    world: vec3f,
    rotation: vec4f,
}

fn moved(row: u32, motion: mat2x4f, position: vec3f) -> Skinned {
    let unit = motion * inverseSqrt(dot(motion[0], motion[0]));
    let shift = 2.0 * (unit[0].w * unit[1].xyz - unit[1].w * unit[0].xyz + cross(unit[0].xyz, unit[1].xyz));
    let place = row_texel(row, PLACE);
    return Skinned(place.xyz + shift + rotate(unit[0], position * place.w), unit[0]);
}

fn skin(row: u32, vertex: Vertex, position: vec3f) -> Skinned {
    let motion = bone_motion(row, vertex.bones.x) * vertex.weights.x
        + bone_motion(row, vertex.bones.y) * vertex.weights.y
        + bone_motion(row, vertex.bones.z) * vertex.weights.z
        + bone_motion(row, vertex.bones.w) * vertex.weights.w;
    return moved(row, motion, position);
}
