//! Links to a moment.

use touchline_scene::CameraMode;

use super::{Viewer, assert_near, start};
use crate::{Address, Command};

fn opened(query: &str) -> Viewer {
    let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    let mut start = start("made-up");
    pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect::<Address>().apply_to(&mut start);
    Viewer::new(start)
}

fn query_of(viewer: &Viewer) -> String {
    let address = Address::of(viewer.player()).unwrap();
    let given = address.pairs().iter().filter(|(_, value)| !value.is_empty());
    given.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("&")
}

#[test]
fn a_link_shows_what_it_names_and_the_address_names_what_is_shown() {
    let link = "t=42.5s&camera=free&follow=H9&overlay=control&theme=night&hud=off&paused=1";
    let mut viewer = opened(link);
    assert_near(viewer.t(), 42_500.0);
    assert_eq!(query_of(&viewer), link);
    for line in
        [r#"{"command":"camera","name":"director"}"#, r#"{"command":"board","action":"clear_overlays"}"#]
    {
        viewer.send(line);
    }
    viewer.run(0.1);
    assert_eq!(query_of(&viewer), "t=42.5s&follow=H9&theme=night&hud=off&paused=1");
}

#[test]
fn a_bad_parameter_costs_only_itself_and_says_so() {
    let viewer = opened("camera=blimp&t=0:30&theme=/etc/passwd&utm_source=x&paused=1");
    assert_near(viewer.t(), 30_000.0);
    assert_eq!(viewer.player().presentation.stage.camera(), CameraMode::Director);
    assert!(viewer.shows("camera=blimp was ignored") && viewer.shows("the themes are day"));
}

#[test]
fn added_time_survives_a_query_turning_its_plus_into_a_space() {
    let mut start = start("made-up");
    Address::from_iter([("t".to_owned(), "45 2:10".to_owned())]).apply_to(&mut start);
    assert_eq!(start.at, "45+2:10".parse().ok());
}

#[test]
fn with_the_controls_off_only_a_script_works_the_viewer() {
    let mut viewer = opened("controls=off&paused=1");
    viewer.press(egui::Key::Space);
    assert!(!viewer.shows("Timeline") && !viewer.player().is_running());
    viewer.send(r#"{"command":"play"}"#);
    viewer.run(0.1);
    assert!(viewer.player().is_running());
}

#[test]
fn commands_that_open_or_save_are_known_from_those_that_only_look() {
    let reaches_files = |line| Command::parse(line).unwrap().reaches_files();
    assert!(
        reaches_files(r#"{"command":"open","sources":["sim:1"]}"#)
            && reaches_files(r#"{"command":"screenshot"}"#)
    );
    assert!(reaches_files(r#"{"command":"board","action":"bookmark"}"#));
    assert!(
        !reaches_files(r#"{"command":"seek","to":"1s"}"#)
            && !reaches_files(r#"{"command":"board","action":"reset_view"}"#)
    );
}

#[test]
fn a_screen_reader_is_told_the_score_and_the_news_of_the_moment() {
    let summary = opened("t=61s&paused=1").player().summary().unwrap();
    assert_eq!((&*summary.score, &*summary.news), ("Home 1 – 0 Away", "Goal: Home 9"));
    assert_eq!(opened("t=59s&paused=1").player().summary().unwrap().news, "");
}
