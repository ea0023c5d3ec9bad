//! Puts the passes in order.

use glam::{Quat, UVec2, Vec2, Vec3};
use touchline_model::PersonIx;
use touchline_scene::{Ball, Camera, Figure, MarkVertex, Scene};

use crate::figure::FigureRenderer;
use crate::frame::{FrameBindings, View};
use crate::gpu::pass::{Attachments, Pass};
use crate::gpu::pipeline::{Pipelines, TargetFormats, can_draw_hdr};
use crate::gpu::upload;
use crate::light::Sky;
use crate::pitch::{Decals, Turf};
use crate::post::{Post, Recording, Sample};
use crate::stadium::Stadium;
use crate::{Bloom, Gpu, Quality, Settings};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameStats {
    pub draw_calls: u32,
    /// The size at which the 3D picture was drawn.
    pub scene_size: UVec2,
}

/// The parts of a frame, in the order that they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Culling, and filling buffers.
    Prepare,
    Shadows,
    Scene,
    /// With the depth and movement that it and the lens need.
    Occlusion,
    Bloom,
    /// With the lens.
    Present,
}

impl Step {
    pub const ALL: [Self; 6] =
        [Self::Prepare, Self::Shadows, Self::Scene, Self::Occlusion, Self::Bloom, Self::Present];

    pub fn name(self) -> &'static str {
        ["prepare", "shadows", "scene", "occlusion", "bloom", "present"][self as usize]
    }
}

pub struct Renderer {
    /// May be changed between any two frames.
    pub settings: Settings,
    pub figures: FigureRenderer,
    frame: FrameBindings,
    turf: Turf,
    decals: Decals,
    stadium: Stadium,
    sky: Sky,
    post: Post,
    earlier: Option<Scene>,
    output_format: wgpu::TextureFormat,
    on_demand: bool,
    shader_sources: Vec<String>,
}

impl Renderer {
    /// Builds every pipeline of every preset. `output_format` must not be an sRGB format.
    pub fn new(gpu: &Gpu, output_format: wgpu::TextureFormat, settings: Settings) -> Self {
        Self::build(gpu, output_format, settings, false)
    }

    /// Builds each pipeline when it is first used, which [`warm_up`](Self::warm_up) does for one preset.
    pub fn on_demand(gpu: &Gpu, output_format: wgpu::TextureFormat, settings: Settings) -> Self {
        Self::build(gpu, output_format, settings, true)
    }

    fn build(gpu: &Gpu, output_format: wgpu::TextureFormat, settings: Settings, on_demand: bool) -> Self {
        let frame = FrameBindings::new(gpu, 1);
        let mut pipelines = Pipelines::new(gpu, &frame.layouts, TargetFormats::new(gpu, output_format));
        pipelines.on_demand = on_demand;
        Self {
            settings,
            figures: FigureRenderer::new(&pipelines),
            turf: Turf::new(&pipelines),
            decals: Decals::new(&pipelines),
            stadium: Stadium::new(&pipelines),
            sky: Sky::new(&pipelines),
            post: Post::new(&pipelines),
            earlier: None,
            shader_sources: pipelines.into_sources(),
            frame,
            output_format,
            on_demand,
        }
    }

    /// From now on, the boards show this.
    pub fn set_signage(&mut self, signage: crate::Signage) {
        self.stadium.set_signage(signage);
    }

    /// The WGSL of every shader module, as it was assembled.
    pub fn shader_sources(&self) -> &[String] {
        &self.shader_sources
    }

    /// Records the drawing of `scene` over all of `output`, which is `size` pixels.
    /// Submit the encoder before the next call.
    pub fn render(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        output: &wgpu::TextureView,
        size: impl Into<UVec2>,
    ) -> FrameStats {
        self.render_in_steps(gpu, encoder, scene, output, size.into(), &mut |_, _| {})
    }

    /// As [`Renderer::render`], calling `after` when each step is recorded. A profiler submits there.
    pub fn render_in_steps(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        output: &wgpu::TextureView,
        size: UVec2,
        after: &mut dyn FnMut(Step, &mut wgpu::CommandEncoder),
    ) -> FrameStats {
        self.record(gpu, encoder, scene, (output, size), None, after)
    }

