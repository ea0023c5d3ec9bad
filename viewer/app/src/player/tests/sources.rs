//! Opening matches, live sources, and scripts.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};

use egui::Key;
use touchline_client::{Feed, Link, Update};
use touchline_model::{Message, Timeline, testing};
use touchline_scene::{CameraMode, Status};

use super::{GOAL_MS, Viewer, assert_near, launch, made_up_match, wait_for};
use crate::{Command, Launch, Player};

/// A source whose updates the test sends. `deliver` returns once the player has stored them.
struct Source(mpsc::Sender<Update>);

impl Source {
    fn start(first: Link, launch: Launch) -> (Self, Viewer) {
        let (sender, updates) = mpsc::channel();
        sender.send(Update::Link(first)).unwrap();
        let feed = Mutex::new(Some(Feed::spawn(move |feed| {
            updates.iter().for_each(|update| _ = feed.send(update))
        })));
        let opener = Arc::new(move |_: &[String]| Ok(feed.lock().unwrap().take().unwrap()));
        (Self(sender), Viewer::of(Player::new(Launch { opener, ..launch })))
    }

    fn deliver(&self, viewer: &Viewer, messages: Vec<Message>) {
        let newest = messages
            .iter()
            .filter_map(|message| if let Message::State(state) = message { Some(state.t) } else { None })
            .max();
        self.0.send(Update::Messages(messages)).unwrap();
        wait_for(|| viewer.player().newest_t() == newest);
    }
}

fn frames(ms: std::ops::Range<i64>) -> Vec<Message> {
    ms.step_by(100).map(|t| testing::jogging_frame(t).into()).collect()
}

fn short_match_in(folder: &Path) -> PathBuf {
    let path = folder.join("short match.ndjson");
    std::fs::write(&path, testing::ndjson(&testing::jogging_match(7000, 100))).unwrap();
    path
}

