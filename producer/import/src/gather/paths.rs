//! Which files the user's paths stand for.

use std::io;
use std::path::{Path, PathBuf};

use touchline_model::Warnings;
use touchline_wire::layout;

use super::identify::{Kind, identify};
use crate::Format;
use crate::delivery::Role;
use crate::error::{ImportError, Result};
use crate::files::{Entry, FileSystem};
use crate::input::{Input, Source, parquet, zip};
use crate::limits::{Limit, MAX_FILES, MAX_SERIES_FILES, is_feed_name};

/// A folder that holds more than this is not one match's, but somewhere like Downloads.
const MAX_ENTRIES: usize = 12;
pub const UNREADABLE_FILE: &str = "skipped a file";

#[derive(Clone, Copy)]
pub struct Finder<'a>(pub &'a dyn FileSystem);

impl Finder<'_> {
    pub fn is_delivery<P: AsRef<Path>>(self, paths: &[P]) -> bool {
        let mut paths = paths.iter().map(AsRef::as_ref).filter(|path| !self.is_chunk_folder(path));
        paths.any(|path| match self.0.entry(path) {
            Entry::Folder => {
                self.files_in(path).is_ok_and(|files| files.iter().any(|file| self.is_tracking_data(file)))
            }
            // A named file that only an importer could want is claimed, so that the error says what to do.
            Entry::File => {
                self.0
                    .open(path)
                    .is_ok_and(|file| file.starts_with(zip::MAGIC) || file.starts_with(parquet::MAGIC))
                    || self.kinds_in(path).any(|kind| !matches!(kind, Kind::Stream | Kind::Unknown))
            }
            Entry::Special | Entry::Missing => false,
        })
    }

    pub fn is_unknown_folder(self, path: &Path) -> bool {
        let has_stream = |file: &PathBuf| self.kinds_in(file).any(|kind| kind == Kind::Stream);
        self.0.entry(path) == Entry::Folder
            && !self.is_chunk_folder(path)
            && self.entries(path).is_ok_and(|(files, folders)| {
                !files.is_empty()
                    && !files.iter().any(has_stream)
                    && !folders.iter().any(|inner| self.is_chunk_folder(inner))
            })
    }

    /// A match's own folder, or a published one with matches under `streams/` and pages beside them.
    fn is_chunk_folder(self, path: &Path) -> bool {
        let has_chunks = |folder: &Path| layout::MARKS.iter().any(|name| self.is_file(&folder.join(name)));
        has_chunks(path)
            || self
                .entries(&path.join(layout::STREAMS))
                .is_ok_and(|(_, matches)| matches.iter().any(|one| has_chunks(one)))
    }

    fn is_file(self, path: &Path) -> bool {
        self.0.entry(path) == Entry::File
    }

    fn is_tracking_data(self, file: &Path) -> bool {
        self.kinds_in(file).any(|kind| matches!(kind, Kind::Part(..) | Kind::EventTable | Kind::NearTable))
    }

    fn kinds_in(self, file: &Path) -> impl Iterator<Item = Kind> {
        let sources = self.sources_in(file).into_iter().flatten();
        sources.filter_map(|source| Some(identify(&Input::peek(source).ok()?)))
    }

    fn sources_in(self, file: &Path) -> Result<Vec<Source>> {
        let unreadable = |cause| ImportError::Read { file: file.display().to_string(), cause };
        Source::all_in(self.0.open(file).map_err(unreadable)?)
    }

    /// The files and the folders in `folder`, less hidden ones.
    fn entries(self, folder: &Path) -> io::Result<(Vec<PathBuf>, Vec<PathBuf>)> {
        let mut paths = self.0.list(folder)?;
        paths.retain(|path| {
            let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            !is_hidden && matches!(self.0.entry(path), Entry::File | Entry::Folder)
        });
        paths.sort();
        Ok(paths.into_iter().partition(|path| self.is_file(path)))
    }

    /// The files of a small folder, and none of a large one.
    fn few_files_in(self, folder: &Path) -> Vec<PathBuf> {
        let files = self.entries(folder).map(|(files, _)| files);
        files.ok().filter(|files| files.len() <= MAX_ENTRIES).unwrap_or_default()
    }

    /// Looks one level down if there is nothing at the top, as some deliveries have a folder for each kind of file.
    fn files_in(self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let (mut files, folders) = self.entries(folder)?;
        if (1..=MAX_ENTRIES).contains(&folders.len()) {
            let is_feed = |file: &PathBuf| file.to_str().is_some_and(is_feed_name);
            let has_own = files.iter().any(|file| self.is_tracking_data(file));
            // Hawk-Eye's metadata lies above its feeds.
            let is_sheet = |kind| kind == Kind::Part(Format::HawkEye, Role::Metadata);
            let wants_feeds = !has_own
                || files.len() <= MAX_ENTRIES && files.iter().any(|file| self.kinds_in(file).any(is_sheet));
            for (inner, _) in
                folders.iter().filter(|_| wants_feeds).filter_map(|folder| self.entries(folder).ok())
            {
                let takes_all = !has_own && inner.len() <= MAX_ENTRIES;
                files.extend(inner.into_iter().filter(|file| takes_all || is_feed(file)));
            }
        }
        Ok(files)
    }

    /// The files that may belong with `file`.
    pub fn beside(self, file: &Path) -> Vec<Input> {
        let folder = file.parent().unwrap_or(Path::new(""));
        // StatsBomb's open data is events/ID.json, lineups/ID.json and three-sixty/ID.json.
        let namesake = |kind| folder.join("..").join(kind).join(file.file_name().unwrap_or_default());
        let mut files = Vec::from(["lineups", "three-sixty"].map(namesake));
        files.retain(|file| self.is_file(file));
        if files.is_empty() {
            files = self.few_files_in(folder);
        }
        let sources = files.iter().filter_map(|file| self.sources_in(file).ok());
        let sources = sources.filter(|sources| sources.len() <= MAX_ENTRIES).flatten();
        sources.filter_map(|source| Input::peek(source).ok()).collect()
    }

    /// Every file that `path` stands for. One that cannot be read is an error only if nothing else can.
    /// Hawk-Eye's feeds go to `series` unread.
    fn inputs_at(self, path: &Path, series: &mut Vec<Source>, warnings: &mut Warnings) -> Result<Vec<Input>> {
        let name = path.display().to_string();
        let files = match self.0.entry(path) {
            Entry::Special => {
                let why = format!("{name} is a pipe or a device; save the tracking data to a file first");
                return Err(ImportError::Unusable(why));
            }
            Entry::Folder => self.files_in(path),
            Entry::File | Entry::Missing => Ok(vec![path.to_owned()]),
        };
        let (mut sources, mut failures) = (Vec::new(), Vec::new());
        for file in files.map_err(|cause| ImportError::Read { file: name.clone(), cause })? {
            for source in self.sources_in(&file).map_err(|error| failures.push(error)).unwrap_or_default() {
                if is_feed_name(&source.name()) { series.push(source) } else { sources.push(source) }
            }
            if series.len() > MAX_SERIES_FILES {
                return Err(ImportError::over(name, Limit::Frames));
            } else if sources.len() > MAX_FILES {
                return Err(ImportError::over(name, Limit::Files));
            }
        }
        let peeked =
            sources.into_iter().map(|source| Input::peek(source).map_err(|error| failures.push(error)));
        let inputs: Vec<_> = peeked.flatten().collect();
        if inputs.is_empty() && series.is_empty() && !failures.is_empty() {
            return Err(failures.swap_remove(0));
        }
        for error in failures {
            warnings.add(UNREADABLE_FILE, None, || error.to_string());
        }
        Ok(inputs)
    }

    pub fn identified<P: AsRef<Path>>(
        self,
        paths: &[P],
        warnings: &mut Warnings,
    ) -> Result<Vec<(Kind, Input)>> {
        let (mut inputs, mut series) = (Vec::new(), Vec::new());
        for path in paths {
            inputs.extend(self.inputs_at(path.as_ref(), &mut series, warnings)?);
            if inputs.len() > MAX_FILES {
                return Err(ImportError::over("the delivery", Limit::Files));
            }
        }
        // The same file twice, or both packed and unpacked, counts once.
        let mut files: Vec<(Kind, Input)> = Vec::new();
        inputs.sort_by(|a, b| a.name.cmp(&b.name));
        for input in inputs {
            let unpacked_name = input.name.trim_end_matches(".gz").trim_end_matches(".bz2");
            let is_copy = |(_, known): &(Kind, Input)| {
                known.head == input.head && known.name.starts_with(unpacked_name)
            };
            if !files.iter().any(is_copy) {
                files.push((identify(&input), input));
            }
        }
        if !series.is_empty() {
            files.push((Kind::Part(Format::HawkEye, Role::Tracking), Input::of_series(series)?));
        }
        Ok(files)
    }
}
