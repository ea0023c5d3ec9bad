//! The WebSocket that a tracking system pushes NDJSON into.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message as Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use touchline_model::{Decoder, Id, Limit, MAX_SOCKET_MESSAGE_BYTES, MatchInit, Message, StreamError};

use super::{POLL, WarnOnce};
use crate::context::Context;
use crate::lock::locked;
use crate::matches::{MatchWriter, Matches};

const MAX_MATCHES: usize = 256;
const MISSED_PINGS: u32 = 4;
const QUEUED_BATCHES: usize = 8;
/// How long a match without `event.match_end` waits for its producer to come back.
const WAIT_AFTER_CLOSE: Duration = Duration::from_secs(10);
const WAIT_AFTER_DROP: Duration = Duration::from_secs(20 * 60);
/// After every source named on the command line.
const SLOT: usize = usize::MAX;

pub(crate) struct Ingest {
    matches: Arc<Matches>,
    /// To the thread of each pushed match, by the id that its producer uses. A match outlives a connection.
    queues: Mutex<HashMap<Id, SyncSender<Input>>>,
}

enum Input {
    Joined,
    Messages(Vec<Message>),
    Left { on_purpose: bool },
}

impl Ingest {
    pub fn new(matches: Arc<Matches>) -> Self {
        Self { matches, queues: Mutex::default() }
    }

    /// Reads one producer's socket until it closes. `early` is whatever came after the handshake.
    pub async fn serve(self: Arc<Self>, socket: TcpStream, early: Vec<u8>) {
        let config = WebSocketConfig::default().max_message_size(Some(MAX_SOCKET_MESSAGE_BYTES));
        let mut socket =
            WebSocketStream::from_partially_read(socket, early, Role::Server, Some(config)).await;
        let mut producer = Producer { ingest: self.clone(), queue: None, warned: WarnOnce::default() };
        let result = producer.read(&mut socket).await;
        producer.leave(matches!(result, Ok(true))).await;
        let (code, reason) = match result {
            Ok(_) => (CloseCode::Away, String::new()),
            Err(reason) => {
                self.matches.context.warn(format!("ingest refused a stream: {reason}"));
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
    }
}

struct Producer {
    ingest: Arc<Ingest>,
    queue: Option<(Id, SyncSender<Input>)>,
    warned: WarnOnce,
}

impl Producer {
    /// Whether the producer closed on purpose, or why its stream is refused.
    async fn read(&mut self, socket: &mut WebSocketStream<TcpStream>) -> Result<bool, String> {
        let context = self.ingest.matches.context.clone();
        let mut decoder = Decoder::default();
        decoder.set_live();
        let mut missed = 0;
        while missed < MISSED_PINGS {
            let frame = tokio::select! {
                frame = timeout(context.config.heartbeat, socket.next()) => frame,
                () = context.shutdown.cancelled() => break,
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
                    _ = timeout(context.config.heartbeat, socket.send(Frame::Ping(Default::default()))).await;
                    continue;
                }
            };
            let batch = self.decode(&mut decoder, &bytes).map_err(|error| error.to_string())?;
            self.warned.report(&context, "ingest", &decoder.take_warnings());
            self.take(batch).await?;
        }
        Ok(false)
    }

    fn decode(&self, decoder: &mut Decoder, bytes: &[u8]) -> Result<Vec<Message>, StreamError> {
        let mut batch = Vec::new();
        decoder.feed_part(bytes, &mut batch)?;
        // Tell a producer at once if it does not start with `match.init`.
        if self.queue.is_none() && batch.is_empty() {
            decoder.finish(&mut drop)?;
        }
        Ok(batch)
    }

    async fn take(&mut self, batch: Vec<Message>) -> Result<(), String> {
        let mut run = Vec::new();
        for message in batch {
            if let Message::Init(init) = &message
                && self.queue.as_ref().is_none_or(|(id, _)| *id != init.match_id)
            {
                self.send(Input::Messages(std::mem::take(&mut run))).await;
                self.leave(true).await;
                self.queue = Some((init.match_id.clone(), queue_for(&self.ingest, init)?));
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

    /// Waits while the queue is full, which slows the producer down.
    async fn send(&self, mut input: Input) -> bool {
        let Some((_, queue)) = &self.queue else { return true };
        loop {
            input = match queue.try_send(input) {
                Err(mpsc::TrySendError::Full(input)) => input,
                result => return result.is_ok(),
            };
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    }

    async fn leave(&mut self, on_purpose: bool) {
        self.send(Input::Left { on_purpose }).await;
        self.queue = None;
    }
}

fn queue_for(ingest: &Arc<Ingest>, init: &MatchInit) -> Result<SyncSender<Input>, String> {
    let mut queues = locked(&ingest.queues);
    if let Some(queue) = queues.get(&init.match_id) {
        return Ok(queue.clone());
    }
    if queues.len() >= MAX_MATCHES {
        return Err(format!("the server is at its limit of {MAX_MATCHES} pushed matches"));
    }
    let (queue, inputs) = mpsc::sync_channel(QUEUED_BATCHES);
    let context = &ingest.matches.context;
    let (ingest, id, init) = (ingest.clone(), init.match_id.clone(), init.clone());
    let work = move || {
        let (context, id) = (&ingest.matches.context, init.match_id.clone());
        let (writer, result) = match MatchWriter::open(&ingest.matches, init, SLOT, false) {
            Ok(mut writer) => {
                let result = write_match(context, &mut writer, &inputs);
                (Some(writer), result)
            }
            Err(error) => (None, Err(error)),
        };
        locked(&ingest.queues).remove(&id);
        writer.into_iter().for_each(|writer| writer.finish(None));
        if let Err(error) = result {
            context.warn(format!("cannot keep the chunks of {id}: {error}"));
        }
    };
    context.spawn_thread("ingest", work).map_err(|error| error.to_string())?;
    queues.insert(id, queue.clone());
    Ok(queue)
}

fn write_match(context: &Context, writer: &mut MatchWriter, inputs: &Receiver<Input>) -> std::io::Result<()> {
    let (mut producers, mut is_over) = (0, false);
    let mut ends = Some(Instant::now() + WAIT_AFTER_DROP);
    while !context.is_stopping() && ends.is_none_or(|ends| Instant::now() < ends) {
        match inputs.recv_timeout(POLL) {
            Ok(Input::Joined) => {
                (producers, ends) = (producers + 1, None);
                writer.expect_repeats();
            }
            Ok(Input::Messages(batch)) => {
                for message in batch {
                    is_over |= message.type_name() == "event.match_end";
                    // Two producers of one match, a main and a standby, each send every frame.
                    if producers > 1 {
                        writer.expect_repeats();
                    }
                    writer.push(message)?;
                }
                writer.flush();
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
            Err(RecvTimeoutError::Timeout) => writer.seal_if_idle()?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    Ok(())
}
