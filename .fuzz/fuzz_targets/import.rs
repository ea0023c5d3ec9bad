//! A provider's delivery.
#![no_main]

mod delivery;
mod extremes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(delivery::play(delivery::files(bytes), &Default::default())));
