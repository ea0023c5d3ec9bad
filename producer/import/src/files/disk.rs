//! The machine's own files.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::{Entry, FileSystem, SourceFile};

pub struct Disk;

impl FileSystem for Disk {
    fn entry(&self, path: &Path) -> Entry {
        match path.metadata() {
            Ok(found) if found.is_file() => Entry::File,
            Ok(found) if found.is_dir() => Entry::Folder,
            Ok(_) => Entry::Special,
            Err(_) => Entry::Missing,
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let folder = if folder == Path::new("") { Path::new(".") } else { folder };
        Ok(fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect())
    }

    fn open(&self, path: &Path) -> io::Result<SourceFile> {
        let (length, own_path) = (File::open(path)?.metadata()?.len(), path.to_owned());
        // Opened afresh for each read, as a delivery may have more files than a process may keep open.
        Ok(SourceFile::new(path, length, move |offset, buffer| {
            let mut file = File::open(&own_path)?;
            file.seek(SeekFrom::Start(offset))?;
            file.read(buffer)
        }))
    }
}
