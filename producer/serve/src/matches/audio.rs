//! A match's spoken commentary.
//!
//! A line's URI depends only on its text, so the event goes out on time while the audio is being made. A request
//! for the audio waits for it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use tokio::sync::OnceCell;
use touchline_model::{Event, EventKind};

use super::{Matches, ServedMatch};
use crate::lock::locked;
use crate::log::Extent;
use crate::speech::Voice;

struct Clip {
    text: String,
    /// `None` inside if the program failed.
    audio: OnceCell<Option<Extent>>,
}

/// A match's spoken lines, by URI.
#[derive(Default)]
pub(crate) struct Clips {
    by_uri: Mutex<HashMap<String, Arc<Clip>>>,
    /// Each new line's URI, with the number of the chunk that first refers to it.
    unpublished: Mutex<Vec<(u64, String)>>,
}

impl Clips {
    pub fn has(&self, uri: &str) -> bool {
        locked(&self.by_uri).contains_key(uri)
    }

    /// Takes the URIs that must be in the store before this chunk is.
    pub fn take_due(&self, chunk: u64) -> Vec<String> {
        locked(&self.unpublished).extract_if(.., |(first, _)| *first <= chunk).map(|(_, uri)| uri).collect()
    }

    /// Notes a line from before a restart, to be spoken again only if someone asks for it.
    pub fn recall(&self, voice: &Voice, event: &Event) {
        if let EventKind::Commentary { text, audio_uri: Some(_), .. } = &event.kind {
            self.add(voice.uri(text), text);
        }
    }

    /// False if the line was already known.
    fn add(&self, uri: String, text: &str) -> bool {
        let mut by_uri = locked(&self.by_uri);
        let clip = || Arc::new(Clip { text: text.to_owned(), audio: OnceCell::new() });
        !by_uri.contains_key(&uri) && by_uri.insert(uri, clip()).is_none()
    }
}

/// Gives a line of commentary an `audio_uri`, unless it has one, and starts speaking it.
pub(crate) fn speak(matches: &Arc<Matches>, voice: &Voice, served: &Arc<ServedMatch>, event: &mut Event) {
    let EventKind::Commentary { text, audio_uri: audio_uri @ None, .. } = &mut event.kind else { return };
    if text.trim().is_empty() {
        return;
    }
    let uri = audio_uri.insert(voice.uri(text)).clone();
    if served.clips.add(uri.clone(), text) {
        let open_chunk = served.log().chunks.len() as u64 + 1;
        locked(&served.clips.unpublished).push((open_chunk, uri.clone()));
        let (shared, served) = (matches.clone(), served.clone());
        matches.context.runtime.spawn(async move { audio(&shared, &served, &uri).await });
    }
}

pub(crate) async fn audio(matches: &Matches, served: &ServedMatch, uri: &str) -> Option<Bytes> {
    let (voice, clip) = (matches.voice.as_ref()?, locked(&served.clips.by_uri).get(uri).cloned()?);
    let make = || async {
        let audio = voice.say(&clip.text).await;
        let stored = audio.and_then(|audio| served.spool.append(&audio).map_err(|error| error.to_string()));
        let report = |reason: &String| {
            matches.context.metrics.speech_errors.add(1);
            matches.context.warn(format!("a line of commentary could not be spoken: {reason}"));
        };
        stored.inspect_err(report).ok()
    };
    served.spool.read((*clip.audio.get_or_init(make).await)?).ok()
}
