//! From a Timeline and a time to a finished picture: the one path of the window, stills, clips and benchmarks.
//!
//! [`Studio`] holds the user's choices and needs no GPU. [`Compositor`] holds the GPU's objects and no match
//! state, so it can be rebuilt when the device is lost. [`Headless`] joins the two for a picture in memory.

mod compositor;
mod graphics_pass;
mod headless;
mod likenesses;

use std::sync::Arc;

use egui::{Painter, Rect};
use touchline_board::{Board, NotesError};
use touchline_client::{Assets, Location};
use touchline_hud::Hud;
use touchline_model::Timeline;
use touchline_scene::{CameraMode, Scene, Stage};
use touchline_sound::Fetch;

pub use compositor::{Backdrop, Compositor, Graphics};
pub use headless::Headless;

use crate::ViewOptions;
use likenesses::Likenesses;

pub struct Studio {
    pub stage: Stage,
    pub board: Board,
    pub hud: Hud,
    /// Points at the foot of the picture that the board leaves for a player's controls.
    pub(crate) board_inset: f32,
    /// What each new match starts from.
    view: ViewOptions,
    likenesses: Option<Likenesses>,
}

impl Studio {
    pub(crate) fn new(view: &ViewOptions) -> Self {
        let mut hud = Hud::default();
        (hud.visible, hud.sheet) = (view.hud, view.sheet);
        Self {
            stage: stage_on(view.camera.unwrap_or_default()),
            board: new_board(view),
            hud,
            board_inset: 0.0,
            view: view.clone(),
            likenesses: None,
        }
    }

    /// Forgets the last match, and finds this one's drawings, faces, avatars and speech beside its source.
    pub fn begin_match(&mut self, sources: &[String]) -> Result<(), NotesError> {
        (self.stage, self.board) = (stage_on(self.stage.camera()), new_board(&self.view));
        self.hud.begin_match();
        let location = sources.first().and_then(|source| Location::parse(source).ok());
        let location =
            location.filter(|location| !matches!(location, Location::File(path) if !path.exists()));
        let assets =
            Assets::new(location.as_ref().unwrap_or(&Location::Stdin), self.view.allow_remote_assets);
        let fetch = move |uri: &str, most| assets.fetch(uri, most).map_err(|error| error.to_string());
        self.likenesses = Some(Likenesses::new(Arc::new(fetch)));
        if let Some(Location::File(path)) = location { self.board.open_notes(&path) } else { Ok(()) }
    }

    /// Gets what the stream links to, under the origin rule.
    pub fn fetch(&self) -> Option<Fetch> {
        self.likenesses.as_ref().map(|likenesses| likenesses.fetch.clone())
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.likenesses.as_ref().is_some_and(Likenesses::is_loading)
    }

    /// Hands the renderer each avatar that it does not have yet. True if there were any.
    pub(crate) fn dress(&self, compositor: &mut Compositor) -> bool {
        let avatars = self.likenesses.iter().flat_map(|likenesses| likenesses.store().avatars.clone());
        avatars.fold(false, |any, (uri, avatar)| compositor.set_avatar(uri, avatar) | any)
    }

    /// The same camera, overlays and graphics, for an export that runs beside the window.
    pub fn clone_for_export(&self) -> Self {
        let mut hud = self.hud.clone();
        // Textures belong to the window's egui context.
        (hud.bottom_inset, hud.is_beside_panel, hud.portraits) = Default::default();
        let mut stage = stage_on(self.stage.camera());
        stage.follow(self.stage.followed());
        Self {
            stage,
            board: self.board.clone_for_export(),
            hud,
            likenesses: self.likenesses.clone(),
            ..Self::new(&ViewOptions::default())
        }
    }

    /// The scene with the playhead at `t`. Only the user's own camera moves depend on `wall_dt_secs`.
    pub fn scene(&mut self, timeline: &Timeline, t: f64, aspect: f32, wall_dt_secs: f32) -> Scene {
        self.likenesses.iter().for_each(|likenesses| likenesses.request(timeline));
        let mut scene = self.stage.scene(timeline, t, aspect, wall_dt_secs);
        if scene.board_opacity < 1.0 {
            scene.ground_marks = self.board.ground_marks(timeline, &scene);
        }
        scene
    }

    /// Paints the board and the broadcast graphics over `picture`.
    pub(crate) fn paint(
        &mut self,
        painter: &Painter,
        picture: Rect,
        timeline: &Timeline,
        scene: &Scene,
        t: f64,
    ) {
        self.upload_faces(painter.ctx(), timeline);
        self.board.set_margins(self.hud.board_margin(painter, picture), self.board_inset);
        self.board.paint(painter, picture, timeline, scene);
        self.hud.paint(painter, picture, timeline, scene, t);
    }

    fn upload_faces(&mut self, ctx: &egui::Context, timeline: &Timeline) {
        let Some(store) = self.likenesses.as_ref().map(Likenesses::store) else { return };
        for person in timeline.people() {
            if let Some(face) = person.player.face_uri.as_ref().and_then(|uri| store.faces.get(uri)) {
                let upload = || ctx.load_texture("face", face.clone(), egui::TextureOptions::LINEAR);
                self.hud.portraits.entry(person.ix).or_insert_with(upload);
            }
        }
    }

    /// What lies under the painted graphics. The board hides the stadium, so that need not be drawn.
    pub(crate) fn backdrop<'a>(&self, scene: &'a Scene) -> Backdrop<'a> {
        if scene.board_opacity < 1.0 {
            Backdrop::Stadium(scene)
        } else {
            Backdrop::Plain(self.board.backdrop())
        }
    }
}

fn new_board(view: &ViewOptions) -> Board {
    Board::new(&view.overlays).with_flags(&view.board_flags)
}

fn stage_on(camera: CameraMode) -> Stage {
    let mut stage = Stage::default();
    stage.set_camera(camera);
    stage
}
