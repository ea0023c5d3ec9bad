//! Marks in pitch metres, with their labels and legends. Line widths are in points.

mod labels;
mod legend;
mod shapes;

use egui::{Color32, Stroke};
use glam::Vec2;
use touchline_analysis::Grid;

pub(crate) use labels::{Label, LabelPlace, LabelStyle, team_code};
pub(crate) use legend::{Legend, Swatch};

#[derive(Default)]
pub(crate) struct Sketch {
    /// Colour over whole regions, which goes beneath the pitch's own lines.
    pub surfaces: Vec<Mark>,
    pub marks: Vec<Mark>,
    pub labels: Vec<Label>,
    pub legends: Vec<Legend>,
}

pub(crate) enum Mark {
    Line(Vec<Vec2>, Stroke),
    Dashed(Vec<Vec2>, Stroke),
    Arrow([Vec2; 2], Stroke),
    /// A line that thins and fades towards its first point.
    Comet(Vec<Vec2>, Stroke),
    /// Must be convex.
    Fill(Vec<Vec2>, Color32),
    Circle {
        center: Vec2,
        radius: f32,
        fill: Color32,
        stroke: Stroke,
    },
    /// A colour for each of the grid's points.
    Field(Grid, Vec<Color32>),
}

impl Mark {
    pub fn field(grid: Grid, color: impl Fn(f32) -> Color32) -> Self {
        let colors = grid.values.iter().copied().map(color).collect();
        Self::Field(grid, colors)
    }

    pub fn ring(center: Vec2, radius: f32, stroke: Stroke) -> Self {
        Self::Circle { center, radius, fill: Color32::TRANSPARENT, stroke }
    }

    pub fn cross(center: Vec2, reach: Vec2, stroke: Stroke) -> [Self; 2] {
        [reach, reach.perp()].map(|arm| Self::Line(vec![center - arm, center + arm], stroke))
    }

    /// A measuring line, with a tick across each end.
    pub fn dimension(from: Vec2, to: Vec2, stroke: Stroke) -> [Self; 3] {
        let tick = (to - from).normalize_or_zero().perp() * 0.55;
        [[from, to], [from - tick, from + tick], [to - tick, to + tick]]
            .map(|ends| Self::Line(ends.to_vec(), stroke))
    }

    /// Each side is its own line, because egui's mitres spike at a sharp corner.
    pub fn outline(polygon: &[Vec2], stroke: Stroke) -> impl Iterator<Item = Self> {
        polygon
            .iter()
            .zip(polygon.iter().cycle().skip(1))
            .map(move |(&from, &to)| Self::Line(vec![from, to], stroke))
    }
}

impl Sketch {
    pub fn is_blank(&self) -> bool {
        self.surfaces.is_empty() && self.marks.is_empty()
    }

    pub fn label(
        &mut self,
        place: Vec2,
        side: LabelPlace,
        style: LabelStyle,
        color: Color32,
        text: impl Into<String>,
    ) {
        self.labels.push(Label { place, side, style, color, text: text.into() });
    }

    /// Adds a row to the newest legend.
    pub fn explain(&mut self, swatch: Swatch, text: impl Into<String>) {
        if let Some(legend) = self.legends.last_mut() {
            legend.rows.push((swatch, text.into()));
        }
    }
}
