//! Files that appear whole or not at all.
//!
//! Bytes go to a hidden [`Draft`] in the same folder, which one rename then puts in place. The result is what
//! writing in place would give: a symbolic link is followed, the old file's mode is kept, and a read-only file
//! is refused.

mod draft;
mod in_place;
mod names;
mod pending;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub use draft::{Draft, DraftFolder, check_writable};
pub use in_place::{create_keeping_old, create_numbered};
pub use names::{folder_of, follow_links, is_same_file, numbered_names};
pub use pending::discard_drafts;

/// Makes `bytes` the whole of the file at `path`.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Draft::create(path)?.holding(bytes)?.commit()
}

/// Writes a whole file at `path`, and fails with `AlreadyExists` if there is one.
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Draft::beside(path)?.holding(bytes)?.commit_as_first_free([path.to_owned()]).map(drop)
}

/// Writes a whole file under the first of [`numbered_names`] that is free, and gives that name.
pub fn write_numbered(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    Draft::beside(path)?.holding(bytes)?.commit_as_first_free(numbered_names(path))
}

/// Says in plain words that a disk is full; other errors pass unchanged.
pub fn explain_full_disk(error: io::Error) -> io::Error {
    match error.kind() {
        kind @ (ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => {
            io::Error::new(kind, "the disk is full; free some space or write somewhere else")
        }
        _ => error,
    }
}
