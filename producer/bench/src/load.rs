//! Many WebSocket viewers, for measuring a server: Touchline, or any other that relays JSON.

use std::collections::HashMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt, stream};
use serde::Serialize;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message as Frame;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::HeaderName;
use tokio_tungstenite::tungstenite::http::header::{AUTHORIZATION, SEC_WEBSOCKET_PROTOCOL};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use touchline_client::{Assets, BoxedError, Location, compact};
use touchline_model::{Message, Millis, to_json};

use crate::locked;
use crate::usage::Usage;

const CONNECTING_AT_ONCE: usize = 64;
const CONNECT_WAIT: Duration = Duration::from_secs(20);
/// Lets joiners finish catching up before anything is counted.
const SETTLE: Duration = Duration::from_secs(2);
/// One viewer in this many decodes and times its frames. All of them doing so would load the machine more
/// than the server does.
const TIMED_ONE_IN: usize = 13;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub struct LoadGenerator {
    pub url: String,
    /// Each takes a file descriptor, so raise the limit on open files first.
    pub clients: usize,
    pub duration: Duration,
    pub compact: bool,
    /// The server's processes, for CPU and memory. With none, its `/metrics` is asked.
    pub pids: Vec<u32>,
    pub push: Option<Push>,
}

/// Messages to send into the server in real time. Delay is then counted from the sending; otherwise from the
/// first viewer to get each frame.
pub struct Push {
    pub url: String,
    pub token: Option<String>,
    pub messages: Vec<Message>,
}

#[derive(Debug, Serialize)]
pub struct LoadReport {
    pub clients: usize,
    /// Still connected at the end.
    pub held: u64,
    pub seconds: f64,
    pub frames: u64,
    pub frames_per_client_per_second: f64,
    pub bytes_per_frame: f64,
    pub p50_ms: Option<f64>,
    pub p99_ms: Option<f64>,
    pub cpu_seconds_per_million: Option<f64>,
    pub memory_mb: Option<f64>,
}

#[derive(Default)]
struct Totals {
    held: AtomicU64,
    frames: AtomicU64,
    bytes: AtomicU64,
    origins: Mutex<HashMap<Millis, Instant>>,
    delays: Mutex<Vec<Duration>>,
}

impl LoadGenerator {
    pub async fn measure(mut self) -> Result<LoadReport, BoxedError> {
        touchline_client::install_crypto();
        let totals = Arc::new(Totals::default());
        let mut tasks = tokio::task::JoinSet::new();
        let (start, started) = tokio::sync::oneshot::channel();
        if let Some(Push { url, token, messages }) = self.push.take() {
            let (mut socket, _) =
                connect(&url, token.map(|token| (AUTHORIZATION, format!("Bearer {token}")))).await?;
            let init = messages.first().ok_or("there is nothing to push")?;
            socket.send(Frame::text(to_json(init))).await?;
            tokio::time::sleep(Duration::from_millis(200)).await;
            tasks.spawn(push(socket, messages, started, totals.clone()));
        }
        let offer = self.compact.then(|| (SEC_WEBSOCKET_PROTOCOL, compact::Version::offer().join(", ")));
        let sockets = stream::iter(0..self.clients).map(|_| connect(&self.url, offer.clone()));
        let mut sockets = sockets.buffer_unordered(CONNECTING_AT_ONCE).enumerate();
        while let Some((index, socket)) = sockets.next().await {
            let (socket, version) =
                socket.map_err(|error| format!("{error} (with {index} clients connected)"))?;
            tasks.spawn(watch(socket, version, index % TIMED_ONE_IN == 0, totals.clone()));
        }
        _ = start.send(());
        tokio::time::sleep(SETTLE).await;

        let before = self.usage().await;
        let (began, frames, bytes) =
            (Instant::now(), totals.frames.load(Relaxed), totals.bytes.load(Relaxed));
        locked(&totals.delays).clear();
        tokio::time::sleep(self.duration).await;
        let (seconds, frames, bytes) = (
            began.elapsed().as_secs_f64(),
            totals.frames.load(Relaxed) - frames,
            totals.bytes.load(Relaxed) - bytes,
        );
        let mut delays = std::mem::take(&mut *locked(&totals.delays));
        let after = self.usage().await;
        if frames == 0 {
            return Err(format!("no frames came from {}; is a match in play there?", self.url).into());
        }
        delays.sort();
        let percentile =
            |percent: usize| delays.get(delays.len() * percent / 100).map(|delay| delay.as_secs_f64() * 1e3);
        let cpu_secs = before.zip(after).map(|(before, after)| after.cpu_secs - before.cpu_secs);
        Ok(LoadReport {
            clients: self.clients,
            held: totals.held.load(Relaxed),
            seconds,
            frames,
            frames_per_client_per_second: frames as f64 / self.clients as f64 / seconds,
            bytes_per_frame: bytes as f64 / frames as f64,
            p50_ms: percentile(50),
            p99_ms: percentile(99),
            cpu_seconds_per_million: cpu_secs.map(|secs| secs * 1e6 / frames as f64),
            memory_mb: after.map(|usage| usage.resident_bytes / 1e6),
        })
    }

