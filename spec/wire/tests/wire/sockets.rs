use touchline_model::{Message, Millis, to_json};
use touchline_wire::compact::{Encoder, SUBPROTOCOL, Version};
use touchline_wire::layout::{END_COMMENT, HELLO_SUBPROTOCOL};
use touchline_wire::{FeedOptions, Head, Input, Link};

use crate::sim::{Answer, Asked, Sim, file, respond, text};
use crate::{outline, sample_match};

pub const SOCKET: &str = "wss://live.test/v1/match/m?key=k";
const ARCHIVE: &str = "../../streams/m/archive.m3u8";

pub fn closed(code: u16) -> Input {
    Input::Closed { code, reason: String::new() }
}

/// A Touchline server, as a browser sees it, which plays a match from `lead` ms before the simulation begins.
#[derive(Clone, Copy)]
pub struct Server<'a> {
    pub messages: &'a [Message],
    pub lead: Millis,
    /// Release 0.1 does not, and has only version 1 of the compact encoding.
    pub says_hello: bool,
}

impl Server<'_> {
    pub fn answer(&self, asked: &Asked) -> Answer {
        let (edge, secs) = (self.lead + asked.at, self.messages.len() as Millis / 3);
        if asked.protocols.is_none() {
            return file(asked, self.messages, (edge / 1000).min(secs), edge >= secs * 1000);
        }
        let since =
            asked.url.query_pairs().find(|(name, _)| name == "since").map(|(_, t)| t.parse().unwrap());
        let state = if edge >= secs * 1000 { "ended".to_owned() } else { edge.to_string() };
        let hello = format!(r#"{{"type":"x_hello","edge":"{state}","archive":"{ARCHIVE}"}}"#);
        let version = if self.says_hello { Version::V2 } else { Version::V1 };
        let mut answer = vec![(0, Input::Open { protocol: version.subprotocol().to_owned() })];
        answer.extend(self.says_hello.then_some((0, Input::Text(hello))));
        let mut encoder = Encoder::new(version);
        answer.extend(self.messages.iter().filter_map(|message| match message {
            Message::State(state) if state.t <= since.unwrap_or(edge - 500) => None,
            Message::State(state) => {
                Some((state.t - self.lead, Input::Binary(encoder.encode(state).unwrap().bytes)))
            }
            _ => Some((message.t().unwrap_or(0) - self.lead, text(message))),
        }));
        answer.push((0, closed(1000)));
        answer
    }
}

/// The first connection stops at `at`, with `then` if anything.
pub fn stopping(mut answer: Answer, asked: &Asked, at: Millis, then: Option<Input>) -> Answer {
    if asked.at == 0 {
        answer.truncate(answer.iter().position(|(sent, _)| *sent >= at).unwrap());
        answer.extend(then.map(|then| (at, then)));
    }
    answer
}

#[test]
fn a_browser_that_joins_late_plays_the_edge_and_fills_in_the_rest() {
    let messages = sample_match(100);
    let server = Server { messages: &messages, lead: 60_700, says_hello: true };
    let sim = Sim::new(SOCKET, FeedOptions::browser(), |asked| server.answer(asked)).run_to_end();
    assert_eq!(outline(&sim.messages), outline(&messages));
    assert_eq!(sim.messages.iter().find(|message| message.type_name() == "state").unwrap().t(), Some(60_500));
    assert_eq!(sim.asked[0].protocols, Some(vec!["touchline.compact.v2", SUBPROTOCOL, HELLO_SUBPROTOCOL]));
    assert!(sim.asked.iter().all(|asked| asked.headers.is_empty()) && sim.pings == 0);
    assert!(sim.chunks_asked().len() < 66, "live play is not fetched again");
}

#[test]
fn a_browser_resumes_by_the_query_with_a_new_server_and_with_release_0_1() {
    let messages = sample_match(120);
    for (says_hello, is_silent) in [(true, false), (true, true), (false, false), (false, true)] {
        let server = Server { messages: &messages, lead: 0, says_hello };
        let answer =
            |asked: &Asked| stopping(server.answer(asked), asked, 10_000, (!is_silent).then(|| closed(1006)));
        let sim = Sim::new(SOCKET, FeedOptions::browser(), answer).run_to_end();
        assert_eq!(outline(&sim.messages), outline(&messages));
        let [first, second] = sim.sockets_asked()[..] else { panic!("{:?}", sim.asked) };
        assert_eq!(first.url.query(), Some("key=k"));
        assert_eq!(second.url.query(), Some("key=k&since=9500&seen=0&match=test&shed=true"));
        let noticed = if !is_silent {
            10_000
        } else if says_hello {
            24_500
        } else {
            69_500
        };
        assert!((noticed..noticed + 300).contains(&second.at), "{}", second.at);
    }
}

