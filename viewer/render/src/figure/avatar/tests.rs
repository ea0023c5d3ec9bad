//! Avatars, on GLB files that these tests make.

use std::io::Cursor;
use std::iter::successors;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3, vec3};
use gltf::json::Value;
use image::{Rgba, RgbaImage};
use touchline_model::testing;
use touchline_scene::{Bone, Figure};

use super::rig::MIXAMO_NAMES;
use super::{Avatar, AvatarError};
use crate::figure::tests::{Fixture, position, share};

const MAGENTA: [u8; 4] = [255, 0, 255, 255];

/// A body of one box a bone, written as an exporter would.
#[derive(Clone, Copy)]
struct Mannequin {
    file_from_body: Mat4,
    /// From 0, hanging, to a quarter turn for a T-pose.
    arm_angle: f32,
    prefix: &'static str,
}

impl Mannequin {
    /// Centimetres, y up, facing +z, in a T-pose.
    fn mixamo() -> Self {
        let axes = Mat4::from_cols(glam::Vec4::Z, glam::Vec4::X, glam::Vec4::Y, glam::Vec4::W);
        Self {
            file_from_body: axes * Mat4::from_scale(Vec3::splat(100.0)),
            arm_angle: std::f32::consts::FRAC_PI_2,
            prefix: "mixamorig:",
        }
    }

    /// From a bone's own space to the file's. Each bone is given an arbitrary roll, as real rigs have.
    fn placed(&self, bone: Bone) -> (Mat4, Mat4) {
        let arm = Bone::ARMS.iter().find(|arm| arm.contains(&bone)).map(|arm| arm[0].rest());
        let raise = |shoulder: Vec3| {
            Mat4::from_translation(shoulder)
                * Mat4::from_rotation_x(self.arm_angle * shoulder.y.signum())
                * Mat4::from_translation(-shoulder)
        };
        let plain =
            self.file_from_body * arm.map_or(Mat4::IDENTITY, raise) * Mat4::from_translation(bone.rest());
        (plain, plain * Mat4::from_quat(Quat::from_scaled_axis(vec3(0.3, 1.0, -0.7) * bone as u8 as f32)))
    }

