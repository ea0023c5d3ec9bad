//! Puts the pages and the viewer beside the chunks, so that the store is the whole service.
//!
//! Matches report their summaries, and one task writes what has changed, in rounds. No chunk waits for it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep_until};
use touchline_site::{
    APP_FOLDER, Encoding, FRONT_PAGE, File, Host, INDEX, Index, Pictures, Summary, is_our_page,
};
use touchline_wire::Backoff;

use crate::config::Destination;
use crate::file_headers::FileHeaders;
use crate::lock::locked;
use crate::matches::Matches;
use crate::store::{Store, StoreError};

/// R2 and Google Cloud Storage take one write a second to a key, and a round writes each at most once.
const BETWEEN_ROUNDS: Duration = Duration::from_secs(1);

pub(crate) struct SitePublisher(Mutex<Queue>);

struct Queue {
    changed: BTreeMap<String, Summary>,
    /// `None` while a task has it, and for good once the store has refused.
    idle_writer: Option<Writer>,
}

#[derive(Default)]
struct Writer {
    /// As last written. `None` before the first round.
    index: Option<Index>,
    uploaded: HashSet<String>,
    /// For each path looked at, whether what was there may be replaced.
    is_ours: HashMap<String, bool>,
    next_round: Option<Instant>,
}

impl Default for SitePublisher {
    fn default() -> Self {
        Self(Mutex::new(Queue { changed: BTreeMap::new(), idle_writer: Some(Writer::default()) }))
    }
}

impl SitePublisher {
    /// Has the site show `summary`, whose playlists must be in the store. With none, it only writes the site.
    pub fn update(self: &Arc<Self>, matches: &Arc<Matches>, summary: Option<Summary>) {
        let mut queue = locked(&self.0);
        queue.changed.extend(summary.map(|summary| (summary.key().to_owned(), summary)));
        if let Some(writer) = queue.idle_writer.take() {
            let context = &matches.context;
            context.tasks.spawn_on(self.clone().run(matches.clone(), writer), &context.runtime);
        }
    }

    async fn run(self: Arc<Self>, matches: Arc<Matches>, mut writer: Writer) {
        let (Some(store), context) = (&matches.store, &matches.context) else { return };
        let (mut changed, mut outage) = (BTreeMap::new(), None::<Backoff>);
        loop {
            sleep_until(writer.next_round.unwrap_or_else(Instant::now)).await;
            changed.append(&mut locked(&self.0).changed);
            let wait = match writer.round(&matches, store, &changed).await {
                Ok(()) => {
                    (changed, outage) = Default::default();
                    BETWEEN_ROUNDS
                }
                Err(StoreError::Unavailable(reason)) => {
                    context.metrics.publish_errors.add(1);
                    if outage.is_none() {
                        context.warn(format!("cannot publish the pages, and will keep trying: {reason}"));
                    }
                    outage.get_or_insert_default().next_wait().max(BETWEEN_ROUNDS)
                }
                Err(error) => {
                    return context.warn(format!("stopped publishing pages, but not streams: {error}"));
                }
            };
            writer.next_round = Some(Instant::now() + wait);
            let mut queue = locked(&self.0);
            if outage.is_none() && queue.changed.is_empty() {
                queue.idle_writer = Some(writer);
                return;
            }
        }
    }
}

