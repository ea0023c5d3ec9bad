//! A playlist of clips: its JSON, or Sportscode XML after a line of video offsets.
#![no_main]

mod extremes;

use std::path::Path;
use std::sync::LazyLock;

use touchline_analysis::{Playlist, VideoOffsets};
use touchline_model::{State, Timeline, testing};

static HALVES: LazyLock<Timeline> = LazyLock::new(|| {
    let frame = |t, period| State { period: Some(period), ..testing::jogging_frame(t) };
    testing::timeline([frame(0, 1), frame(60_000, 1), frame(62_000, 2), frame(122_000, 2)])
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (first, xml) = text.split_once('\n').unwrap_or_default();
    let offsets: VideoOffsets = first.parse().unwrap_or_default();
    let playlist = match Playlist::is_sportscode(xml.as_bytes()) {
        true => {
            Playlist::from_sportscode(xml.as_bytes(), &HALVES, &[], &offsets).map(|(playlist, _)| playlist)
        }
        false => Playlist::from_json(text.as_bytes(), Path::new("")),
    };
    let Ok(playlist) = playlist else { return };
    assert!(playlist.secs().is_finite());
    (0..playlist.clips.len()).for_each(|index| drop(playlist.steps(index, &HALVES)));
    playlist.to_sportscode(&HALVES, &[], &offsets);
    Playlist::from_json(&playlist.to_json(Path::new("")), Path::new("")).expect("what is saved opens again");
});
