//! One WebSocket connection.
//!
//! The handshake goes through the HTTP client, for its TLS, proxies and redirects, and because tungstenite's
//! own fails when a server ignores an offered subprotocol, as every plain JSON server does.

use std::rc::Rc;

use futures_util::stream::{self, StreamExt};
use futures_util::{FutureExt, SinkExt, TryFutureExt};
use reqwest::header::{CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_PROTOCOL};
use reqwest::header::{SEC_WEBSOCKET_VERSION, UPGRADE};
use reqwest::{RequestBuilder, StatusCode, Upgraded};
use tokio::sync::Notify;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::{client::generate_key, derive_accept_key};
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message as Frame};
use touchline_model::MAX_SOCKET_MESSAGE_BYTES;
use touchline_wire::{Fault, Input};

use crate::http::{self, link_fault};
use crate::proxy;
use crate::requests::Inputs;

type Socket = WebSocketStream<Upgraded>;

/// The socket sends a ping whenever `ping` is notified.
pub(crate) fn open(request: RequestBuilder, protocols: &[&str], ping: Rc<Notify>) -> Inputs {
    let key = generate_key();
    let mut request = request
        .header(CONNECTION, "Upgrade")
        .header(UPGRADE, "websocket")
        .header(SEC_WEBSOCKET_VERSION, "13")
        .header(SEC_WEBSOCKET_KEY, &key);
    if !protocols.is_empty() {
        request = request.header(SEC_WEBSOCKET_PROTOCOL, protocols.join(", "));
    }
    handshake(request, key, ping).try_flatten_stream().boxed_local()
}

async fn handshake(request: RequestBuilder, key: String, ping: Rc<Notify>) -> Result<Inputs, Fault> {
    let response = proxy::send_upgrade(request).await?;
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        return Ok(http::inputs(response));
    }
    let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
    if header(SEC_WEBSOCKET_ACCEPT) != Some(&derive_accept_key(key.as_bytes())) {
        return Err(Fault::no_socket());
    }
    let protocol = header(SEC_WEBSOCKET_PROTOCOL).unwrap_or_default().to_owned();
    let opening = [Input::Head(http::head(&response)), Input::Open { protocol }];
    let upgraded = response.upgrade().await.map_err(|error| link_fault(&error))?;
    let config = WebSocketConfig::default().max_message_size(Some(MAX_SOCKET_MESSAGE_BYTES));
    let socket = Socket::from_raw_socket(upgraded, Role::Client, Some(config)).await;
    let messages = stream::try_unfold((socket, ping), async |(mut socket, ping)| {
        Ok(Some((next_input(&mut socket, &ping).await?, (socket, ping))))
    });
    Ok(stream::iter(opening.map(Ok)).chain(messages).boxed_local())
}

async fn next_input(socket: &mut Socket, ping: &Notify) -> Result<Input, Fault> {
    loop {
        let frame = tokio::select! {
            biased;
            frame = socket.next() => frame,
            // A failed ping shows as a failed read, or as more silence.
            () = ping.notified() => {
                _ = socket.send(Frame::Ping(Default::default())).now_or_never();
                continue;
            }
        };
        return match frame {
            Some(Ok(Frame::Text(text))) => Ok(Input::Text(text.as_str().to_owned())),
            Some(Ok(Frame::Binary(bytes))) => Ok(Input::Binary(bytes.into())),
            Some(Ok(Frame::Ping(_) | Frame::Pong(_) | Frame::Frame(_))) => Ok(Input::Pong),
            Some(Ok(Frame::Close(close))) => {
                _ = socket.flush().now_or_never();
                let (code, reason) =
                    close.map_or((CloseCode::Status, "".into()), |close| (close.code, close.reason));
                Ok(Input::Closed { code: code.into(), reason: reason.as_str().to_owned() })
            }
            Some(Err(Error::Capacity(_))) => Err(Fault::too_big(MAX_SOCKET_MESSAGE_BYTES)),
            Some(Err(Error::Protocol(_))) | None => Err(Fault::cut()),
            Some(Err(error)) => Err(link_fault(&error)),
        };
    }
}
