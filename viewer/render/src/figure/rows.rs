//! One row of a texture for each thing drawn: its bones, then its colours. Read by skinning.wgsl.
//!
//! A texture, because OpenGL's lowest tier has no storage buffers and too few uniforms for 22 skeletons.

use glam::{Quat, UVec2, Vec3, Vec4};
use touchline_model::{Color, Role};
use touchline_scene::{Action, Ball, Bone, Figure, HairStyle, Joint, Look};

use crate::Gpu;
use crate::gpu::upload;

const PLACE: usize = 2 * Bone::COUNT;
const TRAITS: usize = PLACE + 1;
const HAIR: usize = PLACE + 2;
const FACE: usize = PLACE + 3;
const PALETTE: usize = PLACE + 4;
const WIDTH: usize = PALETTE + 2 * Material::ALL.len();
/// Everyone that a Timeline can hold, and the ball.
const MAX_ROWS: usize = touchline_model::MAX_PLAYERS + 1;

const CLOTH_ROUGHNESS: f32 = 0.8;
const SKIN_ROUGHNESS: f32 = 0.55;
const GLOVES: Color = Color::hex(0xF0F0EA);
const YELLOW: Color = Color::hex(0xFFDD11);
const RED: Color = Color::hex(0xF01818);

/// Mirrored by the constants in body.wgsl.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    Shirt,
    Sleeve,
    Shorts,
    Socks,
    Trim,
    Boot,
    Skin,
    Arm,
    Hand,
    Head,
    Bun,
    Card,
    Flag,
}

impl Material {
    const ALL: [Self; 13] = {
        use Material::*;
        [Shirt, Sleeve, Shorts, Socks, Trim, Boot, Skin, Arm, Hand, Head, Bun, Card, Flag]
    };

    /// Its colour and roughness, then the colour of what is printed on it and how far its surface is raised.
    fn texels(self, figure: &Figure, look: &Look) -> [Vec4; 2] {
        let (kit, is_keeper) = (look.kit, look.role == Role::Keeper);
        let girth = (look.girth - 1.0) * 0.09;
        // The shader shrinks a part that is raised by -1 to a point, which hides it.
        let optional = |color, is_shown: bool| (color, 0.7, color, if is_shown { 0.0 } else { -1.0 });
        let (color, roughness, accent, proud) = match self {
            Self::Shirt => (kit.shirt, CLOTH_ROUGHNESS, kit.text, girth),
            Self::Sleeve if look.long_sleeves => (kit.shirt, CLOTH_ROUGHNESS, kit.shirt, girth * 0.6),
            Self::Sleeve => (kit.shirt, CLOTH_ROUGHNESS, kit.trim, girth * 0.6),
            Self::Shorts => (
                kit.shorts,
                CLOTH_ROUGHNESS,
                if kit.shorts == kit.shirt { kit.trim } else { kit.shirt },
                girth,
            ),
            Self::Socks => (kit.socks, 0.9, kit.trim, girth * 0.5),
            Self::Trim => (kit.trim, CLOTH_ROUGHNESS, kit.trim, girth.max(0.0)),
            Self::Boot => (look.boots, 0.4, look.boots, 0.0),
            Self::Arm if look.long_sleeves => (kit.shirt, CLOTH_ROUGHNESS, kit.shirt, girth * 0.6 + 0.004),
            Self::Hand if is_keeper => (GLOVES, 0.7, GLOVES, 0.007),
            Self::Skin | Self::Arm => (look.skin, SKIN_ROUGHNESS, look.skin, girth * 0.5),
            Self::Hand => (look.skin, SKIN_ROUGHNESS, look.skin, 0.0),
            Self::Head => (look.skin, SKIN_ROUGHNESS, look.hair, 0.0),
            Self::Bun => optional(look.hair, look.hair_style == HairStyle::Long),
            Self::Card if figure.action == Some(Action::RedCard) => optional(RED, true),
            Self::Card => optional(YELLOW, figure.action == Some(Action::YellowCard)),
            Self::Flag => optional(YELLOW, figure.has_flag),
        };
        // No cloth is as white or as black as a screen's extremes.
        let albedo = |color: Color| color.to_linear() * 0.86 + 0.008;
        [albedo(color).extend(roughness), albedo(accent).extend(proud)]
    }
}

