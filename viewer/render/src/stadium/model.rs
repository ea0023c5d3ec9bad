//! The stadium as quads, grouped into blocks that are shown or hidden whole.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::plan::Section;
use crate::theme::Color;

/// Mirrors `Built` in surface_built.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    pub uv: Vec2,
    /// The normal, and how far the vertex flutters, or [`ON_A_BAR`].
    pub normal: [i8; 4],
    /// The colour between cells, and how open to the light the vertex is.
    pub base: [u8; 4],
    /// The colour of cells, and how brightly they glow.
    pub cell: [u8; 4],
    /// The share of each repeat that a cell fills, across and up; then whether it is lit as the stands are.
    pub fill: [u8; 4],
}

/// Mirrors `Person` in surface_crowd.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PersonVertex {
    pub position: Vec3,
    /// The shirt, and how open to the light the seat is.
    pub shirt: [u8; 4],
    /// The card's corner with the `Role` above it, the way that he faces in 256ths of a turn, and two random bytes.
    pub traits: [u8; 4],
}

/// A flat colour with a grid of cells in another: seats, steps, windows, ribs or lamps.
#[derive(Clone, Copy)]
pub struct Finish {
    base: Color,
    cell: Color,
    repeats: Vec2,
    fill: Vec2,
    glow: f32,
    /// At the quad's first and last edge.
    openness: [f32; 2],
    is_in_stands: bool,
    flutter: f32,
}

impl Finish {
    pub const fn plain(color: Color) -> Self {
        Self {
            base: color,
            cell: color,
            repeats: Vec2::ONE,
            fill: Vec2::ZERO,
            glow: 0.0,
            openness: [1.0; 2],
            is_in_stands: true,
            flutter: 0.0,
        }
    }

    pub const fn cells(self, cell: Color, repeats: [f32; 2], fill: [f32; 2]) -> Self {
        Self { cell, repeats: Vec2::from_array(repeats), fill: Vec2::from_array(fill), ..self }
    }

    /// 1 is a floodlight.
    pub const fn glowing(self, glow: f32) -> Self {
        Self { glow, ..self }
    }

    pub const fn shaded(self, first: f32, last: f32) -> Self {
        Self { openness: [first, last], ..self }
    }

    /// Lit as brightly as the pitch.
    pub const fn pitchside(self) -> Self {
        Self { is_in_stands: false, ..self }
    }

