//! The player for live video, whose clock and sound go on whether or not a frame is drawn.

use std::time::Duration;

use touchline_hud::Hold;
use touchline_scene::Status;

use super::Player;

impl Player {
    /// Moves on by `dt_secs` with its sound, and then obeys the script. Updates get about `budget`.
    pub fn play_undrawn(&mut self, dt_secs: f64, budget: Duration) {
        self.take_updates(budget);
        self.with_reception(|player, reception| {
            player.take_news(reception);
            let mut motion = player.advance(reception, dt_secs);
            motion.jumped |= std::mem::take(&mut player.has_jumped_unheard);
            player.play_sound(reception, motion);
            if player.run_script(reception, dt_secs) | player.follow_playlist(reception, dt_secs) {
                player.has_jumped_unheard = player.advance(reception, 0.0).jumped;
            }
        });
        if let Some(sources) = self.next_sources.take() {
            self.open(sources);
        }
    }

    /// Whether there is no more to play, and the script has no more to say.
    pub fn has_finished(&self) -> bool {
        let is_idle = !self.script.is_waiting() && self.script.wait_secs <= 0.0 && self.deferred.is_empty();
        is_idle && self.hold() == Some(Hold::Over)
    }

    /// Why the picture has stopped, unless it was asked to.
    pub(crate) fn hold(&self) -> Option<Hold> {
        match self.playhead.status() {
            _ if self.is_loaded() && self.timeline().is_none() => Some(Hold::Over),
            _ if !self.has_picture() => Some(Hold::NotBegun),
            Status::Buffering => Some(Hold::Interrupted),
            Status::Ended => Some(Hold::Over),
            _ => None,
        }
    }

    /// The picture at the playhead, `dt_secs` after the last, with nothing that is meant for an operator.
    /// Gives the card that it showed instead, which it does if there is no picture, or if `may_hold`.
    pub(crate) fn programme_ui(&mut self, ui: &mut egui::Ui, dt_secs: f64, may_hold: bool) -> Option<Hold> {
        let mut card = None;
        self.controls.notices.clear();
        self.with_reception(|player, reception| {
            if let Some(timeline) = reception.playable().filter(|_| !player.is_on_its_way(reception)) {
                player.picture_ui(ui, timeline, reception, dt_secs);
            }
            for command in std::mem::take(&mut player.deferred) {
                player.apply_to_scene(ui.ctx(), command, reception);
            }
        });
        if let Some(hold) = self.hold().filter(|_| may_hold || !self.has_picture()) {
            self.presentation.upload_logos(ui.ctx());
            let so_far = self.timeline().zip(self.scene.as_ref());
            let so_far = so_far.map(|(timeline, scene)| (timeline, scene, self.playhead.t()));
            self.presentation.hud.paint_holding_card(ui.painter(), ui.ctx().viewport_rect(), so_far, hold);
            card = Some(hold);
        }
        card
    }
}
