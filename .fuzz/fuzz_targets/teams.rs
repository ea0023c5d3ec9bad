//! A teams file, and the first seconds of its match.
#![no_main]

mod extremes;

use touchline_sim::{Config, Simulation, Teams};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(teams) = Teams::parse(text) {
        let config = Config::default().with_teams(Some(teams)).with_hz(1);
        assert_eq!(Simulation::new(config).take(20).count(), 20);
    }
});
