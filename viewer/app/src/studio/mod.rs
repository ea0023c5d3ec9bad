//! From a Timeline and a time to a finished picture: the one path of the window, stills, clips and benchmarks.
//!
//! [`Studio`] holds the user's choices and needs no GPU. [`Compositor`] holds the GPU's objects and no match
//! state, so it can be rebuilt when the device is lost. [`Headless`] joins the two for a picture in memory.

mod compositor;
mod headless;

use egui::{Painter, Rect};
use touchline_board::Board;
use touchline_hud::Hud;
use touchline_model::Timeline;
use touchline_scene::{Scene, Stage};

pub use compositor::{Backdrop, Compositor, Graphics};
pub use headless::Headless;

use crate::ViewOptions;

#[derive(Default)]
pub struct Studio {
    pub stage: Stage,
    pub board: Board,
    pub hud: Hud,
}

impl Studio {
    pub fn new(view: &ViewOptions) -> Self {
        let mut stage = Stage::default();
        stage.set_camera(view.camera.unwrap_or_default());
        Self {
            stage,
            board: Board::new(&view.overlays),
            hud: Hud { visible: view.hud, sheet: view.sheet, ..Hud::default() },
        }
    }

    /// The same camera, overlays and graphics, for an export that runs beside the window.
    pub fn clone_for_export(&self) -> Self {
        let hud = Hud { bottom_inset: 0.0, portraits: Default::default(), ..self.hud.clone() };
        let mut stage = Stage::default();
        stage.set_camera(self.stage.camera());
        stage.follow(self.stage.followed());
        Self { stage, board: self.board.clone_for_export(), hud }
    }

    /// The scene with the playhead at `t`. Only the user's own camera moves depend on `wall_dt_secs`.
    pub fn scene(&mut self, timeline: &Timeline, t: f64, aspect: f32, wall_dt_secs: f32) -> Scene {
        let mut scene = self.stage.scene(timeline, t, aspect, wall_dt_secs);
        if scene.board_opacity < 1.0 {
            scene.ground_marks = self.board.ground_marks(timeline, &scene);
        }
        scene
    }

    /// Paints the board and the broadcast graphics over `picture`.
    pub fn paint(&mut self, painter: &Painter, picture: Rect, timeline: &Timeline, scene: &Scene, t: f64) {
        self.board.set_margins(self.hud.board_margin(painter, picture), self.hud.bottom_inset);
        self.board.paint(painter, picture, timeline, scene);
        self.hud.paint(painter, picture, timeline, scene, t);
    }

    /// What lies under the painted graphics. The board hides the stadium, so that need not be drawn.
    pub fn backdrop<'a>(&self, scene: &'a Scene) -> Backdrop<'a> {
        if scene.board_opacity < 1.0 {
            Backdrop::Stadium(scene)
        } else {
            Backdrop::Plain(self.board.backdrop())
        }
    }
}
