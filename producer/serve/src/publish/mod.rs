//! Copies a match's chunks to a store, for a CDN to carry.
//!
//! The publisher is one more reader of the match's log, so an outage costs no memory and delays no socket.

mod claim;
mod store;

use std::sync::Arc;

use bytes::Bytes;
use tokio::sync::watch;
use touchline_client::Backoff;
use touchline_client::layout::{ARCHIVE, INIT, LIVE, LIVE_CHUNKS, Listing, SUMMARY, chunk_name};

pub(crate) use claim::{Claim, claim};
use store::StoreError;
pub use store::{Destination, S3Bucket, S3Credentials};
pub(crate) use store::{Headers, Store};

use crate::channel::Channel;
use crate::hub::Hub;

/// Opens the store. One that refuses us is an error; one that is only down is retried later.
pub(crate) async fn open(destination: &Destination) -> Result<Store, String> {
    let store = Store::open(destination)?;
    match claim::quickly(store.get("probe", INIT)).await {
        Err(StoreError::Refused(reason)) => Err(reason),
        _ => Ok(store),
    }
}

/// `writer_gone` closes when no more chunks will come.
pub(crate) fn start(
    hub: &Arc<Hub>,
    channel: &Arc<Channel>,
    is_checked: bool,
    writer_gone: watch::Receiver<()>,
) {
    let (shared, channel) = (hub.clone(), channel.clone());
    channel.published.set(channel.listing().count);
    let publish = async move {
        let Some(store) = &shared.store else { return };
        let key = channel.key.clone();
        let mut publisher = Publisher { hub: &shared, store, channel: &channel, key };
        if let Err(error) = publisher.run(is_checked, writer_gone).await {
            shared.warn(format!(
                "stopped publishing {}: {error}; is another server publishing there?",
                channel.key
            ));
        }
    };
    hub.runtime.spawn(hub.work.track(publish));
}

/// How many chunks are waiting for the store.
pub(crate) fn backlog(hub: &Hub) -> u64 {
    let waiting = |channel: &Arc<Channel>| channel.listing().count.saturating_sub(channel.published.get());
    if hub.store.is_some() { hub.all().iter().map(waiting).sum() } else { 0 }
}

struct Publisher<'a> {
    hub: &'a Hub,
    store: &'a Store,
    channel: &'a Channel,
    /// The match's folder in the store.
    key: String,
}

impl Publisher<'_> {
    async fn run(
        &mut self,
        is_checked: bool,
        mut writer_gone: watch::Receiver<()>,
    ) -> Result<(), StoreError> {
        if !is_checked {
            self.find_unused_folder().await?;
        }
        self.put(INIT, self.channel.init_json.clone()).await?;
        let mut grown = self.channel.grown.subscribe();
        let (mut listed, mut summary) = (None, None);
        loop {
            grown.mark_unchanged();
            let is_last = writer_gone.has_changed().is_err();
            let all = self.channel.listing();
            // After an outage the playlists move on in steps that a client's window can follow.
            let published = self.channel.published.get();
            let count = all.count.min(published + LIVE_CHUNKS / 3);
            for number in published + 1..=count {
                self.put_chunk(number).await?;
            }
            let listing = Listing { count, ended: all.ended && count == all.count, suffix: "", ..all };
            if listed.replace((count, listing.ended)) != Some((count, listing.ended)) {
                let events = self.channel.glance().summary();
                if summary.replace(events.len()) != Some(events.len()) {
                    self.put(SUMMARY, events).await?;
                }
                // A client that falls out of the live window looks for the rest in the archive.
                self.put(ARCHIVE, listing.archive().into()).await?;
                self.put(LIVE, listing.live().into()).await?;
            }
            match (count == all.count, is_last) {
                (false, _) => {}
                (true, true) => return Ok(()),
                (true, false) => tokio::select! {
                    _ = grown.changed() => {}
                    _ = writer_gone.changed() => {}
                },
            }
        }
    }

    /// The store was down when the match began, so its name may turn out to be taken.
    async fn find_unused_folder(&mut self) -> Result<(), StoreError> {
        let store = self.store;
        loop {
            let key = &self.key.clone();
            if self.retry(|| store.get(key, INIT)).await?.is_none() {
                return Ok(());
            }
            self.key = crate::key::key_of(&self.hub.fresh_id(&self.channel.init.match_id));
            self.hub.warn(format!(
                "the store already has streams/{key}, so this run goes to streams/{}",
                self.key
            ));
        }
    }

    async fn put_chunk(&self, number: u64) -> Result<(), StoreError> {
        for uri in self.channel.clips.take_due(number) {
            if let Some(audio) = crate::speech::audio(self.hub, self.channel, &uri).await {
                // The same words may not give the same bytes twice, and either recording will do.
                _ = self.put(&uri, audio).await;
            }
        }
        let chunk = self.channel.chunk(number).expect("the listing counted it")?;
        self.put(&chunk_name(number), chunk).await?;
        self.channel.published.set(number);
        self.hub.metrics.published.add(1);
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
                        self.hub.warn(format!("the store is back, and {} is catching up", self.key));
                    }
                    return result;
                }
            };
            self.hub.metrics.publish_errors.add(1);
            if outage.is_none() {
                self.hub.warn(format!("cannot publish {}, and will keep trying: {error}", self.key));
            }
            tokio::time::sleep(outage.get_or_insert_default().next_wait()).await;
        }
    }
}
