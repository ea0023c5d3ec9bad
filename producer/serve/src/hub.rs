//! What the whole server shares: its settings, its matches and its counters.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::watch;
use touchline_model::{Id, printable};

use crate::channel::Channel;
use crate::ingest::Desks;
use crate::key::key_of;
use crate::metrics::Metrics;
use crate::publish::Store;
use crate::speech::Voice;
use crate::viewers::Turnstile;
use crate::work::Work;
use crate::{Config, Notice, locked};

/// How long a viewer at `/` waits for a first match before he is turned away.
const FIRST_MATCH_WAIT: Duration = Duration::from_secs(4);
const SHELVE_EVERY: Duration = Duration::from_secs(1);

pub(crate) struct Hub {
    pub config: Config,
    pub runtime: Handle,
    pub metrics: Metrics,
    pub turnstile: Turnstile,
    pub store: Option<Store>,
    pub voice: Option<Voice>,
    pub desks: Desks,
    /// Set once every source is ready, so that all matches start together.
    pub started: watch::Sender<bool>,
    pub stopping: watch::Sender<bool>,
    pub work: Work,
    pub notify: Box<dyn Fn(Notice) + Send + Sync>,
    pub channels: watch::Sender<Vec<Arc<Channel>>>,
    /// How many times each key has been used.
    pub runs: Mutex<HashMap<String, u32>>,
}

impl Hub {
    pub fn find(&self, id: &str) -> Option<Arc<Channel>> {
        let key = key_of(id);
        self.channels.borrow().iter().find(|channel| channel.key == key).cloned()
    }

    pub fn all(&self) -> Vec<Arc<Channel>> {
        self.channels.borrow().clone()
    }

    /// The first source's match in play, or else its latest.
    pub async fn first(&self) -> Option<Arc<Channel>> {
        let mut channels = self.channels.subscribe();
        _ = tokio::time::timeout(FIRST_MATCH_WAIT, channels.wait_for(|all| !all.is_empty())).await;
        let mut all = self.all();
        let slot = all.iter().map(|channel| channel.slot).min()?;
        all.retain(|channel| channel.slot == slot);
        all.iter().find(|channel| !channel.glance().ended).or(all.last()).cloned()
    }

    /// `id` the first time, then `id-2`, `id-3`: a name whose chunks were served is never used again.
    pub fn fresh_id(&self, id: &Id) -> Id {
        let mut runs = locked(&self.runs);
        let run = runs.entry(key_of(id)).or_default();
        *run += 1;
        let mut run = *run;
        if run == 1 {
            return id.clone();
        }
        loop {
            let numbered = format!("{id}-{run}");
            if let std::collections::hash_map::Entry::Vacant(free) = runs.entry(key_of(&numbered)) {
                free.insert(1);
                return numbered.into();
            }
            run += 1;
        }
    }

    pub fn add(&self, channel: Arc<Channel>) {
        self.channels.send_modify(|all| all.push(channel));
    }

    /// Stops serving all but the latest `keep` matches of a source that loops for ever.
    pub fn retire(&self, slot: usize, keep: usize) {
        self.channels.send_modify(|all| {
            let mut extra = all.iter().filter(|channel| channel.slot == slot).count().saturating_sub(keep);
            all.retain(|channel| {
                let goes = channel.slot == slot && extra > 0;
                extra -= usize::from(goes);
                !goes
            });
        });
    }

    /// Runs for ever.
    pub async fn shelve_idle_matches(&self) {
        loop {
            tokio::time::sleep(SHELVE_EVERY).await;
            // One that the disk will not take stays in memory.
            self.all().iter().for_each(|channel| _ = channel.glance().shelve_if_idle(&channel.spool));
        }
    }

    pub fn warn(&self, text: impl AsRef<str>) {
        (self.notify)(Notice::Warning(printable(text.as_ref()).into_owned()));
    }

    pub fn is_stopping(&self) -> bool {
        *self.stopping.borrow()
    }

    pub async fn stopped(&self) {
        _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }
}
