//! The notes file beside a replay.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Storage;
use super::document::{self, MAX_FILE_BYTES, Notes, Refusal};
use crate::kept_file::KeptFile;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NotesError {
    #[error("{} cannot be read ({reason}), so its drawings are not shown; it is left as it is, for you to repair or remove", path.display())]
    Damaged { path: PathBuf, reason: String },
    #[error("{} is from a newer Touchline (format {version}), so its drawings are not shown; it is left as it is until you upgrade", path.display())]
    Newer { path: PathBuf, version: u64 },
    #[error("{} holds other work and was left as it is; your drawings are being saved in {}", path.display(), instead.display())]
    Diverted { path: PathBuf, instead: PathBuf },
    #[error("the drawings were not saved in {} ({reason}); put that right and they will be saved with your next change", path.display())]
    Unwritable { path: PathBuf, reason: io::Error },
}

pub(super) struct NotesFile(KeptFile);

impl NotesFile {
    pub fn open(storage: Arc<dyn Storage>, replay: &Path) -> (Self, Result<Notes, NotesError>) {
        let mut file = KeptFile::new(storage, beside(replay, "notes.json"), MAX_FILE_BYTES);
        let notes = file.load(parse).unwrap_or_else(|error| {
            Err(NotesError::Damaged { path: file.path.clone(), reason: error.to_string() })
        });
        (Self(file), notes)
    }

    pub fn describe(&self) -> String {
        self.0.describe()
    }

    pub fn save(&mut self, notes: &Notes) -> Result<(), NotesError> {
        match notes.to_json().map_err(io::Error::from).and_then(|bytes| self.0.save(bytes)) {
            Ok(None) => Ok(()),
            Ok(Some(path)) => Err(NotesError::Diverted { path, instead: self.0.path.clone() }),
            Err(reason) => Err(NotesError::Unwritable { path: self.0.path.clone(), reason }),
        }
    }
}

pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<Notes, NotesError> {
    document::parse(bytes).map_err(|refusal| match refusal {
        Refusal::Damaged(reason) => NotesError::Damaged { path: path.to_owned(), reason },
        Refusal::Newer(version) => NotesError::Newer { path: path.to_owned(), version },
    })
}

/// `match.ndjson` gives `match.ndjson.SUFFIX`, and the folder `match/` gives `match.SUFFIX`.
pub(crate) fn beside(replay: &Path, suffix: &str) -> PathBuf {
    let named = if replay.file_name().is_some() { Ok(replay.to_owned()) } else { replay.canonicalize() };
    let replay = named.unwrap_or_else(|_| replay.to_owned());
    let mut name = replay.file_name().unwrap_or("match".as_ref()).to_owned();
    name.push(format!(".{suffix}"));
    replay.with_file_name(name)
}
