//! Bytes kept on disk, so that memory does not grow with the hours served.
//!
//! What the disk will not take waits in memory until it will, so a full disk costs a match nothing at first.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use touchline_files::explain_full_disk;

use crate::lock::locked;

/// About 30 matches.
const MAX_WAITING_BYTES: usize = 1 << 30;

/// What all spools share: a folder, and a bound on what waits in memory.
pub(crate) struct SpoolSpace {
    pub folder: PathBuf,
    waiting_bytes: AtomicUsize,
    max_waiting_bytes: usize,
}

impl SpoolSpace {
    pub fn new(folder: PathBuf) -> Arc<Self> {
        Self { folder, waiting_bytes: 0.into(), max_waiting_bytes: MAX_WAITING_BYTES }.into()
    }
}

/// A file with no name, which leaves nothing behind even after `kill -9`.
pub(crate) struct Spool {
    space: Arc<SpoolSpace>,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    file: Option<File>,
    length: u64,
    /// Not yet in the file, by offset.
    waiting: BTreeMap<u64, Bytes>,
}

#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub(super) offset: u64,
    pub(super) length: usize,
}

impl Spool {
    pub fn new(space: Arc<SpoolSpace>) -> Self {
        Self { space, contents: Mutex::default() }
    }

    /// Fails only if neither the disk nor the memory set aside will take the bytes.
    pub fn append(&self, bytes: &[u8]) -> io::Result<Extent> {
        let mut contents = locked(&self.contents);
        let extent = Extent { offset: contents.length, length: bytes.len() };
        if let Err(error) = self.write_at(&mut contents.file, extent.offset, bytes) {
            if self.space.waiting_bytes.load(Relaxed) + bytes.len() > self.space.max_waiting_bytes {
                return Err(error);
            }
            self.space.waiting_bytes.fetch_add(bytes.len(), Relaxed);
            contents.waiting.insert(extent.offset, Bytes::copy_from_slice(bytes));
        }
        contents.length += bytes.len() as u64;
        Ok(extent)
    }

    /// Writes whatever is waiting in memory.
    pub fn flush(&self) -> io::Result<()> {
        let Contents { file, waiting, .. } = &mut *locked(&self.contents);
        while let Some(first) = waiting.first_entry() {
            self.write_at(file, *first.key(), first.get())?;
            self.space.waiting_bytes.fetch_sub(first.remove().len(), Relaxed);
        }
        Ok(())
    }

    pub fn read(&self, extent: Extent) -> io::Result<Bytes> {
        let Contents { file, waiting, .. } = &mut *locked(&self.contents);
        if let Some(bytes) = waiting.get(&extent.offset) {
            return Ok(bytes.clone());
        }
        let (file, mut bytes) = (file.as_mut().ok_or(io::ErrorKind::NotFound)?, vec![0; extent.length]);
        file.seek(SeekFrom::Start(extent.offset))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }

    fn write_at(&self, file: &mut Option<File>, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let file = match file {
            Some(file) => file,
            None => file.insert(tempfile::tempfile_in(&self.space.folder).map_err(explain_full_disk)?),
        };
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes).map_err(explain_full_disk)
    }
}

impl Drop for Spool {
    fn drop(&mut self) {
        self.space
            .waiting_bytes
            .fetch_sub(locked(&self.contents).waiting.values().map(Bytes::len).sum(), Relaxed);
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn what_a_full_disk_refuses_waits_in_memory_up_to_a_bound() {
        let space =
            SpoolSpace { folder: std::env::temp_dir(), waiting_bytes: 0.into(), max_waiting_bytes: 8 };
        let spool = Spool::new(space.into());
        let first = spool.append(b"first").unwrap();
        let disk =
            locked(&spool.contents).file.replace(File::options().write(true).open("/dev/full").unwrap());
        let second = spool.append(b"second").unwrap();
        assert_eq!(spool.read(second).unwrap(), "second");
        assert!(spool.append(b"too much").is_err() && spool.flush().is_err());

        locked(&spool.contents).file = disk;
        let third = spool.append(b"third").unwrap();
        spool.flush().unwrap();
        assert_eq!(
            [first, second, third].map(|extent| spool.read(extent).unwrap()),
            ["first", "second", "third"]
        );
        assert_eq!(spool.space.waiting_bytes.load(Relaxed), 0);
    }
}