    fn parts(&self) -> (Value, Vec<u8>) {
        let (mut positions, mut joints, mut indices, mut unbind) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut nodes = Vec::new();
        for (bone, name) in Bone::ALL.into_iter().zip(MIXAMO_NAMES) {
            let (plain, rolled) = self.placed(bone);
            let children: Vec<usize> =
                (0..Bone::COUNT).filter(|&child| Bone::ALL[child].parent() == Some(bone)).collect();
            let end = children.first().map_or(Vec3::ZERO, |&child| Bone::ALL[child].rest() - bone.rest());
            let pad = Vec3::splat(if bone.rest().z < 0.1 { 0.02 } else { 0.07 });
            let (low, high) = (end.min(Vec3::ZERO) - pad, end.max(Vec3::ZERO) + pad);
            let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
            indices.extend(
                faces.iter().flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| 8 * bone as u16 + face[corner])),
            );
            for corner in 0..8 {
                let is_high = glam::BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0);
                positions.push(plain.transform_point3(Vec3::select(is_high, high, low)));
                joints.push([bone as u8, 0, 0, 0]);
            }
            unbind.push(rolled.inverse());
            let local = bone
                .parent()
                .map_or(rolled, |parent| self.placed(parent).1.inverse() * rolled)
                .to_cols_array();
            nodes.push(format!(
                r#"{{"name":"{}{name}","children":{children:?},"matrix":{local:?}}}"#,
                self.prefix
            ));
        }
        let mut png = Vec::new();
        RgbaImage::from_pixel(8, 8, Rgba(MAGENTA))
            .write_to(&mut Cursor::new(&mut png), image::ImageFormat::Png)
            .unwrap();
        let weights = vec![[255_u8, 0, 0, 0]; joints.len()];
        let blocks: [&[u8]; 6] = [
            bytemuck::cast_slice(&positions),
            joints.as_flattened(),
            weights.as_flattened(),
            bytemuck::cast_slice(&indices),
            bytemuck::cast_slice(&unbind),
            &png,
        ];
        let starts =
            successors(Some((0, 0)), |&(index, start)| Some((index + 1, start + blocks.get(index)?.len())));
        let views: Vec<String> = starts
            .zip(blocks)
            .map(|((_, start), block)| {
                format!(r#"{{"buffer":0,"byteOffset":{start},"byteLength":{}}}"#, block.len())
            })
            .collect();
        let (count, binary) = (positions.len(), blocks.concat());
        let json = format!(
            r#"{{"asset":{{"version":"2.0"}},"nodes":[{},{{"mesh":0,"skin":0}}],"buffers":[{{"byteLength":{}}}],"bufferViews":[{}],
            "accessors":[
                {{"bufferView":0,"componentType":5126,"type":"VEC3","count":{count}}},
                {{"bufferView":1,"componentType":5121,"type":"VEC4","count":{count}}},
                {{"bufferView":2,"componentType":5121,"type":"VEC4","count":{count},"normalized":true}},
                {{"bufferView":3,"componentType":5123,"type":"SCALAR","count":{}}},
                {{"bufferView":4,"componentType":5126,"type":"MAT4","count":19}}],
            "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}},"indices":3,"material":0}}]}}],
            "skins":[{{"joints":{:?},"inverseBindMatrices":4}}],
            "materials":[{{"pbrMetallicRoughness":{{"baseColorTexture":{{"index":0}}}}}}],
            "textures":[{{"source":0}}],"images":[{{"bufferView":5,"mimeType":"image/png"}}]}}"#,
            nodes.join(","),
            binary.len(),
            views.join(","),
            indices.len(),
            (0..Bone::COUNT).collect::<Vec<_>>(),
        );
        (json.parse().unwrap(), binary)
    }

    fn glb(&self, edit: impl FnOnce(&mut Value)) -> Vec<u8> {
        let (mut json, binary) = self.parts();
        edit(&mut json);
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        gltf::Glb { header, json: json.to_string().into_bytes().into(), bin: Some(binary.into()) }
            .to_vec()
            .unwrap()
    }
}

fn runner() -> Figure {
    let timeline = testing::timeline(testing::jogging_match(3000, 40));
    touchline_scene::Stage::default().scene(&timeline, 1500.0, 1.0, 0.0).figures.swap_remove(5)
}

#[test]
fn any_axes_scale_and_bind_pose_take_the_same_pose() {
    let figure = runner();
    let turned = Mat4::from_rotation_translation(Quat::from_rotation_z(2.0), vec3(4.0, -2.0, 1.0));
    let mannequins = [
        Mannequin::mixamo(),
        Mannequin { file_from_body: turned, arm_angle: 0.7, prefix: "" },
        Mannequin {
            file_from_body: Mat4::from_scale(Vec3::splat(0.01)),
            arm_angle: 0.0,
            prefix: "mixamorig7_",
        },
    ];
    let posed_surfaces = mannequins.map(|mannequin| {
        let avatar = Avatar::parse(&mannequin.glb(|_| {})).unwrap();
        let joints = avatar.fit.joints(&figure);
        for bone in Bone::ALL {
            let miss = joints[bone as usize].pos.distance(figure.joint(bone).pos);
            assert!(miss < 0.025, "{bone:?} is {miss} m from the built-in body's");
        }
        let posed = |vertex: &super::Vertex| {
            let bone = usize::from(vertex.bones[0]);
            joints[bone].pos
                + joints[bone].rotation * (position(vertex) - avatar.fit.rest[bone]) * figure.scale
        };
        avatar.vertices.iter().map(posed).collect::<Vec<_>>()
    });
    for surface in &posed_surfaces[1..] {
        assert!(surface.iter().zip(&posed_surfaces[0]).all(|(a, b)| a.distance(*b) < 0.002));
    }
}

