//! The notes file beside a replay.
//!
//! It is replaced by one rename, and only while it still holds what was last read or written here. If it is
//! damaged, from a newer version, or changed by someone else, it is left alone and a numbered file is started.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Storage;
use super::document::{self, MAX_FILE_BYTES, Notes, Refusal};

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

pub(super) struct NotesFile {
    storage: Arc<dyn Storage>,
    path: PathBuf,
    /// The contents that may be replaced, because they were understood.
    known: Option<Vec<u8>>,
}

impl NotesFile {
    pub fn open(storage: Arc<dyn Storage>, replay: &Path) -> (Self, Result<Notes, NotesError>) {
        let path = beside(replay, "notes.json");
        let (known, notes) = match read(&*storage, &path) {
            Ok(bytes) => {
                let notes = parse(&path, &bytes);
                (notes.is_ok().then_some(bytes), notes)
            }
            Err(error) if error.kind() == ErrorKind::NotFound => (None, Ok(Notes::default())),
            Err(error) => (None, Err(NotesError::Damaged { path: path.clone(), reason: error.to_string() })),
        };
        (Self { storage, path, known }, notes)
    }

    pub fn describe(&self) -> String {
        self.storage.describe(&self.path)
    }

    pub fn save(&mut self, notes: &Notes) -> Result<(), NotesError> {
        let write = || {
            let bytes = notes.to_json()?;
            if bytes.len() > MAX_FILE_BYTES {
                return Err(io::Error::other("they are over the limit of 4 MiB"));
            }
            let written = if self.known.is_some() && read(&*self.storage, &self.path).ok() == self.known {
                self.storage.replace(&self.path, &bytes)?;
                self.path.clone()
            } else {
                self.storage.create(&self.path, &bytes)?
            };
            Ok((written, bytes))
        };
        let (written, bytes) =
            write().map_err(|reason| NotesError::Unwritable { path: self.path.clone(), reason })?;
        self.known = Some(bytes);
        let path = std::mem::replace(&mut self.path, written);
        if path == self.path {
            Ok(())
        } else {
            Err(NotesError::Diverted { path, instead: self.path.clone() })
        }
    }
}

pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<Notes, NotesError> {
    document::parse(bytes).map_err(|refusal| match refusal {
        Refusal::Damaged(reason) => NotesError::Damaged { path: path.to_owned(), reason },
        Refusal::Newer(version) => NotesError::Newer { path: path.to_owned(), version },
    })
}

/// At most one byte more than the limit, which is enough to refuse it.
fn read(storage: &dyn Storage, path: &Path) -> io::Result<Vec<u8>> {
    storage.read(path, MAX_FILE_BYTES + 1)
}

/// `match.ndjson` gives `match.ndjson.SUFFIX`, and the folder `match/` gives `match.SUFFIX`.
pub(crate) fn beside(replay: &Path, suffix: &str) -> PathBuf {
    let named = if replay.file_name().is_some() { Ok(replay.to_owned()) } else { replay.canonicalize() };
    let replay = named.unwrap_or_else(|_| replay.to_owned());
    let mut name = replay.file_name().unwrap_or("match".as_ref()).to_owned();
    name.push(format!(".{suffix}"));
    replay.with_file_name(name)
}
