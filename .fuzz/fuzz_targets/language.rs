//! A language file, and commentary in it.
#![no_main]

use std::sync::LazyLock;

use touchline_model::Timeline;
use touchline_player::{Commentator, Language};

static MATCH: LazyLock<Timeline> =
    LazyLock::new(|| Timeline::read(&include_bytes!("../../replays/goal.ndjson.gz")[..]).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok((language, _)) = Language::read(bytes) {
        language.phrase("goal", &[]);
        Commentator::new(language).lines_between(&MATCH, 0.0, 1e9);
    }
});
