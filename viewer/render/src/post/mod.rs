//! From the scene target to the output: bloom, ambient occlusion, lens blur, vignette and tone mapping.
//!
//! Only the last pass runs at full size. Bloom and occlusion are worked out on small targets and merged into
//! one effects texture, so that they cost the last pass a single look-up.

mod targets;

use glam::{UVec2, Vec2};
use targets::{Input, Targets};
use touchline_scene::Scene;

use crate::frame::View;
use crate::gpu::pass::{Attachments, Pass};
use crate::gpu::pipeline::{Pipeline, PipelineSpec, Pipelines, TargetFormats};
use crate::gpu::shader::wgsl;
use crate::gpu::upload::{self, TEXTURE};
use crate::{AmbientOcclusion, Bloom, ColorTarget, Gpu, Preset, Quality};

/// The small targets. They hold the square root of glow, for which 8 bits are enough.
const EFFECTS_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Blur smaller than this many pixels would not be seen.
const VISIBLE_BLUR_PIXELS: f32 = 0.75;

/// How the last pass reads the target: `READ` in post_present.wgsl.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Read {
    PixelForPixel,
    Resized,
    MotionBlurred,
    Defocused,
}

impl Read {
    pub const ALL: [Self; 4] = [Self::PixelForPixel, Self::Resized, Self::MotionBlurred, Self::Defocused];

    pub fn choose(scene: &Scene, view: &View, output_size: UVec2) -> Self {
        if defocus_pixels(scene, view) > VISIBLE_BLUR_PIXELS {
            Self::Defocused
        } else if view.preset.motion_blur && camera_motion_pixels(scene, view) > VISIBLE_BLUR_PIXELS {
            Self::MotionBlurred
        } else if view.size == output_size {
            Self::PixelForPixel
        } else {
            Self::Resized
        }
    }
}

/// The last pass comes in variants, because a software driver pays for both sides of every branch.
#[derive(Clone, Copy, PartialEq, Eq)]
struct PresentVariant {
    color_target: ColorTarget,
    read: Read,
    has_effects: bool,
}

