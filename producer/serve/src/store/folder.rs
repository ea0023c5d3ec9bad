//! A folder as a store.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use touchline_files::Draft;
use touchline_wire::layout::STREAMS;

use super::Put;
use crate::file_headers::FileHeaders;

pub(crate) struct Folder(PathBuf);

impl Folder {
    /// Fails unless a file can be written there.
    pub(super) fn open(root: &Path) -> io::Result<Self> {
        let streams = root.join(STREAMS);
        std::fs::create_dir_all(&streams)?;
        Draft::create(&streams.join("probe"))?.write_all(b" ")?;
        Ok(Self(root.to_owned()))
    }

    pub(super) async fn get(&self, path: &str) -> io::Result<Option<Bytes>> {
        match tokio::fs::read(self.0.join(path)).await {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            result => Ok(Some(result?.into())),
        }
    }

    pub(super) async fn put(&self, path: &str, bytes: Bytes, headers: &FileHeaders) -> io::Result<Put> {
        let write =
            if headers.is_immutable() { touchline_files::write_new } else { touchline_files::replace };
        let path = self.0.join(path);
        let writing = tokio::task::spawn_blocking(move || {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            write(&path, &bytes)
        });
        match writing.await.map_err(io::Error::other)? {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(Put::AlreadyThere),
            result => result.map(|()| Put::Written),
        }
    }
}
