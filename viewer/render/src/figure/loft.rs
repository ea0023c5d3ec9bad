//! Smooth tubes through rings, at several levels of detail.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{EulerRot, Quat, Vec2, Vec3};
use touchline_scene::Bone;

use super::rows::Material;

/// Mirrored by `BodyVertex` in body.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Two bones, the material, and a spare.
    pub indices: [u8; 4],
    /// The second bone's share of the vertex.
    pub weight: f32,
    /// How far inside the hairline it is, in metres.
    pub scalp: f32,
    /// 1 in the open, and less where the body shades itself.
    pub openness: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Only ever seen as a shadow.
    Outline,
    Far,
    Middle,
    Near,
}

impl Detail {
    pub const ALL: [Self; 4] = [Self::Outline, Self::Far, Self::Middle, Self::Near];
}

/// A cross-section: two half ellipses that share a width.
#[derive(Clone, Copy)]
pub struct Ring {
    pub centre: Vec3,
    /// To the front, to the back, and to each side.
    pub radii: Vec3,
    /// Roll and pitch from level.
    pub tilt: Vec2,
    /// The least detail that has this ring.
    pub from: Detail,
}

pub const fn ring(z: f32, x: f32, y: f32, [front, back, side]: [f32; 3], from: Detail) -> Ring {
    Ring { centre: Vec3::new(x, y, z), radii: Vec3::new(front, back, side), tilt: Vec2::ZERO, from }
}

impl Ring {
    pub const fn tilted(self, roll: f32, pitch: f32) -> Self {
        Self { tilt: Vec2::new(roll, pitch), ..self }
    }

    /// Catmull-Rom between the middle two.
    fn between(rings: [Self; 4], u: f32) -> Self {
        let curve = |of: fn(Self) -> Vec3| {
            let [a, b, c, d] = rings.map(of);
            let chord = rings[1].centre.distance(rings[2].centre);
            let span = |outer: usize, inner: usize| {
                chord / (chord + rings[outer].centre.distance(rings[inner].centre))
            };
            let (start, end) = ((c - a) * span(0, 1), (d - b) * span(3, 2));
            b.lerp(c, u * u * (3.0 - 2.0 * u)) + (start * (1.0 - u) - end * u) * u * (1.0 - u)
        };
        let tilt = rings[1].tilt.lerp(rings[2].tilt, u);
        Self {
            centre: curve(|ring| ring.centre),
            radii: curve(|ring| ring.radii).max(Vec3::ZERO),
            tilt,
            ..rings[1]
        }
    }

    fn point(&self, angle: f32, squareness: f32, swell: f32) -> Vec3 {
        let circle = Vec2::from_angle(angle);
        let around = circle * swell * (1.0 + squareness * (circle.x * circle.y).powi(2));
        let depth = if around.x > 0.0 { self.radii.x } else { self.radii.y };
        let turn = Quat::from_euler(EulerRot::XYZ, self.tilt.x, self.tilt.y, 0.0);
        self.centre + turn * Vec3::new(around.x * depth, around.y * self.radii.z, 0.0)
    }
}

/// Two bones, and the second one's share.
pub type Binding = (Bone, Bone, f32);

#[derive(Clone, Copy)]
pub struct Tube<'a> {
    /// From the bottom up.
    pub rings: &'a [Ring],
    pub material: Material,
    /// At each [`Detail`]. With none, the tube is left out.
    pub sides: [usize; 4],
    /// How many bands each gap between rings becomes up close.
    pub near_bands: usize,
    /// 0 for an ellipse; towards 1 for a rounded box.
    pub squareness: f32,
    /// Draws the sides together at the front, for a face.
    pub crowding: f32,
    pub bind: fn(Vec3) -> Binding,
    /// Moves a point of the surface, up close.
    pub sculpt: fn(Vec3) -> Vec3,
    /// Closes the bottom end, as under a hem.
    pub is_hemmed: bool,
}

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
}