impl PresentVariant {
    /// `None` when the scene pass has drawn straight to the output, or the preset never reads that way.
    fn of(preset: Preset, read: Read) -> Option<Self> {
        let is_needed = match read {
            Read::PixelForPixel => preset.canvas != ColorTarget::Direct,
            Read::Resized => true,
            Read::MotionBlurred => preset.motion_blur,
            Read::Defocused => preset.depth_of_field,
        };
        is_needed.then_some(Self {
            color_target: preset.canvas,
            read,
            has_effects: preset.bloom == Bloom::Full,
        })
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

/// The passes of one preset, with and without effects.
struct Passes {
    bright: Option<Pipeline>,
    occlusion: Option<Pipeline>,
    present: Vec<(PresentVariant, Pipeline)>,
}

pub struct Post {
    layout: wgpu::BindGroupLayout,
    formats: TargetFormats,
    /// For each [`Quality`].
    passes: [Passes; 3],
    spread: Pipeline,
    merge: Pipeline,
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
    pub fn new(pipelines: &Pipelines<'_>) -> Self {
        let module = pipelines.shader(&[
            wgsl!("post/common_post.wgsl"),
            wgsl!("post/post_effects.wgsl"),
            wgsl!("post/post_present.wgsl"),
        ]);
        let (layout, formats) = (upload::layout(pipelines.gpu, "post", &[TEXTURE; 3]), pipelines.formats);
        let build = |fragment, constants: &[(&str, f64)], format| {
            let spec = PipelineSpec::new(&module, "screen_vertex", fragment);
            pipelines.screen(PipelineSpec { groups: &[&layout], constants, ..spec }, format)
        };
        let passes = Quality::ALL.map(Quality::preset).map(|preset| {
            let color_target = preset.canvas.constant();
            let occlusion = |pairs, radius| {
                build("occlusion", &[color_target, ("PAIRS", pairs), ("RADIUS", radius)], EFFECTS_FORMAT)
            };
            let present = |variant: PresentVariant| {
                let (read, has_effects) = (variant.read as u8, variant.has_effects);
                (
                    variant,
                    build(
                        "present",
                        &[color_target, ("READ", read.into()), ("HAS_EFFECTS", has_effects.into())],
                        formats.output,
                    ),
                )
            };
            let variants =
                |read| [preset, preset.without_fx()].map(|preset| PresentVariant::of(preset, read));
            let mut variants_needed: Vec<_> = Read::ALL.into_iter().flat_map(variants).flatten().collect();
            variants_needed.dedup();
            Passes {
                bright: (preset.bloom == Bloom::Full)
                    .then(|| build("bright", &[color_target], EFFECTS_FORMAT)),
                occlusion: match preset.ambient_occlusion {
                    AmbientOcclusion::Off => None,
                    AmbientOcclusion::Light => Some(occlusion(2.0, 0.35)),
                    AmbientOcclusion::Full => Some(occlusion(5.0, 0.55)),
                },
                present: variants_needed.into_iter().map(present).collect(),
            }
        });
        let [spread, merge] = ["spread", "merge"].map(|fragment| build(fragment, &[], EFFECTS_FORMAT));
        Self { layout, formats, passes, spread, merge, targets: None }
    }

    /// Fits the targets to the view.
    pub fn prepare(&mut self, gpu: &Gpu, view: &View) {
        if self
            .targets
            .as_ref()
            .is_none_or(|targets| (targets.size, targets.preset) != (view.size, view.preset))
        {
            self.targets = Some(Targets::new(gpu, &self.layout, self.formats, view.size, view.preset));
        }
    }

    fn targets(&self) -> &Targets {
        self.targets.as_ref().expect("prepare comes before any pass")
    }

    /// Where the scene pass draws.
    pub fn scene_attachments<'a>(&'a self, read: Read, output: &'a wgpu::TextureView) -> Attachments<'a> {
        let Targets { scene, multisampled, depth, preset, .. } = self.targets();
        let finished = if PresentVariant::of(*preset, read).is_some() { scene } else { output };
        let resolve = multisampled.as_ref().map(|_| finished);
        Attachments {
            color: multisampled.as_ref().or(Some(finished)),
            resolve,
            depth: Some(depth),
            color_target: preset.canvas,
        }
    }

    /// Like the next two, returns its number of draw calls.
    pub fn record_occlusion(&self, mut recording: Recording<'_>, quality: Quality) -> u32 {
        let targets = self.targets();
        let is_on = targets.preset.ambient_occlusion != AmbientOcclusion::Off;
        let pipeline = self.passes[quality as usize].occlusion.as_ref().filter(|_| is_on);
        pipeline.map_or(0, |pipeline| recording.pass(pipeline, &targets.from_scene, &targets.occlusion))
    }

    pub fn record_bloom(&self, mut recording: Recording<'_>, quality: Quality) -> u32 {
        let targets = self.targets();
        let pipeline =
            self.passes[quality as usize].bright.as_ref().filter(|_| targets.preset.bloom == Bloom::Full);
        pipeline.map_or(0, |bright| {
            recording.pass(bright, &targets.from_scene, &targets.bright)
                + recording.pass(&self.spread, &targets.from_bright, &targets.narrow)
                + recording.pass(&self.spread, &targets.from_narrow, &targets.wide)
                + recording.pass(&self.merge, &targets.from_parts, &targets.effects)
        })
    }

    pub fn record_present(
        &self,
        mut recording: Recording<'_>,
        quality: Quality,
        read: Read,
        output: &wgpu::TextureView,
    ) -> u32 {
        let targets = self.targets();
        let wanted = PresentVariant::of(targets.preset, read);
        let found =
            self.passes[quality as usize].present.iter().find(|(variant, _)| Some(*variant) == wanted);
        found.map_or(0, |(_, pipeline)| recording.pass(pipeline, &targets.from_scene_and_effects, output))
    }
}
