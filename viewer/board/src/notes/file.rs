//! The notes file beside a replay.
//!
//! It is replaced by one rename, and only while it still holds what was last read or written here. If it is
//! damaged, from a newer version, or changed by someone else, it is left alone and a numbered file is started.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::document::{self, MAX_FILE_BYTES, Notes, Refusal};

const MOST_NUMBERED_FILES: u32 = 1000;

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
    path: PathBuf,
    /// The contents that may be replaced, because they were understood.
    known: Option<Vec<u8>>,
}

impl NotesFile {
    pub fn open(replay: &Path) -> (Self, Result<Notes, NotesError>) {
        let path = beside(replay, "notes.json");
        let (known, notes) = match read(&path) {
            Ok(bytes) => {
                let notes = document::parse(&bytes).map_err(|refusal| match refusal {
                    Refusal::Damaged(reason) => NotesError::Damaged { path: path.clone(), reason },
                    Refusal::Newer(version) => NotesError::Newer { path: path.clone(), version },
                });
                (notes.is_ok().then_some(bytes), notes)
            }
            Err(error) if error.kind() == ErrorKind::NotFound => (None, Ok(Notes::default())),
            Err(error) => (None, Err(NotesError::Damaged { path: path.clone(), reason: error.to_string() })),
        };
        (Self { path, known }, notes)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn save(&mut self, notes: &Notes) -> Result<(), NotesError> {
        let write = || {
            let bytes = notes.to_json()?;
            if bytes.len() > MAX_FILE_BYTES {
                return Err(io::Error::other("they are over the limit of 4 MiB"));
            }
            let written = if self.known.is_some() && read(&self.path).ok() == self.known {
                draft(&self.path, &bytes)?.persist(&self.path)?;
                self.path.clone()
            } else {
                write_new(&self.path, &bytes)?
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

/// At most one byte more than the limit, which is enough to refuse it.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// `match.ndjson` gives `match.ndjson.SUFFIX`, and the folder `match/` gives `match.SUFFIX`.
pub(crate) fn beside(replay: &Path, suffix: &str) -> PathBuf {
    let named = if replay.file_name().is_some() { Ok(replay.to_owned()) } else { replay.canonicalize() };
    let replay = named.unwrap_or_else(|_| replay.to_owned());
    let mut name = replay.file_name().unwrap_or("match".as_ref()).to_owned();
    name.push(format!(".{suffix}"));
    replay.with_file_name(name)
}

/// Writes a whole file at `path`, or under the first free number if that is taken. Gives the path used.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let numbered =
        (2..MOST_NUMBERED_FILES).map(|number| path.with_extension(format!("{number}.{extension}")));
    let mut draft = draft(path, bytes)?;
    for candidate in std::iter::once(path.to_owned()).chain(numbered) {
        match draft.persist_noclobber(&candidate) {
            Ok(_) => return Ok(candidate),
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => draft = failure.file,
            Err(failure) => return Err(failure.error),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft =
        tempfile::Builder::new().prefix(".notes-").make_in(folder, |name| File::create_new(name))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_data()?;
    Ok(draft)
}
