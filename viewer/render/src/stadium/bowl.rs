//! The stands: two tiers, the boxes between them, the roof and its lamps.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::crowd::Crowd;
use super::model::{Finish, Model};
use super::plan::{LOWER, ROOF_BACK, ROOF_LIP, SEAT_WIDTH, SIDES, Section, Tier, UPPER};
use super::{Design, signs};
use crate::pitch::LAWN_MARGIN;
use crate::theme::Color;

const CONCRETE: Color = Color::hex(0xaca7a0);
const STEEL: Color = Color::hex(0xd5d9dd);
const DARK: Color = Color::hex(0x15171b);
const WALL_HEIGHT: f32 = 1.55;
const WHOLE: [f32; 2] = [0.0, 1.0];
/// The lower tier is cut into blocks here: most shots see only the first few rows.
const LOWER_CUTS: [u32; 5] = [0, 5, 10, 16, LOWER.rows];
const UPPER_CUTS: [u32; 3] = [0, 13, UPPER.rows];
/// The row above a corner's tunnel.
const TUNNEL_ROW: u32 = 10;
/// Above a spectator's raised arms.
const HEADROOM: f32 = 2.0;

pub fn add_section(model: &mut Model, crowd: &mut Crowd, design: &Design, section: &Section) {
    model.section = Some(*section);
    if section.has_tunnel() {
        tunnel(model, crowd, design, section);
    } else {
        front_wall(model, crowd, section);
    }
    for (tier, cuts) in [(LOWER, &LOWER_CUTS[..]), (UPPER, &UPPER_CUTS[..])] {
        for rows in cuts.windows(2).map(|cut| cut[0]..cut[1]) {
            if !(section.has_tunnel() && tier.front == LOWER.front && rows.start < TUNNEL_ROW) {
                terrace(model, crowd, design, section, tier, rows);
            }
        }
    }
    boxes(model, design, section);
    outer_wall(model, section);
    roof(model, section);
    model.section = None;
}

/// The hull of a block whose cross-section is the convex hull of `profile`.
fn hull(section: &Section, profile: &[Vec2]) -> Vec<Vec3> {
    profile.iter().flat_map(|&point| WHOLE.map(|across| section.point(across, point))).collect()
}

/// How much sky a seat sees past the roof.
pub fn openness(profile: Vec2) -> f32 {
    let under_boxes = if profile.y < UPPER.floor { ((profile.x - 13.0) / 16.0).max(0.0) } else { 0.0 };
    (1.0 - profile.x / 70.0 - under_boxes).max(0.25)
}

fn front_wall(model: &mut Model, crowd: &mut Crowd, section: &Section) {
    let (foot, top, back) = (Vec2::ZERO, Vec2::new(0.0, WALL_HEIGHT), Vec2::new(0.3, WALL_HEIGHT));
    let (gate, coping) = (section.aisle_share(0.0), Vec2::new(0.0, WALL_HEIGHT - 0.2));
    let span = [0.0, (section.width(0.0) / 11.0).min(1.0)];
    model.sign(section.band([gate, 1.0], foot, coping), signs::WALL_ROW, span, false);
    model.quad(section.band([gate, 1.0], coping, top), Finish::plain(STEEL));
    model.quad(section.band([gate, 1.0], top, back), Finish::plain(STEEL).shaded(0.8, 0.8));
    model.quad(section.band([gate, 1.0], back, LOWER.at(0.0)), Finish::plain(CONCRETE).shaded(0.4, 0.3));
    if gate > 0.0 {
        let steps = Finish::plain(CONCRETE.scaled(0.6)).cells(CONCRETE, [1.0, 4.0], [1.0, 0.6]);
        model.quad(section.band([0.0, gate], foot, LOWER.at(0.0)), steps.shaded(0.6, 0.8));
        for side in [0.0, gate] {
            let cheek =
                [foot, Vec2::X * 0.6, top, top + Vec2::X * 0.6].map(|point| section.point(side, point));
            model.quad(cheek, Finish::plain(CONCRETE).shaded(0.6, 0.9));
        }
        crowd.add_steward(model, section, section.point(gate / 2.0, Vec2::new(-0.7, 0.0)));
    }
    if section.corner_step.is_none() && crowd.chance(0.45) {
        let start = 0.15 + 0.5 * crowd.random();
        let across = [start, start + 2.2 / section.width(0.0)];
        let corners = section.band(across, Vec2::new(-0.06, 0.55), Vec2::new(-0.04, WALL_HEIGHT + 0.02));
        model.sign(
            corners,
            signs::BANNER_ROW,
            signs::banner_span(crowd.side_at(corners[0]), section.index),
            false,
        );
    }
    model.close_block(
        hull(section, &[Vec2::new(-1.0, 0.0), Vec2::new(-1.0, 1.9), Vec2::new(0.5, 1.9), Vec2::X]),
        true,
    );
}

