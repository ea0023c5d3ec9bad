//! One viewer's WebSocket: catching up, heartbeats and closing. At the live edge a shard writes to it.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Control, OpCode};

use super::fanout::{Fanout, Subscriber};
use super::frames::{self, Incoming};
use super::{Viewer, error_message};
use crate::lock::locked;
use crate::log::Position;

const MISSED_PINGS: u32 = 4;
/// A browser sees no pings, so it is sent a heartbeat after this long with no message.
const HEARTBEAT_AFTER: Duration = Duration::from_secs(5);
/// How long the other side has to answer a close.
const CLOSE_WAIT: Duration = Duration::from_secs(2);

/// Says `x_error`, and closes with "try again later".
pub(crate) async fn refuse(mut socket: TcpStream, reason: &str) {
    let mut out = Vec::new();
    frames::write_text(&mut out, &error_message(reason));
    frames::write_close(&mut out, CloseCode::Again, reason);
    _ = timeout(CLOSE_WAIT, async { socket.write_all(&out).await.and(socket.read(&mut [0; 256]).await) })
        .await;
}

/// `inbox` is whatever came after the handshake. A viewer who has asked for a `hello` gets that first, and heartbeats.
pub(crate) async fn serve(
    socket: TcpStream,
    inbox: Vec<u8>,
    viewer: Viewer,
    fanout: Arc<Fanout>,
    hello: Option<String>,
) {
    let (now, mut outbox) = (Instant::now(), Vec::new());
    hello.iter().for_each(|hello| frames::write_text(&mut outbox, hello));
    let mut connection = Connection {
        subscriber: Arc::new(Subscriber {
            socket,
            state: Default::default(),
            handed_back: Default::default(),
        }),
        next_ping: now + viewer.context.config.heartbeat,
        viewer,
        fanout,
        inbox,
        outbox,
        next_heartbeat: hello.map(|_| now + HEARTBEAT_AFTER),
        last_sent: now,
        pong: None,
        last_activity: now,
        is_subscribed: false,
        sent_close: false,
        got_close: false,
    };
    _ = connection.run().await;
    connection.unsubscribe();
    // A shard may hold the socket until its next pass.
    #[cfg(unix)]
    let _ = rustix::net::shutdown(&connection.subscriber.socket, rustix::net::Shutdown::Both);
}

struct Connection {
    subscriber: Arc<Subscriber>,
    viewer: Viewer,
    fanout: Arc<Fanout>,
    inbox: Vec<u8>,
    outbox: Vec<u8>,
    /// Only the latest ping is answered, so a flood of them cannot fill the outbox.
    pong: Option<Vec<u8>>,
    next_ping: Instant,
    /// When to see whether a heartbeat is due.
    next_heartbeat: Option<Instant>,
    /// When this task last had a message for the viewer.
    last_sent: Instant,
    /// When the viewer last sent something, or took data that had been waiting.
    last_activity: Instant,
    is_subscribed: bool,
    sent_close: bool,
    got_close: bool,
}

impl Connection {
    async fn run(&mut self) -> io::Result<()> {
        let (context, subscriber) = (self.viewer.context.clone(), self.subscriber.clone());
        let mut stopped = std::pin::pin!(context.shutdown.cancelled());
        let mut is_stopping = false;
        loop {
            if self.outbox.is_empty() && !self.is_subscribed {
                if self.sent_close && self.got_close {
                    return Ok(());
                }
                self.refill()?;
            }
            let wake = self.next_heartbeat.map_or(self.next_ping, |next| next.min(self.next_ping));
            tokio::select! {
                ready = subscriber.socket.readable() => ready.and_then(|()| self.read())?,
                ready = subscriber.socket.writable(), if !self.outbox.is_empty() => {
                    ready.and_then(|()| self.write())?;
                    tokio::task::coop::consume_budget().await;
                }
                () = subscriber.handed_back.notified(), if self.is_subscribed => self.unsubscribe(),
                () = sleep_until(wake) => if wake == self.next_ping { self.ping()? } else { self.heartbeat() },
                () = &mut stopped, if !is_stopping => {
                    is_stopping = true;
                    self.close(CloseCode::Away, "it is shutting down");
                }
            }
        }
    }

