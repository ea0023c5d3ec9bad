//! The window's surface and all else that dies with the GPU device.

use std::sync::Arc;

use glam::UVec2;
use touchline_model::testing;
use touchline_render::{Gpu, GpuError, Settings};
use touchline_scene::Stage;
use wgpu::{CurrentSurfaceTexture, TextureFormat};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::held_picture::HeldPicture;
use crate::Compositor;

pub struct Screen {
    pub compositor: Compositor,
    pub held: HeldPicture,
    window: Arc<Window>,
    /// `None` between losing one and making the next: a window can have only one.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// What the picture is drawn as: the surface's own format, unless that would encode to sRGB again.
    view_format: TextureFormat,
}

pub struct Frame {
    texture: wgpu::SurfaceTexture,
    pub view: wgpu::TextureView,
    /// The acquired texture's own, which may lag the window's during a resize.
    pub size: UVec2,
}

impl Screen {
    pub fn new(event_loop: &ActiveEventLoop, window: Arc<Window>) -> Result<Self, GpuError> {
        let (gpu, surface) = Gpu::for_window(event_loop.owned_display_handle(), window.clone())?;
        let unusable = || GpuError::Surface("it offers no 8-bit colour format".to_owned());
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unusable)?;
        config.format =
            choose_format(&surface.get_capabilities(&gpu.adapter).formats).ok_or_else(unusable)?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let view_format = config.format.remove_srgb_suffix();
        config.view_formats = Vec::from_iter((view_format != config.format).then_some(view_format));
        let held = HeldPicture::new(&gpu.device, view_format);
        let compositor = Compositor::new(gpu, view_format, Settings::default());
        Ok(Self {
            compositor,
            held,
            window,
            surface: Some(surface),
            config,
            is_configured: false,
            view_format,
        })
    }

    /// Has the driver finish its pipelines now, with a made-up match, and not in the middle of play.
    pub fn warm_up(&mut self, settings: Settings) {
        let scene = Stage::default().scene(&testing::timeline([testing::jogging_frame(0)]), 0.0, 1.0, 0.0);
        let Compositor { gpu, renderer, .. } = &mut self.compositor;
        renderer.settings = settings;
        renderer.warm_up(gpu, &scene);
    }

    /// `None` if this frame must be skipped. The next call has then been put right.
    pub fn acquire(&mut self) -> Option<Frame> {
        let gpu = &self.compositor.gpu;
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return None;
        }
        if self.surface.is_none() {
            (self.surface, self.is_configured) =
                (gpu.instance.create_surface(self.window.clone()).ok(), false);
        }
        let surface = self.surface.as_ref()?;
        let [width, height] = [size.width, size.height].map(|side| side.min(gpu.max_texture_side()));
        if !self.is_configured || (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height, self.is_configured) = (width, height, true);
            surface.configure(&gpu.device, &self.config);
        }
        let texture = match surface.get_current_texture() {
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
                self.surface = None;
                return None;
            }
        };
        let descriptor = wgpu::TextureViewDescriptor { format: Some(self.view_format), ..Default::default() };
        let size = UVec2::new(texture.texture.width(), texture.texture.height());
        Some(Frame { view: texture.texture.create_view(&descriptor), size, texture })
    }

    pub fn present(&self, frame: Frame, encoder: wgpu::CommandEncoder) {
        let queue = &self.compositor.gpu.queue;
        queue.submit([encoder.finish()]);
        self.window.pre_present_notify();
        queue.present(frame.texture);
    }
}

/// The first offer differs by machine. The picture is encoded to sRGB already, so plain bytes are best.
fn choose_format(offered: &[TextureFormat]) -> Option<TextureFormat> {
    use TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
    [Bgra8Unorm, Rgba8Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb]
        .into_iter()
        .find(|format| offered.contains(format))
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
