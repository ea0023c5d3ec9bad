//! The bowl's plan: a rounded rectangle round the pitch, cut into sections.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};

/// The way out through each side of the pitch, clockwise from the far one.
pub const SIDES: [Vec2; 4] = [Vec2::Y, Vec2::X, Vec2::NEG_Y, Vec2::NEG_X];
/// From the lines to the front wall.
pub const WALL_SETBACK: f32 = 9.0;
const CORNER_RADIUS: f32 = 12.0;
const SECTION_METRES: f32 = 12.5;
const SECTIONS_PER_CORNER: usize = 5;
/// A camera this far behind the front wall is on a gantry in the stand.
const GANTRY_DEPTH: f32 = 6.0;
pub const ROW_DEPTH: f32 = 0.8;
pub const SEAT_WIDTH: f32 = 0.5;
pub const AISLE_WIDTH: f32 = 1.1;

/// A rake of seats. Depths are metres behind the front wall.
#[derive(Clone, Copy)]
pub struct Tier {
    pub front: f32,
    pub floor: f32,
    pub rise_per_row: f32,
    pub rows: u32,
}

pub const LOWER: Tier = Tier { front: 0.5, floor: 1.0, rise_per_row: 0.35, rows: 22 };
pub const UPPER: Tier = Tier { front: 19.0, floor: 13.0, rise_per_row: 0.52, rows: 26 };
/// The roof's inner edge, as depth and height. light/common_lighting.wgsl casts its shadow.
pub const ROOF_LIP: Vec2 = Vec2::new(10.0, 33.0);
pub const ROOF_BACK: Vec2 = Vec2::new(41.0, 30.5);

impl Tier {
    /// The depth and height of a row's front edge.
    pub fn at(self, row: f32) -> Vec2 {
        Vec2::new(self.front + row * ROW_DEPTH, self.floor + row * self.rise_per_row)
    }

    pub fn top(self) -> Vec2 {
        self.at(self.rows as f32)
    }
}

/// A wedge of the bowl between two edges that run away from the pitch.
#[derive(Clone, Copy, Debug)]
pub struct Section {
    /// Each edge's foot on the front wall, and its direction. Seen from the pitch, the first is on the left.
    edges: [(Vec2, Vec2); 2],
    pub index: usize,
    /// Its place in a corner, if it is in one.
    pub corner_step: Option<usize>,
}

impl Section {
    /// The point `across` from 0 to 1, at a depth and height.
    pub fn point(&self, across: f32, profile: Vec2) -> Vec3 {
        let [left, right] = self.edges.map(|(foot, outward)| foot + outward * profile.x);
        left.lerp(right, across).extend(profile.y)
    }

    /// The way that its seats face.
    pub fn inward(&self) -> Vec2 {
        -(self.edges[0].1 + self.edges[1].1).normalize()
    }

    pub fn width(&self, depth: f32) -> f32 {
        self.point(0.0, Vec2::X * depth).distance(self.point(1.0, Vec2::X * depth))
    }

    /// The band between two points of the profile, over part of the section's width.
    pub fn band(&self, across: [f32; 2], from: Vec2, to: Vec2) -> [Vec3; 4] {
        [(0, from), (1, from), (0, to), (1, to)].map(|(side, profile)| self.point(across[side], profile))
    }

    /// Whether a camera is well inside this stand, or one in line with it. The stand is then left out, and
    /// grass shown in its place: otherwise the rows in front would fill the picture.
    pub fn contains_camera(&self, camera: Vec3) -> bool {
        let depth = (self.edges[0].0 - camera.truncate()).dot(self.inward());
        (GANTRY_DEPTH..ROOF_BACK.x + 5.0).contains(&depth) && camera.z < ROOF_LIP.y
    }

    /// Whether the front rows give way to a service tunnel.
    pub fn has_tunnel(&self) -> bool {
        self.corner_step == Some(SECTIONS_PER_CORNER / 2)
    }

    /// The share of the width, on the left, that is an aisle at this depth.
    pub fn aisle_share(&self, depth: f32) -> f32 {
        let is_narrow = depth < UPPER.front && self.corner_step.is_some_and(|step| step > 0);
        if is_narrow { 0.0 } else { AISLE_WIDTH / self.width(depth) }
    }
}

/// The sections round a pitch, clockwise from the far side's left end.
pub fn sections(half_size: Vec2) -> Vec<Section> {
    // Round a narrow pitch the corners tighten. A wall set further back would leave a gap where the turf ends.
    let radius = CORNER_RADIUS.min(half_size.min_element() + WALL_SETBACK - 2.0);
    let core = half_size + WALL_SETBACK - radius;
    let mut edges = Vec::new();
    for outward in SIDES {
        let along = -outward.perp();
        let (start, end) = (core * (outward - along), core * (outward + along));
        let count = (start.distance(end) / SECTION_METRES).round().max(1.0) as usize;
        edges.extend((0..count).map(|step| (start.lerp(end, step as f32 / count as f32), outward, None)));
        let turn = |step: usize| Vec2::from_angle(-FRAC_PI_2 * step as f32 / SECTIONS_PER_CORNER as f32);
        edges.extend((0..SECTIONS_PER_CORNER).map(|step| (end, turn(step).rotate(outward), Some(step))));
    }
    let edge = |index: usize| {
        let (centre, outward, _) = edges[index % edges.len()];
        (centre + outward * radius, outward)
    };
    let section =
        |index| Section { edges: [edge(index), edge(index + 1)], index, corner_step: edges[index].2 };
    (0..edges.len()).map(section).collect()
}
