//! A folder or an S3 bucket, behind the two calls that publishing needs.

mod folder;
mod s3;
mod s3_http;

use std::io;
use std::time::Duration;

use bytes::Bytes;
use touchline_files::explain_full_disk;
use touchline_wire::layout;

use crate::config::Destination;
use crate::file_headers::FileHeaders;
use folder::Folder;
use s3::Bucket;
use touchline_wire::layout::stream_path;

/// Viewers are waiting, so a store that is slower than this to answer counts as down.
const PROBE_TIMEOUT: Duration = Duration::from_secs(3);

pub(crate) enum Store {
    Folder(Folder),
    S3(Box<Bucket>),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    /// Wrong keys, or no such bucket: waiting will not help.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Unavailable(String),
    #[error("{0} is already there, with other contents")]
    Conflict(String),
}

/// What came of a write.
#[derive(PartialEq)]
enum Put {
    Written,
    /// Nothing was written, as the file is immutable and its name is taken.
    AlreadyThere,
}

impl Store {
    /// A store that refuses us is an error. One that is only down is retried later.
    pub async fn open(destination: &Destination) -> Result<Self, String> {
        let store = match destination {
            Destination::Folder(root) => Folder::open(root).map(Self::Folder).map_err(StoreError::from),
            Destination::S3(settings) => Bucket::new(settings).map(|bucket| Self::S3(bucket.into())),
        };
        let store = store.map_err(|error| error.to_string())?;
        match store.probe("probe").await {
            Err(StoreError::Refused(reason)) => Err(reason),
            _ => Ok(store),
        }
    }

    /// A match's `init.json`, if the store answers soon.
    pub async fn probe(&self, key: &str) -> Result<Option<Bytes>, StoreError> {
        let late = |_| StoreError::Unavailable("it did not answer in time".to_owned());
        tokio::time::timeout(PROBE_TIMEOUT, self.get(key, layout::INIT)).await.map_err(late)?
    }

    /// `name` is relative to the match's folder.
    pub async fn get(&self, key: &str, name: &str) -> Result<Option<Bytes>, StoreError> {
        self.get_at(&stream_path(key, name)).await
    }

    pub async fn put(&self, key: &str, name: &str, bytes: Bytes) -> Result<(), StoreError> {
        self.put_at(&stream_path(key, name), FileHeaders::of(name), bytes).await
    }

    /// `path` is relative to the store's root.
    pub async fn get_at(&self, path: &str) -> Result<Option<Bytes>, StoreError> {
        match self {
            Self::Folder(folder) => Ok(folder.get(path).await?),
            Self::S3(bucket) => bucket.get(path).await,
        }
    }

    /// Atomic. A file that is served as immutable is never replaced.
    pub async fn put_at(&self, path: &str, headers: FileHeaders, bytes: Bytes) -> Result<(), StoreError> {
        let outcome = match self {
            Self::Folder(folder) => folder.put(path, bytes.clone(), &headers).await?,
            Self::S3(bucket) => bucket.put(path, bytes.clone(), &headers).await?,
        };
        if outcome == Put::Written {
            return Ok(());
        }
        // The same bytes are there when an earlier try got through but its answer did not.
        match self.get_at(path).await? {
            Some(there) if there == bytes => Ok(()),
            Some(_) => Err(StoreError::Conflict(path.to_owned())),
            None => Err(StoreError::Unavailable(format!("something is in the way of {path}"))),
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        Self::Unavailable(explain_full_disk(error).to_string())
    }
}
