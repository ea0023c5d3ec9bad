//! The whole viewer but its window and its GPU: it takes egui's input, and gives a Scene and egui's shapes.

mod apply;
mod backfill;
mod extent;
mod intake;
mod jobs;
mod report;
mod saving;
mod script;
mod source;
#[cfg(test)]
pub mod tests;

use std::path::PathBuf;
use std::time::Duration;

use touchline_client::Link;
use touchline_hud::palette::INK;
use touchline_hud::{Hud, Sheet};
use touchline_model::{Millis, TimeSpec, Timeline};
use touchline_render::{Gpu, Settings, ThemeSource};
use touchline_scene::{Motion, Playhead, Scene, Status, Supply};
use touchline_sound::Speakers;

pub use extent::Extent;
pub use intake::{Opener, Reception};
pub use jobs::Job;
pub use script::Remote;

use crate::controls::{BAR_HEIGHT, Controls, Deck, Diagnostics};
use crate::preferences::Preferences;
use crate::{Backdrop, Command, QualityChoice, Studio, ViewOptions};
use intake::Intake;
use jobs::Jobs;
use script::Script;

/// How often a still picture looks for news from its source, its script or its jobs.
const IDLE_POLL: Duration = Duration::from_millis(200);
/// A longer frame is a stall, after which what was missed stays missed.
const STALL_SECS: f64 = 1.5;

/// What to play first, and how.
pub struct Launch {
    pub opener: Opener,
    pub sources: Vec<String>,
    pub at: Option<TimeSpec>,
    pub view: ViewOptions,
    /// Where to write the first source's stream as it comes.
    pub record: Option<PathBuf>,
    pub mute: bool,
    /// Where settings are remembered. `None` remembers nothing.
    pub settings_path: Option<PathBuf>,
}

/// What only the window can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Fullscreen(bool),
    Browse,
    Print(String),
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

pub struct Player {
    pub studio: Studio,
    pub playhead: Playhead,
    pub choices: Choices,
    pub preferences: Preferences,
    pub diagnostics: Diagnostics,
    pub controls: Controls,
    pub requests: Vec<Request>,
    settings_path: Option<PathBuf>,
    saved_preferences: Preferences,
    opener: Opener,
    intake: Intake,
    /// Sources to open once the present ones are no longer borrowed.
    next_sources: Option<Vec<String>>,
    start_at: Option<TimeSpec>,
    match_number: u32,
    has_reported_end: bool,
    /// The summary of this break in play was dismissed. The next break gets its own.
    has_put_summary_away: bool,
    scene: Option<Scene>,
    /// Commands for after this frame's scene is made.
    deferred: Vec<Command>,
    script: Script,
    jobs: Jobs,
    /// Started when first unmuted, so that a silent viewer never opens the sound device.
    speakers: Option<Speakers>,
}

impl Player {
    /// Starts reading the source at once.
    pub fn new(launch: Launch) -> Self {
        let preferences = launch.settings_path.as_deref().map(Preferences::load).unwrap_or_default();
        let view = launch.view;
        let mut studio = Studio::new(&view);
        studio.board_inset = BAR_HEIGHT;
        let hud = &mut studio.hud;
        (hud.radar, hud.nameplates, hud.ticker) =
            (preferences.radar, preferences.nameplates, preferences.ticker);
        let remembered_theme = || ThemeSource::open(preferences.theme.as_ref()?).ok();
        Self {
            studio,
            playhead: Playhead::default(),
            choices: Choices {
                quality: view.quality.unwrap_or(preferences.quality),
                fx: view.fx.unwrap_or(preferences.fx),
                theme: view.theme.or_else(remembered_theme).unwrap_or_default(),
                sound: preferences.sound && !launch.mute,
                fullscreen: false,
            },
            saved_preferences: preferences.clone(),
            preferences,
            diagnostics: Diagnostics::default(),
            controls: Controls::default(),
            requests: Vec::new(),
            settings_path: launch.settings_path,
            intake: Intake::start(launch.opener.clone(), launch.sources, launch.record),
            opener: launch.opener,
            next_sources: None,
            start_at: launch.at,
            match_number: 0,
            has_reported_end: false,
            has_put_summary_away: false,
            scene: None,
            deferred: Vec::new(),
            script: Script::default(),
            jobs: Jobs::default(),
            speakers: None,
        }
    }

