//! From linear light to the output: bloom, ambient occlusion, lens blur, vignette and tone mapping.
//!
//! Only the last pass runs at full size. Bloom and occlusion are worked out on small targets and merged into
//! one texture, the veil, so that they cost the last pass a single look-up.

mod targets;

use glam::{UVec2, Vec2};
use targets::{Input, Targets};
use touchline_scene::Scene;

use crate::frame::View;
use crate::gpu::pass::{Attachments, Pass};
use crate::gpu::pipeline::{HDR_FORMAT, PipelineSpec, Pipelines};
use crate::gpu::shader::wgsl;
use crate::gpu::upload::{self, TEXTURE};
use crate::{AmbientOcclusion, Bloom, Gpu, Preset};

const OCCLUSION_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;
/// Blur smaller than this many pixels would not be seen.
const VISIBLE_BLUR_PIXELS: f32 = 0.75;

/// The last pass comes in variants, because a software driver pays for both sides of every branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finishing {
    Plain,
    PlainResized,
    Veiled,
    VeiledResized,
    MotionBlurred,
    Defocused,
}

impl Finishing {
    /// Each variant, with the values of `READ` and `VEILED` in post_present.wgsl.
    pub const ALL: [(Self, f64, f64); 6] = [
        (Self::Plain, 0.0, 0.0),
        (Self::PlainResized, 1.0, 0.0),
        (Self::Veiled, 0.0, 1.0),
        (Self::VeiledResized, 1.0, 1.0),
        (Self::MotionBlurred, 2.0, 1.0),
        (Self::Defocused, 3.0, 1.0),
    ];

    pub fn choose(scene: &Scene, view: &View, output_size: UVec2) -> Self {
        if defocus_pixels(scene, view) > VISIBLE_BLUR_PIXELS {
            return Self::Defocused;
        }
        if view.preset.motion_blur && camera_motion_pixels(scene, view) > VISIBLE_BLUR_PIXELS {
            return Self::MotionBlurred;
        }
        match (view.preset.bloom == Bloom::Off, view.size == output_size) {
            (true, true) => Self::Plain,
            (true, false) => Self::PlainResized,
            (false, true) => Self::Veiled,
            (false, false) => Self::VeiledResized,
        }
    }
}

/// The radius by which the lens blurs what is infinitely far: none in a wide shot, most in a close-up.
pub fn defocus_pixels(scene: &Scene, view: &View) -> f32 {
    let framed_metres = view.size.y as f32 / view.pixels_per_metre(scene.camera.target);
    let closeness = ((11.0 - framed_metres) / 8.0).clamp(0.0, 1.0);
    if view.preset.depth_of_field { view.size.y as f32 * 0.011 * closeness } else { 0.0 }
}

/// The most that the camera's movement shifts a few points spread through the picture.
fn camera_motion_pixels(scene: &Scene, view: &View) -> f32 {
    let (camera, size) = (scene.camera, view.size.as_vec2());
    let aspect = size.x / size.y;
    let foreground = camera.ground_under(Vec2::new(0.1, 0.9), aspect).map(|spot| spot.extend(0.0));
    let points = [camera.target, camera.position.lerp(camera.target, 4.0)].into_iter().chain(foreground);
    let shift =
        |point| Some((camera.project(point, aspect)? - scene.previous_camera.project(point, aspect)?) * size);
    points.filter_map(shift).map(Vec2::length).fold(0.0, f32::max)
}

pub struct Post {
    layout: wgpu::BindGroupLayout,
    bright: wgpu::RenderPipeline,
    spread: wgpu::RenderPipeline,
    /// Light and full.
    occlusion: [wgpu::RenderPipeline; 2],
    veil: wgpu::RenderPipeline,
    present: [wgpu::RenderPipeline; 6],
    targets: Option<Targets>,
}

/// What each pass records into.
pub struct Recording<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub frame: &'a wgpu::BindGroup,
}

