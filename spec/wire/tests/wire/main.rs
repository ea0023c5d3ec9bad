//! The follower on a simulated clock and link, so nothing here sleeps.

mod archives;
mod pushed;
mod sim;
mod sockets;
mod strays;

use touchline_model::{Event, EventKind, Message, Millis, Reader, testing};

/// Two frames and an event a second, as they are after being written and read.
fn sample_match(secs: Millis) -> Vec<Message> {
    let mut messages = testing::jogging_match(secs * 1000 - 1, 500);
    messages
        .extend((0..secs).map(|n| Event::new(n * 1000 + 1, EventKind::Save { keeper: "H1".into() }).into()));
    messages.sort_by_key(Message::t);
    Reader::new(&testing::ndjson(&messages)[..]).unwrap().map(Result::unwrap).collect()
}

/// Enough to tell messages apart, in order of time.
fn outline(messages: &[Message]) -> Vec<(Option<Millis>, &str)> {
    let mut outline: Vec<_> = messages.iter().map(|message| (message.t(), message.type_name())).collect();
    outline.sort();
    outline
}
