//! A match's spoken commentary: made by the speech program, or copied from where the match comes from. The
//! pictures of its branding are kept, served and published in the same way.
//!
//! A line's URI does not depend on its audio, so the event goes out on time while that is being got. A request for
//! the audio waits for it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use touchline_client::{AssetError, Assets, Location, branding_pictures};
use touchline_model::{Event, EventKind, MatchInit};
use touchline_wire::assets::resolve;
use touchline_wire::key::digest;

use super::{Matches, ServedMatch};
use crate::lock::locked;
use crate::log::Extent;
use crate::speech::{AUDIO_FOLDER, MAX_AUDIO_BYTES, audio_extension};

/// Bounds the requests that viewers can cause upstream for a line that is not there.
const MAX_TRIES: u32 = 8;

/// A match's spoken lines, by URI.
#[derive(Default)]
pub(crate) struct Clips {
    by_uri: Mutex<HashMap<String, Arc<Clip>>>,
    /// Each new line's URI, with the number of the chunk that first refers to it.
    unpublished: Mutex<Vec<(u64, String)>>,
}

struct Clip {
    origin: Origin,
    state: tokio::sync::Mutex<ClipState>,
}

enum Origin {
    /// The text, for the speech program.
    Text(String),
    /// The source's own URI for the audio.
    Source(Box<Assets>, String),
    /// One of the branding's pictures, under the same URI.
    Picture(Box<Assets>),
    /// An earlier run published it.
    Store,
}

#[derive(Default)]
struct ClipState {
    stored: Option<Extent>,
    tries: u32,
}

impl Clips {
    pub fn has(&self, uri: &str) -> bool {
        locked(&self.by_uri).contains_key(uri)
    }

    /// Takes the URIs that must be in the store before this chunk is.
    pub fn take_due(&self, chunk: u64) -> Vec<String> {
        locked(&self.unpublished).extract_if(.., |(first, _)| *first <= chunk).map(|(_, uri)| uri).collect()
    }

    /// Notes a line from before a restart.
    pub(super) fn restore(&self, event: &Event) {
        if let EventKind::Commentary { audio_uri: Some(uri), .. } = &event.kind
            && is_own_uri(uri)
        {
            self.add(uri, Origin::Store);
        }
    }

    /// False if the line was already known.
    fn add(&self, uri: &str, origin: Origin) -> bool {
        let mut by_uri = locked(&self.by_uri);
        let clip = Clip { origin, state: Default::default() };
        !by_uri.contains_key(uri) && by_uri.insert(uri.to_owned(), clip.into()).is_none()
    }
}

/// Gives a line of commentary an `audio_uri` on this server, if it can have one, and starts getting the audio.
pub(super) fn attach(matches: &Arc<Matches>, served: &Arc<ServedMatch>, event: &mut Event) {
    let EventKind::Commentary { text, audio_uri, .. } = &mut event.kind else { return };
    let found = match &*audio_uri {
        Some(uri) => {
            served.source.location.as_ref().and_then(|location| copied(location, uri, &served.key, text))
        }
        None if text.trim().is_empty() => None,
        None => matches.voice.as_ref().map(|voice| (voice.uri(text), Origin::Text(text.clone()))),
    };
    let Some((uri, origin)) = found else { return };
    *audio_uri = Some(uri.clone());
    let open_chunk = served.log_counts().chunk_count() + 1;
    start_getting(matches, served, uri, origin, open_chunk);
}

/// Starts getting the pictures that `init` links to, from the server's own branding or else from the source.
pub(super) fn attach_pictures(matches: &Arc<Matches>, served: &Arc<ServedMatch>, init: &MatchInit) {
    let assets = Assets::new(served.source.location.as_ref().unwrap_or(&Location::Stdin), false)
        .with_branding(matches.context.config.branding.clone());
    for uri in branding_pictures(init) {
        start_getting(matches, served, uri, Origin::Picture(assets.clone().into()), 0);
    }
}

/// It is published before `first_chunk`.
fn start_getting(
    matches: &Arc<Matches>,
    served: &Arc<ServedMatch>,
    uri: String,
    origin: Origin,
    first_chunk: u64,
) {
    if served.clips.add(&uri, origin) {
        locked(&served.clips.unpublished).push((first_chunk, uri.clone()));
        let (shared, served) = (matches.clone(), served.clone());
        matches.context.runtime.spawn(async move { audio(&shared, &served, &uri).await });
    }
}

