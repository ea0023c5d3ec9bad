use std::fs;
use std::path::Path;

use egui::{Event, Key, pos2, vec2};
use glam::Vec2;
use serde_json::Value;
use touchline_board::{Board, BoardCommand, BoardRequest, NotesError, Tool};
use touchline_scene::CameraMode;

use crate::{Desk, SIZE, scene, short_match};

const NOTES: &str = "game.ndjson.notes.json";

fn open(folder: &Path) -> (Desk, Result<(), NotesError>) {
    let mut board = Board::default();
    let opened = board.open_notes(&folder.join("game.ndjson"));
    (Desk::new(board, short_match()), opened)
}

fn saved(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn kinds(folder: &Path) -> Vec<String> {
    let notes = saved(&folder.join(NOTES));
    notes["drawings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|drawing| drawing["kind"].as_str().unwrap().to_owned())
        .collect()
}

impl Desk {
    fn draw(&mut self, tool: Tool) {
        self.apply(BoardCommand::Tool(tool));
        self.drag(pos2(420.0, 200.0), pos2(520.0, 240.0));
    }

    fn measurement(&self) -> Option<String> {
        self.texts().into_iter().map(|(text, _)| text).find(|text| text.ends_with(" m"))
    }
}

#[test]
fn every_tool_draws_and_the_drawings_come_back_for_their_time_only() {
    let folder = tempfile::tempdir().unwrap();
    let (mut desk, _) = open(folder.path());
    [Tool::Ruler, Tool::Arrow, Tool::Zone, Tool::Spotlight].into_iter().for_each(|tool| desk.draw(tool));
    desk.apply(BoardCommand::Tool(Tool::Link));
    [desk.home_disc(2), desk.home_disc(3), pos2(20.0, 20.0)].into_iter().for_each(|at| desk.click(at));
    desk.apply(BoardCommand::Tool(Tool::Text));
    desk.click(pos2(600.0, 700.0));
    desk.0.event(Event::Text("Press here".to_owned()));
    desk.0.key_press(Key::Enter);
    desk.settle();
    desk.apply(BoardCommand::Bookmark);
    assert_eq!(kinds(folder.path()), ["ruler", "arrow", "zone", "spotlight", "link", "text"]);

    let (mut again, opened) = open(folder.path());
    opened.unwrap();
    assert!(again.shows("Press here") && again.host().board.bookmarks().eq([(10_000.0, "Bookmark 1")]));
    again.seek(16_000.0);
    assert!(!again.shows("Press here"));
}

#[test]
fn a_ruler_between_two_players_follows_them() {
    let mut desk = Desk::new(Board::default(), short_match());
    desk.apply(BoardCommand::Tool(Tool::Ruler));
    desk.drag(desk.home_disc(2), desk.home_disc(5));
    for t in [10_000.0, 13_000.0] {
        desk.seek(t);
        let timeline = &desk.host().timeline;
        let [a, b] = ["H2", "H5"].map(|id| timeline.person_at(timeline.find(id).unwrap(), t).unwrap().pos);
        assert_eq!(desk.measurement(), Some(format!("{:.1} m", a.distance(b))));
    }
}

#[test]
fn a_drawing_made_under_a_3d_camera_lands_on_the_grass_under_the_pointer() {
    let folder = tempfile::tempdir().unwrap();
    let (mut desk, _) = open(folder.path());
    desk.host().camera = CameraMode::Broadcast;
    desk.apply(BoardCommand::Tool(Tool::Arrow));
    desk.drag(pos2(400.0, 700.0), pos2(800.0, 600.0));
    let head = saved(&folder.path().join(NOTES))["drawings"][0]["points"][1].clone();
    let head: Vec2 = serde_json::from_value(head).unwrap();
    let camera = scene(&desk.host().timeline, 10_000.0, CameraMode::Broadcast).camera;
    let seen = camera.project(head.extend(0.0), SIZE.x / SIZE.y).unwrap() * Vec2::new(SIZE.x, SIZE.y);
    assert!(seen.distance(Vec2::new(800.0, 600.0)) < 2.0, "{seen}");
}

#[test]
fn undo_and_redo_step_through_drawing_moving_and_deleting() {
    let folder = tempfile::tempdir().unwrap();
    let (mut desk, _) = open(folder.path());
    desk.draw(Tool::Arrow);
    let drawn = saved(&folder.path().join(NOTES));
    desk.apply(BoardCommand::Tool(Tool::Select));
    desk.drag(pos2(470.0, 220.0), pos2(470.0, 220.0) + vec2(0.0, 60.0));
    let moved = saved(&folder.path().join(NOTES));
    assert_ne!(drawn, moved);
    desk.apply(BoardCommand::DeleteDrawing);
    assert!(kinds(folder.path()).is_empty());
    for (command, wanted) in
        [(BoardCommand::Undo, &moved), (BoardCommand::Undo, &drawn), (BoardCommand::Redo, &moved)]
    {
        desk.apply(command);
        assert_eq!(saved(&folder.path().join(NOTES)), *wanted);
    }
    desk.draw(Tool::Zone);
    desk.apply(BoardCommand::Redo);
    assert_eq!(kinds(folder.path()), ["arrow", "zone"], "new work ends what could be redone");
    (0..4).for_each(|_| desk.apply(BoardCommand::Undo));
    assert!(kinds(folder.path()).is_empty());
}

#[test]
fn a_damaged_or_newer_file_is_never_overwritten_and_new_work_is_still_saved() {
    let cases = [
        ("{\"version\":1,\"draw", "cannot be read"),
        ("{\"version\":2}", "newer"),
        ("{\"version\":1,\"mine\":[]}", "mine"),
    ];
    for (contents, words) in cases {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(NOTES), contents).unwrap();
        let (mut desk, opened) = open(folder.path());
        assert!(opened.unwrap_err().to_string().contains(words));
        desk.apply(BoardCommand::Bookmark);
        desk.apply(BoardCommand::Bookmark);
        assert!(
            matches!(&desk.host().requests[..], [BoardRequest::Notice(text)] if text.contains("notes.2.json"))
        );
        assert_eq!(fs::read_to_string(folder.path().join(NOTES)).unwrap(), contents);
        assert_eq!(
            saved(&folder.path().join("game.ndjson.notes.2.json"))["bookmarks"].as_array().unwrap().len(),
            2
        );
    }
}

#[test]
fn two_windows_on_one_replay_do_not_overwrite_each_other() {
    let folder = tempfile::tempdir().unwrap();
    open(folder.path()).0.draw(Tool::Ruler);
    let (mut first, mut second) = (open(folder.path()).0, open(folder.path()).0);
    first.draw(Tool::Arrow);
    second.draw(Tool::Zone);
    assert_eq!(kinds(folder.path()), ["ruler", "arrow"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_file_of_version_1_opens_whole_and_is_saved_as_it_was() {
    let stored = include_str!("../fixtures/version-1.notes.json");
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(NOTES), stored).unwrap();
    let (mut desk, opened) = open(folder.path());
    opened.unwrap();
    assert!(["Déjà free", "Overload on the left", "13.0 m"].iter().all(|words| desk.shows(words)));
    desk.apply(BoardCommand::Bookmark);
    desk.apply(BoardCommand::Undo);
    assert_eq!(saved(&folder.path().join(NOTES)), serde_json::from_str::<Value>(stored).unwrap());
}

#[test]
fn a_drawing_absurdly_far_away_is_not_drawn() {
    let marks = |x: &str| {
        let zone =
            format!(r#"{{"during":{{"from":0,"to":9000}},"kind":"zone","points":[[{x},-20],[52,20]]}}"#);
        let (folder, mut board, timeline) = (tempfile::tempdir().unwrap(), Board::default(), short_match());
        fs::write(folder.path().join(NOTES), format!(r#"{{"version":1,"drawings":[{zone}]}}"#)).unwrap();
        board.open_notes(&folder.path().join("game.ndjson")).unwrap();
        board.ground_marks(&timeline, &scene(&timeline, 5000.0, CameraMode::Broadcast))
    };
    assert!(!marks("30").is_empty());
    assert_eq!(marks("3e38"), []);
}