    /// Blurs the players and the ball of the next picture along their way from `earlier`: its scene when the
    /// shutter opened.
    pub fn set_earlier(&mut self, earlier: Option<Scene>) {
        self.earlier = earlier;
    }

    /// As [`Renderer::render`], but `output` gets the mean of this picture and those since `index` was last 0.
    /// Each is seen through another part of its pixels, and lit from another part of the sun.
    pub fn render_sample(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        output: &wgpu::TextureView,
        size: UVec2,
        index: u32,
    ) -> FrameStats {
        let sample = can_draw_hdr(gpu).then_some(Sample(index));
        self.record(gpu, encoder, scene, (output, size), sample, &mut |_, _| {})
    }

    fn record(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        (output, size): (&wgpu::TextureView, UVec2),
        sample: Option<Sample>,
        after: &mut dyn FnMut(Step, &mut wgpu::CommandEncoder),
    ) -> FrameStats {
        let size = size.max(UVec2::ONE);
        let view = self.prepare(gpu, scene, size, sample.unwrap_or_default());
        after(Step::Prepare, encoder);
        let draw_calls = self.record_shadows(encoder, &view);
        after(Step::Shadows, encoder);

        let (frame, layout) = (&self.frame.lit, self.post.layout.clone());
        let recording = &mut Recording { gpu, encoder, view: &view, frame, layout, draw_calls };
        let picture = sample.map_or_else(|| output.clone(), |_| self.post.samples.picture(gpu, size));
        let targets = self.post.scene_targets(recording, &picture, size);
        recording.draw_calls += self.record_scene(recording.encoder, targets.attachments());
        after(Step::Scene, recording.encoder);

        let post = &mut self.post;
        let geometry = post.geometry.record(recording, |pass| {
            self.figures.draw_geometry(pass);
            self.stadium.draw_geometry(pass);
        });
        let occlusion = geometry.as_ref().and_then(|geometry| post.occlusion.record(recording, geometry));
        after(Step::Occlusion, recording.encoder);
        let lit = targets.scene.as_ref();
        let effects =
            lit.zip(occlusion).map(|(lit, occlusion)| post.bloom.record(recording, lit, &occlusion));
        after(Step::Bloom, recording.encoder);

        if let Some(lit) = lit {
            let geometry = geometry.filter(|_| view.is_blurred);
            let blurred = geometry.as_ref().map(|geometry| post.lens.record(recording, lit, geometry));
            let inputs: Vec<_> = [lit].into_iter().chain(&effects).chain(&blurred).chain(&geometry).collect();
            post.present.record(recording, &inputs, &picture, view.size != size);
        }
        if sample.is_some() {
            post.samples.record(recording, output, size);
        }
        after(Step::Present, recording.encoder);
        FrameStats { draw_calls: recording.draw_calls, scene_size: view.size }
    }

    fn prepare(&mut self, gpu: &Gpu, scene: &Scene, output_size: UVec2, sample: Sample) -> View {
        let (settings, mut preset) = (&self.settings, self.settings.preset());
        preset.shadow_map_size = preset.shadow_map_size.min(gpu.max_texture_side());
        let earlier = self.earlier.take().filter(|_| preset.motion_blur);
        let view = View::new(scene, earlier.as_ref(), settings, preset, output_size, sample);
        self.frame.prepare(gpu, scene, settings, &view);
        self.figures.prepare(gpu, scene, earlier.as_ref(), &view);
        self.turf.prepare(gpu, scene, &settings.theme, &view);
        self.stadium.prepare(gpu, scene, &settings.theme, &view);
        self.decals.prepare(gpu, scene, &settings.theme, &view, self.stadium.shadow_casters());
        view
    }

