//! Players' faces and avatars, fetched in the background. Until one comes, or if it fails, the built-in is used.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use egui::ColorImage;
use image::imageops::FilterType;
use touchline_model::{Timeline, printable};
use touchline_render::figure::Avatar;

use crate::Fetcher;

const MAX_FACE_BYTES: usize = 4 << 20;
const MAX_FACE_SIDE: u32 = 4096;
const FACE_PIXELS: u32 = 160;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Face,
    Avatar,
}

/// Clones share what has been fetched.
#[derive(Clone)]
pub struct LinkedImages {
    pub fetcher: Arc<dyn Fetcher>,
    shared: Arc<(Mutex<Store>, Condvar)>,
}

#[derive(Default)]
pub struct Store {
    pub faces: HashMap<String, Arc<ColorImage>>,
    pub avatars: HashMap<String, Arc<Avatar>>,
    asked: HashSet<(Kind, String)>,
    outstanding: usize,
    warned: HashSet<Kind>,
    has_waited_in_vain: bool,
}

impl LinkedImages {
    pub fn new(fetcher: Arc<dyn Fetcher>) -> Self {
        Self { fetcher, shared: Arc::default() }
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.shared.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts on whatever the roster names that has not been asked for yet.
    pub fn request(&self, timeline: &Timeline) {
        for player in timeline.people().iter().map(|person| &person.player) {
            for (kind, uri) in [(Kind::Face, &player.face_uri), (Kind::Avatar, &player.avatar_uri)] {
                let Some(uri) = uri.as_ref().filter(|uri| !uri.is_empty()) else { continue };
                let is_new = self.store().asked.insert((kind, uri.clone()));
                if is_new {
                    self.fetch(kind, uri);
                }
            }
        }
    }

    pub fn is_loading(&self) -> bool {
        self.store().outstanding > 0
    }

    pub fn wait(&self, limit: Duration) {
        let is_busy = |store: &mut Store| store.outstanding > 0 && !store.has_waited_in_vain;
        if let Ok((mut store, outcome)) = self.shared.1.wait_timeout_while(self.store(), limit, is_busy) {
            store.has_waited_in_vain |= outcome.timed_out();
        }
    }

    fn fetch(&self, kind: Kind, uri: &str) {
        let (max_bytes, fallback) = match kind {
            Kind::Face => (MAX_FACE_BYTES, "initials stand in for such faces"),
            Kind::Avatar => (Avatar::MAX_BYTES, "the built-in player stands in for such avatars"),
        };
        self.store().outstanding += 1;
        let (images, name) = (self.clone(), uri.to_owned());
        let then = move |bytes: Result<Vec<u8>, String>| {
            if let Err(error) = bytes.and_then(|bytes| images.decode(kind, &name, &bytes))
                && images.store().warned.insert(kind)
            {
                tracing::warn!("{}; {fallback}", printable(&error));
            }
            images.store().outstanding -= 1;
            images.shared.1.notify_all();
        };
        self.fetcher.fetch(uri, max_bytes, Box::new(then));
    }

    fn decode(&self, kind: Kind, uri: &str, bytes: &[u8]) -> Result<(), String> {
        let unusable = |error: &dyn std::fmt::Display| format!("cannot use {uri:.120}: {error}");
        let decode = self.fetcher.picture_decoder();
        if kind == Kind::Face {
            let face = face_of(&decode(bytes, MAX_FACE_SIDE).map_err(|error| unusable(&error))?);
            self.store().faces.insert(uri.to_owned(), Arc::new(face));
        } else {
            let avatar = Avatar::parse_with(bytes, decode).map_err(|error| unusable(&error))?;
            self.store().avatars.insert(uri.to_owned(), Arc::new(avatar));
        }
        Ok(())
    }
}

/// The square at the top of a portrait, where the face is.
fn face_of(photo: &image::RgbaImage) -> ColorImage {
    let side = photo.width().min(photo.height());
    let square =
        image::imageops::crop_imm(photo, (photo.width() - side) / 2, (photo.height() - side) / 6, side, side);
    let face = image::imageops::resize(&*square, FACE_PIXELS, FACE_PIXELS, FilterType::Triangle);
    ColorImage::from_rgba_unmultiplied([FACE_PIXELS as usize; 2], &face)
}
