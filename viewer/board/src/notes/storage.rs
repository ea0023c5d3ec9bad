//! Where the board's files go: the disk, or whatever a host has in its place.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Each write is of a whole file, which appears complete or not at all.
pub trait Storage: Send + Sync {
    /// At most `max_bytes` of it. `NotFound` if there is none.
    fn read(&self, path: &Path, max_bytes: usize) -> io::Result<Vec<u8>>;

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// At `path`, or under the first free number if that is taken. Gives the path used.
    fn create(&self, path: &Path, bytes: &[u8]) -> io::Result<PathBuf>;

    /// Gives the user a file to take away, named like `path`, and says where it went.
    fn export(&self, path: &Path, bytes: &[u8]) -> io::Result<String>;

    /// Where a user would look for `path`.
    fn describe(&self, path: &Path) -> String;

    /// Where [`export`](Self::export) puts a file named like `path`, if that is a folder.
    fn export_folder(&self, _path: &Path) -> Option<PathBuf> {
        None
    }
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Disk {
    /// Made when it is first written to. Exports do not go there, since nobody would look for them there.
    private_folder: Option<PathBuf>,
    /// Where they go instead. Empty is the current folder.
    downloads: PathBuf,
}

impl Disk {
    /// For notes that are kept in a folder of the program's own.
    pub fn with_private_folder(folder: PathBuf) -> Self {
        Self { private_folder: Some(folder), downloads: PathBuf::new() }
    }

    /// For exports that cannot go beside their match.
    pub fn with_downloads(self, downloads: PathBuf) -> Self {
        Self { downloads, ..self }
    }
}

impl Storage for Disk {
    fn read(&self, path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(max_bytes as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        touchline_files::replace(path, bytes)
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
        self.private_folder.iter().try_for_each(std::fs::create_dir_all)?;
        touchline_files::write_numbered(path, bytes)
    }

    fn export(&self, path: &Path, bytes: &[u8]) -> io::Result<String> {
        let folder = self.export_folder(path).unwrap_or_default();
        let written =
            touchline_files::write_numbered(&folder.join(path.file_name().unwrap_or_default()), bytes)?;
        Ok(std::path::absolute(&written).unwrap_or(written).display().to_string())
    }

    fn describe(&self, path: &Path) -> String {
        let name = path.file_name().filter(|_| self.private_folder.is_none());
        name.map_or(path, Path::new).display().to_string()
    }

    /// Beside the match, if that can be written to.
    fn export_folder(&self, path: &Path) -> Option<PathBuf> {
        let beside = path.parent().filter(|folder| {
            self.private_folder.is_none() && touchline_files::Draft::create(&folder.join("touchline")).is_ok()
        });
        Some(beside.unwrap_or(&self.downloads).to_owned())
    }
}
