//! Footballers and the ball: baked meshes, skinned on the GPU, and drawn together at each level of detail.

mod avatar;
mod badges;
mod bodies;
mod creases;
mod derived;
mod hair;
mod mesh;
mod print;
mod rows;
mod shaders;
mod skeleton;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use avatar::AvatarLayer;
pub use avatar::{Avatar, AvatarError};
use badges::Badges;
use bodies::Bodies;
use glam::Vec3;
use image::RgbaImage;
use mesh::{Detail, Group};
use print::Prints;
use rows::{Row, Rows};
use shaders::{Instance, Shaders};
use touchline_model::BALL_RADIUS;
use touchline_scene::{Bone, Cast, Figure, NOMINAL_HEIGHT, Scene};

use crate::Gpu;
use crate::Quality;
use crate::frame::View;
use crate::gpu::pass::Pass;
use crate::gpu::pipeline::Pipelines;
use crate::gpu::upload::{self, StreamBuffer, TEXTURE};

/// The heights on screen, in pixels, from which a person gets each finer mesh.
const MIDDLE_FROM_PIXELS: f32 = 115.0;
const NEAR_FROM_PIXELS: f32 = 340.0;
/// Below the high preset.
const CHEAP_MIDDLE_FROM_PIXELS: f32 = 175.0;
const CHEAP_NEAR_FROM_PIXELS: f32 = 620.0;
const PORTRAIT_FROM_PIXELS: f32 = 1500.0;
/// From the pelvis to the furthest fingertip.
const BODY_RADIUS: f32 = 1.4;
const CLOSE_MAP_EDGE_METRES: f32 = 0.6;
const BODY: [Group; 2] = [Group::Cloth, Group::Head];

/// What can share a draw call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Body(Detail),
    Fading(Detail),
    Ball(Detail),
    /// A model of the [`AvatarLayer`].
    Avatar(usize),
}

struct Batch {
    kind: Kind,
    instances: Range<u32>,
}

pub struct FigureRenderer {
    shaders: Shaders,
    bodies: Bodies,
    locks: wgpu::Buffer,
    avatars: AvatarLayer,
    crests: Vec<(String, Arc<RgbaImage>)>,
    rows: Rows,
    creases: wgpu::TextureView,
    layout: wgpu::BindGroupLayout,
    printed: Option<Printed>,
    instances: StreamBuffer,
    seen: Vec<Batch>,
    /// Into the wide shadow map, and the close one.
    casting: [Vec<Batch>; 2],
}

/// What is printed on one Cast's kits, bound with the rows.
struct Printed {
    cast: Arc<Cast>,
    contents: (Prints, Badges),
    group: wgpu::BindGroup,
}

impl FigureRenderer {
    pub(crate) fn new(pipelines: &Pipelines<'_>) -> Self {
        let gpu = pipelines.gpu;
        let unfiltered = upload::texture_of(wgpu::TextureSampleType::Float { filterable: false });
        let layout = upload::layout(gpu, "figures", &[unfiltered, TEXTURE, TEXTURE, TEXTURE]);
        Self {
            shaders: Shaders::new(pipelines, &layout),
            bodies: Bodies::new(gpu),
            locks: upload::buffer(gpu, "locks", &hair::indices(), wgpu::BufferUsages::INDEX),
            avatars: AvatarLayer::default(),
            crests: Vec::new(),
            rows: Rows::new(gpu),
            creases: upload::flat(gpu, "creases", &creases::tile()),
            layout,
            printed: None,
            instances: StreamBuffer::new(gpu, wgpu::BufferUsages::VERTEX),
            seen: Vec::new(),
            casting: Default::default(),
        }
    }

    /// From now on, draws this model for everyone whose `avatar_uri` is `uri`.
    pub fn set_avatar(&mut self, uri: &str, avatar: Arc<Avatar>) {
        self.avatars.set(uri, avatar);
    }

    /// From now on, puts this on the shirts of a kit whose `crest_uri` is `uri`. Its alpha is premultiplied.
    /// True if it is new.
    pub fn set_crest(&mut self, uri: &str, crest: &Arc<RgbaImage>) -> bool {
        let is_new = !self.crests.iter().any(|(name, known)| name == uri && Arc::ptr_eq(known, crest));
        if is_new {
            self.crests.retain(|(name, _)| name != uri);
            self.crests.push((uri.to_owned(), crest.clone()));
            self.printed = None;
        }
        is_new
    }

    /// Takes a file of `assets/footballer`. Only a browser starts without the finer ones. False if it is none.
    pub fn add_mesh(&mut self, gpu: &Gpu, file: &[u8]) -> bool {
        self.bodies.add(gpu, file).is_some()
    }

