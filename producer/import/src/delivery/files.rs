//! Which files the user's paths stand for.

use std::path::{Path, PathBuf};
use std::{fs, io};

use touchline_model::Warnings;

use super::identify::{Kind, identify};
use crate::error::{ImportError, Result};
use crate::input::Input;

/// A folder that holds more than this is not one match's, but somewhere like Downloads.
const MAX_ENTRIES: usize = 12;

/// Whether `paths` (files or folders) hold a provider's files, and not a match stream or a folder of chunks.
/// Only the start of each file is read.
pub fn is_delivery<P: AsRef<Path>>(paths: &[P]) -> bool {
    let is_chunk_folder =
        |path: &Path| ["init.json", "archive.m3u8", "live.m3u8"].iter().any(|name| path.join(name).is_file());
    paths.iter().map(AsRef::as_ref).filter(|path| !is_chunk_folder(path)).any(|path| {
        if path.is_dir() {
            files_in(path).is_ok_and(|files| files.iter().any(|file| is_tracking_data(file)))
        } else {
            is_tracking_data(path)
        }
    })
}

fn is_tracking_data(file: &Path) -> bool {
    // Looking into a pipe would use up its start.
    file.is_file()
        && Input::peek(file).is_ok_and(|input| !matches!(identify(&input), Kind::Stream | Kind::Unknown))
}

/// The files and the folders in `folder`, less hidden ones.
fn entries(folder: &Path) -> io::Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let entries =
        fs::read_dir(folder)?.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut paths: Vec<_> =
        entries.map(|entry| entry.path()).filter(|path| path.is_file() || path.is_dir()).collect();
    paths.sort();
    Ok(paths.into_iter().partition(|path| path.is_file()))
}

/// The files of a small folder, and none of a large one.
fn few_files_in(folder: &Path) -> Vec<PathBuf> {
    entries(folder)
        .map(|(files, _)| files)
        .ok()
        .filter(|files| files.len() <= MAX_ENTRIES)
        .unwrap_or_default()
}

/// Looks one level down if there is nothing at the top, as some deliveries have a folder for each kind of file.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let (mut files, folders) = entries(folder)?;
    if (1..=MAX_ENTRIES).contains(&folders.len()) && !files.iter().any(|file| is_tracking_data(file)) {
        files.extend(folders.iter().flat_map(|folder| few_files_in(folder)));
    }
    Ok(files)
}

/// The files that may belong with `file`.
pub fn beside(file: &Path) -> Vec<PathBuf> {
    let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // StatsBomb's open data is events/ID.json and lineups/ID.json.
    let lineups = folder.join("../lineups").join(file.file_name().unwrap_or_default());
    if lineups.is_file() { vec![lineups] } else { few_files_in(folder) }
}

pub fn identified<P: AsRef<Path>>(paths: &[P], warnings: &mut Warnings) -> Result<Vec<(Kind, Input)>> {
    let mut inputs = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            let files = files_in(path)
                .map_err(|cause| ImportError::Read { file: path.display().to_string(), cause })?;
            for file in files {
                match Input::peek(&file) {
                    Ok(input) => inputs.push(input),
                    Err(error) => warnings.add("skipped a file", None, || error.to_string()),
                }
            }
        } else if path.exists() && !path.is_file() {
            let why =
                format!("{} is a pipe or a device; save the tracking data to a file first", path.display());
            return Err(ImportError::Unusable(why));
        } else {
            inputs.push(Input::peek(path)?);
        }
    }
    // The same file twice, or both packed and unpacked, counts once.
    let mut files: Vec<(Kind, Input)> = Vec::new();
    inputs.sort_by(|a, b| a.name.cmp(&b.name));
    for input in inputs {
        let unpacked_name = input.name.trim_end_matches(".gz").trim_end_matches(".bz2");
        let is_copy =
            |(_, known): &(Kind, Input)| known.head == input.head && known.name.starts_with(unpacked_name);
        if !files.iter().any(is_copy) {
            files.push((identify(&input), input));
        }
    }
    Ok(files)
}
