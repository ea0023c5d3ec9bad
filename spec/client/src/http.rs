//! The HTTP client, and its failures in plain words.

use std::error::Error;
use std::io::ErrorKind;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use reqwest::redirect::Policy;
use reqwest::{Client, Response};
use tokio::runtime::Runtime;
use touchline_model::printable;
use touchline_wire::{Fault, Head, Input};
use url::{Host, Url};

use crate::requests::Inputs;

pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
pub(crate) const USER_AGENT: &str = concat!("touchline/", env!("CARGO_PKG_VERSION"));

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Files,
    /// HTTP/2 has no `Upgrade`, so this client must not offer it.
    Socket,
}

/// rustls panics at the first handshake unless exactly one provider was chosen. Calling this twice is fine.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds without CMake")]
pub fn install_crypto() {
    _ = rustls::crypto::ring::default_provider().install_default();
}

pub(crate) fn client(
    purpose: Purpose,
    url: &Url,
    silence: Duration,
    redirects: impl Fn() -> Policy,
) -> Result<Client, Fault> {
    install_crypto();
    let builder = || {
        let builder = Client::builder()
            .user_agent(USER_AGENT)
            .http1_title_case_headers()
            .redirect(redirects())
            .referer(false)
            .connect_timeout(CONNECT_TIMEOUT)
            // When the network changes every pooled connection dies, and each would cost its own timeout.
            .pool_idle_timeout(silence / 3);
        let builder = if purpose == Purpose::Socket { builder.http1_only() } else { builder };
        if is_loopback(url) { builder.no_proxy() } else { builder }
    };
    // A machine with no root certificates can still speak plain HTTP.
    builder().build().or_else(|_| builder().tls_certs_only([]).build()).map_err(|error| link_fault(&error))
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}

pub(crate) fn runtime() -> Result<Runtime, Fault> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| link_fault(&error))
}

pub(crate) fn head(response: &Response) -> Head {
    let header =
        |name: &str| Some((name.to_owned(), response.headers().get(name)?.to_str().ok()?.to_owned()));
    let (status, headers) = (response.status(), Head::HEADERS.into_iter().filter_map(header).collect());
    let status_text = status.canonical_reason().unwrap_or_default().to_owned();
    Head::new(response.url().clone(), status.as_u16(), status_text, headers)
}

/// A whole response, as a follower takes it.
pub(crate) fn inputs(response: Response) -> Inputs {
    let head = Input::Head(head(&response));
    let piece = |piece: reqwest::Result<bytes::Bytes>| piece.map(|bytes| Input::Body(bytes.into()));
    let body = response.bytes_stream().map(move |bytes| piece(bytes).map_err(|error| link_fault(&error)));
    stream::iter([Ok(head)]).chain(body).chain(stream::iter([Ok(Input::End)])).boxed_local()
}

pub(crate) fn link_fault(error: &(dyn Error + 'static)) -> Fault {
    let causes = || std::iter::successors(Some(error), |&error| error.source());
    let root = causes().last().map(ToString::to_string).unwrap_or_default();
    let kind = causes().find_map(|cause| cause.downcast_ref::<std::io::Error>()).map(std::io::Error::kind);
    let timed_out = error.downcast_ref::<reqwest::Error>().is_some_and(reqwest::Error::is_timeout);
    Fault::Link(match kind {
        _ if timed_out => return Fault::timed_out(),
        Some(ErrorKind::ConnectionRefused) => {
            "connection refused; check that the server is running, and the port".to_owned()
        }
        Some(ErrorKind::ConnectionReset | ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe) => {
            return Fault::cut();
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
