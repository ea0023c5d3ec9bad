//! Plays full matches and prints their means beside real football's, with any dials of `Tuning` turned.
//!
//! `cargo run --release -p touchline-sim --example calibrate -- FIRST_SEED COUNT [DIAL=VALUE…]`

use std::error::Error;

use touchline_sim::{Config, Figures, Simulation, Tuning};

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [first, count, dials @ ..] = &args[..] else {
        return Err("give a first seed and a count, then any DIAL=VALUE".into());
    };
    let tuning: Tuning = toml::from_str(&dials.join("\n"))?;
    let mut figures = Figures::default();
    for seed in (first.parse()?..).take(count.parse()?) {
        // Play is the same at any frame rate, and the measures need no more than this.
        figures.add_match(Simulation::with_tuning(Config::seeded(seed).with_hz(3), tuning.clone()));
    }
    print!("{figures}");
    Ok(())
}
