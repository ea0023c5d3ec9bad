//! Compact frames, each after its length as a little-endian u16. What decodes must survive being sent on.
#![no_main]

use touchline_client::compact::{Decoder, Encoder};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut decoder, mut relay, mut far_end) = (Decoder::default(), Encoder::default(), Decoder::default());
    let mut rest = bytes;
    while let [low, high, tail @ ..] = rest {
        let frame;
        (frame, rest) = tail.split_at(tail.len().min(u16::from_le_bytes([*low, *high]).into()));
        if let Ok(state) = decoder.decode(frame)
            && let Some(encoded) = relay.encode(&state)
        {
            let relayed = far_end.decode(&encoded.bytes).expect("the encoder's frames decode");
            assert_eq!((relayed.t, relayed.players.len()), (state.t, state.players.len()));
        }
    }
});
