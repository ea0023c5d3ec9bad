//! Builds pipelines for the renderer's passes.
//!
//! A scene pipeline is built for every kind of [`ColorTarget`], so that changing preset compiles nothing. A
//! browser would take seconds over them all, so there each waits until it is first used.

use std::cell::RefCell;
use std::sync::LazyLock;

use super::Gpu;
use super::shader::{ShaderFile, assemble};
use crate::ColorTarget;

pub const HDR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const SHADOW_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;

/// Not so on WebGL 2 without its extension.
pub fn can_draw_hdr(gpu: &Gpu) -> bool {
    let usages = gpu.adapter.get_texture_format_features(HDR_FORMAT).allowed_usages;
    usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// Writes depth. The fragment shader ends in `opaque(color, world)`.
    Opaque,
    /// Tested against depth without writing it. The fragment shader ends in `translucent(color, cover)`.
    Over,
    /// Opaque, but for the ground: it is drawn first and hides nothing, so it leaves depth alone.
    Ground,
    /// As `Over`, for what lies on the ground.
    OverGround,
    /// Multiplies the ground. The fragment shader ends in `darkening(factor)`.
    MultiplyGround,
}

/// The format and sample count of each [`ColorTarget`] on this device.
#[derive(Clone, Copy)]
pub struct TargetFormats {
    pub output: wgpu::TextureFormat,
    msaa_samples: u32,
}

impl TargetFormats {
    pub fn new(gpu: &Gpu, output: wgpu::TextureFormat) -> Self {
        let has_four_samples =
            |format| gpu.adapter.get_texture_format_features(format).flags.sample_count_supported(4);
        Self {
            output,
            msaa_samples: if [HDR_FORMAT, DEPTH_FORMAT].into_iter().all(has_four_samples) { 4 } else { 1 },
        }
    }

    pub fn of(self, color_target: ColorTarget) -> (wgpu::TextureFormat, u32) {
        match color_target {
            ColorTarget::Direct => (self.output, 1),
            ColorTarget::Multisampled | ColorTarget::MultisampledHdr => (HDR_FORMAT, self.msaa_samples),
        }
    }
}

#[derive(Clone, Copy)]
pub struct PipelineSpec<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub vertex: &'a str,
    /// Ignored by a shadow pipeline.
    pub fragment: &'a str,
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    /// Bind groups 1 and up. Group 0 is the frame's.
    pub groups: &'a [&'a wgpu::BindGroupLayout],
    /// Values for the shader's `override` constants.
    pub constants: &'a [(&'a str, f64)],
    pub blend: Blend,
    /// Front faces are counter-clockwise.
    pub cull: Option<wgpu::Face>,
}

impl<'a> PipelineSpec<'a> {
    /// Opaque, two-sided, with no buffers or groups of its own.
    pub fn new(module: &'a wgpu::ShaderModule, vertex: &'a str, fragment: &'a str) -> Self {
        let blend = Blend::Opaque;
        Self { module, vertex, fragment, buffers: &[], groups: &[], constants: &[], blend, cull: None }
    }
}

/// The layout of one buffer of `T`s, a `T` per vertex.
pub fn vertices_of<T>(attributes: &[wgpu::VertexAttribute]) -> Option<wgpu::VertexBufferLayout<'_>> {
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: Default::default(),
        attributes,
    })
}

pub type Pipeline = LazyLock<wgpu::RenderPipeline, Box<dyn FnOnce() -> wgpu::RenderPipeline + Send>>;

/// One pipeline for each [`ColorTarget`].
pub struct ScenePipeline(pub(super) [Pipeline; 2]);

/// Exists only while a renderer is being built.
pub struct Pipelines<'a> {
    pub gpu: &'a Gpu,
    frame_layout: &'a wgpu::BindGroupLayout,
    shadow_frame_layout: &'a wgpu::BindGroupLayout,
    pub formats: TargetFormats,
    /// Leaves each pipeline to be compiled when it is first used.
    pub on_demand: bool,
    sources: RefCell<Vec<String>>,
}

impl<'a> Pipelines<'a> {
    pub fn new(gpu: &'a Gpu, frame: &'a crate::frame::FrameLayouts, formats: TargetFormats) -> Self {
        Self {
            gpu,
            frame_layout: &frame.lit,
            shadow_frame_layout: &frame.shadow,
            formats,
            on_demand: false,
            sources: RefCell::default(),
        }
    }

