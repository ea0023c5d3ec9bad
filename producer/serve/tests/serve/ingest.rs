use tokio_tungstenite::tungstenite::Message as Frame;
use touchline_model::{Event, EventKind, Message, to_json};

use crate::rig::{Rig, Socket, config, transports};
use crate::{Client, sample_match, split};

fn ingesting() -> Rig {
    Rig::serving(config().with_ingest_token(Some("right".to_owned())), Vec::new())
}

fn push(rig: &Rig, messages: &[Message]) -> Socket {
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
