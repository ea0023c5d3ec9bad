use egui_kittest::kittest::Queryable;
use touchline_board::{Board, BoardRequest};

use crate::{Desk, short_match};

impl Desk {
    pub fn press(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }
}

#[test]
fn a_shots_build_up_is_marked_from_the_turnover_and_exported() {
    let mut desk = Desk::new(Board::default(), short_match());
    ["Notes", "Build-up", "Export clip"].into_iter().for_each(|label| desk.press(label));
    let wanted = [BoardRequest::Seek(11_000.0), BoardRequest::ExportClip { from: 11_000.0, to: 22_500.0 }];
    assert_eq!(desk.host().requests, wanted);
}

#[test]
fn clicking_a_plot_seeks_to_that_time() {
    let mut desk = Desk::new(Board::default(), short_match());
    desk.press("Teams");
    desk.press("Width plot");
    assert!(matches!(desk.host().requests[..], [BoardRequest::Seek(t)] if (t - 15_000.0).abs() < 200.0));
}

#[test]
fn clicking_a_player_shows_his_speed_and_distance() {
    let mut desk = Desk::new(Board::default(), short_match());
    desk.click(desk.home_disc(9));
    assert!(desk.shows("3.0 m/s · 90 m"), "{:?}", desk.texts());
}

#[test]
fn each_saved_table_is_a_new_file_beside_the_replay() {
    let folder = tempfile::tempdir().unwrap();
    let mut board = Board::default();
    board.open_notes(&folder.path().join("game.ndjson")).unwrap();
    let mut desk = Desk::new(board, short_match());
    ["Players", "Save as CSV", "Save as CSV"].into_iter().for_each(|label| desk.press(label));
    for name in ["game.ndjson.stats.csv", "game.ndjson.stats.2.csv"] {
        assert_eq!(std::fs::read_to_string(folder.path().join(name)).unwrap().lines().count(), 1 + 22 + 2);
    }
}
