use std::time::Duration;

use touchline_model::{Message, testing};
use touchline_wire::layout::gzip;
use touchline_wire::{FeedOptions, Follower, Input, Link, RequestId, Update};

use crate::sample_match;

/// Pushes each piece `step` after the last.
pub fn push<'a>(pieces: impl Iterator<Item = &'a [u8]>, length: Option<u64>, step: Duration) -> Vec<Update> {
    let mut follower = Follower::pushed("a.ndjson".to_owned(), length, FeedOptions::browser());
    let mut updates = Vec::new();
    for (input, n) in pieces.map(|piece| Input::Body(piece.into())).chain([Input::End]).zip(0..) {
        follower.handle_input(step * n, RequestId::PUSHED, input);
        updates.extend(std::iter::from_fn(|| follower.poll_update()));
        assert_eq!(follower.poll_action(), None);
    }
    updates
}

pub fn messages(updates: &[Update]) -> Vec<Message> {
    let batches = updates
        .iter()
        .filter_map(|update| if let Update::Messages(batch) = update { Some(batch) } else { None });
    batches.flatten().cloned().collect()
}

#[test]
fn any_packing_reads_the_same_however_its_bytes_are_cut() {
    let expected = sample_match(2);
    let text = testing::ndjson(&expected);
    let utf16: Vec<u8> = format!("\u{feff}{}", str::from_utf8(&text).unwrap())
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let joined = [gzip(&text[..999]), gzip(&text[999..])].concat();
    for bytes in [gzip(&text), gzip(&gzip(&text)), gzip(&utf16), joined, utf16, text] {
        for size in [1, 7, 1000, usize::MAX] {
            let updates = push(bytes.chunks(size), Some(bytes.len() as u64), Duration::ZERO);
            assert_eq!(messages(&updates), expected);
            assert!(!updates.iter().any(|update| matches!(update, Update::Warnings(_))));
            assert!(updates.iter().any(|update| matches!(update, Update::Progress(0.9..))));
            assert!(matches!(updates.last(), Some(Update::Ended)));
        }
    }
}

#[test]
fn what_is_not_a_stream_is_named() {
    for (bytes, words) in
        [(&b""[..], "empty"), (b"a", "plain text"), (b"\x1f\x8b\x08", "gzip data is damaged")]
    {
        let updates = push([bytes].into_iter(), None, Duration::ZERO);
        let Some(Update::Failed(error)) = updates.last() else { panic!("{updates:?}") };
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn bytes_that_come_at_the_pace_of_play_are_live() {
    let text = testing::ndjson(&testing::jogging_match(5000, 100));
    let is_live = |step_ms| {
        let updates = push(text.split_inclusive(|&byte| byte == b'\n'), None, Duration::from_millis(step_ms));
        updates.iter().any(|update| matches!(update, Update::Link(Link::Live { .. })))
    };
    assert_eq!([100, 30, 0].map(is_live), [true, false, false]);
}

#[test]
fn only_time_spent_waiting_for_the_bytes_counts_towards_their_pace() {
    let text = testing::ndjson(&testing::jogging_match(5000, 100));
    let is_live = |told_before_input: Duration| {
        let mut follower = Follower::pushed("a".to_owned(), None, FeedOptions::browser());
        text.split_inclusive(|&byte| byte == b'\n').zip(1..).any(|(line, n)| {
            let now = Duration::from_millis(100) * n;
            follower.handle_timeout(now - told_before_input);
            follower.handle_input(now, RequestId::PUSHED, Input::Body(line.into()));
            std::iter::from_fn(|| follower.poll_update())
                .any(|update| matches!(update, Update::Link(Link::Live { .. })))
        })
    };
    assert_eq!([Duration::ZERO, Duration::from_millis(1)].map(is_live), [true, false]);
}
