//! What a viewer's WebSocket sends to the server.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| touchline_serve::fuzz_socket_frames(bytes));
