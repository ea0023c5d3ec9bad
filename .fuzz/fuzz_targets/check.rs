//! The strict check. It must find the same messages however the bytes are cut.
#![no_main]

use touchline_model::{Decoder, Message, Strictness};

fn messages(bytes: &[u8], piece: usize) -> Option<Vec<Message>> {
    let (mut decoder, mut messages) = (Decoder::new(Strictness::Strict), Vec::new());
    let mut keep = |message| messages.push(message);
    bytes.chunks(piece).try_for_each(|piece| decoder.feed(piece, &mut keep)).ok()?;
    decoder.finish(&mut keep).ok()?;
    Some(messages)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(messages(bytes, usize::MAX), messages(bytes, 1 + bytes.len() % 97));
});
