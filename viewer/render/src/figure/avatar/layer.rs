//! Avatars on the GPU.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use touchline_scene::{Bone, Figure, Joint};

use super::super::INSTANCE;
use super::{Avatar, Vertex};
use crate::Gpu;
use crate::gpu::pass::Pass;
use crate::gpu::pipeline::{Pipeline, PipelineSpec, Pipelines, ScenePipeline, vertices_of};
use crate::gpu::shader::wgsl;
use crate::gpu::upload;

const VERTEX: [wgpu::VertexAttribute; 7] = wgpu::vertex_attr_array![
    0 => Float32x3, 1 => Float32x3, 2 => Uint8x4, 3 => Float32x4, 5 => Float32x2, 6 => Float32x4, 7 => Float32x3
];

pub struct AvatarLayer {
    pub lit: ScenePipeline,
    pub shadow: Pipeline,
    models: Vec<Model>,
}

struct Model {
    uri: String,
    avatar: Arc<Avatar>,
    uploaded: Option<Uploaded>,
}

struct Uploaded {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl AvatarLayer {
    /// `layout` holds the rows and one texture.
    pub fn new(pipelines: &Pipelines<'_>, layout: &wgpu::BindGroupLayout) -> Self {
        let module = pipelines.shader(&[wgsl!("figure/skinning.wgsl"), wgsl!("figure/avatar/avatar.wgsl")]);
        let spec = PipelineSpec {
            buffers: &[vertices_of::<Vertex>(&VERTEX), INSTANCE],
            groups: &[layout],
            ..PipelineSpec::new(&module, "avatar_vertex", "avatar_fragment")
        };
        let shadow = pipelines.shadow(PipelineSpec { vertex: "avatar_shadow", ..spec });
        Self { lit: pipelines.scene(spec), shadow, models: Vec::new() }
    }

    pub fn set(&mut self, uri: &str, avatar: Arc<Avatar>) {
        if !self.find(uri).is_some_and(|model| Arc::ptr_eq(&self.models[model].avatar, &avatar)) {
            self.models.retain(|model| model.uri != uri);
            self.models.push(Model { uri: uri.to_owned(), avatar, uploaded: None });
        }
    }

    pub fn find(&self, uri: &str) -> Option<usize> {
        self.models.iter().position(|model| model.uri == uri)
    }

    pub fn upload(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, rows: &wgpu::TextureView) {
        for Model { avatar, uploaded, .. } in &mut self.models {
            uploaded.get_or_insert_with(|| Uploaded {
                vertices: upload::buffer(gpu, "avatar", &avatar.vertices, wgpu::BufferUsages::VERTEX),
                indices: upload::buffer(gpu, "avatar", &avatar.indices, wgpu::BufferUsages::INDEX),
                group: upload::bind_textures(
                    gpu,
                    layout,
                    &[rows, &upload::mipmapped(gpu, "avatar", &avatar.texture)],
                ),
            });
        }
    }

    /// A model's joints in a figure's pose, and where they are in its mesh.
    pub fn skeleton(&self, model: usize, figure: &Figure) -> ([Joint; Bone::COUNT], [Vec3; Bone::COUNT]) {
        let fit = &self.models[model].avatar.fit;
        (fit.joints(figure), fit.rest)
    }

    pub fn draw(&self, pass: &mut Pass<'_>, model: usize, instances: Range<u32>) {
        let Some(Model { avatar, uploaded: Some(uploaded), .. }) = self.models.get(model) else { return };
        pass.set_bind_group(1, &uploaded.group, &[]);
        pass.set_vertex_buffer(0, uploaded.vertices.slice(..));
        pass.set_index_buffer(uploaded.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..avatar.indices.len() as u32, 0, instances);
    }
}
