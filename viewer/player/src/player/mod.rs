//! The viewer's state: it takes egui's input and a source's updates, and gives a Scene and egui's shapes.

mod apply;
mod backfill;
mod extent;
mod frame;
mod jobs;
mod on_air;
mod playlist;
mod reception;
mod report;
mod saving;
mod script;
mod source;
#[cfg(test)]
mod tests;
mod wanted;

use std::sync::Arc;

use image::RgbaImage;
use touchline_hud::palette::INK;
use touchline_model::{Millis, TimeSpec, Timeline};
use touchline_render::{Gpu, Quality, Settings, Theme, ThemeSource};
use touchline_scene::{CameraChoice, Playhead, Scene, Status, Supply};

pub use extent::Extent;
pub use jobs::{Job, Progress};
pub use reception::Reception;
pub use report::Summary;
pub use saving::{Capture, ClipRequest, SaveAs};

use crate::controls::{Controls, Diagnostics, opening_words};
use crate::{
    Abilities, Backdrop, Command, Commentator, Platform, Preferences, Presentation, QualityChoice,
    SoundOutput, Source, ViewOptions,
};
use jobs::Jobs;
use playlist::PlayThrough;
use script::Script;
use wanted::Wanted;

/// What to play first, and how.
#[non_exhaustive]
pub struct Start {
    pub sources: Vec<String>,
    pub at: Option<TimeSpec>,
    pub paused: bool,
    pub view: ViewOptions,
    /// In place of the view's, which cannot name them all.
    pub camera: Option<CameraChoice>,
    /// The id of a player for the camera to follow.
    pub follow: Option<String>,
    pub mute: bool,
    /// Off, only a script can work the viewer.
    pub controls: bool,
    pub preferences: Preferences,
    /// Shown with the first picture.
    pub warnings: Vec<String>,
    /// His language is also that of the graphics.
    pub commentator: Commentator,
}

impl Start {
    pub fn new(sources: Vec<String>) -> Self {
        Self {
            sources,
            at: None,
            paused: false,
            view: ViewOptions::default(),
            camera: None,
            follow: None,
            mute: false,
            controls: true,
            preferences: Preferences::default(),
            warnings: Vec::new(),
            commentator: Commentator::default(),
        }
    }
}

/// What only the shell can do.
#[non_exhaustive]
pub enum Request {
    Fullscreen(bool),
    Browse,
    Share,
    Print(String),
    SavePicture(SaveAs, RgbaImage),
    SaveClip(Box<ClipRequest>),
    Quit,
}

/// The choices in force. Flags change these without changing what is remembered.
pub struct Choices {
    pub quality: QualityChoice,
    pub fx: bool,
    pub theme: ThemeSource,
    pub sound: bool,
    pub fullscreen: bool,
}

impl Choices {
    /// `auto` is the preset for when none was chosen.
    pub fn render_settings(&self, gpu: &Gpu, auto: Quality) -> Settings {
        let quality = self.quality.fixed().unwrap_or(auto).at_most_for(gpu);
        Settings { quality, fx: self.fx, theme: self.theme.theme(), render_scale: 1.0, pixel_ratio: 1.0 }
    }

    /// The name of the built-in theme that is in force, if one is.
    pub fn built_in_theme(&self) -> Option<&'static str> {
        static BUILT_IN: std::sync::LazyLock<[Option<Theme>; Theme::NAMES.len()]> =
            std::sync::LazyLock::new(|| Theme::NAMES.map(Theme::built_in));
        let theme = self.theme.theme();
        BUILT_IN.iter().position(|known| known.as_ref() == Some(&theme)).map(|index| Theme::NAMES[index])
    }
}

pub struct Player {
    pub(crate) presentation: Presentation,
    pub(crate) playhead: Playhead,
    pub(crate) choices: Choices,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) controls: Controls,
    pub(crate) requests: Vec<Request>,
    pub(crate) captures: Vec<Capture>,
    platform: Arc<dyn Platform>,
    abilities: Abilities,
    preferences: Preferences,
    saved_preferences: Preferences,
    sources: Vec<String>,
    /// `None` once it has ended.
    source: Option<Box<dyn Source>>,
    has_backlog: bool,
    reception: Reception,
    wanted: Wanted,
    /// Sources to open once the present match is no longer borrowed.
    next_sources: Option<Vec<String>>,
    start_at: Option<TimeSpec>,
    starts_paused: bool,
    start_following: Option<String>,
    shows_controls: bool,
    match_number: u32,
    has_reported_end: bool,
    /// On air, a command changes the sound from the next frame, as it does the picture.
    has_jumped_unheard: bool,
    /// The summary of this break in play was dismissed. The next break gets its own.
    has_put_summary_away: bool,
    scene: Option<Scene>,
    /// Commands for after this frame's scene is made.
    deferred: Vec<Command>,
    script: Script,
    play_through: Option<PlayThrough>,
    jobs: Jobs,
    sound: Option<Box<dyn SoundOutput>>,
}