    /// Leaves something in the outbox, or subscribes to a shard.
    fn refill(&mut self) -> io::Result<()> {
        if let Some(payload) = self.pong.take().filter(|_| !self.sent_close) {
            frames::write(&mut self.outbox, OpCode::Control(Control::Pong), &payload);
        }
        while self.outbox.is_empty() && !self.sent_close {
            match self.viewer.read(&mut |item| frames::write_item(&mut self.outbox, item))? {
                Position::Ended => self.close(CloseCode::Normal, "the match is over"),
                Position::Failed(reason) => {
                    frames::write_text(&mut self.outbox, &error_message(&reason));
                    self.close(CloseCode::Error, &reason);
                }
                Position::AtEdge if self.outbox.is_empty() => {
                    self.fanout.subscribe(&self.viewer, &self.subscriber);
                    (self.is_subscribed, self.outbox) = (true, Vec::new());
                    break;
                }
                _ if self.outbox.is_empty() => {}
                _ => self.last_sent = Instant::now(),
            }
        }
        Ok(())
    }

    /// Takes the socket back from the shard.
    fn unsubscribe(&mut self) {
        if std::mem::take(&mut self.is_subscribed) {
            let mut state = locked(&self.subscriber.state);
            let subscribed = state.cursor.take().map(|cursor| (cursor, Vec::new()));
            if let Some((cursor, unsent)) = state.left_over.take().or(subscribed) {
                (self.viewer.cursor, self.outbox) = (cursor, unsent);
            }
            self.viewer.note_at_edge();
        }
    }

    fn write(&mut self) -> io::Result<()> {
        let Some(written) = unless_blocked(self.subscriber.socket.try_write(&self.outbox))? else {
            return Ok(());
        };
        self.outbox.drain(..written);
        self.viewer.context.metrics.sent_bytes.add(written as u64);
        // A slow viewer is slow to reach a ping, but a full socket takes more only if it is being read.
        if !self.outbox.is_empty() {
            self.last_activity = Instant::now();
        }
        Ok(())
    }

    fn read(&mut self) -> io::Result<()> {
        let mut buffer = [0; 1024];
        match unless_blocked(self.subscriber.socket.try_read(&mut buffer))? {
            None => return Ok(()),
            Some(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Some(_) if self.got_close => return Ok(()),
            Some(count) => self.inbox.extend_from_slice(&buffer[..count]),
        }
        self.last_activity = Instant::now();
        while !self.got_close
            && let Some(incoming) = frames::take(&mut self.inbox)
        {
            match incoming {
                Incoming::Ping(payload) => {
                    self.unsubscribe();
                    self.pong = Some(payload);
                }
                Incoming::Ignored => {}
                Incoming::Close => self.answer_close(CloseCode::Normal, ""),
                Incoming::Invalid(code) => self.answer_close(code, "this socket only sends"),
            }
        }
        Ok(())
    }

    fn ping(&mut self) -> io::Result<()> {
        let context = &self.viewer.context;
        let (heartbeat, silence) = (context.config.heartbeat, self.last_activity.elapsed());
        if silence > heartbeat * MISSED_PINGS {
            context.metrics.timed_out.add(u64::from(!self.sent_close));
            return Err(ErrorKind::TimedOut.into());
        }
        self.next_ping = Instant::now() + heartbeat;
        if !self.sent_close {
            self.unsubscribe();
            frames::write(&mut self.outbox, OpCode::Control(Control::Ping), &[]);
        }
        Ok(())
    }

    fn heartbeat(&mut self) {
        let by_shard = locked(&self.subscriber.state).last_sent;
        self.last_sent = self.last_sent.max(by_shard.unwrap_or(self.last_sent));
        if self.last_sent.elapsed() >= HEARTBEAT_AFTER {
            self.unsubscribe();
            // A viewer with a backlog has messages coming already.
            if self.outbox.is_empty() && !self.sent_close {
                frames::write_text(&mut self.outbox, r#"{"type":"x_heartbeat"}"#);
            }
            self.last_sent = Instant::now();
        }
        self.next_heartbeat = Some(self.last_sent + HEARTBEAT_AFTER);
    }

    fn answer_close(&mut self, code: CloseCode, reason: &str) {
        self.got_close = true;
        self.close(code, reason);
    }

    fn close(&mut self, code: CloseCode, reason: &str) {
        self.unsubscribe();
        if !std::mem::replace(&mut self.sent_close, true) {
            frames::write_close(&mut self.outbox, code, reason);
        }
    }
}

fn unless_blocked(result: io::Result<usize>) -> io::Result<Option<usize>> {
    match result {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        other => other.map(Some),
    }
}
