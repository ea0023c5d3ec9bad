//! The server on loopback, with Touchline's client and with others'. Each test feeds its match in by hand, so
//! none depends on how fast the machine is.

mod browser;
mod delivery;
mod failures;
mod faults;
mod ingest;
mod pages;
mod publishing;
mod real_parts;
mod relayed_audio;
mod rig;
mod routes;
mod s3_quirks;
mod strays;

use std::time::{Duration, Instant};

use touchline_client::{Feed, FeedOptions, Location, Update};
use touchline_model::{Event, EventKind, Message, Millis, Reader, Severity, testing};

const PATIENCE: Duration = Duration::from_secs(60);

/// Frames at 10 Hz and a save each second, with a goal, a card and a substitution in the first.
fn sample_match(secs: Millis) -> Vec<Message> {
    let mut messages = testing::jogging_match(secs * 1000 - 1, 100);
    let saves = (0..secs).map(|n| (n * 1000 + 500, EventKind::Save { keeper: "H1".into() }));
    let milestones = [
        (100, EventKind::Goal { player: "H9".into(), team: "H".into(), assist: None, own_goal: false }),
        (200, EventKind::Foul { player: "A4".into(), victim: None, severity: Severity::Red }),
        (300, EventKind::Substitution { team: "H".into(), player_in: "H12".into(), player_out: "H2".into() }),
    ];
    messages.extend(saves.chain(milestones).map(|(t, kind)| Event::new(t, kind).into()));
    messages.sort_by_key(Message::t);
    parse(&testing::ndjson(&messages))
}

/// The messages before `t`, `match.init` among them, and the rest.
fn split(messages: &[Message], t: Millis) -> (&[Message], &[Message]) {
    messages.split_at(messages.partition_point(|message| message.t() < Some(t)))
}

/// The same frames and events, `by` later.
fn shifted(messages: &[Message], by: Millis) -> Vec<Message> {
    let mut messages = messages.to_vec();
    for message in &mut messages {
        match message {
            Message::State(state) => state.t += by,
            Message::Event(event) => event.t += by,
            _ => {}
        }
    }
    messages
}

fn parse(ndjson: &[u8]) -> Vec<Message> {
    Reader::new(ndjson).unwrap().map(Result::unwrap).collect()
}

/// Enough to tell messages apart, in a form that the compact encoding keeps and that prints briefly.
fn outline(messages: &[Message]) -> Vec<(Option<Millis>, String)> {
    messages.iter().map(|message| (message.t(), message.type_name().to_owned())).collect()
}

#[track_caller]
fn assert_same_in_any_order(got: &[Message], expected: &[Message]) {
    let [mut got, mut expected] = [got, expected].map(outline);
    got.sort();
    expected.sort();
    assert_eq!(got, expected);
}

#[track_caller]
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Touchline's own client, and all that it has had.
struct Client {
    feed: Feed,
    messages: Vec<Message>,
}

impl Client {
    fn open(url: &str, options: FeedOptions) -> Self {
        let options = options.with_give_up_after(None);
        Self { feed: Feed::open(Location::parse(url).unwrap(), options), messages: Vec::new() }
    }

    fn recorder(url: &str) -> Self {
        Self::open(url, FeedOptions::default())
    }

    fn step(&mut self) {
        match self.feed.next_timeout(PATIENCE).expect("the feed went quiet, or ended early") {
            Update::Messages(messages) => self.messages.extend(messages),
            Update::Failed(error) => panic!("{error}"),
            _ => {}
        }
    }

    fn read_to_frame(&mut self, t: Millis) -> &[Message] {
        while !self.messages.iter().any(|message| matches!(message, Message::State(state) if state.t >= t)) {
            self.step();
        }
        &self.messages
    }

    fn read_to_end(mut self) -> Vec<Message> {
        while !self.feed.is_finished() {
            self.step();
        }
        self.messages
    }
}
