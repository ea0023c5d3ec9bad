//! Making buffers, textures and bind groups.

use bytemuck::Pod;
use glam::UVec2;
use image::RgbaImage;
use wgpu::util::DeviceExt;

use super::Gpu;

pub fn descriptor(
    label: &str,
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// A texture to draw into and then sample. Multisampled, it is only drawn into: OpenGL cannot do both.
pub fn target(
    gpu: &Gpu,
    label: &str,
    size: UVec2,
    format: wgpu::TextureFormat,
    samples: u32,
) -> wgpu::TextureView {
    let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    usage.set(wgpu::TextureUsages::TEXTURE_BINDING, samples == 1);
    let descriptor =
        wgpu::TextureDescriptor { sample_count: samples, ..descriptor(label, size, format, usage) };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

/// An `Rgba8Unorm` texture with a chain of box-filtered mipmaps.
pub fn mipmapped(gpu: &Gpu, label: &str, image: &RgbaImage) -> wgpu::TextureView {
    with_levels(gpu, label, image, image.width().max(image.height()).ilog2() + 1)
}

/// An `Rgba8Unorm` texture without mipmaps, which a software driver samples much faster.
pub fn flat(gpu: &Gpu, label: &str, image: &RgbaImage) -> wgpu::TextureView {
    with_levels(gpu, label, image, 1)
}

fn with_levels(gpu: &Gpu, label: &str, image: &RgbaImage, levels: u32) -> wgpu::TextureView {
    let size = UVec2::from(image.dimensions());
    let smaller = std::iter::successors(Some(halved(image)), |level| Some(halved(level)));
    let mut texels = image.to_vec();
    smaller.take(levels as usize - 1).for_each(|level| texels.extend_from_slice(&level));
    let base = descriptor(label, size, wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureUsages::TEXTURE_BINDING);
    let descriptor = wgpu::TextureDescriptor { mip_level_count: levels, ..base };
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &texels);
    texture.create_view(&Default::default())
}

fn halved(image: &RgbaImage) -> RgbaImage {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let mut half = RgbaImage::new((image.width() / 2).max(1), (image.height() / 2).max(1));
    let row_bytes = half.width() as usize * 4;
    let source = image.as_raw();
    for (y, row) in half.chunks_exact_mut(row_bytes).enumerate() {
        let rows = [2 * y * width * 4, (2 * y + 1).min(height - 1) * width * 4];
        let right = if width > 1 { 4 } else { 0 };
        for (index, byte) in row.iter_mut().enumerate() {
            let left = index / 4 * 8 + index % 4;
            let pair =
                |start: usize| u16::from(source[start + left]) + u16::from(source[start + left + right]);
            *byte = ((pair(rows[0]) + pair(rows[1]) + 2) / 4) as u8;
        }
    }
    half
}

/// A buffer that holds `items` and may be written again.
pub fn buffer<T: Pod>(gpu: &Gpu, label: &str, items: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: Some(label),
        contents: bytemuck::cast_slice(items),
        usage: usage | wgpu::BufferUsages::COPY_DST,
    })
}

/// A vertex or index buffer that is refilled often, and grows to fit.
pub struct StreamBuffer {
    buffer: wgpu::Buffer,
    len: u32,
}

impl StreamBuffer {
    pub fn new(gpu: &Gpu, usage: wgpu::BufferUsages) -> Self {
        Self { buffer: Self::allocate(gpu, 4096, usage | wgpu::BufferUsages::COPY_DST), len: 0 }
    }

    fn allocate(gpu: &Gpu, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn write<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        if bytes.len() as u64 > self.buffer.size() {
            self.buffer = Self::allocate(gpu, bytes.len().next_power_of_two() as u64, self.buffer.usage());
        }
        if !bytes.is_empty() {
            gpu.queue.write_buffer(&self.buffer, 0, bytes);
        }
        self.len = items.len() as u32;
    }

    /// The number of items last written.
    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.buffer.slice(..)
    }
}

pub const UNIFORM: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};
pub const TEXTURE: wgpu::BindingType = texture_of(wgpu::TextureSampleType::Float { filterable: true });
pub const SAMPLER: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

pub const fn texture_of(sample_type: wgpu::TextureSampleType) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    }
}

/// A layout whose bindings are numbered from 0, and visible to both stages.
pub fn layout(gpu: &Gpu, label: &str, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

/// A bind group whose bindings are numbered from 0.
pub fn bind(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: &[wgpu::BindingResource<'_>],
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// A bind group of nothing but textures.
pub fn bind_textures(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    views: &[&wgpu::TextureView],
) -> wgpu::BindGroup {
    let resources: Vec<_> = views.iter().map(|view| wgpu::BindingResource::TextureView(view)).collect();
    bind(gpu, layout, &resources)
}
