//! A folder or an S3 bucket, behind the two calls that publishing needs.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytes::Bytes;
use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::path::Path as Key;
use object_store::{Attribute, ClientOptions, ObjectStore, ObjectStoreExt, PutMode, PutOptions, RetryConfig};
use touchline_files::{Draft, explain_full_disk};
use touchline_wire::layout;

use crate::config::{Destination, S3Bucket, S3Credentials};
use crate::file_headers::FileHeaders;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// Viewers are waiting, so a store that is slower than this to answer counts as down.
const PROBE_TIMEOUT: Duration = Duration::from_secs(3);

pub(crate) enum Store {
    Folder(PathBuf),
    S3 { bucket: AmazonS3, prefix: String },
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

impl Store {
    /// A store that refuses us is an error. One that is only down is retried later.
    pub async fn open(destination: &Destination) -> Result<Self, String> {
        let store = Self::new(destination)?;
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

    fn new(destination: &Destination) -> Result<Self, String> {
        match destination {
            Destination::Folder(path) => {
                let streams = path.join("streams");
                let probe = std::fs::create_dir_all(&streams)
                    .and_then(|()| io::Write::write_all(&mut Draft::create(&streams.join("probe"))?, b" "));
                probe
                    .map(|_| Self::Folder(path.clone()))
                    .map_err(|error| explain_full_disk(error).to_string())
            }
            Destination::S3(s3) => {
                let bucket = builder(s3).build().map_err(|error| error.to_string())?;
                Ok(Self::S3 { bucket, prefix: s3.prefix.clone() })
            }
        }
    }

    /// `name` is relative to the match's folder.
    pub async fn get(&self, key: &str, name: &str) -> Result<Option<Bytes>, StoreError> {
        self.get_at(&format!("streams/{key}/{name}")).await
    }

    /// `name` is relative to the store's root.
    pub async fn get_at(&self, name: &str) -> Result<Option<Bytes>, StoreError> {
        match self {
            Self::Folder(root) => match tokio::fs::read(root.join(name)).await {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                result => Ok(Some(result?.into())),
            },
            Self::S3 { bucket, prefix } => match bucket.get(&object_key(prefix, name)).await {
                Err(error @ object_store::Error::NotFound { .. }) if !is_missing_bucket(&error) => Ok(None),
                result => Ok(Some(repacked(name, result?.bytes().await?))),
            },
        }
    }

    /// Atomic. A file that is served as immutable is never replaced.
    pub async fn put(&self, key: &str, name: &str, bytes: Bytes) -> Result<(), StoreError> {
        self.put_at(&format!("streams/{key}/{name}"), FileHeaders::of(name), bytes).await
    }

    pub async fn put_at(&self, name: &str, headers: FileHeaders, bytes: Bytes) -> Result<(), StoreError> {
        let may_replace = !headers.is_immutable();
        let was_there = match self {
            Self::Folder(root) => {
                let (path, bytes) = (root.join(name), bytes.clone());
                let write = tokio::task::spawn_blocking(move || write_file(&path, &bytes, may_replace));
                match write.await.map_err(io::Error::other)? {
                    Err(error) if error.kind() == ErrorKind::AlreadyExists => true,
                    result => result.map(|()| false)?,
                }
            }
            Self::S3 { bucket, prefix } => {
                let mut options =
                    PutOptions::from(if may_replace { PutMode::Overwrite } else { PutMode::Create });
                options.attributes.insert(Attribute::ContentType, headers.content_type.into());
                options.attributes.insert(Attribute::CacheControl, headers.cache_control.into());
                if headers.is_gzipped {
                    options.attributes.insert(Attribute::ContentEncoding, "gzip".into());
                }
                match bucket.put_opts(&object_key(prefix, name), bytes.clone().into(), options).await {
                    Err(object_store::Error::AlreadyExists { .. }) => true,
                    result => result.map(|_| false)?,
                }
            }
        };
        // The same bytes are there when an earlier try got through but its answer did not.
        match if was_there { self.get_at(name).await? } else { Some(bytes.clone()) } {
            Some(there) if there == bytes => Ok(()),
            Some(_) => Err(StoreError::Conflict(name.to_owned())),
            None => Err(StoreError::Unavailable(format!("something is in the way of {name}"))),
        }
    }
}

fn builder(s3: &S3Bucket) -> AmazonS3Builder {
    touchline_client::install_crypto();
    let mut builder = match &s3.credentials {
        S3Credentials::Ambient => AmazonS3Builder::from_env(),
        S3Credentials::Keys { id, secret, session_token } => {
            let builder = AmazonS3Builder::new().with_access_key_id(id).with_secret_access_key(secret);
            session_token.iter().fold(builder, AmazonS3Builder::with_token)
        }
    };
    builder = s3.region.iter().fold(builder, AmazonS3Builder::with_region);
    builder = s3.endpoint.iter().fold(builder, AmazonS3Builder::with_endpoint);
    let is_plain_http = s3.endpoint.as_ref().is_some_and(|endpoint| endpoint.starts_with("http://"));
    // An outage kills every pooled connection, and each would otherwise cost its own timeout.
    let client = ClientOptions::new().with_pool_idle_timeout(REQUEST_TIMEOUT / 2);
    let client = client.with_timeout(REQUEST_TIMEOUT).with_allow_http(is_plain_http);
    builder
        .with_bucket_name(&s3.bucket)
        .with_client_options(client)
        // The publisher retries, and reports what it is doing.
        .with_retry(RetryConfig { max_retries: 0, ..RetryConfig::default() })
}

/// Some stores undo `Content-Encoding` on the way out. Packing again gives the bytes that were put.
fn repacked(name: &str, bytes: Bytes) -> Bytes {
    if FileHeaders::of(name).is_gzipped && bytes.starts_with(b"{") {
        layout::gzip(&bytes).into()
    } else {
        bytes
    }
}

fn object_key(prefix: &str, name: &str) -> Key {
    Key::from(format!("{prefix}/{name}"))
}

fn write_file(path: &Path, bytes: &[u8], may_replace: bool) -> io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    if may_replace { touchline_files::replace(path, bytes) } else { touchline_files::write_new(path, bytes) }
}

fn is_missing_bucket(error: &object_store::Error) -> bool {
    error.to_string().contains("NoSuchBucket")
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        Self::Unavailable(explain_full_disk(error).to_string())
    }
}

impl From<object_store::Error> for StoreError {
    fn from(error: object_store::Error) -> Self {
        use object_store::Error::{PermissionDenied, Unauthenticated};
        if matches!(error, PermissionDenied { .. } | Unauthenticated { .. }) {
            Self::Refused("access was denied; check the keys, and that they may list, get and put".to_owned())
        } else if is_missing_bucket(&error) {
            Self::Refused("there is no such bucket; create it first".to_owned())
        } else {
            let causes =
                std::iter::successors(Some(&error as &dyn std::error::Error), |&error| error.source());
            Self::Unavailable(causes.last().map(ToString::to_string).unwrap_or_default())
        }
    }
}
