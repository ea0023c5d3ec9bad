//! Which files the user's paths stand for.

use std::path::{Path, PathBuf};
use std::{fs, io};

use touchline_model::Warnings;

use super::identify::{Kind, identify};
use crate::error::{ImportError, Result};
use crate::input::{Input, Source, zip};
use crate::limits::{Limit, MAX_FILES};

/// A folder that holds more than this is not one match's, but somewhere like Downloads.
const MAX_ENTRIES: usize = 12;
pub const UNREADABLE_FILE: &str = "skipped a file";

/// Whether `paths` (files, folders or zips) hold a provider's files, and not a match stream or a folder of chunks.
/// Only the start of each file is read.
pub fn is_delivery<P: AsRef<Path>>(paths: &[P]) -> bool {
    let is_chunk_folder =
        |path: &Path| ["init.json", "archive.m3u8", "live.m3u8"].iter().any(|name| path.join(name).is_file());
    paths.iter().map(AsRef::as_ref).filter(|path| !is_chunk_folder(path)).any(|path| {
        if path.is_dir() {
            files_in(path).is_ok_and(|files| files.iter().any(|file| is_tracking_data(file)))
        } else {
            // A named file that only an importer could want is claimed, so that the error says what to do.
            zip::is_zip(path) || kinds_in(path).any(|kind| !matches!(kind, Kind::Stream | Kind::Unknown))
        }
    })
}

fn is_tracking_data(file: &Path) -> bool {
    kinds_in(file).any(|kind| matches!(kind, Kind::Part(..) | Kind::EventTable | Kind::NearTable(_)))
}

fn kinds_in(file: &Path) -> impl Iterator<Item = Kind> {
    // Looking into a pipe would use up its start.
    let sources = file.is_file().then(|| Source::all_at(file).ok()).flatten();
    sources.into_iter().flatten().filter_map(|source| Some(identify(&Input::peek(source).ok()?)))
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
pub fn beside(file: &Path) -> Vec<Input> {
    let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // StatsBomb's open data is events/ID.json and lineups/ID.json.
    let lineups = folder.join("../lineups").join(file.file_name().unwrap_or_default());
    let files = if lineups.is_file() { vec![lineups] } else { few_files_in(folder) };
    let sources = files.iter().filter_map(|file| Source::all_at(file).ok());
    let sources = sources.filter(|sources| sources.len() <= MAX_ENTRIES).flatten();
    sources.filter_map(|source| Input::peek(source).ok()).collect()
}

/// Every file that `path` stands for. One that cannot be read is an error only if nothing else can.
fn inputs_at(path: &Path, warnings: &mut Warnings) -> Result<Vec<Input>> {
    let name = path.display().to_string();
    if path.exists() && !path.is_file() && !path.is_dir() {
        let why = format!("{name} is a pipe or a device; save the tracking data to a file first");
        return Err(ImportError::Unusable(why));
    }
    let files = if path.is_dir() { files_in(path) } else { Ok(vec![path.to_owned()]) };
    let (mut sources, mut failures) = (Vec::new(), Vec::new());
    for file in files.map_err(|cause| ImportError::Read { file: name.clone(), cause })? {
        Source::all_at(&file).map_or_else(|error| failures.push(error), |found| sources.extend(found));
        if sources.len() > MAX_FILES {
            return Err(ImportError::over(name, Limit::Files));
        }
    }
    let peeked = sources.into_iter().map(|source| Input::peek(source).map_err(|error| failures.push(error)));
    let inputs: Vec<_> = peeked.flatten().collect();
    if inputs.is_empty() && !failures.is_empty() {
        return Err(failures.swap_remove(0));
    }
    for error in failures {
        warnings.add(UNREADABLE_FILE, None, || error.to_string());
    }
    Ok(inputs)
}

pub fn identified<P: AsRef<Path>>(paths: &[P], warnings: &mut Warnings) -> Result<Vec<(Kind, Input)>> {
    let mut inputs = Vec::new();
    for path in paths {
        inputs.extend(inputs_at(path.as_ref(), warnings)?);
        if inputs.len() > MAX_FILES {
            return Err(ImportError::over("the delivery", Limit::Files));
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
