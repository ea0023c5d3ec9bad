//! Starting and stopping.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::{oneshot, watch};
use tokio::time::timeout;
use touchline_client::{BoxedError, Location};

use crate::config::Config;
use crate::context::Context;
use crate::matches::Matches;
use crate::notice::Notice;
use crate::publish::SitePublisher;
use crate::sources::{self, Source, SourceKind};
use crate::speech::Voice;
use crate::store::Store;
use crate::{listener, publish, routes};

/// Kept back from viewers, for playlists, spools, the store, and telling the next viewer why not.
const SPARE_FILES: u64 = 512;
/// A pipe's producer may not start for hours, and the server should be up meanwhile.
const PIPE_WAIT: Duration = Duration::from_millis(300);
const SOURCE_WAIT: Duration = Duration::from_secs(20);
const SHUTDOWN_WAIT: Duration = Duration::from_secs(3);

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
    context: Arc<Context>,
    matches: Arc<Matches>,
    site: Arc<SitePublisher>,
    /// Set once every source is ready, so that all matches start together.
    started: watch::Sender<bool>,
    source_count: AtomicUsize,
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
            Some(destination) => Some(Store::open(destination).await.map_err(ServeError::Publish)?),
            None => None,
        };
        let voice = match &config.tts {
            Some(command) => Some(Voice::check(command).await.map_err(ServeError::Speech)?),
            None => None,
        };
        let context = Arc::new(Context::new(config, notify));
        let site = Arc::new(SitePublisher::default());
        let matches = Matches::new(context.clone(), store, voice, publish::each_match(site.clone())).into();
        Ok(Self {
            context,
            matches,
            site,
            started: watch::Sender::new(false),
            source_count: AtomicUsize::new(0),
            address,
            listener: Some(listener),
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// [`add_source`](Self::add_source) for each in turn, with no location.
    pub async fn add_sources(&self, sources: Vec<Source>) -> Result<(), ServeError> {
        for source in sources {
            self.add_source(source, None).await?;
        }
        Ok(())
    }

    /// Opens a source, up to its `match.init`. The first to be added is the one at `/`.
    /// Given the source's `location`, the server also carries the spoken commentary that is there.
    pub async fn add_source(&self, source: Source, location: Option<Location>) -> Result<(), ServeError> {
        let wait = if source.kind == SourceKind::Pipe { PIPE_WAIT } else { SOURCE_WAIT };
        let (ready, is_ready) = oneshot::channel();
        let (matches, started) = (self.matches.clone(), self.started.subscribe());
        let slot = self.source_count.fetch_add(1, Ordering::Relaxed);
        let play = move || sources::play(&matches, source, location, slot, ready, started);
        self.context.spawn_thread("source", play).map_err(|error| ServeError::Source(error.into()))?;
        match timeout(wait, is_ready).await {
            Ok(Ok(Err(error))) => Err(ServeError::Source(error)),
            _ => Ok(()),
        }
    }

    /// Starts the matches and serves until `stop`, then closes sockets and lets the publishers finish.
    pub async fn run(mut self, stop: impl Future<Output = ()>) {
        let Some(listener) = self.listener.take() else { return };
        self.started.send_replace(true);
        self.site.update(&self.matches, None);
        let router = routes::router(self.matches.clone());
        let accepting = tokio::spawn(listener::accept(self.context.clone(), listener, router));
        tokio::select! {
            () = stop => {}
            () = self.matches.maintain() => {}
        }
        accepting.abort();
        _ = accepting.await;
        let (context, matches) = (self.context.clone(), self.matches.clone());
        drop(self);
        context.tasks.close();
        _ = timeout(SHUTDOWN_WAIT, context.tasks.wait()).await;
        if let count @ 1.. = publish::backlog(&matches) {
            context.warn(format!("stopped with {count} chunks not yet published"));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.context.shutdown.cancel();
        self.started.send_replace(true);
    }
}
