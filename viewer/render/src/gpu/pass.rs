//! A render pass that knows its sample count and counts its draw calls.

use std::ops::{Deref, DerefMut, Range};

use super::pipeline::ScenePipeline;
use crate::ColorTarget;

/// Where a pass draws. Every attachment is cleared first.
#[derive(Clone, Copy, Default)]
pub struct Attachments<'a> {
    pub color: Option<&'a wgpu::TextureView>,
    /// Given when `color` is multisampled.
    pub resolve: Option<&'a wgpu::TextureView>,
    pub depth: Option<&'a wgpu::TextureView>,
    /// What `color` is, in the scene pass.
    pub color_target: ColorTarget,
}

pub struct Pass<'a> {
    raw: wgpu::RenderPass<'a>,
    color_target: ColorTarget,
    draw_calls: u32,
}

impl<'a> Pass<'a> {
    /// Begins a pass with `frame` as bind group 0.
    pub fn begin(
        encoder: &'a mut wgpu::CommandEncoder,
        label: &str,
        attachments: Attachments<'_>,
        frame: &wgpu::BindGroup,
    ) -> Self {
        let Attachments { color, resolve, depth, color_target } = attachments;
        let store = |keep: bool| if keep { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard };
        let colors = [color.map(|view| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: resolve,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: store(resolve.is_none()),
            },
        })];
        let mut raw = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: if color.is_some() { &colors } else { &[] },
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: store(color.is_none()),
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        raw.set_bind_group(0, frame, &[]);
        Self { raw, color_target, draw_calls: 0 }
    }

    pub fn set_scene_pipeline(&mut self, pipeline: &ScenePipeline) {
        self.raw.set_pipeline(&pipeline.0[self.color_target.index()]);
    }

    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) {
        self.draw_calls += 1;
        self.raw.draw(vertices, instances);
    }

    pub fn draw_indexed(&mut self, indices: Range<u32>, base_vertex: i32, instances: Range<u32>) {
        self.draw_calls += 1;
        self.raw.draw_indexed(indices, base_vertex, instances);
    }

    /// Covers the target with one triangle, reading `input` as group 1, and ends the pass.
    pub fn fill(mut self, pipeline: &wgpu::RenderPipeline, input: &wgpu::BindGroup) -> u32 {
        self.set_pipeline(pipeline);
        self.set_bind_group(1, input, &[]);
        self.draw(0..3, 0..1);
        self.end()
    }

    /// Ends the pass, and returns how many draw calls it made.
    pub fn end(self) -> u32 {
        self.draw_calls
    }
}

impl<'a> Deref for Pass<'a> {
    type Target = wgpu::RenderPass<'a>;

    fn deref(&self) -> &Self::Target {
        &self.raw
    }
}

impl DerefMut for Pass<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.raw
    }
}
