//! Files that grow in place, as a recording does, and so must start under a name that holds nothing.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::draft::{copy_access, is_device};
use crate::{check_writable, explain_full_disk, follow_links, numbered_names};

/// A new, empty file under the first of [`numbered_names`] that is free, and that name.
pub fn create_numbered(path: &Path) -> io::Result<(File, PathBuf)> {
    for name in numbered_names(path) {
        match File::create_new(&name) {
            Ok(file) => {
                fs::metadata(path)
                    .iter()
                    .filter(|first| first.is_file())
                    .for_each(|first| copy_access(first, &file));
                return Ok((file, name));
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists || name.is_dir() => {}
            Err(error) => return Err(explain_full_disk(error)),
        }
    }
    Err(io::Error::new(ErrorKind::AlreadyExists, "every numbered name is taken; name another file"))
}

/// An empty file at `path`. If one with anything in it was there, it gets a numbered name, which is given too.
pub fn create_keeping_old(path: &Path) -> io::Result<(File, Option<PathBuf>)> {
    check_writable(path)?;
    let Some(old) = fs::metadata(path).ok().filter(|old| old.len() > 0 && !is_device(path)) else {
        return Ok((File::create(path).map_err(explain_full_disk)?, None));
    };
    let target = follow_links(path)?;
    // Made first, so that the rename cannot land on a file that appeared meanwhile.
    let (placeholder, kept) = create_numbered(&target)?;
    drop(placeholder);
    fs::rename(&target, &kept).inspect_err(|_| _ = fs::remove_file(&kept))?;
    let file = File::create_new(&target).map_err(explain_full_disk)?;
    copy_access(&old, &file);
    Ok((file, Some(kept)))
}
