//! From a Timeline and a time to a scene and its graphics: the one path of the window, the browser, stills,
//! clips and benchmarks.

mod clips;
mod linked_images;
mod signs;

use std::sync::Arc;
use std::time::Duration;

use egui::{Painter, Rect};
use touchline_board::{Board, NotesError};
use touchline_hud::Hud;
use touchline_model::{Branding, MatchInit, Timeline};
use touchline_scene::{CameraMode, Scene, Stage};

use crate::{Backdrop, Compositor, Fetcher, Platform, ViewOptions};
use linked_images::{LinkedImages, OwnBranding};
pub(crate) use signs::SignsGiven;

/// The user's choice of camera, overlays and graphics. It needs no GPU.
pub struct Presentation {
    pub stage: Stage,
    pub board: Board,
    pub hud: Hud,
    /// Points at the foot of the picture that the board leaves for a player's controls.
    pub(crate) board_inset: f32,
    platform: Arc<dyn Platform>,
    /// What each new match starts from.
    view: ViewOptions,
    images: Option<LinkedImages>,
    own_branding: Option<Arc<OwnBranding>>,
    has_checked_names: bool,
}

impl Presentation {
    pub fn new(view: &ViewOptions, platform: Arc<dyn Platform>) -> Self {
        let mut hud = Hud::default();
        (hud.visible, hud.sheet) = (view.hud, view.sheet);
        Self {
            stage: stage_on(view.camera.unwrap_or_default()),
            board: new_board(view),
            hud,
            board_inset: 0.0,
            platform,
            view: view.clone(),
            images: None,
            own_branding: None,
            has_checked_names: false,
        }
    }

    /// For a branding that the shell puts on every stream: it shows before a match has begun, and `fetcher` gives
    /// the pictures at these `uris`. Call it before a match is opened.
    pub fn set_own_branding(&mut self, look: Branding, uris: Vec<String>, fetcher: Arc<dyn Fetcher>) {
        let images = LinkedImages::new(fetcher.clone(), None);
        look.logo_uri.iter().for_each(|uri| images.request_logo(uri));
        (self.hud.branding, self.images) = (Some(look.clone()), Some(images));
        self.own_branding = Some(Arc::new(OwnBranding { look, uris, fetcher }));
    }

    /// The channel's name, or else ours.
    pub fn channel_name(&self) -> &str {
        self.hud.branding.as_ref().map_or("Touchline", |branding| &branding.name)
    }

    /// Forgets the last match, and finds this one's drawings, faces, avatars and speech.
    pub fn open_match(&mut self, sources: &[String], init: Option<&MatchInit>) -> Result<(), NotesError> {
        self.stage = self.stage.for_next_match();
        let last = std::mem::replace(&mut self.board, new_board(&self.view));
        self.board.show_drawings(last.shows_drawings());
        self.board.carry_on_from(last);
        let lasting = sources.iter().map(|source| self.platform.name_of(source).lasting);
        self.board.host_mut().source = lasting.collect::<Option<_>>().unwrap_or_default();
        self.hud.begin_match();
        let fetcher = self.platform.fetcher(sources, self.view.allow_remote_assets);
        (self.images, self.has_checked_names) =
            (Some(LinkedImages::new(fetcher, self.own_branding.clone())), false);
        let notes = self.platform.notes(sources, init);
        notes.map_or(Ok(()), |notes| self.board.open_notes_in(notes.storage, &notes.replay))
    }

    /// Gets what the stream links to, under the origin rule.
    pub fn fetcher(&self) -> Option<Arc<dyn Fetcher>> {
        self.images.as_ref().map(|images| images.fetcher.clone())
    }

    /// Whether faces or avatars are still on their way.
    pub fn is_loading(&self) -> bool {
        self.images.as_ref().is_some_and(LinkedImages::is_loading)
    }

    /// Blocks until they have come. Once `limit` has run out, it never waits again.
    pub fn wait_for_images(&self, limit: Duration) {
        self.images.iter().for_each(|images| images.wait(limit));
    }

    /// Hands the renderer each avatar and crest that it does not have yet. True if there were any.
    pub fn give_avatars(&self, compositor: &mut Compositor) -> bool {
        let Some(store) = self.images.as_ref().map(LinkedImages::store) else { return false };
        let figures = &mut compositor.renderer.figures;
        let has_new =
            store.logos.iter().fold(false, |any, (uri, sizes)| figures.set_crest(uri, &sizes[0]) | any);
        let avatars = store.avatars.clone().into_iter();
        avatars.fold(has_new, |any, (uri, avatar)| compositor.set_avatar(uri, avatar) | any)
    }