/// `None` unless the audio is on the source's own server, or in its own folder. Any other URI is passed on as it is.
fn copied(location: &Location, uri: &str, key: &str, text: &str) -> Option<(String, Origin)> {
    let assets = Assets::new(location, false);
    let is_there = match location {
        Location::Http(url) | Location::WebSocket(url) => resolve(Some(url), uri, false).is_ok(),
        Location::File(_) => assets.fetch(uri, MAX_AUDIO_BYTES as usize).is_ok(),
        Location::Stdin => false,
    };
    // Another producer's names may repeat from match to match, and ours are cached for ever.
    let path = uri.split(['?', '#']).next().unwrap_or_default().to_ascii_lowercase();
    let extension = ["ogg", "mp3"].into_iter().find(|extension| path.ends_with(extension)).unwrap_or("wav");
    let renamed =
        format!("{AUDIO_FOLDER}{:016x}.{extension}", digest(format!("{key}\0{uri}\0{text}").as_bytes()));
    let own = if is_own_uri(uri) { uri.to_owned() } else { renamed };
    is_there.then(|| (own, Origin::Source(assets.into(), uri.to_owned())))
}

/// Whether a Touchline server could have made this URI.
fn is_own_uri(uri: &str) -> bool {
    let name = uri.strip_prefix(AUDIO_FOLDER).and_then(|name| name.split_once('.'));
    name.is_some_and(|(stem, extension)| {
        stem.len() == 16
            && stem.bytes().all(|byte| byte.is_ascii_hexdigit())
            && matches!(extension, "wav" | "ogg" | "mp3")
    })
}

/// Waits for a line's audio. `None` if it cannot be had, though a later call may try again.
pub(crate) async fn audio(matches: &Matches, served: &ServedMatch, uri: &str) -> Option<Bytes> {
    let clip = locked(&served.clips.by_uri).get(uri).cloned()?;
    let mut state = clip.state.lock().await;
    // A speech program that has failed on a line would fail on it again.
    let max_tries = if matches!(clip.origin, Origin::Text(_)) { 1 } else { MAX_TRIES };
    if state.stored.is_none() && state.tries < max_tries {
        let audio = load(matches, served, uri, &clip.origin).await;
        state.tries += 1;
        match audio.and_then(|audio| served.spool.append(&audio).map_err(|error| error.to_string())) {
            Ok(extent) => state.stored = Some(extent),
            Err(reason) if state.tries == 1 && matches!(clip.origin, Origin::Picture(_)) => {
                matches.context.warn(format!("a picture of the branding is missing: {reason}"));
            }
            Err(reason) if state.tries == 1 => {
                matches.context.metrics.speech_errors.add(1);
                matches.context.warn(format!("a line of commentary has no audio: {reason}"));
            }
            Err(_) => {}
        }
    }
    served.spool.read(state.stored?).ok()
}

async fn load(matches: &Matches, served: &ServedMatch, uri: &str, origin: &Origin) -> Result<Bytes, String> {
    match origin {
        Origin::Text(text) => Ok(matches.voice.as_ref().ok_or("there is no voice")?.say(text).await?.into()),
        Origin::Source(assets, uri) => {
            let (assets, source_uri) = (assets.clone(), uri.clone());
            let bytes = fetched(matches, move || assets.fetch(&source_uri, MAX_AUDIO_BYTES as usize)).await?;
            // Otherwise a stream could have any file beside it served to the public.
            audio_extension(&bytes).ok_or_else(|| format!("{uri:.200} is not WAV, Ogg or MP3"))?;
            Ok(bytes.into())
        }
        Origin::Picture(assets) => {
            let (assets, uri) = (assets.clone(), uri.to_owned());
            Ok(fetched(matches, move || assets.fetch_picture(&uri)).await?.into())
        }
        Origin::Store => {
            let published = matches.store.as_ref().ok_or("there is no store")?.get(&served.key, uri).await;
            published.map_err(|error| error.to_string())?.ok_or_else(|| format!("the store has no {uri}"))
        }
    }
}

async fn fetched(
    matches: &Matches,
    fetch: impl FnOnce() -> Result<Vec<u8>, AssetError> + Send + 'static,
) -> Result<Vec<u8>, String> {
    let _permit = matches.audio_fetches.acquire().await;
    tokio::task::spawn_blocking(fetch)
        .await
        .map_err(|error| error.to_string())?
        .map_err(|error| error.to_string())
}