impl Mesh {
    pub fn add(&mut self, tube: &Tube<'_>, detail: Detail) {
        let sides = tube.sides[detail as usize];
        if sides == 0 {
            return;
        }
        let rings = rings_at(tube, detail);
        // A polygon is thinner than the ellipse through its corners.
        let swell = 2.0 / (1.0 + (TAU / 2.0 / sides as f32).cos());
        let point = |ring: &Ring, side: usize| {
            let angle = TAU * side as f32 / sides as f32;
            if detail == Detail::Near {
                (tube.sculpt)(ring.point(angle - tube.crowding * angle.sin(), tube.squareness, swell))
            } else {
                ring.point(angle, tube.squareness, swell)
            }
        };
        self.add_grid(tube, rings.iter().flat_map(|ring| (0..sides).map(|side| point(ring, side))), sides);
        if tube.is_hemmed && detail >= Detail::Middle {
            let inside = rings[0].centre.lerp(rings[1].centre, 0.3);
            let points =
                std::iter::repeat_n(inside, sides).chain((0..sides).map(|side| point(&rings[0], side)));
            self.add_grid(tube, points, sides);
        }
    }

    /// Adds a left-hand tube and its mirror image.
    pub fn add_pair(&mut self, tube: &Tube<'_>, detail: Detail) {
        let (first_vertex, first_index) = (self.vertices.len(), self.indices.len());
        self.add(tube, detail);
        let count = (self.vertices.len() - first_vertex) as u16;
        for index in first_vertex..self.vertices.len() {
            let mut vertex = self.vertices[index];
            (vertex.position.y, vertex.normal.y) = (-vertex.position.y, -vertex.normal.y);
            vertex.indices[..2]
                .iter_mut()
                .for_each(|bone| *bone = Bone::ALL[usize::from(*bone)].mirrored() as u8);
            self.vertices.push(vertex);
        }
        let mirrored: Vec<u16> =
            self.indices[first_index..].iter().rev().map(|index| index + count).collect();
        self.indices.extend(mirrored);
    }

    fn add_grid(&mut self, tube: &Tube<'_>, points: impl Iterator<Item = Vec3>, sides: usize) {
        let first = self.vertices.len();
        self.vertices.extend(points.map(|position| {
            let (a, b, weight) = (tube.bind)(position);
            let indices = [a as u8, b as u8, tube.material as u8, 0];
            Vertex { position, normal: Vec3::ZERO, indices, weight, scalp: 0.0, openness: 1.0 }
        }));
        for corner in first..self.vertices.len() - sides {
            let next =
                if (corner - first + 1).is_multiple_of(sides) { corner + 1 - sides } else { corner + 1 };
            let quad = [corner, next, next + sides, corner + sides];
            let [a, b, c, d] = quad.map(|index| self.vertices[index].position);
            let normal = (c - a).cross(d - b).normalize_or_zero();
            quad.iter().for_each(|&index| self.vertices[index].normal += normal);
            for (is_open, triangle) in [(a != b, [0, 1, 2]), (c != d, [0, 2, 3])] {
                self.indices.extend(triangle.map(|corner| quad[corner] as u16).iter().filter(|_| is_open));
            }
        }
        for ring in self.vertices[first..].chunks_mut(sides) {
            let is_tip = ring[0].position == ring[sides / 2].position;
            let shared: Vec3 = ring.iter().map(|vertex| vertex.normal).sum();
            for vertex in ring {
                vertex.normal = if is_tip { shared } else { vertex.normal }.normalize_or(Vec3::Z);
            }
        }
    }
}

fn rings_at(tube: &Tube<'_>, detail: Detail) -> Vec<Ring> {
    let rings: Vec<Ring> = tube.rings.iter().filter(|ring| ring.from <= detail).copied().collect();
    let (bands, last) = (if detail == Detail::Near { tube.near_bands } else { 1 }, rings.len() - 1);
    let between = |step: usize| {
        let index = step / bands;
        let near = [index.max(1) - 1, index, index + 1, (index + 2).min(last)].map(|index| rings[index]);
        Ring::between(near, (step % bands) as f32 / bands as f32)
    };
    (0..last * bands).map(between).chain([rings[last]]).collect()
}

/// 0 at `from`, 1 at `to`, and flat beyond both.
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    let share = ((x - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A soft mound: 1 at `centre`, and about a third at `size` away.
pub fn mound(point: Vec3, centre: [f32; 3], size: [f32; 3]) -> f32 {
    (-((point - Vec3::from(centre)) / Vec3::from(size)).length_squared()).exp()
}
