//! Fetches what a stream links to, a few at a time, on threads that end when there is nothing left.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use touchline_client::{Assets, BrandingFile, Location};
use touchline_player::{Fetched, Fetcher, Presentation};
use touchline_sound::Fetch;

const WORKERS: usize = 4;

#[derive(Clone)]
pub struct ThreadFetcher {
    assets: Arc<Assets>,
    queue: Arc<Mutex<Queue>>,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<(String, usize, Fetched)>,
    workers: usize,
}

impl ThreadFetcher {
    pub fn new(assets: Assets) -> Self {
        Self { assets: Arc::new(assets), queue: Arc::default() }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_job(&self) -> Option<(String, usize, Fetched)> {
        let mut queue = self.queue();
        let job = queue.waiting.pop_front();
        queue.workers -= usize::from(job.is_none());
        job
    }
}

impl Fetcher for ThreadFetcher {
    fn picture_decoder(&self) -> touchline_render::PictureDecoder {
        touchline_render::decode_picture
    }

    fn fetch(&self, uri: &str, max_bytes: usize, then: Fetched) {
        let mut queue = self.queue();
        queue.waiting.push_back((uri.to_owned(), max_bytes, then));
        if queue.workers < WORKERS {
            queue.workers += 1;
            let worker = self.clone();
            std::thread::spawn(move || {
                while let Some((uri, max_bytes, then)) = worker.take_job() {
                    then(worker.assets.fetch(&uri, max_bytes).map_err(|error| error.to_string()));
                }
            });
        }
    }
}

/// For the sound's own threads, which can wait.
pub fn blocking(fetcher: Arc<dyn Fetcher>) -> Fetch {
    Arc::new(move |uri, max_bytes| fetcher.fetch_and_wait(uri, max_bytes))
}

/// Gives a presentation the pictures of a branding that is being [put on](touchline_client::Feed::branded) its streams.
pub fn show_branding(presentation: &mut Presentation, branding: &Arc<BrandingFile>) {
    let fetcher =
        ThreadFetcher::new(Assets::new(&Location::Stdin, false).with_branding(Some(branding.clone())));
    let uris = branding.picture_uris().map(str::to_owned).collect();
    presentation.set_own_branding(branding.look().clone(), uris, Arc::new(fetcher));
}