fn terrace(
    model: &mut Model,
    crowd: &mut Crowd,
    design: &Design,
    section: &Section,
    tier: Tier,
    rows: Range<u32>,
) {
    let (from, to) = (tier.at(rows.start as f32), tier.at(rows.end as f32));
    let [front_aisle, back_aisle] = [from, to].map(|profile| section.aisle_share(profile.x));
    let edge = |across: [f32; 2]| [section.point(across[0], from), section.point(across[1], to)];
    let between = |left: [Vec3; 2], right: [Vec3; 2]| [left[0], right[0], left[1], right[1]];
    let (count, aisle_edge) = (rows.len() as f32, edge([front_aisle, back_aisle]));
    let light = |finish: Finish| finish.shaded(openness(from), openness(to));

    let seats_across = (section.width(from.x) * (1.0 - front_aisle) / SEAT_WIDTH).floor();
    let seats =
        Finish::plain(CONCRETE.scaled(0.24)).cells(design.stands.seats, [seats_across, count], [0.84, 0.5]);
    model.quad(between(aisle_edge, edge([1.0; 2])), light(seats));
    if front_aisle > 0.0 {
        let steps = Finish::plain(CONCRETE.scaled(0.82)).cells(CONCRETE, [1.0, count * 2.0], [1.0, 0.6]);
        model.quad(between(edge([0.0; 2]), aisle_edge), light(steps));
    }
    // Every other aisle has an exit halfway up.
    let has_exit =
        section.corner_step.is_none() && section.index.is_multiple_of(2) && [13, 16].contains(&rows.start);
    let exit_share = if has_exit { exit(model, section, tier, rows.start) } else { 0.0 };
    for row in rows.clone().rev() {
        let profile = tier.at(row as f32 + 0.35);
        let left = if row < rows.start + 5 { exit_share } else { 0.0 };
        crowd.add_row(model, section, profile, left.max(section.aisle_share(profile.x)));
    }
    let lift = Vec2::Y * HEADROOM;
    model.close_block(hull(section, &[from, to, from + lift, to + lift]), true);
}

/// A doorway into the stand. Returns the share of the section's width that it takes.
fn exit(model: &mut Model, section: &Section, tier: Tier, row: u32) -> f32 {
    let sill = tier.at(row as f32 + 1.0);
    let (lintel, share) = (sill + Vec2::Y * 2.1, 2.6 / section.width(sill.x));
    let back = Vec2::new(tier.at(row as f32 + 5.0).x, lintel.y);
    let concrete = Finish::plain(CONCRETE).shaded(openness(sill), openness(sill));
    model.quad(section.band([0.0, share], sill, lintel), concrete.cells(DARK, [1.0, 1.0], [0.8, 0.84]));
    model.quad(section.band([0.0, share], lintel, back), concrete);
    for side in [0.0, share] {
        model.quad(
            [sill, tier.at(row as f32 + 5.0), lintel, back].map(|point| section.point(side, point)),
            concrete,
        );
    }
    share
}

fn tunnel(model: &mut Model, crowd: &mut Crowd, design: &Design, section: &Section) {
    let top = LOWER.at(TUNNEL_ROW as f32);
    let (mouth, lintel, rail) = (Vec2::new(top.x, 0.03), top - Vec2::Y * 0.5, top + Vec2::Y * 0.7);
    model.quad(
        section.band(WHOLE, Vec2::Y * 0.03, mouth),
        Finish::plain(CONCRETE.scaled(0.75)).shaded(0.9, 0.2),
    );
    // Nested frames, each darker than the last, give the flat doorway depth.
    for (step, shade) in [0.62, 0.36, 0.22, 0.1].into_iter().enumerate() {
        let (inset, forward) = (step as f32, Vec2::NEG_X * 0.04 * step as f32);
        let across = [inset * 0.075, 1.0 - inset * 0.075];
        let corners = section.band(across, mouth + forward, lintel + forward - Vec2::Y * inset * 0.42);
        model.quad(corners, Finish::plain(CONCRETE.scaled(shade)).shaded(0.9, 0.5));
    }
    for (across, depth) in [(0.15, 0.8), (0.72, 1.6), (0.86, 1.2), (0.4, 5.0)] {
        crowd.add_steward(model, section, section.point(across, Vec2::X * depth));
    }
    model.quad(section.band(WHOLE, lintel, rail), Finish::plain(design.stands.wall));
    for side in WHOLE {
        let corners =
            [Vec2::ZERO, Vec2::Y * (WALL_HEIGHT + 0.2), mouth, rail].map(|point| section.point(side, point));
        model.quad(corners, Finish::plain(CONCRETE).shaded(0.95, 0.4));
    }
    model.close_block(hull(section, &[Vec2::ZERO, Vec2::Y * 1.8, mouth, rail]), true);
}