impl Player {
    /// Starts reading the source at once.
    pub fn new(start: Start, platform: Arc<dyn Platform>) -> Self {
        let Start { view, preferences, .. } = start;
        let mut presentation = Presentation::new(&view, platform.clone());
        let hud = &mut presentation.hud;
        (hud.radar, hud.nameplates, hud.ticker) =
            (preferences.radar, preferences.nameplates, preferences.ticker);
        hud.commentator = start.commentator;
        let remembered_theme = || ThemeSource::open(preferences.theme.as_ref()?).ok();
        let abilities = platform.abilities();
        let mut controls = Controls::new(abilities);
        start.warnings.iter().for_each(|warning| controls.notices.warn(warning));
        let playlist =
            platform.playlist().map(|(storage, path)| presentation.board.open_playlist(storage, path));
        playlist.and_then(Result::err).into_iter().for_each(|error| controls.notices.warn(error));
        start.camera.into_iter().for_each(|camera| presentation.stage.choose(camera));
        Self {
            presentation,
            playhead: Playhead::default(),
            choices: Choices {
                quality: view.quality.unwrap_or(preferences.quality),
                fx: view.fx.unwrap_or(preferences.fx),
                theme: view.theme.or_else(remembered_theme).unwrap_or_default(),
                sound: preferences.sound && !start.mute,
                fullscreen: false,
            },
            diagnostics: Diagnostics::default(),
            controls,
            requests: Vec::new(),
            captures: Vec::new(),
            abilities,
            saved_preferences: preferences.clone(),
            preferences,
            source: Some(platform.open(&start.sources)),
            platform,
            sources: start.sources,
            has_backlog: false,
            reception: Reception::default(),
            wanted: Wanted::default(),
            next_sources: None,
            start_at: start.at,
            starts_paused: start.paused,
            start_following: start.follow,
            shows_controls: start.controls,
            match_number: 0,
            has_reported_end: false,
            has_jumped_unheard: false,
            has_put_summary_away: false,
            scene: None,
            deferred: Vec::new(),
            script: Script::default(),
            play_through: None,
            jobs: Jobs::default(),
            sound: None,
        }
    }

    /// Carried out in the next frame, in order. An error is shown to the user.
    pub fn command(&mut self, command: Result<Command, String>) {
        self.script.push(command);
    }

    /// Follows the player with this id, once the match has begun.
    pub fn follow_at_start(&mut self, id: String) {
        self.start_following = Some(id);
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// The settings, if they have changed since they were last taken.
    pub fn take_changed_preferences(&mut self) -> Option<&Preferences> {
        (self.preferences != self.saved_preferences).then(|| {
            self.saved_preferences = self.preferences.clone();
            &self.preferences
        })
    }

    pub fn preferences_mut(&mut self) -> &mut Preferences {
        &mut self.preferences
    }

    pub fn presentation_mut(&mut self) -> &mut Presentation {
        &mut self.presentation
    }

    pub fn playhead(&self) -> &Playhead {
        &self.playhead
    }

    /// The match, once it has a frame.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.reception.playable()
    }

    pub fn has_picture(&self) -> bool {
        self.scene.is_some()
    }

    /// Whether the picture changes by itself.
    pub fn is_running(&self) -> bool {
        self.has_picture() && !matches!(self.playhead.status(), Status::Paused | Status::Ended)
    }

    /// Whether the source has been read to its end, or has failed.
    pub fn is_loaded(&self) -> bool {
        self.reception.supply == Supply::Complete
    }

    /// Why the present source could not be read.
    pub fn failure(&self) -> Option<&str> {
        self.reception.failure.as_deref()
    }

    /// Whether the user is being asked how the source is to be read.
    pub fn has_question(&self) -> bool {
        self.reception.question.is_some() && !self.controls.has_closed_question
    }

    /// How much of a finite source has been read, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.reception.progress
    }

    /// Why there is no picture yet, in words.
    pub fn waiting_for(&self) -> String {
        let source = self.sources.first().map(|source| self.platform.name_of(source).shown);
        opening_words(
            &self.reception,
            self.playhead.pending_seek().or(self.start_at),
            &source.unwrap_or_default(),
        )
    }

    /// Whether this key does anything.
    pub fn has_key(&self, key: egui::Key, held: egui::Modifiers) -> bool {
        self.shows_controls && self.controls.keymap.command_for(key, held).is_some()
    }

    /// The shell says, since the user can leave full screen without asking the player.
    pub fn set_fullscreen(&mut self, is_on: bool) {
        self.choices.fullscreen = is_on;
    }

    /// For what the shell learns only once its window is open.
    pub fn set_abilities(&mut self, abilities: Abilities) {
        self.abilities = abilities;
    }

    /// Looks at the theme's file; call it a few times a second. True if the picture has changed.
    pub fn poll_theme(&mut self) -> bool {
        let change = self.choices.theme.poll_change();
        if let Some(Err(error)) = &change {
            self.controls.notices.warn(error);
        }
        change.is_some()
    }

    /// Until the next frame.
    pub fn fall_silent(&mut self) {
        self.sound = None;
    }

    pub(crate) fn is_following_live(&self) -> bool {
        matches!(self.reception.supply, Supply::Live { .. }) && self.playhead.is_following()
    }

    pub(crate) fn newest_t(&self) -> Option<Millis> {
        self.timeline()?.frame_span().map(|(_, newest)| newest)
    }

    pub(crate) fn backdrop(&self) -> Backdrop<'_> {
        self.scene.as_ref().map_or(Backdrop::Plain(INK), |scene| self.presentation.backdrop(scene))
    }
}
