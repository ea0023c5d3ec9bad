//! What we draw of a glTF material: its colour, its texture, and whether it is part of the kit.

use glam::{Affine2, Vec2, Vec3};
use gltf::json::{Index, Texture, Value};

use super::AvatarError;
use super::file::File;
use crate::figure::mesh;

/// A material whose name has one of these in it is multiplied by the team's colour.
const KIT_PARTS: [(&str, mesh::Material); 3] = [
    ("kit_shirt", mesh::Material::Shirt),
    ("kit_shorts", mesh::Material::Shorts),
    ("kit_socks", mesh::Material::Socks),
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    pub image: usize,
    /// An alpha under this is a hole.
    pub cutoff: u8,
}

#[derive(Clone, Copy)]
pub struct Material {
    /// Linear.
    pub tint: Vec3,
    pub texture: Option<Source>,
    pub uv_set: u32,
    pub uv_transform: Affine2,
    pub kit_part: Option<mesh::Material>,
    pub warning: Option<&'static str>,
}

impl Material {
    pub const PLAIN: Self = Self {
        tint: Vec3::splat(0.8),
        texture: None,
        uv_set: 0,
        uv_transform: Affine2::IDENTITY,
        kit_part: None,
        warning: None,
    };

    pub fn read(file: &File<'_>, index: usize) -> Result<Self, AvatarError> {
        let material = &file.json["materials"][index];
        let (metallic, glossy) = (
            &material["pbrMetallicRoughness"],
            &material["extensions"]["KHR_materials_pbrSpecularGlossiness"],
        );
        let (tint, info) = match glossy.is_object() {
            true => (&glossy["diffuseFactor"], &glossy["diffuseTexture"]),
            false => (&metallic["baseColorFactor"], &metallic["baseColorTexture"]),
        };
        let mode = material["alphaMode"].as_str();
        let cutoff = match mode {
            Some("MASK") => number(&material["alphaCutoff"], 0.5),
            Some("BLEND") => 0.5,
            _ => 0.0,
        };
        let texture = info["index"].as_u64().map(|index| file.get(Index::<Texture>::new(index as u32)));
        let source =
            |texture: &Texture| Source { image: texture.source.value(), cutoff: (cutoff * 255.0) as u8 };
        let transform = &info["extensions"]["KHR_texture_transform"];
        let pair = |key: &str, absent| Vec2::from([0, 1].map(|part| number(&transform[key][part], absent)));
        let name = material["name"].as_str().unwrap_or_default().to_ascii_lowercase();
        Ok(Self {
            tint: [0, 1, 2].map(|part| number(&tint[part], 1.0)).into(),
            texture: texture.transpose()?.map(source),
            uv_set: transform["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0) as u32,
            // v runs downward, so the file's anticlockwise turn is a negative one.
            uv_transform: Affine2::from_scale_angle_translation(
                pair("scale", 1.0),
                -number(&transform["rotation"], 0.0),
                pair("offset", 0.0),
            ),
            kit_part: KIT_PARTS.into_iter().find(|(word, _)| name.contains(word)).map(|(_, part)| part),
            warning: (mode == Some("BLEND"))
                .then_some("its see-through parts are drawn either solid or not at all"),
        })
    }
}

fn number(value: &Value, absent: f32) -> f32 {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite()).unwrap_or(absent)
}
