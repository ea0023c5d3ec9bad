//! The one place where commands take effect.

use touchline_board::{BoardCommand, BoardRequest, HostTask};
use touchline_hud::{Hud, Sheet};
use touchline_model::{Timeline, printable};
use touchline_render::ThemeSource;
use touchline_scene::{CameraChoice, CameraMode, Shot, Supply, TimeCommand};

use super::{Extent, Player, Reception, Request};
use crate::command::{Command, Feature};
use crate::controls::{capitalised, rate_label};

const MAX_WAIT_SECS: f64 = 86_400.0;

impl Player {
    pub(super) fn apply(&mut self, command: Command, reception: &Reception) {
        let stage = &mut self.presentation.stage;
        match command {
            Command::Camera { name } => self.set_camera(CameraChoice::Mode(name)),
            Command::ChooseCamera(choice) => self.set_camera(choice),
            Command::NextCamera => {
                let next = CameraMode::ALL[(stage.camera() as usize + 1) % CameraMode::ALL.len()];
                self.set_camera(CameraChoice::Mode(next));
            }
            Command::Orbit { yaw, pitch } => stage.orbit(yaw, pitch),
            Command::Zoom { factor } => stage.zoom(factor),
            Command::SkipReplay => stage.skip_replay(),
            Command::Show { what, on } => self.show(what, on),
            Command::Sheet { name } => {
                let sheet = &mut self.presentation.hud.sheet;
                *sheet = if *sheet == name { Sheet::Auto } else { name };
                self.presentation.hud.visible |= matches!(*sheet, Sheet::Lineups | Sheet::Statistics);
            }
            Command::Panel { name } => self.controls.toggle_panel(name),
            Command::Dismiss => self.dismiss(reception.playable()),
            Command::Quality { name } => {
                (self.choices.quality, self.preferences.quality) = (name, name);
                self.controls.notices.flash(format!("Quality: {}", name.name()));
            }
            Command::Theme { name } => match ThemeSource::open(&name) {
                Ok(theme) => (self.choices.theme, self.preferences.theme) = (theme, Some(name)),
                Err(error) => self.controls.notices.warn(error),
            },
            Command::Volume { level } => self.set_volume(level),
            Command::VolumeBy { step } => self.set_volume(self.preferences.volume + step),
            Command::Open { sources } if sources.is_empty() => {
                self.controls.notices.warn("name a source to open")
            }
            Command::Open { sources } => {
                self.controls.close_dialog();
                if !self.open_as_playlist(&sources, reception) {
                    (self.next_sources, self.play_through, self.presentation.hud.title_card) =
                        (Some(sources), None, None);
                }
            }
            Command::CancelExport => self.jobs.cancel_all(),
            Command::Browse => self.requests.push(Request::Browse),
            Command::Wait { secs } => self.script.wait_secs = secs.clamp(0.0, MAX_WAIT_SECS),
            Command::Share if self.abilities.share => self.requests.push(Request::Share),
            Command::Share => self.controls.notices.warn("only a match in a browser has a link to share"),
            Command::Quit => self.requests.push(Request::Quit),
            Command::Screenshot { .. } | Command::Export { .. } | Command::Status => {
                self.deferred.push(command)
            }
            _ => {
                if let Some(timeline) = reception.playable() {
                    self.apply_to_match(command, timeline, reception);
                }
            }
        }
    }

    /// The commands that read the picture, and so wait until it shows all that came before them.
    pub(super) fn apply_to_scene(&mut self, ctx: &egui::Context, command: Command, reception: &Reception) {
        match (command, reception.playable()) {
            (Command::Screenshot { path }, Some(timeline)) => self.save_screenshot(ctx, path, timeline),
            (Command::Export { path }, Some(timeline)) => match self.presentation.board.marks() {
                (Some(from), Some(to)) => self.save_clip(path, timeline, from, to),
                _ => self.controls.notices.warn("mark the range to save first, with I and O or an A-B loop"),
            },
            (Command::Status, _) => self.requests.push(Request::Print(self.status_of(reception).to_string())),
            _ => self.controls.notices.warn("there is no match to save a picture of"),
        }
    }

    pub(super) fn serve_board(&mut self, requests: Vec<BoardRequest>, reception: &Reception) {
        for request in requests {
            match request {
                BoardRequest::Seek(t) => self.apply(TimeCommand::Scrub { t }.into(), reception),
                BoardRequest::Pause => self.apply(TimeCommand::Pause.into(), reception),
                BoardRequest::ExportStill => self.apply(Command::Screenshot { path: None }, reception),
                BoardRequest::ExportClip { from, to } => {
                    if let Some(timeline) = reception.playable() {
                        self.save_clip(None, timeline, from, to);
                    }
                }
                BoardRequest::Notice(text) => self.controls.notices.tell(text),
            }
        }
    }

