//! Reads the file of `clip --playlist`, and knows one by its start.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use touchline_analysis::{MAX_PLAYLIST_BYTES, Playlist, VideoOffsets};
use touchline_app::ClipsMatch;

use crate::find::warn_of_offsets;
use crate::output::extension_of;
use crate::report;

/// It has at least one clip. Sportscode XML is of the `only` match.
pub fn read_playlist(
    path: &Path,
    offsets: &VideoOffsets,
    only: impl FnOnce() -> Result<Rc<ClipsMatch>>,
) -> Result<Playlist> {
    let (name, mut bytes) = (path.display(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(MAX_PLAYLIST_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    let read = if Playlist::is_sportscode(&bytes) {
        let only = only()?;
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

pub fn is_playlist(path: &Path) -> bool {
    let mut head = Vec::new();
    // Looking into a pipe would use up its bytes.
    path.is_file()
        && ["json", "xml"].contains(&&*extension_of(path))
        && File::open(path).and_then(|file| file.take(512).read_to_end(&mut head)).is_ok()
        && Playlist::is_start_of_one(&head)
}
