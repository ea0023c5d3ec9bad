//! What release 0.1 stored must open whole for ever. Never remake these files: add a folder for a new format.

use touchline_client::compact::Decoder;
use touchline_model::{Message, State, Timeline, to_json};

use crate::read;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.1");

fn replay() -> Vec<Message> {
    let received = read(format!("{STORED}/replay.ndjson.gz"));
    assert_eq!((&*received.warnings, &*received.error), ("", ""));
    received.messages
}

#[test]
fn a_replay_opens_with_nothing_lost() {
    let file = std::fs::File::open(format!("{STORED}/replay.ndjson.gz")).unwrap();
    let text = std::io::read_to_string(touchline_model::unpack(file).unwrap()).unwrap();
    let value = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap();
    let messages = replay();
    assert!(messages.iter().map(|message| value(&to_json(message))).eq(text.lines().map(value)));
    assert_eq!(Timeline::from_messages(messages).unwrap().score_at(f64::MAX), [1, 0]);
}

#[test]
fn a_chunk_folder_holds_the_same_match() {
    let received = read(format!("{STORED}/chunks"));
    assert_eq!((&*received.warnings, received.messages), ("", replay()));
}

/// The capture is the replay's frames as a socket carried them, each after its length as a little-endian u16.
#[test]
fn a_compact_capture_decodes_to_the_same_frames() {
    let capture = std::fs::read(format!("{STORED}/capture.compact")).unwrap();
    let (mut rest, mut decoder) = (&capture[..], Decoder::default());
    let places = |frame: &State| frame.players.iter().map(|player| player.pos).collect::<Vec<_>>();
    for message in replay() {
        let Message::State(sent) = message else { continue };
        let bytes;
        (bytes, rest) = rest[2..].split_at(u16::from_le_bytes([rest[0], rest[1]]).into());
        let got = decoder.decode(bytes).unwrap();
        assert_eq!((got.t, &got.ball.carrier, got.players.len()), (sent.t, &sent.ball.carrier, 22));
        assert!(got.ball.pos.abs_diff_eq(sent.ball.pos, 1e-4));
        assert!(places(&got).iter().zip(places(&sent)).all(|(got, sent)| got.abs_diff_eq(sent, 1e-4)));
    }
    assert!(rest.is_empty());
}