    /// Cloth, held along its left edge.
    pub const fn fluttering(self, flutter: f32) -> Self {
        Self { flutter, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Solid,
    Signs,
    People,
    /// Glows round lamps, for presets with no full bloom.
    Halos,
}

pub struct Block {
    /// Points whose convex hull holds the block.
    pub hull: Vec<Vec3>,
    pub centre: Vec3,
    /// Whether it is taken away when it comes between the camera and the pitch.
    pub hides_if_blocking: bool,
    /// The section of the bowl that it is part of.
    pub section: Option<Section>,
    /// Its quads in each [`Layer`].
    pub quads: [Range<u32>; 4],
}

#[derive(Default)]
pub struct Model {
    pub solid: Vec<Vertex>,
    pub signs: Vec<Vertex>,
    pub people: Vec<PersonVertex>,
    pub halos: Vec<Vertex>,
    pub blocks: Vec<Block>,
    /// The section being built.
    pub section: Option<Section>,
}

/// The corners of a quad, in the order that every builder gives them: bottom left, bottom right, top left, top right.
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];

const ON_A_BAR: i8 = -127;

fn byte(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

fn facing(corners: [Vec3; 4]) -> Vec3 {
    (corners[3] - corners[0]).cross(corners[2] - corners[1]).normalize_or(Vec3::Z)
}

fn vertices(corners: [Vec3; 4], normals: [Vec3; 4], finish: Finish) -> [Vertex; 4] {
    std::array::from_fn(|index| Vertex {
        position: corners[index],
        uv: CORNERS[index] * finish.repeats,
        normal: normals[index]
            .extend(finish.flutter * CORNERS[index].x)
            .to_array()
            .map(|part| (part * 127.0) as i8),
        base: finish.base.with_alpha(byte(finish.openness[index / 2])),
        cell: finish.cell.with_alpha(byte(finish.glow)),
        fill: [finish.fill.x, finish.fill.y, f32::from(finish.is_in_stands), 0.0].map(byte),
    })
}

impl Model {
    pub fn quad(&mut self, corners: [Vec3; 4], finish: Finish) {
        self.solid.extend(vertices(corners, [facing(corners); 4], finish));
    }

    /// A round bar.
    pub fn bar(&mut self, start: Vec3, end: Vec3, radius: f32, sides: u32, finish: Finish) {
        let (x, y) = (end - start).normalize().any_orthonormal_pair();
        let around = |side: u32| {
            let turn = Vec2::from_angle(side as f32 / sides as f32 * std::f32::consts::TAU);
            x * turn.x + y * turn.y
        };
        for (a, b) in (0..sides).map(|side| (around(side), around(side + 1))) {
            let corners = [start + a * radius, start + b * radius, end + a * radius, end + b * radius];
            let mut quad = vertices(corners, [a, b, a, b], finish);
            quad.iter_mut().for_each(|vertex| vertex.normal[3] = ON_A_BAR);
            self.solid.extend(quad);
        }
    }

    /// Shows the part `span` of a row of the signs' texture. An LED sign glows, and changes brand in time.
    pub fn sign(&mut self, corners: [Vec3; 4], row: u32, span: [f32; 2], is_led: bool) {
        let finish = Finish::plain(Color::hex(0xffffff)).glowing(f32::from(is_led));
        let mut quad = vertices(corners, [facing(corners); 4], finish);
        for (vertex, corner) in quad.iter_mut().zip(CORNERS) {
            vertex.uv = Vec2::new(span[corner.x as usize], 1.0 - corner.y);
            vertex.fill[3] = row as u8;
        }
        self.signs.extend(quad);
        if is_led {
            self.halo(quad, 0.7);
        }
    }

    /// A row of floodlights.
    pub fn lamps(&mut self, corners: [Vec3; 4], finish: Finish) {
        let quad = vertices(corners, [facing(corners); 4], finish.glowing(1.0));
        self.solid.extend(quad);
        self.halo(quad, 2.2);
    }

    fn halo(&mut self, mut quad: [Vertex; 4], reach: f32) {
        for (vertex, corner) in quad.iter_mut().zip(CORNERS) {
            vertex.position.z += (corner.y * 2.0 - 1.0) * reach;
            vertex.uv = corner;
        }
        self.halos.extend(quad);
    }

    /// Makes a block of all that was added since the last one.
    pub fn close_block(&mut self, hull: Vec<Vec3>, hides_if_blocking: bool) {
        let ends = [self.solid.len(), self.signs.len(), self.people.len(), self.halos.len()]
            .map(|len| len as u32 / 4);
        let start = |layer: usize| self.blocks.last().map_or(0, |block| block.quads[layer].end);
        let quads = std::array::from_fn(|layer| start(layer)..ends[layer]);
        let centre = hull.iter().sum::<Vec3>() / hull.len() as f32;
        self.blocks.push(Block { hull, centre, hides_if_blocking, section: self.section, quads });
    }
}

/// An upright quad on the line from `left` to `right`, between two heights.
pub fn upright(left: Vec2, right: Vec2, bottom: f32, top: f32) -> [Vec3; 4] {
    [left.extend(bottom), right.extend(bottom), left.extend(top), right.extend(top)]
}

/// The corners of an axis-aligned box.
pub fn box_hull(a: Vec3, b: Vec3) -> Vec<Vec3> {
    (0..8)
        .map(|bits| Vec3::select(glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), a, b))
        .collect()
}
