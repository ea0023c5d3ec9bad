//! Draws egui's triangles.
//!
//! egui-wgpu has one shader with a branch for each of its options, and a software driver runs every branch:
//! five texture reads for each pixel of a plain panel. Here glyphs and images get one read, and large plain shapes none.
//! On Mesa's software driver at 720p, that draws the board in 0.4 of egui-wgpu's time, and pitch control in 0.17.

use std::collections::HashMap;
use std::ops::Range;

use egui::epaint::{ImageData, ImageDelta, Primitive, Vertex, WHITE_UV};
use egui::{ClippedPrimitive, Mesh, Pos2, Rect, TextureId, pos2, vec2};
use glam::UVec2;
use touchline_render::Gpu;

/// A run of plain triangles that covers less of the picture than this is not worth a draw call of its own.
const WORTH_A_CALL_SHARE: f32 = 0.1;
/// Only the costliest runs get one, since each also splits a textured call in two.
const MOST_PLAIN_CALLS: usize = 3;
/// A software driver shades whole blocks, so even a sliver costs about this many pixels.
const LEAST_TRIANGLE_PIXELS: f32 = 24.0;

pub(super) struct GraphicsPass {
    plain: wgpu::RenderPipeline,
    textured: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    textures: HashMap<TextureId, (wgpu::Texture, wgpu::BindGroup)>,
    vertices: GrowingBuffer,
    indices: GrowingBuffer,
}

/// Kept from frame to frame, since a browser frees a buffer only when it next collects garbage.
struct GrowingBuffer(wgpu::Buffer);

impl GrowingBuffer {
    fn new(gpu: &Gpu, usage: wgpu::BufferUsages, size: u64) -> Self {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: Some("graphics"), size, usage, mapped_at_creation: false };
        Self(gpu.device.create_buffer(&descriptor))
    }

    fn fill(&mut self, gpu: &Gpu, bytes: &[u8]) -> wgpu::BufferSlice<'_> {
        let size = bytes.len() as u64;
        if size > self.0.size() {
            *self = Self::new(gpu, self.0.usage(), size.next_power_of_two());
        }
        gpu.queue.write_buffer(&self.0, 0, bytes);
        self.0.slice(..size)
    }
}

struct Call {
    indices: Range<u32>,
    /// In pixels.
    scissor: Rect,
    texture: Option<TextureId>,
}

/// Consecutive triangles that are all plain, or all textured.
struct Run {
    triangles: u32,
    /// Zero if they are textured.
    plain_pixels: f32,
}

impl GraphicsPass {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = gpu.device.create_shader_module(wgpu::include_wgsl!("graphics_pass.wgsl"));
        let pipeline = |fragment| {
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("graphics"),
                layout: None,
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: None,
                    buffers: &[Some(wgpu::VertexBufferLayout {
                        array_stride: size_of::<Vertex>() as u64,
                        step_mode: wgpu::VertexStepMode::Vertex,
                        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
                    })],
                    compilation_options: Default::default(),
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(fragment),
                    targets: &[Some(wgpu::ColorTargetState {
                        format,
                        blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                        write_mask: wgpu::ColorWrites::ALL,
                    })],
                    compilation_options: Default::default(),
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let [vertices, indices] = [wgpu::BufferUsages::VERTEX, wgpu::BufferUsages::INDEX]
            .map(|usage| GrowingBuffer::new(gpu, usage, 1 << 16));
        let (plain, textured) = (pipeline("plain"), pipeline("textured"));
        Self { plain, textured, sampler, textures: HashMap::new(), vertices, indices }
    }