    /// Hands it the last `scene` as it was when the shutter opened, if its preset blurs what moves.
    pub fn give_movement(&mut self, compositor: &mut Compositor, timeline: &Timeline, scene: &Scene) {
        let is_wanted = compositor.renderer.settings.preset().motion_blur && scene.board_opacity < 1.0;
        compositor
            .renderer
            .set_earlier(is_wanted.then(|| self.stage.earlier(timeline, scene, 1.0)).flatten());
    }

    /// The same camera, overlays and graphics, with no room left for controls.
    pub fn clone_for_export(&self) -> Self {
        let mut hud = self.hud.clone();
        // Textures belong to one egui context.
        (hud.bottom_inset, hud.is_beside_panel, hud.portraits, hud.logos) = Default::default();
        (hud.side_inset, hud.title_card) = (0.0, None);
        let mut stage = Stage::default();
        stage.choose(self.stage.choice());
        stage.follow(self.stage.followed());
        Self {
            stage,
            board: self.board.clone_for_export(),
            hud,
            images: self.images.clone(),
            has_checked_names: true,
            own_branding: self.own_branding.clone(),
            ..Self::new(&self.view, self.platform.clone())
        }
    }

    /// The scene with the playhead at `t`. Only the user's own camera moves depend on `wall_dt_secs`.
    pub fn scene(&mut self, timeline: &Timeline, t: f64, aspect: f32, wall_dt_secs: f32) -> Scene {
        self.images.iter().for_each(|images| images.request(timeline));
        self.hud.branding =
            timeline.init().branding().or_else(|| Some(self.own_branding.as_ref()?.look.clone()));
        let mut scene = self.stage.scene(timeline, t, aspect, wall_dt_secs);
        self.tell_board_of_camera(timeline);
        if scene.board_opacity < 1.0 {
            scene.ground_marks = self.board.ground_marks(timeline, &scene);
        }
        scene
    }

    /// Paints the board and the broadcast graphics over `picture`.
    pub fn paint(&mut self, painter: &Painter, picture: Rect, timeline: &Timeline, scene: &Scene, t: f64) {
        self.upload_faces(painter.ctx(), timeline);
        self.upload_logos(painter.ctx());
        if let Some(branding) = &self.hud.branding
            && !std::mem::replace(&mut self.has_checked_names, true)
        {
            signs::check_names(painter, timeline.init(), branding);
        }
        self.hud.side_inset = self.board.panel_width();
        self.board.set_margins(self.hud.board_margin(painter, picture), self.board_inset);
        self.board.paint(painter, picture, timeline, scene);
        self.hud.paint(painter, picture, timeline, scene, t);
    }

    fn upload_faces(&mut self, ctx: &egui::Context, timeline: &Timeline) {
        let Some(store) = self.images.as_ref().map(LinkedImages::store) else { return };
        for person in timeline.people() {
            if let Some(face) = person.player.face_uri.as_ref().and_then(|uri| store.faces.get(uri)) {
                let upload = || ctx.load_texture("face", face.clone(), egui::TextureOptions::LINEAR);
                self.hud.portraits.entry(person.ix).or_insert_with(upload);
            }
        }
    }

    pub(crate) fn upload_logos(&mut self, ctx: &egui::Context) {
        let Some(store) = self.images.as_ref().map(LinkedImages::store) else { return };
        let upload = |logo: &Arc<image::RgbaImage>| {
            let size = [logo.width() as usize, logo.height() as usize];
            let picture = egui::ColorImage::from_rgba_premultiplied(size, logo);
            ctx.load_texture("logo", picture, egui::TextureOptions::LINEAR)
        };
        for (uri, sizes) in &store.logos {
            self.hud.logos.entry(uri.clone()).or_insert_with(|| sizes.iter().map(upload).collect());
        }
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

fn new_board(view: &ViewOptions) -> Board {
    Board::new(&view.overlays).with_flags(&view.board_flags)
}

fn stage_on(camera: CameraMode) -> Stage {
    let mut stage = Stage::default();
    stage.set_camera(camera);
    stage
}
