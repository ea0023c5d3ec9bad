//! Text tied to places on the pitch. It stays upright and the same size under any camera.

use egui::{Align2, Color32, Painter, Stroke, StrokeKind, vec2};
use glam::Vec2;
use touchline_hud::Weight;
use touchline_model::{Side, Timeline};

use crate::palette::Palette;
use crate::pieces::disc_radius;
use crate::view::Lens;

const WRAP_POINTS: f32 = 260.0;
const OVERHEAD_METRES: f32 = 2.3;

pub(crate) struct Label {
    pub place: Vec2,
    pub seat: Seat,
    pub style: LabelStyle,
    pub color: Color32,
    pub text: String,
}

/// Where a label sits: on its place, or clear of a player who stands there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Seat {
    On,
    Above,
    Below,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LabelStyle {
    Bare,
    /// A small figure on a card.
    Tag,
    /// The user's own words.
    Note,
}

impl Label {
    pub fn paint(&self, painter: &Painter, lens: Lens, palette: &Palette) {
        let clearance = if let Lens::Board(map) = lens { disc_radius(map) + 6.0 } else { 6.0 };
        let (height, align, shift) = match self.seat {
            Seat::On => (0.0, Align2::CENTER_CENTER, 0.0),
            Seat::Above => (OVERHEAD_METRES, Align2::CENTER_BOTTOM, -clearance),
            Seat::Below => (0.0, Align2::CENTER_TOP, clearance),
        };
        let picture = painter.clip_rect();
        let Some(anchor) = lens.screen(self.place, height).filter(|&point| picture.contains(point)) else {
            return;
        };
        let (size, padding) = match self.style {
            LabelStyle::Bare => (12.0, vec2(0.0, 0.0)),
            LabelStyle::Tag => (11.0, vec2(5.0, 1.5)),
            LabelStyle::Note => (15.0, vec2(10.0, 5.0)),
        };
        let color = if self.style == LabelStyle::Note { palette.ink } else { self.color };
        let galley = painter.layout(self.text.clone(), Weight::Strong.font(size), color, WRAP_POINTS);
        let card = align.anchor_size(anchor + vec2(0.0, shift), galley.size() + 2.0 * padding);
        let card = card.translate(
            (picture.min - card.min).max(egui::Vec2::ZERO) + (picture.max - card.max).min(egui::Vec2::ZERO),
        );
        if self.style != LabelStyle::Bare {
            let border =
                if self.style == LabelStyle::Note { Stroke::new(1.2, self.color) } else { Stroke::NONE };
            painter.rect(card, 4.0, palette.card.gamma_multiply(0.88), border, StrokeKind::Inside);
        }
        painter.galley(card.min + padding, galley, color);
    }
}

/// A few letters for a team that are never the same as its opponent's.
pub(crate) fn team_code(timeline: &Timeline, side: Side) -> String {
    let [code, other] = [side, side.opponent()].map(|side| timeline.init().team(side).code());
    if code == other || code.is_empty() { ["HOME", "AWAY"][side.index()].to_owned() } else { code }
}
