//! The players and the ball on the board.
//!
//! A measured position is a solid disc, an estimated one a hollow ring, and a missing one a dashed ring.
//! Keepers are square.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use glam::Vec2;
use touchline_hud::Weight;
use touchline_model::{BallSample, Person, PersonIx, PersonSample, Role, Sample, Timeline};

use crate::palette::{Palette, text_on};
use crate::view::Mapping;

pub(crate) struct Discs<'a> {
    pub map: Mapping,
    pub palette: &'a Palette,
    pub selected: &'a [PersonIx],
}

/// Larger than life, so that the number can be read.
pub(crate) fn disc_radius(map: Mapping) -> f32 {
    (1.15 * map.points_per_metre).clamp(5.0, 15.0).max(0.35 * map.points_per_metre).min(40.0)
}

impl Discs<'_> {
    pub fn paint(&self, painter: &Painter, timeline: &Timeline, sample: &Sample) {
        let (officials, players): (Vec<&PersonSample>, Vec<_>) =
            sample.people.iter().partition(|seen| timeline.person(seen.ix).role == Role::Official);
        for official in officials {
            let color = self.palette.lines.gamma_multiply(official.opacity);
            painter.circle_filled(self.map.screen(official.pos), 0.45 * disc_radius(self.map), color);
        }
        for player in players {
            let mut painter = painter.clone();
            painter.multiply_opacity(player.opacity);
            self.player(&painter, timeline.person(player.ix), player);
        }
        self.ball(painter, sample.ball);
    }

    fn player(&self, painter: &Painter, person: &Person, seen: &PersonSample) {
        let (center, radius) = (self.map.screen(seen.pos), disc_radius(self.map));
        let color = self.palette.team_or_neutral(person.side);
        let backdrop = self.palette.backdrop;
        let body = |radius: f32, fill: Color32, stroke: Stroke| {
            if person.role == Role::Keeper {
                let square = Rect::from_center_size(center, egui::Vec2::splat(1.8 * radius));
                let shape =
                    egui::epaint::RectShape::new(square, 0.3 * radius, fill, stroke, StrokeKind::Outside);
                painter.add(shape.with_round_to_pixels(false));
            } else {
                painter.circle(center, radius, fill, stroke);
            }
        };
        if self.selected.contains(&person.ix) {
            body(radius + 3.5, Color32::TRANSPARENT, Stroke::new(2.0, self.palette.ink));
        }
        let text_color = if seen.carried {
            painter.extend(dashed_ring(center, radius, Stroke::new(1.5, color)));
            self.palette.faint_ink
        } else {
            let ahead = self.map.direction(Vec2::from_angle(seen.facing)) * radius;
            let nose = vec![
                center + 1.55 * ahead,
                center + 0.6 * (ahead - ahead.rot90()),
                center + 0.6 * (ahead + ahead.rot90()),
            ];
            // A rim in the board's colour parts discs that overlap.
            body(radius + 1.0, backdrop, Stroke::NONE);
            painter.add(Shape::convex_polygon(nose, color, Stroke::NONE));
            if seen.estimated {
                body(radius - 2.0, backdrop, Stroke::new(2.0, color));
                self.palette.ink
            } else {
                body(radius, color, Stroke::NONE);
                text_on(color)
            }
        };
        if person.player.number > 0 {
            number(painter, center, radius, person.player.number, text_color);
        }
    }

    /// The disc marks the place under the ball, and grows as it rises.
    fn ball(&self, painter: &Painter, ball: BallSample) {
        let center = self.map.screen(ball.pos.truncate());
        let resting = (0.42 * disc_radius(self.map)).max(3.0);
        if !ball.tracked {
            painter.extend(dashed_ring(center, 1.4 * resting, Stroke::new(1.2, self.palette.ink)));
            return;
        }
        let radius = resting * (1.0 + 0.35 * ball.pos.z.clamp(0.0, 16.0).sqrt());
        let lift = ball.pos.z.clamp(0.0, 16.0) * resting * 0.35;
        painter.circle_filled(center + vec2(lift, lift), resting, Color32::from_black_alpha(90));
        painter.circle(center, radius, self.palette.ball, Stroke::new(1.5, Color32::from_gray(10)));
    }
}

/// A shirt number, centred on its digits' own outline rather than on the font's line.
fn number(painter: &Painter, center: Pos2, radius: f32, number: u16, color: Color32) {
    let size = radius * if number > 99 { 0.9 } else { 1.2 };
    let galley =
        painter.layout_no_wrap(number.to_string(), Weight::Strong.font(size.round().max(5.0)), color);
    painter.galley(center - galley.mesh_bounds.center().to_vec2(), galley, color);
}

pub(crate) fn dashed_ring(center: Pos2, radius: f32, stroke: Stroke) -> Vec<Shape> {
    let dashes = (0.8 * radius).clamp(4.0, 8.0) as usize;
    let point = |step: usize| center + egui::Vec2::angled(step as f32 / (4 * dashes) as f32 * TAU) * radius;
    (0..dashes).map(|dash| Shape::line((0..3).map(|step| point(4 * dash + step)).collect(), stroke)).collect()
}
