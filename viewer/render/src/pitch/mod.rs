//! The playing surface, and what lies flat on it.

mod decals;
mod markings;
mod tufts;
mod turf_maps;

pub use decals::Decals;
use touchline_model::Marking;
use touchline_scene::{Ground, Scene, Surface};

use crate::frame::View;
use crate::gpu::pass::Pass;
use crate::gpu::pipeline::{Blend, PipelineSpec, Pipelines, ScenePipeline, vertices_of};
use crate::gpu::shader::wgsl;
use crate::gpu::upload::{self, StreamBuffer, TEXTURE};
use crate::theme::Color;
use crate::{Gpu, Theme};

/// How far the turf runs beyond the lines: to just under the stands.
const TURF_MARGIN: f32 = 9.5;
/// How far it runs on a side where the camera is in the stand, which is then left out.
pub const LAWN_MARGIN: f32 = 40.0;
/// Without anisotropic filtering, mipmaps would wipe the grain from grass seen at a slant.
const SOFTWARE_MIP_BIAS: f64 = -1.4;

/// How a kind of surface looks in a theme.
#[derive(Clone, Copy, PartialEq)]
pub struct SurfaceLook {
    pub color: Color,
    pub stripes: f32,
    pub wear: f32,
    /// 1 for grass, 0 for a smooth surface.
    pub blades: f32,
}

impl SurfaceLook {
    pub fn of(surface: Surface, theme: &Theme) -> Self {
        let grass = &theme.grass;
        let bare = |rgb: u32, blades: f32| Self { color: Color::hex(rgb), stripes: 0.0, wear: 0.0, blades };
        let turf = Self { color: grass.color, stripes: grass.stripes.0, wear: grass.wear.0, blades: 1.0 };
        match surface {
            Surface::Grass => turf,
            Surface::Synthetic => {
                Self { color: grass.color.mix(Color::hex(0x2f7d46), 0.5), wear: 0.0, blades: 0.6, ..turf }
            }
            Surface::Court => bare(0x3c6494, 0.05),
            Surface::Clay => bare(0xb0603a, 0.3),
            Surface::Ice => bare(0xc2d4e0, 0.03),
        }
    }
}

pub struct Turf {
    plain: ScenePipeline,
    painted: ScenePipeline,
    markings: Vec<Marking>,
    strips: StreamBuffer,
    tufted: ScenePipeline,
    tufted_squares: StreamBuffer,
    layout: wgpu::BindGroupLayout,
    blades: wgpu::TextureView,
    /// The maps, and what they were baked for.
    maps: Option<(wgpu::BindGroup, (Ground, SurfaceLook))>,
}

impl Turf {
    pub fn new(pipelines: &Pipelines<'_>) -> Self {
        let gpu = pipelines.gpu;
        let module = pipelines.shader(&[
            wgsl!("pitch/common_markings.wgsl"),
            wgsl!("pitch/surface_turf.wgsl"),
            wgsl!("pitch/surface_tufts.wgsl"),
        ]);
        let layout = upload::layout(gpu, "turf", &[TEXTURE, TEXTURE]);
        let mip_bias = if gpu.is_software() { SOFTWARE_MIP_BIAS } else { 0.0 };
        let spec = PipelineSpec {
            groups: &[&layout],
            constants: &[
                ("MIP_BIAS", mip_bias),
                ("SMALLEST_METRE_SHARE", tufts::SMALLEST_METRE_SHARE.into()),
                ("TURF_MARGIN", TURF_MARGIN.into()),
                ("LAWN_MARGIN", LAWN_MARGIN.into()),
            ],
            blend: Blend::Ground,
            ..PipelineSpec::new(&module, "turf_vertex", "turf_fragment")
        };
        let strip = wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Float32x4];
        let square = wgpu::VertexBufferLayout {
            array_stride: size_of::<tufts::Square>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4],
        };
        Self {
            plain: pipelines.scene(spec),
            tufted: pipelines.scene(PipelineSpec {
                vertex: "tuft_vertex",
                fragment: "tuft_fragment",
                buffers: &[Some(square)],
                ..spec
            }),
            tufted_squares: StreamBuffer::new(gpu, wgpu::BufferUsages::VERTEX),
            painted: pipelines.scene(PipelineSpec {
                vertex: "strip_vertex",
                fragment: "painted_fragment",
                buffers: &[vertices_of::<markings::StripVertex>(&strip)],
                blend: Blend::OverGround,
                ..spec
            }),
            markings: Vec::new(),
            strips: StreamBuffer::new(gpu, wgpu::BufferUsages::VERTEX),
            blades: upload::mipmapped(gpu, "blades", &turf_maps::blades()),
            layout,
            maps: None,
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, scene: &Scene, theme: &Theme, view: &View) {
        let (pitch, look) = (scene.ground.pitch(), SurfaceLook::of(scene.ground.surface, theme));
        let wanted = (scene.ground, look);
        if self.maps.as_ref().is_none_or(|(_, baked)| *baked != wanted) {
            let colors = upload::flat(gpu, "turf colours", &turf_maps::colors(&pitch, look));
            self.maps = Some((upload::bind_textures(gpu, &self.layout, &[&colors, &self.blades]), wanted));
            self.markings = pitch.markings();
            self.strips.write(gpu, &markings::strips(&self.markings));
        }
        let has_tufts = view.preset.grass_blades && look.blades > 0.5;
        self.tufted_squares
            .write(gpu, &if has_tufts { tufts::squares(scene, view, &self.markings) } else { Vec::new() });
    }

    pub fn draw(&self, pass: &mut Pass<'_>) {
        let Some((maps, _)) = &self.maps else { return };
        pass.set_bind_group(1, maps, &[]);
        pass.set_scene_pipeline(&self.plain);
        pass.draw(0..18, 0..1);
        pass.set_scene_pipeline(&self.painted);
        pass.set_vertex_buffer(0, self.strips.slice());
        pass.draw(0..self.strips.len(), 0..1);
        if !self.tufted_squares.is_empty() {
            pass.set_scene_pipeline(&self.tufted);
            pass.set_vertex_buffer(0, self.tufted_squares.slice());
            pass.draw(0..tufts::BLADES_PER_SQUARE * 3, 0..self.tufted_squares.len());
        }
    }
}
