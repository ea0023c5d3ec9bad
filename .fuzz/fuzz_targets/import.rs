//! A provider's delivery: its files, with `<<FILE>>` between them.
#![no_main]

mod extremes;

use touchline_import::{Import, Options};
use touchline_model::Message;

const SEPARATOR: &[u8] = b"<<FILE>>";
/// A few lines can describe an hour of play.
const MAX_MESSAGES: usize = 2000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let mut rest = bytes;
    for number in 0..4 {
        let end = rest.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
        std::fs::write(folder.path().join(number.to_string()), &rest[..end.unwrap_or(rest.len())]).unwrap();
        let Some(end) = end else { break };
        rest = &rest[end + SEPARATOR.len()..];
    }
    let Ok(import) = Import::open(&[folder.path()], &Options::default(), |_| {}) else { return };
    let messages: Vec<Message> = import.take(MAX_MESSAGES).map_while(Result::ok).collect();
    assert!(messages.iter().map(Message::t).is_sorted());
});
