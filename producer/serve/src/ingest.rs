//! The WebSocket that a tracking system pushes NDJSON into.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::AUTHORIZATION;
use axum::response::Response;
use futures_util::{SinkExt, StreamExt};
use subtle::ConstantTimeEq;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message as Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use touchline_model::{Decoder, Id, Limit, MAX_SOCKET_MESSAGE_BYTES, MatchInit, Message, StreamError};

use crate::broadcast::Broadcast;
use crate::hub::Hub;
use crate::locked;
use crate::routes::{Refusal, Upgrade};
use crate::source::warn_once;

const MAX_MATCHES: usize = 256;
const MISSED_BEATS: u32 = 4;
const QUEUED_BATCHES: usize = 8;
/// How long a match without `event.match_end` waits for its producer to come back.
const WAIT_AFTER_CLOSE: Duration = Duration::from_secs(10);
const WAIT_AFTER_DROP: Duration = Duration::from_secs(20 * 60);
/// After every source named on the command line.
const SLOT: usize = usize::MAX;

/// The matches being pushed, by the id that their producer uses. Each outlives a dropped connection.
#[derive(Default)]
pub(crate) struct Desks(Mutex<HashMap<Id, SyncSender<Input>>>);

enum Input {
    Joined,
    Messages(Vec<Message>),
    Left { on_purpose: bool },
}

pub(crate) async fn route(State(hub): State<Arc<Hub>>, mut request: Request) -> Result<Response, Refusal> {
    let Some(token) = &hub.config.ingest_token else {
        return Err(Refusal(
            StatusCode::FORBIDDEN,
            "ingest is off, as the server has no ingest token".to_owned(),
        ));
    };
    let given = request.headers().get(AUTHORIZATION).and_then(|value| value.as_bytes().split_at_checked(7));
    let given = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case(b"bearer ")).map(|(_, given)| given);
    if !given.is_some_and(|given| given.ct_eq(token.as_bytes()).into()) {
        return Err(Refusal(
            StatusCode::UNAUTHORIZED,
            "send the ingest token as Authorization: Bearer".to_owned(),
        ));
    }
    Ok(Upgrade::of(&mut request)?.accept(None, async move |socket, early| {
        let config = WebSocketConfig::default().max_message_size(Some(MAX_SOCKET_MESSAGE_BYTES));
        let mut socket =
            WebSocketStream::from_partially_read(socket, early, Role::Server, Some(config)).await;
        let mut producer = Producer { hub, desk: None, warned: Vec::new() };
        let result = producer.read(&mut socket).await;
        producer.leave(matches!(result, Ok(true))).await;
        let (code, reason) = match result {
            Ok(_) => (CloseCode::Away, String::new()),
            Err(reason) => {
                producer.hub.warn(format!("ingest refused a stream: {reason}"));
                let error = serde_json::json!({ "type": "x_error", "error": reason });
                _ = socket.feed(Frame::text(error.to_string())).await;
                (CloseCode::Policy, reason[..reason.floor_char_boundary(120)].to_owned())
            }
        };
        let close = async {
            _ = socket.close(Some(CloseFrame { code, reason: reason.into() })).await;
            // Closing with input unread would reset the connection, and lose the reason.
            while let Some(Ok(_)) = socket.next().await {}
        };
        _ = timeout(Duration::from_secs(2), close).await;
    }))
}

struct Producer {
    hub: Arc<Hub>,
    desk: Option<(Id, SyncSender<Input>)>,
    warned: Vec<String>,
}

impl Producer {
    /// Whether the producer closed on purpose, or why its stream is refused.
    async fn read(&mut self, socket: &mut WebSocketStream<TcpStream>) -> Result<bool, String> {
        let hub = self.hub.clone();
        let mut decoder = Decoder::default();
        decoder.set_live();
        let mut missed = 0;
        while missed < MISSED_BEATS {
            let frame = tokio::select! {
                frame = timeout(hub.config.heartbeat, socket.next()) => frame,
                () = hub.stopped() => break,
            };
            missed = if frame.is_ok() { 0 } else { missed + 1 };
            let bytes = match frame {
                Ok(Some(Ok(frame @ (Frame::Text(_) | Frame::Binary(_))))) => frame.into_data(),
                Ok(Some(Ok(Frame::Close(close)))) => {
                    return Ok(close.is_none_or(|close| close.code == CloseCode::Normal));
                }
                Ok(Some(Ok(_))) => continue,
                Ok(Some(Err(tokio_tungstenite::tungstenite::Error::Capacity(_)))) => {
                    return Err(StreamError::from(Limit::SocketMessageBytes).to_string());
                }
                Ok(_) => break,
                Err(_) => {
                    _ = timeout(hub.config.heartbeat, socket.send(Frame::Ping(Default::default()))).await;
                    continue;
                }
            };
            let batch = self.decode(&mut decoder, &bytes).map_err(|error| error.to_string())?;
            warn_once(&hub, "ingest", &decoder.take_warnings(), &mut self.warned);
            self.take(batch).await?;
        }
        Ok(false)
    }

