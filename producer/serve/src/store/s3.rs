//! An S3 bucket, at Amazon or at any store that speaks its protocol. It learns from a store's refusals what that
//! store needs: another region, no conditional puts, or fewer writes to a key.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bytes::Bytes;
use hyper::StatusCode;
use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::path::Path as Key;
use object_store::{
    Attribute, ClientOptions, Error, ObjectStore, ObjectStoreExt, PutMode, PutOptions, RetryConfig,
};
use tokio::time::{Instant, sleep, sleep_until};
use touchline_wire::layout;

use super::s3_http::{Connector, Rejection, causes};
use super::{Put, StoreError};
use crate::config::{S3Bucket, S3Credentials};
use crate::file_headers::FileHeaders;
use crate::lock::locked;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// Cloudflare R2 and Google Cloud Storage each take one write a second to a key.
const KEY_WRITE_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Bucket {
    settings: S3Bucket,
    /// Replaced if the store names another region.
    client: Mutex<AmazonS3>,
    has_conditional_put: AtomicBool,
    limits_key_writes: AtomicBool,
    /// When each key written in the last second may be written again.
    next_writes: Mutex<HashMap<Key, Instant>>,
}

impl Bucket {
    pub(super) fn new(settings: &S3Bucket) -> Result<Self, StoreError> {
        let is_r2 = settings.endpoint.as_ref().is_some_and(|url| url.contains(".r2.cloudflarestorage.com"));
        Ok(Self {
            client: client(settings, settings.region.as_deref())?.into(),
            settings: settings.clone(),
            has_conditional_put: true.into(),
            limits_key_writes: is_r2.into(),
            next_writes: Mutex::default(),
        })
    }

    pub(super) async fn get(&self, path: &str) -> Result<Option<Bytes>, StoreError> {
        let key = &self.key(path);
        match self.request(|client| async move { client.get(key).await?.bytes().await }).await {
            Err(error @ Error::NotFound { .. }) if !is_missing_bucket(&error) => Ok(None),
            // Some stores undo `Content-Encoding` on the way out. Packing again gives the bytes that were put.
            Ok(bytes) if path.ends_with(".gz") && bytes.starts_with(b"{") => {
                Ok(Some(layout::gzip(&bytes).into()))
            }
            result => Ok(Some(result?)),
        }
    }

    pub(super) async fn put(
        &self,
        path: &str,
        bytes: Bytes,
        headers: &FileHeaders,
    ) -> Result<Put, StoreError> {
        let key = &self.key(path);
        if headers.is_immutable() && self.has_conditional_put.load(Relaxed) {
            match self.write(key, &bytes, headers, PutMode::Create).await {
                Err(Error::AlreadyExists { .. }) => return Ok(Put::AlreadyThere),
                Err(error) if Rejection::behind(&error).is_some_and(is_not_implemented) => {
                    self.has_conditional_put.store(false, Relaxed);
                }
                result => return Ok(result?),
            }
        }
        // Without conditional puts, looking first protects a chunk from all but a server writing in the same instant.
        if headers.is_immutable() && self.get(path).await?.is_some() {
            return Ok(Put::AlreadyThere);
        }
        Ok(self.write(key, &bytes, headers, PutMode::Overwrite).await?)
    }

    async fn write(
        &self,
        key: &Key,
        bytes: &Bytes,
        headers: &FileHeaders,
        mode: PutMode,
    ) -> Result<Put, Error> {
        let mut options = PutOptions::from(mode);
        options.attributes.insert(Attribute::ContentType, headers.content_type.into());
        options.attributes.insert(Attribute::CacheControl, headers.cache_control.into());
        if headers.is_gzipped {
            options.attributes.insert(Attribute::ContentEncoding, "gzip".into());
        }
        let options = &options;
        let put = |client: AmazonS3| async move {
            client.put_opts(key, bytes.clone().into(), options.clone()).await
        };
        let next_write = locked(&self.next_writes).get(key).copied();
        if let Some(next_write) = next_write.filter(|_| self.limits_key_writes.load(Relaxed)) {
            sleep_until(next_write).await;
        }
        let mut result = self.request(put).await;
        if result.as_ref().err().and_then(Rejection::behind).is_some_and(is_too_fast) {
            self.limits_key_writes.store(true, Relaxed);
            sleep(KEY_WRITE_INTERVAL).await;
            result = self.request(put).await;
        }
        let (mut next_writes, now) = (locked(&self.next_writes), Instant::now());
        next_writes.retain(|_, next_write| *next_write > now);
        next_writes.insert(key.clone(), now + KEY_WRITE_INTERVAL);
        result.map(|_| Put::Written)
    }

