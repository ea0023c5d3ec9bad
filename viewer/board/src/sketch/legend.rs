//! The legends, in a column to the left of the pitch or in lines under it.

use egui::{Align2, Color32, Direction, Painter, Pos2, Rect, Shape, Stroke, vec2};
use touchline_hud::Weight;

use super::shapes::arrow;
use crate::discs::dashed_ring;
use crate::palette::Palette;

const WIDTH: f32 = 168.0;
const MARGIN: f32 = 12.0;
const PADDING: f32 = 9.0;
const GAP: f32 = 4.0;
const SWATCH_SIZE: egui::Vec2 = vec2(18.0, 9.0);
const LINE_HEIGHT: f32 = 16.0;
const FULL_SIZE_WIDTH: f32 = 900.0;

pub(crate) struct Legend {
    pub title: &'static str,
    pub rows: Vec<(Swatch, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Swatch {
    None,
    Dot(Color32),
    Ring(Color32),
    DashedRing(Color32),
    Target(Color32),
    Patch(Color32),
    Line(Color32),
    Dashed(Color32),
    Arrow(Color32),
    Ramp(Color32, Color32),
}

impl Legend {
    /// The room that the legends take beside a pitch.
    pub fn gutter(area: Rect) -> f32 {
        (MARGIN + WIDTH) * scale(area)
    }

    /// Stacks the legends down the left of `area`. If they do not fit, the last shrink to their titles, and
    /// then are left out.
    pub fn paint_all(legends: &[Self], painter: &Painter, area: Rect, palette: &Palette) {
        let scale = scale(area);
        let card = |legend: &Self, rows| legend.card(rows, painter, scale, palette);
        let mut cards: Vec<_> = legends.iter().map(|legend| card(legend, legend.rows.len())).collect();
        for (index, legend) in legends.iter().enumerate().rev() {
            if cards.iter().map(|(_, height)| height + GAP).sum::<f32>() + MARGIN * scale > area.height() {
                cards[index] = card(legend, 0);
            }
        }
        let mut corner = (area.min + vec2(MARGIN, MARGIN) * scale).round();
        for (mut shape, height) in cards {
            if corner.y + height <= area.bottom() {
                shape.translate(corner.to_vec2());
                painter.add(shape);
            }
            corner.y += height + GAP;
        }
    }

    /// The room that this many take as lines. Those that would take over a fifth of `area` are left out.
    pub fn lines_height(count: usize, area: Rect) -> f32 {
        LINE_HEIGHT * (count as f32).min((0.2 * area.height() / LINE_HEIGHT).floor())
    }

    /// Each on one line, with as many of its rows as fit.
    pub fn paint_lines(legends: &[Self], painter: &Painter, area: Rect, palette: &Palette) {
        for (line, legend) in legends.iter().take((area.height() / LINE_HEIGHT).round() as usize).enumerate()
        {
            let start = area.min + vec2(MARGIN, (line as f32 + 0.5) * LINE_HEIGHT);
            let title = painter.text(
                start,
                Align2::LEFT_CENTER,
                legend.title,
                Weight::Strong.font(11.0),
                palette.ink,
            );
            let mut x = title.right() + PADDING;
            for (swatch, text) in &legend.rows {
                let text = touchline_hud::without_missing_symbols(painter, text).into_owned();
                let galley = painter.layout_no_wrap(text, Weight::Text.font(11.0), palette.faint_ink);
                let left = x + if *swatch == Swatch::None { 0.0 } else { SWATCH_SIZE.x + GAP };
                if left + galley.size().x > area.right() {
                    break;
                }
                painter
                    .add(swatch.shape(Align2::LEFT_CENTER.anchor_size(Pos2::new(x, start.y), SWATCH_SIZE)));
                x = left + galley.size().x + MARGIN;
                painter.galley(Pos2::new(left, start.y - galley.size().y / 2.0), galley, palette.faint_ink);
            }
        }
    }

    /// A card of the first `rows` with its corner at the origin, and its height.
    fn card(&self, rows: usize, painter: &Painter, scale: f32, palette: &Palette) -> (Shape, f32) {
        let (width, padding, swatch_size) = (WIDTH * scale, PADDING * scale, SWATCH_SIZE * scale);
        let title =
            painter.layout_no_wrap(self.title.to_owned(), Weight::Strong.font(12.0 * scale), palette.ink);
        let mut y = 6.0 * scale + title.size().y;
        let mut shapes = vec![Shape::galley(Pos2::new(padding, 5.0 * scale), title, palette.ink)];
        for (swatch, text) in &self.rows[..rows] {
            let left = padding + if *swatch == Swatch::None { 0.0 } else { swatch_size.x + 6.0 * scale };
            let font = Weight::Text.font(11.0 * scale);
            let text = touchline_hud::without_missing_symbols(painter, text).into_owned();
            let galley = painter.layout(text, font, palette.faint_ink, width - left - 3.0);
            let height = galley.size().y + scale;
            shapes.push(swatch.shape(Rect::from_min_size(Pos2::new(padding, y + 2.0 * scale), swatch_size)));
            shapes.push(Shape::galley(Pos2::new(left, y), galley, palette.faint_ink));
            y += height;
        }
        let card = Rect::from_min_size(Pos2::ZERO, vec2(width, y + 4.0 * scale).round());
        shapes.insert(0, Shape::rect_filled(card, 6.0 * scale, palette.card.gamma_multiply(0.9)));
        (Shape::Vec(shapes), card.height())
    }
}

/// Legends shrink with a small picture, until their text could hardly be read.
fn scale(area: Rect) -> f32 {
    ((area.width() / FULL_SIZE_WIDTH).clamp(0.6, 1.0) * 10.0).round() / 10.0
}

impl Swatch {
    fn shape(self, rect: Rect) -> Shape {
        let (center, ends) = (rect.center(), [rect.left_center(), rect.right_center()]);
        let radius = rect.height() / 2.0;
        let ring = |radius, color| Shape::circle_stroke(center, radius, (1.4, color));
        match self {
            Self::None => Shape::Noop,
            Self::Dot(color) => Shape::circle_filled(center, radius, color),
            Self::Ring(color) => ring(radius - 1.0, color),
            Self::DashedRing(color) => Shape::Vec(dashed_ring(center, radius, Stroke::new(1.2, color))),
            Self::Target(color) => {
                Shape::Vec(vec![Shape::circle_filled(center, 0.6 * radius, color), ring(radius, color)])
            }
            Self::Patch(color) => Shape::rect_filled(rect, 2.0, color),
            Self::Line(color) => Shape::line_segment(ends, (2.0, color)),
            Self::Dashed(color) => Shape::Vec(Shape::dashed_line(&ends, (1.5, color), 4.0, 3.0)),
            Self::Arrow(color) => arrow(ends[0], ends[1], Stroke::new(1.5, color)),
            Self::Ramp(from, to) => Shape::gradient_rect(rect, Direction::LeftToRight, [from, to]),
        }
    }
}