    /// One frame, `dt_secs` of real time after the last. It asks egui for the next when that is due.
    pub fn frame_ui(&mut self, ui: &mut egui::Ui, dt_secs: f64) {
        let shared = self.intake.reception();
        let mut reception = shared.lock();
        self.take_news(&mut reception);
        let mut motion = self.advance(&reception, dt_secs);

        let deck = Deck {
            reception: &reception,
            sources: &self.intake.sources,
            playhead: &self.playhead,
            studio: &self.studio,
            scene: self.scene.as_ref(),
            choices: &self.choices,
            preferences: &self.preferences,
            diagnostics: &self.diagnostics,
            jobs: &self.jobs.running,
        };
        let commands = self.controls.ui(ui, &deck);
        let mut has_acted = !commands.is_empty();
        commands.into_iter().for_each(|command| self.apply(command, &reception));
        has_acted |= self.run_script(&reception, dt_secs);
        if has_acted {
            let moved = self.advance(&reception, 0.0);
            motion = Motion { from: motion.from, to: moved.to, jumped: motion.jumped || moved.jumped };
        }

        // The first picture is of the time that was asked for, and not of a kick-off on the way to it.
        let is_on_its_way = self.scene.is_none()
            && self.playhead.pending_seek().is_some()
            && reception.supply == Supply::Loading;
        if let Some(timeline) = reception.playable().filter(|_| !is_on_its_way) {
            has_acted |= self.picture_ui(ui, timeline, &reception, dt_secs);
        }
        self.sound(&reception, motion);
        for command in std::mem::take(&mut self.deferred) {
            self.apply_to_scene(command, &reception);
        }
        reception.wanted = self.wanted_time(&reception);
        self.schedule(ui.ctx(), has_acted);
        drop(reception);
        if let Some(sources) = self.next_sources.take() {
            self.open(sources);
        }
    }

    /// `wake` is called with each command, to bring on a frame.
    pub fn remote(&self, wake: impl Fn() + Send + Sync + 'static) -> Remote {
        self.script.remote(wake)
    }

    /// The scene of the last frame.
    #[cfg(test)]
    pub fn scene(&self) -> Option<&Scene> {
        self.scene.as_ref()
    }

