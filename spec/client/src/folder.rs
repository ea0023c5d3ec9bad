//! Finds the playlist of a chunk folder on disk.

use std::fs;
use std::path::Path;
use std::time::Duration;

use touchline_model::Warnings;
use touchline_wire::Fault;
use touchline_wire::layout::{ARCHIVE, INIT, LIVE, MARKS, STREAMS};
use touchline_wire::playlist::{MAX_PLAYLIST_BYTES, Playlist, starts_one};
use url::Url;

use crate::error::file_reason;
use crate::{FeedSender, Update};

/// A playlist untouched for this long, beyond its chunk length, has no producer.
const ABANDONED_AFTER: Duration = Duration::from_secs(10);

/// The playlist at `path`, or in the folder at `path`.
pub(crate) fn local_playlist(path: &Path, sender: &FeedSender) -> Result<Playlist, Fault> {
    let url = |path: &Path| {
        let url = std::path::absolute(path).ok().and_then(|path| Url::from_file_path(path).ok());
        url.ok_or_else(|| Fault::Missing("its path cannot be resolved".to_owned()))
    };
    if !path.is_dir() {
        let mut playlist = Playlist::parse(&read_file(path, MAX_PLAYLIST_BYTES)?, url(path)?)?;
        let age = fs::metadata(path).and_then(|about| about.modified()).ok().and_then(|at| at.elapsed().ok());
        let limit = ABANDONED_AFTER + Duration::from_secs_f32(playlist.chunk_secs);
        if !playlist.ended && age.is_some_and(|age| age > limit) {
            let mut warnings = Warnings::default();
            warnings.add("playlist has no end mark", None, || "it is no longer being written".to_owned());
            sender.send(Update::Warnings(warnings));
            playlist.ended = true;
        }
        return Ok(playlist);
    }
    if let Some(file) = [LIVE, ARCHIVE].map(|name| path.join(name)).iter().find(|file| file.is_file()) {
        return local_playlist(file, sender);
    }
    if path.join(INIT).is_file() {
        let mut chunks = names(path);
        chunks.retain(|name| name.starts_with("chunk-"));
        chunks.sort_by_key(|name| (name.len(), name.clone()));
        let text = format!("#EXTM3U\n{}\n#EXT-X-ENDLIST\n", chunks.join("\n"));
        return Playlist::parse(text.as_bytes(), url(&path.join(LIVE))?);
    }
    let has_replays =
        names(path).iter().any(|name| name.ends_with(".ndjson") || name.ends_with(".ndjson.gz"));
    match published_matches(path).as_slice() {
        [only] if !has_replays || path.join(STREAMS).is_dir() => local_playlist(only, sender),
        [] => {
            Err(Fault::Missing(format!("the folder has no {LIVE} or {INIT}; name a chunk folder or a file")))
        }
        [first, ..] => {
            Err(Fault::Missing(format!("it holds several matches; name one, such as {}", first.display())))
        }
    }
}

/// Whether `path` is a playlist or a folder of chunks, going by content.
pub fn is_chunk_source(path: &Path) -> bool {
    if path.is_dir() {
        return is_chunk_folder(path) || !published_matches(path).is_empty();
    }
    // Looking into a pipe would use up its bytes.
    let mut head = Vec::new();
    let read = |file| std::io::Read::read_to_end(&mut std::io::Read::take(file, 64), &mut head);
    path.is_file() && fs::File::open(path).and_then(read).is_ok() && starts_one(&head)
}

/// The folder that holds the files of the match at `path`.
pub(crate) fn match_folder(path: &Path) -> std::path::PathBuf {
    published_matches(path).pop().filter(|_| !is_chunk_folder(path)).unwrap_or_else(|| path.into())
}

/// Whether `path` is one match's own folder.
pub fn is_chunk_folder(path: &Path) -> bool {
    MARKS.iter().any(|name| path.join(name).is_file())
}

/// The matches under a folder that `serve --publish` wrote.
fn published_matches(path: &Path) -> Vec<std::path::PathBuf> {
    let streams = Some(path.join(STREAMS)).filter(|streams| streams.is_dir()).unwrap_or_else(|| path.into());
    names(&streams).iter().map(|name| streams.join(name)).filter(|folder| is_chunk_folder(folder)).collect()
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}

pub(crate) fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>, Fault> {
    let missing = |error: std::io::Error| Fault::Missing(file_reason(&error));
    match fs::metadata(path).map_err(missing)? {
        about if !about.is_file() => Err(Fault::Missing("it is not a plain file".to_owned())),
        about if about.len() > limit as u64 => Err(Fault::too_big(limit)),
        _ => fs::read(path).map_err(missing),
    }
}
