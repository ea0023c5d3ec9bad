//! Opening matches, live sources, and scripts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Key;
use touchline_model::{Message, testing};
use touchline_scene::{CameraMode, Status};
use touchline_wire::{Link, Update};

use super::{GOAL_MS, Viewer, assert_near, made_up_match, start};
use crate::{Command, Start};

fn frames(ms: std::ops::Range<i64>) -> Vec<Message> {
    ms.step_by(100).map(|t| testing::jogging_frame(t).into()).collect()
}

#[test]
fn a_match_plays_while_it_loads_and_a_seek_ahead_waits_for_its_data() {
    let mut viewer = Viewer::receiving(Link::Recorded, start("sent"));
    viewer.1.send(Update::Progress(0.1));
    viewer.deliver(testing::jogging_match(10_000, 100));
    viewer.run(1.0);
    assert!(viewer.t() > 900.0 && !viewer.player().is_loaded());

    viewer.press(Key::Space);
    viewer.click_at(viewer.on_track(0.5));
    viewer.run(1.0);
    assert!(viewer.shows("Waiting for"));
    viewer.deliver(frames(10_100..60_000));
    viewer.run(0.1);
    assert!((viewer.t() - 50_000.0).abs() < 5.0, "{}", viewer.t());
}

#[test]
fn after_a_seek_into_an_archive_the_score_is_right_or_blank_but_never_stale() {
    let part = |ms: std::ops::Range<i64>, with_frames: bool| {
        let is_wanted = |message: &Message| with_frames || matches!(message, Message::Event(_));
        let in_part = |message: &Message| message.t().is_some_and(|t| ms.contains(&t));
        made_up_match().into_iter().filter(in_part).filter(is_wanted).collect::<Vec<_>>()
    };
    for has_summary in [false, true] {
        let mut viewer = Viewer::receiving(Link::Recorded, start("sent"));
        let summary = if has_summary { part(0..100_000, false) } else { Vec::new() };
        viewer.1.send(Update::Progress(0.3));
        let start = vec![testing::init().into()];
        let around_the_seek = [part(90_000..95_000, true), part(85_000..90_000, true)].concat();
        viewer.deliver([start, summary, part(0..10_000, true), around_the_seek].concat());
        let score = |viewer: &mut Viewer, t: f64| {
            viewer.send(&format!(r#"{{"command":"scrub","t":{t}}}"#));
            viewer.run(0.1);
            let score = viewer.player().reception.score_at(t);
            assert_eq!(viewer.player().presentation.hud.knows_score, score.is_some());
            score
        };
        assert_eq!(score(&mut viewer, 5000.0), Some([0, 0]));
        assert_eq!(score(&mut viewer, 91_000.0), has_summary.then_some([1, 0]));
        viewer.deliver([part(10_000..85_000, true), part(95_000..96_000, true)].concat());
        assert_eq!(score(&mut viewer, 91_000.0), Some([1, 0]));
    }
}

#[test]
fn a_live_match_can_be_rewound_and_rejoined_and_says_when_it_is_cut_off() {
    let mut viewer = Viewer::receiving(Link::Live { chunk_secs: None }, start("sent"));
    viewer.deliver(testing::jogging_match(30_000, 100));
    let mut newest = 30_000;
    let mut play = |viewer: &mut Viewer, tenths: i64| {
        for _ in 0..tenths {
            newest += 100;
            viewer.deliver(frames(newest..newest + 1));
            viewer.run(0.1);
        }
        newest as f64 - viewer.t()
    };
    assert!(play(&mut viewer, 30) < 1500.0);
    viewer.press(Key::J);
    assert!(play(&mut viewer, 10) > 9000.0);
    assert!(matches!(viewer.player().playhead.status(), Status::Behind { .. }));
    viewer.click("Go live");
    assert!(play(&mut viewer, 20) < 1500.0);
    assert_eq!(viewer.player().playhead.status(), Status::Live);

    viewer.run(4.0);
    assert!(viewer.shows("Waiting for data"));
    viewer.1.send(Update::Link(Link::Reconnecting { reason: "the server went away".to_owned() }));
    viewer.run(0.2);
    assert!(viewer.shows("Reconnecting: the server went away"));
}

#[test]
fn a_missing_file_is_explained_on_screen_and_another_can_be_typed() {
    let mut viewer = Viewer::new(start("absent.ndjson"));
    assert!(viewer.shows("cannot be played") && viewer.shows("absent.ndjson"));
    viewer.type_text("\"made-up\"");
    viewer.press(Key::Enter);
    viewer.run(0.2);
    assert!(viewer.player().has_picture());
    assert!(!viewer.shows("cannot be played") && !viewer.shows("Open a match"));
}

#[test]
fn a_dropped_file_or_a_pasted_path_opens_but_other_pasted_text_does_not() {
    #[derive(Debug)]
    struct Dropped(PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            Err("the player opens it by name".to_owned())
        }
    }
    let mut viewer = Viewer::paused();
    viewer.0.event(egui::Event::Paste("some words".to_owned()));
    viewer.run(0.2);
    assert!(viewer.player().playhead.is_paused());
    viewer.0.event(egui::Event::Paste("made-up\n".to_owned()));
    viewer.run(0.3);
    assert!(viewer.player().is_running());

    let mut viewer = Viewer::paused();
    viewer.0.input_mut().dropped_files.push(Arc::new(Dropped("made-up".into())));
    viewer.run(0.3);
    assert!(viewer.player().is_running());
}

#[test]
fn a_script_sent_before_the_match_has_come_runs_in_order_once_it_has() {
    let mut viewer = Viewer::receiving(Link::Recorded, start("sent"));
    for line in [
        r#"{"command":"pause"}"#,
        r#"{"command":"seek","to":"goal:1"}"#,
        r#"{"command":"step","frames":2}"#,
        r#"{"command":"seek","to":"soon"}"#,
        r#"{"command":"wait","secs":1}"#,
        r#"{"command":"camera","name":"follow"}"#,
    ] {
        viewer.send(line);
    }
    viewer.run(0.2);
    let mut messages = made_up_match();
    let rest = messages.split_off(100);
    viewer.deliver(messages);
    viewer.run(0.2);
    viewer.deliver(rest);
    viewer.run(0.5);
    assert_near(viewer.t(), GOAL_MS as f64 + 200.0);
    assert!(viewer.shows("\"soon\" is not a time"));
    assert_eq!(viewer.player().presentation.stage.camera(), CameraMode::Director);
    viewer.run(1.0);
    assert_eq!(viewer.player().presentation.stage.camera(), CameraMode::Follow);
}

#[test]
fn a_bad_command_is_told_what_is_wrong_with_it() {
    for (line, words) in [
        ("pause", "JSON object"),
        (r#"{"command":"dance"}"#, "is not a command"),
        (r#"{"command":"camera","name":"blimp"}"#, "tactical"),
        (r#"{"command":"seek"}"#, "missing field `to`"),
    ] {
        assert!(Command::parse(line).unwrap_err().contains(words), "{line}");
    }
}

#[test]
fn every_command_in_the_manual_is_understood() {
    let manual = include_str!("../../../../../docs/watching.md");
    let examples: Vec<_> = manual.split('`').filter(|code| code.starts_with("{\"command\"")).collect();
    assert!(examples.len() > 25);
    for example in examples {
        Command::parse(example).unwrap();
    }
}

#[test]
fn a_flood_of_updates_is_spread_over_frames_and_none_is_lost() {
    let mut viewer = Viewer::receiving(Link::Recorded, start("sent"));
    viewer.deliver(testing::jogging_match(10_000, 100));
    viewer.run(0.2);
    frames(10_100..110_100).into_iter().for_each(|frame| viewer.deliver(vec![frame]));
    viewer.0.step();
    let after_one = viewer.player().timeline().unwrap().frame_count();
    assert!((102..250).contains(&after_one) && viewer.player().has_backlog(), "{after_one}");
    viewer.run(2.0);
    assert_eq!(viewer.player().timeline().unwrap().frame_count(), 1101);
}

#[test]
fn the_first_picture_waits_for_the_time_that_was_asked_for_in_an_archive_with_holes() {
    for at in ["50s", "0:50"] {
        let mut viewer = Viewer::receiving(Link::Recorded, Start { at: at.parse().ok(), ..start("sent") });
        viewer.deliver([testing::jogging_match(2000, 100), frames(90_000..92_000)].concat());
        viewer.run(0.3);
        assert!(!viewer.player().has_picture(), "{at}");
        assert!(viewer.1.wanted.lock().unwrap().unwrap().abs_diff(50_000) < 1000, "{at}");
        viewer.deliver(frames(48_000..55_000));
        viewer.0.step();
        assert_near(viewer.player().scene.as_ref().unwrap().t, 50_000.0);
    }
}

#[test]
fn unseen_a_replay_waits_and_a_live_match_keeps_to_its_edge() {
    let mut replay = Viewer::new(start("made-up"));
    let before = replay.t();
    replay.0.state_mut().pass_unseen(30.0);
    assert_eq!(replay.t(), before);

    let mut live = Viewer::receiving(Link::Live { chunk_secs: None }, start("sent"));
    live.deliver(testing::jogging_match(1000, 100));
    live.0.step();
    for t in (1100..60_000).step_by(100) {
        live.deliver(frames(t..t + 1));
        live.0.state_mut().pass_unseen(0.1);
    }
    assert_eq!(live.player().playhead.status(), Status::Live);
    assert!((59_000.0..59_900.0).contains(&live.t()), "{}", live.t());
}

#[test]
fn a_source_that_needs_an_answer_asks_and_is_opened_again_with_it() {
    let mut question = touchline_wire::Question::default();
    question.doubt = "the unit is not clear".to_owned();
    for (label, unit) in [("metres", "m"), ("centimetres", "cm")] {
        let mut answer = touchline_wire::Answer::default();
        (answer.label, answer.flags) = (label.to_owned(), vec![format!("--units={unit}")]);
        (answer.pitch, answer.people) =
            (Some(glam::vec2(105.0, 68.0)), vec![(Some(0), glam::vec2(4000.0, 0.0))]);
        question.answers.push(answer);
    }
    let mut viewer = Viewer::new(start("sent"));
    viewer.1.send(question.into());
    viewer.run(0.2);
    assert!(viewer.player().has_question() && viewer.shows("The unit is not clear"));
    viewer.click("Centimetres");
    assert_eq!(viewer.player().sources, ["sent", "--units=cm"]);
    assert!(!viewer.player().has_question());
}
