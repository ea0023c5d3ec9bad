//! Where the pitch lies on the screen.

use egui::{Pos2, Rect, pos2, vec2};
use glam::Vec2;
use touchline_scene::Camera;

/// Grass shown around the pitch, in metres: room for the goals and a throw-in.
const SURROUND: Vec2 = Vec2::new(3.6, 3.0);

const ZOOM_RANGE: (f32, f32) = (0.6, 12.0);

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

    /// Moves the pitch by `metres`, but never out of sight.
    pub fn pan(&mut self, metres: Vec2, pitch: Vec2) {
        self.center = (self.center - metres).max(-pitch / 2.0).min(pitch / 2.0);
    }

    /// Zooms, keeping `place` where it is on the screen.
    pub fn zoom_about(&mut self, place: Vec2, factor: f32, pitch: Vec2) {
        let zoom = (self.zoom * factor).clamp(ZOOM_RANGE.0, ZOOM_RANGE.1);
        self.pan((self.center - place) * (1.0 - self.zoom / zoom), pitch);
        self.zoom = zoom;
    }
}

impl Mapping {
    pub fn screen(self, place: Vec2) -> Pos2 {
        self.origin + self.direction(place) * self.points_per_metre
    }

    pub fn direction(self, on_pitch: Vec2) -> egui::Vec2 {
        vec2(on_pitch.x, -on_pitch.y) * self.turn
    }

    pub fn place(self, screen: Pos2) -> Vec2 {
        let offset = (screen - self.origin) * self.turn / self.points_per_metre;
        Vec2::new(offset.x, -offset.y)
    }
}

/// However the pitch is being seen.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Lens {
    Board(Mapping),
    Camera(Camera, Rect),
}

impl Lens {
    /// `None` behind the camera. The board ignores `height`.
    pub fn screen(self, place: Vec2, height: f32) -> Option<Pos2> {
        match self {
            Self::Board(map) => Some(map.screen(place)),
            Self::Camera(camera, picture) => {
                let within = camera.project(place.extend(height), picture.aspect_ratio())?;
                Some(picture.lerp_inside(vec2(within.x, within.y)))
            }
        }
    }

    /// `None` above the horizon.
    pub fn place(self, screen: Pos2) -> Option<Vec2> {
        match self {
            Self::Board(map) => Some(map.place(screen)),
            Self::Camera(camera, picture) => {
                let within = (screen - picture.min) / picture.size();
                camera.ground_under(Vec2::new(within.x, within.y), picture.aspect_ratio())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PITCH: Vec2 = Vec2::new(105.0, 68.0);

    fn mapping(view: View, turn: f32) -> Mapping {
        view.mapping(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0)), 0.0, PITCH, turn)
    }

    #[test]
    fn x_runs_right_and_y_up_at_one_scale_and_turning_does_not_mirror() {
        for turn in [1.0, -1.0] {
            let map = mapping(View::default(), turn);
            let offset = (map.screen(Vec2::new(10.0, 20.0)) - map.origin) / map.points_per_metre;
            assert!((offset - vec2(10.0, -20.0) * turn).length() < 1e-3);
        }
    }

    #[test]
    fn zooming_keeps_the_place_under_the_pointer() {
        let (mut view, pointer) = (View::default(), pos2(900.0, 200.0));
        let place = mapping(view, -1.0).place(pointer);
        view.zoom_about(place, 2.5, PITCH);
        assert!(mapping(view, -1.0).screen(place).distance(pointer) < 0.01);
    }
}
