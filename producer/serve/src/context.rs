//! What every layer shares: settings, counters, notices and shutdown.

use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use touchline_model::printable;

use crate::config::Config;
use crate::metrics::Metrics;
use crate::notice::Notice;

pub(crate) struct Context {
    pub config: Config,
    pub runtime: Handle,
    pub metrics: Metrics,
    /// Cancelled when the server begins to stop.
    pub shutdown: CancellationToken,
    /// What a clean shutdown waits for: sources, publishers and viewers.
    pub tasks: TaskTracker,
    notify: Box<dyn Fn(Notice) + Send + Sync>,
}

impl Context {
    /// Call it on the runtime that the server will use.
    pub fn new(config: Config, notify: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        Self {
            config,
            runtime: Handle::current(),
            metrics: Metrics::default(),
            shutdown: CancellationToken::new(),
            tasks: TaskTracker::new(),
            notify: Box::new(notify),
        }
    }

    pub fn notify(&self, notice: Notice) {
        (self.notify)(notice);
    }

    pub fn warn(&self, text: impl AsRef<str>) {
        self.notify(Notice::Warning(printable(text.as_ref()).into_owned()));
    }

    pub fn is_stopping(&self) -> bool {
        self.shutdown.is_cancelled()
    }

    /// Starts a thread that a clean shutdown waits for.
    pub fn spawn_thread(&self, name: &str, work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
        let tracked = self.tasks.token();
        let work = move || {
            work();
            drop(tracked);
        };
        std::thread::Builder::new().name(name.to_owned()).spawn(work).map(drop)
    }
}
