//! The matches being served, each with its log. Sources write them, and deliveries read them.

pub(crate) mod audio;
mod claim;
mod identity;
mod open_chunk;
mod periods;
mod repeats;
mod served;
mod writer;

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Semaphore, watch};
use touchline_model::{Id, MatchInit};

pub(crate) use identity::{begins_another_match, is_same_match};
pub(crate) use served::{MatchSource, ServedMatch};
use touchline_wire::key::key_of;
pub(crate) use writer::MatchWriter;

use crate::context::Context;
use crate::lock::locked;
use crate::log::SpoolSpace;
use crate::speech::Voice;
use crate::store::Store;

/// How long a viewer at `/` waits for a first match before being refused.
const FIRST_MATCH_WAIT: Duration = Duration::from_secs(4);
const MAINTAIN_EVERY: Duration = Duration::from_secs(1);
const AUDIO_FETCHES_AT_ONCE: usize = 4;

/// Called as each match begins, before any new message is written to it.
pub(crate) type OnOpen = Box<dyn Fn(&Arc<Matches>, &Arc<ServedMatch>) + Send + Sync>;

pub(crate) struct Matches {
    pub context: Arc<Context>,
    pub store: Option<Store>,
    voice: Option<Voice>,
    audio_fetches: Semaphore,
    spool_space: Arc<SpoolSpace>,
    is_disk_failing: AtomicBool,
    on_open: OnOpen,
    list: watch::Sender<Vec<Arc<ServedMatch>>>,
    /// How many times each key has been used.
    runs: Mutex<HashMap<String, u32>>,
    /// Unfinished matches in the store that no source has gone on with yet, each with the id that its source uses.
    unclaimed: Mutex<Vec<(Id, MatchInit)>>,
}

impl Matches {
    pub fn new(context: Arc<Context>, store: Option<Store>, voice: Option<Voice>, on_open: OnOpen) -> Self {
        Self {
            spool_space: SpoolSpace::new(
                context.config.temp_folder.clone().unwrap_or_else(std::env::temp_dir),
            ),
            context,
            store,
            voice,
            audio_fetches: Semaphore::new(AUDIO_FETCHES_AT_ONCE),
            is_disk_failing: AtomicBool::new(false),
            on_open,
            list: watch::Sender::default(),
            runs: Mutex::default(),
            unclaimed: Mutex::default(),
        }
    }

    pub fn find(&self, id: &str) -> Option<Arc<ServedMatch>> {
        let key = key_of(id);
        self.list.borrow().iter().find(|served| served.key == key).cloned()
    }

    pub fn all(&self) -> Vec<Arc<ServedMatch>> {
        self.list.borrow().clone()
    }

    /// The first source's match in play, or else its latest.
    pub async fn first(&self) -> Option<Arc<ServedMatch>> {
        let mut list = self.list.subscribe();
        _ = tokio::time::timeout(FIRST_MATCH_WAIT, list.wait_for(|all| !all.is_empty())).await;
        let mut all = self.all();
        let slot = all.iter().map(|served| served.source.slot).min()?;
        all.retain(|served| served.source.slot == slot);
        all.iter().find(|served| !served.log_counts().is_closed()).or(all.last()).cloned()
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

    fn add(self: &Arc<Self>, served: &Arc<ServedMatch>) {
        (self.on_open)(self, served);
        self.list.send_modify(|all| all.push(served.clone()));
    }

    /// Stops serving all but the latest `keep` matches of a source that loops for ever.
    pub fn retire(&self, slot: usize, keep: usize) {
        self.list.send_modify(|all| {
            let mut extra =
                all.iter().filter(|served| served.source.slot == slot).count().saturating_sub(keep);
            all.retain(|served| {
                let is_retired = served.source.slot == slot && extra > 0;
                extra -= usize::from(is_retired);
                !is_retired
            });
        });
    }

    /// Looks after the spools, and never returns. It moves finished matches that nobody is reading to disk, and
    /// writes what a full disk refused.
    pub async fn maintain(&self) {
        let folder = self.spool_space.folder.display();
        loop {
            tokio::time::sleep(MAINTAIN_EVERY).await;
            let mut fault = None;
            for served in self.all() {
                let result =
                    served.spool.flush().and_then(|()| served.log_counts().offload_if_idle(&served.spool));
                fault = fault.or(result.err());
            }
            match (self.is_disk_failing.swap(fault.is_some(), Relaxed), fault) {
                (false, Some(error)) => self.context.warn(format!(
                    "cannot keep chunks in {folder}, so they wait in memory: {error}; free some space, or set TMPDIR"
                )),
                (true, None) => self.context.warn(format!("chunks are being kept in {folder} again")),
                _ => {}
            }
        }
    }

    /// What is wrong, in sentences that anyone may read.
    pub fn problems(&self) -> Vec<String> {
        let disk =
            self.is_disk_failing.load(Relaxed).then(|| "the temporary folder is full or unusable".to_owned());
        let failed = self.all().into_iter().filter(|served| served.log_counts().failure.is_some());
        disk.into_iter().chain(failed.map(|served| format!("match {} was cut short", served.key))).collect()
    }
}
