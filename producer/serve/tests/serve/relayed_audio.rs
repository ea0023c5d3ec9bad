//! Spoken commentary survives a relay, and what the relay publishes.

use std::fs;
use std::path::Path;

use touchline_client::{Assets, Location};
use touchline_model::{Event, EventKind, Message, testing};

use crate::publishing::publishing;
use crate::rig::{Rig, config, transports};
use crate::{Client, eventually, sample_match};

const SOUND: &[u8] = b"RIFF and then the sound of a voice";

/// A replay with a line for each URI, and its path.
fn recording(folder: &Path, uris: &[&str]) -> String {
    let mut messages = sample_match(2);
    for (t, uri) in (1950..).zip(uris) {
        let (text, audio_uri) = (format!("Line {t}"), Some(uri.to_string()));
        messages.push(
            Event::new(t, EventKind::Commentary { text, speaker: None, voice_id: None, audio_uri }).into(),
        );
    }
    fs::create_dir_all(folder.join("lines")).unwrap();
    fs::write(folder.join("lines/1.wav"), SOUND).unwrap();
    fs::write(folder.join("match.ndjson"), testing::ndjson(&messages)).unwrap();
    folder.join("match.ndjson").display().to_string()
}

/// Each line's URI and audio, as a viewer of `source` gets them.
fn lines_heard(source: &str) -> Vec<(String, Option<Vec<u8>>)> {
    let assets = Assets::new(&Location::parse(source).unwrap(), false);
    let heard = |message| match message {
        Message::Event(Event { kind: EventKind::Commentary { audio_uri, .. }, .. }) => {
            audio_uri.map(|uri| (uri.clone(), assets.fetch(&uri, 1 << 20).ok()))
        }
        _ => None,
    };
    Client::recorder(source).read_to_end().into_iter().filter_map(heard).collect()
}

#[test]
fn a_relay_of_any_transport_serves_and_publishes_its_upstreams_audio() {
    let folder = tempfile::tempdir().unwrap();
    let mut origin = Rig::relaying(config().with_speed(1e6), &recording(folder.path(), &["lines/1.wav"]));
    origin.wait_until_ended(0);
    let stores = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let mut sources = Vec::new();
    let mut relays = Vec::new();
    for (upstream, store) in transports(origin.address).iter().zip(&stores) {
        let relay = Rig::relaying(publishing(store.path()).with_speed(1e6), upstream);
        let published = store.path().join("streams/test");
        let playlist = || fs::read_to_string(published.join("live.m3u8")).ok();
        eventually("it was published", || playlist().filter(|text| text.contains("ENDLIST")));
        sources.extend(transports(relay.address).into_iter().chain([published.display().to_string()]));
        relays.push(relay);
    }
    origin.stop();
    for source in sources {
        assert_eq!(lines_heard(&source)[0].1.as_deref(), Some(SOUND), "{source}");
    }
}

#[test]
fn only_audio_from_the_sources_own_folder_is_served() {
    let root = tempfile::tempdir().unwrap();
    let other_server = Rig::serving(config(), Vec::new());
    let elsewhere = other_server.url("/audio/1.wav");
    let uris = ["match.ndjson", "../outside.wav", "lines/missing.wav", &elsewhere];
    fs::write(root.path().join("outside.wav"), SOUND).unwrap();
    let rig = Rig::relaying(config().with_speed(1e6), &recording(&root.path().join("own"), &uris));
    let heard = lines_heard(&transports(rig.address)[0]);
    assert!(heard.len() == 4 && heard.iter().all(|(_, audio)| audio.is_none()), "{heard:?}");
    assert_eq!(heard[1..].iter().map(|(uri, _)| uri).collect::<Vec<_>>(), uris[1..], "these pass unchanged");
    rig.wait_for_warning("is not WAV");
}

#[test]
fn a_restarted_server_still_has_the_audio_that_it_published() {
    let (folder, store) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let config = publishing(store.path()).with_speed(1e6);
    let mut first = Rig::relaying(config.clone(), &recording(folder.path(), &["lines/1.wav"]));
    first.wait_until_ended(0);
    first.stop();
    // As if it had been stopped just before the end.
    let playlist = store.path().join("streams/test/live.m3u8");
    fs::write(&playlist, fs::read_to_string(&playlist).unwrap().replace("#EXT-X-ENDLIST\n", "")).unwrap();
    let mut second = Rig::live(config, &sample_match(2));
    second.end_with(&[]);
    assert_eq!(lines_heard(&transports(second.address)[0])[0].1.as_deref(), Some(SOUND));
}
