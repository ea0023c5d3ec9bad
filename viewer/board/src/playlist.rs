//! The one playlist that the user is working on. It outlasts a match, and is saved as it changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use touchline_analysis::{MAX_PLAYLIST_BYTES, Playlist, PlaylistClip, VideoOffsets};
use touchline_model::{Millis, Timeline};

use crate::kept_file::KeptFile;
use crate::{Board, Overlay, Storage};

#[derive(Default)]
pub(crate) struct WorkingPlaylist {
    pub list: Playlist,
    saved: Playlist,
    /// As it was before the last removal.
    pub before_removal: Option<Playlist>,
    /// The clip that is being edited.
    pub chosen: Option<usize>,
    /// As `--video-offset` takes them.
    pub video_offsets: String,
    file: Option<KeptFile>,
}

impl WorkingPlaylist {
    /// The error is a sentence, as is every one here.
    pub fn save(&mut self) -> Result<(), String> {
        if self.list == self.saved {
            return Ok(());
        }
        self.saved = self.list.clone();
        let Some(file) = &mut self.file else { return Ok(()) };
        match file.save(self.list.to_json(Path::new(""))) {
            Ok(None) => Ok(()),
            Ok(Some(old)) => Err(format!(
                "{} holds other work and was left as it is; your playlist is being saved in {}",
                old.display(),
                file.path.display()
            )),
            Err(error) => Err(format!("the playlist was not saved in {} ({error})", file.describe())),
        }
    }

    pub fn remove(&mut self, which: std::ops::Range<usize>) {
        (self.before_removal, self.chosen) = (Some(self.list.clone()), None);
        self.list.clips.drain(which);
    }

    pub fn has(&self, clip: &PlaylistClip) -> bool {
        let same = |own: &PlaylistClip| {
            (own.from, own.to, &own.source, &own.match_id)
                == (clip.from, clip.to, &clip.source, &clip.match_id)
        };
        self.list.clips.iter().any(same)
    }

    pub fn offsets(&self) -> Result<VideoOffsets, String> {
        self.video_offsets.parse().map_err(|reason| format!("under Playlist, Sportscode, {reason}"))
    }
}

/// Keeps what was being typed when the window closed.
impl Drop for WorkingPlaylist {
    fn drop(&mut self) {
        if let Err(error) = self.save() {
            tracing::warn!("{error}");
        }
    }
}

impl Board {
    /// Reads the working playlist, and saves changes there. After an error that file is never touched.
    pub fn open_playlist(&mut self, storage: Arc<dyn Storage>, path: PathBuf) -> Result<(), String> {
        let mut file = KeptFile::new(storage, path, MAX_PLAYLIST_BYTES);
        let loaded = file.load(|_, bytes| Playlist::from_json(bytes, Path::new("")));
        let list =
            loaded.map_err(|error| error.to_string()).and_then(|list| list.map_err(|it| it.to_string()));
        let list = list.map_err(|reason| {
            format!("the playlist in {} cannot be read ({reason}), and is left as it is", file.describe())
        });
        self.playlist.file = Some(file);
        self.playlist.list = list?;
        self.playlist.saved = self.playlist.list.clone();
        Ok(())
    }

    pub fn playlist(&self) -> &Playlist {
        &self.playlist.list
    }

    /// Takes from the board of the last match what goes on to this one: the playlist, the panel and the question.
    pub fn carry_on_from(&mut self, mut last: Self) {
        std::mem::swap(&mut self.playlist, &mut last.playlist);
        std::mem::swap(&mut self.panel, &mut last.panel);
        (self.search.wanted, self.search.thresholds) = (last.search.wanted.clone(), last.search.thresholds);
        let (query, asked) = (&mut self.search.query, last.search.query);
        (query.zone, query.ending) = (asked.zone, asked.ending);
    }

    /// Adds the clips of a playlist file, or of Sportscode XML about this match. Gives a sentence either way.
    pub fn add_playlist(&mut self, name: &Path, bytes: &[u8], timeline: &Timeline) -> Result<String, String> {
        let read = match Playlist::is_sportscode(bytes) {
            true => Playlist::from_sportscode(bytes, timeline, &self.host.source, &self.playlist.offsets()?),
            false => Playlist::from_json(bytes, name.parent().unwrap_or(Path::new(""))).map(|list| (list, 0)),
        };
        let (theirs, outside) = read.map_err(|reason| format!("cannot use {}: {reason}", name.display()))?;
        if self.playlist.list.clips.is_empty() {
            self.playlist.list.title = theirs.title;
        }
        let added = self.add_clips(theirs.clips, timeline);
        self.panel.show_playlist();
        self.playlist.save()?;
        Ok(if outside == 0 { added } else { format!("{added}; {outside} lie outside this match") })
    }

    /// Leaves out those that are there already, and says how many it added.
    pub(crate) fn add_clips(&mut self, mut clips: Vec<PlaylistClip>, timeline: &Timeline) -> String {
        clips.retain(|clip| !self.playlist.has(clip));
        let count = clips.len();
        for mut clip in clips {
            if clip.is_of(timeline, &self.host.source) {
                let what_ifs = self.notebook.notes.drawings.iter().filter(|drawing| drawing.is_what_if());
                what_ifs.for_each(|drawing| clip.freeze_at(drawing.during.from));
            }
            self.playlist.list.clips.push(clip);
        }
        self.playlist.before_removal = None;
        format!("Added {count} clip{} to the playlist", if count == 1 { "" } else { "s" })
    }

    /// Gives every clip of this match that covers `t` a freeze-frame there, and this view if it has none.
    pub(crate) fn freeze_clips_at(&mut self, t: Millis, timeline: &Timeline) {
        let mut clips = std::mem::take(&mut self.playlist.list.clips);
        for clip in clips.iter_mut().filter(|clip| clip.covers(t) && clip.is_of(timeline, &self.host.source))
        {
            clip.freeze_at(t);
            if clip.camera.is_none() && clip.overlays.is_none() {
                self.give_view_to(clip);
            }
        }
        self.playlist.list.clips = clips;
    }

    /// Gives `clip` the camera, overlays and drawings that are in force.
    pub fn give_view_to(&self, clip: &mut PlaylistClip) {
        clip.camera = Some(self.host.camera.to_owned()).filter(|name| !name.is_empty());
        clip.follow = self.host.follow.clone();
        clip.overlays = Some(self.overlays().map(|overlay| overlay.name().to_owned()).collect());
        clip.no_drawings = !self.shows_drawings();
    }

    pub fn set_overlays(&mut self, overlays: &[Overlay]) {
        self.options.overlays = overlays.iter().copied().collect();
    }
}
