//! Prints each goal of a replay or a live match as it arrives, with the clock and the scorer.
//!
//! `cargo run -p touchline-client --example goals -- replays/goal.ndjson.gz`

use std::error::Error;

use touchline_client::{Feed, FeedOptions, Location, Update};
use touchline_model::{EventKind, Message, Timeline};

fn main() -> Result<(), Box<dyn Error>> {
    let source = std::env::args().nth(1).ok_or("name a file or a URL")?;
    let mut timeline = None;
    for update in Feed::open(Location::parse(&source)?, FeedOptions::default()) {
        let messages = match update {
            Update::Messages(messages) => messages,
            Update::Failed(error) => return Err(error.into()),
            _ => continue,
        };
        for message in messages {
            Timeline::start_or_push(&mut timeline, &message)?;
            if let (Message::Event(event), Some(timeline)) = (&message, &timeline)
                && let EventKind::Goal { player, .. } = &event.kind
            {
                let name = timeline.find(player).map_or("unknown", |ix| &timeline.person(ix).player.name);
                println!("{}  {}", timeline.clock_at(event.t as f64), touchline_model::printable(name));
            }
        }
    }
    Ok(())
}