    /// `earlier` is the scene when the shutter opened.
    pub(crate) fn prepare(&mut self, gpu: &Gpu, scene: &Scene, earlier: Option<&Scene>, view: &View) {
        self.bind_prints(gpu, &scene.cast);
        self.avatars.upload(gpu, &self.layout, &self.rows.view);
        self.rows.clear();
        let (mut seen, mut casting) = (Vec::new(), [Vec::new(), Vec::new()]);
        let centre = |figure: &Figure| figure.joint(Bone::Pelvis).pos;
        let is_seen = |figure: &Figure| view.sees(centre(figure), BODY_RADIUS);
        let wanted = |figure: &Figure| detail_at(view, centre(figure));
        // The two finest are never drawn together, which keeps the draw calls down.
        let finest =
            scene.figures.iter().filter(|figure| is_seen(figure)).map(wanted).fold(Detail::Near, Detail::max);
        for figure in &scene.figures {
            let is_seen = is_seen(figure);
            let casts = figure.opacity > 0.5 && (is_seen || view.sees_shadow_of(figure.pos, 2.4));
            if !is_seen && !casts {
                continue;
            }
            let detail = if is_seen { wanted(figure) } else { Detail::Far };
            let detail = self.bodies.best(if detail == Detail::Near { finest } else { detail });
            let model =
                scene.cast.look(figure.ix).avatar_uri.as_deref().and_then(|uri| self.avatars.find(uri));
            let posed = |figure: &Figure| match model {
                Some(model) => Row::posed(figure, &self.avatars.skeleton(model, figure)),
                None => Row::posed(figure, &derived::skeleton(figure, scene)),
            };
            let row = self.rows.push(posed(figure).dressed(figure, scene, detail));
            let before =
                earlier.and_then(|earlier| earlier.figures.iter().find(|before| before.ix == figure.ix));
            let instance = [row, before.map_or(row, |before| self.rows.push(posed(before)))];
            let or_avatar = |kind| (model.map_or(kind, Kind::Avatar), instance);
            let fading = Kind::Fading(self.bodies.best(Detail::Middle));
            seen.extend(
                is_seen.then(|| or_avatar(if figure.opacity < 1.0 { fading } else { Kind::Body(detail) })),
            );
            for (map, casters) in casting.iter_mut().enumerate() {
                let caster = Kind::Body(self.caster(view, map, finest));
                casters.extend(
                    (casts && view.shadow.holds(map, centre(figure), BODY_RADIUS)).then(|| or_avatar(caster)),
                );
            }
        }
        if let Some(ball) = &scene.ball {
            let radius = scene.ground.pitch().ball_radius;
            let mut push = |ball| self.rows.push(Row::of_ball(ball, radius / BALL_RADIUS));
            let row = push(ball);
            let instance = [row, earlier.and_then(|earlier| earlier.ball.as_ref()).map_or(row, push)];
            let detail = self.bodies.best(detail_at(view, ball.pos));
            seen.extend(view.sees(ball.pos, radius).then_some((Kind::Ball(detail), instance)));
            // Well inside the close map, the wide one is not read.
            let first_map = usize::from(view.shadow.holds(1, ball.pos, -CLOSE_MAP_EDGE_METRES));
            for (map, casters) in casting.iter_mut().enumerate().skip(first_map) {
                let caster = Kind::Ball(self.caster(view, map, finest));
                casters.extend(view.shadow.holds(map, ball.pos, radius).then_some((caster, instance)));
            }
        }
        self.rows.upload(gpu);
        let mut instances = Vec::new();
        self.seen = batches(seen, &mut instances);
        self.casting = casting.map(|casters| batches(casters, &mut instances));
        self.instances.write(gpu, &instances);
    }

    /// The mesh that is drawn into a shadow map.
    fn caster(&self, view: &View, map: usize, finest: Detail) -> Detail {
        self.bodies.best(match map {
            0 if view.pixels_per_metre(view.focus) * NOMINAL_HEIGHT < MIDDLE_FROM_PIXELS => Detail::Outline,
            0 => Detail::Far,
            _ if finest == Detail::Portrait => Detail::Near,
            _ => Detail::Middle,
        })
    }

    fn bind_prints(&mut self, gpu: &Gpu, cast: &Arc<Cast>) {
        if self.printed.as_ref().is_some_and(|printed| Arc::ptr_eq(&printed.cast, cast)) {
            return;
        }
        let contents = (Prints::of(cast), Badges::of(cast, &self.crests));
        let group = match self.printed.take() {
            Some(printed) if printed.contents == contents => printed.group,
            _ => {
                let [prints, badges] = [contents.0.image(), contents.1.image()]
                    .map(|image| upload::mipmapped(gpu, "prints", &image));
                upload::bind_textures(gpu, &self.layout, &[&self.rows.view, &prints, &badges, &self.creases])
            }
        };
        self.printed = Some(Printed { cast: cast.clone(), contents, group });
    }

