//! The WebSocket handshake, ending in a bare socket.

use axum::extract::Request;
use axum::http::header::{
    CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_PROTOCOL, SEC_WEBSOCKET_VERSION,
    UPGRADE,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use super::Refusal;

pub(super) struct Upgrade {
    accept: String,
    socket: OnUpgrade,
    offered: Vec<String>,
}

impl Upgrade {
    pub fn is_asked(headers: &HeaderMap) -> bool {
        headers.get(UPGRADE).is_some_and(|protocol| protocol.as_bytes().eq_ignore_ascii_case(b"websocket"))
    }

    pub fn of(request: &mut Request) -> Result<Self, Refusal> {
        let socket = hyper::upgrade::on(&mut *request);
        let headers = request.headers();
        let is_version_13 = headers.get(SEC_WEBSOCKET_VERSION).is_some_and(|version| version == "13");
        let key = headers.get(SEC_WEBSOCKET_KEY).filter(|_| Self::is_asked(headers) && is_version_13);
        let key = key.ok_or_else(|| {
            Refusal(StatusCode::UPGRADE_REQUIRED, "this is a WebSocket, so use ws://".into())
        })?;
        let lists = headers.get_all(SEC_WEBSOCKET_PROTOCOL).iter().filter_map(|list| list.to_str().ok());
        let offered = lists.flat_map(|list| list.split(',')).map(|name| name.trim().to_owned()).collect();
        Ok(Self { accept: derive_accept_key(key.as_bytes()), socket, offered })
    }

    /// The first subprotocol offered that is among `known`.
    pub fn choose(&self, known: &[&'static str]) -> Option<&'static str> {
        self.offered.iter().find_map(|offered| known.iter().find(|name| *name == offered)).copied()
    }

    /// The response that accepts. `serve` then gets the socket, and any bytes already read from it.
    pub fn accept<F: Future<Output = ()> + Send>(
        self,
        protocol: Option<&'static str>,
        serve: impl FnOnce(TcpStream, Vec<u8>) -> F + Send + 'static,
    ) -> Response {
        tokio::spawn(async move {
            let parts =
                self.socket.await.ok().and_then(|upgraded| upgraded.downcast::<TokioIo<TcpStream>>().ok());
            // The copy lets go of the HTTP read buffer, which is bigger than all else a viewer holds.
            let Some((socket, early)) = parts.map(|parts| (parts.io.into_inner(), parts.read_buf.to_vec()))
            else {
                return;
            };
            serve(socket, early).await;
        });
        let headers = [(CONNECTION, "Upgrade"), (UPGRADE, "websocket"), (SEC_WEBSOCKET_ACCEPT, &self.accept)];
        let protocol = protocol.map(|name| [(SEC_WEBSOCKET_PROTOCOL, name)]);
        (StatusCode::SWITCHING_PROTOCOLS, headers, protocol, ()).into_response()
    }
}
