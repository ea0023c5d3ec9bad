//! Keeps the stadium's picture while the match is still, so that working the controls does not redraw it, and
//! refines it over the first few frames.

use glam::UVec2;
use touchline_render::{FrameStats, Settings};
use touchline_scene::Scene;
use wgpu::util::TextureBlitter;

use crate::Compositor;

const SAMPLES: u32 = 16;
/// A software driver takes as long over each as over a frame of play.
const SOFTWARE_SAMPLES: u32 = 4;

pub struct HeldPicture {
    blitter: TextureBlitter,
    format: wgpu::TextureFormat,
    last: Option<(Scene, Settings, UVec2)>,
    /// The picture of `last`. It is made only once a scene repeats, so playing costs no extra copy.
    held: Option<wgpu::TextureView>,
    /// How many pictures `held` is the mean of.
    samples: u32,
    is_unfinished: bool,
}

impl HeldPicture {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        Self {
            blitter: TextureBlitter::new(device, format),
            format,
            last: None,
            held: None,
            samples: 0,
            is_unfinished: false,
        }
    }

    pub fn forget(&mut self) {
        self.held = None;
    }

    /// Whether the picture just drawn would be better for another frame.
    pub fn take_unfinished(&mut self) -> bool {
        std::mem::take(&mut self.is_unfinished)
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
        let wanted = still_samples(compositor);
        let Compositor { gpu, renderer, .. } = compositor;
        let is_repeat = self.last.as_ref().is_some_and(|(last, settings, last_size)| {
            *last_size == size && looks_the_same(last, scene) && *settings == renderer.settings
        });
        if !is_repeat {
            self.is_unfinished = wanted > 1;
            (self.last, self.held) = (Some((scene.clone(), renderer.settings.clone(), size)), None);
            return Some(renderer.render(gpu, encoder, scene, target, size));
        }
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
            self.samples = 0;
            texture.create_view(&Default::default())
        });
        let stats = (self.samples < wanted)
            .then(|| renderer.render_sample(gpu, encoder, scene, held, size, self.samples));
        self.samples = wanted.min(self.samples + 1);
        self.is_unfinished = self.samples < wanted;
        self.blitter.copy(&gpu.device, encoder, held, target);
        stats
    }
}

/// How many pictures a still one is the mean of.
pub fn still_samples(compositor: &Compositor) -> u32 {
    match compositor.renderer.settings.fx {
        true if compositor.gpu.is_software() => SOFTWARE_SAMPLES,
        true => SAMPLES,
        false => 1,
    }
}

fn looks_the_same(a: &Scene, b: &Scene) -> bool {
    (a.t, a.camera, a.previous_camera, a.direction, a.ball, a.mood)
        == (b.t, b.camera, b.previous_camera, b.direction, b.ball, b.mood)
        && std::sync::Arc::ptr_eq(&a.cast, &b.cast)
        && a.figures.iter().map(|figure| figure.crown()).eq(b.figures.iter().map(|figure| figure.crown()))
        && a.ground_marks == b.ground_marks
}
