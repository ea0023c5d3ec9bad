//! `info`, `check`, `look`, `convert` and `schema`.

use std::fs;

use serde_json::{Value, json};
use touchline_model::{Event, EventKind, Message, testing};

use crate::{Run, Scratch, command, sample, touchline};

fn match_with_goal() -> Vec<Message> {
    let mut messages = testing::jogging_match(12_000, 100);
    let goal = EventKind::Goal { player: "A9".into(), team: "A".into(), assist: None, own_goal: false };
    messages.insert(52, Event::new(5000, goal).into());
    messages
}

#[test]
fn info_summarises_a_file_or_standard_input() {
    let scratch = Scratch::new();
    let path = scratch.stream("match.ndjson", &match_with_goal());
    let expected = json!({
        "match_id": "test", "teams": ["Home", "Away"], "frames": 121, "first_t": 0, "last_t": 12_000,
        "score": [0, 1], "shootout": null, "events": {"event.goal": 1}, "warnings": [],
    });
    assert_eq!(touchline(&["info", &path, "--json"]).json(), expected);
    assert_eq!(
        Run::of(command(&["info", "-", "--json"]).stdin(fs::File::open(&path).unwrap())).json(),
        expected
    );
    let text = touchline(&["info", &path]).succeeds().stdout;
    assert!(text.starts_with("Home 0-1 Away\n") && text.contains("1' Away 9 (Away)"), "{text}");
}

#[test]
fn text_from_a_stream_cannot_drive_the_terminal() {
    let (scratch, mut init) = (Scratch::new(), testing::init());
    init.teams[0].name = "\u{1b}[2JHome".to_owned();
    let path = scratch.stream("match.ndjson", &[init.into(), testing::jogging_frame(0).into()]);
    for args in [&["info", &path][..], &["look", &path, "--at", "0s"]] {
        let text = touchline(args).succeeds().stdout;
        assert!(text.contains("[2JHome") && !text.contains('\u{1b}'), "{text}");
    }
}

#[test]
fn look_samples_between_frames_with_the_score_of_that_instant() {
    let scratch = Scratch::new();
    let path = scratch.stream("match.ndjson", &match_with_goal());
    let run =
        touchline(&["look", &path, "--at", "4.95s", "--to", "goal:1", "--step", "25ms", "--json"]).succeeds();
    let states: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let seen: Vec<_> =
        states.iter().map(|state| json!([state["type"], state["t"], state["score"]])).collect();
    assert_eq!(
        json!(seen),
        json!([["state", 4950, [0, 0]], ["state", 4975, [0, 0]], ["state", 5000, [0, 1]]])
    );
    let true_x = f64::from(testing::jogging_frame(4950).ball.pos.x);
    assert!((states[0]["ball"]["pos"][0].as_f64().unwrap() - true_x).abs() < 0.011);
}

#[test]
fn the_text_map_has_x_to_the_right_and_y_up() {
    let scratch = Scratch::new();
    let frame = testing::frame(0, glam::Vec3::ZERO, &[("H7", glam::Vec2::new(40.0, 25.0))]);
    let path = scratch.stream("match.ndjson", &[testing::init().into(), frame.into()]);
    let text = touchline(&["look", &path, "--at", "00:00"]).succeeds().stdout;
    let map: Vec<_> = text.lines().filter(|line| line.starts_with('|')).collect();
    let place =
        |label| map.iter().enumerate().find_map(|(row, line)| Some((row, line.find(label)?))).unwrap();
    assert!(place("H7").0 < place("*").0 && place("H7").1 > place("*").1, "{text}");
}

#[test]
fn convert_orders_a_stream_and_every_output_conforms_and_reads_the_same() {
    let (scratch, mut messages) = (Scratch::new(), match_with_goal());
    let clean = scratch.stream("clean.ndjson", &messages);
    messages[1..].reverse();
    messages.extend(match_with_goal());
    let untidy = scratch.stream("untidy.ndjson", &messages);
    touchline(&["check", &untidy]).fails_with(1, "does not conform");

    for name in ["out.ndjson", "out.ndjson.gz", "chunks/"] {
        let out = scratch.path(name);
        touchline(&["convert", &untidy, "-o", &out]).succeeds();
        touchline(&["check", &out]).succeeds();
        assert_eq!(
            touchline(&["info", &out, "--json"]).json(),
            touchline(&["info", &clean, "--json"]).json(),
            "{name}"
        );
    }
    assert_eq!(
        touchline(&["convert", &clean, "-o", "-"]).succeeds().stdout,
        fs::read_to_string(&clean).unwrap()
    );
}

#[test]
fn a_failed_convert_leaves_the_old_output_and_nothing_else() {
    let (scratch, mut messages) = (Scratch::new(), match_with_goal());
    messages.push(testing::jogging_frame(100_000_000).into());
    let (input, out) = (scratch.stream("in.ndjson", &messages), scratch.path("out.ndjson"));
    fs::write(&out, "precious").unwrap();
    touchline(&["convert", &input, "-o", &out]).fails_with(1, "24 hours");
    assert_eq!(
        (fs::read_to_string(&out).unwrap().as_str(), fs::read_dir(scratch.folder()).unwrap().count()),
        ("precious", 2)
    );
}

#[test]
fn failures_exit_with_1_and_misuse_with_2_naming_the_cause() {
    let scratch = Scratch::new();
    let path = scratch.stream("match.ndjson", &match_with_goal());
    touchline(&["info", &scratch.path("absent.ndjson")]).fails_with(1, "absent.ndjson");
    touchline(&["look", &path, "--at", "99s"]).fails_with(1, "outside the match; give a time from 0s to 12s");
    touchline(&["convert", &path, "-o", &scratch.path("absent/out.ndjson")]).fails_with(1, "does not exist");
    touchline(&["look", &path, "--at", "soon"]).fails_with(2, "is not a time");
    touchline(&["look", &path, "--at", "2s", "--to", "1s"]).fails_with(2, "--to is before --at");
    touchline(&["inf"]).fails_with(2, "info");
}

#[test]
fn the_schema_describes_the_messages() {
    assert_eq!(
        touchline(&["schema"]).json()["$defs"]["state"]["required"],
        json!(["type", "t", "ball", "players"])
    );
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn other_producers_streams_give_their_right_values() {
    let expected: Value =
        serde_json::from_slice(&fs::read(sample("streams/expected.json")).unwrap()).unwrap();
    for (name, values) in expected.as_object().unwrap() {
        let mut info = touchline(&["info", &sample(&format!("streams/{name}")), "--json"]).json();
        info["events"].as_object_mut().unwrap().retain(|kind, _| values["events"].get(kind).is_some());
        info.as_object_mut().unwrap().retain(|key, _| values.get(key).is_some());
        assert_eq!(&info, values, "{name}");
    }
}

#[test]
fn a_branded_stream_in_a_pipe_is_said_to_lack_its_pictures() {
    let branding = format!("{}/assets/branding/harbour/branding.toml", crate::ROOT);
    let run = touchline(&["convert", &crate::find::replay(), "--branding", &branding, "-o", "-"]).succeeds();
    assert_eq!(run.stderr.matches("cannot carry the branding's pictures").count(), 1);
}
