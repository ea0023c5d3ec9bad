//! The pipelines that draw figures. Bodies, the ball and avatars share their vertices and skinning.

use super::avatar;
use super::mesh::Vertex;
use crate::gpu::pipeline::{Pipeline, PipelineSpec, Pipelines, ScenePipeline, vertices_of};
use crate::gpu::shader::wgsl;

/// A figure's row, and its row one shutter time earlier.
pub type Instance = [u16; 2];

const INSTANCE: Option<wgpu::VertexBufferLayout<'static>> = Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Instance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Uint16x2],
});
const VERTEX: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![1 => Sint16x4, 2 => Snorm8x4, 3 => Uint8x4, 4 => Unorm8x4, 5 => Snorm8x4, 6 => Snorm8x4];
const PAINT: [wgpu::VertexAttribute; 3] =
    wgpu::vertex_attr_array![7 => Float32x2, 8 => Float32x4, 9 => Float32x4];

/// Each material has its own, because a software driver pays for both sides of every branch.
pub struct Shaders {
    pub plain: ScenePipeline,
    pub fading: ScenePipeline,
    pub cloth: ScenePipeline,
    pub limbs: ScenePipeline,
    pub head: ScenePipeline,
    pub locks: ScenePipeline,
    pub ball: ScenePipeline,
    pub avatar: ScenePipeline,
    pub shadow: Pipeline,
    pub geometry: Pipeline,
    pub locks_geometry: Pipeline,
}

impl Shaders {
    pub fn new(pipelines: &Pipelines<'_>, layout: &wgpu::BindGroupLayout) -> Self {
        let module = pipelines.shader(&[
            wgsl!("post/geometry/common_geometry.wgsl"),
            wgsl!("light/common_materials.wgsl"),
            wgsl!("figure/skinning.wgsl"),
            wgsl!("figure/shape.wgsl"),
            wgsl!("figure/cloth.wgsl"),
            wgsl!("figure/limbs.wgsl"),
            wgsl!("figure/face.wgsl"),
            wgsl!("figure/locks.wgsl"),
            wgsl!("figure/plain.wgsl"),
            wgsl!("figure/ball.wgsl"),
            wgsl!("figure/avatar/avatar.wgsl"),
        ]);
        let buffers = [INSTANCE, vertices_of::<Vertex>(&VERTEX), vertices_of::<avatar::Paint>(&PAINT)];
        let groups = [layout];
        let body = |vertex, fragment| PipelineSpec {
            buffers: &buffers[..2],
            groups: &groups,
            cull: Some(wgpu::Face::Back),
            ..PipelineSpec::new(&module, vertex, fragment)
        };
        let locks =
            |vertex, fragment| PipelineSpec { buffers: &buffers[..1], cull: None, ..body(vertex, fragment) };
        let plain = body("plain_vertex", "plain_fragment");
        Self {
            plain: pipelines.scene(plain),
            fading: pipelines.scene(PipelineSpec { constants: &[("FADING", 1.0)], ..plain }),
            cloth: pipelines.scene(body("cloth_vertex", "cloth_fragment")),
            limbs: pipelines.scene(body("limb_vertex", "limb_fragment")),
            head: pipelines.scene(body("head_vertex", "head_fragment")),
            locks: pipelines.scene(locks("lock_vertex", "lock_fragment")),
            ball: pipelines.scene(body("ball_vertex", "ball_fragment")),
            avatar: pipelines.scene(PipelineSpec {
                buffers: &buffers,
                cull: None,
                ..body("avatar_vertex", "avatar_fragment")
            }),
            shadow: pipelines.shadow(PipelineSpec { cull: None, ..body("figure_shadow", "") }),
            geometry: pipelines.geometry(body("figure_geometry", "geometry_fragment")),
            locks_geometry: pipelines.geometry(locks("lock_geometry", "geometry_fragment")),
        }
    }
}
