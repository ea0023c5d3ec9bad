//! A playlist as one video, with its title cards and freeze-frames.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use touchline_analysis::{Playlist, PlaylistClip};
use touchline_model::Timeline;

use super::{Clip, ExportError, Part, Parts};
use crate::{Commentator, Headless};

/// The match that a clip is of.
#[non_exhaustive]
pub struct ClipsMatch {
    pub timeline: Timeline,
    pub sources: Vec<String>,
}

impl ClipsMatch {
    pub fn new(timeline: Timeline, sources: Vec<String>) -> Self {
        Self { timeline, sources }
    }
}

impl Clip {
    /// Like [`export_with`](Self::export_with), with the playlist's clips in place of `spans`. `load` is called
    /// when a clip is of another match than the one before, so one match is in memory at a time.
    pub fn export_playlist<E: From<ExportError>>(
        &self,
        playlist: &Playlist,
        load: &dyn Fn(&PlaylistClip) -> Result<Rc<ClipsMatch>, E>,
        commentator: &Commentator,
        headless: impl FnOnce() -> Result<Headless, E>,
        progress: &dyn Fn(f32) -> bool,
    ) -> Result<(), E> {
        let (loaded, usual) = (RefCell::new(None::<(&PlaylistClip, Rc<ClipsMatch>)>), OnceCell::new());
        let parts: Parts<E> = &|visit| {
            for (index, clip) in playlist.clips.iter().enumerate() {
                let kept = loaded
                    .take()
                    .filter(|(last, _)| (&last.source, &last.match_id) == (&clip.source, &clip.match_id));
                let shown = kept.map_or_else(|| load(clip), |(_, shown)| Ok(shown))?;
                loaded.replace(Some((clip, shown.clone())));
                let ClipsMatch { timeline, sources } = &*shown;
                let refuse = |reason: String| {
                    ExportError::Playlist(format!("clip {} cannot be shown: {reason}", index + 1))
                };
                if timeline.frame_span().is_none_or(|(first, last)| clip.to <= first || clip.from >= last) {
                    return Err(refuse("it lies outside its match".to_owned()).into());
                }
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
                    visit(Part { timeline, from, secs, is_moving, prepare: &prepare })?;
                }
            }
            Ok(())
        };
        self.write(parts, playlist.secs(), commentator, headless, progress)
    }
}
