//! Footballers and the ball: one mesh, skinned on the GPU, and one draw for each level of detail.

mod avatar;
mod body;
mod head;
mod loft;
mod print;
mod props;
mod rows;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use avatar::AvatarLayer;
pub use avatar::{Avatar, AvatarError};
use glam::Vec3;
use loft::{Detail, Mesh, Vertex};
use print::Prints;
use rows::Rows;
use touchline_model::BALL_RADIUS;
use touchline_scene::{Bone, Cast, NOMINAL_HEIGHT, Scene};

use crate::Gpu;
use crate::frame::View;
use crate::gpu::pass::Pass;
use crate::gpu::pipeline::{Pipeline, PipelineSpec, Pipelines, ScenePipeline, vertices_of};
use crate::gpu::shader::wgsl;
use crate::gpu::upload::{self, StreamBuffer};

/// The heights on screen, in pixels, from which a person gets the middle and the near mesh.
const MIDDLE_FROM_PIXELS: f32 = 105.0;
const NEAR_FROM_PIXELS: f32 = 300.0;
/// From the pelvis to the furthest fingertip.
const BODY_RADIUS: f32 = 1.4;

const VERTEX: [wgpu::VertexAttribute; 4] =
    wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Uint8x4, 3 => Float32x3];
const INSTANCE: Option<wgpu::VertexBufferLayout<'static>> = Some(wgpu::VertexBufferLayout {
    array_stride: 4,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![4 => Uint32],
});

/// What can share a draw call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Body(Detail),
    Fading,
    Ball(Detail),
    /// A model of the [`AvatarLayer`].
    Avatar(usize),
}

struct Batch {
    kind: Kind,
    instances: Range<u32>,
}

pub struct FigureRenderer {
    plain: ScenePipeline,
    detailed: ScenePipeline,
    fading: ScenePipeline,
    ball: ScenePipeline,
    shadow: Pipeline,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    body_indices: [Range<u32>; 4],
    ball_indices: [Range<u32>; 4],
    avatars: AvatarLayer,
    rows: Rows,
    layout: wgpu::BindGroupLayout,
    bound_prints: Option<BoundPrints>,
    instances: StreamBuffer,
    seen: Vec<Batch>,
    casting: Vec<Batch>,
}

/// The numbers and names of one Cast, bound with the rows.
struct BoundPrints {
    cast: Arc<Cast>,
    prints: Prints,
    group: wgpu::BindGroup,
}

impl FigureRenderer {
    pub(crate) fn new(pipelines: &Pipelines<'_>) -> Self {
        let gpu = pipelines.gpu;
        let mut mesh = Mesh::default();
        let mut add_each = |add: fn(&mut Mesh, Detail)| {
            Detail::ALL.map(|detail| {
                let start = mesh.indices.len() as u32;
                add(&mut mesh, detail);
                start..mesh.indices.len() as u32
            })
        };
        let (body_indices, ball_indices) = (add_each(body::add_footballer), add_each(body::add_ball));

        let unfiltered = upload::texture_of(wgpu::TextureSampleType::Float { filterable: false });
        let layout = upload::layout(gpu, "figures", &[unfiltered, upload::TEXTURE]);
        let module = pipelines.shader(&[wgsl!("figure/skinning.wgsl"), wgsl!("figure/body.wgsl")]);
        let spec = PipelineSpec {
            buffers: &[vertices_of::<Vertex>(&VERTEX), INSTANCE],
            groups: &[&layout],
            cull: Some(wgpu::Face::Back),
            ..PipelineSpec::new(&module, "body_vertex", "body_fragment")
        };
        Self {
            plain: pipelines.scene(PipelineSpec { constants: &[("DETAILED", 0.0)], ..spec }),
            detailed: pipelines.scene(spec),
            fading: pipelines.scene(PipelineSpec { constants: &[("FADING", 1.0)], ..spec }),
            ball: pipelines.scene(PipelineSpec { fragment: "ball_fragment", ..spec }),
            shadow: pipelines.shadow(PipelineSpec { vertex: "body_shadow", ..spec }),
            vertices: upload::buffer(gpu, "figures", &mesh.vertices, wgpu::BufferUsages::VERTEX),
            indices: upload::buffer(gpu, "figures", &mesh.indices, wgpu::BufferUsages::INDEX),
            body_indices,
            ball_indices,
            avatars: AvatarLayer::new(pipelines, &layout),
            rows: Rows::new(gpu),
            layout,
            bound_prints: None,
            instances: StreamBuffer::new(gpu, wgpu::BufferUsages::VERTEX),
            seen: Vec::new(),
            casting: Vec::new(),
        }
    }

    /// From now on, draws this model for everyone whose `avatar_uri` is `uri`.
    pub fn set_avatar(&mut self, uri: &str, avatar: Arc<Avatar>) {
        self.avatars.set(uri, avatar);
    }

