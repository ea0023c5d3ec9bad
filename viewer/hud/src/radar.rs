//! The whole pitch in miniature: +x to the right and +y up, as the main camera sees it.

use egui::{Color32, Painter, Pos2, Rect, vec2};
use glam::Vec2;
use touchline_model::{Marking, Role, Timeline};
use touchline_scene::Cast;

use crate::canvas::Canvas;
use crate::palette::{ACCENT, INK, PAPER, color};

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
    let pitch = timeline.pitch();
    let field = pitch.size.max(Vec2::ONE);
    let units_per_metre = ((plate.width() - 14.0) / field.x).min((plate.height() - 14.0) / field.y);
    let place = |pos: Vec2| plate.center() + vec2(pos.x, -pos.y) * units_per_metre;
    let line = PAPER.gamma_multiply(0.42);
    // Spots and corner arcs are too small to read here.
    let is_legible = |marking: &Marking| match *marking {
        Marking::Segment { .. } => true,
        Marking::Arc { radius, .. } => radius * units_per_metre > 5.0,
        Marking::Spot { .. } => false,
    };
    let markings = pitch.markings().into_iter().filter(is_legible).map(Marking::points);
    for points in markings.chain(pitch.goal_outlines().map(Vec::from)) {
        canvas.path(points.into_iter().map(place), 1.0, line);
    }
    let Some(sample) = timeline.sample(t) else { return };
    for person in &sample.people {
        let Some(look) = cast.looks().get(person.ix.index()).filter(|look| look.role != Role::Official)
        else {
            continue;
        };
        let shirt = color(look.side.map_or(look.kit, |side| cast.team_kit(side)).shirt);
        canvas.disc(place(person.pos), 3.7, canvas.legible_on(shirt).gamma_multiply(0.8 * person.opacity));
        canvas.disc(place(person.pos), 2.9, shirt.gamma_multiply(person.opacity));
    }
    if sample.ball.tracked {
        let ball = place(sample.ball.pos.truncate());
        canvas.disc(ball, 3.5, INK);
        canvas.disc(ball, 2.4, ACCENT);
    }
}
