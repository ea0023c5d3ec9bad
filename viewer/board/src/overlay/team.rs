//! Overlays of how the teams stand.

use egui::Stroke;
use glam::Vec2;
use touchline_analysis::{Shape, Snapshot, units};
use touchline_model::Side;

use super::Moment;
use crate::sketch::{LabelPlace, LabelStyle, Mark, Sketch, Swatch};

/// How far a measuring line stands off from the team, in metres.
const DIMENSION_GAP: f32 = 3.0;
/// A line stops this far short of a player, so that his disc hides no arrowhead.
const PLAYER_GAP: f32 = 1.7;

pub(super) fn shape(moment: &Moment<'_>, now: &Snapshot, sketch: &mut Sketch) {
    let shapes = Side::BOTH.map(|side| Shape::of(now, side, &moment.options.settings));
    let (low, high) = shapes
        .iter()
        .flatten()
        .fold((Vec2::MAX, Vec2::MIN), |(low, high), shape| (low.min(shape.min), high.max(shape.max)));
    let limit = now.pitch / 2.0 + DIMENSION_GAP / 2.0;
    let (low, high) = ((low - DIMENSION_GAP).max(-limit), (high + DIMENSION_GAP).min(limit));
    for (side, shape) in Side::BOTH.into_iter().zip(shapes) {
        let Some(shape) = shape else { continue };
        let color = moment.palette.team_ink(side);
        sketch.surfaces.push(Mark::Fill(shape.hull.clone(), color.gamma_multiply(0.12)));
        sketch.marks.extend(Mark::outline(&shape.hull, Stroke::new(1.0, color.gamma_multiply(0.5))));
        for unit in units(moment.timeline, moment.t, now, side) {
            sketch
                .marks
                .extend(unit.windows(2).map(|pair| Mark::Line(pair.to_vec(), Stroke::new(2.0, color))));
        }
        sketch.marks.extend(Mark::cross(shape.centroid, Vec2::X * 0.9, Stroke::new(2.0, color)));

        // Each team is measured on its own sides, so that the two sets of figures keep apart.

        let corner = if now.direction(side) > 0.0 { low } else { high };
        let along = [shape.min, shape.max].map(|end| end.with_y(corner.y));
        let across = [shape.min, shape.max].map(|end| end.with_x(corner.x));
        for [from, to] in [along, across] {
            sketch.marks.extend(Mark::dimension(from, to, Stroke::new(1.0, color.gamma_multiply(0.75))));
            sketch.label(
                from.midpoint(to),
                LabelPlace::On,
                LabelStyle::Tag,
                color,
                format!("{:.0} m", from.distance(to)),
            );
        }
        let figures = format!("{:.0} × {:.0} m, {:.0} m²", shape.length(), shape.width(), shape.hull_area());
        sketch.explain(Swatch::Patch(color.gamma_multiply(0.6)), figures);
    }
    sketch.explain(Swatch::None, "Unit lines, centroid +");
}

pub(super) fn offside(moment: &Moment<'_>, now: &Snapshot, sketch: &mut Sketch) {
    if !moment.timeline.pitch().is_football() {
        return sketch.explain(Swatch::None, "For football only");
    }
    let settings = &moment.options.settings;
    for side in Side::BOTH.into_iter().filter(|&side| now.possession != Some(side)) {
        let Some(x) = now.offside_x(side) else { continue };
        let color = moment.palette.team_ink(side);
        let across = |x: f32| [-0.5, 0.5].map(|end| Vec2::new(x, end * now.pitch.y));
        let ([from, to], [far_from, far_to]) = (across(x), across(-now.direction(side) * now.pitch.x / 2.0));
        if sketch.surfaces.is_empty() && now.possession.is_some() {
            sketch.surfaces.push(Mark::Fill(vec![from, to, far_to, far_from], color.gamma_multiply(0.07)));
        }
        sketch.marks.push(Mark::Dashed(vec![from, to], Stroke::new(2.0, color)));
        sketch.explain(
            Swatch::Dashed(color),
            format!("{}  {:.1} m from goal", moment.code(side), from.distance(far_from)),
        );
        if let Some(shape) = Shape::of(now, side, settings) {
            sketch.explain(
                Swatch::None,
                format!("Line height {:.1} m ({})", shape.line_height, moment.options.line_words()),
            );
        }
    }
    let offside = now.offside_players();
    for body in now.players.iter().filter(|body| offside.contains(&body.ix)) {
        sketch.marks.push(Mark::ring(body.pos, 1.9, Stroke::new(1.5, moment.palette.ink)));
    }
    sketch.explain(Swatch::Ring(moment.palette.ink), "Offside position");
}

pub(super) fn lanes(moment: &Moment<'_>, now: &Snapshot, sketch: &mut Sketch) {
    let (open, closed) = (moment.palette.ink, moment.palette.faint_ink.gamma_multiply(0.6));
    let lanes = touchline_analysis::lanes_on(moment.timeline.pitch(), now);
    for lane in &lanes {
        let end = lane.to.move_towards(lane.from, PLAYER_GAP);
        match lane.cut_at {
            None => sketch.marks.push(Mark::Arrow([lane.from, end], Stroke::new(2.0, open))),
            Some(cut) => {
                sketch.marks.push(Mark::Dashed(vec![lane.from, end], Stroke::new(1.0, closed)));
                sketch.marks.extend(Mark::cross(
                    cut,
                    Vec2::splat(0.35),
                    Stroke::new(1.2, moment.palette.faint_ink),
                ));
            }
        }
    }
    let open_count = lanes.iter().filter(|lane| lane.cut_at.is_none()).count();
    let tally =
        if now.carrier.is_some() { format!("{open_count} open") } else { "Nobody on the ball".to_owned() };
    sketch.explain(Swatch::Arrow(open), tally);
    sketch.explain(Swatch::Dashed(closed), "Cut out at ×");
}
