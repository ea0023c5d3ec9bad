//! Everything built round the pitch: goals, boards, stands and the crowd.
//!
//! It is generated once for a pitch size, theme and pair of kits. Each frame picks the blocks in view, and
//! lists their quads in one index buffer a layer, so the whole stadium takes six draw calls.

mod bowl;
mod crowd;
mod goals;
mod model;
mod pitchside;
mod plan;
mod poses;
mod sightline;
mod signage;
mod signs;
mod sprites;
#[cfg(test)]
mod tests;

use bytemuck::Pod;
use glam::{Vec2, Vec3};
use goals::{Goals, NetVertex};
use model::{Block, Layer, Model, PersonVertex, Vertex};
use sightline::Sightlines;
pub use signage::Signage;
use touchline_model::Side;
use touchline_scene::{Ground, Scene};
use wgpu::vertex_attr_array;

use crate::frame::View;
use crate::gpu::pass::Pass;
use crate::gpu::pipeline::{Blend, Pipeline, PipelineSpec, Pipelines, ScenePipeline, vertices_of};
use crate::gpu::shader::wgsl;
use crate::gpu::upload::{self, StreamBuffer, TEXTURE};
use crate::theme::{Brand, Color, Stands};
use crate::{Gpu, Theme};

/// All that the stadium's shape and paint depend on.
#[derive(Clone, PartialEq)]
struct Design {
    ground: Ground,
    stands: Stands,
    brands: Vec<Brand>,
    /// Each side's shirt colour, and a second one that stands out from it.
    team_colors: [[Color; 2]; 2],
}

impl Design {
    fn of(scene: &Scene, theme: &Theme) -> Self {
        let kits = [Side::Home, Side::Away].map(|side| scene.cast.team_kit(side));
        let team_colors = kits.map(|kit| [Color(kit.shirt.0), Color(kit.trim.0)]);
        Self {
            ground: scene.ground,
            stands: theme.stands.clone(),
            brands: theme.boards.brands.clone(),
            team_colors,
        }
    }

    /// The model, the goals, and how many of the first solid quads cast shadows.
    fn build(&self) -> (Model, Goals, u32) {
        let (mut model, mut crowd, half_size) =
            (Model::default(), crowd::Crowd::new(self), self.ground.size / 2.0);
        let goals = Goals::build(&mut model, &self.ground.pitch());
        let casters = model.solid.len() as u32 / 4;
        pitchside::add(&mut model, &mut crowd, self);
        for section in plan::sections(half_size) {
            bowl::add_section(&mut model, &mut crowd, self, &section);
        }
        bowl::add_precinct(&mut model, half_size);
        (model, goals, casters)
    }
}

struct Built {
    design: Design,
    blocks: Vec<Block>,
    bars: Vec<[Vec3; 2]>,
    /// Where each spectator stands.
    places: Vec<Vec2>,
    /// The signs' texture and the spectators' sprites.
    textures: wgpu::BindGroup,
    /// The blocks in the index buffers, farthest first.
    shown: Vec<usize>,
    /// Where the spectators were sorted from, to the metre.
    eye: Vec2,
}

struct Mesh {
    pipeline: ScenePipeline,
    vertices: StreamBuffer,
    indices: StreamBuffer,
}

pub struct Stadium {
    /// One for each [`Layer`].
    layers: [Mesh; 4],
    nets: Mesh,
    shadow_pipeline: Pipeline,
    geometry_pipeline: Pipeline,
    caster_indices: StreamBuffer,
    layout: wgpu::BindGroupLayout,
    sprites: wgpu::TextureView,
    built: Option<Built>,
    signage: Signage,
}

