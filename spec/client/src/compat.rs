//! What release 0.1 had here, and now lives in `touchline-files`.

use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;
use touchline_files::Draft;

#[deprecated(note = "use touchline_files::Draft::create")]
pub fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    Draft::create(path).map(Draft::into_temp_file)
}

#[deprecated(note = "use touchline_files::Draft::commit")]
pub fn publish(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    Draft::from_temp_file(draft, path)?.commit()
}

#[deprecated(note = "use touchline_files::replace or Draft")]
pub fn staged_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut draft = Draft::create(path)?;
    draft.write_all(bytes).map(|()| draft.into_temp_file())
}