    /// Sends a request, and sends it again if the store answers that the bucket is in another region.
    async fn request<T, F: Future<Output = Result<T, Error>>>(
        &self,
        send: impl Fn(AmazonS3) -> F,
    ) -> Result<T, Error> {
        let current = locked(&self.client).clone();
        let result = send(current).await;
        let rejection =
            result.as_ref().err().and_then(Rejection::behind).filter(|said| is_wrong_region(said));
        let Some(region) = rejection.and_then(|rejection| rejection.region.as_deref()) else { return result };
        let moved = client(&self.settings, Some(region))?;
        *locked(&self.client) = moved.clone();
        send(moved).await
    }

    fn key(&self, path: &str) -> Key {
        Key::from(format!("{}/{path}", self.settings.prefix))
    }
}

fn client(settings: &S3Bucket, region: Option<&str>) -> Result<AmazonS3, Error> {
    touchline_client::install_crypto();
    let mut builder = match &settings.credentials {
        S3Credentials::Ambient => AmazonS3Builder::from_env(),
        S3Credentials::Keys { id, secret, session_token } => {
            let builder = AmazonS3Builder::new().with_access_key_id(id).with_secret_access_key(secret);
            session_token.iter().fold(builder, AmazonS3Builder::with_token)
        }
    };
    builder = region.into_iter().fold(builder, AmazonS3Builder::with_region);
    builder = settings.endpoint.iter().fold(builder, AmazonS3Builder::with_endpoint);
    let is_plain_http = settings.endpoint.as_ref().is_some_and(|endpoint| endpoint.starts_with("http://"));
    // An outage kills every pooled connection, and each would otherwise cost its own timeout.
    let options = ClientOptions::new().with_pool_idle_timeout(REQUEST_TIMEOUT / 2);
    builder
        .with_bucket_name(&settings.bucket)
        .with_client_options(options.with_timeout(REQUEST_TIMEOUT).with_allow_http(is_plain_http))
        .with_http_connector(Connector)
        // The publisher retries, and reports what it is doing.
        .with_retry(RetryConfig { max_retries: 0, ..RetryConfig::default() })
        .build()
}

fn is_missing_bucket(error: &Error) -> bool {
    error.to_string().contains("NoSuchBucket")
}

fn is_not_implemented(rejection: &Rejection) -> bool {
    rejection.status == StatusCode::NOT_IMPLEMENTED || rejection.code == "NotImplemented"
}

fn is_too_fast(rejection: &Rejection) -> bool {
    rejection.status == StatusCode::TOO_MANY_REQUESTS || rejection.code == "SlowDown"
}

fn is_wrong_region(rejection: &Rejection) -> bool {
    rejection.status.is_redirection() || rejection.code == "AuthorizationHeaderMalformed"
}

fn may_pass(rejection: &Rejection) -> bool {
    let is_timeout = rejection.status == StatusCode::REQUEST_TIMEOUT || rejection.code == "RequestTimeout";
    is_timeout
        || is_too_fast(rejection)
        || rejection.status.is_server_error() && !is_not_implemented(rejection)
}

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        Self::Refused(match Rejection::behind(&error) {
            Some(rejection) if may_pass(rejection) => return Self::Unavailable(rejection.to_string()),
            Some(rejection) if is_wrong_region(rejection) => format!(
                "the bucket is in {}; set AWS_REGION, and any AWS_ENDPOINT_URL, to match",
                rejection.region.as_deref().unwrap_or("another region")
            ),
            Some(rejection) => rejection.to_string(),
            None if matches!(error, Error::PermissionDenied { .. } | Error::Unauthenticated { .. }) => {
                "access was denied; check the keys, and that they may list, get and put".to_owned()
            }
            None if is_missing_bucket(&error) => "there is no such bucket; create it first".to_owned(),
            None => {
                return Self::Unavailable(causes(&error).last().map(ToString::to_string).unwrap_or_default());
            }
        })
    }
}
