use std::time::{Duration, Instant};

use tokio_tungstenite::tungstenite::Message as Frame;
use touchline_client::{FeedOptions, compact};
use touchline_model::{Message, Timeline, testing};

use crate::rig::{Rig, config, replay, transports};
use crate::{Client, assert_same_in_any_order, eventually, outline, parse, sample_match, split};

fn events(messages: &[Message]) -> Vec<Message> {
    messages.iter().filter(|message| matches!(message, Message::Event(_))).cloned().collect()
}

#[test]
fn every_transport_gives_a_late_recorder_the_whole_match_and_a_late_viewer_its_history() {
    let messages = sample_match(50);
    let (opening, rest) = split(&messages, 45_000);
    let mut rig = Rig::live(config(), opening);
    let mut recorders = transports(rig.address).map(|url| Client::recorder(&url));
    let mut viewers = transports(rig.address).map(|url| Client::open(&url, FeedOptions::viewer()));
    recorders.iter_mut().chain(&mut viewers).for_each(|client| _ = client.read_to_frame(40_000));
    rig.end_with(rest);
    for (recorder, viewer) in recorders.into_iter().zip(viewers) {
        assert!(recorder.read_to_end() == messages);
        assert_same_in_any_order(&viewer.read_to_end(), &messages);
    }
}

#[test]
fn a_late_joiner_has_the_score_cards_and_line_up_before_his_first_frame() {
    let messages = sample_match(50);
    let rig = Rig::live(config(), &messages);
    for url in transports(rig.address) {
        let mut client = Client::open(&url, FeedOptions::viewer().with_history(false));
        let got = client.read_to_frame(0);
        let first_frame = got.iter().position(|message| matches!(message, Message::State(_))).unwrap();
        assert!(got[first_frame].t() > Some(44_000), "{url}");
        assert_eq!(got[1..4], events(&messages)[..3], "{url}");
        assert_eq!(Timeline::from_messages(got[..=first_frame].to_vec()).unwrap().score_at(5e4), [1, 0]);
    }
}

#[test]
fn a_plain_socket_resumes_exactly_where_it_says_and_is_closed_at_the_end() {
    let messages = sample_match(40);
    let mut rig = Rig::live(config(), &messages);
    // It was cut between the frame at 3.5 s and the event of the same instant.
    let mut sockets = [rig.socket("/?since=3500&seen=6"), rig.socket("/v1/match/test?since=3400")];
    rig.end_with(&[]);
    let rest = split(&messages, 3500).1;
    for (socket, expected) in sockets.iter_mut().zip([&rest[1..], rest]) {
        let (lines, code) = socket.read_to_close();
        assert_eq!((outline(&parse(lines.as_bytes())[1..]), code), (outline(expected), 1000));
    }
}

#[test]
fn an_event_stream_resumes_from_any_event_id_and_then_tells_a_browser_to_stop() {
    let mut rig = Rig::live(config(), &sample_match(2));
    rig.end_with(&[]);
    let field = |text: &str, name: &str| -> Vec<String> {
        text.lines().filter_map(|line| Some(line.strip_prefix(name)?.to_owned())).collect()
    };
    let whole = rig.get("/stream?since=-1").text();
    let (data, ids) = (field(&whole, "data: "), field(&whole, "id: "));
    assert_eq!(parse(data.join("\n").as_bytes()), sample_match(2));
    for (index, id) in ids.iter().enumerate() {
        let reply = rig.request(|client| client.get(rig.url("/stream")).header("last-event-id", id)).unwrap();
        if index + 1 == ids.len() {
            assert_eq!(reply.status, 204);
        } else {
            assert_eq!(field(&reply.text(), "data: ")[1..], data[index + 1..]);
        }
    }
}

#[test]
fn compact_frames_go_only_to_those_who_ask_and_start_at_a_keyframe() {
    let rig = Rig::live(config(), &sample_match(3));
    let offer = format!("other, {}", compact::SUBPROTOCOL);
    let mut socket = rig.try_socket("/", &[("sec-websocket-protocol", &offer)]).unwrap();
    let mut decoder = compact::Decoder::default();
    let frames = std::iter::repeat_with(|| socket.0.read().unwrap()).filter(Frame::is_binary).take(10);
    let times: Vec<_> = frames.map(|frame| decoder.decode(&frame.into_data()).unwrap().t).collect();
    assert_eq!(times, (2000..3000).step_by(100).collect::<Vec<_>>());
}

