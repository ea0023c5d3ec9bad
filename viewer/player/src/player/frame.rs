//! One frame: updates, the playhead, the controls, the script, the picture and the sound, in that order.

use std::time::Duration;

use touchline_hud::{Hud, Sheet};
use touchline_model::Timeline;
use touchline_scene::{Motion, Status, Supply};
use touchline_wire::Link;

use super::{Player, Reception};
use crate::Compositor;
use crate::controls::{PlayerState, bar_height};
use crate::style::is_touch;

/// How often a still picture looks for news from its source, its script or its jobs.
const IDLE_POLL: Duration = Duration::from_millis(200);
/// A longer frame is a stall, after which what was missed stays missed.
const STALL_SECS: f64 = 1.5;
/// Updates may take this share of a frame, so that a match loads without the picture stuttering.
const UPDATES_SHARE: f64 = 0.125;
const LEAST_UPDATES_SECS: f64 = 0.002;
/// While there is no picture to keep smooth, they get this at once.
const MOST_UPDATES_SECS: f64 = 0.03;

impl Player {
    /// One frame, `dt_secs` of real time after the last. It asks egui for the next when that is due.
    pub fn frame_ui(&mut self, ui: &mut egui::Ui, dt_secs: f64) {
        let is_moving = self.is_running() && self.playhead.status() != Status::Buffering;
        let share = if is_moving { dt_secs * UPDATES_SHARE } else { MOST_UPDATES_SECS };
        self.take_updates(Duration::from_secs_f64(share.clamp(LEAST_UPDATES_SECS, MOST_UPDATES_SECS)));
        self.with_reception(|player, reception| player.show_ui(ui, reception, dt_secs));
        self.ask_for_wanted();
        if let Some(sources) = self.next_sources.take() {
            self.open(sources);
        }
    }

    /// In place of a frame while nobody is looking: a live match goes on, and a replay waits where it is.
    pub fn pass_unseen(&mut self, dt_secs: f64) {
        self.take_updates(Duration::from_secs_f64(MOST_UPDATES_SECS));
        let dt_secs = if self.is_following_live() { dt_secs } else { 0.0 };
        self.with_reception(|player, reception| {
            player.take_news(reception);
            player.advance(reception, dt_secs);
        });
    }

    /// Lends out the match, so that `work` can change the player while it reads.
    pub(super) fn with_reception(&mut self, work: impl FnOnce(&mut Self, &Reception)) {
        let reception = std::mem::take(&mut self.reception);
        work(self, &reception);
        self.reception = reception;
    }

    fn show_ui(&mut self, ui: &mut egui::Ui, reception: &Reception, dt_secs: f64) {
        self.take_news(reception);
        let mut motion = self.advance(reception, dt_secs);
        let state = PlayerState {
            reception,
            platform: &*self.platform,
            abilities: self.abilities,
            sources: &self.sources,
            playhead: &self.playhead,
            presentation: &self.presentation,
            scene: self.scene.as_ref(),
            choices: &self.choices,
            preferences: &self.preferences,
            diagnostics: &self.diagnostics,
            jobs: &self.jobs.running,
        };
        let commands = match self.shows_controls {
            true => self.controls.ui(ui, &state),
            false => self.controls.status_only(ui.ctx(), &state),
        };
        let mut has_acted = !commands.is_empty();
        commands.into_iter().for_each(|command| self.apply(command, reception));
        has_acted |= self.run_script(reception, dt_secs);
        has_acted |= self.follow_playlist(reception, dt_secs);
        if has_acted {
            let moved = self.advance(reception, 0.0);
            motion = Motion { from: motion.from, to: moved.to, jumped: motion.jumped || moved.jumped };
        }
        if let Some(timeline) = reception.playable().filter(|_| !self.is_on_its_way(reception)) {
            has_acted |= self.picture_ui(ui, timeline, reception, dt_secs);
        }
        self.play_sound(reception, motion);
        for command in std::mem::take(&mut self.deferred) {
            self.apply_to_scene(ui.ctx(), command, reception);
        }
        self.schedule(ui.ctx(), has_acted);
    }

    /// The first picture is of the time that was asked for, and not of a kick-off on the way to it.
    pub(super) fn is_on_its_way(&self, reception: &Reception) -> bool {
        let Some((seek, timeline)) = self.playhead.pending_seek().zip(reception.playable()) else {
            return false;
        };
        self.scene.is_none() && (reception.supply == Supply::Loading || seek.resolve(timeline).is_ok())
    }

    pub(super) fn advance(&mut self, reception: &Reception, dt_secs: f64) -> Motion {
        let Some(timeline) = reception.playable() else { return Motion { from: 0.0, to: 0.0, jumped: true } };
        // Time spent waiting for the first picture is not play.
        let is_live = matches!(reception.supply, Supply::Live { .. });
        let dt_secs = if self.scene.is_some() || is_live { dt_secs } else { 0.0 };
        let motion = self.playhead.advance(dt_secs, timeline, reception.supply);
        if let Some(error) = self.playhead.take_error() {
            self.controls.notices.warn(error);
        }
        Motion { jumped: motion.jumped || dt_secs > STALL_SECS, ..motion }
    }

