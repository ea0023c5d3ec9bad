//! Files and folders, on disk or supplied by the caller.

mod disk;
mod supplied;

use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use disk::Disk;
pub use supplied::Supplied;

type ReadAt = dyn Fn(u64, &mut [u8]) -> io::Result<usize> + Send + Sync;

/// A file whose bytes are fetched as they are needed, so that it is never held whole.
#[derive(Clone)]
pub struct SourceFile {
    path: PathBuf,
    length: u64,
    read_at: Arc<ReadAt>,
}

impl SourceFile {
    /// `path` is relative, with `/` between folders. `read_at(offset, buffer)` fills the start of the buffer and
    /// returns the count; it is never asked for bytes past `length`. It is called only on the thread that opens
    /// the import, so it may keep a handle that is not `Send` in a thread-local.
    pub fn new(
        path: impl Into<PathBuf>,
        length: u64,
        read_at: impl Fn(u64, &mut [u8]) -> io::Result<usize> + Send + Sync + 'static,
    ) -> Self {
        Self { path: path.into(), length, read_at: Arc::new(read_at) }
    }

    /// A file that is already in memory.
    pub fn from_bytes(path: impl Into<PathBuf>, bytes: Vec<u8>) -> Self {
        Self::new(path, bytes.len() as u64, move |offset, buffer| (&bytes[offset as usize..]).read(buffer))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn length(&self) -> u64 {
        self.length
    }

    pub(crate) fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        match self.length.saturating_sub(offset).min(buffer.len() as u64) as usize {
            0 => Ok(0),
            count => (self.read_at)(offset, &mut buffer[..count]),
        }
    }

    pub(crate) fn reader(&self, offset: u64) -> FileReader {
        FileReader { file: self.clone(), offset }
    }

    pub(crate) fn starts_with(&self, magic: &[u8]) -> bool {
        let mut start = vec![0; magic.len()];
        self.reader(0).read_exact(&mut start).is_ok() && start == magic
    }
}

pub struct FileReader {
    file: SourceFile,
    offset: u64,
}

impl Read for FileReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(self.offset, buffer).inspect(|&count| self.offset += count as u64)
    }
}

impl Seek for FileReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(by) => self.file.length.checked_add_signed(by),
            SeekFrom::Current(by) => self.offset.checked_add_signed(by),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    File,
    Folder,
    /// A pipe or a device. Looking into one would use up its start.
    Special,
    Missing,
}

pub trait FileSystem {
    fn entry(&self, path: &Path) -> Entry;
    /// The paths of what is directly in `folder`, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;
    fn open(&self, path: &Path) -> io::Result<SourceFile>;
}
