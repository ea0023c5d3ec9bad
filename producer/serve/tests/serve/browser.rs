//! What a browser needs, since it cannot set a socket's headers, read them, or see its pings.

use std::io::Read;
use std::time::{Duration, Instant};

use serde_json::json;
use tokio_tungstenite::tungstenite::Message as Frame;
use touchline_client::FeedOptions;
use touchline_model::{Event, EventKind, Message, Millis, Timeline, testing};

use crate::rig::{Rig, Socket, config, replay, transports};
use crate::{Client, outline, parse, sample_match, shifted, split};

fn next_text(socket: &mut Socket) -> serde_json::Value {
    let mut frames = std::iter::repeat_with(|| socket.0.read().unwrap());
    serde_json::from_slice(&frames.find(Frame::is_text).unwrap().into_data()).unwrap()
}

fn unpacked(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    touchline_model::unpack(bytes).unwrap().read_to_end(&mut text).unwrap();
    text
}

#[test]
fn the_headers_come_as_a_first_message_only_to_those_who_ask() {
    let mut rig = Rig::live(config(), &sample_match(2));
    let compact = touchline_wire::compact::SUBPROTOCOL;
    for (offer, chosen) in [
        ("touchline.hello".to_owned(), "touchline.hello"),
        (format!("touchline.hello, {compact}"), compact),
        ("touchline.hello, touchline.json".to_owned(), "touchline.json"),
    ] {
        let mut socket = rig.try_socket("/v1/match/test", &[("sec-websocket-protocol", &offer)]).unwrap();
        assert_eq!(socket.1["sec-websocket-protocol"], chosen);
        let archive = socket.1["touchline-archive"].to_str().unwrap().to_owned();
        assert_eq!(next_text(&mut socket), json!({ "type": "x_hello", "edge": "1900", "archive": archive }));
        assert_eq!(next_text(&mut socket)["type"], "match.init");
    }
    for path in ["/", "/?hello=0", "/?othello=1"] {
        assert_eq!(next_text(&mut rig.socket(path))["type"], "match.init", "{path}");
    }
    rig.end_with(&[]);
    let expected = json!({ "type": "x_hello", "edge": "ended", "archive": "streams/test/archive.m3u8" });
    assert_eq!(next_text(&mut rig.socket("/?shed=true&hello=1")), expected);
}

#[test]
fn a_wrong_id_is_explained_on_the_socket() {
    let rig = Rig::live(config(), &sample_match(1));
    let (said, code) = rig.socket("/v1/match/none?hello=1").read_to_close();
    assert!(said.contains("no such match") && code == 1013, "{said}");
    assert_eq!(rig.try_socket("/v1/match/none", &[]).err(), Some(404));
}

#[test]
fn a_heartbeat_follows_five_seconds_with_no_message_whatever_the_pings() {
    let messages = sample_match(2);
    let (opening, rest) = split(&messages, 1900);
    let mut rig = Rig::live(config().with_heartbeat(Duration::from_secs(3)), opening);
    let [mut asking, mut plain] = ["/?hello=1", "/"].map(|path| rig.socket(path));
    std::thread::sleep(Duration::from_secs(1));
    let last_message = Instant::now();
    rig.send(rest);
    while next_text(&mut asking)["t"] != 1900 {}
    assert_eq!(next_text(&mut asking), json!({ "type": "x_heartbeat" }));
    assert!(last_message.elapsed() >= Duration::from_millis(4990));
    rig.end_with(&[]);
    assert!(!plain.read_to_close().0.contains("x_heartbeat"));
}

#[test]
fn the_query_resumes_as_the_header_does() {
    let mut rig = Rig::live(config(), &sample_match(5));
    rig.end_with(&[]);
    for (terms, first_frame) in
        [("since=3000&seen=0&match=test&shed=true", 3100), ("since=3000&match=gone&shed=false", 0)]
    {
        let by_header = rig.try_socket("/", &[("touchline-resume", terms)]).unwrap().read_to_close();
        assert_eq!(rig.socket(&format!("/?{terms}")).read_to_close(), by_header);
        let got = parse(by_header.0.as_bytes());
        assert_eq!(got.iter().find(|message| message.type_name() == "state").unwrap().t(), Some(first_frame));
    }
}

