//! One row of a texture for each thing drawn: its bones, its shape, then its colours. Read by skinning.wgsl,
//! which says what each column holds.
//!
//! A texture, because OpenGL's lowest tier has no storage buffers and too few uniforms for 22 skeletons.

use glam::{EulerRot, Quat, UVec2, Vec3, Vec4, vec4};
use touchline_model::{Color, Role};
use touchline_scene::{Action, Ball, Bone, Figure, Scene};

use super::derived::{Expression, Placed, bend, raising};
use super::hair;
use super::mesh::{Detail, Material};
use super::skeleton::SLOTS;
use crate::Gpu;
use crate::gpu::upload;

const PLACE: usize = 2 * SLOTS;
const TRAITS: usize = PLACE + 1;
const PALETTE: usize = PLACE + 11;
const WIDTH: usize = PALETTE + Material::Flag as usize + 6;
/// Everyone that a Timeline can hold and the ball, now and a moment earlier.
const MAX_ROWS: usize = 2 * (touchline_model::MAX_PLAYERS + 1);

const GLOVES: Color = Color::hex(0xF0F0EA);
const YELLOW: Color = Color::hex(0xFFDD11);
const RED: Color = Color::hex(0xF01818);

#[derive(Clone, Copy)]
pub struct Row([Vec4; WIDTH]);

impl Row {
    /// The bones of the scene come first in `bones`.
    pub fn posed(figure: &Figure, bones: &[Placed]) -> Self {
        let (mut row, origin) = ([Vec4::ZERO; WIDTH], figure.pos.extend(0.0));
        for (slot, Placed { joint, bound }) in bones.iter().enumerate() {
            // Of the two quaternions for a turn, blending needs the one nearer the parent's.
            let parent = super::skeleton::parent(slot).map_or(Vec4::W, |parent| row[2 * parent]);
            let rotation = joint.rotation * parent.dot(joint.rotation.into()).signum();
            let shift = joint.pos - origin - rotation * *bound * figure.scale;
            row[2 * slot..][..2].copy_from_slice(&dual_quaternion(rotation, shift));
        }
        row[PLACE] = origin.extend(figure.scale);
        Self(row)
    }

    pub fn of_ball(ball: &Ball, scale: f32) -> Self {
        let mut row = [Vec4::ZERO; WIDTH];
        row[..2].copy_from_slice(&dual_quaternion(ball.rotation, Vec3::ZERO));
        row[PLACE] = ball.pos.extend(scale);
        row[TRAITS].x = 1.0;
        Self(row)
    }

    pub fn dressed(mut self, figure: &Figure, scene: &Scene, detail: Detail) -> Self {
        let (look, features) = (scene.cast.look(figure.ix), scene.cast.features(figure.ix));
        let Expression { joy, dismay, effort } = Expression::of(figure);
        let (twist, stoop, lean) = bend(figure, Bone::Pelvis, Bone::Chest).to_euler(EulerRot::ZYX);
        let [left_arm, right_arm] = Bone::ARMS.map(|arm| raising(figure, Bone::Chest, arm[0]));
        let [left_leg, right_leg] = Bone::LEGS.map(|leg| -(bend(figure, Bone::Pelvis, leg[0]) * Vec3::Z).x);
        let side = look.side.map_or(0, |side| side.index() + 1);
        let wind = -(figure.vel / 7.0).clamp_length_max(1.0).extend(0.0);
        // The mesh that casts a shadow is coarser than the one seen, and must lie inside it.
        let caster_inset = [0.008, 0.008, 0.007, 0.006, 0.002][detail as usize];
        let [hair, locks, tail] = hair::texels(features.haircut, figure, scene.t);
        self.0[TRAITS..PALETTE].copy_from_slice(&[
            vec4(figure.opacity, figure.ix.index() as f32, (look.seed % 997) as f32 / 997.0, side as f32),
            vec4(f32::from(features.is_woman), look.girth - 1.0, caster_inset, hair::lock_width(detail)),
            vec4(joy, dismay, effort, look.beard),
            features.face.into(),
            vec4(twist, stoop, lean, wind.length()),
            vec4(left_arm, right_arm, left_leg, right_leg),
            wind.extend(f32::from(scene.cast.outfit(figure.ix).pattern as u8)),
            hair,
            locks,
            tail,
        ]);
        self.0[PALETTE..].copy_from_slice(&palette(figure, scene));
        self
    }
}

/// Each [`Material`]'s colour and how far it is raised, then the colours that have no material.
fn palette(figure: &Figure, scene: &Scene) -> [Vec4; WIDTH - PALETTE] {
    let (look, outfit) = (scene.cast.look(figure.ix), scene.cast.outfit(figure.ix));
    let slimming = if scene.cast.features(figure.ix).is_woman { -0.002 } else { 0.0 };
    // The shader shrinks a part that is raised by -1 to a point, which hides it.
    let optional = |color, is_shown: bool| (color, if is_shown { 0.0 } else { -1.0 });
    let is_red = figure.action == Some(Action::RedCard);
    [
        (look.kit.shirt, 0.0),
        (look.kit.shorts, 0.0),
        (look.kit.socks, 0.0),
        (look.boots, 0.0),
        (look.skin, 0.0),
        if look.long_sleeves { (outfit.sleeves, 0.003) } else { (look.skin, slimming) },
        if look.role == Role::Keeper { (GLOVES, 0.0045) } else { (look.skin, slimming * 0.5) },
        (look.skin, 0.0),
        (Color::WHITE, 0.0),
        (Color::hex(0xE4DCCC), 0.0),
        optional(if is_red { RED } else { YELLOW }, is_red || figure.action == Some(Action::YellowCard)),
        optional(YELLOW, figure.has_flag),
        (outfit.sleeves, 0.0),
        (outfit.pattern_color, 0.0),
        (look.kit.trim, 0.0),
        (look.kit.text, 0.0),
        (look.hair, 0.0),
    ]
    // No cloth is as white or as black as a screen's extremes.
    .map(|(color, raised)| (color.to_linear() * 0.82 + 0.006).extend(raised))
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

    /// Gives its number.
    pub fn push(&mut self, row: Row) -> u16 {
        self.texels.truncate(MAX_ROWS - 1);
        self.texels.push(row.0);
        self.texels.len() as u16 - 1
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