    pub(crate) fn prepare(&mut self, gpu: &Gpu, scene: &Scene, view: &View) {
        self.bind_prints(gpu, &scene.cast);
        self.avatars.upload(gpu, &self.layout, &self.rows.view);
        self.rows.clear();
        let (mut seen, mut casting) = (Vec::new(), Vec::new());
        let rest = Bone::ALL.map(Bone::rest);
        for figure in &scene.figures {
            let centre = figure.joint(Bone::Pelvis).pos;
            let is_seen = view.sees(centre, BODY_RADIUS);
            let casts = figure.opacity > 0.5 && (is_seen || view.sees_shadow_of(figure.pos, 2.4));
            if !is_seen && !casts {
                continue;
            }
            let look = scene.cast.look(figure.ix);
            let model = look.avatar_uri.as_deref().and_then(|uri| self.avatars.find(uri));
            let (joints, rest) =
                model.map_or((figure.joints, rest), |model| self.avatars.skeleton(model, figure));
            let row = self.rows.add_figure(figure, look, &joints, &rest);
            let detail = if is_seen { detail_at(view, centre) } else { Detail::Far };
            let body = if figure.opacity < 1.0 { Kind::Fading } else { Kind::Body(detail) };
            seen.extend(is_seen.then_some((model.map_or(body, Kind::Avatar), row)));
            casting.extend(
                casts.then_some((model.map_or(Kind::Body(shadow_detail(detail)), Kind::Avatar), row)),
            );
        }
        if let Some(ball) = &scene.ball {
            let radius = scene.ground.pitch().ball_radius;
            let (row, detail) = (self.rows.add_ball(ball, radius / BALL_RADIUS), detail_at(view, ball.pos));
            seen.extend(view.sees(ball.pos, radius).then_some((Kind::Ball(detail), row)));
            casting.push((Kind::Ball(shadow_detail(detail)), row));
        }
        self.rows.upload(gpu);
        let mut instances = Vec::new();
        self.seen = batches(seen, &mut instances);
        self.casting = batches(casting, &mut instances);
        self.instances.write(gpu, &instances);
    }

    fn bind_prints(&mut self, gpu: &Gpu, cast: &Arc<Cast>) {
        if self.bound_prints.as_ref().is_some_and(|bound_prints| Arc::ptr_eq(&bound_prints.cast, cast)) {
            return;
        }
        let prints = Prints::of(cast);
        let group = match self.bound_prints.take() {
            Some(bound_prints) if bound_prints.prints == prints => bound_prints.group,
            _ => upload::bind_textures(
                gpu,
                &self.layout,
                &[&self.rows.view, &upload::mipmapped(gpu, "prints", &prints.image())],
            ),
        };
        self.bound_prints = Some(BoundPrints { cast: cast.clone(), prints, group });
    }

    pub(crate) fn draw_shadows(&self, pass: &mut Pass<'_>) {
        for batch in &self.casting {
            pass.set_pipeline(if matches!(batch.kind, Kind::Avatar(_)) {
                &self.avatars.shadow
            } else {
                &self.shadow
            });
            self.draw_batch(pass, batch);
        }
    }

    pub(crate) fn draw(&self, pass: &mut Pass<'_>) {
        for batch in &self.seen {
            pass.set_scene_pipeline(match batch.kind {
                Kind::Body(Detail::Outline | Detail::Far) => &self.plain,
                Kind::Body(_) => &self.detailed,
                Kind::Fading => &self.fading,
                Kind::Ball(_) => &self.ball,
                Kind::Avatar(_) => &self.avatars.lit,
            });
            self.draw_batch(pass, batch);
        }
    }

    fn draw_batch(&self, pass: &mut Pass<'_>, batch: &Batch) {
        let Some(bound_prints) = &self.bound_prints else { return };
        pass.set_vertex_buffer(1, self.instances.slice());
        let indices = match batch.kind {
            Kind::Avatar(model) => return self.avatars.draw(pass, model, batch.instances.clone()),
            Kind::Body(detail) => &self.body_indices[detail as usize],
            Kind::Fading => &self.body_indices[Detail::Middle as usize],
            Kind::Ball(detail) => &self.ball_indices[detail as usize],
        };
        pass.set_bind_group(1, &bound_prints.group, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));

        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(indices.clone(), 0, batch.instances.clone());
    }
}

fn detail_at(view: &View, point: Vec3) -> Detail {
    match view.pixels_per_metre(point) * NOMINAL_HEIGHT {
        ..MIDDLE_FROM_PIXELS => Detail::Far,
        ..NEAR_FROM_PIXELS => Detail::Middle,
        _ => Detail::Near,
    }
}

fn shadow_detail(seen: Detail) -> Detail {
    if seen == Detail::Far { Detail::Outline } else { Detail::Middle }
}

/// Groups rows by kind, and appends them to `instances`.
fn batches(mut rows: Vec<(Kind, u32)>, instances: &mut Vec<u32>) -> Vec<Batch> {
    rows.sort_unstable();
    let batch = |same: &[(Kind, u32)]| {
        let start = instances.len() as u32;
        instances.extend(same.iter().map(|(_, row)| row));
        Batch { kind: same[0].0, instances: start..instances.len() as u32 }
    };
    rows.chunk_by(|a, b| a.0 == b.0).map(batch).collect()
}
