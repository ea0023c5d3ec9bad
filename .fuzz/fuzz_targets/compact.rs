//! Compact frames, each after its length as a little-endian u16, read as each version. What decodes must survive
//! being sent on in each.
#![no_main]

use touchline_client::compact::{Decoder, Encoder, Version};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for &version in Version::ALL {
        let mut decoder = Decoder::new(version);
        let mut relays: Vec<_> =
            Version::ALL.iter().map(|&to| (Encoder::new(to), Decoder::new(to))).collect();
        let mut rest = bytes;
        while let [low, high, tail @ ..] = rest {
            let frame;
            (frame, rest) = tail.split_at(tail.len().min(u16::from_le_bytes([*low, *high]).into()));
            let Ok(state) = decoder.decode(frame) else { continue };
            let relayed = relays.iter_mut().map(|(relay, far_end)| {
                Some(far_end.decode(&relay.encode(&state)?.bytes).expect("the encoder's frames decode"))
            });
            let relayed: Vec<_> = relayed.collect();
            assert!(relayed.iter().all(|other| *other == relayed[0]), "the versions have the same precision");
            assert!(
                relayed[0].iter().all(|got| (got.t, got.players.len()) == (state.t, state.players.len()))
            );
        }
    }
});
