//! Keeps the stadium's picture while the match is still, so that working the controls does not redraw it.

use glam::UVec2;
use touchline_render::{FrameStats, Settings};
use touchline_scene::Scene;
use wgpu::util::TextureBlitter;

use crate::Compositor;

pub struct HeldPicture {
    blitter: TextureBlitter,
    format: wgpu::TextureFormat,
    last: Option<(Scene, Settings, UVec2)>,
    /// The picture of `last`. It is made only once a scene repeats, so playing costs no extra copy.
    held: Option<wgpu::TextureView>,
}

impl HeldPicture {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        Self { blitter: TextureBlitter::new(device, format), format, last: None, held: None }
    }

    pub fn forget(&mut self) {
        self.held = None;
    }

    /// Puts `scene` on `target`. `None` if it did not have to be drawn.
    pub fn draw(
        &mut self,
        compositor: &mut Compositor,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        target: &wgpu::TextureView,
        size: UVec2,
    ) -> Option<FrameStats> {
        let Compositor { gpu, renderer, .. } = compositor;
        let is_repeat = self.last.as_ref().is_some_and(|(last, settings, last_size)| {
            *last_size == size && looks_the_same(last, scene) && *settings == renderer.settings
        });
        if !is_repeat {
            (self.last, self.held) = (Some((scene.clone(), renderer.settings.clone(), size)), None);
            return Some(renderer.render(gpu, encoder, scene, target, size));
        }
        let mut stats = None;
        let held = self.held.get_or_insert_with(|| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("held picture"),
                size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: self.format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            let view = texture.create_view(&Default::default());
            stats = Some(renderer.render(gpu, encoder, scene, &view, size));
            view
        });
        self.blitter.copy(&gpu.device, encoder, held, target);
        stats
    }
}

fn looks_the_same(a: &Scene, b: &Scene) -> bool {
    (a.t, a.camera, a.previous_camera, a.direction, a.ball, a.mood)
        == (b.t, b.camera, b.previous_camera, b.direction, b.ball, b.mood)
        && std::sync::Arc::ptr_eq(&a.cast, &b.cast)
        && a.figures.iter().map(|figure| figure.crown()).eq(b.figures.iter().map(|figure| figure.crown()))
        && a.ground_marks == b.ground_marks
}
