//! A message with a wrong time costs only itself, from every kind of source. A true jump costs nothing.

use std::net::TcpListener;

use tokio_tungstenite::tungstenite::{self, Message as Frame};
use touchline_model::{Event, EventKind, Message, Millis, testing, to_json};
use touchline_serve::{Source, SourceKind};

use crate::ingest::{ingesting, push};
use crate::publishing::{published, publishing};
use crate::rig::{Rig, config, replay, transports};
use crate::{Client, assert_same_in_any_order, eventually, outline, sample_match, shifted, split};

const HOUR: Millis = 3_600_000;

fn strays() -> impl Iterator<Item = Message> {
    let frame_and_event = |t| [testing::jogging_frame(t).into(), Event::new(t, EventKind::MatchEnd).into()];
    [HOUR, 30 * HOUR].into_iter().flat_map(frame_and_event)
}

fn with_stray(messages: &[Message], stray: Message) -> Vec<Message> {
    let (before, after) = split(messages, 3000);
    [before, &[stray], after].concat()
}

#[track_caller]
fn assert_every_transport_has(rig: &Rig, messages: &[Message]) {
    rig.wait_until_ended(0);
    for url in transports(rig.address) {
        assert_eq!(outline(&Client::recorder(&url).read_to_end()), outline(messages), "{url}");
    }
}

#[test]
fn a_live_sources_playlists_and_store_go_on_past_a_stray() {
    for stray in strays() {
        let (messages, folder) = (sample_match(8), tempfile::tempdir().unwrap());
        let mut rig = Rig::live(publishing(folder.path()), &with_stray(&messages, stray));
        assert!(rig.get("/streams/test/live.m3u8").text().contains("chunk-000007"));
        rig.wait_for_warning("live: ");
        rig.end_with(&[]);
        assert_every_transport_has(&rig, &messages);
        rig.stop();
        assert!(published(folder.path(), "test") == messages);
    }
}

#[test]
fn a_paced_source_does_not_wait_for_a_stray() {
    for kind in [SourceKind::Pipe, SourceKind::Stored] {
        for stray in strays() {
            let messages = sample_match(6);
            let source = Source { kind, ..replay(&with_stray(&messages, stray)) };
            let rig = Rig::serving(config().with_speed(40.0), vec![source]);
            assert_every_transport_has(&rig, &messages);
            rig.wait_for_warning("stray time");
        }
    }
}

#[test]
fn a_relay_goes_on_past_a_stray_from_another_server() {
    for stray in strays() {
        let (messages, upstream) = (sample_match(6), TcpListener::bind("127.0.0.1:0").unwrap());
        let (url, sent) = (format!("ws://{}/", upstream.local_addr().unwrap()), with_stray(&messages, stray));
        std::thread::spawn(move || {
            let mut socket = tungstenite::accept(upstream.accept().unwrap().0).unwrap();
            sent.iter().for_each(|message| socket.send(Frame::text(to_json(message))).unwrap());
            socket.close(None).unwrap();
            while socket.read().is_ok() {}
        });
        let relay = Rig::relaying(config(), &url);
        assert_every_transport_has(&relay, &messages);
        relay.wait_for_warning("stray time");
    }
}

#[test]
fn ingest_loses_no_frame_to_a_stray_that_is_the_last_before_a_reconnect() {
    let mut messages = testing::jogging_match(12_000, 40);
    messages.push(Event::new(12_000, EventKind::MatchEnd).into());
    let (opening, rest) = split(&messages, 6001);
    for stray in strays() {
        let rig = ingesting();
        // The second connection has nothing but the stray.
        for sent in [opening, &messages[..1]] {
            let mut socket = push(&rig, &[sent, std::slice::from_ref(&stray)].concat());
            socket.0.close(None).unwrap();
            while socket.0.read().is_ok() {}
            rig.wait_for(opening);
        }
        let mut last = push(&rig, &[&messages[..1], rest].concat());
        last.0.close(None).unwrap();
        assert_every_transport_has(&rig, &messages);
        assert_eq!(rig.get("/v1/matches").json()[0]["frames"], 301);
        rig.wait_for_warning("stray time");
    }
}

#[test]
fn half_time_is_no_stray() {
    let first_half = sample_match(3);
    let interval = Event::new(400_000, EventKind::Save { keeper: "A1".into() }).into();
    let messages = [&first_half[..], &[interval], &shifted(&first_half[1..], 900_000)].concat();
    let mut live = Rig::live(config(), &messages);
    live.end_with(&[]);
    let piped = Rig::serving(
        config().with_speed(5000.0),
        vec![Source { kind: SourceKind::Pipe, ..replay(&messages) }],
    );
    for rig in [live, piped] {
        assert_every_transport_has(&rig, &messages);
        assert_eq!(rig.warnings(), [""; 0]);
    }
}

#[test]
fn after_a_run_of_frames_an_hour_ahead_play_goes_on_for_everyone() {
    let messages = sample_match(6);
    let (opening, rest) = split(&messages, 3000);
    let wrong_run = shifted(&testing::jogging_match(2000, 100)[1..], HOUR);
    let rig = ingesting();
    let first = push(&rig, &[opening, &wrong_run].concat());
    rig.wait_for(&wrong_run);
    drop(first);
    let _second = push(&rig, &messages);
    let expected = [opening, &wrong_run, rest].concat();
    let mut from_playlist = Client::recorder(&transports(rig.address)[2]);
    eventually("the playlist had it all", || {
        from_playlist.step();
        (from_playlist.messages.len() == expected.len()).then_some(())
    });
    assert_same_in_any_order(&from_playlist.messages, &expected);
    let mut resumed = rig.socket(&format!("/?since={}", HOUR + 2000));
    while !resumed.0.read().unwrap().to_string().contains("\"t\":5900") {}
}
