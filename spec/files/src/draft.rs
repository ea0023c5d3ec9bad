//! A hidden file or folder that becomes the real one only when it is finished.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile, TempDir};

use crate::explain_full_disk;
use crate::names::{folder_of, follow_links};
use crate::pending::Pending;

const PREFIX: &str = ".touchline-";

/// The next contents of a file. Dropping it without a [`commit`](Self::commit) leaves nothing behind.
#[derive(Debug)]
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
    _pending: Pending,
}

/// Fails if a file is at `path` that may not be written: a folder, or a file that is read-only.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(about) if about.is_dir() => {
            Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder; name a file"))
        }
        // A rename needs leave only from the folder, so the file's own is asked for here.
        Ok(about) if about.is_file() && (about.permissions().readonly() || is_forbidden(path)) => {
            let reason = "it is read-only; make it writable, or name another file";
            Err(io::Error::new(ErrorKind::PermissionDenied, reason))
        }
        _ => Ok(()),
    }
}

fn is_forbidden(path: &Path) -> bool {
    File::options().write(true).open(path).is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
}

impl Draft {
    /// Fails at once if `path` could not be written, so a long job can ask before it begins.
    pub fn create(path: &Path) -> io::Result<Self> {
        check_writable(path)?;
        if is_device(path) {
            return Ok(Self::new(Builder::new().prefix(PREFIX).tempfile()?, path.to_owned()));
        }
        let draft = Self::beside(&follow_links(path)?)?;
        if let Ok(old) = fs::metadata(path) {
            copy_access(&old, draft.file.as_file());
        }
        Ok(draft)
    }

    pub(crate) fn beside(path: &Path) -> io::Result<Self> {
        let folder = folder_of(path);
        if !folder.is_dir() {
            let reason = format!("the folder {} does not exist; create it first", folder.display());
            return Err(io::Error::new(ErrorKind::NotFound, reason));
        }
        // Opened like any other file, so that it gets the usual mode and a web server can read it.
        let file = Builder::new().prefix(PREFIX).make_in(folder, |name| File::create_new(name));
        Ok(Self::new(file.map_err(explain_full_disk)?, path.to_owned()))
    }

    fn new(file: NamedTempFile, target: PathBuf) -> Self {
        Self { _pending: Pending::new(file.path()), file, target }
    }

    pub(crate) fn holding(mut self, bytes: &[u8]) -> io::Result<Self> {
        self.write_all(bytes).map(|()| self)
    }

    /// Where the draft is, for another program to write to.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Puts the file in place, once it is safely on the disk.
    pub fn commit(self) -> io::Result<()> {
        self.sync()?;
        self.commit_unsynced()
    }

    /// Quicker than [`commit`](Self::commit), but a power cut may leave the file empty.
    pub fn commit_unsynced(self) -> io::Result<()> {
        if is_device(&self.target) {
            let mut device = File::options().write(true).open(&self.target)?;
            return io::copy(&mut self.file.reopen()?, &mut device).map(drop).map_err(explain_full_disk);
        }
        self.file.persist(&self.target).map(drop).map_err(|failure| explain_full_disk(failure.error))
    }

    pub(crate) fn commit_as_first_free(
        self,
        names: impl IntoIterator<Item = PathBuf>,
    ) -> io::Result<PathBuf> {
        self.sync()?;
        let mut file = self.file;
        for name in names {
            match file.persist_noclobber(&name) {
                Ok(_) => return Ok(name),
                Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => file = failure.file,
                Err(failure) => return Err(explain_full_disk(failure.error)),
            }
        }
        Err(ErrorKind::AlreadyExists.into())
    }

    fn sync(&self) -> io::Result<()> {
        self.file.as_file().sync_data().map_err(explain_full_disk)
    }

    /// For the released functions that deal in [`NamedTempFile`]s.
    #[doc(hidden)]
    pub fn into_temp_file(self) -> NamedTempFile {
        self.file
    }

    #[doc(hidden)]
    pub fn from_temp_file(file: NamedTempFile, path: &Path) -> io::Result<Self> {
        Ok(Self::new(file, if is_device(path) { path.to_owned() } else { follow_links(path)? }))
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.as_file_mut().write(bytes).map_err(explain_full_disk)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_file_mut().flush()
    }
}

impl Seek for Draft {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.as_file_mut().seek(to)
    }
}

/// Such as `/dev/null` or a named pipe, which must be written to and not replaced.
pub(crate) fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// Failures pass: only root may give a file away, and some file systems have no modes.
pub(crate) fn copy_access(old: &Metadata, new: &File) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(new, None, Some(old.gid())));
    }
    _ = new.set_permissions(old.permissions());
}

/// A hidden folder in which files gather. Dropping it removes whatever is still inside.
#[derive(Debug)]
pub struct DraftFolder {
    folder: TempDir,
    _pending: Pending,
}

impl DraftFolder {
    /// Makes `parent` too, if need be.
    pub fn create_in(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        let folder = Builder::new().prefix(PREFIX).tempdir_in(parent).map_err(explain_full_disk)?;
        Ok(Self { _pending: Pending::new(folder.path()), folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Renames the whole folder to `path`, where there must be nothing or an empty folder.
    pub fn commit(self, path: &Path) -> io::Result<()> {
        if let Ok(old) = fs::metadata(path) {
            _ = fs::set_permissions(self.path(), old.permissions());
            // Only Unix renames over an empty folder.
            _ = fs::remove_dir(path);
        }
        fs::rename(self.path(), path)
    }
}
