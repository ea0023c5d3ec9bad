use std::path::Path;

use egui::Key;
use touchline_scene::Status;

use super::{Viewer, assert_near};

impl Viewer {
    fn on_board() -> Self {
        let mut viewer = Self::paused();
        viewer.press(Key::F4);
        viewer.run(0.5);
        viewer
    }

    fn with_playlist(json: &str) -> Self {
        let mut viewer = Self::paused();
        viewer.0.state_mut().add_playlist(Path::new("list.json"), json.as_bytes());
        viewer.send(r#"{"command":"play_playlist"}"#);
        viewer
    }

    fn view(&self) -> (&str, Option<String>) {
        let shown = &self.player().presentation;
        (shown.stage.choice().name(), shown.hud.title_card.clone().map(|[heading, _]| heading))
    }
}

#[test]
fn results_are_stepped_through_and_added_to_a_playlist_that_outlasts_the_match() {
    let mut viewer = Viewer::on_board();
    ["Find", "Kind of moment", "Goals"].into_iter().for_each(|label| viewer.click(label));
    viewer.press(Key::N);
    assert_near(viewer.t(), 60_000.0);
    viewer.click("Add all to playlist");
    viewer.click("Add all to playlist");
    viewer.send(r#"{"command":"open","sources":["made-up"]}"#);
    viewer.run(0.5);
    let clips = &viewer.player().presentation.board.playlist().clips;
    assert_eq!((clips.len(), &clips[0].source[..]), (1, &["made-up".to_owned()][..]));
    assert!(clips[0].covers(60_000));
}

#[test]
fn a_playlist_plays_its_cards_freezes_and_views_and_then_puts_the_view_back() {
    let mut viewer = Viewer::with_playlist(
        r#"{"clips":[{"from":10000,"to":12000,"title":"One","camera":"eye","follow":"H7","freezes":[{"t":11000,"secs":2}]},
                     {"from":5000,"to":6000}]}"#,
    );
    viewer.run(1.0);
    assert_eq!((viewer.view(), viewer.t()), (("eye", Some("One".to_owned())), 10_000.0));
    viewer.run(3.0);
    assert_eq!((viewer.view(), viewer.t()), (("eye", None), 11_000.0));
    viewer.run(2.7);
    assert!((5000.0..6000.0).contains(&viewer.t()), "{}", viewer.t());
    assert_eq!(viewer.view(), ("director", None));
    viewer.run(2.0);
    assert_eq!(viewer.player().playhead.status(), Status::Paused);
    assert!((6000.0..6100.0).contains(&viewer.t()), "{}", viewer.t());
}

#[test]
fn a_clip_of_a_match_that_cannot_be_opened_says_so_and_shows_no_other() {
    let mut viewer =
        Viewer::with_playlist(r#"{"clips":[{"from":9000,"to":12000,"source":["gone"],"match_id":"x"}]}"#);
    viewer.run(0.5);
    assert!(viewer.shows("open its match first") && viewer.t() == 0.0);
}

#[test]
fn marking_a_range_leaves_the_tables_covering_the_whole_match() {
    let mut viewer = Viewer::on_board();
    viewer.click("Players");
    [Key::I, Key::L, Key::O].into_iter().for_each(|key| viewer.press(key));
    assert_eq!(viewer.player().presentation.board.range(), Some((0.0, 10_000.0)));
    viewer.click("Copy table");
    assert!(viewer.shows("Whole match: copied"));
}
