//! The HTTP client under `object_store`, adapted to stores that are only nearly S3.
//!
//! `object_store` refuses a body of unknown length, which is what a store sends when it unpacks a gzipped object.
//! It also hides the status and headers of a failure, which say how to adapt.

use futures_util::future::BoxFuture;
use hyper::StatusCode;
use hyper::header::CONTENT_LENGTH;
use object_store::ClientOptions;
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService,
    ReqwestConnector,
};

/// A store's answer, if it is none of those that `object_store` has an error for.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the store answered {status}{}", if .message.is_empty() { String::new() } else { format!(": {}", .message) })]
pub(super) struct Rejection {
    pub status: StatusCode,
    /// S3's name for the error, such as `SlowDown`.
    pub code: String,
    message: String,
    /// Where the store says that the bucket is.
    pub region: Option<String>,
}

impl Rejection {
    pub fn behind(error: &object_store::Error) -> Option<&Self> {
        causes(error).find_map(|cause| cause.downcast_ref())
    }
}

pub(super) fn causes(
    error: &object_store::Error,
) -> impl Iterator<Item = &(dyn std::error::Error + 'static)> {
    std::iter::successors(Some(error as &(dyn std::error::Error + 'static)), |&error| error.source())
}

#[derive(Debug)]
pub(super) struct Connector;

impl HttpConnector for Connector {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(Adapter(ReqwestConnector::default().connect(options)?)))
    }
}

#[derive(Debug)]
struct Adapter(HttpClient);

impl HttpService for Adapter {
    fn call<'a: 'call, 'call>(
        &'a self,
        request: HttpRequest,
    ) -> BoxFuture<'call, Result<HttpResponse, HttpError>> {
        Box::pin(self.send(request))
    }
}

impl Adapter {
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        let (mut head, body) = self.0.execute(request).await?.into_parts();
        let body = body.bytes().await?;
        if matches!(head.status.as_u16(), 200..=299 | 304 | 401 | 403 | 404 | 409 | 412) {
            head.headers.insert(CONTENT_LENGTH, body.len().into());
            return Ok(HttpResponse::from_parts(head, body.into()));
        }
        let xml = String::from_utf8_lossy(&body);
        let element = |name| Some(xml.split_once(&format!("<{name}>"))?.1.split_once('<')?.0.to_owned());
        let region = head.headers.get("x-amz-bucket-region").and_then(|name| name.to_str().ok());
        // It becomes part of a host name.
        let is_plain =
            |name: &String| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        let rejection = Rejection {
            status: head.status,
            code: element("Code").unwrap_or_default(),
            message: element("Message").unwrap_or_default().chars().take(200).collect(),
            region: region.map(str::to_owned).or_else(|| element("Region")).filter(is_plain),
        };
        Err(HttpError::new(HttpErrorKind::Unknown, rejection))
    }
}
