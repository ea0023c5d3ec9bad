use std::io::Write;

use serde_json::{Value, json};
use touchline_model::{Anim, Color, Decoder, JsonSplitter, Message, Timeline, testing, to_json};

use crate::{frame_line, read, stream, timeline_of};

fn clean() -> String {
    stream(&[
        &frame_line(0),
        r#"{"type":"event.commentary","t":50,"text":"Café {\"x\": [1]} \\"}"#,
        &frame_line(100),
    ])
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Timeline::read(bytes.as_ref()).err().expect("it should be refused").to_string()
}

#[test]
fn every_packing_reads_like_a_clean_file() {
    let text = clean();
    let values: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let pretty: String = values.iter().map(|value| format!("{value:#}\n")).collect();
    let utf16 =
        |text: &str, to_bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>();
    let (head, tail) = text.as_bytes().split_at(text.len() / 2);
    let packings: [(&str, Vec<u8>); 14] = [
        ("BOM", format!("\u{feff}{text}").into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("blank lines", text.replace('\n', "\n\n  \n").into()),
        ("no last newline", text.trim_end().into()),
        ("no newlines", text.replace('\n', "").into()),
        ("unindented", pretty.lines().map(|line| format!("{}\n", line.trim())).collect::<String>().into()),
        ("pretty", pretty.into()),
        ("array", json!(values).to_string().into()),
        ("pretty array", format!("{:#}", json!(values)).into()),
        ("UTF-16 LE", utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)),
        ("UTF-16 BE, no BOM", utf16(&text, u16::to_be_bytes)),
        ("gzipped UTF-16", gzip(&utf16(&text, u16::to_le_bytes))),
        ("joined gzip", [gzip(head), gzip(tail)].concat()),
        ("doubled gzip", gzip(&gzip(text.as_bytes()))),
    ];
    assert_eq!(read(&text).0.len(), 4);
    for (name, bytes) in packings {
        assert_eq!(read(bytes), (read(&text).0, Vec::new()), "{name}");
    }
}

#[test]
fn bytes_may_come_one_at_a_time() {
    let (mut decoder, mut messages) = (Decoder::default(), Vec::new());
    for byte in format!("\u{feff}{}", clean()).bytes() {
        decoder.feed(&[byte], &mut |message| messages.push(message)).unwrap();
    }
    assert_eq!(messages, read(clean()).0);
    assert!(decoder.take_warnings().is_empty());
}

#[test]
fn an_array_may_be_longer_than_the_line_limit() {
    let lines: Vec<_> = testing::jogging_match(100_000, 100).iter().map(to_json).collect();
    let array = format!("[{}]", lines.join(","));
    assert!(array.len() > 1 << 20);
    assert_eq!(read(array).0.len(), 1002);
}

#[test]
fn a_line_cut_at_any_byte_costs_only_itself() {
    let line = frame_line(100);
    for length in 1..line.len() {
        let (messages, warnings) =
            read(stream(&[&frame_line(0), &line[..length], &frame_line(200), &frame_line(300)]));
        assert_eq!(
            messages.iter().filter_map(Message::t).collect::<Vec<_>>(),
            [0, 200, 300],
            "cut at {length}"
        );
        assert!(warnings.len() == 1 && warnings[0].contains("line 3"), "cut at {length}: {warnings:?}");
    }
}

