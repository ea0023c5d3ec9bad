//! The footballer's pieces, and how many triangles each gets. Skin that the kit hides is left out.

use glam::Vec3;
use touchline_model::BALL_RADIUS;

use crate::field::{Point, mound, ramp};
use crate::head::{self, MOUTH_HEIGHT};
use crate::kit::{self, SHORTS_HEM, SLEEVE_HEM, SOCK_TOP};
use crate::limbs::{self, in_arm, in_leg};
use crate::mesh::{Group, Material};
use crate::skeleton::EYE;

type Field = fn(Vec3) -> f32;

#[derive(Clone, Copy)]
pub struct Piece {
    pub group: Group,
    pub material: Material,
    pub shape: Field,
    /// Positive where the shape is cut away.
    pub cut: Field,
    /// Whether the cut can be seen, as the dark inside of a hem can.
    pub shows_cut: bool,
    /// Sculpted on the left, and mirrored.
    pub is_paired: bool,
    /// A box round it, and the size of its smallest feature.
    pub bounds: [Point; 2],
    pub cell: f32,
    /// Where triangles are best spent.
    pub importance: Field,
    /// At each level of detail.
    pub triangles: [usize; 5],
}

impl Piece {
    pub fn solid(&self, p: Vec3) -> f32 {
        (self.shape)(p).max((self.cut)(p))
    }
}

fn face_importance(p: Vec3) -> f32 {
    let half = p.with_y(p.y.abs());
    let eyes = mound(half, [EYE.x + 0.012, EYE.y, EYE.z], [0.02, 0.018, 0.011]);
    let lips = mound(half, [0.098, 0.0, MOUTH_HEIGHT], [0.018, 0.028, 0.012]);
    1.0 + 4.0 * ramp(0.04, 0.08, p.x) + 30.0 * eyes + 14.0 * lips
}

pub fn all() -> Vec<Piece> {
    let pair = Piece {
        group: Group::Limbs,
        material: Material::Leg,
        shape: |p| limbs::leg(in_leg(p)),
        cut: |p| (SOCK_TOP - 0.02 - in_leg(p).z).max(in_leg(p).z - SHORTS_HEM - 0.04),
        shows_cut: false,
        is_paired: true,
        bounds: [[-0.11, 0.005, 0.39], [0.13, 0.24, 0.73]],
        cell: 0.003,
        importance: |_| 1.0,
        triangles: [10, 36, 120, 560, 1500],
    };
    let cloth = Piece { group: Group::Cloth, shows_cut: true, is_paired: false, cell: 0.004, ..pair };
    let whole = Piece { cut: |_| -1.0, is_paired: false, ..pair };
    let teeth = Piece {
        group: Group::Head,
        material: Material::Teeth,
        bounds: [[0.06, -0.03, 1.59], [0.1, 0.03, 1.635]],
        cell: 0.001,
        triangles: [0, 0, 0, 40, 140],
        ..whole
    };
    let prop = Piece { bounds: [[-0.26, -0.98, 0.5], [0.07, -0.5, 1.05]], ..whole };
    vec![
        Piece {
            material: Material::Shirt,
            shape: kit::shirt,
            cut: kit::shirt_cut,
            bounds: [[-0.17, -0.39, 0.89], [0.16, 0.39, 1.59]],
            importance: |p| 1.0 + 3.0 * ramp(1.45, 1.5, p.z),
            triangles: [40, 170, 560, 3800, 9000],
            ..cloth
        },
        Piece {
            material: Material::Shorts,
            shape: kit::shorts,
            cut: kit::shorts_cut,
            bounds: [[-0.16, -0.24, 0.61], [0.14, 0.24, 1.02]],
            triangles: [24, 84, 320, 2000, 4600],
            ..cloth
        },
        Piece {
            material: Material::Socks,
            shape: |p| kit::sock(in_leg(p)),
            cut: |p| (0.055 - in_leg(p).z).max(in_leg(p).z - SOCK_TOP),
            is_paired: true,
            bounds: [[-0.1, 0.05, 0.03], [0.08, 0.24, 0.48]],
            cell: 0.003,
            triangles: [12, 40, 130, 520, 1300],
            ..cloth
        },
        pair,
        Piece {
            material: Material::Arm,
            shape: |p| limbs::arm(in_arm(p)),
            cut: |p| in_arm(p).z - SLEEVE_HEM - 0.035,
            bounds: [[-0.08, 0.21, 0.83], [0.1, 0.71, 1.39]],
            cell: 0.0022,
            importance: |p| 1.0 + 2.0 * mound(in_arm(p), [0.0, 0.0, 1.145], [1.0, 1.0, 0.05]),
            triangles: [16, 52, 240, 1400, 3800],
            ..pair
        },
        Piece {
            material: Material::Boot,
            shape: |p| kit::boot(in_leg(p)),
            cut: |p| kit::boot_cut(in_leg(p)),
            shows_cut: true,
            bounds: [[-0.08, 0.11, -0.02], [0.23, 0.25, 0.13]],
            cell: 0.002,
            triangles: [8, 24, 90, 460, 1500],
            ..pair
        },
        Piece {
            material: Material::Card,
            shape: |p| kit::card(in_arm(p)),
            triangles: [0, 0, 12, 24, 24],
            ..prop
        },
        Piece {
            material: Material::Flag,
            shape: |p| kit::flag(in_arm(p)),
            triangles: [0, 16, 50, 160, 300],
            ..prop
        },
        Piece {
            group: Group::Head,
            material: Material::Head,
            shape: head::head,
            cut: |p| (1.475 - 0.3 * p.x + 3.2 * p.y * p.y - p.z).min(1.58 - p.z),
            bounds: [[-0.11, -0.125, 1.44], [0.13, 0.125, 1.805]],
            cell: 0.0011,
            importance: face_importance,
            triangles: [28, 84, 420, 3600, 15000],
            ..whole
        },
        Piece {
            material: Material::Eye,
            shape: head::eye,
            cut: |p| EYE.x - 0.004 - p.x,
            is_paired: true,
            bounds: [[0.055, 0.015, 1.67], [0.09, 0.05, 1.705]],
            triangles: [0, 0, 12, 70, 300],
            ..teeth
        },
        Piece { shape: |p| head::teeth(p, MOUTH_HEIGHT + 0.0035), ..teeth },
        Piece { shape: |p| head::teeth(p, MOUTH_HEIGHT - 0.0078), ..teeth },
        Piece {
            group: Group::Ball,
            shape: |p| p.length() - BALL_RADIUS,
            bounds: [[-0.13; 3], [0.13; 3]],
            triangles: [32, 100, 400, 1600, 2400],
            ..whole
        },
    ]
}