#[test]
fn viewers_of_each_compact_version_watch_side_by_side() {
    use compact::Version::{V1, V2};
    let messages = sample_match(6);
    let (opening, rest) = split(&messages, 3000);
    let mut rig = Rig::live(config(), opening);
    let [v1, v2] = [V1, V2].map(compact::Version::subprotocol);
    let offers = [(v1.to_owned(), V1), (format!("touchline.compact.v3, {v2}, {v1}"), V2)];
    let sockets = offers.map(|(offer, version)| {
        (rig.try_socket("/?shed=false", &[("sec-websocket-protocol", &offer)]).unwrap(), version)
    });
    rig.end_with(rest);
    for (mut socket, version) in sockets {
        assert_eq!(socket.1["sec-websocket-protocol"], version.subprotocol());
        let mut encoder = compact::Encoder::new(version);
        let expected = messages.iter().filter_map(|message| match message {
            Message::State(state) if state.t >= 2000 => Some(encoder.encode(state).unwrap().bytes),
            _ => None,
        });
        let got = std::iter::from_fn(|| socket.0.read().ok()).filter(Frame::is_binary);
        assert_eq!(
            got.map(|frame| frame.into_data().to_vec()).collect::<Vec<_>>(),
            expected.collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_slow_viewer_sheds_frames_but_no_events_and_holds_back_nobody() {
    let messages = sample_match(200);
    let (opening, rest) = split(&messages, 1);
    let mut rig = Rig::live(config(), opening);
    let mut slow = rig.socket("/");
    let mut quick = Client::recorder(&transports(rig.address)[0]);
    quick.read_to_frame(0);
    rig.end_with(rest);
    assert!(quick.read_to_end() == messages);
    std::thread::sleep(Duration::from_millis(2100));
    let got = parse(slow.read_to_close().0.as_bytes());
    assert_eq!(events(&got), events(&messages));
    assert!(got.len() < messages.len() && got.last() == messages.last());
    assert_eq!(rig.metric("touchline_frames_shed_total"), (messages.len() - got.len()) as f64);
}

#[test]
fn viewers_in_several_shards_get_every_message_once() {
    let messages = sample_match(2);
    let (opening, rest) = split(&messages, 1);
    let mut rig = Rig::live(config(), opening);
    // The server has raised the limit on open files for this whole process.
    let mut sockets: Vec<_> = (0..1100).map(|_| rig.socket("/?shed=false")).collect();
    rest.chunks(6).for_each(|batch| rig.send(batch));
    rig.end_with(&[]);
    let expected = (String::from_utf8(testing::ndjson(&messages)).unwrap(), 1000);
    assert!(sockets.iter_mut().all(|socket| socket.read_to_close() == expected));
}

#[test]
fn a_full_server_says_so_and_takes_the_next_viewer_once_one_leaves() {
    for limited in [config().with_max_viewers(1), config().with_max_per_address(Some(1))] {
        let rig = Rig::live(limited, &sample_match(1));
        let first = rig.socket("/");
        let (said, code) = rig.socket("/").read_to_close();
        assert!(said.contains("x_error") && said.contains("limit of 1") && code == 1013, "{said}");
        assert_eq!(rig.get("/stream").status, 503);
        drop(first);
        let is_admitted = || rig.socket("/").0.read().unwrap().to_text().unwrap().contains("match.init");
        eventually("there was room", || is_admitted().then_some(()));
    }
}

#[test]
fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    for (proxy, is_trusted) in [("127.0.0.0/8", true), ("192.0.2.1", false)] {
        let limited =
            config().with_max_per_address(Some(1)).with_trusted_proxies(vec![proxy.parse().unwrap()]);
        let rig = Rig::live(limited, &sample_match(1));
        let mut sockets = ["192.0.2.7", "192.0.2.8", "192.0.2.9, 192.0.2.7"]
            .map(|address| rig.try_socket("/", &[("x-forwarded-for", address)]).unwrap());
        let admitted =
            sockets.each_mut().map(|socket| socket.0.read().unwrap().to_string().contains("match.init"));
        assert_eq!(admitted, [true, is_trusted, false]);
    }
}

#[test]
fn a_viewer_who_answers_no_heartbeat_is_dropped_and_pings_are_answered() {
    let rig = Rig::live(config().with_heartbeat(Duration::from_millis(400)), &sample_match(1));
    let mut socket = rig.socket("/");
    socket.0.send(Frame::Ping("there?".into())).unwrap();
    while socket.0.read().unwrap() != Frame::Pong("there?".into()) {}
    eventually("he was dropped", || (rig.metric("touchline_viewers_timed_out_total") == 1.0).then_some(()));
}

#[test]
fn a_shutdown_closes_sockets_as_going_away() {
    let mut rig = Rig::live(config(), &sample_match(1));
    let mut socket = rig.socket("/");
    let reader = std::thread::spawn(move || socket.read_to_close().1);
    rig.stop();
    assert_eq!(reader.join().unwrap(), 1001);
}

#[test]
fn a_replay_is_put_in_order_and_never_runs_ahead_of_its_speed() {
    let messages = sample_match(10);
    let mut file = messages.clone();
    file.sort_by_key(|message| matches!(message, Message::Event(_)));
    let began = Instant::now();
    let rig = Rig::serving(config().with_speed(10.0), vec![replay(&file)]);
    assert!(Client::recorder(&transports(rig.address)[0]).read_to_end() == messages);
    assert!(began.elapsed() >= Duration::from_millis(990));
    let second_second = split(split(&messages, 2000).0, 1000).1;
    let chunk = rig.get("/streams/test/chunk-000002.ndjson.gz").body;
    let chunk = std::io::read_to_string(touchline_model::unpack(&chunk[..]).unwrap()).unwrap();
    assert_eq!(chunk.as_bytes(), testing::ndjson(second_second));
}

#[test]
fn a_looped_replay_is_a_new_match_each_time_on_the_same_socket() {
    let rig = Rig::serving(config().with_speed(20.0).with_repeat(true), vec![replay(&sample_match(1))]);
    let mut socket = rig.socket("/");
    let texts = std::iter::repeat_with(|| socket.0.read().unwrap().to_string());
    let inits: std::collections::HashSet<_> =
        texts.filter(|text| text.contains("match.init")).take(7).collect();
    assert_eq!(inits.len(), 7);
    assert!(rig.get("/v1/matches").json().as_array().unwrap().len() <= 4, "old runs are let go");
}

#[test]
fn a_relay_passes_on_the_whole_match() {
    let messages = sample_match(8);
    let (opening, rest) = split(&messages, 5000);
    let mut origin = Rig::live(config(), opening);
    let relay = Rig::relaying(config(), &transports(origin.address)[0]);
    origin.end_with(rest);
    assert!(Client::recorder(&transports(relay.address)[2]).read_to_end() == messages);
}