#[test]
fn each_kind_of_fault_warns_once_with_a_count_and_its_first_line() {
    let with_nan = r#"{"type":"state","t":100,"ball":{"pos":[NaN,0,0]},"players":[{"id":"H1","pos":[1e999,2]},{"id":"H2","pos":[1,2]}]}"#;
    let text = stream(&[&frame_line(0), "oops", with_nan, "<b>", r#"{"type":"state","t":2"#]);
    let (messages, warnings) = read(text.trim_end());
    assert_eq!(warnings.len(), 3, "{warnings:?}");
    assert!(warnings[0].starts_with("bad line skipped (2 times, first at line 3)"));
    assert!(warnings[1].starts_with("non-finite number left out (1 time, at line 4)"));
    assert!(warnings[2].starts_with("cut-off tail skipped (1 time, at line 6)"));
    let [_, Message::State(first), Message::State(second)] = &messages[..] else { panic!("{messages:?}") };
    assert_eq!((second.ball.pos, second.ball.tracked), (first.ball.pos, false));
    assert_eq!(second.players.iter().map(|player| player.id.as_str()).collect::<Vec<_>>(), ["H2"]);
}

#[test]
fn a_damaged_gzip_keeps_its_whole_lines() {
    let whole = gzip(&testing::ndjson(&testing::jogging_match(20_000, 100)));
    let (messages, warnings) = read(&whole[..whole.len() / 2]);
    assert!((80..120).contains(&messages.len()), "{}", messages.len());
    assert!(warnings.len() == 1 && warnings[0].contains("gzip data is damaged"), "{warnings:?}");

    let (messages, warnings) = read([&whole[..], b"trailing junk"].concat());
    assert_eq!((messages.len(), warnings.len()), (202, 1));
}

#[test]
fn loose_spellings_are_accepted() {
    let init = to_json(&testing::init().into()).replace("#D0202A", "#f0a").replace(r#""H2""#, "7");
    let frames = [0.4, 100.6].map(|t| {
        json!({"type": "state", "t": t, "period": null, "ball": {"pos": [9, 0, 0], "carrier": 7.0, "vel": null},
               "players": [{"id": 7, "pos": [0, t / 100.0], "fatigue": null}]})
    });
    let timeline = Timeline::read(format!("{init}\n{}\n{}", frames[0], frames[1]).as_bytes()).unwrap();
    assert!(timeline.warnings().is_empty());
    assert_eq!(timeline.init().teams[0].kit.primary, Color::hex(0xFF00AA));
    assert_eq!(timeline.frame_span(), Some((0, 101)));
    let sample = timeline.sample(101.0).unwrap();
    assert_eq!((sample.carrier, sample.people[0].anim), (timeline.find("7"), Anim::Idle));
    assert!((sample.people[0].facing - std::f32::consts::FRAC_PI_2).abs() < 0.01, "he faces the way he runs");
}

#[test]
fn unknown_types_fields_and_values_survive_rewriting() {
    let mut init = serde_json::to_value(testing::init()).unwrap();
    init["sport"] = json!("kabaddi");
    init["teams"][0]["kit"]["sponsor"] = json!({"name": "x"});
    let lines = [
        init,
        json!({"type": "x_weather", "rain": [1, null]}),
        json!({"type": "event.out_of_bounds", "t": 5, "restart": "drop_ball", "why": null}),
        json!({"type": "state", "t": 9, "wind": 3, "ball": {"pos": [1, 2, 3], "spin": 4},
               "players": [{"id": "H1", "pos": [1, 2], "facing": 1, "anim": "moonwalk", "pulse": 150}]}),
    ];
    let (messages, warnings) = read(lines.iter().map(Value::to_string).collect::<String>());
    let rewritten: Vec<Value> =
        messages.iter().map(|message| serde_json::from_str(&to_json(message)).unwrap()).collect();
    assert_eq!((rewritten, warnings), (lines.to_vec(), Vec::new()));
    assert!(matches!(&messages[3], Message::State(state) if state.players[0].anim == Anim::Idle));
}

#[test]
fn order_does_not_matter_and_repeats_count_once() {
    let goal = r#"{"type":"event.goal","t":150,"player":"H9","team":"H"}"#;
    let replacement =
        r#"{"type":"state","t":100,"ball":{"pos":[5,5,0]},"players":[{"id":"A3","pos":[1,2]}]}"#;
    let init = to_json(&testing::init().into());
    let text = format!(
        "{}\n{}",
        frame_line(200),
        stream(&[goal, &frame_line(100), &init, &frame_line(0), replacement, goal])
    );
    let timeline = Timeline::read(text.as_bytes()).unwrap();
    assert_eq!(
        timeline.frames().map(|frame| (frame.t(), frame.people().count())).collect::<Vec<_>>(),
        [(0, 22), (100, 1), (200, 22)]
    );
    assert_eq!(timeline.events().len(), 1);
}

#[test]
fn another_match_id_starts_a_new_match() {
    let other = to_json(&testing::init().into()).replace(r#""test""#, r#""next""#);
    let timeline = timeline_of(&[&frame_line(0), &frame_line(100), &other, &frame_line(5000)]);
    assert_eq!((timeline.init().match_id.as_str(), timeline.frame_count()), ("next", 1));
}

#[test]
fn feet_become_metres() {
    let text = stream(&[
        r#"{"type":"state","t":0,"ball":{"pos":[100,0,10]},"players":[{"id":"H1","pos":[0,-50]}]}"#,
        r#"{"type":"event.pass","t":0,"from":"H1","target":[10,0]}"#,
    ]);
    let timeline = Timeline::read(text.replace(r#""units":"m""#, r#""units":"ft""#).as_bytes()).unwrap();
    let sample = timeline.sample(0.0).unwrap();
    assert!(sample.ball.pos.abs_diff_eq([30.48, 0.0, 3.048].into(), 1e-4));
    assert!((sample.people[0].pos.y + 15.24).abs() < 1e-4 && (timeline.field_size().x - 32.004).abs() < 1e-4);
    assert!(to_json(&timeline.events()[0].clone().into()).contains("[3.05,0.0]"));
}

#[test]
fn what_is_not_a_stream_is_named() {
    for (bytes, expected) in [
        (&b""[..], "empty"),
        (b"<!DOCTYPE html><html>404</html>", "HTML page"),
        (b"\x89PNG\r\n\x1a\n\0\0", "PNG image"),
        (b"frame,x,y\n1,2,3\n", "CSV table"),
        (br#"{"name":"x"}"#, "JSON of another kind"),
        (frame_line(0).as_bytes(), "no match.init"),
        (br#"{"type":"match.init","spec_version":"0.1.1","teams":[]}"#, "0 teams"),
        (stream(&[]).replace("105.0", "NaN").as_bytes(), "field.length: expected a finite number"),
    ] {
        assert!(refusal(bytes).contains(expected), "{}", refusal(bytes));
    }
}

#[test]
fn another_major_version_is_refused_naming_both() {
    let refusal = refusal(clean().replace("0.1.1", "2.0.0"));
    assert!(refusal.contains("2.0.0") && refusal.contains("0.1.1"), "{refusal}");
    assert_eq!(read(clean().replace("0.1.1", "0.9.0")).0.len(), 4);
}

#[test]
fn an_unclosed_object_in_an_indented_array_costs_only_itself() {
    let values: Vec<Value> = clean().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let damaged = format!("{:#}", json!(values)).replacen("\"state\"\n  },", "\"state\"", 1);
    let (messages, warnings) = read(damaged);
    assert_eq!(
        (messages.iter().filter_map(Message::t).collect::<Vec<_>>(), warnings.len()),
        (vec![50, 100], 1)
    );
}

#[test]
fn a_bad_second_init_and_a_bad_colour_only_warn() {
    let text =
        stream(&[&frame_line(0), r#"{"type":"match.init"}"#, &frame_line(100)]).replace("#D0202A", "red");
    let (messages, warnings) = read(text);
    assert_eq!(messages.len(), 3);
    assert!(warnings[0].starts_with("kit colour") && warnings[1].starts_with("bad line"), "{warnings:?}");
}

#[test]
fn pretty_and_damaged_text_reads_the_same_however_it_is_cut() {
    let values: Vec<Value> = clean().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let text =
        format!("{:#}\noops\n{{\"a\":[\n{}\n\u{feff}{}", json!(values), frame_line(200), frame_line(300));
    let whole = read(&text);
    assert_eq!(whole.0.len(), 6);
    for size in [1, 2, 7, 100] {
        let (mut decoder, mut messages) = (Decoder::default(), Vec::new());
        for piece in text.as_bytes().chunks(size) {
            decoder.feed(piece, &mut |message| messages.push(message)).unwrap();
        }
        let warnings = decoder.take_warnings().iter().map(ToString::to_string).collect();
        assert_eq!((messages, warnings), whole, "in pieces of {size}");
    }
}

#[test]
fn a_saved_event_stream_reads_like_a_file_however_it_is_cut() {
    let event = |line: &str| {
        let pretty = format!("{:#}", serde_json::from_str::<Value>(line).unwrap());
        let data: String = pretty.lines().map(|line| format!("data: {line}\r\n")).collect();
        format!("id: 7\r\nevent: message\r\n{data}\r\n: still here\r\n")
    };
    let plain: String = clean().lines().map(|line| format!("data:{line}\n\n")).collect();
    for text in [plain, format!("\u{feff}retry: 500\n\n{}", clean().lines().map(event).collect::<String>())] {
        assert_eq!(read(&text), read(clean()));
        let (mut decoder, mut messages) = (Decoder::default(), Vec::new());
        for byte in text.bytes() {
            decoder.feed(&[byte], &mut |message| messages.push(message)).unwrap();
        }
        assert!(messages == read(clean()).0 && decoder.take_warnings().is_empty());
    }
}

#[test]
fn a_large_document_of_another_kind_is_named_and_not_measured() {
    let refusal = refusal(format!(r#"{{"frames":[{}0]}}"#, "0,".repeat(1 << 20)));
    assert!(refusal.contains("JSON of another kind") && refusal.contains("docs/importing.md"), "{refusal}");
}

#[test]
fn a_damaged_record_of_a_list_costs_only_itself_however_it_is_cut() {
    let pretty = format!("{:#}", json!([1, 2, 3].map(|n| json!({"a": [{"b": n}, {"b": 0}], "n": n}))));
    let lines = "[\n{\"n\":1},\n{\"a\":[\n{\"n\":3}\n]".to_owned();
    let stray_brace = pretty.replace("\"b\": 2", "\"b\": 2}");
    let unclosed = pretty.replace("\"n\": 2\n  },", "\"n\":");
    for text in [lines, stray_brace, unclosed, r#"[{"n":1},oops,{"n":3}]"#.to_owned()] {
        for size in [1, 5, text.len()] {
            let (mut splitter, mut numbers, mut damaged) = (JsonSplitter::default(), Vec::new(), 0);
            for piece in text.as_bytes().chunks(size).chain([&b""[..]]) {
                splitter.push(piece);
                while let Some(record) = splitter.next_record(piece.is_empty()) {
                    match record.object.ok().and_then(|text| serde_json::from_slice::<Value>(text).ok()) {
                        Some(object) => numbers.push(object["n"].clone()),
                        None => damaged += 1,
                    }
                }
            }
            assert!(numbers == [1, 3] && damaged > 0, "{numbers:?} from {text} in pieces of {size}");
        }
    }
}
