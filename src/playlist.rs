//! `clip --playlist`: reads the file, and finds each clip's match.

use std::cell::RefCell;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use touchline_analysis::{MAX_PLAYLIST_BYTES, Playlist, PlaylistClip, VideoOffsets};
use touchline_app::ClipsMatch;
use touchline_model::printable;

use crate::find::warn_of_offsets;
use crate::matches::{lasting, season};
use crate::report;
use crate::source::SourceArgs;

/// The matches on the command line, and the one that was loaded last.
pub struct Matches<'a> {
    given: &'a SourceArgs,
    last: RefCell<Option<(Vec<String>, Rc<ClipsMatch>)>>,
}

impl<'a> Matches<'a> {
    pub fn new(given: &'a SourceArgs) -> Self {
        Self { given, last: RefCell::default() }
    }

    /// It has at least one clip.
    pub fn read_playlist(&self, path: &Path, offsets: &VideoOffsets) -> Result<Playlist> {
        let (name, mut bytes) = (path.display(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(MAX_PLAYLIST_BYTES as u64 + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {name}"))?;
        let read = if Playlist::is_sportscode(&bytes) {
            let only = self.load(&self.given.sources)?;
            warn_of_offsets(offsets, &only.timeline);
            Playlist::from_sportscode(&bytes, &only.timeline, &[], offsets)
        } else {
            Playlist::from_json(&bytes, path.parent().unwrap_or(Path::new(""))).map(|playlist| (playlist, 0))
        };
        let (playlist, outside) = read.with_context(|| format!("cannot use {name}"))?;
        if outside > 0 {
            report::line(format!(
                "warning: {outside} instances of {name} lie outside the match; check --video-offset"
            ));
        }
        ensure!(!playlist.clips.is_empty(), "{name} has no clips");
        Ok(playlist)
    }

    /// The clip's own source if that is to be had, and otherwise the given match that has its id.
    pub fn of_clip(&self, clip: &PlaylistClip) -> Result<Rc<ClipsMatch>> {
        let is_there = |source: &String| {
            source.starts_with("sim:") || source.contains("://") || Path::new(source).exists()
        };
        let own = Some(clip.source.clone()).filter(|own| !own.is_empty() && own.iter().all(is_there));
        let mut candidates = season(&self.given.sources, &self.given.flags);
        candidates.sort_by_key(|sources| self.last.borrow().as_ref().is_none_or(|(last, _)| last != sources));
        let has_id = !clip.match_id.is_empty();
        ensure!(
            own.is_some() || has_id || candidates.len() == 1,
            "a clip does not say which match it is of; give one SOURCE"
        );
        for sources in own.into_iter().chain(candidates) {
            let found = self.load(&sources)?;
            if !has_id || found.timeline.init().match_id == &*clip.match_id {
                return Ok(found);
            }
        }
        bail!(
            "a clip is of the match {:?}, which is not where the playlist says; give it as a SOURCE",
            printable(&clip.match_id)
        )
    }

    fn load(&self, sources: &[String]) -> Result<Rc<ClipsMatch>> {
        let found = match self.last.take().filter(|(last, _)| last == sources) {
            Some((_, found)) => found,
            None => {
                let timeline =
                    SourceArgs { sources: sources.to_vec(), flags: self.given.flags.clone() }.load()?;
                Rc::new(ClipsMatch::new(timeline, lasting(sources)?))
            }
        };
        self.last.replace(Some((sources.to_vec(), found.clone())));
        Ok(found)
    }
}