pub struct Rows {
    texels: Vec<[Vec4; WIDTH]>,
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Rows {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let size = UVec2::new(WIDTH as u32, MAX_ROWS as u32);
        let texture = gpu.device.create_texture(&upload::descriptor(
            "figures",
            size,
            wgpu::TextureFormat::Rgba32Float,
            usage,
        ));
        Self { texels: Vec::new(), view: texture.create_view(&Default::default()), texture }
    }

    pub fn clear(&mut self) {
        self.texels.clear();
    }

    /// Adds someone whose mesh has its joints at `rest`, and gives his row.
    pub fn add_figure(
        &mut self,
        figure: &Figure,
        look: &Look,
        joints: &[Joint; Bone::COUNT],
        rest: &[Vec3; Bone::COUNT],
    ) -> u32 {
        let mut row = [Vec4::ZERO; WIDTH];
        let origin = figure.pos.extend(0.0);
        for ((texels, joint), rest) in row.chunks_exact_mut(2).zip(joints).zip(rest) {
            let shift = joint.pos - origin - joint.rotation * *rest * figure.scale;
            texels.copy_from_slice(&dual_quaternion(joint.rotation, shift));
        }
        row[PLACE] = origin.extend(figure.scale);
        row[TRAITS] = Vec4::new(
            figure.opacity,
            figure.ix.index() as f32,
            (look.seed % 997) as f32,
            f32::from(look.side.is_some()),
        );
        row[FACE] = Vec4::new(look.beard, figure.shout, 0.0, 0.0);
        // Its depth on top, at the sides and at the front, and how thickly it covers the sides.
        row[HAIR] = Vec4::from(match look.hair_style {
            HairStyle::Shaved => [0.002, 0.001, 0.0, 0.55],
            HairStyle::Short => [0.012, 0.004, 0.003, 0.85],
            HairStyle::Quiff => [0.017, 0.003, 0.016, 0.7],
            HairStyle::Curls => [0.03, 0.014, 0.004, 1.0],
            HairStyle::Long => [0.009, 0.009, 0.0, 1.0],
        });
        for (texels, material) in row[PALETTE..].chunks_exact_mut(2).zip(Material::ALL) {
            texels.copy_from_slice(&material.texels(figure, look));
        }
        self.push(row)
    }

    pub fn add_ball(&mut self, ball: &Ball, scale: f32) -> u32 {
        let mut row = [Vec4::ZERO; WIDTH];
        row[..2].copy_from_slice(&dual_quaternion(ball.rotation, Vec3::ZERO));
        row[PLACE] = ball.pos.extend(scale);
        self.push(row)
    }

    fn push(&mut self, row: [Vec4; WIDTH]) -> u32 {
        self.texels.truncate(MAX_ROWS - 1);
        self.texels.push(row);
        self.texels.len() as u32 - 1
    }

    pub fn upload(&self, gpu: &Gpu) {
        if self.texels.is_empty() {
            return;
        }
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(size_of::<[Vec4; WIDTH]>() as u32),
            ..Default::default()
        };
        let size = wgpu::Extent3d { height: self.texels.len() as u32, ..self.texture.size() };
        gpu.queue.write_texture(
            self.texture.as_image_copy(),
            bytemuck::cast_slice(self.texels.as_flattened()),
            layout,
            size,
        );
    }
}

fn dual_quaternion(rotation: Quat, shift: Vec3) -> [Vec4; 2] {
    let (axis, w) = (rotation.xyz(), rotation.w);
    [rotation.into(), 0.5 * (shift * w + shift.cross(axis)).extend(-shift.dot(axis))]
}
