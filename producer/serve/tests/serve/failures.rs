//! A fault on the server never passes for the end of a match.

use std::fs;

use touchline_client::Feed;
use touchline_model::{Event, EventKind, Message};
use touchline_serve::{Source, SourceKind};

use crate::publishing::{published, publishing};
use crate::rig::{Rig, config, replay, transports};
use crate::{Client, eventually, sample_match, split};

fn failing_after(messages: &[Message]) -> Source {
    let results: Vec<_> =
        messages.iter().cloned().map(Ok).chain([Err("/private/path is broken".into())]).collect();
    Source { kind: SourceKind::Pipe, feed: Feed::from_messages(results.into_iter()), ..replay(&[]) }
}

fn wait_for_health(rig: &Rig, status: u16) -> serde_json::Value {
    eventually("its health changed", || Some(rig.get("/healthz")).filter(|reply| reply.status == status))
        .json()
}

#[test]
fn a_match_goes_on_while_the_temporary_folder_takes_nothing() {
    let (messages, root) = (sample_match(8), tempfile::tempdir().unwrap());
    let (folder, (opening, rest)) = (root.path().join("temp"), split(&messages, 4500));
    let mut rig = Rig::live(config().with_temp_folder(Some(folder.clone())), opening);
    assert!(wait_for_health(&rig, 503)["problems"][0].as_str().unwrap().contains("temporary folder"));
    rig.wait_for_warning("set TMPDIR");
    let mut clients = transports(rig.address).map(|url| Client::recorder(&url));
    clients.iter_mut().for_each(|client| _ = client.read_to_frame(3900));
    fs::create_dir(&folder).unwrap();
    assert_eq!(wait_for_health(&rig, 200)["status"], "ok");
    rig.end_with(rest);
    assert!(clients.into_iter().all(|client| client.read_to_end() == messages));
    assert!(Client::recorder(&transports(rig.address)[2]).read_to_end() == messages);
}

#[test]
fn a_failed_source_does_not_end_its_match_and_a_restart_goes_on_with_it() {
    let (messages, folder) = (sample_match(6), tempfile::tempdir().unwrap());
    let config = publishing(folder.path()).with_speed(10.0);
    let mut rig = Rig::serving(config.clone(), vec![failing_after(split(&messages, 3000).0)]);
    let (said, code) = rig.socket("/?since=-1").read_to_close();
    assert!(
        code == 1011 && said.contains("\"t\":2900") && said.contains("x_error") && !said.contains("private")
    );
    let events = rig.get("/stream").text();
    assert!(events.contains("x_error") && !events.contains("end of match"));
    assert!(!rig.get("/streams/test/live.m3u8").text().contains("ENDLIST"));
    assert_eq!(wait_for_health(&rig, 503)["problems"][0], "match test was cut short");
    assert_eq!(rig.metric("touchline_matches{state=\"failed\"}"), 1.0);
    rig.stop();

    let mut again = Rig::live(config, &messages);
    again.end_with(&[]);
    again.stop();
    assert!(published(folder.path(), "test") == messages);
}

#[test]
fn a_source_that_fails_after_full_time_has_ended() {
    let messages = [sample_match(1), vec![Event::new(1000, EventKind::MatchEnd).into()]].concat();
    let rig = Rig::serving(config().with_speed(100.0), vec![failing_after(&messages)]);
    assert_eq!((rig.socket("/").read_to_close().1, rig.get("/healthz").status), (1000, 200));
}
