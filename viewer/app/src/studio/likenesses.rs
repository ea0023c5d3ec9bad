//! Players' faces and avatars, fetched in the background. Until one comes, or if it fails, the built-in is used.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use egui::ColorImage;
use image::imageops::FilterType;
use touchline_model::{Timeline, printable};

use touchline_render::figure::Avatar;
use touchline_sound::Fetch;

const MAX_FACE_BYTES: usize = 4 << 20;
const MAX_FACE_SIDE: u32 = 4096;
const FACE_PIXELS: u32 = 160;
const WORKERS: usize = 4;
/// A still or a clip waits this long for them all, and then goes on without the rest.
const MAX_WAIT: Duration = Duration::from_secs(35);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Face,
    Avatar,
}

/// Clones share what has been fetched.
#[derive(Clone)]
pub struct Likenesses {
    pub fetch: Fetch,
    shared: Arc<(Mutex<Store>, Condvar)>,
}

#[derive(Default)]
pub struct Store {
    pub faces: HashMap<String, Arc<ColorImage>>,
    pub avatars: HashMap<String, Arc<Avatar>>,
    asked: HashSet<(Kind, String)>,
    queue: Vec<(Kind, String)>,
    workers: usize,
    warned: HashSet<Kind>,
    has_waited_in_vain: bool,
}

impl Likenesses {
    pub fn new(fetch: Fetch) -> Self {
        Self { fetch, shared: Arc::default() }
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.shared.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts on whatever the roster names that has not been asked for yet.
    pub fn request(&self, timeline: &Timeline) {
        let mut store = self.store();
        for player in timeline.people().iter().map(|person| &person.player) {
            for (kind, uri) in [(Kind::Face, &player.face_uri), (Kind::Avatar, &player.avatar_uri)] {
                if let Some(uri) = uri.as_ref().filter(|uri| !uri.is_empty())
                    && store.asked.insert((kind, uri.clone()))
                {
                    store.queue.insert(0, (kind, uri.clone()));
                }
            }
        }
        while store.workers < WORKERS.min(store.queue.len()) {
            store.workers += 1;
            let worker = self.clone();
            std::thread::spawn(move || worker.work());
        }
    }

    pub fn is_loading(&self) -> bool {
        self.store().workers > 0
    }

    pub fn wait(&self) {
        let is_busy = |store: &mut Store| store.workers > 0 && !store.has_waited_in_vain;
        if let Ok((mut store, outcome)) = self.shared.1.wait_timeout_while(self.store(), MAX_WAIT, is_busy) {
            store.has_waited_in_vain |= outcome.timed_out();
        }
    }

    fn work(&self) {
        while let Some((kind, uri)) = self.take_job() {
            if let Err(error) = self.load(kind, &uri)
                && self.store().warned.insert(kind)
            {
                let fallback = if kind == Kind::Face {
                    "initials stand in for such faces"
                } else {
                    "the built-in player stands in for such avatars"
                };
                tracing::warn!("{}; {fallback}", printable(&error));
            }
        }
    }

    fn take_job(&self) -> Option<(Kind, String)> {
        let mut store = self.store();
        let job = store.queue.pop();
        if job.is_none() {
            store.workers -= 1;
            self.shared.1.notify_all();
        }
        job
    }

    fn load(&self, kind: Kind, uri: &str) -> Result<(), String> {
        let unusable = |error: &dyn std::fmt::Display| format!("cannot use {uri:.120}: {error}");
        if kind == Kind::Face {
            let face = decode_face(&(self.fetch)(uri, MAX_FACE_BYTES)?).map_err(|error| unusable(&error))?;
            self.store().faces.insert(uri.to_owned(), Arc::new(face));
        } else {
            let avatar =
                Avatar::parse(&(self.fetch)(uri, Avatar::MAX_BYTES)?).map_err(|error| unusable(&error))?;
            self.store().avatars.insert(uri.to_owned(), Arc::new(avatar));
        }
        Ok(())
    }
}

/// The square at the top of a portrait, where the face is.
fn decode_face(bytes: &[u8]) -> image::ImageResult<ColorImage> {
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_FACE_SIDE), Some(MAX_FACE_SIDE));
    let mut reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    reader.limits(limits);
    let photo = reader.decode()?.into_rgba8();
    let side = photo.width().min(photo.height());
    let square = image::imageops::crop_imm(
        &photo,
        (photo.width() - side) / 2,
        (photo.height() - side) / 6,
        side,
        side,
    );
    let face = image::imageops::resize(&*square, FACE_PIXELS, FACE_PIXELS, FilterType::Triangle);
    Ok(ColorImage::from_rgba_unmultiplied([FACE_PIXELS as usize; 2], &face))
}