/// The glazed boxes behind the lower tier, and the upper tier's front with its LED ribbon.
fn boxes(model: &mut Model, design: &Design, section: &Section) {
    let (walkway, fascia) = (LOWER.top(), Vec2::new(UPPER.front - 0.3, UPPER.floor - 1.1));
    let (sill, head) = (Vec2::new(21.5, walkway.y), Vec2::new(21.5, fascia.y));
    let (ribbon, parapet) = (fascia + Vec2::Y * 0.9, fascia + Vec2::Y * 1.8);
    let panes = (section.width(sill.x) / 2.6).round();
    let glazing = Finish::plain(DARK).cells(Color::hex(0x77705f), [panes, 1.0], [0.9, 0.55]).glowing(0.1);
    model.quad(section.band(WHOLE, walkway, sill), Finish::plain(CONCRETE).shaded(0.4, 0.2));
    model.quad(section.band(WHOLE, sill, head), glazing.shaded(0.3, 0.15));
    model.quad(section.band(WHOLE, head, fascia), Finish::plain(CONCRETE).shaded(0.2, 0.5));
    for across in [[0.0, 0.5], [0.5, 1.0]] {
        model.sign(
            section.band(across, fascia, ribbon),
            section.index as u32 / 3 % signs::BRAND_ROWS,
            WHOLE,
            true,
        );
    }
    model.quad(section.band(WHOLE, ribbon, parapet), Finish::plain(design.stands.wall).shaded(0.8, 0.8));
    model.quad(section.band(WHOLE, parapet, UPPER.at(0.0)), Finish::plain(CONCRETE).shaded(0.6, 0.3));
    model.close_block(hull(section, &[walkway, sill, parapet, Vec2::new(sill.x, parapet.y)]), true);
}

fn outer_wall(model: &mut Model, section: &Section) {
    let (top_row, foot) = (UPPER.top(), Vec2::X * ROOF_BACK.x);
    let eaves = Vec2::new(ROOF_BACK.x, top_row.y);
    let bays = (section.width(ROOF_BACK.x) / 2.0).round();
    let louvres = Finish::plain(CONCRETE.scaled(0.5)).cells(Color::hex(0xb4c2cc), [bays, 1.0], [0.85, 0.7]);
    model.quad(section.band(WHOLE, top_row, eaves), Finish::plain(CONCRETE).shaded(0.4, 0.4));
    model.quad(section.band(WHOLE, eaves, ROOF_BACK), louvres.shaded(0.5, 0.35));
    let cladding = Finish::plain(STEEL).cells(Color::hex(0x4a5866), [bays, 5.0], [0.7, 0.8]);
    model.quad(section.band(WHOLE, foot, eaves), cladding.shaded(0.5, 0.9));
    model.close_block(hull(section, &[foot, top_row, ROOF_BACK]), true);
}

fn roof(model: &mut Model, section: &Section) {
    let glass_edge = ROOF_LIP.lerp(ROOF_BACK, 0.3);
    let ribs = (section.width(ROOF_BACK.x) / 3.0).round();
    let sheet = Finish::plain(STEEL.scaled(0.7)).cells(STEEL, [ribs, 5.0], [0.92, 0.95]);
    let glass = Finish::plain(STEEL).cells(Color::hex(0xbcd3e2), [ribs, 3.0], [0.9, 0.92]);
    model.quad(section.band(WHOLE, ROOF_BACK, glass_edge), sheet.shaded(0.35, 0.6));
    model.quad(section.band(WHOLE, glass_edge, ROOF_LIP), glass.shaded(0.7, 0.8));

    let (steel, keel) = (Finish::plain(STEEL).shaded(0.8, 0.8), ROOF_BACK - Vec2::Y * 2.6);
    let chord = |share: f32, from: Vec2| section.point(0.0, from.lerp(ROOF_LIP - Vec2::Y * 0.3, share));
    model.bar(chord(0.0, keel), chord(1.0, keel), 0.22, 4, steel);
    for bay in (0..4).map(|bay| bay as f32 * 0.2) {
        model.bar(chord(bay, keel), chord(bay + 0.1, ROOF_BACK), 0.13, 3, steel);
        model.bar(chord(bay + 0.1, ROOF_BACK), chord(bay + 0.2, keel), 0.13, 3, steel);
    }

    let gantry = ROOF_LIP + Vec2::new(0.4, -1.3);
    let lamps = (section.width(ROOF_LIP.x) / 2.1).round();
    let lamp_row = Finish::plain(DARK.scaled(2.5)).cells(Color::hex(0xf2f6ff), [lamps, 1.0], [0.4, 0.55]);
    model.lamps(section.band(WHOLE, gantry, ROOF_LIP), lamp_row);
    model.close_block(hull(section, &[gantry, ROOF_LIP, ROOF_BACK, keel]), true);
}

/// Paving from under the stands to the horizon.
pub fn add_precinct(model: &mut Model, half_size: Vec2) {
    /// Metres beyond the lines. surface_built.wgsl fades it out by the third.
    const RINGS: [f32; 4] = [LAWN_MARGIN, 70.0, 370.0, 900.0];
    let paving = Color::hex(0x5d605e);
    for (ring, outward) in RINGS.windows(2).flat_map(|ring| SIDES.map(|outward| (ring, outward))) {
        let finish =
            Finish::plain(paving.scaled(0.88)).cells(paving, [1.0, (ring[1] - ring[0]) / 6.0], [1.0, 0.9]);
        let ends = [outward + outward.perp(), outward - outward.perp()];
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(end, edge)| (ends[end] * (half_size + ring[edge])).extend(0.0));
        model.quad(corners, finish);
        model.close_block(corners.to_vec(), false);
    }
}
