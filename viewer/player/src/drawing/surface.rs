//! A window's or a canvas's surface, kept configured as it is resized, hidden and lost.

use glam::UVec2;
use touchline_render::{Gpu, GpuError};
use wgpu::{CurrentSurfaceTexture, TextureFormat};

pub struct Surface {
    /// `None` between losing one and being given the next: a window can have only one.
    pub raw: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// What the picture is drawn as: the surface's own format, unless that would encode to sRGB again.
    pub format: TextureFormat,
}

/// The texture that the next picture goes on.
pub struct Frame {
    pub(super) texture: wgpu::SurfaceTexture,
    pub(super) view: wgpu::TextureView,
    /// The acquired texture's own, which may lag the window's during a resize.
    pub(super) size: UVec2,
}

impl Surface {
    pub fn new(gpu: &Gpu, raw: wgpu::Surface<'static>) -> Result<Self, GpuError> {
        let unusable = || GpuError::Surface("it offers no 8-bit colour format".to_owned());
        let mut config = raw.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unusable)?;
        config.format = choose_format(&raw.get_capabilities(&gpu.adapter).formats).ok_or_else(unusable)?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let format = config.format.remove_srgb_suffix();
        config.view_formats = Vec::from_iter((format != config.format).then_some(format));
        Ok(Self { raw: Some(raw), config, is_configured: false, format })
    }

    /// `None` if this frame must be skipped. The next call has then been put right.
    pub fn acquire(&mut self, gpu: &Gpu, size: UVec2) -> Option<Frame> {
        let raw = self.raw.as_ref().filter(|_| size.min_element() > 0)?;
        let size = size.min(UVec2::splat(gpu.max_texture_side()));
        if !self.is_configured || (size.x, size.y) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height, self.is_configured) = (size.x, size.y, true);
            raw.configure(&gpu.device, &self.config);
        }
        let texture = match raw.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => texture,
            CurrentSurfaceTexture::Suboptimal(texture) => {
                // Configured anew next time, once this frame has been let go.
                self.is_configured = false;
                texture
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return None,
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => {
                self.is_configured = false;
                return None;
            }
            CurrentSurfaceTexture::Lost => {
                (self.raw, self.is_configured) = (None, false);
                return None;
            }
        };
        let descriptor = wgpu::TextureViewDescriptor { format: Some(self.format), ..Default::default() };
        let size = UVec2::new(texture.texture.width(), texture.texture.height());
        Some(Frame { view: texture.texture.create_view(&descriptor), size, texture })
    }
}

/// The first offer differs by machine. The picture is encoded to sRGB already, so plain bytes are best.
fn choose_format(offered: &[TextureFormat]) -> Option<TextureFormat> {
    let is_8_bit = |format: &TextureFormat| {
        matches!(format.remove_srgb_suffix(), TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm)
    };
    // Of those, the first: a browser copies every frame that is not in its preferred format.
    offered.iter().copied().filter(is_8_bit).min_by_key(TextureFormat::is_srgb)
}

#[cfg(test)]
mod tests {
    use super::TextureFormat::*;
    use super::choose_format;

    #[test]
    fn a_plain_8_bit_format_is_chosen_whatever_comes_first() {
        assert_eq!(choose_format(&[Rgba16Float, Bgra8UnormSrgb, Rgba8Unorm]), Some(Rgba8Unorm));
        assert_eq!(choose_format(&[Rgba16Float, Bgra8UnormSrgb]), Some(Bgra8UnormSrgb));
        assert_eq!(choose_format(&[Rgba16Float]), None);
    }
}
