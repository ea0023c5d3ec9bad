//! Writes the window's screenshots and clips on threads, while the match plays on.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::thread::JoinHandle;
use std::time::Duration;

use image::RgbaImage;
use touchline_model::Timeline;
use touchline_player::{ClipRequest, Player, Progress, Request, SaveAs};
use touchline_render::Gpu;

use crate::{Clip, ClipsMatch, ClipsMatches, ExportError, Headless, StillFormat};

const CLIP_FPS: f64 = 30.0;
const POLL: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Saving {
    running: Vec<(PathBuf, JoinHandle<()>)>,
}

impl Saving {
    /// Starts on a request to save something, and gives back any other.
    pub fn serve(&mut self, request: Request, player: &Player) -> Option<Request> {
        match (request, player.timeline()) {
            (Request::SavePicture(save_as, picture), _) => self.picture(save_as, picture),
            (Request::SaveClip(clip), Some(timeline)) => self.clip(*clip, timeline.clone()),
            (other, _) => return Some(other),
        }
        None
    }

    pub fn picture(&mut self, save_as: SaveAs, picture: RgbaImage) {
        self.start(save_as, "png", move |path, _| {
            let format = StillFormat::of(path).ok_or("end the name with .png or .jpg")?;
            let bytes = format.encode(picture).map_err(|error| error.to_string())?;
            touchline_files::replace(path, &bytes).map_err(|error| error.to_string())
        });
    }

    /// On a device and a copy of the match of its own, since it outlasts many frames.
    pub fn clip(&mut self, request: ClipRequest, timeline: Timeline) {
        let ClipRequest { save_as, span, playlist, mut presentation, view, .. } = request;
        self.start(save_as, "mp4", move |path, progress| {
            let commentary = presentation.fetcher().map(super::blocking);
            let commentator = presentation.hud.commentator.clone();
            let clip =
                Clip { spans: vec![span], fps: CLIP_FPS, sound: true, commentary, path: path.to_owned() };
            let (source, read) = (presentation.lasting_source(), presentation.match_reader());
            let headless = || Ok::<_, ExportError>(Headless::on(Gpu::headless()?, presentation, &view)?);
            let go_on = |share| progress.report(share);
            let exported = Clip::check_output(path).and_then(|()| {
                let Some(playlist) = &playlist else {
                    return clip.export_with(&timeline, &commentator, headless, &go_on);
                };
                let present = Rc::new(ClipsMatch::new(timeline, source, clip.commentary.clone()));
                let load = |sources: &[String]| {
                    let of_match = playlist.clips.iter().filter(|clip| clip.source == sources);
                    let unread = of_match.filter(|clip| !clip.is_of(&present.timeline, &present.sources));
                    let Some(last) = unread.max_by_key(|clip| clip.to).filter(|_| sources != present.sources)
                    else {
                        return Ok(present.clone());
                    };
                    let wait = || {
                        std::thread::sleep(POLL);
                        !progress.is_cancelled()
                    };
                    let timeline = read(sources, last.to, &wait).map_err(|reason| {
                        ExportError::Playlist(format!("cannot open {}: {reason}", last.label))
                    })?;
                    let commentary = super::spoken_lines(sources, view.allow_remote_assets);
                    Ok(Rc::new(ClipsMatch::new(timeline, sources.to_vec(), Some(commentary))))
                };
                let matches = ClipsMatches::new(vec![present.sources.clone()], &load);
                clip.export_playlist(playlist, &matches, &commentator, headless, &go_on)
            });
            exported.map_err(|error| error.to_string())
        });
    }

    /// Waits for the files that are being saved.
    pub fn finish(&mut self) {
        if self.running.iter().any(|(_, thread)| !thread.is_finished()) {
            tracing::warn!("waiting for a file that is still being saved");
        }
        self.running.drain(..).for_each(|(_, thread)| _ = thread.join());
    }

    fn start(
        &mut self,
        save_as: SaveAs,
        extension: &str,
        work: impl FnOnce(&Path, &Progress) -> Result<(), String> + Send + 'static,
    ) {
        self.running.retain(|(_, thread)| !thread.is_finished());
        let SaveAs { path, folder, stem, progress, .. } = save_as;
        let path = path
            .unwrap_or_else(|| self.free_path(&folder.unwrap_or_else(super::downloads), &stem, extension));
        let target = path.clone();
        let thread = std::thread::spawn(move || {
            let name = std::path::absolute(&target).unwrap_or_else(|_| target.clone()).display().to_string();
            let outcome = work(&target, &progress).map_err(|error| format!("{name} was not saved: {error}"));
            progress.finish(outcome.map(|()| name));
        });
        self.running.push((path, thread));
    }

    /// A name that no file or job has.
    fn free_path(&self, folder: &Path, stem: &str, extension: &str) -> PathBuf {
        let first = folder.join(format!("{stem}.{extension}"));
        let is_free = |path: &PathBuf| !path.exists() && self.running.iter().all(|(taken, _)| taken != path);
        touchline_files::numbered_names(&first).find(is_free).unwrap_or(first)
    }
}
