//! A playlist as one video, with its title cards and freeze-frames.

use std::cell::OnceCell;

use touchline_analysis::Playlist;

use super::{Clip, ClipsMatch, ClipsMatches, ExportError, Part, Parts, Running};
use crate::{Commentator, Headless};

impl Clip {
    /// Like [`export_with`](Self::export_with), with the playlist's clips in place of `spans`, and each match's own
    /// `commentary`.
    pub fn export_playlist<E: From<ExportError>>(
        &self,
        playlist: &Playlist,
        matches: &ClipsMatches<E>,
        commentator: &Commentator,
        headless: impl FnOnce() -> Result<Headless, E>,
        progress: &dyn Fn(f32) -> bool,
    ) -> Result<(), E> {
        let usual = OnceCell::new();
        let parts: Parts<E> = &|visit| {
            for (index, clip) in playlist.clips.iter().enumerate() {
                let shown = matches.of_clip(clip)?;
                let ClipsMatch { timeline, sources, commentary } = &*shown;
                let refuse = |reason: String| {
                    ExportError::Playlist(format!("clip {} cannot be shown: {reason}", index + 1))
                };
                clip.check_inside(timeline).map_err(refuse)?;
                for step in playlist.steps(index, timeline) {
                    let prepare = |headless: &mut Headless| {
                        let presentation = headless.presentation_mut();
                        let usual = usual.get_or_init(|| presentation.view_as_clip(timeline));
                        if presentation.lasting_source() != *sources
                            && let Err(error) = presentation.open_match(sources, Some(timeline.init()))
                        {
                            tracing::warn!("{error}");
                        }
                        presentation.hud.title_card = step.card.clone();
                        presentation.show_as(clip, usual, timeline).map_err(refuse)
                    };
                    let (from, secs, is_moving) = (step.from as f64, step.secs, step.is_moving);
                    visit(Part { timeline, commentary, from, secs, is_moving, prepare: &prepare })?;
                }
            }
            Ok(())
        };
        let is_one_match = playlist
            .clips
            .windows(2)
            .all(|pair| (&pair[0].source, &pair[0].match_id) == (&pair[1].source, &pair[1].match_id));
        self.write(Running { parts, secs: playlist.secs(), is_one_match }, commentator, headless, progress)
    }
}