    fn record_shadows(&self, encoder: &mut wgpu::CommandEncoder, view: &View) -> u32 {
        let attachments = Attachments { depth: Some(&self.frame.shadow_map), ..Default::default() };
        let mut pass = Pass::begin(encoder, "shadows", attachments, &self.frame.shadows[0]);
        let height = view.preset.shadow_map_size as f32;
        let width = height / view.shadow.maps() as f32;
        for map in 0..view.shadow.maps() {
            pass.set_viewport(map as f32 * width, 0.0, width, height, 0.0, 1.0);
            pass.set_bind_group(0, &self.frame.shadows[map], &[]);
            self.figures.draw_shadows(&mut pass, map);
            let is_held = |&[start, end]: &[Vec3; 2]| {
                view.shadow.holds(map, start.midpoint(end), start.distance(end) / 2.0 + 0.2)
            };
            if self.stadium.shadow_casters().iter().any(is_held) {
                self.stadium.draw_shadows(&mut pass);
            }
        }
        pass.end()
    }

    fn record_scene(&self, encoder: &mut wgpu::CommandEncoder, attachments: Attachments<'_>) -> u32 {
        let mut pass = Pass::begin(encoder, "scene", attachments, &self.frame.lit);
        self.turf.draw(&mut pass);
        self.decals.draw(&mut pass);
        self.figures.draw(&mut pass);
        self.stadium.draw_opaque(&mut pass);
        self.sky.draw(&mut pass);
        self.stadium.draw_translucent(&mut pass);
        if self.settings.preset().bloom == Bloom::Minimal {
            self.stadium.draw_halos(&mut pass);
        }
        pass.end()
    }

    /// Draws `scene` once with every pipeline, off screen, because drivers finish compiling one only when
    /// it is first used. Call it before playback starts.
    pub fn warm_up(&mut self, gpu: &Gpu, scene: &Scene) {
        let size = UVec2::new(128, 72);
        let output = upload::target(gpu, "warm-up", size, self.output_format, 1);
        let scenes = sampler_scenes(scene);
        let chosen = self.settings.clone();
        // A software driver takes seconds over each preset, and is too slow to leave the one it starts on.
        let is_wanted = |&(quality, fx): &(Quality, bool)| match self.on_demand {
            true => (quality, fx) == (chosen.quality, chosen.fx),
            false => quality == chosen.quality || !gpu.is_software(),
        };
        let presets = Quality::ALL.into_iter().flat_map(|quality| [(quality, true), (quality, false)]);
        for (quality, fx) in presets.filter(is_wanted).collect::<Vec<_>>() {
            self.settings = Settings { quality, fx, theme: chosen.theme.clone(), ..Settings::default() };
            for (scene, render_scale) in scenes.iter().flat_map(|scene| [(scene, 1.0), (scene, 0.5)]) {
                self.settings.render_scale = render_scale;
                let mut encoder = gpu.encoder();
                self.render(gpu, &mut encoder, scene, &output, size);
                gpu.queue.submit([encoder.finish()]);
            }
        }
        self.settings = chosen;
        // A browser cannot wait.
        if !self.on_demand
            && let Err(error) = gpu.wait()
        {
            tracing::warn!("{error}");
        }
    }
}

/// A wide shot and a close-up that between them show some of everything.
fn sampler_scenes(scene: &Scene) -> [Scene; 2] {
    let mark = |pos: Vec2| MarkVertex { pos: pos * 20.0, color: [255; 4] };
    let ground_marks = [Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(mark).to_vec();
    let figure = |opacity| Figure { opacity, ..Figure::at_rest(PersonIx(0), Vec2::ZERO, 0.0, 1.0) };
    let figures = if scene.cast.looks().is_empty() { Vec::new() } else { vec![figure(1.0), figure(0.5)] };
    let ball = Some(Ball { pos: Vec3::Z * 0.3, vel: Vec3::ZERO, rotation: Quat::IDENTITY });
    let position = Vec3::new(-scene.ground.size.x / 2.0 - 4.0, 0.0, 1.2);
    [1.4, 0.004].map(|fov_y| {
        let camera = Camera { position, target: Vec3::Z * 0.1, fov_y };
        let (figures, ground_marks) = (figures.clone(), ground_marks.clone());
        Scene { camera, previous_camera: camera, figures, ball, ground_marks, ..scene.clone() }
    })
}
