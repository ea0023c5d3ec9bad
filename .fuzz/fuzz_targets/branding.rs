//! A branding file, and what it makes of a stream.
#![no_main]

mod extremes;

use std::sync::Arc;

use tempfile::TempDir;
use touchline_client::{Brander, BrandingFile};
use touchline_model::{Reader, Timeline};

const MATCH: &[u8] = include_bytes!("../seeds/match.ndjson");

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A picture's path could name any file on the machine.
    if text.contains(['/', '\\']) {
        return;
    }
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("a.png"), include_bytes!("../seeds/picture.png")).unwrap();
    std::fs::write(folder.path().join("branding.toml"), text).unwrap();
    let Ok(branding) = BrandingFile::open(&folder.path().join("branding.toml")) else { return };
    let mut brander = Brander::new(Arc::new(branding));
    let mut messages: Vec<_> = Reader::new(MATCH).unwrap().map(Result::unwrap).collect();
    messages.iter_mut().for_each(|message| brander.apply(message));
    _ = Timeline::from_messages(messages).map(|timeline| timeline.init().logo_uris());
});
