//! Between the lines and the stands: LED boards, dugouts and photographers.

use glam::{Vec2, Vec3, vec3};

use super::crowd::{Crowd, Role};
use super::model::{Finish, Model, box_hull, upright};
use super::plan::SIDES;
use super::{Design, signs};
use crate::theme::Color;

const BOARD_SETBACK: f32 = 4.5;
const BOARD_HEIGHT: f32 = 0.92;
const BOARD_METRES: f32 = 7.4;
/// The near side's boards leave this much open either side of the halfway line, for the dugouts.
const DUGOUT_GAP: f32 = 15.0;
const CASING: Color = Color::hex(0x23262b);
const SMOKED_GLASS: Color = Color::hex(0x3d4d52);
const BIBS: [u32; 4] = [0x3a3f4a, 0x7d3f78, 0x2b2d31, 0xa09a86];

pub fn add(model: &mut Model, crowd: &mut Crowd, design: &Design) {
    let half_size = design.ground.size / 2.0;
    let has_dugouts = half_size.x > DUGOUT_GAP;
    let reach = half_size + BOARD_SETBACK;
    let mut slot = 0;
    for outward in SIDES {
        let (start, end) = (reach * (outward + outward.perp()), reach * (outward - outward.perp()));
        let count = (start.distance(end) / BOARD_METRES).round();
        for step in 0..count as u32 {
            let [left, right] = [step, step + 1].map(|step| start.lerp(end, step as f32 / count));
            slot += 1;
            if !(has_dugouts && outward == Vec2::NEG_Y && left.midpoint(right).x.abs() < DUGOUT_GAP) {
                board(model, crowd, [left, right], outward, slot * 5 / 8 % signs::BRAND_ROWS);
            }
        }
    }
    if has_dugouts {
        for (side, x) in [(0, -8.0), (1, 8.0)] {
            dugout(model, crowd, vec3(x, -half_size.y - 6.6, 0.0), design.team_colors[side][0]);
        }
    }
}

fn board(model: &mut Model, crowd: &mut Crowd, [left, right]: [Vec2; 2], outward: Vec2, brand_row: u32) {
    let face = upright(left, right, 0.0, BOARD_HEIGHT);
    model.sign(face, brand_row, [0.0, 1.0], true);
    let behind = |metres: f32, height: f32| [left, right].map(|end| (end + outward * metres).extend(height));
    let ([top_left, top_right], [foot_left, foot_right]) = (behind(0.16, BOARD_HEIGHT), behind(0.5, 0.0));
    let casing = Finish::plain(CASING).pitchside();
    model.quad([face[2], face[3], top_left, top_right], casing);
    model.sign([foot_right, foot_left, top_right, top_left], signs::HOARDING_ROW, [0.0, 1.0], false);

    // Photographers gather behind the goal lines, and the far side has the odd ball boy.
    let density = if outward.x == 0.0 { 0.14 * outward.y } else { 0.55 };
    for place in 0..8 {
        if crowd.chance(density) {
            let spot = left.lerp(right, (place as f32 + crowd.random()) / 8.0)
                + outward * (1.0 + 0.6 * crowd.random());
            crowd.add_person(
                model,
                (spot.extend(0.0), -outward),
                Color::hex(BIBS[place % BIBS.len()]),
                0.9,
                if outward.x == 0.0 { Role::Seated } else { Role::Photographer },
            );
            if outward.x != 0.0 {
                let eye = spot.extend(1.08);
                let lens =
                    Finish::plain(if place % 3 == 0 { Color::hex(0xd9d6cc) } else { CASING }).pitchside();
                model.bar(eye - outward.extend(0.0) * 0.2, eye - outward.extend(0.0) * 0.6, 0.075, 5, lens);
            }
        }
    }
    let mut hull = face.to_vec();
    hull.extend(behind(1.8, 1.4).into_iter().chain(behind(1.8, 0.0)));
    model.close_block(hull, true);
}

/// A curved shelter whose open front has its middle at `front`.
fn dugout(model: &mut Model, crowd: &mut Crowd, front: Vec3, team_color: Color) {
    const HALF_LENGTH: f32 = 4.2;
    const SHELL: [(f32, f32); 5] = [(-1.7, 0.0), (-1.7, 1.2), (-1.45, 1.75), (-0.9, 2.05), (0.0, 2.1)];
    let at = |x: f32, (y, z): (f32, f32)| front + vec3(x, y, z);
    let across =
        |from, to| [at(-HALF_LENGTH, from), at(HALF_LENGTH, from), at(-HALF_LENGTH, to), at(HALF_LENGTH, to)];
    let glazing =
        Finish::plain(Color::hex(0x7c848a)).cells(SMOKED_GLASS, [7.0, 1.0], [0.95, 1.0]).pitchside();
    for pair in SHELL.windows(2) {
        model.quad(across(pair[0], pair[1]), glazing.shaded(0.5 + pair[0].1 * 0.24, 0.5 + pair[1].1 * 0.23));
        for x in [-HALF_LENGTH, HALF_LENGTH] {
            let corners = [(0.0, pair[0].1), pair[0], (0.0, pair[1].1), pair[1]].map(|point| at(x, point));
            model.quad(corners, Finish::plain(SMOKED_GLASS).pitchside());
        }
    }
    let seats = Finish::plain(CASING).cells(team_color, [12.0, 1.0], [0.8, 0.9]).pitchside();
    model.quad(across((-1.2, 0.3), (-1.5, 1.25)), seats.shaded(0.3, 0.5));
    model.quad(across((0.0, 0.02), (-1.7, 0.02)), Finish::plain(CASING));
    for seat in 0..11 {
        if crowd.chance(0.8) {
            let top = if seat < 4 { CASING } else { team_color };
            crowd.add_person(
                model,
                (at(seat as f32 * 0.7 - 3.5, (-0.7, 0.0)), Vec2::Y),
                top,
                0.65,
                Role::Seated,
            );
        }
    }
    crowd.add_person(
        model,
        (at(HALF_LENGTH + 0.8, (0.3, 0.0)), Vec2::Y),
        Color::hex(0x1e2430),
        1.0,
        Role::Steward,
    );
    model.close_block(box_hull(at(-HALF_LENGTH, SHELL[0]), at(HALF_LENGTH + 1.2, (0.5, 2.1))), true);
}
