//! Starts a screenshot or a clip of what is on screen.

use std::path::PathBuf;
use std::sync::Arc;

use egui::epaint::ClippedShape;
use egui::{Context, Id, LayerId, Order, Painter};
use glam::UVec2;
use touchline_analysis::Playlist;
use touchline_model::{Side, Timeline};
use touchline_scene::Scene;

use super::{Player, Progress, Request};
use crate::{Presentation, QualityChoice, ViewOptions};

/// What to call a file, and whom to tell when it is saved.
#[derive(Debug)]
#[non_exhaustive]
pub struct SaveAs {
    /// Given by a script. Otherwise the shell chooses a place, and a name from `stem`.
    pub path: Option<PathBuf>,
    /// Where the match's tables go, if that is a folder.
    pub folder: Option<PathBuf>,
    /// Such as `touchline-HOM-AWY-67m30`.
    pub stem: String,
    pub progress: Arc<Progress>,
}

/// A stretch of the player's [`timeline`](Player::timeline), to be drawn as the screen is.
#[non_exhaustive]
pub struct ClipRequest {
    pub save_as: SaveAs,
    pub span: std::ops::Range<f64>,
    /// Drawn in place of `span`, if there is one.
    pub playlist: Option<Playlist>,
    pub presentation: Presentation,
    pub view: ViewOptions,
}

/// A screenshot that is still to be drawn: this frame, without the controls.
pub struct Capture {
    pub save_as: SaveAs,
    pub scene: Scene,
    pub shapes: Vec<ClippedShape>,
}

impl Player {
    pub(super) fn save_screenshot(&mut self, ctx: &Context, path: Option<PathBuf>, timeline: &Timeline) {
        let Some(scene) = self.scene.clone() else {
            return self.controls.notices.warn("there is no picture to save yet");
        };
        let (t, picture) = (self.playhead.t(), ctx.viewport_rect());
        let mut clean = self.presentation.clone_for_export();
        clean.hud.portraits = self.presentation.hud.portraits.clone();
        clean.hud.logos = self.presentation.hud.logos.clone();
        // Painted in this pass, so that it shares the glyphs, and taken out again before the screen gets it.
        let layer = LayerId::new(Order::Background, Id::unique("screenshot"));
        clean.paint(&Painter::new(ctx.clone(), layer, picture), picture, timeline, &scene, t);
        let painted = ctx.graphics_mut(|layers| std::mem::take(layers.entry(layer)));
        let save_as = self.save_as("Saving a screenshot", path, timeline, t);
        self.captures.push(Capture { save_as, scene, shapes: painted.all_entries().cloned().collect() });
    }

    pub(super) fn save_clip(&mut self, path: Option<PathBuf>, timeline: &Timeline, from: f64, to: f64) {
        self.save_video(path, timeline, from..to, None);
    }

    pub(super) fn save_playlist(&mut self, path: Option<PathBuf>, timeline: &Timeline) {
        self.stop_playlist(timeline);
        match self.presentation.board.playlist().clone() {
            playlist if playlist.clips.is_empty() => self.controls.notices.warn("the playlist has no clips"),
            playlist => self.save_video(path, timeline, 0.0..0.0, Some(playlist)),
        }
    }

    fn save_video(
        &mut self,
        path: Option<PathBuf>,
        timeline: &Timeline,
        span: std::ops::Range<f64>,
        playlist: Option<Playlist>,
    ) {
        if !self.abilities.export_video {
            return self
                .controls
                .notices
                .warn("video is saved by the desktop program, with `touchline clip`");
        }
        let view = ViewOptions {
            quality: Some(self.choices.quality).filter(|&quality| quality != QualityChoice::Auto),
            fx: Some(self.choices.fx),
            theme: Some(self.choices.theme.clone()),
            // Video needs even sides.
            size: Some(self.diagnostics.window_size / 2 * 2).filter(|size| size.cmpgt(UVec2::ZERO).all()),
            ..ViewOptions::default()
        };
        let (mut save_as, presentation) =
            (self.save_as("Saving a clip", path, timeline, span.start), self.presentation.clone_for_export());
        if playlist.is_some() {
            save_as.stem = "touchline-playlist".to_owned();
        }
        self.requests.push(Request::SaveClip(Box::new(ClipRequest {
            save_as,
            span,
            playlist,
            presentation,
            view,
        })));
    }

    /// Tells the user of each file that has been saved, or has not.
    pub fn report_saved(&mut self) {
        for outcome in self.jobs.take_finished() {
            match outcome {
                Ok(name) => {
                    tracing::info!("saved {name}");
                    self.controls.notices.tell(format!("Saved {name}"));
                }
                Err(error) => self.controls.notices.warn(error),
            }
        }
    }

    fn save_as(&mut self, title: &'static str, path: Option<PathBuf>, timeline: &Timeline, t: f64) -> SaveAs {
        let [home, away] = Side::BOTH
            .map(|side| timeline.init().team(side).code().replace(|c: char| !c.is_alphanumeric(), ""));
        let seconds = timeline.clock_at(t).total_seconds();
        let stem = format!("touchline-{home}-{away}-{}m{:02}", seconds / 60, seconds % 60);
        SaveAs {
            path,
            folder: self.presentation.board.export_folder(),
            stem,
            progress: self.jobs.start(title),
        }
    }
}
