//! What a release stored must open whole for ever. Never remake these files: add a folder for a new format.

use touchline_client::compact::{Decoder, Encoder, Version};
use touchline_model::{Message, State, Timeline, to_json, wrap_angle};

use crate::read;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.1");

fn replay() -> Vec<Message> {
    replay_in(STORED)
}

fn replay_in(folder: &str) -> Vec<Message> {
    let received = read(format!("{folder}/replay.ndjson.gz"));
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

#[test]
fn a_compact_capture_decodes_to_the_same_frames() {
    assert_capture_decodes(STORED, Decoder::default());
}

#[test]
fn so_does_one_in_version_2_with_joints() {
    assert_capture_decodes(&format!("{STORED}/../0.2"), Decoder::new(Version::V2));
}

/// The capture is the replay's frames as a socket carried them, each after its length as a little-endian u16.
fn assert_capture_decodes(folder: &str, mut decoder: Decoder) {
    let capture = std::fs::read(format!("{folder}/capture.compact")).unwrap();
    let mut rest = &capture[..];
    let places = |frame: &State| frame.players.iter().map(|player| player.pos).collect::<Vec<_>>();
    for message in replay_in(folder) {
        let Message::State(sent) = message else { continue };
        let bytes;
        (bytes, rest) = rest[2..].split_at(u16::from_le_bytes([rest[0], rest[1]]).into());
        let got = decoder.decode(bytes).unwrap();
        assert_eq!((got.t, &got.ball.carrier, got.players.len()), (sent.t, &sent.ball.carrier, 22));
        assert!(got.ball.pos.abs_diff_eq(sent.ball.pos, 1e-4));
        assert!(places(&got).iter().zip(places(&sent)).all(|(got, sent)| got.abs_diff_eq(sent, 1e-4)));
        for (got, sent) in got.players.iter().zip(&sent.players) {
            assert_eq!((got.anim, got.fatigue, got.skeleton()), (sent.anim, sent.fatigue, sent.skeleton()));
            assert!(wrap_angle(got.facing - sent.facing).abs() < 0.71_f32.to_radians());
        }
    }
    assert!(rest.is_empty());
}

#[test]
fn each_version_is_still_written_as_it_was_captured() {
    for (folder, version) in [(STORED.to_owned(), Version::V1), (format!("{STORED}/../0.2"), Version::V2)] {
        let (mut encoder, mut capture) = (Encoder::new(version), Vec::new());
        for message in replay_in(&folder) {
            let Message::State(state) = message else { continue };
            let bytes = encoder.encode(&state).unwrap().bytes;
            capture.extend((bytes.len() as u16).to_le_bytes().into_iter().chain(bytes));
        }
        assert!(capture == std::fs::read(format!("{folder}/capture.compact")).unwrap(), "{version:?}");
    }
}
