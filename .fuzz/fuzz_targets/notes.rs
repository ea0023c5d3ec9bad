//! A drawings file, and its marks on the grass.
#![no_main]

mod extremes;

use std::sync::LazyLock;

use touchline_board::Board;
use touchline_model::{Timeline, testing};
use touchline_scene::{Scene, Stage};

static MATCH: LazyLock<(Timeline, Scene)> = LazyLock::new(|| {
    let timeline = testing::timeline(testing::jogging_match(20_000, 500));
    let scene = Stage::default().scene(&timeline, 10_000.0, 16.0 / 9.0, 0.0);
    (timeline, scene)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (folder, mut board) = (tempfile::tempdir().unwrap(), Board::default());
    std::fs::write(folder.path().join("match.notes.json"), bytes).unwrap();
    if board.open_notes(&folder.path().join("match")).is_ok() {
        board.ground_marks(&MATCH.0, &MATCH.1);
    }
});