#[test]
fn a_file_that_cannot_be_an_avatar_says_why() {
    let set = |pointer: &str, value: &str| {
        let glb =
            Mannequin::mixamo().glb(|json| *json.pointer_mut(pointer).unwrap() = value.parse().unwrap());
        Avatar::parse(&glb).unwrap_err()
    };
    assert_eq!(Avatar::parse(b"<html>Not found</html>").unwrap_err(), AvatarError::NotGlb);
    assert_eq!(
        Avatar::parse(&vec![0; Avatar::MAX_BYTES + 1]).unwrap_err().to_string(),
        "it is over the limit of 32 MiB"
    );
    assert_eq!(set("/nodes/12/name", r#""Knee""#), AvatarError::MissingBone("LeftLeg"));
    assert_eq!(set("/accessors/0/count", "4000000000"), AvatarError::OverLimit(200_000, "vertices"));
    assert_eq!(set("/accessors/3/count", "4000000000"), AvatarError::OverLimit(300_000, "triangles"));
    assert_eq!(set("/accessors/0/count", "9"), AvatarError::Damaged("triangles"));
    assert_eq!(set("/nodes/4/children", "[0]"), AvatarError::Damaged("nodes"));
    assert_eq!(set("/skins/0/joints", "[0]"), AvatarError::Damaged("skin"));
    assert!(set("/images/0", r#"{"uri":"skin.png"}"#).to_string().contains("inside the file"));
    let compressed = Mannequin::mixamo()
        .glb(|json| json["extensionsRequired"] = vec!["KHR_draco_mesh_compression"].into());
    assert!(Avatar::parse(&compressed).unwrap_err().to_string().contains("KHR_draco_mesh_compression"));
}

#[test]
fn a_cut_or_corrupted_file_is_refused_or_gives_a_sound_mesh() {
    let whole = Mannequin::mixamo().glb(|json| json["materials"][0] = "{}".parse().unwrap());
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..600 {
        assert!(Avatar::parse(&whole[..random.usize(..whole.len())]).is_err());
        let mut bytes = whole.clone();
        for _ in 0..random.usize(1..12) {
            let byte = &mut bytes[random.usize(..whole.len())];
            *byte = if byte.is_ascii_digit() {
                random.u8(b'0'..=b'9')
            } else if random.u8(..4) == 0 {
                random.u8(..)
            } else {
                *byte
            };
        }
        if let Ok(avatar) = Avatar::parse(&bytes) {
            assert!(avatar.indices.iter().all(|&index| (index as usize) < avatar.vertices.len()));
            assert!(
                avatar
                    .fit
                    .joints(&Figure::at_rest(touchline_model::PersonIx(0), glam::Vec2::ZERO, 0.0, 1.0))
                    .iter()
                    .all(|joint| joint.pos.is_finite())
            );
        }
    }
}

#[test]
fn an_avatar_replaces_the_built_in_player_once_it_arrives() {
    let mut init = testing::init();
    init.teams[0].players[8].avatar_uri = Some("nine.glb".to_owned());
    let mut fixture = Fixture::new(init);
    let scene = fixture.portrait(0.0, 3.0);
    let is_magenta = |[r, g, b]: [i32; 3]| r > g + 50 && b > g + 50;
    let is_red = |[r, g, b]: [i32; 3]| r > g + 60 && r > b + 60;

    let before = fixture.draw(&scene);
    assert!(share(&before, is_red) > 0.02 && share(&before, is_magenta) == 0.0);
    fixture
        .renderer
        .figures
        .set_avatar("nine.glb", Arc::new(Avatar::parse(&Mannequin::mixamo().glb(|_| {})).unwrap()));
    let after = fixture.draw(&scene);
    assert!(share(&after, is_red) < 0.001 && share(&after, is_magenta) > 0.05);
}

/// The mannequin with parts of its JSON replaced or added.
fn edited(changes: &[(&str, &str, &str)]) -> Avatar {
    let glb = Mannequin::mixamo().glb(|json| {
        for (pointer, key, value) in changes {
            json.pointer_mut(pointer).unwrap()[key] = value.parse().unwrap();
        }
    });
    Avatar::parse(&glb).unwrap()
}

const PRIMITIVE: &str = "/meshes/0/primitives/0";

#[test]
fn strips_fans_and_sparse_accessors_are_read() {
    let plain = edited(&[]);
    let [a, b, c, d] = plain.indices[..4].try_into().unwrap();
    assert_eq!(edited(&[(PRIMITIVE, "mode", "5")]).indices[..6], [a, b, c, b, d, c]);
    assert_eq!(edited(&[(PRIMITIVE, "mode", "6")]).indices[..6], [b, c, a, c, d, a]);
    // The second index in the file is 2, so this gives vertex 2 the position of vertex 0.
    let sparse = r#"{"count":1,"indices":{"bufferView":3,"byteOffset":2,"componentType":5123},"values":{"bufferView":0}}"#;
    assert_ne!(plain.vertices[2].position, plain.vertices[0].position);
    assert_eq!(
        edited(&[("/accessors/0", "sparse", sparse)]).vertices[2].position,
        plain.vertices[0].position
    );
}

#[test]
fn a_texture_follows_its_own_coordinates_and_transform_in_either_kind_of_material() {
    let texture = r#"{"index":0,"texCoord":1,"extensions":{"KHR_texture_transform":
        {"offset":[0,1],"rotation":1.5707963,"scale":[0.5,0.5]}}}"#;
    let glossy = format!(
        r#"{{"KHR_materials_pbrSpecularGlossiness":{{"diffuseFactor":[1,0.5,0,1],"diffuseTexture":{texture}}}}}"#
    );
    // The weights serve as coordinates of (1, 0).
    let second_set = ("/meshes/0/primitives/0/attributes", "TEXCOORD_1", "2");
    let metallic = edited(&[second_set, ("/materials/0/pbrMetallicRoughness", "baseColorTexture", texture)]);
    let glossy = edited(&[second_set, ("/materials/0", "extensions", &glossy)]);
    for avatar in [&metallic, &glossy] {
        assert!(avatar.paint[0].uv.distance(glam::vec2(0.0, 0.5)) < 1e-5, "{}", avatar.paint[0].uv);
        assert_eq!(avatar.warnings().count(), 0);
    }
    assert_eq!(glossy.paint[0].color[..3], [1.0, 0.5, 0.0]);
    let blended = edited(&[second_set, ("/materials/0", "alphaMode", r#""BLEND""#)]);
    assert!(blended.warnings().eq([
        "a textured part lacks its texture's coordinates, and is drawn in one colour",
        "its see-through parts are drawn either solid or not at all"
    ]));
}

#[test]
fn one_model_wears_either_sides_shirt() {
    let avatar = Arc::new(edited(&[
        ("/materials/0", "name", r#""Kit_Shirt.001""#),
        ("/materials/0", "pbrMetallicRoughness", "{}"),
    ]));
    for (color, channel) in [(0xE01010, 0), (0x1010E0, 2)] {
        let mut init = testing::init();
        init.teams[0].kit.primary = touchline_model::Color::hex(color);
        init.teams[1].kit.primary = touchline_model::Color::WHITE;
        init.teams[0].players[8].avatar_uri = Some("any.glb".to_owned());
        let mut fixture = Fixture::new(init);
        fixture.renderer.figures.set_avatar("any.glb", avatar.clone());
        let picture = fixture.draw(&fixture.portrait(0.0, 3.0));
        assert!(share(&picture, |rgb| rgb[channel] > rgb[1] + 60) > 0.05);
    }
}
