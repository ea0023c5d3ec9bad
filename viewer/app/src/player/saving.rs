//! Starts a screenshot or a clip of what the window shows.

use std::path::PathBuf;

use directories::UserDirs;
use glam::UVec2;
use touchline_model::Timeline;
use touchline_render::{Gpu, GpuError};

use super::Player;
use crate::preferences::write_whole;
use crate::{Clip, ExportError, Headless, QualityChoice, StillFormat, ViewOptions};

const CLIP_FPS: f64 = 30.0;

impl Player {
    /// The picture on screen without its controls.
    pub(super) fn save_screenshot(&mut self, path: Option<PathBuf>, timeline: &Timeline) {
        let t = self.playhead.t();
        let pictures = || Some(UserDirs::new()?.picture_dir()?.to_owned());
        let path = path.unwrap_or_else(|| self.jobs.free_path(pictures(), timeline, t, "png"));
        let (Some(format), Some(scene)) = (StillFormat::of(&path), self.scene.clone()) else {
            return self.controls.notices.warn(format!("end the name {} with .png or .jpg", path.display()));
        };
        let (open_studio, timeline) = (self.studio_for_job(), timeline.clone());
        self.jobs.start("Saving a screenshot", path, move |path, _| {
            let picture = open_studio().and_then(|mut headless| headless.picture_of(&timeline, scene, t));
            let bytes = format
                .encode(picture.map_err(|error| error.to_string())?)
                .map_err(|error| error.to_string())?;
            write_whole(path, &bytes).map_err(|error| error.to_string())
        });
    }

    pub(super) fn save_clip(&mut self, path: Option<PathBuf>, timeline: &Timeline, from: f64, to: f64) {
        let videos = || Some(UserDirs::new()?.video_dir()?.to_owned());
        let path = path.unwrap_or_else(|| self.jobs.free_path(videos(), timeline, from, "mp4"));
        let (open_studio, timeline) = (self.studio_for_job(), timeline.clone());
        let commentary = self.studio.fetch();
        self.jobs.start("Saving a clip", path, move |path, progress| {
            let clip = Clip {
                spans: Vec::from([from..to]),
                fps: CLIP_FPS,
                sound: true,
                commentary,
                path: path.to_owned(),
            };
            let headless = || open_studio().map_err(ExportError::from);
            let exported = Clip::check_output(path)
                .and_then(|()| clip.export(&timeline, headless, &|share| progress.report(share)));
            exported.map_err(|error| error.to_string())
        });
    }

    pub(super) fn report_saved(&mut self, outcome: Result<PathBuf, String>) {
        match outcome {
            Ok(path) => {
                let path = std::path::absolute(&path).unwrap_or(path);
                tracing::info!("saved {}", path.display());
                self.controls.notices.tell(format!("Saved {}", path.display()));
            }
            Err(error) => self.controls.notices.warn(error),
        }
    }

    /// What a job calls on its own thread to draw as the window does, at the window's size.
    fn studio_for_job(&self) -> impl FnOnce() -> Result<Headless, GpuError> + Send + use<> {
        let studio = self.studio.clone_for_export();
        let view = ViewOptions {
            quality: Some(self.choices.quality).filter(|&quality| quality != QualityChoice::Auto),
            fx: Some(self.choices.fx),
            theme: Some(self.choices.theme.clone()),
            // Video needs even sides.
            size: Some(self.diagnostics.window_size / 2 * 2).filter(|size| size.cmpgt(UVec2::ZERO).all()),
            ..ViewOptions::default()
        };
        move || {
            let gpu = Gpu::headless()?;
            let settings = view.render_settings(&gpu);
            Headless::on(gpu, studio, settings, view.size_or_default())
        }
    }
}