    async fn usage(&self) -> Option<Usage> {
        if self.pids.is_empty() {
            let server = Assets::new(&Location::parse(&self.url).ok()?, false);
            let page =
                tokio::task::spawn_blocking(move || server.fetch("/metrics", 1 << 20)).await.ok()?.ok()?;
            return Usage::from_metrics(&String::from_utf8_lossy(&page));
        }
        self.pids.iter().try_fold(Usage::default(), |sum, pid| {
            let one = Usage::of(*pid)?;
            Some(Usage {
                cpu_secs: sum.cpu_secs + one.cpu_secs,
                resident_bytes: sum.resident_bytes + one.resident_bytes,
            })
        })
    }
}

/// Also gives the version in which any compact frames will come.
async fn connect(
    url: &str,
    header: Option<(HeaderName, String)>,
) -> Result<(Socket, compact::Version), String> {
    let attempt = async {
        let mut request = url.into_client_request()?;
        if let Some((name, value)) = header {
            request.headers_mut().insert(name, value.parse()?);
        }
        let config = WebSocketConfig::default().read_buffer_size(4096).write_buffer_size(0);
        let connecting = connect_async_with_config(request, Some(config), true);
        let (socket, response) = tokio::time::timeout(CONNECT_WAIT, connecting).await??;
        let chosen = response.headers().get(SEC_WEBSOCKET_PROTOCOL).and_then(|name| name.to_str().ok());
        Ok::<_, BoxedError>((socket, chosen.and_then(compact::Version::of_subprotocol).unwrap_or_default()))
    };
    attempt.await.map_err(|error| format!("cannot connect to {url}: {error}"))
}

async fn push(
    socket: Socket,
    messages: Vec<Message>,
    start: tokio::sync::oneshot::Receiver<()>,
    totals: Arc<Totals>,
) {
    let (mut sink, replies) = socket.split();
    let send = async {
        _ = start.await;
        let (began, first_t) = (Instant::now(), messages.iter().find_map(Message::t).unwrap_or_default());
        for (message, t) in messages.iter().filter_map(|message| Some((message, message.t()?))) {
            let json = to_json(message);
            tokio::time::sleep_until((began + Duration::from_millis((t - first_t).max(0) as u64)).into())
                .await;
            locked(&totals.origins).entry(t).or_insert_with(Instant::now);
            if sink.send(Frame::text(json)).await.is_err() {
                break;
            }
        }
    };
    tokio::join!(send, replies.count());
}

async fn watch(mut socket: Socket, version: compact::Version, is_timed: bool, totals: Arc<Totals>) {
    totals.held.fetch_add(1, Relaxed);
    let mut decoder = compact::Decoder::new(version);
    while let Some(Ok(frame)) = socket.next().await {
        let t = match &frame {
            Frame::Binary(bytes) => {
                is_timed.then(|| decoder.decode(bytes).ok().map(|state| state.t)).flatten()
            }
            Frame::Text(text) if text.contains("\"state\"") => is_timed.then(|| first_t(text)).flatten(),
            _ => continue,
        };
        totals.frames.fetch_add(1, Relaxed);
        totals.bytes.fetch_add(frame.len() as u64, Relaxed);
        if let Some(t) = t {
            let delay = locked(&totals.origins).entry(t).or_insert_with(Instant::now).elapsed();
            locked(&totals.delays).push(delay);
        }
    }
    totals.held.fetch_sub(1, Relaxed);
}

/// Parsing the whole frame would cost more than the server spends on sending it.
fn first_t(json: &str) -> Option<Millis> {
    json.split_once("\"t\":")?.1.split([',', '}']).next()?.trim().parse().ok()
}
