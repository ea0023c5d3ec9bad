//! Cards that cover the picture: live video's while it has no play, and a playlist's titles.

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

pub fn paint_title(canvas: &Canvas, hud: &Hud, [heading, line]: &[String; 2]) {
    let whole = Rect::from_min_size(Pos2::ZERO, canvas.size);
    canvas.gradient(whole.expand(2.0), INK, SLATE);
    let room = whole.with_max_x(whole.right() - hud.side_inset / canvas.points_per_unit());
    let (canvas, middle) = (canvas.centred(room.shrink(24.0), SIZE), SIZE.x / 2.0);
    // A moment's title is its kind, a colon and its detail.
    let (heading, detail) = heading.split_once(": ").unwrap_or((heading, ""));
    let top = if detail.is_empty() { 196.0 } else { 150.0 };
    let texts = [
        (top, heading, 52.0, Weight::Heavy),
        (208.0, detail, 28.0, Weight::Strong),
        (300.0, line, 22.0, Weight::Text),
    ];
    for (y, text, size, weight) in texts {
        canvas.text(
            pos2(middle, y),
            Align2::CENTER_CENTER,
            text,
            TextStyle::new(size, weight, PAPER).within(SIZE.x),
        );
    }
    canvas.fill(Rect::from_center_size(pos2(middle, 258.0), vec2(72.0, 4.0)), 0.0, ACCENT);
}

pub fn paint(canvas: &Canvas, hud: &Hud, moment: Option<&Moment>, hold: Hold) {
    let whole = Rect::from_min_size(Pos2::ZERO, canvas.size);
    canvas.gradient(whole.expand(2.0), INK, SLATE);
    let canvas = canvas.centred(whole.shrink(24.0), SIZE);
    let middle = SIZE.x / 2.0;
    let key = match hold {
        Hold::NotBegun => "not_begun",
        Hold::Interrupted => "interrupted",
        Hold::Over => "over",
    };
    let words = hud.commentator.language().word(key);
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
