//! The pitch's markings and goals.

use egui::{Painter, Stroke};
use touchline_model::{Marking, Pitch};

use crate::palette::Palette;
use crate::view::Mapping;

pub(crate) fn paint(painter: &Painter, map: Mapping, pitch: &Pitch, palette: &Palette) {
    let stroke = Stroke::new((Pitch::LINE_WIDTH * map.points_per_metre).max(1.0), palette.lines);
    // Lines that meet are joined, since the ends of translucent ones would show where they overlap.
    let mut lines: Vec<Vec<_>> = pitch.goal_outlines().map(Vec::from).collect();
    for marking in pitch.markings() {
        match (marking, lines.last_mut()) {
            (Marking::Spot { centre, radius }, _) => {
                let radius = (radius * map.points_per_metre).max(1.8 * stroke.width);
                painter.circle_filled(map.screen(centre), radius, palette.lines);
            }
            (Marking::Segment { from, to }, Some(line)) if line.last() == Some(&from) => line.push(to),
            _ => lines.push(marking.points()),
        }
    }
    for line in lines {
        let mut points: Vec<_> = line.into_iter().map(|place| map.screen(place)).collect();
        let first = points[0];
        let closed = points.pop_if(|last| last.distance(first) < 0.01).is_some();
        painter.add(egui::epaint::PathShape { closed, ..egui::epaint::PathShape::line(points, stroke) });
    }
}
