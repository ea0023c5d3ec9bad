//! The whole pitch in miniature: +x to the right and +y up, as the main camera sees it.

use egui::{Color32, Painter, Pos2, Rect, vec2};
use glam::Vec2;
use touchline_model::{Role, Sport, Timeline};
use touchline_scene::Cast;

use crate::canvas::Canvas;
use crate::palette::{ACCENT, INK, PAPER, color, legible_on};

pub const SIZE: egui::Vec2 = vec2(176.0, 118.0);

/// Paints the match at `t` into `rect`, as the seek bar's preview.
pub fn paint_pitch_preview(painter: &Painter, rect: Rect, timeline: &Timeline, cast: &Cast, t: f64) {
    let canvas = Canvas::scaled(painter, rect, rect.width() / SIZE.x);
    paint(
        &canvas,
        Rect::from_min_size(Pos2::ZERO, canvas.size),
        Color32::from_rgb(38, 84, 54),
        timeline,
        cast,
        t,
    );
}

pub fn paint(canvas: &Canvas, plate: Rect, backing: Color32, timeline: &Timeline, cast: &Cast, t: f64) {
    canvas.fill(plate, 5.0, backing);
    let canvas = canvas.clipped(plate);
    let field = timeline.field_size().max(Vec2::ONE);
    let units_per_metre = ((plate.width() - 14.0) / field.x).min((plate.height() - 14.0) / field.y);
    let place = |pos: Vec2| plate.center() + vec2(pos.x, -pos.y) * units_per_metre;
    let line = PAPER.gamma_multiply(0.42);
    let outline =
        |from: Vec2, to: Vec2| canvas.outline(Rect::from_two_pos(place(from), place(to)), 1.0, line);
    let half = field / 2.0;
    outline(-half, half);
    if timeline.init().sport == Sport::Soccer {
        canvas.line([place(half * Vec2::Y), place(half * Vec2::NEG_Y)], 1.0, line);
        canvas.ring(plate.center(), 9.15 * units_per_metre, 1.0, line);
        for end in [-1.0, 1.0] {
            for (depth, half_width) in [(16.5, 20.16), (5.5, 9.16), (-2.0, 3.66)] {
                outline(Vec2::new(end * half.x, -half_width), Vec2::new(end * (half.x - depth), half_width));
            }
        }
    }
    let Some(sample) = timeline.sample(t) else { return };
    for person in &sample.people {
        let Some(look) = cast.looks().get(person.ix.index()).filter(|look| look.role != Role::Official)
        else {
            continue;
        };
        let shirt = color(look.side.map_or(look.kit, |side| cast.team_kit(side)).shirt);
        canvas.disc(place(person.pos), 3.7, legible_on(shirt).gamma_multiply(0.8 * person.opacity));
        canvas.disc(place(person.pos), 2.9, shirt.gamma_multiply(person.opacity));
    }
    if sample.ball.tracked {
        let ball = place(sample.ball.pos.truncate());
        canvas.disc(ball, 3.5, INK);
        canvas.disc(ball, 2.4, ACCENT);
    }
}
