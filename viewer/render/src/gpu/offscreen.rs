//! A picture that needs no window.

use std::sync::mpsc;

use glam::UVec2;
use image::RgbaImage;

use super::{Gpu, GpuError, upload};

/// A render target whose pixels can be read back.
pub struct Offscreen {
    texture: wgpu::Texture,
    view: wgpu::TextureView,
    readback: wgpu::Buffer,
    size: UVec2,
}

impl Offscreen {
    /// Not an sRGB format: the renderer's last pass does the encoding, as it does for a window.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(gpu: &Gpu, size: impl Into<UVec2>) -> Result<Self, GpuError> {
        let size = size.into();
        let max = gpu.max_texture_side();
        let bytes = u64::from(padded_row_bytes(size.x.min(max))) * u64::from(size.y);
        if size.min_element() == 0 || size.max_element() > max || bytes > gpu.device.limits().max_buffer_size
        {
            return Err(GpuError::Size { width: size.x, height: size.y, max });
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = gpu.device.create_texture(&upload::descriptor("offscreen", size, Self::FORMAT, usage));
        let readback = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size: bytes,
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        Ok(Self { view: texture.create_view(&Default::default()), texture, readback, size })
    }

    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Submits `encoder`, waits for it, and returns the picture.
    pub fn read(&self, gpu: &Gpu, mut encoder: wgpu::CommandEncoder) -> Result<RgbaImage, GpuError> {
        let stride = padded_row_bytes(self.size.x);
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &self.readback, layout };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), destination, self.texture.size());
        gpu.queue.submit([encoder.finish()]);
        if let Some(error) = gpu.first_error() {
            return Err(failed(error.split_whitespace().collect::<Vec<_>>().join(" ")));
        }

        let (sender, receiver) = mpsc::channel();
        self.readback.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        gpu.wait()?;
        receiver.recv().map_err(failed)?.map_err(failed)?;
        let row_bytes = self.size.x as usize * 4;
        let mut pixels = Vec::with_capacity(row_bytes * self.size.y as usize);
        let padded = self.readback.get_mapped_range(..).map_err(failed)?;
        padded.chunks(stride as usize).for_each(|row| pixels.extend_from_slice(&row[..row_bytes]));
        drop(padded);
        self.readback.unmap();
        Ok(RgbaImage::from_raw(self.size.x, self.size.y, pixels).expect("every row was read"))
    }
}

fn padded_row_bytes(width: u32) -> u32 {
    (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

fn failed(cause: impl ToString) -> GpuError {
    GpuError::Drawing(cause.to_string())
}
