//! What a release stored must open whole for ever. Never remake these files: add a folder for a new format.

use std::fs;

use serde_json::Value;

use crate::site::files_under;
use crate::{ROOT, Scratch, touchline};

const KEY: &str = "sim-1014-4min-10hz";

fn stored(path: &str) -> String {
    format!("{ROOT}/tests/stored/0.2/{path}")
}

fn json_at(path: &str) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn a_branding_file_gives_the_stream_that_the_site_holds() {
    let scratch = Scratch::new();
    let replay = format!("{ROOT}/spec/client/tests/stored/0.1/replay.ndjson.gz");
    let (branded, kept) = (scratch.path("branded.ndjson"), scratch.path("kept.ndjson"));
    touchline(&["convert", &replay, "--branding", &stored("club/branding.toml"), "-o", &branded]).succeeds();
    touchline(&["convert", &stored(&format!("site/streams/{KEY}")), "-o", &kept]).succeeds();
    assert!(fs::read(branded).unwrap() == fs::read(kept).unwrap());
}

#[test]
fn a_branded_site_keeps_its_match_when_another_is_added() {
    let scratch = Scratch::new();
    for (path, bytes) in files_under(stored("site").as_ref()) {
        let copy = scratch.folder().join(path.strip_prefix(stored("")).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, bytes).unwrap();
    }
    touchline(&["site", &format!("{ROOT}/replays/shootout.ndjson.gz"), "-o", &scratch.path("site")])
        .succeeds();
    let (before, after) = (json_at(&stored("site/site.json")), json_at(&scratch.path("site/site.json")));
    assert_eq!((&after["matches"][0], &after["channel"]), (&before["matches"][0], &before["channel"]));
    let crest = format!("streams/{KEY}/{}", before["matches"][0]["teams"][0]["crest"].as_str().unwrap());
    assert!(fs::read_to_string(scratch.path("site/index.html")).unwrap().contains(&crest));
}

#[test]
#[cfg(feature = "viewer")]
fn every_key_and_blank_of_a_language_file_is_still_known() {
    let (language, missing) =
        touchline_app::Language::read(&fs::read(stored("language.toml")).unwrap()).unwrap();
    assert_eq!((language.word("own_goal"), missing), ("Own goal", Vec::new()));
}
