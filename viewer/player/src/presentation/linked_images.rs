//! Faces, avatars and logos, fetched in the background. Until one comes, or if it fails, the built-in is used.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use egui::ColorImage;
use glam::UVec2;
use image::RgbaImage;
use touchline_model::{Branding, Timeline, printable};
use touchline_render::figure::Avatar;
use touchline_render::fit_picture;

use crate::Fetcher;

const FACE_PIXELS: u32 = 160;
/// A logo is kept at this size at most, and at each half of that down to the smallest.
const LARGEST_LOGO: UVec2 = UVec2::new(1280, 640);
const SMALLEST_LOGO_SIDE: u32 = 24;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Face,
    Avatar,
    Logo,
}

/// A branding that the shell has put on the stream, and so knows before the stream begins.
#[derive(Clone)]
pub struct OwnBranding {
    pub look: Branding,
    /// The URIs that `fetcher` answers in place of the stream's own server or folder.
    pub uris: Vec<String>,
    pub fetcher: Arc<dyn Fetcher>,
}

/// Clones share what has been fetched.
#[derive(Clone)]
pub struct LinkedImages {
    pub fetcher: Arc<dyn Fetcher>,
    own: Option<Arc<OwnBranding>>,
    shared: Arc<(Mutex<Store>, Condvar)>,
}

#[derive(Default)]
pub struct Store {
    pub faces: HashMap<String, Arc<ColorImage>>,
    pub avatars: HashMap<String, Arc<Avatar>>,
    /// With premultiplied alpha, at several sizes, largest first.
    pub logos: HashMap<String, Vec<Arc<RgbaImage>>>,
    asked: HashSet<(Kind, String)>,
    outstanding: usize,
    warned: HashSet<Kind>,
    has_waited_in_vain: bool,
}

impl LinkedImages {
    pub fn new(fetcher: Arc<dyn Fetcher>, own: Option<Arc<OwnBranding>>) -> Self {
        Self { fetcher, own, shared: Arc::default() }
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.shared.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts on whatever the match names that has not been asked for yet.
    pub fn request(&self, timeline: &Timeline) {
        for player in timeline.people().iter().map(|person| &person.player) {
            for (kind, uri) in [(Kind::Face, &player.face_uri), (Kind::Avatar, &player.avatar_uri)] {
                uri.iter().for_each(|uri| self.fetch_once(kind, uri));
            }
        }
        timeline.init().logo_uris().iter().for_each(|uri| self.request_logo(uri));
    }

    pub fn request_logo(&self, uri: &str) {
        self.fetch_once(Kind::Logo, uri);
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

    fn fetch_once(&self, kind: Kind, uri: &str) {
        if uri.is_empty() || !self.store().asked.insert((kind, uri.to_owned())) {
            return;
        }
        let (max_bytes, fallback) = match kind {
            Kind::Face => (Branding::MAX_PICTURE_BYTES, "initials stand in for such faces"),
            Kind::Logo => (Branding::MAX_PICTURE_BYTES, "names and shirts stand in for such logos"),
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
        let own = self.own.as_ref().filter(|own| own.uris.iter().any(|held| held == uri));
        own.map_or(&self.fetcher, |own| &own.fetcher).fetch(uri, max_bytes, Box::new(then));
    }

    fn decode(&self, kind: Kind, uri: &str, bytes: &[u8]) -> Result<(), String> {
        let unusable = |error: &dyn std::fmt::Display| format!("cannot use {uri:.120}: {error}");
        let decode = self.fetcher.picture_decoder();
        let picture = || decode(bytes, Branding::MAX_PICTURE_SIDE).map_err(|error| unusable(&error));
        match kind {
            Kind::Face => {
                let face = face_of(&picture()?);
                self.store().faces.insert(uri.to_owned(), Arc::new(face));
            }
            Kind::Logo => {
                let sizes = sizes_of(picture()?);
                self.store().logos.insert(uri.to_owned(), sizes);
            }
            Kind::Avatar => {
                let avatar = Avatar::parse_with(bytes, decode).map_err(|error| unusable(&error))?;
                avatar.warnings().for_each(|warning| tracing::warn!("{:.120}: {warning}", printable(uri)));
                self.store().avatars.insert(uri.to_owned(), Arc::new(avatar));
            }
        }
        Ok(())
    }
}

/// The square at the top of a portrait, where the face is.
fn face_of(photo: &RgbaImage) -> ColorImage {
    let side = photo.width().min(photo.height());
    let square =
        image::imageops::crop_imm(photo, (photo.width() - side) / 2, (photo.height() - side) / 6, side, side);
    let face = fit_picture(&square.to_image(), UVec2::splat(FACE_PIXELS));
    ColorImage::from_rgba_unmultiplied([FACE_PIXELS as usize; 2], &face)
}

fn sizes_of(mut logo: RgbaImage) -> Vec<Arc<RgbaImage>> {
    // First, or the colour of see-through pixels would run into the edges.
    for image::Rgba([red, green, blue, alpha]) in logo.pixels_mut() {
        for channel in [red, green, blue] {
            *channel = (u16::from(*channel) * u16::from(*alpha) / 255) as u8;
        }
    }
    let size = |picture: &RgbaImage| UVec2::from(picture.dimensions());
    let largest = if size(&logo).cmpgt(LARGEST_LOGO).any() { fit_picture(&logo, LARGEST_LOGO) } else { logo };
    let halved = |last: &Arc<RgbaImage>| {
        (size(last).min_element() >= 2 * SMALLEST_LOGO_SIDE)
            .then(|| Arc::new(fit_picture(last, size(last) / 2)))
    };
    std::iter::successors(Some(Arc::new(largest)), halved).collect()
}
