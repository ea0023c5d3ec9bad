use tokio::sync::watch;

/// What a clean shutdown waits for: sources, publishers and viewers.
#[derive(Default)]
pub(crate) struct Work(watch::Sender<()>);

/// Counts as work until it is dropped.
pub(crate) struct Working {
    _held: watch::Receiver<()>,
}

impl Work {
    pub fn token(&self) -> Working {
        Working { _held: self.0.subscribe() }
    }

    pub fn track<F: Future<Output = ()>>(&self, task: F) -> impl Future<Output = ()> + use<F> {
        let working = self.token();
        async move {
            task.await;
            drop(working);
        }
    }

    pub async fn finished(&self) {
        self.0.closed().await;
    }
}
