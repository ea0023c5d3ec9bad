//! All that the player asks of the machine that it runs on.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use touchline_board::Storage;
use touchline_commentary::Commentator;
use touchline_model::{MatchInit, Millis, Timeline};
use touchline_scene::Motion;
use touchline_wire::Update;

/// The desktop or the browser. No call may wait for the network.
pub trait Platform: Send + Sync {
    fn abilities(&self) -> Abilities;

    /// Since any fixed moment. It only limits how long updates are taken for.
    fn now(&self) -> Duration;

    /// Starts reading the sources of one match.
    fn open(&self, sources: &[String]) -> Box<dyn Source>;

    fn name_of(&self, source: &str) -> SourceName;

    /// Gets what a match from these sources links to, under the origin rule.
    fn fetcher(&self, sources: &[String], allow_remote: bool) -> Arc<dyn Fetcher>;

    /// Where the match's drawings are kept. Without `init`, only a place beside the source can be found.
    fn notes(&self, sources: &[String], init: Option<&MatchInit>) -> Option<Notes>;

    /// Where the working playlist is kept, which is of no one match.
    fn playlist(&self) -> Option<(Arc<dyn Storage>, PathBuf)> {
        None
    }

    /// Called when sound is first wanted, so that a silent viewer never opens the device.
    fn sound(&self) -> Box<dyn SoundOutput>;
}

/// What the controls offer only where it works.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Abilities {
    pub quit: bool,
    pub export_video: bool,
    pub share: bool,
    pub full_screen: bool,
    pub drop_files: bool,
    /// No keys are kept by a browser for itself.
    pub every_key: bool,
    /// A typed path names a file.
    pub open_paths: bool,
}

/// One match as it comes. Dropping it stops the reading.
pub trait Source {
    /// The next update, if one is waiting.
    fn poll(&mut self) -> Option<Update>;

    /// A hint: fetch the play near `t` first.
    fn want(&mut self, t: Millis);

    /// A fault that leaves the match playing, such as a recording that stopped.
    fn take_warning(&mut self) -> Option<String> {
        None
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceName {
    /// Without any password or query.
    pub shown: String,
    /// What opens it on another day. `None` if nothing does, or if that would store a secret.
    pub lasting: Option<String>,
    /// Whether this is a URL, a simulated match or a file that is there, and not just any text.
    pub is_real: bool,
}

impl SourceName {
    pub fn new(shown: String, lasting: Option<String>, is_real: bool) -> Self {
        Self { shown, lasting, is_real }
    }
}

/// Takes the bytes, or a sentence that says why there are none. It may be slow, as decoding is.
pub type Fetched = Box<dyn FnOnce(Result<Vec<u8>, String>) + Send>;

pub trait Fetcher: Send + Sync {
    /// Returns at once, and calls `then` in the background.
    fn fetch(&self, uri: &str, max_bytes: usize, then: Fetched);

    fn picture_decoder(&self) -> touchline_render::PictureDecoder;

    /// Only for a thread that may block, which a browser's does not.
    fn fetch_and_wait(&self, uri: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        let (sender, answer) = std::sync::mpsc::channel();
        self.fetch(uri, max_bytes, Box::new(move |bytes| _ = sender.send(bytes)));
        answer.recv().map_err(|error| error.to_string())?
    }
}

/// The notes lie in `storage`, beside `replay`.
#[non_exhaustive]
pub struct Notes {
    pub storage: Arc<dyn Storage>,
    pub replay: PathBuf,
}

impl Notes {
    pub fn new(storage: Arc<dyn Storage>, replay: PathBuf) -> Self {
        Self { storage, replay }
    }

    /// A file name for the notes of a match that has no file. Producers reuse ids, so the teams and the
    /// start are part of it. Stored notes are found by it, so it must never change.
    pub fn name_for(init: &MatchInit) -> String {
        let [home, away] = &init.teams;
        let parts = [&*init.match_id, &home.name, &away.name, &init.start_time];
        let hash = touchline_wire::key::digest((parts.join("\0") + "\0").as_bytes());
        let safe = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
        format!("{}-{hash:016x}", init.match_id.chars().take(40).map(safe).collect::<String>())
    }
}

pub trait SoundOutput {
    /// Where the present match's spoken lines come from.
    fn set_commentary(&mut self, fetcher: Arc<dyn Fetcher>);

    /// From 0 to 1.
    fn set_volume(&mut self, volume: f32);

    /// Once a frame. `rate` is 0 while paused or waiting.
    fn follow(&mut self, timeline: &Timeline, motion: Motion, rate: f64);

    /// After each [`follow`](Self::follow), for an output that can speak.
    fn narrate(&mut self, _timeline: &Timeline, _commentator: &Commentator, _motion: Motion, _rate: f64) {}
}

#[cfg(test)]
mod tests {
    use touchline_model::testing;

    use super::*;

    #[test]
    fn a_match_names_its_notes_safely_and_apart_from_another_with_its_id() {
        let mut init = testing::init();
        init.match_id = "../a b".into();
        let first = Notes::name_for(&init);
        assert!(first.starts_with("---a-b-"), "{first}");
        init.teams[1].name = "Others".to_owned();
        assert_ne!(Notes::name_for(&init), first);
    }

    #[test]
    fn the_name_that_stored_notes_are_found_by_stays_as_it_is() {
        let mut init = testing::init();
        (init.match_id, init.start_time) = ("m1".into(), "2026-01-01T15:00:00Z".to_owned());
        (init.teams[0].name, init.teams[1].name) = ("Reds".to_owned(), "Blues".to_owned());
        assert_eq!(Notes::name_for(&init), "m1-453c83afd61a9ba6");
    }
}