#[test]
fn the_archive_and_the_summary_are_gzipped_for_those_who_accept_it() {
    let messages = sample_match(4);
    let (opening, rest) = split(&messages, 2500);
    let mut rig = Rig::live(config(), opening);
    let get = |rig: &Rig, name: &str, accepted: &str| {
        rig.request(|client| {
            client.get(rig.url(&format!("/streams/test/{name}"))).header("accept-encoding", accepted)
        })
        .unwrap()
    };
    assert!(!unpacked(&get(&rig, "archive.m3u8", "gzip").body).ends_with(b"ENDLIST\n"));
    rig.end_with(rest);
    for name in ["archive.m3u8", "summary.ndjson"] {
        let plain = rig.get(&format!("/streams/test/{name}")).body;
        for (accepted, is_gzipped) in
            [("br, GZip;q=0.5", true), ("*", true), ("br", false), ("*, gzip; q=0", false)]
        {
            let reply = get(&rig, name, accepted);
            assert_eq!(reply.headers.contains_key("content-encoding"), is_gzipped, "{accepted}");
            assert_eq!(reply.body.starts_with(b"\x1f\x8b"), is_gzipped, "{accepted}");
            assert!(reply.headers["vary"] == "Accept-Encoding" && unpacked(&reply.body) == plain);
        }
    }
}

#[test]
fn the_summary_gives_each_period_whether_events_or_only_frames_announce_it() {
    let first_half = testing::jogging_match(2000, 100);
    let mut second_half = shifted(&first_half[1..], 900_000);
    for message in &mut second_half {
        let Message::State(state) = message else { unreachable!() };
        state.period = Some(2);
    }
    let by_frames = [first_half, second_half].concat();
    let mut by_events = by_frames.clone();
    for (period, start) in [(1, 0), (2, 900_000)] {
        let bounds =
            [(start, EventKind::PeriodStart { period }), (start + 2010, EventKind::PeriodEnd { period })];
        by_events.extend(bounds.map(|(t, kind)| Event::new(t, kind).into()));
    }
    for messages in [by_frames, by_events] {
        let rig = Rig::serving(config().with_speed(1e6), vec![replay(&messages)]);
        rig.wait_until_ended(0);
        let [init, summary] =
            ["init.json", "summary.ndjson"].map(|name| rig.get(&format!("/streams/test/{name}")).text());
        assert_eq!(summary.lines().count(), 4, "{summary}");
        let from_summary = Timeline::read(format!("{init}\n{summary}").as_bytes()).unwrap();
        assert_eq!(from_summary.periods(), Timeline::from_messages(messages).unwrap().periods());
    }
}

fn events(messages: &[Message]) -> Vec<(Option<Millis>, String)> {
    let mut events = outline(messages);
    events.retain(|(_, name)| name.starts_with("event."));
    events.sort();
    events.dedup();
    events
}

#[test]
fn a_server_restarted_with_nothing_published_loses_no_viewer_an_event() {
    let messages = sample_match(12);
    // It comes back behind the viewers, level with them, and ahead of them.
    for back_at in [1000, 7500, 10_000] {
        let mut first = Rig::live(config(), split(&messages, 7500).0);
        let open =
            |options: FeedOptions| transports(first.address).map(|url| Client::open(&url, options.clone()));
        let mut clients: Vec<_> =
            [FeedOptions::default(), FeedOptions::viewer()].into_iter().flat_map(open).collect();
        clients.iter_mut().for_each(|client| _ = client.read_to_frame(6000));
        first.stop();
        let (again, rest) = split(&messages, back_at);
        let mut second = Rig::live(config().with_listen(first.address), again);
        second.end_with(rest);
        for (index, client) in clients.into_iter().enumerate() {
            assert_eq!(events(&client.read_to_end()), events(&messages), "client {index}, back at {back_at}");
        }
    }
}

#[test]
fn a_count_of_events_from_an_earlier_run_skips_none_of_this_one() {
    let messages = sample_match(8);
    let after_restart = [&messages[..1], split(&messages, 5000).1].concat();
    let mut rig = Rig::live(config(), &after_restart);
    let mut socket = rig.socket("/?since=4900&seen=8&match=test");
    rig.end_with(&[]);
    assert_eq!(outline(&parse(socket.read_to_close().0.as_bytes())), outline(&after_restart));
}
