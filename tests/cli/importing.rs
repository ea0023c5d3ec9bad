//! Providers' files as a source.

use crate::{Scratch, touchline};

fn fixture(name: &str) -> String {
    format!("{}/producer/import/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn a_delivery_converts_to_a_stream_that_passes_check() {
    let scratch = Scratch::new();
    let stream = scratch.path("match.ndjson.gz");
    let files = ["events.xml", "positions.xml", "match.xml"].map(|name| fixture(&format!("sportec/{name}")));
    touchline(&["convert", &files[0], &files[1], &files[2], "-o", &stream]).succeeds();
    touchline(&["check", &stream]).succeeds();
    for source in [stream, fixture("sportec")] {
        let info = touchline(&["info", &source, "--json"]).json();
        assert_eq!((&info["frames"], &info["score"]), (&6.into(), &[2, 0].into()));
    }
}

#[test]
fn the_flags_reach_the_importer() {
    let folder = fixture("metrica_csv");
    let args = ["convert", &folder, "--orient", "home-left", "--pitch", "100x60", "--rate", "10", "-o", "-"];
    let stream = touchline(&args).succeeds().stdout;
    let lines: Vec<serde_json::Value> =
        stream.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let frames: Vec<_> = lines.iter().filter(|line| line["type"] == "state").collect();
    assert_eq!((&frames[0]["t"], &frames[0]["ball"]["pos"][1]), (&100.into(), &(-15).into()));
    assert_eq!(frames[3]["ball"]["pos"], frames[0]["ball"]["pos"]);
    touchline(&["info", &folder, "--pitch", "105"]).fails_with(2, "such as 105x68");
}

#[test]
fn a_missing_companion_is_named_and_nothing_is_written() {
    let scratch = Scratch::new();
    let (tracking, stream) = (scratch.path("tracking.dat"), scratch.path("match.ndjson"));
    std::fs::copy(fixture("tracab_dat/tracking.dat"), &tracking).unwrap();
    touchline(&["convert", &tracking, "-o", &stream]).fails_with(1, "needs the Tracab metadata file");
    assert_eq!(std::fs::read_dir(scratch.folder()).unwrap().count(), 1);
}
