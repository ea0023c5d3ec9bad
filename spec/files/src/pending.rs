//! The drafts that exist now, for a program that must exit without dropping them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes every unfinished draft of this process. Call it just before `std::process::exit`.
pub fn discard_drafts() {
    for path in drafts().drain(..) {
        _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
    }
}

/// Keeps a path on the list until it is dropped.
#[derive(Debug)]
pub(crate) struct Pending(PathBuf);

impl Pending {
    pub fn new(path: &Path) -> Self {
        drafts().push(path.to_owned());
        Self(path.to_owned())
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        drafts().retain(|path| *path != self.0);
    }
}

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}
