//! The board's state, and the calls that a host makes each frame.

use std::collections::BTreeSet;
use std::path::Path;

use egui::{Color32, Painter, Rect, Ui};
use touchline_model::{Side, Timeline};
use touchline_scene::{MarkVertex, Scene};

use crate::palette::Palette;
use crate::pieces::Pieces;
use crate::view::View;
use crate::{BoardCommand, BoardRequest, Overlay, Style, pitch};

#[derive(Debug, thiserror::Error)]
#[error("the drawings could not be read")]
pub struct NotesError;

#[derive(Clone, Default)]
pub struct Board {
    overlays: BTreeSet<Overlay>,
    style: Style,
    view: View,
    margins: (f32, f32),
    range: Option<(f64, f64)>,
}

impl Board {
    pub fn new(overlays: &[Overlay]) -> Self {
        Self { overlays: overlays.iter().copied().collect(), ..Self::default() }
    }

    pub fn open_notes(&mut self, _replay: &Path) -> Result<(), NotesError> {
        Ok(())
    }

    pub fn clone_for_export(&self) -> Self {
        self.clone()
    }

    pub fn backdrop(&self) -> Color32 {
        self.style.backdrop()
    }

    pub fn set_margins(&mut self, top: f32, bottom: f32) {
        self.margins = (top, bottom);
    }

    pub fn range(&self) -> Option<(f64, f64)> {
        self.range
    }

    pub fn bookmarks(&self) -> impl Iterator<Item = (f64, &str)> {
        std::iter::empty()
    }

    pub fn apply(&mut self, command: BoardCommand, _timeline: &Timeline, _t: f64) -> Vec<BoardRequest> {
        if let BoardCommand::Toggle(overlay) = command
            && !self.overlays.remove(&overlay)
        {
            self.overlays.insert(overlay);
        }
        Vec::new()
    }

    pub fn ground_marks(&mut self, _timeline: &Timeline, _scene: &Scene) -> Vec<MarkVertex> {
        Vec::new()
    }

    pub fn paint(&mut self, painter: &Painter, rect: Rect, timeline: &Timeline, scene: &Scene) {
        if scene.board_opacity <= 0.0 {
            return;
        }
        let mut painter = painter.with_clip_rect(rect);
        painter.multiply_opacity(scene.board_opacity);
        let palette = Palette::new(self.style, Some(Side::BOTH.map(|side| scene.cast.team_kit(side).shirt)));
        if scene.board_opacity < 1.0 {
            painter.rect_filled(rect, 0.0, palette.backdrop);
        }
        let area = rect.with_min_y(rect.top() + self.margins.0).with_max_y(rect.bottom() - self.margins.1);
        let map = self.view.mapping(area, 0.0, scene.ground.size, 1.0);
        pitch::paint(&painter, map, &scene.ground, &palette);
        if let Some(sample) = timeline.sample(scene.t) {
            Pieces { map, palette: &palette, selected: &[] }.paint(&painter, timeline, &sample);
        }
    }

    pub fn ui(
        &mut self,
        _ui: &mut Ui,
        _rect: Rect,
        _timeline: &Timeline,
        _scene: &Scene,
    ) -> Vec<BoardRequest> {
        Vec::new()
    }
}
