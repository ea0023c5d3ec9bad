//! Starting and stopping.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::{oneshot, watch};
use tokio::time::timeout;
use touchline_client::BoxedError;
use touchline_model::Millis;

use crate::hub::Hub;
use crate::speech::Voice;
use crate::{Destination, MatchCard, Source, SourceKind, listener, publish, source};

/// Kept back from viewers, for playlists, spools, the store, and telling the next viewer why not.
const SPARE_FILES: u64 = 512;
/// A pipe's producer may not start for hours, and the server should be up meanwhile.
const PIPE_WAIT: Duration = Duration::from_millis(300);
const SOURCE_WAIT: Duration = Duration::from_secs(20);
const SHUTDOWN_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone, derive_setters::Setters)]
#[setters(prefix = "with_")]
#[non_exhaustive]
pub struct Config {
    pub listen: SocketAddr,
    /// How fast replays run. A live source keeps its own pace.
    pub speed: f64,
    /// Play each replay again when it ends, under a new match id.
    pub repeat: bool,
    pub chunk_ms: Millis,
    /// Lowered to what the limit on open files allows.
    pub max_viewers: usize,
    pub max_per_address: Option<usize>,
    /// How often a viewer is pinged. One who misses four is dropped.
    pub heartbeat: Duration,
    /// Ingest is off without one.
    pub ingest_token: Option<String>,
    pub publish: Option<Destination>,
    /// A program and its arguments, split as a shell would but never run by one.
    pub tts: Option<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 4001).into(),
            speed: 1.0,
            repeat: false,
            chunk_ms: 1000,
            max_viewers: 20_000,
            max_per_address: None,
            heartbeat: Duration::from_secs(10),
            ingest_token: None,
            publish: None,
            tts: None,
        }
    }
}

/// What the person running the server should hear about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Notice {
    Opened(MatchCard),
    Ended(MatchCard),
    Warning(String),
    /// After the start. What the source had sent is still served.
    SourceFailed(String),
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    #[error("cannot listen on {address}: {reason}")]
    Listen { address: SocketAddr, reason: String },
    #[error("cannot publish: {0}")]
    Publish(String),
    #[error("the speech command does not work: {0}")]
    Speech(String),
    #[error(transparent)]
    Source(BoxedError),
}

/// Needs a multi-threaded tokio runtime. Dropping it stops its sources.
pub struct Server {
    hub: Arc<Hub>,
    address: SocketAddr,
    listener: Option<TcpListener>,
}

impl Server {
    /// Takes the port, and checks the store and the voice. Nothing plays until [`run`](Self::run).
    pub async fn bind(
        mut config: Config,
        notify: impl Fn(Notice) + Send + Sync + 'static,
    ) -> Result<Self, ServeError> {
        let cannot_listen = |error: std::io::Error| {
            let reason = match error.kind() {
                ErrorKind::AddrInUse => {
                    "the port is in use; stop what has it, or pick another with --listen".to_owned()
                }
                ErrorKind::AddrNotAvailable => "this machine has no such address; check --listen".to_owned(),
                ErrorKind::PermissionDenied => {
                    "permission denied; pick a port above 1023 with --listen".to_owned()
                }
                _ => error.to_string(),
            };
            ServeError::Listen { address: config.listen, reason }
        };
        let listener = listener::bind(config.listen).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        if let Some(files) = listener::raise_file_limit() {
            let for_viewers = files - SPARE_FILES.min(files / 2);
            config.max_viewers = config.max_viewers.min(for_viewers.try_into().unwrap_or(usize::MAX));
        }
        config.ingest_token.take_if(|token| token.is_empty());
        let store = match &config.publish {
            Some(destination) => Some(publish::open(destination).await.map_err(ServeError::Publish)?),
            None => None,
        };
        let voice = match &config.tts {
            Some(command) => Some(Voice::check(command).await.map_err(ServeError::Speech)?),
            None => None,
        };
        let hub = Hub {
            config,
            runtime: tokio::runtime::Handle::current(),
            metrics: Default::default(),
            turnstile: Default::default(),
            store,
            voice,
            desks: Default::default(),
            started: watch::Sender::new(false),
            stopping: watch::Sender::new(false),
            work: Default::default(),
            notify: Box::new(notify),
            channels: watch::Sender::new(Vec::new()),
            runs: Default::default(),
        };
        Ok(Self { hub: hub.into(), address, listener: Some(listener) })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Opens each source in turn, up to its `match.init`. The first is the one at `/`.
    pub async fn add_sources(&self, sources: Vec<Source>) -> Result<(), ServeError> {
        for (slot, source) in sources.into_iter().enumerate() {
            let wait = if source.kind == SourceKind::Pipe { PIPE_WAIT } else { SOURCE_WAIT };
            let (ready, is_ready) = oneshot::channel();
            let (hub, working) = (self.hub.clone(), self.hub.work.token());
            let play = move || {
                source::run(&hub, source, slot, ready);
                drop(working);
            };
            let thread = std::thread::Builder::new().name("source".to_owned()).spawn(play);
            thread.map_err(|error| ServeError::Source(error.into()))?;
            if let Ok(Ok(Err(error))) = timeout(wait, is_ready).await {
                return Err(ServeError::Source(error));
            }
        }
        Ok(())
    }

    /// Starts the matches and serves until `stop`, then closes sockets and lets the publishers finish.
    pub async fn run(mut self, stop: impl Future<Output = ()>) {
        let Some(listener) = self.listener.take() else { return };
        self.hub.started.send_replace(true);
        let accepting = tokio::spawn(listener::accept(self.hub.clone(), listener));
        tokio::select! {
            () = stop => {}
            () = self.hub.shelve_idle_matches() => {}
        }
        accepting.abort();
        _ = accepting.await;
        let hub = self.hub.clone();
        drop(self);
        _ = timeout(SHUTDOWN_WAIT, hub.work.finished()).await;
        if let count @ 1.. = publish::backlog(&hub) {
            hub.warn(format!("stopped with {count} chunks not yet published"));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.hub.stopping.send_replace(true);
        self.hub.started.send_replace(true);
    }
}
