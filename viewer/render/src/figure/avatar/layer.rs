//! Avatars on the GPU.

use std::ops::Range;
use std::sync::Arc;

use touchline_scene::{Bone, Figure};

use super::Avatar;
use crate::Gpu;
use crate::figure::derived::Placed;
use crate::gpu::pass::Pass;
use crate::gpu::upload;

#[derive(Default)]
pub struct AvatarLayer {
    models: Vec<Model>,
}

struct Model {
    uri: String,
    avatar: Arc<Avatar>,
    uploaded: Option<Uploaded>,
}

struct Uploaded {
    vertices: wgpu::Buffer,
    paint: wgpu::Buffer,
    indices: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl AvatarLayer {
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
            uploaded.get_or_insert_with(|| {
                let atlas = upload::mipmapped(gpu, "avatar", &avatar.texture);
                Uploaded {
                    vertices: upload::buffer(gpu, "avatar", &avatar.vertices, wgpu::BufferUsages::VERTEX),
                    paint: upload::buffer(gpu, "avatar", &avatar.paint, wgpu::BufferUsages::VERTEX),
                    indices: upload::buffer(gpu, "avatar", &avatar.indices, wgpu::BufferUsages::INDEX),
                    group: upload::bind_textures(gpu, layout, &[rows, &atlas, &atlas, &atlas]),
                }
            });
        }
    }

    /// A model's bones in a figure's pose.
    pub fn skeleton(&self, model: usize, figure: &Figure) -> [Placed; Bone::COUNT] {
        let fit = &self.models[model].avatar.fit;
        let joints = fit.joints(figure);
        std::array::from_fn(|bone| Placed { joint: joints[bone], bound: fit.rest[bone] })
    }

    pub fn draw(&self, pass: &mut Pass<'_>, model: usize, instances: Range<u32>) {
        let Some(Model { avatar, uploaded: Some(uploaded), .. }) = self.models.get(model) else { return };
        pass.set_bind_group(1, &uploaded.group, &[]);
        pass.set_vertex_buffer(1, uploaded.vertices.slice(..));
        pass.set_vertex_buffer(2, uploaded.paint.slice(..));
        pass.set_index_buffer(uploaded.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..avatar.indices.len() as u32, 0, instances);
    }
}
