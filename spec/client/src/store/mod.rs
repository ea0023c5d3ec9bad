//! Writing a stream to disk.

mod chunk_folder;
mod recorder;

use std::io::{self, ErrorKind, Write};
use std::path::Path;

pub use chunk_folder::ChunkFolder;
pub use recorder::Recorder;
use tempfile::NamedTempFile;

/// `bytes` in a hidden file beside `path`, to be renamed to it. Unlike most temporary files, a web server
/// running as another user may read it.
pub fn staged_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(bytes)?;
    Ok(file)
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