    /// True if anything was done. A command that reads the picture ends this frame's share.
    pub(super) fn run_script(&mut self, reception: &Reception, dt_secs: f64) -> bool {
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
    pub(super) fn picture_ui(
        &mut self,
        ui: &mut egui::Ui,
        timeline: &Timeline,
        reception: &Reception,
        dt_secs: f64,
    ) -> bool {
        let (rate, is_paused) = (self.playing_rate(), !self.is_running());
        let (picture, t, shown) = (ui.ctx().viewport_rect(), self.playhead.t(), &mut self.presentation);
        if self.has_put_summary_away && !Hud::is_interval(timeline, t) {
            (shown.hud.sheet, self.has_put_summary_away) = (Sheet::Auto, false);
        }
        shown.hud.is_handheld = is_touch(ui.ctx());
        shown.hud.knows_score = reception.score_at(t).is_some();
        shown.hud.commentator.set_knows_past(shown.hud.knows_score);
        shown.hud.bottom_inset = self.controls.bottom_inset(ui.ctx());
        shown.hud.is_beside_panel = self.controls.shows_events() || shown.board.shows_panel();
        // A phone on its side has no height to spare, so there the bar lies over the pitch.
        let is_cramped = is_touch(ui.ctx()) && picture.aspect_ratio() > 1.0 && !shown.board.shows_panel();
        shown.board_inset = if self.shows_controls && !is_cramped { bar_height(ui.ctx()) } else { 0.0 };
        let host = shown.board.host_mut();
        (host.is_paused, host.can_export_video) = (is_paused, self.abilities.export_video);
        host.playing_clip = self.play_through.as_ref().map(|run| run.clip);
        // After a rest, a camera change should still be seen to ease.
        let (began, wall_dt_secs) =
            (self.platform.now(), if self.scene.is_some() { dt_secs.min(0.1) } else { 1.0 });
        shown.stage.set_shutter_for_rate(rate);
        let scene = shown.scene(timeline, t, picture.aspect_ratio(), wall_dt_secs as f32);
        self.diagnostics.scene_update = self.platform.now().saturating_sub(began);
        shown.paint(&ui.painter().with_clip_rect(picture), picture, timeline, &scene, t);
        let requests =
            if self.shows_controls { shown.board.ui(ui, picture, timeline, &scene) } else { Vec::new() };
        self.scene = Some(scene);
        let has_requests = !requests.is_empty();
        self.serve_board(requests, reception);
        for task in self.presentation.board.take_tasks() {
            self.serve_task(task, timeline);
        }
        has_requests
    }

    pub(super) fn play_sound(&mut self, reception: &Reception, motion: Motion) {
        let is_audible = self.choices.sound && self.scene.is_some();
        if is_audible && self.sound.is_none() {
            self.sound = Some(self.platform.sound());
            self.link_commentary();
        }
        let rate = self.playing_rate();
        let Some(sound) = &mut self.sound else { return };
        sound.set_volume(if is_audible { self.preferences.volume } else { 0.0 });
        if let Some(timeline) = reception.playable() {
            sound.follow(timeline, motion, rate);
            if is_audible {
                sound.narrate(timeline, &self.presentation.hud.commentator, motion, rate);
            }
        }
    }

    fn playing_rate(&self) -> f64 {
        let is_playing =
            matches!(self.playhead.status(), Status::Playing | Status::Live | Status::Behind { .. });
        if is_playing { self.playhead.rate() } else { 0.0 }
    }

    /// Tells the renderer how the players of the last frame were moving.
    pub(crate) fn give_movement(&mut self, compositor: &mut Compositor) {
        if let Some((timeline, scene)) = self.reception.playable().zip(self.scene.as_ref()) {
            self.presentation.give_movement(compositor, timeline, scene);
        }
    }

    fn schedule(&self, ctx: &egui::Context, has_acted: bool) {
        if has_acted
            || self.has_backlog
            || self.is_running()
            || self.play_through.is_some()
            || self.scene.is_some()
                && (self.controls.notices.is_any_unseen() || self.presentation.stage.is_easing())
        {
            ctx.request_repaint();
        } else if self.script.wait_secs > 0.0 {
            ctx.request_repaint_after(Duration::from_secs_f64(self.script.wait_secs).min(IDLE_POLL));
        } else if !self.has_reported_end
            || self.presentation.is_loading()
            || self.script.is_waiting()
            || !self.jobs.running.is_empty()
        {
            ctx.request_repaint_after(IDLE_POLL);
        }
    }
}
