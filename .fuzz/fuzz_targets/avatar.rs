//! A player's GLB.
#![no_main]

mod extremes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(touchline_render::figure::Avatar::parse(bytes)));
