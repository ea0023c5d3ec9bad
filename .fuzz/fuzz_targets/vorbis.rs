//! The header of a line of commentary in Ogg Vorbis.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| touchline_sound::fuzz_vorbis_header(bytes));
