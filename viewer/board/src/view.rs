//! Where the pitch lies on the screen.

use egui::{Pos2, Rect, pos2, vec2};
use glam::Vec2;

/// Grass shown around the pitch, in metres: room for the goals and a throw-in.
const SURROUND: Vec2 = Vec2::new(3.6, 3.0);

/// The user's pan and zoom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    /// The place on the pitch at the middle of the board.
    center: Vec2,
    zoom: f32,
}

/// An orthographic map from metres, +y up, to points, +y down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mapping {
    /// Where the centre spot falls.
    pub origin: Pos2,
    pub points_per_metre: f32,
    /// −1 turns the pitch half a turn. It is never mirrored, so a left back stays on his left.
    pub turn: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { center: Vec2::ZERO, zoom: 1.0 }
    }
}

impl View {
    /// Fits the pitch in `area`, clear of a `gutter` at its left, and as near the middle as that allows.
    pub fn mapping(self, area: Rect, gutter: f32, pitch: Vec2, turn: f32) -> Mapping {
        let shown = pitch + 2.0 * SURROUND;
        let fit = (Vec2::new(area.width() - gutter, area.height()) / shown).min_element().max(1e-3);
        let middle = pos2(area.center().x.max(area.left() + gutter + shown.x * fit / 2.0), area.center().y);
        let centered = Mapping { origin: middle, points_per_metre: fit * self.zoom, turn };
        Mapping { origin: centered.screen(-self.center), ..centered }
    }
}

impl Mapping {
    pub fn screen(self, place: Vec2) -> Pos2 {
        self.origin + self.direction(place) * self.points_per_metre
    }

    pub fn direction(self, on_pitch: Vec2) -> egui::Vec2 {
        vec2(on_pitch.x, -on_pitch.y) * self.turn
    }
}
