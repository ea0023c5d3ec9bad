// Poses a vertex from its figure's row, as rows.rs writes it.
// Dual quaternions (Kavan and others, 2007) keep a knee round where blended matrices would pinch it.

@group(1) @binding(0) var figure_rows: texture_2d<f32>;

// Origin and scale.
const PLACE = 38u;
// Opacity, place in the cast, seed, and 1 for a member of a team.
const TRAITS = 39u;
const HAIR = 40u;
// Beard, and how wide the mouth is open.
const FACE = 41u;
const PALETTE = 42u;

fn row_texel(row: u32, column: u32) -> vec4f {
    return textureLoad(figure_rows, vec2u(column, row), 0);
}

// A rotation, then its dual part.
fn bone_motion(row: u32, bone: u32) -> mat2x4f {
    return mat2x4f(row_texel(row, 2u * bone), row_texel(row, 2u * bone + 1u));
}

fn add_motion(sum: mat2x4f, motion: mat2x4f, weight: f32) -> mat2x4f {
    return sum + motion * select(weight, -weight, dot(sum[0], motion[0]) < 0.0);
}

fn rotate(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

struct Skinned {
    world: vec3f,
    rotation: vec4f,
}

fn skin(row: u32, motion: mat2x4f, position: vec3f) -> Skinned {
    let unit = motion * inverseSqrt(dot(motion[0], motion[0]));
    let shift = 2.0 * (unit[0].w * unit[1].xyz - unit[1].w * unit[0].xyz + cross(unit[0].xyz, unit[1].xyz));
    let place = row_texel(row, PLACE);
    return Skinned(place.xyz + shift + rotate(unit[0], position * place.w), unit[0]);
}