    /// A module made of the shared bindings and lighting, then `files`.
    pub fn shader(&self, files: &[ShaderFile]) -> wgpu::ShaderModule {
        let source = assemble(files);
        let module = self.gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: files.last().map(|file| file.path),
            source: wgpu::ShaderSource::Wgsl(source.as_str().into()),
        });
        self.sources.borrow_mut().push(source);
        module
    }

    /// For the scene pass.
    pub fn scene(&self, spec: PipelineSpec<'_>) -> ScenePipeline {
        ScenePipeline(ColorTarget::DRAWN.map(|color_target| {
            let (format, count) = self.formats.of(color_target);
            let blend = blend_state(spec.blend);
            let target = wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL };
            let depth = scene_depth(spec.blend);
            let constants = &[spec.constants, &[color_target.constant()]].concat();
            let multisample = wgpu::MultisampleState { count, ..Default::default() };
            self.build(
                PipelineSpec { constants, ..spec },
                self.frame_layout,
                Some(target),
                Some(depth),
                multisample,
            )
        }))
    }

    /// For the geometry pass. The vertex shader ends in `geometry_point(now, before)`.
    pub fn geometry(&self, spec: PipelineSpec<'_>) -> Pipeline {
        let (target, depth) = (Some(HDR_FORMAT.into()), Some(scene_depth(spec.blend)));
        self.build(spec, self.frame_layout, target, depth, Default::default())
    }

    /// For the shadow pass: depth only. The vertex shader ends in `frame.shadow_from_world * world`.
    pub fn shadow(&self, spec: PipelineSpec<'_>) -> Pipeline {
        let bias = wgpu::DepthBiasState { constant: 2, slope_scale: 2.0, clamp: 0.0 };
        let depth = depth_state(SHADOW_FORMAT, true, bias);
        self.build(spec, self.shadow_frame_layout, None, Some(depth), Default::default())
    }

    /// For a pass with one colour target and no depth.
    pub fn screen(&self, spec: PipelineSpec<'_>, format: wgpu::TextureFormat) -> Pipeline {
        self.build(spec, self.frame_layout, Some(format.into()), None, Default::default())
    }

    fn build(
        &self,
        spec: PipelineSpec<'_>,
        frame_layout: &wgpu::BindGroupLayout,
        target: Option<wgpu::ColorTargetState>,
        depth_stencil: Option<wgpu::DepthStencilState>,
        multisample: wgpu::MultisampleState,
    ) -> Pipeline {
        let groups: Vec<_> =
            [frame_layout].into_iter().chain(spec.groups.iter().copied()).map(Some).collect();
        let layout = self.gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups,
            immediate_size: 0,
        });
        let (device, module, cull_mode) = (self.gpu.device.clone(), spec.module.clone(), spec.cull);
        let (vertex, fragment) = (spec.vertex.to_owned(), spec.fragment.to_owned());
        let constants: Vec<_> =
            spec.constants.iter().map(|&(name, value)| (name.to_owned(), value)).collect();
        let owned = |buffer: &wgpu::VertexBufferLayout| {
            (buffer.array_stride, buffer.step_mode, buffer.attributes.to_vec())
        };
        let buffers: Vec<_> = spec.buffers.iter().map(|buffer| buffer.as_ref().map(owned)).collect();
        let pipeline: Pipeline = LazyLock::new(Box::new(move || {
            let constants: Vec<_> = constants.iter().map(|(name, value)| (name.as_str(), *value)).collect();
            let buffers = buffers.iter().map(|buffer| {
                let &(array_stride, step_mode, ref attributes) = buffer.as_ref()?;
                Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
            });
            let options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
            let targets = [target];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(&vertex),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(&vertex),
                    compilation_options: options(),
                    buffers: &buffers.collect::<Vec<_>>(),
                },
                primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
                depth_stencil,
                multisample,
                fragment: targets[0].is_some().then(|| wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(&fragment),
                    compilation_options: options(),
                    targets: &targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        }));
        if !self.on_demand {
            LazyLock::force(&pipeline);
        }
        pipeline
    }

    /// The source of every module built.
    pub fn into_sources(self) -> Vec<String> {
        self.sources.into_inner()
    }
}

fn blend_state(blend: Blend) -> Option<wgpu::BlendState> {
    use wgpu::BlendFactor::{Dst, One, OneMinusSrcAlpha, Zero};
    let sum = |src_factor, dst_factor| wgpu::BlendComponent {
        src_factor,
        dst_factor,
        operation: wgpu::BlendOperation::Add,
    };
    let color = match blend {
        Blend::Opaque | Blend::Ground => return None,
        Blend::Over | Blend::OverGround => sum(One, OneMinusSrcAlpha),
        Blend::MultiplyGround => sum(Dst, Zero),
    };
    Some(wgpu::BlendState { color, alpha: sum(Zero, One) })
}

fn scene_depth(blend: Blend) -> wgpu::DepthStencilState {
    let mut depth = depth_state(DEPTH_FORMAT, blend == Blend::Opaque, Default::default());
    if !matches!(blend, Blend::Opaque | Blend::Over) {
        depth.depth_compare = Some(wgpu::CompareFunction::Always);
    }
    depth
}

fn depth_state(
    format: wgpu::TextureFormat,
    writes: bool,
    bias: wgpu::DepthBiasState,
) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(writes),
        depth_compare: Some(wgpu::CompareFunction::LessEqual),
        stencil: Default::default(),
        bias,
    }
}
