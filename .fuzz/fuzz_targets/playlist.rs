//! A chunk playlist from a web server.
#![no_main]

mod extremes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| touchline_client::fuzz::playlist(bytes));
