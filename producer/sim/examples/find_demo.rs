//! Lists seeds with an early goal at the end of a good spell of open play, as candidates for `DEMO`.
//!
//! `cargo run --release -p touchline-sim --example find_demo -- FIRST_SEED COUNT`

use std::error::Error;

use touchline_model::{EventKind, Message, Millis};
use touchline_sim::{Config, Demo, Simulation};

const LEAD_IN_MS: Millis = 26_000;
/// Later than this, playing up to the goal would delay the first picture.
const LATEST_MS: Millis = 180_000;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [first, count] = &args[..] else { return Err("give a first seed and a count".into()) };
    for seed in (first.parse()?..).take(count.parse()?) {
        let (mut live_since, mut passes, mut height) = (None, 0, 0.0);
        let messages = Simulation::new(Config::seeded(seed).with_hz(10));
        for message in messages.take_while(|message| message.t() < Some(LATEST_MS)) {
            match message {
                Message::State(state) => height = state.ball.pos.z,
                Message::Event(event) => match event.kind {
                    EventKind::OutOfBounds { .. } => (live_since, passes) = (None, 0),
                    EventKind::Pass { success, .. } => {
                        live_since.get_or_insert(event.t);
                        passes = if success == Some(true) { passes + 1 } else { 0 };
                    }
                    EventKind::Shot { .. } if height > 1.0 => passes = 0,
                    EventKind::Goal { assist, .. } => {
                        let demo = Demo { seed, start_ms: (event.t - LEAD_IN_MS) / 1000 * 1000 };
                        if assist.is_some() && passes >= 4 && live_since.is_some_and(|t| t < demo.start_ms) {
                            println!("{demo:?}: {passes} passes, and a goal at {} ms", event.t);
                        }
                        break;
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }
    Ok(())
}