    fn apply_to_match(&mut self, command: Command, timeline: &Timeline, reception: &Reception) {
        let t = self.playhead.t();
        let (mark_in, mark_out) = self.presentation.board.marks();
        match command {
            Command::Time(step @ (TimeCommand::NextEvent | TimeCommand::PreviousEvent)) => {
                self.presentation.board.host_mut().is_paused = !self.is_running();
                let found = self.presentation.board.next_found(t, step == TimeCommand::NextEvent);
                self.move_playhead(found.map_or(step, |t| TimeCommand::Scrub { t }), timeline);
            }
            Command::Time(command) => self.move_playhead(command, timeline),
            Command::PlayPlaylist => self.serve_task(HostTask::PlayFromClip(0), timeline),
            Command::ExportPlaylist { path } => self.save_playlist(path, timeline),
            Command::SeekShare { share }
                if share >= 1.0 && matches!(reception.supply, Supply::Live { .. }) =>
            {
                self.move_playhead(TimeCommand::GoLive, timeline);
            }
            Command::SeekShare { share } => {
                let extent = Extent::of(timeline, reception);
                // The estimated end of a match that is still loading may never come.
                let to_end = TimeCommand::Scrub { t: extent.last };
                self.move_playhead(
                    if share >= 1.0 { to_end } else { extent.go_to(extent.at(share)) },
                    timeline,
                );
            }
            Command::MarkIn => self.set_marks((Some(t), mark_out.filter(|&out| out > t))),
            Command::MarkOut => self.set_marks((mark_in.filter(|&start| start < t), Some(t))),
            Command::ClearMarks => {
                self.playhead.apply(TimeCommand::ClearLoop, timeline);
                self.set_marks((None, None));
            }
            Command::Follow { player } => self.follow(player.as_deref(), timeline),
            Command::Board { action } => {
                if action == BoardCommand::TogglePanel {
                    self.controls.close_events();
                }
                let requests = self.presentation.board.apply(action, timeline, t);
                self.serve_board(requests, reception);
            }
            _ => {}
        }
    }

    fn move_playhead(&mut self, command: TimeCommand, timeline: &Timeline) {
        if !matches!(command, TimeCommand::Rate { .. } | TimeCommand::Faster | TimeCommand::Slower) {
            self.stop_playlist(timeline);
        }
        let (rate, looped) = (self.playhead.rate(), self.playhead.loop_points());
        self.playhead.apply(command, timeline);
        if self.playhead.rate() != rate {
            self.controls.notices.flash(format!("Speed {}", rate_label(self.playhead.rate())));
        }
        let points = self.playhead.loop_points();
        if points != looped {
            self.set_marks(points);
            self.controls.notices.flash(match points {
                (Some(_), Some(_)) => "Looping A to B",
                (Some(_), None) => "Loop from here: now set B",
                _ => "Loop off",
            });
        }
        self.controls.wake();
    }

    fn set_marks(&mut self, (from, to): (Option<f64>, Option<f64>)) {
        self.presentation.board.set_marks(from, to);
        self.controls.wake();
    }

    fn set_camera(&mut self, camera: CameraChoice) {
        self.presentation.stage.choose(camera);
        let hint = if camera.mode() == CameraMode::Free { ": drag to orbit, scroll to zoom" } else { "" };
        self.controls.notices.flash(format!("{} camera{hint}", capitalised(camera.name())));
    }

    pub(super) fn follow(&mut self, player: Option<&str>, timeline: &Timeline) {
        let ix = player.and_then(|id| timeline.find(id));
        if let Some(id) = player.filter(|_| ix.is_none()) {
            return self.controls.notices.warn(format!("no player has the id {:?}", printable(id)));
        }
        let stage = &mut self.presentation.stage;
        stage.follow(ix);
        if ix.is_some() && !matches!(stage.camera(), CameraMode::Free | CameraMode::Follow) {
            stage.set_camera(CameraMode::Follow);
        }
        let name = ix.map_or("the ball", |ix| &timeline.person(ix).player.name);
        self.controls.notices.flash(format!("Following {name}"));
    }

    fn set_volume(&mut self, level: f32) {
        self.preferences.volume = (level.clamp(0.0, 1.0) * 100.0).round() / 100.0;
        (self.choices.sound, self.preferences.sound) = (true, true);
        self.controls.notices.flash(format!("Volume {:.0}%", self.preferences.volume * 100.0));
    }

    fn show(&mut self, what: Feature, on: Option<bool>) {
        let mut drawings = self.presentation.board.shows_drawings();
        let (hud, choices, kept) = (&mut self.presentation.hud, &mut self.choices, &mut self.preferences);
        let (flag, remembered) = match what {
            Feature::Hud => (&mut hud.visible, None),
            Feature::Radar => (&mut hud.radar, Some(&mut kept.radar)),
            Feature::Nameplates => (&mut hud.nameplates, Some(&mut kept.nameplates)),
            Feature::Ticker => (&mut hud.ticker, Some(&mut kept.ticker)),
            Feature::Fx => (&mut choices.fx, Some(&mut kept.fx)),
            Feature::Sound => (&mut choices.sound, Some(&mut kept.sound)),
            Feature::Fullscreen => (&mut choices.fullscreen, None),
            Feature::Debug => (&mut self.controls.shows_debug, None),
            Feature::Drawings => (&mut drawings, None),
        };
        let on = on.unwrap_or(!*flag);
        [Some(flag), remembered].into_iter().flatten().for_each(|flag| *flag = on);
        match what {
            Feature::Drawings => self.presentation.board.show_drawings(on),
            Feature::Fullscreen => self.requests.push(Request::Fullscreen(on)),
            Feature::Sound => self.controls.notices.flash(if on { "Sound on" } else { "Muted" }),
            _ => {}
        }
    }

    fn dismiss(&mut self, timeline: Option<&Timeline>) {
        if self.controls.close_uppermost() {
            return;
        }
        let shot = self.scene.as_ref().map(|scene| scene.direction.shot);
        let in_interval = timeline.is_some_and(|timeline| Hud::is_interval(timeline, self.playhead.t()));
        let sheet = &mut self.presentation.hud.sheet;
        match *sheet {
            Sheet::Lineups | Sheet::Statistics => *sheet = Sheet::Auto,
            Sheet::Auto if in_interval => (*sheet, self.has_put_summary_away) = (Sheet::Hidden, true),
            _ if matches!(shot, Some(Shot::GoalReplay | Shot::PlayerTrack)) => {
                self.presentation.stage.skip_replay()
            }
            _ if self.presentation.stage.followed().is_some() => self.presentation.stage.follow(None),
            _ => self.show(Feature::Fullscreen, Some(false)),
        }
    }
}
