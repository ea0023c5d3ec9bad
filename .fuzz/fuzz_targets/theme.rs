//! A theme file.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| drop(touchline_render::Theme::from_toml("fuzz", text)));
