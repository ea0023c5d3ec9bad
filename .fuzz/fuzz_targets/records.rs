//! A provider's JSON, cut into records. The first byte is the size of the pieces in which it comes.
#![no_main]

use touchline_model::JsonSplitter;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&size, text)) = bytes.split_first() else { return };
    let (mut splitter, mut line) = (JsonSplitter::default(), 1);
    for piece in text.chunks(usize::from(size) + 1).chain([&b""[..]]) {
        splitter.push(piece);
        while let Some(record) = splitter.next_record(piece.is_empty()) {
            assert!(std::mem::replace(&mut line, record.line) <= record.line);
            assert!(record.object.ok().is_none_or(|object| object.starts_with(b"{")));
        }
    }
});
