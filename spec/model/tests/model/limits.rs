use std::io::{Cursor, Read, repeat};

use touchline_model::{Decoder, Event, EventKind, Message, Reader, State, testing, to_json};

use crate::{frame_line, read, stream};

/// From the reader alone, since not every command builds a Timeline.
fn refusal(source: impl Read + Send) -> String {
    Reader::new(source).unwrap().find_map(Result::err).expect("it should be refused").to_string()
}

/// `match.init`, then `line(0)`, `line(1)` and so on for ever.
fn endless(line: impl Fn(u64) -> String + Send) -> impl Read + Send {
    struct Lines<F>(F, u64, Cursor<String>);
    impl<F: Fn(u64) -> String> Read for Lines<F> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            if self.2.position() == self.2.get_ref().len() as u64 {
                self.2 = Cursor::new(self.0(self.1) + "\n");
                self.1 += 1;
            }
            self.2.read(buffer)
        }
    }
    Lines(line, 0, Cursor::new(stream(&[])))
}

fn save(t: u64) -> String {
    format!(r#"{{"type":"event.save","t":{t},"keeper":"H1"}}"#)
}

#[test]
fn a_message_over_a_limit_is_refused_by_its_name() {
    for (text, expected) in [
        (stream(&[&format!(r#"{{"type":"x","pad":"{}"}}"#, "a".repeat(1 << 20))]), "1 MiB a line"),
        (stream(&[&format!(r#"{{"type":"x","deep":{}"#, "[".repeat(64))]), "64 levels"),
        ("[".repeat(100), "64 levels"),
        (stream(&[&format!(r#"{{"type":"x","list":[{}0]}}"#, "0,".repeat(50_000))]), "50,000 values"),
        (stream(&[&frame_line(0), &frame_line(86_400_001)]), "24 hours"),
        (stream(&[r#"{"type":"event.match_end","t":1e300}"#]), "24 hours"),
        (stream(&[]).replace("105.0", "1e9"), "each side of the field"),
    ] {
        let refusal = refusal(text.as_bytes());
        assert!(refusal.contains(expected), "{refusal}");
    }
    let deepest = format!(r#"{{"type":"x","deep":{}{}}}"#, "[".repeat(63), "]".repeat(63));
    assert_eq!(read(stream(&[&deepest])).0.len(), 2);
}

#[test]
fn an_endless_line_is_refused_whatever_it_is_made_of() {
    for (start, byte) in [("", b' '), ("", b','), ("", 0), ("", b'x'), ("{\"a\":\"", b'}'), ("{", b'\n')] {
        let refusal = refusal((stream(&[]) + start).as_bytes().chain(repeat(byte)));
        assert!(refusal.contains("1 MiB a line"), "{byte}: {refusal}");
    }
}

#[test]
fn an_endless_flood_is_refused_by_its_name() {
    let stranger =
        |n| to_json(&testing::frame(0, [0.0; 3].into(), &[(&format!("x{n}"), [0.0; 2].into())]).into());
    let words = "a".repeat(500_000);
    let speech = |t| format!(r#"{{"type":"event.commentary","t":{t},"text":"{words}"}}"#);
    let floods: [(&(dyn Fn(u64) -> String + Sync), _); 5] = [
        (&stranger, "256 players at line 231"),
        (&save, "100,000 events at line 100003"),
        (&speech, "64 MiB of events"),
        (&|_| words.clone(), "repeated or unreadable"),
        (&|_| "x\n".repeat(10_000), "repeated or unreadable"),
    ];
    for (line, expected) in floods {
        let refusal = refusal(endless(line));
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn gzip_that_unpacks_to_nothing_is_refused() {
    let gzip = |bytes: &[u8]| {
        let mut packed = Vec::new();
        flate2::read::GzEncoder::new(bytes, flate2::Compression::fast()).read_to_end(&mut packed).unwrap();
        packed
    };
    let members = [gzip(stream(&[]).as_bytes()), gzip(b"").repeat(100_000)].concat();
    let refusal = refusal(&gzip(&members)[..]);
    assert!(refusal.contains("unpacks to nothing"), "{refusal}");
}

#[test]
fn a_part_that_would_swell_in_memory_is_refused() {
    let part = stream(&[&r#"{"type":"x"}"#.repeat(200_000)]);
    let refusal = Decoder::default().feed_part(part.as_bytes(), &mut Vec::new()).unwrap_err().to_string();
    assert!(refusal.contains("128 MiB of memory"), "{refusal}");
}

#[test]
fn events_sent_again_after_a_reconnect_do_not_count() {
    let messages = Reader::new(endless(|n| save(n % 10))).unwrap().take(110_000);
    assert_eq!(messages.filter(Result::is_ok).count(), 110_000);
}

#[test]
fn a_long_run_of_blank_lines_is_passed_and_counted() {
    let text = stream(&[&"\n".repeat(300_000), &" \r\n".repeat(700_000), "oops", &frame_line(0)]);
    let (messages, warnings) = read(text);
    assert_eq!(messages.len(), 2);
    assert!(warnings[0].contains("at line 1000004"), "{warnings:?}");
}

/// Each of these would take minutes if storing a message cost more as the match grew.
#[test]
fn many_events_at_one_time_and_many_frames_out_of_order_are_stored() {
    let scores = (0..90_000).map(|home| Event::new(5, EventKind::ScoreChange { home, away: 0 }).into());
    let inwards = (0..200_000).flat_map(|t| [t, 399_999 - t]).map(|t| State { t, ..State::default() }.into());
    let timeline = testing::timeline(scores.chain(inwards).collect::<Vec<Message>>());
    assert_eq!((timeline.events().len(), timeline.score_at(5.0)), (90_000, [89_999, 0]));
    assert!(timeline.frames().map(|frame| frame.t()).eq(0..400_000));
}

#[test]
fn on_a_live_source_a_time_past_the_limit_costs_only_its_message() {
    let read_live = |lines: &[String]| {
        let (mut decoder, mut batch) = (Decoder::default(), Vec::new());
        decoder.set_live();
        let text = stream(&lines.iter().map(String::as_str).collect::<Vec<_>>());
        decoder.feed_part(text.as_bytes(), &mut batch).map_err(|error| error.to_string())?;
        let skipped: u64 = decoder.take_warnings().iter().map(|warning| warning.count).sum();
        Ok::<_, String>((batch.iter().filter_map(Message::t).collect::<Vec<_>>(), skipped))
    };
    const FAR: u64 = 30 * 3_600_000;
    assert_eq!(read_live(&[0, 40, FAR, 80, 1 << 60, 120].map(save)), Ok((vec![0, 40, 80, 120], 2)));
    assert_eq!(
        read_live(&[FAR, 0, 40].map(save)),
        Ok((vec![FAR as i64, 0, 40], 0)),
        "a stray first loses no other"
    );
    let for_good: Vec<_> = [0, 40].into_iter().chain(FAR..FAR + 200).map(save).collect();
    let too_long: Vec<_> = (0..FAR).step_by(50_000).map(save).collect();
    assert!([for_good, too_long].iter().all(|lines| read_live(lines).unwrap_err().contains("24 hours")));
}

#[test]
fn a_source_that_turns_out_to_be_live_goes_on_from_what_it_had() {
    let (mut decoder, mut batch) = (Decoder::default(), Vec::new());
    decoder.feed_part(stream(&[&save(0)]).as_bytes(), &mut batch).unwrap();
    decoder.set_live();
    decoder.feed_part(save(40).as_bytes(), &mut batch).unwrap();
    assert_eq!(batch.iter().filter_map(Message::t).collect::<Vec<_>>(), [0, 40]);
}
