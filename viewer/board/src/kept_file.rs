//! A file that is saved as the user works, without ever overwriting someone else's work.
//!
//! It is replaced by one rename, and only while it still holds what was last read or written here. If it is
//! damaged, from a newer version, or changed by someone else, it is left alone and a numbered file is started.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Storage;

pub(crate) struct KeptFile {
    storage: Arc<dyn Storage>,
    pub path: PathBuf,
    max_bytes: usize,
    /// The contents that may be replaced, because they were understood.
    known: Option<Vec<u8>>,
}

impl KeptFile {
    pub fn new(storage: Arc<dyn Storage>, path: PathBuf, max_bytes: usize) -> Self {
        Self { storage, path, max_bytes, known: None }
    }

    /// A file that is not there yet gives the default.
    pub fn load<T: Default, E>(
        &mut self,
        parse: impl FnOnce(&Path, &[u8]) -> Result<T, E>,
    ) -> io::Result<Result<T, E>> {
        let bytes = match self.read() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Ok(T::default())),
            read => read?,
        };
        let parsed = parse(&self.path, &bytes);
        self.known = parsed.is_ok().then_some(bytes);
        Ok(parsed)
    }

    /// Where a user would look for it.
    pub fn describe(&self) -> String {
        self.storage.describe(&self.path)
    }

    /// Gives the path that it had, if that held other work and so it has moved to a new one.
    pub fn save(&mut self, bytes: Vec<u8>) -> io::Result<Option<PathBuf>> {
        if bytes.len() > self.max_bytes {
            return Err(io::Error::other(format!("that is over the limit of {} MiB", self.max_bytes >> 20)));
        }
        let written = if self.known.is_some() && self.read().ok() == self.known {
            self.storage.replace(&self.path, &bytes)?;
            self.path.clone()
        } else {
            self.storage.create(&self.path, &bytes)?
        };
        self.known = Some(bytes);
        Ok(Some(std::mem::replace(&mut self.path, written)).filter(|old| *old != self.path))
    }

    /// At most one byte more than the limit, which is enough to refuse it.
    fn read(&self) -> io::Result<Vec<u8>> {
        self.storage.read(&self.path, self.max_bytes + 1)
    }
}
