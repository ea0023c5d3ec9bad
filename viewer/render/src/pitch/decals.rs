//! What is laid on the turf: analysis marks, cast shadows and contact shadows.
//!
//! Shadows touch a fiftieth of the grass, yet filtering the shadow map would be half the cost of every pixel.
//! So the turf ignores it, and the squares of a grid on which a shadow may fall are darkened afterwards.
//! Squares do not overlap, so crossing shadows do not darken twice.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec3};
use touchline_scene::{Bone, Figure, Scene};

use crate::frame::View;
use crate::gpu::pass::Pass;
use crate::gpu::pipeline::{Blend, PipelineSpec, Pipelines, ScenePipeline, vertices_of};
use crate::gpu::shader::wgsl;
use crate::gpu::upload::StreamBuffer;
use crate::{Gpu, Theme, light};

const SQUARE_METRES: f32 = 0.75;
/// How far flesh and cloth, and the shadow's blur, reach from a joint.
const BODY_MARGIN: f32 = 0.3;
/// The corners of two triangles that make a quad.
const QUAD: [Vec2; 6] = [
    Vec2::new(-1.0, -1.0),
    Vec2::new(1.0, -1.0),
    Vec2::new(-1.0, 1.0),
    Vec2::new(-1.0, 1.0),
    Vec2::new(1.0, -1.0),
    Vec2::new(1.0, 1.0),
];

/// Mirrors `Decal` in surface_decals.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Vertex {
    position: Vec2,
    /// From -1 to 1 across a blob.
    local: Vec2,
    /// A mark's colour. A blob's darkness is in alpha.
    color: [u8; 4],
}

struct Layer {
    pipeline: ScenePipeline,
    vertices: StreamBuffer,
}

pub struct Decals {
    marks: Layer,
    shadows: Layer,
    blobs: Layer,
}

impl Decals {
    pub fn new(pipelines: &Pipelines<'_>) -> Self {
        let module = pipelines.shader(&[wgsl!("pitch/surface_decals.wgsl")]);
        let attributes = wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4];
        let layer = |fragment, blend| Layer {
            pipeline: pipelines.scene(PipelineSpec {
                buffers: &[vertices_of::<Vertex>(&attributes)],
                blend,
                ..PipelineSpec::new(&module, "decal_vertex", fragment)
            }),
            vertices: StreamBuffer::new(pipelines.gpu, wgpu::BufferUsages::VERTEX),
        };
        Self {
            marks: layer("mark_fragment", Blend::OverGround),
            shadows: layer("shadow_fragment", Blend::MultiplyGround),
            blobs: layer("blob_fragment", Blend::MultiplyGround),
        }
    }

    /// `fixtures` are the ends of the bars that cast shadows, such as goalposts.
    pub fn prepare(&mut self, gpu: &Gpu, scene: &Scene, theme: &Theme, view: &View, fixtures: &[[Vec3; 2]]) {
        let marks = scene.ground_marks.iter().map(|mark| Vertex {
            position: mark.pos,
            local: Vec2::ZERO,
            color: mark.color,
        });
        self.marks.vertices.write(gpu, &marks.collect::<Vec<_>>());
        self.shadows.vertices.write(gpu, &shadowed_squares(scene, view, fixtures));
        self.blobs.vertices.write(gpu, &blobs(scene, theme, view));
    }

    pub fn draw(&self, pass: &mut Pass<'_>) {
        for layer in
            [&self.marks, &self.shadows, &self.blobs].into_iter().filter(|layer| !layer.vertices.is_empty())
        {
            pass.set_scene_pipeline(&layer.pipeline);
            pass.set_vertex_buffer(0, layer.vertices.slice());
            pass.draw(0..layer.vertices.len(), 0..1);
        }
    }
}