    /// Every texture is filtered bilinearly and clamped, whatever its options say.
    pub fn update_texture(&mut self, gpu: &Gpu, id: TextureId, change: &ImageDelta) {
        let ImageData::Color(image) = &change.image;
        let [width, height] = image.resolution().map(|side| side as u32);
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        if change.pos.is_none() {
            self.textures.insert(id, self.new_texture(gpu, size));
        }
        let Some((texture, _)) = self.textures.get(&id) else { return };
        let [x, y] = change.pos.unwrap_or_default().map(|offset| offset as u32);
        let corner =
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() };
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        gpu.queue.write_texture(corner, image.as_raw(), layout, size);
    }

    pub fn free_texture(&mut self, id: TextureId) {
        self.textures.remove(&id);
    }

    /// Draws onto a target of `size` pixels, and gives the number of draw calls.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass<'_>,
        primitives: &[ClippedPrimitive],
        pixels_per_point: f32,
        size: UVec2,
    ) -> u32 {
        let target = Rect::from_min_size(Pos2::ZERO, vec2(size.x as f32, size.y as f32));
        let scale = 2.0 * pixels_per_point * egui::Vec2::ONE / target.size();
        let (mut vertices, mut indices, mut calls) = (Vec::<Vertex>::new(), Vec::<u32>::new(), Vec::new());
        let meshes: Vec<_> = primitives
            .iter()
            .filter_map(|ClippedPrimitive { clip_rect, primitive }| {
                let Primitive::Mesh(mesh) = primitive else { return None };
                let clip = *clip_rect * pixels_per_point;
                let scissor = Rect::from_min_max(clip.min.round(), clip.max.round()).intersect(target);
                // A mesh that its scissor would not cut can share a call with its neighbours.
                let scissor = if clip_rect.contains_rect(mesh.calc_bounds()) { target } else { scissor };
                scissor.is_positive().then(|| (mesh, scissor, runs(mesh, pixels_per_point)))
            })
            .collect();
        let bar =
            bar_for_a_call(meshes.iter().flat_map(|(.., runs)| runs), target.area() * WORTH_A_CALL_SHARE);
        for (mesh, scissor, runs) in &meshes {
            add_calls(&mut calls, runs, bar, mesh.texture_id, indices.len() as u32, *scissor);
            indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
            let in_clip_space = |pos: Pos2| pos2(pos.x * scale.x - 1.0, 1.0 - pos.y * scale.y);
            vertices.extend(
                mesh.vertices.iter().map(|vertex| Vertex { pos: in_clip_space(vertex.pos), ..*vertex }),
            );
        }
        if calls.is_empty() {
            return 0;
        }
        pass.set_vertex_buffer(0, self.vertices.fill(gpu, bytemuck::cast_slice(&vertices)));
        pass.set_index_buffer(
            self.indices.fill(gpu, bytemuck::cast_slice(&indices)),
            wgpu::IndexFormat::Uint32,
        );
        for Call { indices, scissor, texture } in &calls {
            match texture.map(|id| self.textures.get(&id)) {
                None => pass.set_pipeline(&self.plain),
                Some(Some((_, bindings))) => {
                    pass.set_pipeline(&self.textured);
                    pass.set_bind_group(0, bindings, &[]);
                }
                Some(None) => continue,
            }
            pass.set_scissor_rect(
                scissor.left() as u32,
                scissor.top() as u32,
                scissor.width() as u32,
                scissor.height() as u32,
            );
            pass.draw_indexed(indices.clone(), 0, 0..1);
        }
        calls.len() as u32
    }

    fn new_texture(&self, gpu: &Gpu, size: wgpu::Extent3d) -> (wgpu::Texture, wgpu::BindGroup) {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("graphics"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let view = texture.create_view(&Default::default());
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("graphics"),
            layout: &self.textured.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&self.sampler) },
            ],
        });
        (texture, bindings)
    }
}

fn runs(mesh: &Mesh, pixels_per_point: f32) -> Vec<Run> {
    let plain_cost = |triangle: [u32; 3]| {
        let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
        let is_plain =
            mesh.texture_id == TextureId::default() && [a, b, c].iter().all(|corner| corner.uv == WHITE_UV);
        let pixels = (b.pos - a.pos).dot((c.pos - a.pos).rot90()).abs() / 2.0 * pixels_per_point.powi(2);
        is_plain.then_some(pixels + LEAST_TRIANGLE_PIXELS)
    };
    let costs: Vec<Option<f32>> = mesh.triangles().map(plain_cost).collect();
    let run =
        |run: &[Option<f32>]| Run { triangles: run.len() as u32, plain_pixels: run.iter().flatten().sum() };
    costs.chunk_by(|a, b| a.is_some() == b.is_some()).map(run).collect()
}

/// The pixels that a plain run must exceed to get a call of its own.
fn bar_for_a_call<'a>(runs: impl Iterator<Item = &'a Run>, least: f32) -> f32 {
    let mut costs: Vec<_> = runs.map(|run| run.plain_pixels).filter(|&cost| cost > least).collect();
    costs.sort_unstable_by(|a, b| b.total_cmp(a));
    costs.get(MOST_PLAIN_CALLS).copied().unwrap_or(least)
}

/// Adds those for one mesh, whose indices begin at `start`. A run that is drawn as the last one was shares its call.
fn add_calls(
    calls: &mut Vec<Call>,
    runs: &[Run],
    bar: f32,
    texture: TextureId,
    mut start: u32,
    scissor: Rect,
) {
    for run in runs {
        let end = start + 3 * run.triangles;
        let texture = (run.plain_pixels <= bar).then_some(texture);
        match calls.last_mut().filter(|call| (call.texture, call.scissor) == (texture, scissor)) {
            Some(call) => call.indices.end = end,
            None => calls.push(Call { indices: start..end, scissor, texture }),
        }
        start = end;
    }
}

#[cfg(test)]
mod tests {
    use egui::Color32;

    use super::*;

    /// The calls for plain squares of these sides, with a glyph after each.
    fn calls(sides: &[f32]) -> Vec<(Range<u32>, bool)> {
        let mut mesh = Mesh::default();
        let square = |side| Rect::from_min_size(Pos2::ZERO, vec2(side, side));
        for &side in sides {
            mesh.add_colored_rect(square(side), Color32::BLUE);
            mesh.add_rect_with_uv(square(10.0), square(0.5), Color32::WHITE);
        }
        let runs = runs(&mesh, 1.0);
        let (mut calls, bar) = (Vec::new(), bar_for_a_call(runs.iter(), 1500.0));
        add_calls(&mut calls, &runs, bar, mesh.texture_id, 60, square(400.0));
        calls.into_iter().map(|call| (call.indices, call.texture.is_none())).collect()
    }

    #[test]
    fn a_panel_is_drawn_plain_and_a_speck_between_glyphs_shares_their_call() {
        assert_eq!(calls(&[300.0, 3.0]), [(60..66, true), (66..84, false)]);
    }

    #[test]
    fn of_many_shapes_only_the_largest_get_calls_of_their_own() {
        let sides: Vec<_> = (0..30).map(|index| 90.0 - index as f32).collect();
        let calls = calls(&sides);
        assert_eq!((calls.len(), &calls[0]), (2 * MOST_PLAIN_CALLS, &(60..66, true)));
    }
}
