//! Copies a match's chunks to a store, for a CDN to carry.
//!
//! The publisher is one more reader of the match's log, so an outage costs no memory and delays no socket.

mod site;

use std::sync::Arc;

use bytes::Bytes;
use touchline_wire::Backoff;
use touchline_wire::key::key_of;
use touchline_wire::layout::{ARCHIVE, INIT, LIVE, LIVE_CHUNKS, Listing, SUMMARY, chunk_name};

pub(crate) use site::SitePublisher;

use crate::matches::{Matches, OnOpen, ServedMatch, audio};
use crate::store::{Store, StoreError};

pub(crate) fn each_match(site: Arc<SitePublisher>) -> OnOpen {
    Box::new(move |matches, served| start(matches, served, site.clone()))
}

/// A relay that lost its upstream as a line came can fetch the audio once chunks flow again.
const AUDIO_TRIES: u32 = 4;

/// Publishes a match as it grows, if the server has a store.
fn start(matches: &Arc<Matches>, served: &Arc<ServedMatch>, site: Arc<SitePublisher>) {
    let context = &matches.context;
    let (matches, served) = (matches.clone(), served.clone());
    served.published.set(served.listing().count);
    let publish = async move {
        let Some(store) = &matches.store else { return };
        let mut publisher = Publisher {
            matches: &matches,
            store,
            site,
            served: &served,
            key: served.key.clone(),
            late_audio: Vec::new(),
        };
        if let Err(error) = publisher.run().await {
            let key = &served.key;
            matches
                .context
                .warn(format!("stopped publishing {key}: {error}; is another server publishing there?"));
        }
    };
    context.tasks.spawn_on(publish, &context.runtime);
}

/// How many chunks are waiting for the store.
pub(crate) fn backlog(matches: &Matches) -> u64 {
    let waiting = |served: &Arc<ServedMatch>| served.listing().count.saturating_sub(served.published.get());
    if matches.store.is_some() { matches.all().iter().map(waiting).sum() } else { 0 }
}

struct Publisher<'a> {
    matches: &'a Arc<Matches>,
    store: &'a Store,
    site: Arc<SitePublisher>,
    served: &'a ServedMatch,
    /// The match's folder in the store.
    key: String,
    /// Lines whose audio could not be had in time for their chunk, and how many tries each has left.
    late_audio: Vec<(String, u32)>,
}

impl Publisher<'_> {
    async fn run(&mut self) -> Result<(), StoreError> {
        if !self.served.is_name_checked {
            self.find_unused_folder().await?;
        }
        self.put_audio(self.served.clips.take_due(0)).await;
        self.put(INIT, self.served.init_json.clone()).await?;
        let mut grown = self.served.grown.subscribe();
        let (mut listed, mut summary, mut shown) = (None, None, None);
        loop {
            grown.mark_unchanged();
            let is_last = self.served.writer_gone.is_cancelled();
            let all = self.served.listing();
            // After an outage the playlists move on in steps that a client's window can follow.
            let published = self.served.published.get();
            let count = all.count.min(published + LIVE_CHUNKS / 3);
            for number in published + 1..=count {
                self.put_chunk(number).await?;
            }
            let listing = Listing { count, ended: all.ended && count == all.count, suffix: "", ..all };
            if listed.replace((count, listing.ended)) != Some((count, listing.ended)) {
                let events = self.served.log_counts().summary();
                if summary.replace(events.clone()).as_ref() != Some(&events) {
                    self.put(SUMMARY, events).await?;
                }
                // A client that falls out of the live window looks for the rest in the archive.
                self.put(ARCHIVE, listing.archive().into()).await?;
                self.put(LIVE, listing.live().into()).await?;
            }
            let standing = self.served.summary().map(|standing| standing.with_key(&self.key));
            if count == all.count && standing != shown {
                shown = standing;
                self.site.update(self.matches, shown.clone());
            }
            match (count == all.count, is_last) {
                (false, _) => {}
                (true, true) => break,
                (true, false) => tokio::select! {
                    _ = grown.changed() => {}
                    () = self.served.writer_gone.cancelled() => {}
                },
            }
        }
        self.put_audio(Vec::new()).await;
        Ok(())
    }

    /// The store was down when the match began, so its name may turn out to be taken.
    async fn find_unused_folder(&mut self) -> Result<(), StoreError> {
        let store = self.store;
        loop {
            let key = &self.key.clone();
            if self.retry(|| store.get(key, INIT)).await?.is_none() {
                return Ok(());
            }
            self.key = key_of(&self.matches.fresh_id(&self.served.init.match_id));
            self.matches.context.warn(format!(
                "the store already has streams/{key}, so this run goes to streams/{}",
                self.key
            ));
        }
    }

    async fn put_audio(&mut self, new: Vec<String>) {
        let late = std::mem::take(&mut self.late_audio);
        for (uri, tries) in late.into_iter().chain(new.into_iter().map(|uri| (uri, AUDIO_TRIES))) {
            match audio::audio(self.matches, self.served, &uri).await {
                // The same words may not give the same bytes twice, and either recording will do.
                Some(audio) => _ = self.put(&uri, audio).await,
                None if tries > 1 => self.late_audio.push((uri, tries - 1)),
                None => {}
            }
        }
    }

    async fn put_chunk(&mut self, number: u64) -> Result<(), StoreError> {
        self.put_audio(self.served.clips.take_due(number)).await;
        let chunk = self.served.chunk(number).expect("the listing counted it")?;
        self.put(&chunk_name(number), chunk).await?;
        self.served.published.set(number);
        self.matches.context.metrics.published.add(1);
        Ok(())
    }

    async fn put(&self, name: &str, bytes: Bytes) -> Result<(), StoreError> {
        let (store, key) = (self.store, &self.key.clone());
        self.retry(|| store.put(key, name, bytes.clone())).await
    }

    /// Fails only on a conflict.
    async fn retry<T, F: Future<Output = Result<T, StoreError>>>(
        &self,
        request: impl Fn() -> F,
    ) -> Result<T, StoreError> {
        let mut outage: Option<Backoff> = None;
        loop {
            let error = match request().await {
                Err(error @ (StoreError::Refused(_) | StoreError::Unavailable(_))) => error,
                result => {
                    if outage.is_some() {
                        self.matches
                            .context
                            .warn(format!("the store is back, and {} is catching up", self.key));
                    }
                    return result;
                }
            };
            self.matches.context.metrics.publish_errors.add(1);
            if outage.is_none() {
                self.matches
                    .context
                    .warn(format!("cannot publish {}, and will keep trying: {error}", self.key));
            }
            tokio::time::sleep(outage.get_or_insert_default().next_wait()).await;
        }
    }
}
