//! The matches being served, each with its log. Sources write them, and deliveries read them.

pub(crate) mod audio;
mod claim;
mod served;
mod writer;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::watch;
use touchline_model::Id;

pub(crate) use served::ServedMatch;
use touchline_wire::key::key_of;
pub(crate) use writer::MatchWriter;

use crate::context::Context;
use crate::lock::locked;
use crate::speech::Voice;
use crate::store::Store;

/// How long a viewer at `/` waits for a first match before being refused.
const FIRST_MATCH_WAIT: Duration = Duration::from_secs(4);
const OFFLOAD_EVERY: Duration = Duration::from_secs(1);

/// Called as each match begins, before any new message is written to it.
pub(crate) type OnOpen = Box<dyn Fn(&Arc<Matches>, &Arc<ServedMatch>) + Send + Sync>;

pub(crate) struct Matches {
    pub context: Arc<Context>,
    pub store: Option<Store>,
    voice: Option<Voice>,
    on_open: OnOpen,
    list: watch::Sender<Vec<Arc<ServedMatch>>>,
    /// How many times each key has been used.
    runs: Mutex<HashMap<String, u32>>,
}

impl Matches {
    pub fn new(context: Arc<Context>, store: Option<Store>, voice: Option<Voice>, on_open: OnOpen) -> Self {
        Self { context, store, voice, on_open, list: watch::Sender::default(), runs: Mutex::default() }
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
        let slot = all.iter().map(|served| served.slot).min()?;
        all.retain(|served| served.slot == slot);
        all.iter().find(|served| !served.log_counts().ended).or(all.last()).cloned()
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
            let mut extra = all.iter().filter(|served| served.slot == slot).count().saturating_sub(keep);
            all.retain(|served| {
                let is_retired = served.slot == slot && extra > 0;
                extra -= usize::from(is_retired);
                !is_retired
            });
        });
    }

    /// Moves finished matches that nobody is reading to disk. It never returns.
    pub async fn offload_idle_logs(&self) {
        loop {
            tokio::time::sleep(OFFLOAD_EVERY).await;
            // One that the disk will not take stays in memory.
            self.all().iter().for_each(|served| _ = served.log_counts().offload_if_idle(&served.spool));
        }
    }
}
