//! Goal frames, nets and corner flags.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, vec3};
use touchline_model::{GoalFrame, Pitch};

use super::model::{Finish, Model, box_hull};
use crate::theme::Color;

/// The net is cut into quads this wide, so that it can bend.
const NET_QUAD_METRES: f32 = 0.4;
const FLAG_HEIGHT: f32 = 1.6;

/// Mirrors `Net` in surface_net.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct NetVertex {
    position: Vec3,
    /// Out of the goal. Its length is how free the net is to move: 0 where it is tied.
    give: Vec3,
    /// Metres along the cords.
    weave: Vec2,
}

#[derive(Default)]
pub struct Goals {
    /// Triangles.
    pub nets: Vec<NetVertex>,
    /// The ends of every bar that casts a shadow.
    pub bars: Vec<[Vec3; 2]>,
}

impl Goals {
    /// Adds the solid parts to `model`.
    pub fn build(model: &mut Model, pitch: &Pitch) -> Self {
        let mut goals = Self::default();
        for end in [-1.0, 1.0] {
            if let Some(frame) = pitch.goal {
                goals.goal(model, frame, pitch.goal_centre(end).x);
            }
            for side in [-1.0, 1.0].into_iter().filter(|_| pitch.is_football()) {
                goals.corner_flag(model, (pitch.size / 2.0 * Vec2::new(end, side)).extend(0.0));
            }
        }
        goals
    }

    fn bar(&mut self, model: &mut Model, start: Vec3, end: Vec3, radius: f32, color: u32) {
        model.bar(start, end, radius, 10, Finish::plain(Color::hex(color)).pitchside());
        self.bars.push([start, end]);
    }

    fn goal(&mut self, model: &mut Model, frame: GoalFrame, goal_line: f32) {
        let (end, radius) = (goal_line.signum(), frame.post_radius);
        let (post_y, bar_z) = (frame.half_width + radius, frame.height + radius);
        // Depths run from the middle of the posts, whose backs are on the goal line's outer edge.
        let at = |depth: f32, y: f32, z: f32| vec3(goal_line + end * (depth - radius), y, z);
        let net_depth = frame.net_depth + radius;
        let overhang = post_y + radius * 0.7;
        self.bar(model, at(0.0, -overhang, bar_z), at(0.0, overhang, bar_z), radius, 0xffffff);
        self.bar(model, at(net_depth, -post_y, 0.02), at(net_depth, post_y, 0.02), 0.025, 0xd8dcd8);
        for y in [-post_y, post_y] {
            self.bar(model, at(0.0, y, 0.0), at(0.0, y, bar_z + radius * 0.7), radius, 0xffffff);
            self.bar(model, at(0.0, y, 0.02), at(net_depth, y, 0.02), 0.025, 0xd8dcd8);
            let stanchion = |z: f32| at(net_depth + 0.7, y * 1.06, z);
            self.bar(model, stanchion(0.0), stanchion(bar_z + 0.25), 0.03, 0x39424c);
            self.bar(model, stanchion(bar_z + 0.2), at(net_depth, y, bar_z - 0.1), 0.008, 0xd8dcd8);
            self.net(at(0.0, y, 0.0), at(net_depth, y, 0.0), at(0.0, y, bar_z), Vec3::Y * y.signum(), 0.1);
        }
        let back = |y: f32, z: f32| at(net_depth, y, z);
        self.net(back(-post_y, 0.0), back(post_y, 0.0), back(-post_y, bar_z - 0.1), Vec3::X * end, 0.0);
        self.net(at(0.0, -post_y, bar_z), back(-post_y, bar_z - 0.1), at(0.0, post_y, bar_z), Vec3::Z, 0.0);
        model.close_block(
            box_hull(at(-0.1, -post_y - 0.3, 0.0), at(net_depth + 0.8, post_y + 0.3, bar_z + 0.3)),
            false,
        );
    }

    /// A panel from `origin` toward two of its corners. The far top corner hangs `droop` lower.
    fn net(&mut self, origin: Vec3, across: Vec3, up: Vec3, outward: Vec3, droop: f32) {
        let (across, up) = (across - origin, up - origin);
        let size = Vec2::new(across.length(), up.length());
        let quads = (size / NET_QUAD_METRES).ceil();
        let vertex = |x: u32, y: u32| {
            let share = Vec2::new(x as f32, y as f32) / quads;
            let slack = ((share * (1.0 - share) * 4.0).element_product()).max(0.0).sqrt();
            let sag = if outward.z > 0.0 { 0.16 } else { 0.06 };
            let flat = origin + across * share.x + up * share.y - Vec3::Z * droop * share.element_product();
            NetVertex { position: flat - outward * sag * slack, give: outward * slack, weave: share * size }
        };
        for (x, y) in (0..quads.y as u32).flat_map(|y| (0..quads.x as u32).map(move |x| (x, y))) {
            self.nets.extend(
                [(0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1)].map(|(dx, dy)| vertex(x + dx, y + dy)),
            );
        }
    }

    fn corner_flag(&mut self, model: &mut Model, foot: Vec3) {
        let top = foot + Vec3::Z * FLAG_HEIGHT;
        self.bar(model, foot, top, 0.022, 0xf4e23a);
        let (hoist, fly) = (top - Vec3::Z * 0.34, vec3(0.38, 0.14, -0.09));
        let cloth = Finish::plain(Color::hex(0xf4e23a)).cells(Color::hex(0xe8481c), [1.0, 1.0], [1.0, 0.34]);
        model.quad([hoist, hoist + fly, top, top + fly], cloth.pitchside().fluttering(0.35));
        model.close_block(box_hull(foot - 0.6, top + 0.6), false);
    }
}
