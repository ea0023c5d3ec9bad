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
        Self::with_format(gpu, size.into(), Self::FORMAT)
    }

    /// For a renderer that was built for a window. `format` is `Rgba8Unorm` or `Bgra8Unorm`.
    pub fn with_format(gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat) -> Result<Self, GpuError> {
        let max = gpu.max_texture_side();
        let bytes = u64::from(padded_row_bytes(size.x.min(max))) * u64::from(size.y);
        if size.min_element() == 0 || size.max_element() > max || bytes > gpu.device.limits().max_buffer_size
        {
            return Err(GpuError::Size { width: size.x, height: size.y, max });
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = gpu.device.create_texture(&upload::descriptor("offscreen", size, format, usage));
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
    pub fn read(&self, gpu: &Gpu, encoder: wgpu::CommandEncoder) -> Result<RgbaImage, GpuError> {
        let readback = self.start_reading(gpu, encoder);
        gpu.wait()?;
        readback.try_take().unwrap_or_else(|| Err(failed("the picture never came back")))
    }

    /// Submits `encoder`, and does not wait. Take the picture before this target is read again.
    pub fn start_reading(&self, gpu: &Gpu, mut encoder: wgpu::CommandEncoder) -> Readback {
        let bytes_per_row = Some(padded_row_bytes(self.size.x));
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &self.readback, layout };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), destination, self.texture.size());
        gpu.queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        match gpu.first_error() {
            Some(error) => {
                _ = sender.send(Err(failed(error.split_whitespace().collect::<Vec<_>>().join(" "))))
            }
            None => self
                .readback
                .map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result.map_err(failed))),
        }
        let is_bgra = self.texture.format() == wgpu::TextureFormat::Bgra8Unorm;
        Readback { buffer: self.readback.clone(), size: self.size, is_bgra, mapped }
    }
}

/// A picture on its way back from the GPU.
pub struct Readback {
    buffer: wgpu::Buffer,
    size: UVec2,
    is_bgra: bool,
    mapped: mpsc::Receiver<Result<(), GpuError>>,
}

impl Readback {
    /// `None` until the GPU has finished and the device has been polled.
    pub fn try_take(&self) -> Option<Result<RgbaImage, GpuError>> {
        Some(self.mapped.try_recv().ok()?.and_then(|()| self.picture()))
    }

    fn picture(&self) -> Result<RgbaImage, GpuError> {
        let row_bytes = self.size.x as usize * 4;
        let mut pixels = Vec::with_capacity(row_bytes * self.size.y as usize);
        let padded = self.buffer.get_mapped_range(..).map_err(failed)?;
        let rows = padded.chunks(padded_row_bytes(self.size.x) as usize);
        rows.for_each(|row| pixels.extend_from_slice(&row[..row_bytes]));
        drop(padded);
        self.buffer.unmap();
        if self.is_bgra {
            pixels.chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
        }
        Ok(RgbaImage::from_raw(self.size.x, self.size.y, pixels).expect("every row was read"))
    }
}

fn padded_row_bytes(width: u32) -> u32 {
    (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

fn failed(cause: impl ToString) -> GpuError {
    GpuError::Drawing(cause.to_string())
}