impl Stadium {
    pub fn new(pipelines: &Pipelines<'_>) -> Self {
        let gpu = pipelines.gpu;
        let module = pipelines.shader(&[
            wgsl!("post/geometry/common_geometry.wgsl"),
            wgsl!("stadium/common_stadium.wgsl"),
            wgsl!("stadium/surface_built.wgsl"),
            wgsl!("stadium/surface_crowd.wgsl"),
            wgsl!("stadium/surface_net.wgsl"),
        ]);
        let layout = upload::layout(gpu, "stadium", &[TEXTURE, TEXTURE]);
        let built = vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Snorm8x4, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Unorm8x4];
        let person = vertex_attr_array![0 => Float32x3, 1 => Unorm8x4, 2 => Uint8x4];
        let net = vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2];
        let mesh = |vertex, fragment, buffer, blend| Mesh {
            pipeline: pipelines.scene(PipelineSpec {
                buffers: &[buffer],
                groups: &[&layout],
                blend,
                ..PipelineSpec::new(&module, vertex, fragment)
            }),
            vertices: StreamBuffer::new(gpu, wgpu::BufferUsages::VERTEX),
            indices: StreamBuffer::new(gpu, wgpu::BufferUsages::INDEX),
        };
        let layers = [
            mesh("solid_vertex", "solid_fragment", vertices_of::<Vertex>(&built), Blend::Opaque),
            mesh("sign_vertex", "sign_fragment", vertices_of::<Vertex>(&built), Blend::Opaque),
            mesh("person_vertex", "person_fragment", vertices_of::<PersonVertex>(&person), Blend::Over),
            mesh("halo_vertex", "halo_fragment", vertices_of::<Vertex>(&built), Blend::Over),
        ];
        let nets = mesh("net_vertex", "net_fragment", vertices_of::<NetVertex>(&net), Blend::Over);
        let shadow_pipeline = pipelines.shadow(PipelineSpec {
            buffers: &[vertices_of::<Vertex>(&built)],
            ..PipelineSpec::new(&module, "solid_shadow_vertex", "")
        });
        let geometry_pipeline = pipelines.geometry(PipelineSpec {
            buffers: &[vertices_of::<Vertex>(&built[..1])],
            ..PipelineSpec::new(&module, "built_geometry", "geometry_fragment")
        });
        let caster_indices = StreamBuffer::new(gpu, wgpu::BufferUsages::INDEX);
        let sprites = upload::mipmapped(gpu, "spectators", &sprites::paint());
        Self {
            layers,
            nets,
            shadow_pipeline,
            geometry_pipeline,
            caster_indices,
            layout,
            sprites,
            built: None,
            signage: Signage::default(),
        }
    }

    pub fn set_signage(&mut self, signage: Signage) {
        (self.signage, self.built) = (signage, None);
    }

    pub fn prepare(&mut self, gpu: &Gpu, scene: &Scene, theme: &Theme, view: &View) {
        let design = Design::of(scene, theme);
        let mut built = self
            .built
            .take()
            .filter(|built| built.design == design)
            .unwrap_or_else(|| self.build(gpu, design));
        let shown = blocks_to_show(&built.blocks, scene, view);
        let eye = scene.camera.position.truncate().round();
        for layer in [Layer::Solid, Layer::Signs, Layer::People, Layer::Halos] {
            if shown == built.shown && (eye == built.eye || !matches!(layer, Layer::People)) {
                continue;
            }
            let quads = |&block: &usize| built.blocks[block].quads[layer as usize].clone();
            // What is blended goes farthest first. For the rest, nearest first saves shading.
            let indices = match layer {
                Layer::People => {
                    quad_indices(crowd::farthest_first(shown.iter().flat_map(quads), &built.places, eye))
                }
                Layer::Halos => quad_indices(shown.iter().flat_map(quads)),
                Layer::Solid | Layer::Signs => quad_indices(shown.iter().rev().flat_map(quads)),
            };
            self.layers[layer as usize].indices.write(gpu, &indices);
        }
        (built.shown, built.eye) = (shown, eye);
        self.built = Some(built);
    }

    fn build(&mut self, gpu: &Gpu, design: Design) -> Built {
        let (model, goals, casters) = design.build();
        self.layers[Layer::Solid as usize].fill(gpu, &model.solid);
        self.layers[Layer::Signs as usize].fill(gpu, &model.signs);
        self.layers[Layer::People as usize].fill(gpu, &model.people);
        self.layers[Layer::Halos as usize].fill(gpu, &model.halos);
        self.nets.fill(gpu, &goals.nets);
        self.nets.indices.write(gpu, &(0..goals.nets.len() as u32).collect::<Vec<_>>());
        self.caster_indices.write(gpu, &quad_indices(0..casters));
        let signs = upload::mipmapped(gpu, "signs", &signs::paint(&design, &self.signage));
        let textures = upload::bind_textures(gpu, &self.layout, &[&signs, &self.sprites]);
        let places = model.people.iter().step_by(4).map(|corner| corner.position.truncate()).collect();
        Built {
            design,
            blocks: model.blocks,
            bars: goals.bars,
            places,
            textures,
            shown: Vec::new(),
            eye: Vec2::ZERO,
        }
    }

    /// The ends of every bar that casts a shadow.
    pub fn shadow_casters(&self) -> &[[Vec3; 2]] {
        self.built.as_ref().map_or(&[], |built| &built.bars)
    }

    pub fn draw_shadows(&self, pass: &mut Pass<'_>) {
        pass.set_pipeline(&self.shadow_pipeline);
        draw_indexed(pass, &self.layers[Layer::Solid as usize].vertices, &self.caster_indices);
    }

    /// Spectators are left out, and so take the depth of their seats.
    pub fn draw_geometry(&self, pass: &mut Pass<'_>) {
        pass.set_pipeline(&self.geometry_pipeline);
        for mesh in [Layer::Signs, Layer::Solid].map(|layer| &self.layers[layer as usize]) {
            draw_indexed(pass, &mesh.vertices, &mesh.indices);
        }
    }

    pub fn draw_opaque(&self, pass: &mut Pass<'_>) {
        self.draw_meshes(pass, [&self.layers[Layer::Signs as usize], &self.layers[Layer::Solid as usize]]);
    }

    pub fn draw_translucent(&self, pass: &mut Pass<'_>) {
        self.draw_meshes(pass, [&self.layers[Layer::People as usize], &self.nets]);
    }

    pub fn draw_halos(&self, pass: &mut Pass<'_>) {
        self.draw_meshes(pass, [&self.layers[Layer::Halos as usize]]);
    }

    fn draw_meshes<const N: usize>(&self, pass: &mut Pass<'_>, meshes: [&Mesh; N]) {
        let Some(built) = &self.built else { return };
        pass.set_bind_group(1, &built.textures, &[]);
        for mesh in meshes {
            pass.set_scene_pipeline(&mesh.pipeline);
            draw_indexed(pass, &mesh.vertices, &mesh.indices);
        }
    }
}

