//! A `ws://` socket through a proxy.
//!
//! The HTTP client asks a proxy for a tunnel only for TLS. A plain request it hands to the proxy to forward, and
//! most proxies then drop its `Upgrade`.

use std::error::Error;

use hyper::Uri;
use hyper::header::{HOST, HeaderValue, USER_AGENT};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use reqwest::{Body, Request, RequestBuilder, Response, ResponseBuilderExt};
use touchline_wire::Fault;
use tower_service::Service;
use url::Position;

use crate::http::{self, link_fault};

pub(crate) async fn send_upgrade(request: RequestBuilder) -> Result<Response, Fault> {
    let (client, request) = request.build_split();
    let request = request.map_err(|error| link_fault(&error))?;
    let url = request.url();
    let uri = url.as_str().parse().ok().filter(|_| url.scheme() == "http" && !http::is_loopback(url));
    let proxy = uri.and_then(|uri: Uri| Matcher::from_system().intercept(&uri));
    match proxy.filter(|proxy| proxy.uri().scheme_str() == Some("http")) {
        Some(proxy) => tunnel(&proxy, request).await.map_err(|error| {
            Fault::Link(format!("through the proxy {}: {}", proxy.uri(), link_fault(&*error)))
        }),
        None => client.execute(request).await.map_err(|error| link_fault(&error)),
    }
}

async fn tunnel(proxy: &Intercept, request: Request) -> Result<Response, Box<dyn Error + Send + Sync>> {
    let url = request.url().clone();
    let mut connector = HttpConnector::new();
    connector.set_connect_timeout(Some(http::CONNECT_TIMEOUT));
    let mut tunnel = Tunnel::new(proxy.uri().clone(), connector);
    if let Some(credentials) = proxy.basic_auth() {
        tunnel = tunnel.with_auth(credentials.clone());
    }
    // Without a port, the tunnel would go to 443.
    let address = format!("http://{}:{}", url.host_str().unwrap_or_default(), url.port().unwrap_or(80));
    let stream = tunnel.call(address.parse()?).await?;
    let (mut sender, connection) =
        hyper::client::conn::http1::Builder::new().title_case_headers(true).handshake(stream).await?;
    tokio::spawn(connection.with_upgrades());

    let mut upgrade =
        hyper::Request::get(&url[Position::BeforePath..Position::AfterQuery]).body(String::new())?;
    *upgrade.headers_mut() = request.headers().clone();
    upgrade.headers_mut().insert(HOST, url[Position::BeforeHost..Position::AfterPort].parse()?);
    upgrade.headers_mut().insert(USER_AGENT, HeaderValue::from_static(http::USER_AGENT));
    let mut response = sender.send_request(upgrade).await?;
    let (with_url, ()) = hyper::Response::builder().url(url).body(())?.into_parts();
    response.extensions_mut().extend(with_url.extensions);
    Ok(response.map(Body::wrap).into())
}
