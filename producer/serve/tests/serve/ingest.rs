use tokio_tungstenite::tungstenite::Message as Frame;
use touchline_model::{Event, EventKind, MatchInit, Message, to_json};

use crate::publishing::publishing;
use crate::rig::{Rig, Socket, config, transports};
use crate::{Client, eventually, sample_match, split};

pub fn ingesting() -> Rig {
    Rig::serving(config().with_ingest_token(Some("right".to_owned())), Vec::new())
}

pub fn push(rig: &Rig, messages: &[Message]) -> Socket {
    let mut socket = rig.try_socket("/v1/ingest", &[("authorization", "Bearer right")]).unwrap();
    messages.iter().for_each(|message| socket.0.send(Frame::text(to_json(message))).unwrap());
    socket
}

#[test]
fn ingest_is_off_without_a_token_and_shut_without_the_right_one() {
    let status = |rig: &Rig, value| rig.try_socket("/v1/ingest", &[("authorization", value)]).err();
    for ingest_token in [None, Some(String::new())] {
        assert_eq!(
            status(&Rig::serving(config().with_ingest_token(ingest_token), Vec::new()), "Bearer "),
            Some(403)
        );
    }
    let rig = ingesting();
    for wrong in ["", "right", "Bearer righ", "Bearer wrong", "Bearer right2"] {
        assert_eq!(status(&rig, wrong), Some(401), "{wrong}");
    }
}

#[test]
fn a_producer_that_drops_and_resends_makes_one_match_with_nothing_doubled() {
    let mut messages = sample_match(6);
    messages.push(Event::new(6000, EventKind::MatchEnd).into());
    let rig = ingesting();
    let first = push(&rig, split(&messages, 4000).0);
    let mut client = Client::recorder(&transports(rig.address)[0]);
    client.read_to_frame(3900);
    drop(first);
    let mut second = push(&rig, &[&messages[..1], split(&messages, 2000).1].concat());
    second.0.close(None).unwrap();
    assert!(client.read_to_end() == messages);
    let chunk_lines = rig.get("/stream?since=-1").text().matches("data: ").count();
    assert_eq!(chunk_lines, messages.len(), "the server itself dropped the repeats");
}

#[test]
fn a_standby_producer_doubles_nothing_and_carries_on_when_the_main_one_leaves() {
    let messages = sample_match(4);
    let rig = ingesting();
    let mut main = push(&rig, split(&messages, 2000).0);
    let mut client = Client::recorder(&transports(rig.address)[0]);
    client.read_to_frame(1900);
    let (opening, rest) = split(&messages, 3000);
    let mut standby = push(&rig, opening);
    client.read_to_frame(2900);
    main.0.send(Frame::text(to_json(opening.last().unwrap()))).unwrap();
    main.0.close(None).unwrap();
    while main.0.read().is_ok() {}
    rest.iter().for_each(|message| standby.0.send(Frame::text(to_json(message))).unwrap());
    assert!(client.read_to_frame(3900) == messages);
    assert_eq!(rig.get("/v1/matches").json()[0]["frames"], 40);
}

#[test]
fn a_producer_is_told_why_its_stream_is_refused() {
    let rig = ingesting();
    let (said, code) = push(&rig, &sample_match(1)[1..2]).read_to_close();
    assert!(said.contains("no match.init") && code == 1008, "{said}");
}

fn with_init(messages: &[Message], change: impl Fn(&mut MatchInit)) -> Vec<Message> {
    let mut messages = messages.to_vec();
    let Message::Init(init) = &mut messages[0] else { unreachable!() };
    change(init);
    messages
}

fn greens_and_whites(init: &mut MatchInit) {
    (init.teams[0].name, init.teams[1].name) = ("Greens".to_owned(), "Whites".to_owned());
}

/// Waits until the server has matches with these ids and numbers of frames, each with its one goal.
fn wait_for_matches(rig: &Rig, expected: &[(&str, u64)]) {
    eventually(&format!("it had {expected:?}"), || {
        let cards = rig.get("/v1/matches").json();
        let cards = cards.as_array()?.iter().filter(|card| card["score"] == serde_json::json!([1, 0]));
        let found = cards.map(|card| (card["match_id"].as_str().unwrap(), card["frames"].as_u64().unwrap()));
        found.eq(expected.iter().copied()).then_some(())
    });
}

#[test]
fn matches_that_share_an_id_but_not_their_teams_or_start_stay_apart() {
    let rig = ingesting();
    let _first = push(&rig, &sample_match(1));
    wait_for_matches(&rig, &[("test", 10)]);
    let mut second = push(&rig, &with_init(&sample_match(2), greens_and_whites));
    wait_for_matches(&rig, &[("test", 10), ("test-2", 20)]);
    let rematch = with_init(&sample_match(3), |init| init.start_time = "1970-01-01T00:30:00Z".to_owned());
    rematch.iter().for_each(|message| second.0.send(Frame::text(to_json(message))).unwrap());
    let first_again = with_init(&sample_match(4), |init| {
        init.start_time = "1970-01-01T01:00:00+01:00".to_owned();
        init.teams[0].players.pop();
    });
    let _back = push(&rig, &first_again);
    wait_for_matches(&rig, &[("test", 40), ("test-2", 20), ("test-3", 30)]);
    rig.wait_for_warning("is kept apart");
}

#[test]
fn after_a_restart_each_of_two_matches_with_one_id_goes_on_whichever_comes_first() {
    let folder = tempfile::tempdir().unwrap();
    let start =
        || Rig::serving(publishing(folder.path()).with_ingest_token(Some("right".to_owned())), Vec::new());
    let (reds, greens) = (sample_match(2), with_init(&sample_match(3), greens_and_whites));
    let mut rig = start();
    let first = push(&rig, &reds);
    wait_for_matches(&rig, &[("test", 20)]);
    let second = push(&rig, &greens);
    wait_for_matches(&rig, &[("test", 20), ("test-2", 30)]);
    drop((first, second));
    rig.stop();
    let rig = start();
    let _greens = push(&rig, &greens[..1]);
    wait_for_matches(&rig, &[("test-2", 30)]);
    let _reds = push(&rig, &reds[..1]);
    wait_for_matches(&rig, &[("test-2", 30), ("test", 20)]);
}

#[test]
fn a_live_stream_that_goes_on_to_other_teams_under_the_same_id_begins_another_match() {
    let corrected = with_init(&sample_match(1)[..1], |init| init.teams[0].name.push_str(" United"));
    let rig = Rig::live(config(), &sample_match(1));
    rig.send(&[corrected, with_init(&sample_match(1), greens_and_whites)].concat());
    wait_for_matches(&rig, &[("test", 10), ("test-2", 10)]);
}