impl Mesh {
    fn fill<T: Pod>(&mut self, gpu: &Gpu, vertices: &[T]) {
        self.vertices.write(gpu, vertices);
        self.indices.write::<u32>(gpu, &[]);
    }
}

fn draw_indexed(pass: &mut Pass<'_>, vertices: &StreamBuffer, indices: &StreamBuffer) {
    if !indices.is_empty() {
        pass.set_vertex_buffer(0, vertices.slice());
        pass.set_index_buffer(indices.slice(), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..indices.len(), 0, 0..1);
    }
}

fn quad_indices(quads: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut indices = Vec::new();
    quads.for_each(|quad| indices.extend([0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner)));
    indices
}

/// The blocks that are in view and hide no play, farthest first.
fn blocks_to_show(blocks: &[Block], scene: &Scene, view: &View) -> Vec<usize> {
    let camera = scene.camera.position;
    let sightlines = Sightlines::new(camera, scene.ground.size / 2.0);
    let is_shown = |block: &Block| {
        view.sees_hull(&block.hull)
            && !block.section.is_some_and(|section| section.contains_camera(camera))
            && !(block.hides_if_blocking && sightlines.may_be_blocked_by(&block.hull))
    };
    let mut shown: Vec<_> = (0..blocks.len()).filter(|&index| is_shown(&blocks[index])).collect();
    shown.sort_by_cached_key(|&index| {
        std::cmp::Reverse(blocks[index].centre.distance_squared(camera).to_bits())
    });
    shown
}