    pub fn backdrop(&self) -> Backdrop<'_> {
        self.scene.as_ref().map_or(Backdrop::Plain(INK), |scene| self.studio.backdrop(scene))
    }

    /// Whether the picture changes by itself.
    pub fn is_running(&self) -> bool {
        self.scene.is_some() && !matches!(self.playhead.status(), Status::Paused | Status::Ended)
    }

    /// Whether the source has been read to its end, or has failed.
    pub fn is_loaded(&self) -> bool {
        self.intake.reception().lock().supply == Supply::Complete
    }

    /// Why the present source could not be read.
    pub fn failure(&self) -> Option<String> {
        self.intake.reception().lock().failure.clone()
    }

    /// The time of the newest frame that has come.
    pub fn newest_t(&self) -> Option<Millis> {
        self.intake.reception().lock().playable()?.frame_span().map(|(_, newest)| newest)
    }

    pub fn render_settings(&self, gpu: &Gpu) -> Settings {
        let Choices { quality, fx, theme, .. } = &self.choices;
        Settings { quality: quality.on(gpu), fx: *fx, theme: theme.theme(), ..Settings::default() }
    }

    /// Does what needs no frame. True if the picture has changed.
    pub fn poll(&mut self) -> bool {
        self.save_preferences();
        let change = self.choices.theme.poll_change();
        if let Some(Err(error)) = &change {
            self.controls.notices.warn(error);
        }
        change.is_some()
    }

    /// Until the next frame.
    pub fn fall_silent(&mut self) {
        self.speakers = None;
    }

    /// Waits for the files that are being saved.
    pub fn finish(&mut self) {
        self.save_preferences();
        if !self.jobs.running.is_empty() {
            tracing::warn!("waiting for a file that is still being saved");
        }
        self.jobs.finish_all().into_iter().for_each(|outcome| self.report_saved(outcome));
    }

    fn advance(&mut self, reception: &Reception, dt_secs: f64) -> Motion {
        let Some(timeline) = reception.playable() else { return Motion { from: 0.0, to: 0.0, jumped: true } };
        let motion = self.playhead.advance(dt_secs, timeline, reception.supply);
        if let Some(error) = self.playhead.take_error() {
            self.controls.notices.warn(error);
        }
        Motion { jumped: motion.jumped || dt_secs > STALL_SECS, ..motion }
    }

    /// True if anything was done. A command that reads the picture ends this frame's share.
    fn run_script(&mut self, reception: &Reception, dt_secs: f64) -> bool {
        self.script.wait_secs = (self.script.wait_secs - dt_secs).max(0.0);
        let is_arriving =
            reception.supply != Supply::Complete && !matches!(reception.link, Link::Reconnecting { .. });
        let mut has_acted = false;
        while self.deferred.is_empty() && self.next_sources.is_none() {
            let lacks_data = reception.playable().is_none() || self.playhead.pending_seek().is_some();
            match self.script.next(is_arriving && lacks_data) {
                Some(Ok(command)) => self.apply(command, reception),
                Some(Err(error)) => self.controls.notices.warn(error),
                None => break,
            }
            has_acted = true;
        }
        has_acted
    }

    /// True if the board asked for something.
    fn picture_ui(
        &mut self,
        ui: &mut egui::Ui,
        timeline: &Timeline,
        reception: &Reception,
        dt_secs: f64,
    ) -> bool {
        let (picture, t) = (ui.ctx().viewport_rect(), self.playhead.t());
        if self.has_put_summary_away && !Hud::is_interval(timeline, t) {
            (self.studio.hud.sheet, self.has_put_summary_away) = (Sheet::Auto, false);
        }
        self.studio.hud.knows_score = reception.score_at(t).is_some();
        self.studio.hud.bottom_inset = self.controls.bottom_inset();
        self.studio.hud.is_beside_panel = self.controls.shows_events() || self.studio.board.shows_panel();
        // After a rest, a camera change should still be seen to ease.
        let scene = self.studio.scene(timeline, t, picture.aspect_ratio(), dt_secs.min(0.1) as f32);
        self.studio.paint(&ui.painter().with_clip_rect(picture), picture, timeline, &scene, t);
        let requests = self.studio.board.ui(ui, picture, timeline, &scene);
        self.scene = Some(scene);
        let has_requests = !requests.is_empty();
        self.serve_board(requests, reception);
        has_requests
    }

    fn sound(&mut self, reception: &Reception, motion: Motion) {
        if self.choices.sound && self.scene.is_some() && self.speakers.is_none() {
            self.speakers = Some(Speakers::start());
            self.link_commentary();
        }
        let Some(speakers) = &mut self.speakers else { return };
        speakers.set_volume(if self.choices.sound && self.scene.is_some() {
            self.preferences.volume
        } else {
            0.0
        });
        if let Some(timeline) = reception.playable() {
            let is_playing =
                matches!(self.playhead.status(), Status::Playing | Status::Live | Status::Behind { .. });
            speakers.follow(timeline, motion, if is_playing { self.playhead.rate() } else { 0.0 });
        }
    }

    fn schedule(&self, ctx: &egui::Context, has_acted: bool) {
        if has_acted
            || self.is_running()
            || self.controls.notices.is_any_unseen()
            || self.scene.is_some() && self.studio.stage.is_easing()
        {
            ctx.request_repaint();
        } else if self.script.wait_secs > 0.0 {
            ctx.request_repaint_after(Duration::from_secs_f64(self.script.wait_secs).min(IDLE_POLL));
        } else if !self.has_reported_end
            || self.studio.is_loading()
            || self.script.is_waiting()
            || !self.jobs.running.is_empty()
        {
            ctx.request_repaint_after(IDLE_POLL);
        }
    }

    fn save_preferences(&mut self) {
        let Some(path) = self.settings_path.as_ref().filter(|_| self.preferences != self.saved_preferences)
        else {
            return;
        };
        self.saved_preferences = self.preferences.clone();
        if let Err(error) = self.preferences.save(path) {
            tracing::warn!("settings will not be remembered: cannot write {}: {error}", path.display());
            self.settings_path = None;
        }
    }
}
