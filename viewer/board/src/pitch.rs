//! The markings, to the Laws of the Game.

use std::f32::consts::{FRAC_PI_2, PI};

use egui::{Painter, Pos2, Rect, Stroke, StrokeKind};
use glam::Vec2;
use touchline_scene::Ground;

use crate::palette::Palette;
use crate::view::Mapping;

const CIRCLE_RADIUS: f32 = 9.15;
const PENALTY_DISTANCE: f32 = 11.0;
/// Depth and half the width of the penalty area, the goal area, and the goal, which lies outside.
const BOXES: [Vec2; 3] = [Vec2::new(16.5, 20.16), Vec2::new(5.5, 9.16), Vec2::new(-2.0, 3.66)];
/// A five-a-side court has no room for a full penalty area.
const SMALLEST_MARKED: Vec2 = Vec2::new(60.0, 41.0);

pub(crate) fn paint(painter: &Painter, map: Mapping, ground: &Ground, palette: &Palette) {
    let half = ground.size / 2.0;
    let width = (0.12 * map.points_per_metre).max(1.0);
    let stroke = Stroke::new(width, palette.lines);
    let outline = |from: Vec2, to: Vec2| {
        painter.rect_stroke(
            Rect::from_two_pos(map.screen(from), map.screen(to)),
            0.0,
            stroke,
            StrokeKind::Middle,
        );
    };
    outline(-half, half);
    if !ground.is_football {
        return;
    }
    let scale = (ground.size / SMALLEST_MARKED).min_element().min(1.0);
    let arc = |center: Vec2, radius: f32, middle: f32, reach: f32| {
        let point =
            |step| center + Vec2::from_angle(middle + reach * (step as f32 / 12.0 - 1.0)) * radius * scale;
        painter.line((0..=24).map(|step| map.screen(point(step))).collect::<Vec<Pos2>>(), stroke);
    };
    let spot = |place| painter.circle_filled(map.screen(place), 1.8 * width, palette.lines);
    painter.line_segment([-half.y, half.y].map(|y| map.screen(Vec2::new(0.0, y))), stroke);
    painter.circle_stroke(map.origin, CIRCLE_RADIUS * scale * map.points_per_metre, stroke);
    spot(Vec2::ZERO);
    for (end, inward) in [(-1.0, 0.0), (1.0, PI)] {
        let from_goal = |depth: f32, y: f32| Vec2::new(end * (half.x - depth * scale), y * scale);
        for size in BOXES {
            outline(from_goal(0.0, -size.y), from_goal(size.x, size.y));
        }
        let penalty_spot = from_goal(PENALTY_DISTANCE, 0.0);
        spot(penalty_spot);
        arc(penalty_spot, CIRCLE_RADIUS, inward, ((BOXES[0].x - PENALTY_DISTANCE) / CIRCLE_RADIUS).acos());
        for corner in [Vec2::new(end, 1.0), Vec2::new(end, -1.0)] {
            arc(corner * half, 1.0, (-corner).to_angle(), FRAC_PI_2 / 2.0);
        }
    }
}