fn shadowed_squares(scene: &Scene, view: &View, fixtures: &[[Vec3; 2]]) -> Vec<Vertex> {
    let reach = view.shadow.reach_per_metre;
    let mut squares = Vec::new();
    let mut cover = |centre: Vec3, radius: f32| {
        let shadow = centre.truncate() + reach * centre.z;
        // A sphere's shadow is an ellipse, stretched away from the sun.
        let extent = (reach * reach + 1.0).map(f32::sqrt) * (radius + view.shadow.texel_metres);
        if view.sees(shadow.extend(0.0), extent.length())
            && shadow.abs().cmplt(scene.ground.size + 20.0).all()
        {
            let [low, high] =
                [shadow - extent, shadow + extent].map(|end| (end / SQUARE_METRES).floor().as_ivec2());
            squares.extend((low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))));
        }
    };
    for figure in scene.figures.iter().filter(|figure| view.sees_shadow_of(figure.pos, 3.0)) {
        figure.joints.iter().for_each(|joint| cover(joint.pos, BODY_MARGIN));
    }
    if let Some(ball) = scene.ball {
        cover(ball.pos, scene.ground.pitch().ball_radius * 2.0);
    }
    for &[start, end] in fixtures {
        let steps = (start.distance(end) / 0.25).ceil();
        (0..=steps as u32).for_each(|step| cover(start.lerp(end, step as f32 / steps), 0.2));
    }
    squares.sort_unstable();
    squares.dedup();
    let corner = |square: IVec2, corner: Vec2| (square.as_vec2() + corner * 0.5 + 0.5) * SQUARE_METRES;
    let quad = |square: (i32, i32)| {
        QUAD.map(|local| Vertex { position: corner(square.into(), local), ..Default::default() })
    };
    squares.into_iter().flat_map(quad).collect()
}

/// Soft dark ellipses: under whatever touches the grass, and away from each floodlight.
fn blobs(scene: &Scene, theme: &Theme, view: &View) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    let mut blob = |start: Vec2, end: Vec2, radius: f32, darkness: f32| {
        let along = (end - start).normalize_or(Vec2::X);
        let (long, short) = (along * (radius + start.distance(end) / 2.0), along.perp() * radius);
        let color = [0, 0, 0, (darkness * 255.0) as u8];
        let position = |local: Vec2| start.midpoint(end) + long * local.x + short * local.y;
        if color[3] > 0 {
            vertices.extend(QUAD.map(|local| Vertex { position: position(local), local, color }));
        }
    };
    let lamp_darkness = 0.27 * theme.light.floodlights.0.powi(2);
    let lamp_reaches = light::other_floodlights(view.shadow.reach_per_metre);
    for figure in scene.figures.iter().filter(|figure| view.sees(figure.pos.extend(0.0), 3.0)) {
        let at = |bone: Bone| figure.joint(bone).pos;
        let (pelvis, head) = (at(Bone::Pelvis), figure.crown());
        blob(pelvis.truncate(), head.truncate(), 0.75, (0.68 - 0.28 * pelvis.z).max(0.0) * figure.opacity);
        for foot in feet(figure) {
            let lift = (foot.z - 0.09).max(0.0);
            blob(
                foot.truncate(),
                foot.truncate(),
                0.24 + lift * 0.4,
                0.62 * (1.0 - lift * 2.5) * figure.opacity,
            );
        }
        for reach in lamp_reaches {
            let shadow = |point: Vec3| point.truncate() + reach * point.z;
            let darkness = lamp_darkness * figure.opacity;
            feet(figure).into_iter().for_each(|foot| blob(shadow(foot), shadow(pelvis), 0.16, darkness));
            blob(shadow(pelvis), shadow(head), 0.32, darkness * 0.9);
        }
    }
    if let Some(ball) = scene.ball {
        let (spot, height) =
            (ball.pos.truncate(), (ball.pos.z - scene.ground.pitch().ball_radius).clamp(0.0, 6.0));
        blob(spot, spot, 0.22 + height * 0.06, 0.2 + 0.45 / (1.0 + height * 4.0));
    }
    vertices
}

fn feet(figure: &Figure) -> [Vec3; 2] {
    [Bone::LeftFoot, Bone::RightFoot].map(|bone| {
        let ankle = figure.joint(bone);
        ankle.pos + ankle.rotation * Vec3::X * 0.06
    })
}
