//! One WebSocket connection.

use touchline_model::{Limit, MAX_SOCKET_MESSAGE_BYTES, Message, printable};
use url::Url;

use super::Ending;
use crate::assets::as_http;
use crate::follow::port::Request;
use crate::follow::session::Session;
use crate::follow::{Action, Head, Input, http};
use crate::layout::{HELLO_SUBPROTOCOL, JSON_SUBPROTOCOL};
use crate::{Fault, compact};

const MAX_BATCH: usize = 512;
/// Parsed, this much can take a hundred times more.
const MAX_BATCH_BYTES: usize = 1 << 20;
/// With no pings and no heartbeat a break in play looks like a dead link, so it is given this many times longer.
const UNCHECKED_PATIENCE: u32 = 4;
const SWITCHING_PROTOCOLS: u16 = 101;
const CLOSED_NORMALLY: u16 = 1000;
const CLOSED_WITH_NO_CODE: u16 = 1005;
const CUT: u16 = 1006;

pub(super) struct Socket {
    request: Request,
    decoder: Option<compact::Decoder>,
    /// The server speaks even when nothing is happening.
    pub has_heartbeat: bool,
    /// This tells a browser that the server is Touchline's, even if it is too old to say hello.
    pub has_had_compact: bool,
}

impl Socket {
    pub async fn open(
        session: &Session,
        url: &Url,
        headers: Vec<(&'static str, String)>,
        is_touchline: bool,
    ) -> Result<(Head, Self), Fault> {
        let options = &session.options;
        let mut protocols = if options.compact { compact::Version::offer() } else { Vec::new() };
        if options.in_browser {
            protocols.extend((!options.compact).then_some(JSON_SUBPROTOCOL));
            protocols.push(HELLO_SUBPROTOCOL);
        }
        match Self::handshake(session, url, protocols, headers.clone()).await {
            // A browser fails the handshake, and does not say why, if the server picks none of those offered.
            Err(_) if options.in_browser && !is_touchline => {
                Self::handshake(session, url, Vec::new(), headers).await
            }
            result => result,
        }
    }

    async fn handshake(
        session: &Session,
        url: &Url,
        protocols: Vec<&'static str>,
        headers: Vec<(&'static str, String)>,
    ) -> Result<(Head, Self), Fault> {
        let request =
            session.port.request(|id| Action::OpenSocket { id, url: url.clone(), protocols, headers }).await;
        let mut head = Head::ok(as_http(url));
        loop {
            match request.next(session.options.dead_after).await {
                Some(Input::Head(seen)) => {
                    head = http::accepted(session, &request, &as_http(url), seen).await?;
                    if head.status != SWITCHING_PROTOCOLS {
                        return Err(Fault::no_socket());
                    }
                }
                Some(Input::Open { protocol }) => {
                    let decoder = compact::Version::of_subprotocol(&protocol).map(compact::Decoder::new);
                    return Ok((
                        head,
                        Self { request, decoder, has_heartbeat: false, has_had_compact: false },
                    ));
                }
                Some(Input::Closed { .. }) => {
                    let reason = "the connection failed; check the address, and that the server is running";
                    return Err(Fault::Link(reason.to_owned()));
                }
                other => return Err(http::unexpected(other)),
            }
        }
    }

    /// Waits for one message, and takes any that came with it.
    pub async fn read(
        &mut self,
        session: &Session,
        batch: &mut Vec<Message>,
    ) -> Result<Option<Ending>, Fault> {
        let can_ping = !session.options.in_browser;
        let patience = if can_ping || self.has_heartbeat { 1 } else { UNCHECKED_PATIENCE };
        let silence = session.options.dead_after.saturating_mul(patience);
        let mut next = self.request.next_or_ping(silence, can_ping).await;
        if next.is_none() {
            return Err(Fault::Link(format!("nothing came for {} s", silence.as_secs_f32())));
        }
        let too_big = || session.bad_stream(Limit::SocketMessageBytes.into());
        let mut batch_bytes = 0;
        while let Some(input) = next {
            batch_bytes += input.size();
            match input {
                Input::Text(text) if text.len() > MAX_SOCKET_MESSAGE_BYTES => return Err(too_big()),
                Input::Binary(bytes) if bytes.len() > MAX_SOCKET_MESSAGE_BYTES => return Err(too_big()),
                Input::Failure(Fault::TooBig(_)) => return Err(too_big()),
                Input::Text(text) => session.decode(text.as_bytes(), batch)?,
                Input::Binary(bytes) => self.take_binary(session, &bytes, batch)?,
                Input::Pong => _ = session.note_healthy(),
                Input::Closed { code, reason } => return ending(code, &reason).map(Some),
                other => return Err(http::unexpected(Some(other))),
            }
            let has_room = batch.len() < MAX_BATCH && batch_bytes < MAX_BATCH_BYTES;
            next = has_room.then(|| self.request.try_next()).flatten();
        }
        Ok(None)
    }

    fn take_binary(
        &mut self,
        session: &Session,
        bytes: &[u8],
        batch: &mut Vec<Message>,
    ) -> Result<(), Fault> {
        // Some servers agree to any subprotocol unread, and some of those send JSON as binary.
        match self.decoder.as_mut().map(|decoder| decoder.decode(bytes)) {
            Some(Ok(state)) if session.seen().match_id().is_some() || !batch.is_empty() => {
                self.has_had_compact = true;
                session.take_frame(state, batch)
            }
            Some(Err(error)) if !bytes.starts_with(b"{") => Err(Fault::Link(error.to_string())),
            _ => session.decode(bytes, batch),
        }
    }
}

fn ending(code: u16, reason: &str) -> Result<Ending, Fault> {
    match (code, reason) {
        (CLOSED_NORMALLY | CLOSED_WITH_NO_CODE, _) => Ok(Ending::MatchOver),
        (CUT, _) => Err(Fault::cut()),
        (_, "") => Err(Fault::Link(format!("the server closed the connection with code {code}"))),
        _ => Err(Fault::Link(format!("the server closed the connection: {}", printable(reason)))),
    }
}
