//! HTTP with timeouts and size limits, and its failures in plain words.

use std::error::Error;
use std::io::ErrorKind;
use std::time::Duration;

use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, Response, StatusCode};
use touchline_model::printable;
use url::{Host, Url};

use crate::session::Fault;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_REFUSAL_BYTES: usize = 1024;

/// rustls panics at the first handshake unless exactly one provider was chosen. Calling this twice is fine.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds without CMake")]
pub fn install_crypto() {
    _ = rustls::crypto::ring::default_provider().install_default();
}

pub(crate) fn client(url: &Url, silence: Duration, redirects: impl Fn() -> Policy) -> Result<Client, Fault> {
    install_crypto();
    let builder = || {
        let builder = Client::builder()
            .user_agent(concat!("touchline/", env!("CARGO_PKG_VERSION")))
            .http1_title_case_headers()
            .redirect(redirects())
            .referer(false)
            .connect_timeout(CONNECT_TIMEOUT)
            // When the network changes every pooled connection dies, and each would cost its own timeout.
            .pool_idle_timeout(silence / 3)
            .read_timeout(silence);
        if is_loopback(url) { builder.no_proxy() } else { builder }
    };
    // A machine with no root certificates can still speak plain HTTP.
    builder().build().or_else(|_| builder().tls_certs_only([]).build()).map_err(|error| link_fault(&error))
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}

/// The `http(s)` URL of a `ws(s)` one.
pub(crate) fn as_http(url: &Url) -> Url {
    let mut http = url.clone();
    if let Some(secure) = url.scheme().strip_prefix("ws") {
        _ = http.set_scheme(&format!("http{secure}"));
    }
    http
}

/// Sends a request, and turns a refusal into a fault.
pub(crate) async fn send(request: RequestBuilder) -> Result<Response, Fault> {
    let response = request.send().await.map_err(|error| link_fault(&error))?;
    let status = response.status();
    if status.is_success() || status.is_informational() {
        return Ok(response);
    }
    let body = read_body(response, Vec::new(), MAX_REFUSAL_BYTES).await.unwrap_or_default();
    let said = serde_json::from_slice::<serde_json::Value>(&body).ok();
    let advice = said.as_ref().and_then(|said| said["error"].as_str()).unwrap_or(match status {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => "check that you have access",
        StatusCode::UPGRADE_REQUIRED => "it wants a WebSocket, so use ws:// or wss://",
        _ if status.is_server_error() => "try again later",
        _ => "check the URL",
    });
    let reason = format!("the server answered {status}; {}", printable(advice));
    let may_pass = status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS;
    Err(if may_pass { Fault::Link(reason) } else { Fault::Missing(reason) })
}

/// `body` and the rest of the response.
pub(crate) async fn read_body(
    mut response: Response,
    mut body: Vec<u8>,
    limit: usize,
) -> Result<Vec<u8>, Fault> {
    while let Some(bytes) = response.chunk().await.map_err(|error| link_fault(&error))? {
        if body.len() + bytes.len() > limit {
            return Err(too_big(limit));
        }
        body.extend_from_slice(&bytes);
    }
    Ok(body)
}

pub(crate) fn too_big(limit: usize) -> Fault {
    let size =
        if limit.is_multiple_of(1 << 20) { format!("{} MiB", limit >> 20) } else { format!("{limit} bytes") };
    Fault::TooBig(format!("it is over the limit of {size}"))
}

pub(crate) fn link_fault(error: &(dyn Error + 'static)) -> Fault {
    let causes = || std::iter::successors(Some(error), |&error| error.source());
    let root = causes().last().map(ToString::to_string).unwrap_or_default();
    let kind = causes().find_map(|cause| cause.downcast_ref::<std::io::Error>()).map(std::io::Error::kind);
    let timed_out = error.downcast_ref::<reqwest::Error>().is_some_and(reqwest::Error::is_timeout);
    Fault::Link(match kind {
        _ if timed_out => "the server did not answer in time; check the address and the network".to_owned(),
        Some(ErrorKind::ConnectionRefused) => {
            "connection refused; check that the server is running, and the port".to_owned()
        }
        Some(ErrorKind::ConnectionReset | ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe) => {
            "the connection was cut".to_owned()
        }
        _ if causes().any(|cause| cause.to_string().starts_with("dns error")) => {
            "the host name was not found; check the URL and the network".to_owned()
        }
        _ if root.contains("certificate") => {
            format!("{root}; to trust a private authority, name its certificate in SSL_CERT_FILE")
        }
        _ if root.contains("corrupt message") => {
            "the server does not speak TLS on this port; try ws:// or http://".to_owned()
        }
        _ => printable(&root).into_owned(),
    })
}
