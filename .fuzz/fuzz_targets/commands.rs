//! What works the viewer from outside: a line of `--commands`, a link's query, and the saved settings.
#![no_main]

mod extremes;

use touchline_player::{Address, Command, Preferences, Start};

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = (Command::parse(text), Preferences::from_json(text.as_bytes()));
    let pairs = text.split('&').filter_map(|pair| pair.split_once('='));
    let address: Address = pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    address.apply_to(&mut Start::new(Vec::new()));
});
