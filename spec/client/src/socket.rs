//! One WebSocket connection.
//!
//! The handshake goes through the HTTP client, for its TLS, proxies and redirects, and because tungstenite's
//! own fails when a server ignores an offered subprotocol, as every plain JSON server does.

use futures_util::{FutureExt, SinkExt, StreamExt};
use reqwest::header::{CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_PROTOCOL};
use reqwest::header::{SEC_WEBSOCKET_VERSION, UPGRADE};
use reqwest::{RequestBuilder, Response, StatusCode, Upgraded};
use tokio::time::{Instant, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::{client::generate_key, derive_accept_key};
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message as Frame};
use touchline_model::{Limit, MAX_SOCKET_MESSAGE_BYTES, Message, printable};

use crate::compact;
use crate::http::{link_fault, send};
use crate::live::{Ending, Greeting};
use crate::session::{Fault, Session};

const MAX_BATCH: usize = 512;
/// Parsed, this much can take a hundred times more.
const MAX_BATCH_BYTES: usize = 1 << 20;
const PINGS_BEFORE_DEAD: u32 = 3;

type Socket = WebSocketStream<Upgraded>;

pub(crate) async fn handshake(request: RequestBuilder, offer_compact: bool) -> Result<Response, Fault> {
    let key = generate_key();
    let request = request
        .header(CONNECTION, "Upgrade")
        .header(UPGRADE, "websocket")
        .header(SEC_WEBSOCKET_VERSION, "13")
        .header(SEC_WEBSOCKET_KEY, &key);
    let request =
        if offer_compact { request.header(SEC_WEBSOCKET_PROTOCOL, compact::SUBPROTOCOL) } else { request };
    let response = send(request).await?;
    let accept = response.headers().get(SEC_WEBSOCKET_ACCEPT);
    if response.status() != StatusCode::SWITCHING_PROTOCOLS
        || accept.is_none_or(|accept| *accept != derive_accept_key(key.as_bytes()))
    {
        return Err(Fault::Missing(
            "there is no WebSocket there; check the path, or use http(s)://".to_owned(),
        ));
    }
    Ok(response)
}

pub(crate) async fn read(session: &Session<'_>, response: Response) -> Result<Ending, Fault> {
    let agreed =
        response.headers().get(SEC_WEBSOCKET_PROTOCOL).is_some_and(|name| name == compact::SUBPROTOCOL);
    let upgraded = response.upgrade().await.map_err(|error| link_fault(&error))?;
    let config = WebSocketConfig::default().max_message_size(Some(MAX_SOCKET_MESSAGE_BYTES));
    let mut connection = Connection {
        session,
        socket: Socket::from_raw_socket(upgraded, Role::Client, Some(config)).await,
        decoder: agreed.then(compact::Decoder::default),
        batch: Vec::new(),
    };
    let mut greeting = Greeting::new(session);
    let pass = session.new_pass();
    loop {
        let outcome = connection.next_batch().await;
        let batch = std::mem::take(&mut connection.batch);
        let refusal = greeting.check(session, &batch);
        session.deliver(batch, pass);
        refusal?;
        if let Some(ending) = outcome? {
            return Ok(ending);
        }
    }
}

struct Connection<'a> {
    session: &'a Session<'a>,
    socket: Socket,
    decoder: Option<compact::Decoder>,
    batch: Vec<Message>,
}

impl Connection<'_> {
    /// Waits for one frame, and takes any that came with it.
    async fn next_batch(&mut self) -> Result<Option<Ending>, Fault> {
        let mut frame = self.next_frame().await?;
        let mut bytes = 0;
        loop {
            bytes += frame.iter().flatten().map(Frame::len).sum::<usize>();
            match frame {
                Some(Ok(Frame::Text(text))) => self.session.decode(text.as_bytes(), &mut self.batch)?,
                Some(Ok(Frame::Binary(bytes))) => self.take_binary(&bytes)?,
                Some(Ok(Frame::Close(close))) => {
                    _ = self.socket.flush().now_or_never();
                    return ending(close).map(Some);
                }
                Some(Ok(Frame::Pong(_))) => self.session.note_healthy(),
                Some(Ok(_)) => {}
                Some(Err(Error::Capacity(_))) => {
                    return Err(self.session.bad_stream(Limit::SocketMessageBytes.into()));
                }
                Some(Err(Error::Protocol(_))) | None => {
                    return Err(Fault::Link("the connection was cut".to_owned()));
                }
                Some(Err(error)) => return Err(link_fault(&error)),
            }
            let has_room = self.batch.len() < MAX_BATCH && bytes < MAX_BATCH_BYTES;
            match has_room.then(|| self.socket.next().now_or_never()).flatten() {
                Some(next) => frame = next,
                None => return Ok(None),
            }
        }
    }

    async fn next_frame(&mut self) -> Result<Option<Result<Frame, Error>>, Fault> {
        let dead_after = self.session.options.dead_after;
        let began = Instant::now();
        while began.elapsed() < dead_after {
            if let Ok(frame) = timeout(dead_after / PINGS_BEFORE_DEAD, self.socket.next()).await {
                return Ok(frame);
            }
            // A failed ping shows as a failed read, or as more silence.
            _ = self.socket.send(Frame::Ping(Default::default())).now_or_never();
        }
        Err(Fault::Link(format!("nothing came for {} s", dead_after.as_secs_f32())))
    }

    fn take_binary(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        // Some servers agree to any subprotocol unread, and some of those send JSON as binary.
        let frame = self.decoder.as_mut().map(|decoder| decoder.decode(bytes));
        match frame {
            Some(Ok(state)) if self.session.seen().match_id().is_some() || !self.batch.is_empty() => {
                self.session.take_frame(state, &mut self.batch)?;
            }
            Some(Err(error)) if !bytes.starts_with(b"{") => return Err(Fault::Link(error.to_string())),
            _ => self.session.decode(bytes, &mut self.batch)?,
        }
        Ok(())
    }
}

fn ending(close: Option<CloseFrame>) -> Result<Ending, Fault> {
    match close {
        None => Ok(Ending::MatchOver),
        Some(close) if close.code == CloseCode::Normal => Ok(Ending::MatchOver),
        Some(CloseFrame { code, reason }) if reason.is_empty() => {
            Err(Fault::Link(format!("the server closed the connection with code {code}")))
        }
        Some(close) => {
            Err(Fault::Link(format!("the server closed the connection: {}", printable(&close.reason))))
        }
    }
}
