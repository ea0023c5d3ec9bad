//! Text tied to places on the pitch. It stays upright and the same size under any camera.
//!
//! Figures give way to each other and to the players: each takes the best of a few places around its own.
//! The choice depends on the picture alone, so a seek or an export shows what playing would.

use egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, StrokeKind, vec2};
use glam::Vec2;
use touchline_hud::Weight;
use touchline_model::{Side, Timeline};

use crate::discs::disc_radius;
use crate::palette::Palette;
use crate::view::Lens;

const WRAP_POINTS: f32 = 260.0;
const OVERHEAD_METRES: f32 = 2.3;
const GAP_POINTS: f32 = 2.0;

pub(crate) struct Label {
    pub place: Vec2,
    pub side: LabelPlace,
    pub style: LabelStyle,
    pub color: Color32,
    pub text: String,
}

/// Where a label sits: on its place, or clear of a player who stands there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LabelPlace {
    On,
    Above,
    Below,
}

/// In the order in which they claim their places.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LabelStyle {
    /// Part of a mark, so it never moves.
    Bare,
    /// The user's own words, which are always shown.
    Note,
    /// A small figure on a card. It is left out if every place near it is taken.
    Tag,
}

impl Label {
    /// Of two labels of a style, the later has first choice. `discs` are the players' middles on the screen.
    pub fn paint_all(labels: &[Self], discs: &[Pos2], painter: &Painter, lens: Lens, palette: &Palette) {
        let mut labels: Vec<_> = labels.iter().rev().collect();
        labels.sort_by_key(|label| label.style);
        let radius = if let Lens::Board(map) = lens { disc_radius(map) } else { 0.0 };
        let discs =
            discs.iter().map(|&middle| Rect::from_center_size(middle, egui::Vec2::splat(1.6 * radius)));
        let mut room = FreeSpace { picture: painter.clip_rect(), discs: discs.collect(), cards: Vec::new() };
        for label in labels {
            label.paint(&mut room, radius + 6.0, painter, lens, palette);
        }
    }

    fn paint(&self, room: &mut FreeSpace, clearance: f32, painter: &Painter, lens: Lens, palette: &Palette) {
        let height = if self.side == LabelPlace::Above { OVERHEAD_METRES } else { 0.0 };
        let Some(anchor) = lens.screen(self.place, height).filter(|&point| room.picture.contains(point))
        else {
            return;
        };
        let (size, padding, color) = match self.style {
            LabelStyle::Bare => (12.0, vec2(0.0, 0.0), self.color),
            LabelStyle::Tag => (11.0, vec2(5.0, 1.5), self.color),
            LabelStyle::Note => (15.0, vec2(10.0, 5.0), palette.ink),
        };
        let galley = painter.layout(self.text.clone(), Weight::Strong.font(size), color, WRAP_POINTS);
        let Some(card) =
            room.claim(self.places(anchor, galley.size() + 2.0 * padding, clearance), self.style)
        else {
            return;
        };
        if self.style != LabelStyle::Bare {
            let border =
                if self.style == LabelStyle::Note { Stroke::new(1.2, self.color) } else { Stroke::NONE };
            painter.rect(card, 4.0, palette.card.gamma_multiply(0.88), border, StrokeKind::Inside);
        }
        painter.galley(card.min + padding, galley, color);
    }

    /// Where its card could go, best first.
    fn places(&self, anchor: Pos2, size: egui::Vec2, clearance: f32) -> [Rect; 6] {
        let clearance = if self.side == LabelPlace::On { size.y / 2.0 + GAP_POINTS } else { clearance };
        let card = |align: Align2, x, y| align.anchor_size(anchor + vec2(x, y) * clearance, size);
        let (above, below) = (card(Align2::CENTER_BOTTOM, 0.0, -1.0), card(Align2::CENTER_TOP, 0.0, 1.0));
        let (right, left) = (card(Align2::LEFT_CENTER, 1.0, 0.0), card(Align2::RIGHT_CENTER, -1.0, 0.0));
        let row = vec2(0.0, size.y + GAP_POINTS);
        let (higher, lower) = (above.translate(-row), below.translate(row));
        match self.side {
            LabelPlace::On => [card(Align2::CENTER_CENTER, 0.0, 0.0), above, below, right, left, higher],
            LabelPlace::Above => [above, below, right, left, higher, lower],
            LabelPlace::Below => [below, above, right, left, lower, higher],
        }
    }
}

/// What labels must keep inside, and clear of.
struct FreeSpace {
    picture: Rect,
    discs: Vec<Rect>,
    cards: Vec<Rect>,
}

impl FreeSpace {
    fn claim(&mut self, places: [Rect; 6], style: LabelStyle) -> Option<Rect> {
        let zero = egui::Vec2::ZERO;
        let places = places.map(|card| {
            card.translate((self.picture.min - card.min).max(zero) + (self.picture.max - card.max).min(zero))
        });
        let covered =
            |others: &[Rect], card: &Rect| others.iter().filter(|other| other.intersects(*card)).count();
        let mut free = places.into_iter().filter(|card| covered(&self.cards, card) == 0);
        let card = match style {
            LabelStyle::Bare => places[0],
            // The user's own words do not avoid players: they would move too much to be read.
            LabelStyle::Note => free.next().unwrap_or(places[0]),
            LabelStyle::Tag => free.min_by_key(|card| covered(&self.discs, card))?,
        };
        Some(*self.cards.push_mut(card))
    }
}

/// A few letters for a team that are never the same as its opponent's.
pub(crate) fn team_code(timeline: &Timeline, side: Side) -> String {
    let [code, other] = [side, side.opponent()].map(|side| timeline.init().team(side).code());
    if code == other || code.is_empty() { ["HOME", "AWAY"][side.index()].to_owned() } else { code }
}
