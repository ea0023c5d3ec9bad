//! What live video shows while it has no play.

use egui::{Align2, Pos2, Rect, pos2, vec2};
use touchline_model::Side;

use crate::canvas::{Canvas, TextStyle};
use crate::fonts::Weight;
use crate::palette::{ACCENT, INK, PAPER, SLATE};
use crate::{Moment, marks, names};

const SIZE: egui::Vec2 = vec2(900.0, 440.0);

/// Why there is no play to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hold {
    NotBegun,
    Interrupted,
    Over,
}

pub fn paint(canvas: &Canvas, moment: Option<&Moment>, hold: Hold) {
    let whole = Rect::from_min_size(Pos2::ZERO, canvas.size);
    canvas.gradient(whole.expand(2.0), INK, SLATE);
    let canvas = canvas.centred(whole.shrink(24.0), SIZE);
    let middle = SIZE.x / 2.0;
    let words = match hold {
        Hold::NotBegun => "Coverage begins shortly",
        Hold::Interrupted => "We will be back shortly",
        Hold::Over => "Thank you for watching",
    };
    let y = if moment.is_some() { 390.0 } else { 240.0 };
    canvas.fill(Rect::from_center_size(pos2(middle, y - 38.0), vec2(72.0, 4.0)), 0.0, ACCENT);
    canvas.text(pos2(middle, y), Align2::CENTER_CENTER, words, TextStyle::new(28.0, Weight::Strong, PAPER));
    let Some(moment) = moment else { return };

    let score_box = Rect::from_center_size(pos2(middle, 200.0), vec2(170.0, 72.0));
    canvas.fill(score_box, 6.0, PAPER);
    let style = TextStyle::new(46.0, Weight::Heavy, INK);
    canvas.text(score_box.center(), Align2::CENTER_CENTER, &moment.score_text(), style);
    for (side, x) in [(Side::Home, middle - 260.0), (Side::Away, middle + 260.0)] {
        marks::kit_chip(&canvas, pos2(x, 190.0), 110.0, moment.scene.cast.team_kit(side));
        let style = TextStyle::new(28.0, Weight::Heavy, PAPER).within(370.0);
        let name = names::team_name(&canvas, moment.timeline, side);
        canvas.text(pos2(x, 284.0), Align2::CENTER_CENTER, &name, style);
    }
}
