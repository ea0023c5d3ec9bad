//! What live video shows while it has no play.

use egui::{Align2, Pos2, Rect, pos2, vec2};
use touchline_model::Side;

use crate::canvas::{Canvas, TextStyle};
use crate::fonts::Weight;
use crate::palette::{ACCENT, INK, PAPER, SLATE};
use crate::{Hud, Moment, logos, names};

const SIZE: egui::Vec2 = vec2(900.0, 440.0);

/// Why there is no play to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hold {
    NotBegun,
    Interrupted,
    Over,
}

pub fn paint(canvas: &Canvas, hud: &Hud, moment: Option<&Moment>, hold: Hold) {
    let whole = Rect::from_min_size(Pos2::ZERO, canvas.size);
    canvas.gradient(whole.expand(2.0), INK, SLATE);
    let canvas = canvas.centred(whole.shrink(24.0), SIZE);
    let middle = SIZE.x / 2.0;
    let words = match hold {
        Hold::NotBegun => "Coverage begins shortly",
        Hold::Interrupted => "We will be back shortly",
        Hold::Over => "Thank you for watching",
    };
    let (y, room) = match moment {
        Some(_) => (390.0, Rect::from_center_size(pos2(middle, 36.0), vec2(400.0, 72.0))),
        None => (300.0, Rect::from_center_size(pos2(middle, 160.0), vec2(620.0, 130.0))),
    };
    if let Some(branding) = &hud.branding
        && logos::paint(&canvas, &hud.logos, branding.logo_uri.as_deref(), room, Align2::CENTER_CENTER)
            .is_none()
    {
        let style = TextStyle::new(room.height() * 0.55, Weight::Heavy, PAPER).within(SIZE.x);
        canvas.text(room.center(), Align2::CENTER_CENTER, &branding.name, style);
    }
    canvas.fill(Rect::from_center_size(pos2(middle, y - 38.0), vec2(72.0, 4.0)), 0.0, ACCENT);
    canvas.text(pos2(middle, y), Align2::CENTER_CENTER, words, TextStyle::new(28.0, Weight::Strong, PAPER));
    let Some(moment) = moment else { return };

    let score_box = Rect::from_center_size(pos2(middle, 200.0), vec2(170.0, 72.0));
    canvas.fill(score_box, 6.0, PAPER);
    let style = TextStyle::new(46.0, Weight::Heavy, INK);
    canvas.text(score_box.center(), Align2::CENTER_CENTER, &moment.score_text(), style);
    for (side, x) in [(Side::Home, middle - 260.0), (Side::Away, middle + 260.0)] {
        logos::paint_badge(&canvas, moment, side, pos2(x, 184.0), 110.0);
        let style = TextStyle::new(28.0, Weight::Heavy, PAPER).within(370.0);
        let name = names::team_name(&canvas, moment.timeline, side);
        canvas.text(pos2(x, 284.0), Align2::CENTER_CENTER, &name, style);
    }
}