impl Writer {
    /// What a page links to is written before the page.
    async fn round(
        &mut self,
        matches: &Matches,
        store: &Store,
        changed: &BTreeMap<String, Summary>,
    ) -> Result<(), StoreError> {
        let config = &matches.context.config;
        let is_folder = matches!(config.publish, Some(Destination::Folder(_)));
        self.upload_app(matches, store, is_folder).await?;

        // Read each time, so that what `touchline site` or another server has added stays.
        let stored = store.get_at(INDEX).await?.map(|json| Index::parse(&json)).transpose();
        let may_write_index = stored.is_ok();
        if let (Err(error), None) = (&stored, &self.index) {
            matches
                .context
                .warn(format!("the store's {INDEX} is left alone, and its matches unlisted: {error}"));
        }
        let before = stored.ok().flatten().or(self.index.clone()).unwrap_or_default();
        let mut index = before.clone();
        index.adopt(&config.app, config.site_address.as_ref());
        if self.index.is_none() {
            // A server that was killed could not say that its matches had stopped.
            before.matches().iter().for_each(|summary| index.put(summary.clone().no_longer_live()));
        }
        changed.values().for_each(|summary| index.put(summary.clone()));
        index.name_channel(config.channel());
        let is_renamed = index.channel() != before.channel();

        let site = index.site(if is_folder { Host::Folder } else { Host::Bucket });
        for summary in index.matches() {
            let earlier = before.matches().iter().find(|earlier| earlier.key() == summary.key());
            if earlier.is_none_or(|earlier| !earlier.has_same_card(summary)) {
                let (summary, pictures) = (summary.clone(), pictures_of(summary, store).await?);
                let card = spawn_blocking(move || File::card(&summary, &pictures)).await;
                put(store, card.map_err(std::io::Error::other)?).await?;
            }
            if is_renamed || earlier != Some(summary) || changed.contains_key(summary.key()) {
                for page in site.match_files(summary) {
                    self.put_page(matches, store, page).await?;
                }
            }
        }
        if is_renamed || self.index.is_none() {
            let [watch, missing] = site.fixed_files();
            self.put_page(matches, store, watch).await?;
            // It would become the page for every wrong path of somebody else's site.
            if self.may_replace(matches, store, FRONT_PAGE).await? {
                self.put_page(matches, store, missing).await?;
            }
        }
        self.put_page(matches, store, site.front_file(index.matches())).await?;
        if may_write_index {
            store.put_at(INDEX, FileHeaders::of_site(INDEX), index.to_json().into()).await?;
        }
        self.index = Some(index);
        Ok(())
    }

    /// A folder's web server picks among a file's encodings. A bucket cannot, and every browser takes gzip.
    async fn upload_app(
        &mut self,
        matches: &Matches,
        store: &Store,
        is_folder: bool,
    ) -> Result<(), StoreError> {
        let app = &matches.context.config.app;
        let encodings = if is_folder { &Encoding::ALL[..] } else { &[Encoding::Gzip] };
        let files: Vec<_> =
            app.names().flat_map(|name| encodings.iter().map(move |&each| (name, each))).collect();
        for (name, encoding) in files {
            let path = format!("{APP_FOLDER}/{name}{}", if is_folder { encoding.suffix() } else { "" });
            if self.uploaded.contains(&path) {
                continue;
            }
            if let Some(bytes) = app.file(name, encoding) {
                let headers = FileHeaders { is_gzipped: !is_folder, ..FileHeaders::of_site(&path) };
                match store.put_at(&path, headers, bytes?).await {
                    // Its name is a hash, so what is there is the same file, packed another way.
                    Ok(()) | Err(StoreError::Conflict(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            self.uploaded.insert(path);
        }
        Ok(())
    }

    async fn put_page(&mut self, matches: &Matches, store: &Store, page: File) -> Result<(), StoreError> {
        if self.may_replace(matches, store, &page.path).await? { put(store, page).await } else { Ok(()) }
    }

    async fn may_replace(
        &mut self,
        matches: &Matches,
        store: &Store,
        path: &str,
    ) -> Result<bool, StoreError> {
        if let Some(&is_ours) = self.is_ours.get(path) {
            return Ok(is_ours);
        }
        let is_ours = store.get_at(path).await?.is_none_or(|html| is_our_page(&html));
        if !is_ours {
            matches.context.warn(format!("the store's {path} is not Touchline's, and is left alone"));
        }
        self.is_ours.insert(path.to_owned(), is_ours);
        Ok(is_ours)
    }
}

/// They are published before a match's first chunk.
async fn pictures_of(summary: &Summary, store: &Store) -> Result<Pictures, StoreError> {
    let mut pictures = Pictures::new();
    for uri in summary.pictures() {
        pictures.extend(store.get(summary.key(), uri).await?.map(|file| (uri.to_owned(), file)));
    }
    Ok(pictures)
}

async fn put(store: &Store, file: File) -> Result<(), StoreError> {
    store.put_at(&file.path, FileHeaders::of_site(&file.path), Bytes::from(file.bytes)).await
}
