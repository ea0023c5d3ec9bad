//! Overlays of the passes and shots in a range.

use egui::Stroke;
use touchline_analysis::{Outcome, expected_goals, shot_radius};
use touchline_model::Side;

use super::Moment;
use crate::aggregates::Aggregates;
use crate::palette::text_on;
use crate::sketch::{LabelPlace, LabelStyle, Mark, Sketch, Swatch};

/// A link with less than this part of the busiest one's passes is left out, or a match is a solid web.
const FAINTEST_LINK: f32 = 0.12;
const MOST_LABELLED_SHOTS: usize = 8;

pub(super) fn passes(moment: &Moment<'_>, aggregates: &mut Aggregates, sketch: &mut Sketch) {
    let (side, turn) = (moment.options.team, moment.turn());
    let network = aggregates.play(moment.timeline).network(side);
    let color = moment.palette.team(side);
    let busiest = network.links.values().copied().max().unwrap_or(1);
    let fewest = (busiest as f32 * FAINTEST_LINK).ceil() as u32;
    for ((a, b), &count) in network.links.iter().filter(|&(_, &count)| count >= fewest) {
        let weight = count as f32 / busiest.max(4) as f32;
        let ends = [a, b].into_iter().filter_map(|ix| Some(network.nodes.get(ix)?.0 * turn));
        sketch.marks.push(Mark::Line(
            ends.collect(),
            Stroke::new(0.5 + 6.0 * weight, color.gamma_multiply(0.25 + 0.6 * weight)),
        ));
    }
    let most_touches = network.nodes.values().map(|node| node.1).max().unwrap_or(1);
    for (&ix, &(place, touches)) in &network.nodes {
        let radius = 1.1 + 1.3 * (touches as f32 / most_touches as f32).sqrt();
        let stroke = Stroke::new(1.5, moment.palette.ink);
        sketch.marks.push(Mark::Circle { center: place * turn, radius, fill: color, stroke });
        let number = moment.timeline.person(ix).player.number;
        if number > 0 {
            sketch.label(place * turn, LabelPlace::On, LabelStyle::Bare, text_on(color), number.to_string());
        }
    }
    if network.links.is_empty() {
        sketch.explain(Swatch::None, format!("{} completed no passes", moment.code(side)));
    } else {
        sketch.explain(Swatch::Dot(color), format!("{}  mean touch", moment.code(side)));
        sketch.explain(Swatch::Line(color), format!("{fewest} to {busiest} passes"));
    }
    sketch.explain(Swatch::None, moment.options.scope_words());
}

pub(super) fn shots(moment: &Moment<'_>, aggregates: &mut Aggregates, sketch: &mut Sketch) {
    let (play, turn, palette) = (aggregates.play(moment.timeline), moment.turn(), moment.palette);
    for shot in &play.shots {
        let Some(from) = shot.from.map(|from| from * turn) else { continue };
        let color = palette.team_ink(shot.side);
        let (path, line) = (vec![from, shot.to * turn], Stroke::new(1.0, color.gamma_multiply(0.5)));
        let is_wide = shot.outcome == Outcome::OffTarget;
        sketch.marks.push(if is_wide { Mark::Dashed(path, line) } else { Mark::Line(path, line) });
        let fill = if is_wide { palette.backdrop.gamma_multiply(0.7) } else { color };
        let event = shot.event(moment.timeline);
        let xg = event.and_then(|event| expected_goals(moment.timeline, event));
        let (radius, stroke) = (xg.map_or(0.6, shot_radius), Stroke::new(1.6, color));
        sketch.marks.push(Mark::Circle { center: from, radius, fill, stroke });
        if event.is_some_and(|event| moment.timeline.is_blocked(event)) {
            sketch.marks.extend(Mark::cross(from, glam::Vec2::splat(0.5 * radius), stroke));
        }
        if shot.outcome == Outcome::Goal {
            sketch.marks.push(Mark::ring(from, radius + 0.55, Stroke::new(1.8, palette.ink)));
        }
        if shot.outcome == Outcome::Goal || play.shots.len() <= MOST_LABELLED_SHOTS {
            sketch.label(
                from,
                LabelPlace::Above,
                LabelStyle::Tag,
                color,
                moment.timeline.clock_at(shot.t as f64).to_string(),
            );
        }
    }
    let counts = Side::BOTH.map(|side| {
        format!("{} {}", moment.code(side), play.shots.iter().filter(|shot| shot.side == side).count())
    });
    sketch.explain(Swatch::Target(palette.ink), "Goal");
    sketch.explain(Swatch::Dot(palette.ink), "On target");
    sketch.explain(Swatch::Ring(palette.ink), "Off target, × blocked");
    sketch.explain(Swatch::None, "Area shows xG");
    sketch.explain(Swatch::None, format!("{}: {}", moment.options.scope_words(), counts.join(", ")));
}