    fn decode(&self, decoder: &mut Decoder, bytes: &[u8]) -> Result<Vec<Message>, StreamError> {
        let mut batch = Vec::new();
        decoder.feed_part(bytes, &mut batch)?;
        // Tell a producer at once if it does not start with `match.init`.
        if self.desk.is_none() && batch.is_empty() {
            decoder.finish(&mut drop)?;
        }
        Ok(batch)
    }

    async fn take(&mut self, batch: Vec<Message>) -> Result<(), String> {
        let mut run = Vec::new();
        for message in batch {
            if let Message::Init(init) = &message
                && self.desk.as_ref().is_none_or(|(id, _)| *id != init.match_id)
            {
                self.send(Input::Messages(std::mem::take(&mut run))).await;
                self.leave(true).await;
                self.desk = Some((init.match_id.clone(), desk_for(&self.hub, init)?));
                self.send(Input::Joined).await;
            }
            if !matches!(message.type_name(), "x_hello" | "x_error") {
                run.push(message);
            }
        }
        if self.send(Input::Messages(run)).await {
            Ok(())
        } else {
            Err("the match was closed; connect again".to_owned())
        }
    }

    /// Waits while the desk is busy, which slows the producer down.
    async fn send(&self, mut input: Input) -> bool {
        let Some((_, desk)) = &self.desk else { return true };
        loop {
            input = match desk.try_send(input) {
                Err(mpsc::TrySendError::Full(input)) => input,
                result => return result.is_ok(),
            };
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    }

    async fn leave(&mut self, on_purpose: bool) {
        self.send(Input::Left { on_purpose }).await;
        self.desk = None;
    }
}

fn desk_for(hub: &Arc<Hub>, init: &MatchInit) -> Result<SyncSender<Input>, String> {
    let mut desks = locked(&hub.desks.0);
    if let Some(desk) = desks.get(&init.match_id) {
        return Ok(desk.clone());
    }
    if desks.len() >= MAX_MATCHES {
        return Err(format!("the server is at its limit of {MAX_MATCHES} pushed matches"));
    }
    let (desk, inputs) = mpsc::sync_channel(QUEUED_BATCHES);
    let (hub, id, init, working) = (hub.clone(), init.match_id.clone(), init.clone(), hub.work.token());
    let work = move || {
        let id = init.match_id.clone();
        let (broadcast, result) = match Broadcast::open(&hub, init, SLOT, false) {
            Ok(mut broadcast) => {
                let result = run_desk(&hub, &mut broadcast, &inputs);
                (Some(broadcast), result)
            }
            Err(error) => (None, Err(error)),
        };
        locked(&hub.desks.0).remove(&id);
        broadcast.into_iter().for_each(|broadcast| broadcast.finish(None));
        if let Err(error) = result {
            hub.warn(format!("cannot keep the chunks of {id}: {error}"));
        }
        drop(working);
    };
    std::thread::Builder::new().name("ingest".to_owned()).spawn(work).map_err(|error| error.to_string())?;
    desks.insert(id, desk.clone());
    Ok(desk)
}

fn run_desk(hub: &Hub, broadcast: &mut Broadcast, inputs: &Receiver<Input>) -> std::io::Result<()> {
    let (mut producers, mut is_over) = (0, false);
    let mut ends = Some(Instant::now() + WAIT_AFTER_DROP);
    while !hub.is_stopping() && ends.is_none_or(|ends| Instant::now() < ends) {
        match inputs.recv_timeout(Duration::from_millis(100)) {
            Ok(Input::Joined) => {
                (producers, ends) = (producers + 1, None);
                broadcast.expect_repeats();
            }
            Ok(Input::Messages(batch)) => {
                for message in batch {
                    is_over |= message.type_name() == "event.match_end";
                    // Two producers of one match, a main and a standby, each send every frame.
                    if producers > 1 {
                        broadcast.expect_repeats();
                    }
                    broadcast.push(message)?;
                }
                broadcast.flush();
            }
            Ok(Input::Left { on_purpose }) => {
                producers -= 1;
                let wait = match (is_over, on_purpose) {
                    (true, true) => Duration::ZERO,
                    (false, false) => WAIT_AFTER_DROP,
                    _ => WAIT_AFTER_CLOSE,
                };
                ends = (producers == 0).then(|| Instant::now() + wait);
            }
            Err(RecvTimeoutError::Timeout) => broadcast.seal_if_idle()?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    Ok(())
}