impl Recording<'_> {
    fn pass(&mut self, pipeline: &wgpu::RenderPipeline, input: &Input, target: &wgpu::TextureView) -> u32 {
        let attachments = Attachments { color: Some(target), ..Default::default() };
        Pass::begin(self.encoder, "post", attachments, self.frame).fill(pipeline, input)
    }
}

impl Post {
    pub fn new(pipelines: &Pipelines<'_>, output_format: wgpu::TextureFormat) -> Self {
        let module = pipelines.shader(&[
            wgsl!("post/common_post.wgsl"),
            wgsl!("post/post_veil.wgsl"),
            wgsl!("post/post_present.wgsl"),
        ]);
        let layout = upload::layout(pipelines.gpu, "post", &[TEXTURE; 3]);
        let build = |fragment, constants: &[(&str, f64)], format| {
            let spec = PipelineSpec::new(&module, "screen_vertex", fragment);
            pipelines.screen(PipelineSpec { groups: &[&layout], constants, ..spec }, format)
        };
        let occlusion =
            |(pairs, radius)| build("occlusion", &[("PAIRS", pairs), ("RADIUS", radius)], OCCLUSION_FORMAT);
        let present =
            |(_, read, veiled)| build("present", &[("READ", read), ("VEILED", veiled)], output_format);
        Self {
            bright: build("bright", &[], HDR_FORMAT),
            spread: build("spread", &[], HDR_FORMAT),
            occlusion: [(2.0, 0.35), (5.0, 0.55)].map(occlusion),
            veil: build("veil", &[], HDR_FORMAT),
            present: Finishing::ALL.map(present),
            layout,
            targets: None,
        }
    }

    /// Fits the targets to the view.
    pub fn prepare(&mut self, gpu: &Gpu, view: &View, msaa_samples: u32) {
        let shape = targets::Shape {
            size: view.size,
            samples: if view.preset.msaa { msaa_samples } else { 1 },
            is_minimal: view.preset.bloom != Bloom::Full,
        };
        if self.targets.as_ref().is_none_or(|targets| targets.shape != shape) {
            self.targets = Some(Targets::new(gpu, &self.layout, shape));
        }
    }

    fn targets(&self) -> &Targets {
        self.targets.as_ref().expect("prepare comes before any pass")
    }

    /// Where the scene pass draws.
    pub fn scene_attachments(&self) -> Attachments<'_> {
        let Targets { scene, multisampled, depth, .. } = self.targets();
        let resolve = multisampled.as_ref().map(|_| scene);
        Attachments { color: Some(multisampled.as_ref().unwrap_or(scene)), resolve, depth: Some(depth) }
    }

    /// Each of these returns its number of draw calls.
    pub fn record_occlusion(&self, mut recording: Recording<'_>, preset: Preset) -> u32 {
        let pipeline = match preset.ambient_occlusion {
            AmbientOcclusion::Off => return 0,
            AmbientOcclusion::Light => &self.occlusion[0],
            AmbientOcclusion::Full => &self.occlusion[1],
        };
        recording.pass(pipeline, &self.targets().from_scene, &self.targets().occlusion)
    }

    pub fn record_bloom(&self, mut recording: Recording<'_>, preset: Preset) -> u32 {
        let targets = self.targets();
        if preset.bloom == Bloom::Off {
            return 0;
        }
        let mut draw_calls = recording.pass(&self.bright, &targets.from_scene, &targets.bright)
            + recording.pass(&self.spread, &targets.from_bright, &targets.narrow)
            + recording.pass(&self.spread, &targets.from_narrow, &targets.wide);
        if preset.bloom == Bloom::Full {
            draw_calls += recording.pass(&self.veil, &targets.from_parts, &targets.veil);
        }
        draw_calls
    }

    pub fn record_present(
        &self,
        mut recording: Recording<'_>,
        finishing: Finishing,
        output: &wgpu::TextureView,
    ) -> u32 {
        recording.pass(&self.present[finishing as usize], &self.targets().from_veiled_scene, output)
    }
}