    pub(crate) fn draw_shadows(&self, pass: &mut Pass<'_>, map: usize) {
        pass.set_pipeline(&self.shaders.shadow);
        self.casting[map].iter().for_each(|batch| self.draw_batch(pass, batch, BODY));
    }

    pub(crate) fn draw_geometry(&self, pass: &mut Pass<'_>) {
        // Those in the background share a draw call, at the finer of their meshes.
        let is_behind = |batch: &Batch| matches!(batch.kind, Kind::Body(Detail::Far | Detail::Middle));
        for batches in self.seen.chunk_by(|a, b| is_behind(a) && is_behind(b)) {
            let (first, last) = (&batches[0], &batches[batches.len() - 1]);
            let batch = &Batch { kind: last.kind, instances: first.instances.start..last.instances.end };
            pass.set_pipeline(&self.shaders.geometry);
            self.draw_batch(pass, batch, BODY);
            if let Kind::Body(detail @ (Detail::Near | Detail::Portrait)) = batch.kind {
                pass.set_pipeline(&self.shaders.locks_geometry);
                self.draw_locks(pass, batch, detail);
            }
        }
    }

    /// The finest first: they are nearest, and hide the most.
    pub(crate) fn draw(&self, pass: &mut Pass<'_>) {
        let shaders = &self.shaders;
        for batch in self.seen.iter().rev() {
            let mut draw = |pipeline, groups| {
                pass.set_scene_pipeline(pipeline);
                self.draw_batch(pass, batch, groups);
            };
            match batch.kind {
                Kind::Body(Detail::Outline | Detail::Far) => draw(&shaders.plain, BODY),
                Kind::Body(detail) => {
                    draw(&shaders.cloth, [Group::Cloth; 2]);
                    draw(&shaders.limbs, [Group::Limbs; 2]);
                    draw(&shaders.head, [Group::Head; 2]);
                    pass.set_scene_pipeline(&shaders.locks);
                    self.draw_locks(pass, batch, detail);
                }
                Kind::Fading(_) => draw(&shaders.fading, BODY),
                Kind::Ball(_) => draw(&shaders.ball, BODY),
                Kind::Avatar(_) => draw(&shaders.avatar, BODY),
            }
        }
    }

    /// `groups` are those of a body. A ball or an avatar is drawn whole.
    fn draw_batch(&self, pass: &mut Pass<'_>, batch: &Batch, groups: [Group; 2]) {
        let Some(printed) = &self.printed else { return };
        pass.set_vertex_buffer(0, self.instances.slice());
        let (detail, groups) = match batch.kind {
            Kind::Avatar(model) => return self.avatars.draw(pass, model, batch.instances.clone()),
            Kind::Body(detail) | Kind::Fading(detail) => (detail, groups),
            Kind::Ball(detail) => (detail, [Group::Ball; 2]),
        };
        pass.set_bind_group(1, &printed.group, &[]);
        self.bodies.draw(pass, detail, groups, batch.instances.clone());
    }

    fn draw_locks(&self, pass: &mut Pass<'_>, batch: &Batch, detail: Detail) {
        pass.set_index_buffer(self.locks.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..hair::index_count(detail), 0, batch.instances.clone());
    }
}

fn detail_at(view: &View, point: Vec3) -> Detail {
    match view.pixels_per_metre(point) * NOMINAL_HEIGHT {
        ..MIDDLE_FROM_PIXELS => Detail::Far,
        ..CHEAP_MIDDLE_FROM_PIXELS if view.quality < Quality::High => Detail::Far,
        ..CHEAP_NEAR_FROM_PIXELS if view.quality < Quality::High => Detail::Middle,
        ..NEAR_FROM_PIXELS => Detail::Middle,
        ..PORTRAIT_FROM_PIXELS => Detail::Near,
        _ => Detail::Portrait,
    }
}

/// Groups rows by kind, and appends them to `instances`.
fn batches(mut rows: Vec<(Kind, Instance)>, instances: &mut Vec<Instance>) -> Vec<Batch> {
    rows.sort_unstable();
    let batch = |same: &[(Kind, Instance)]| {
        let start = instances.len() as u32;
        instances.extend(same.iter().map(|(_, instance)| instance));
        Batch { kind: same[0].0, instances: start..instances.len() as u32 }
    };
    rows.chunk_by(|a, b| a.0 == b.0).map(batch).collect()
}
