//! What only a process can show: `serve`'s arguments and exits, and being killed.

use std::fs;
use std::process::Stdio;

use touchline_model::testing;

use crate::{Run, Running, Scratch, command, serve, touchline, wait_until};

#[test]
fn a_killed_publisher_goes_on_where_it_was_and_changes_nothing() {
    let scratch = Scratch::new();
    let (replay, cdn) = (scratch.stream("replay", &testing::jogging_match(60_000, 200)), scratch.path("cdn"));
    let file = |name: &str| fs::read(format!("{cdn}/streams/test/{name}")).unwrap_or_default();
    let first = serve(&[&replay, "--publish", &cdn]);
    wait_until(|| !file("chunk-000002.ndjson.gz").is_empty());
    drop(first);
    let before = file("chunk-000002.ndjson.gz");
    let _second = serve(&[&replay, "--publish", &cdn, "--speed", "1000", "--chunk-secs", "5"]);
    wait_until(|| file("live.m3u8").ends_with(b"chunk-000061.ndjson.gz\n#EXT-X-ENDLIST\n"));
    assert_eq!(file("chunk-000002.ndjson.gz"), before);
    assert_eq!(
        touchline(&["convert", &cdn, "-o", "-"]).succeeds().stdout,
        fs::read_to_string(&replay).unwrap()
    );
}

#[test]
fn a_killed_recording_reads_cleanly() {
    let scratch = Scratch::new();
    let (_server, address) = serve(&[&scratch.stream("replay", &testing::jogging_match(120_000, 200))]);
    let path = scratch.path("recording.ndjson.gz");
    let mut convert = command(&["convert", &format!("ws://{address}/"), "-o", &path]);
    let recorder = Running(convert.stderr(Stdio::null()).spawn().unwrap());
    wait_until(|| fs::metadata(&path).is_ok_and(|about| about.len() > 3000));
    drop(recorder);
    let info = touchline(&["info", &path, "--json"]).json();
    assert!(info["first_t"] == 0 && info["warnings"] == serde_json::json!([]), "{info}");
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let scratch = Scratch::new();
    let replay = scratch.stream("replay", &testing::jogging_match(1000, 200));
    let (_server, address) = serve(&[&replay]);
    touchline(&["serve", &replay, "--listen", &address]).fails_with(1, "the port is in use");
    let try_serve = |args: &[&str]| {
        Run::of(command(&["serve", "--listen", "127.0.0.1:0"]).args(args).env_remove("AWS_ACCESS_KEY_ID"))
    };
    try_serve(&[&scratch.path("missing")]).fails_with(1, "no such file");
    try_serve(&["-"]).fails_with(1, "empty");
    try_serve(&[&replay, "--speed", "0"]).fails_with(2, "expected a number");
    try_serve(&[&replay, "--publish", "s3://matches"]).fails_with(1, "AWS_ACCESS_KEY_ID");
    try_serve(&[&replay, "--publish", &replay]).fails_with(1, "cannot publish");
}