#[test]
fn a_match_plays_while_it_loads_and_a_seek_ahead_waits_for_its_data() {
    let (source, mut viewer) = Source::start(Link::Recorded, launch("slow"));
    source.0.send(Update::Progress(0.1)).unwrap();
    source.deliver(&viewer, testing::jogging_match(10_000, 100));
    viewer.run(1.0);
    assert!(viewer.t() > 900.0 && !viewer.player().is_loaded());

    viewer.press(Key::Space);
    viewer.click_at(viewer.on_track(0.5));
    viewer.run(1.0);
    assert!(viewer.shows("Waiting for"));
    source.deliver(&viewer, frames(10_100..60_000));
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
        let (source, mut viewer) = Source::start(Link::Recorded, launch("archive"));
        let summary = if has_summary { part(0..100_000, false) } else { Vec::new() };
        source.0.send(Update::Progress(0.3)).unwrap();
        let start = vec![testing::init().into()];
        let around_the_seek = [part(90_000..95_000, true), part(85_000..90_000, true)].concat();
        source.deliver(&viewer, [start, summary, part(0..10_000, true), around_the_seek].concat());
        let score = |viewer: &mut Viewer, t: f64| {
            viewer.send(&format!(r#"{{"command":"scrub","t":{t}}}"#));
            viewer.run(0.1);
            let score = viewer.player().intake.reception().lock().score_at(t);
            assert_eq!(viewer.player().studio.hud.knows_score, score.is_some());
            score
        };
        assert_eq!(score(&mut viewer, 5000.0), Some([0, 0]));
        assert_eq!(score(&mut viewer, 91_000.0), has_summary.then_some([1, 0]));
        source.deliver(&viewer, [part(10_000..85_000, true), part(95_000..96_000, true)].concat());
        assert_eq!(score(&mut viewer, 91_000.0), Some([1, 0]));
    }
}

#[test]
fn an_endless_command_line_is_refused_and_the_next_is_obeyed() {
    let mut viewer = Viewer::paused();
    let lines = format!("{}\n{}", "x".repeat(200_000), r#"{"command":"play"}"#);
    viewer.player().remote(|| {}).send_lines(lines.as_bytes());
    viewer.run(0.2);
    assert!(viewer.shows("limit of 64 KiB") && !viewer.player().playhead.is_paused());
}

#[test]
fn a_live_match_can_be_rewound_and_rejoined_and_says_when_it_is_cut_off() {
    let (source, mut viewer) = Source::start(Link::Live { chunk_secs: None }, launch("live"));
    source.deliver(&viewer, testing::jogging_match(30_000, 100));
    let mut newest = 30_000;
    let mut play = |viewer: &mut Viewer, tenths: i64| {
        for _ in 0..tenths {
            newest += 100;
            source.deliver(viewer, frames(newest..newest + 1));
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
    source.0.send(Update::Link(Link::Reconnecting { reason: "the server went away".to_owned() })).unwrap();
    viewer.run_until(|viewer| viewer.shows("Reconnecting: the server went away"));
}

#[test]
fn a_missing_file_is_explained_on_screen_and_another_can_be_typed() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = Viewer::loaded(launch(folder.path().join("absent.ndjson").to_str().unwrap()));
    assert!(viewer.shows("cannot be played") && viewer.shows("absent.ndjson"));
    viewer.type_text(&format!("\"{}\"", short_match_in(folder.path()).display()));
    viewer.press(Key::Enter);
    viewer.run_until(|viewer| viewer.player().scene().is_some());
    viewer.run(0.2);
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
            std::fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = short_match_in(folder.path());
    let mut viewer = Viewer::paused();
    viewer.0.event(egui::Event::Paste("some words".to_owned()));
    viewer.run(0.2);
    assert!(viewer.player().playhead.is_paused());
    viewer.0.event(egui::Event::Paste(format!("{}\n", path.display())));
    viewer.run_until(|viewer| viewer.player().newest_t() == Some(7000));

    let mut viewer = Viewer::paused();
    viewer.0.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    viewer.run_until(|viewer| viewer.player().newest_t() == Some(7000));
}

#[test]
fn a_script_sent_before_the_match_has_come_runs_in_order_once_it_has() {
    let (source, mut viewer) = Source::start(Link::Recorded, launch("slow"));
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
    source.deliver(&viewer, messages);
    viewer.run(0.2);
    source.deliver(&viewer, rest);
    viewer.run(0.5);
    assert_near(viewer.t(), GOAL_MS as f64 + 200.0);
    assert!(viewer.shows("\"soon\" is not a time"));
    assert_eq!(viewer.player().studio.stage.camera(), CameraMode::Director);
    viewer.run(1.0);
    assert_eq!(viewer.player().studio.stage.camera(), CameraMode::Follow);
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
fn a_recording_holds_all_that_came_before_the_viewer_closed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("live.ndjson.gz");
    let record = Some(path.clone());
    let (source, viewer) =
        Source::start(Link::Live { chunk_secs: None }, Launch { record, ..launch("live") });
    source.deliver(&viewer, testing::jogging_match(3000, 100));
    drop(viewer);
    let recorded = Timeline::read(std::fs::File::open(path).unwrap()).unwrap();
    assert_eq!((recorded.frame_count(), recorded.warnings().is_empty()), (31, true));
}

#[test]
fn notes_on_a_source_that_is_no_file_are_saved_beside_its_recording() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer =
        Viewer::loaded(Launch { record: Some(folder.path().join("kept.ndjson")), ..launch("made-up") });
    viewer.press(Key::B);
    let notes = std::fs::read_to_string(folder.path().join("kept.ndjson.notes.json")).unwrap();
    assert_eq!(notes.matches("during").count(), 1);
}

#[test]
fn a_source_that_fails_leaves_an_earlier_recording_alone() {
    let folder = tempfile::tempdir().unwrap();
    let earlier = short_match_in(folder.path());
    let bytes = std::fs::read(&earlier).unwrap();
    let absent = folder.path().join("absent.ndjson");
    drop(Viewer::loaded(Launch { record: Some(earlier.clone()), ..launch(absent.to_str().unwrap()) }));
    assert_eq!(std::fs::read(earlier).unwrap(), bytes);
}

#[test]
fn faces_come_from_beside_the_stream_and_from_nowhere_else() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("match");
    std::fs::create_dir(&inner).unwrap();
    for place in [folder.path(), &inner] {
        image::RgbImage::new(30, 40).save(place.join("face.png")).unwrap();
    }
    let mut init = testing::init();
    for (player, uri) in init.teams[0].players.iter_mut().zip(["face.png", "../face.png", "match.ndjson"]) {
        player.face_uri = Some(uri.to_owned());
    }
    let path = inner.join("match.ndjson");
    std::fs::write(&path, testing::ndjson(&[init.into(), testing::jogging_frame(0).into()])).unwrap();
    let mut viewer = Viewer::loaded(launch(path.to_str().unwrap()));
    viewer.run_until(|viewer| !viewer.player().studio.is_loading());
    viewer.run(0.1);
    assert_eq!(viewer.player().studio.hud.portraits.keys().map(|ix| ix.index()).collect::<Vec<_>>(), [0]);
}
