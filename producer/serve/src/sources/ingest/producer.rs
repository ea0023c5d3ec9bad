//! One producer's WebSocket.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::TrySendError;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message as Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use touchline_client::Brander;
use touchline_model::{Decoder, Limit, MAX_SOCKET_MESSAGE_BYTES, Message, StreamError};

use super::{Ingest, Input, Queue};
use crate::matches::is_same_match;
use crate::sources::WarnOnce;

const MISSED_PINGS: u32 = 4;

impl Ingest {
    /// Reads one producer's socket until it closes. `early` is whatever came after the handshake.
    pub async fn serve(self: Arc<Self>, socket: TcpStream, early: Vec<u8>) {
        let config = WebSocketConfig::default().max_message_size(Some(MAX_SOCKET_MESSAGE_BYTES));
        let mut socket =
            WebSocketStream::from_partially_read(socket, early, Role::Server, Some(config)).await;
        let mut producer = Producer {
            number: self.producers.fetch_add(1, Relaxed),
            ingest: self.clone(),
            queue: None,
            warned: WarnOnce::default(),
            brander: self.matches.context.config.branding.clone().map(Brander::new),
        };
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
    number: u64,
    ingest: Arc<Ingest>,
    queue: Option<Queue>,
    warned: WarnOnce,
    brander: Option<Brander>,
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
        for mut message in batch {
            self.brander.iter_mut().for_each(|brander| brander.apply(&mut message));
            if let Message::Init(init) = &message
                && self.queue.as_ref().is_none_or(|queue| !is_same_match(&queue.init, init))
            {
                self.send(Input::Messages(std::mem::take(&mut run))).await;
                self.leave(true).await;
                self.queue = Some(self.ingest.queue_for(init)?);
                self.send(Input::Joined).await;
            }
            if !matches!(message.type_name(), "x_hello" | "x_error" | "x_heartbeat") {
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
        let Some(queue) = &self.queue else { return true };
        loop {
            input = match queue.sender.try_send((self.number, input)) {
                Err(TrySendError::Full((_, input))) => input,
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
