//! Bytes kept on disk, so that memory does not grow with the hours served.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use bytes::Bytes;
use touchline_client::explain_full_disk;

use crate::lock::locked;

/// A file with no name, which leaves nothing behind even after `kill -9`.
pub(crate) struct Spool(Mutex<File>);

#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub(super) offset: u64,
    pub(super) length: usize,
}

impl Spool {
    pub fn new() -> io::Result<Self> {
        tempfile::tempfile().map(|file| Self(file.into())).map_err(explain_full_disk)
    }

    pub fn append(&self, bytes: &[u8]) -> io::Result<Extent> {
        let mut file = locked(&self.0);
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map_err(explain_full_disk)?;
        Ok(Extent { offset, length: bytes.len() })
    }

    pub fn read(&self, extent: Extent) -> io::Result<Bytes> {
        let mut bytes = vec![0; extent.length];
        let mut file = locked(&self.0);
        file.seek(SeekFrom::Start(extent.offset))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