#[test]
fn a_heartbeat_keeps_a_browsers_socket_through_half_time() {
    let messages = sample_match(2);
    let server = Server { messages: &messages, lead: 0, says_hello: true };
    let answer = |asked: &Asked| {
        let mut answer = server.answer(asked);
        if asked.protocols.is_some() {
            let beats = (1..180).map(|n| (n * 5000, Input::Text(r#"{"type":"x_heartbeat"}"#.to_owned())));
            answer.splice(5..5, beats);
        }
        answer
    };
    let sim = Sim::new(SOCKET, FeedOptions::browser(), answer).run_to_end();
    assert_eq!(outline(&sim.messages), outline(&messages));
    assert_eq!(sim.links, [Link::Connecting, Link::Live { chunk_secs: None }]);
}

#[test]
fn another_server_is_tried_with_no_subprotocol_and_never_gets_a_query() {
    let (messages, mut connections) = (sample_match(4), 0);
    let server = |asked: &Asked| {
        if asked.protocols != Some(Vec::new()) {
            return vec![(0, closed(1006))];
        }
        connections += 1;
        let (count, code) = if connections == 1 { (7, 1006) } else { (messages.len(), 1000) };
        let opening =
            [Input::Open { protocol: String::new() }, Input::Text(r#"{"type":"x_hello"}"#.to_owned())];
        let inputs = opening.into_iter().chain(messages[..count].iter().map(text)).chain([closed(code)]);
        inputs.map(|input| (0, input)).collect()
    };
    let sim = Sim::new(SOCKET, FeedOptions::browser(), server).run_to_end();
    assert_eq!(sim.messages, messages);
    assert!(sim.asked.iter().all(|asked| asked.url.as_str() == SOCKET));
}

#[test]
fn a_finished_match_is_read_from_its_archive() {
    let messages = sample_match(30);
    let server = Server { messages: &messages, lead: 60_000, says_hello: true };
    let sim = Sim::new(SOCKET, FeedOptions::browser(), |asked| server.answer(asked)).run_to_end();
    assert_eq!(outline(&sim.messages), outline(&messages));
    assert_eq!(sim.links, [Link::Connecting, Link::Recorded]);

    let no_archive = |asked: &Asked| {
        if asked.protocols.is_some() { server.answer(asked) } else { respond(asked, 404, "") }
    };
    let sim = Sim::new(SOCKET, FeedOptions::browser(), no_archive).run_to_end();
    assert_eq!(
        (sim.messages.len(), sim.ending.as_deref()),
        (31, Some("")),
        "the socket still gives the events"
    );
}

#[test]
fn an_archive_on_another_server_is_not_fetched_by_a_browser() {
    let messages = sample_match(5);
    let server = Server { messages: &messages, lead: 3000, says_hello: true };
    let answer = |asked: &Asked| {
        let mut answer = server.answer(asked);
        answer[1].1 =
            Input::Text(r#"{"type":"x_hello","edge":"3000","archive":"//other.test/a.m3u8"}"#.to_owned());
        answer
    };
    let sim = Sim::new(SOCKET, FeedOptions::browser(), answer).run_to_end();
    assert!(sim.asked.len() == 1 && sim.warnings.contains("another server"));
}

#[test]
fn a_socket_that_is_not_read_is_closed_and_resumed_later() {
    let messages = sample_match(100);
    let server = Server { messages: &messages, lead: 0, says_hello: true };
    let answer = |asked: &Asked| {
        let mut answer = server.answer(asked);
        if asked.at == 0 {
            answer.splice(
                100..100,
                (0..20).map(|_| (0, Input::Text(format!("{}\n", " ".repeat(1023)).repeat(1024)))),
            );
        }
        answer
    };
    let mut sim = Sim::new(SOCKET, FeedOptions::browser(), answer);
    sim.is_reading = false;
    sim.run_until(60_000);
    assert!(sim.open.is_empty() && sim.sockets_asked().len() == 1);
    sim.is_reading = true;
    assert_eq!(outline(&sim.run_to_end().messages), outline(&messages));
}

#[test]
fn a_silent_native_socket_is_pinged_twice_and_resumed_by_a_header() {
    let messages = sample_match(30);
    let server = Server { messages: &messages, lead: 0, says_hello: false };
    let mut sim =
        Sim::new(SOCKET, FeedOptions::viewer(), |asked| stopping(server.answer(asked), asked, 5000, None));
    sim.run_until(20_000);
    assert_eq!((sim.pings, sim.asked[1].url.as_str()), (2, SOCKET));
    assert!(
        sim.asked[1].headers.contains(&("touchline-resume", "since=4500&seen=0&match=test&shed=true".into()))
    );
}

#[test]
fn an_event_stream_in_a_browser_resumes_by_the_query() {
    let messages = sample_match(4);
    let server = |asked: &Asked| {
        let head =
            Head::new(asked.url.clone(), 200, String::new(), vec![("Touchline-Edge".into(), "0".into())]);
        let (sent, end) = if asked.at == 0 { (&messages[..7], "") } else { (&messages[..], END_COMMENT) };
        let body: String = sent.iter().map(|message| format!("data: {}\n\n", to_json(message))).collect();
        vec![(0, Input::Head(head)), (0, Input::Body(format!("{body}{end}\n").into())), (0, Input::End)]
    };
    let sim = Sim::new("https://live.test/stream", FeedOptions::browser(), server).run_to_end();
    assert_eq!(sim.messages, messages);
    assert_eq!(sim.asked[1].url.query(), Some("since=1500&seen=0&match=test&shed=true"));
    assert!(sim.asked.iter().all(|asked| asked.headers.iter().all(|(name, _)| *name == "accept")));
}

#[test]
fn a_chunk_of_history_that_is_late_is_asked_for_again() {
    let messages = sample_match(100);
    let server = Server { messages: &messages, lead: 60_000, says_hello: true };
    let answer = |asked: &Asked| match (asked.name(), asked.at) {
        ("chunk-000030.ndjson.gz", ..20_000) => respond(asked, 404, ""),
        _ => server.answer(asked),
    };
    let sim = Sim::new(SOCKET, FeedOptions::browser(), answer).run_to_end();
    assert_eq!((outline(&sim.messages), &*sim.warnings), (outline(&messages), ""));
}
