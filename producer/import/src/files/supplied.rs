//! The caller's files, seen as the folders that their paths imply.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::{Entry, FileSystem, SourceFile};

pub struct Supplied(Vec<SourceFile>);

impl Supplied {
    pub fn new(files: &[SourceFile]) -> Self {
        // A browser's paths for a dropped folder start with a slash.
        let relative = |file: &SourceFile| SourceFile {
            path: file.path.components().filter(|part| matches!(part, Component::Normal(_))).collect(),
            ..file.clone()
        };
        let mut files: Vec<_> = files.iter().map(relative).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self(files)
    }

    /// The file at `path`, or else the first inside it.
    fn first_at(&self, path: &Path) -> Option<&SourceFile> {
        self.0
            .get(self.0.partition_point(|file| *file.path < *path))
            .filter(|file| file.path.starts_with(path))
    }

    /// The files and folders that the user chose.
    pub fn roots(&self) -> Vec<PathBuf> {
        self.children(Path::new(""))
    }

    fn children(&self, folder: &Path) -> Vec<PathBuf> {
        let child =
            |file: &SourceFile| Some(folder.join(file.path.strip_prefix(folder).ok()?.iter().next()?));
        self.0.iter().filter_map(child).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

impl FileSystem for Supplied {
    fn entry(&self, path: &Path) -> Entry {
        match self.first_at(path) {
            Some(file) if file.path == path => Entry::File,
            Some(_) => Entry::Folder,
            None => Entry::Missing,
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Ok(self.children(folder))
    }

    fn open(&self, path: &Path) -> io::Result<SourceFile> {
        self.first_at(path).filter(|file| file.path == path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}
