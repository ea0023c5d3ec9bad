//! The legends, in a column to the left of the pitch.

use egui::{Color32, Direction, Painter, Pos2, Rect, Shape, Stroke, vec2};
use touchline_hud::Weight;

use super::shapes::arrow;
use crate::palette::Palette;
use crate::pieces::dashed_ring;

const WIDTH: f32 = 168.0;
const MARGIN: f32 = 12.0;
const PADDING: f32 = 9.0;
const SWATCH_WIDTH: f32 = 18.0;
/// The room that one column of legends takes.
pub(crate) const LEGEND_GUTTER: f32 = MARGIN + WIDTH;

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
    /// Stacks the legends down the left of `area`, going on to another column when it is full.
    pub fn paint_all(legends: &[Self], painter: &Painter, area: Rect, palette: &Palette) {
        let mut corner = area.min + vec2(MARGIN, MARGIN);
        for legend in legends {
            let (mut shape, height) = legend.card(painter, palette);
            if corner.y + height > area.bottom() && corner.y > area.top() + MARGIN {
                corner = Pos2::new(corner.x + WIDTH + 5.0, area.top() + MARGIN);
            }
            shape.translate(corner.to_vec2());
            painter.add(shape);
            corner.y += height + 5.0;
        }
    }

    /// The card with its corner at the origin, and its height.
    fn card(&self, painter: &Painter, palette: &Palette) -> (Shape, f32) {
        let title = painter.layout_no_wrap(self.title.to_owned(), Weight::Strong.font(12.0), palette.ink);
        let mut y = 6.0 + title.size().y + 1.0;
        let mut shapes = vec![Shape::galley(Pos2::new(PADDING, 6.0), title, palette.ink)];
        for (swatch, text) in &self.rows {
            let left = PADDING + if *swatch == Swatch::None { 0.0 } else { SWATCH_WIDTH + 6.0 };
            let galley =
                painter.layout(text.clone(), Weight::Text.font(11.0), palette.faint_ink, WIDTH - left - 5.0);
            let height = galley.size().y + 1.0;
            shapes.push(
                swatch.shape(Rect::from_min_size(Pos2::new(PADDING, y + 2.0), vec2(SWATCH_WIDTH, 9.0))),
            );
            shapes.push(Shape::galley(Pos2::new(left, y), galley, palette.faint_ink));
            y += height;
        }
        let card = Rect::from_min_size(Pos2::ZERO, vec2(WIDTH, (y + 5.0).round()));
        shapes.insert(0, Shape::rect_filled(card, 6.0, palette.card.gamma_multiply(0.9)));
        (Shape::Vec(shapes), card.height())
    }
}

impl Swatch {
    fn shape(self, rect: Rect) -> Shape {
        let (center, ends) = (rect.center(), [rect.left_center(), rect.right_center()]);
        let ring = |radius, color| Shape::circle_stroke(center, radius, (1.4, color));
        match self {
            Self::None => Shape::Noop,
            Self::Dot(color) => Shape::circle_filled(center, 4.5, color),
            Self::Ring(color) => ring(3.5, color),
            Self::DashedRing(color) => Shape::Vec(dashed_ring(center, 4.5, Stroke::new(1.2, color))),
            Self::Target(color) => {
                Shape::Vec(vec![Shape::circle_filled(center, 2.8, color), ring(4.4, color)])
            }
            Self::Patch(color) => Shape::rect_filled(rect, 2.0, color),
            Self::Line(color) => Shape::line_segment(ends, (2.0, color)),
            Self::Dashed(color) => Shape::Vec(Shape::dashed_line(&ends, (1.5, color), 4.0, 3.0)),
            Self::Arrow(color) => arrow(ends[0], ends[1], Stroke::new(1.5, color)),
            Self::Ramp(from, to) => Shape::gradient_rect(rect, Direction::LeftToRight, [from, to]),
        }
    }
}
