use egui::vec2;
use touchline_board::{Board, BoardCommand, Overlay};

use crate::{Desk, short_match};

fn offside_legend(desk: &Desk) -> String {
    desk.texts().into_iter().map(|(text, _)| text).find(|text| text.contains("from goal")).unwrap()
}

#[test]
fn a_dragged_defender_moves_the_offside_line_until_the_playhead_moves_or_it_is_saved() {
    let mut desk = Desk::new(Board::new(&[Overlay::Offside]), short_match());
    desk.host().board.host_mut().is_paused = true;
    let (truth, from) = (offside_legend(&desk), desk.home_disc(3));
    let to = from - vec2(90.0, 0.0);
    desk.drag(from, to);
    let supposed = offside_legend(&desk);
    assert!(supposed != truth && desk.home_disc(3).distance(to) < 3.0, "{truth}");
    desk.seek(10_100.0);
    desk.seek(10_000.0);
    assert_eq!(offside_legend(&desk), truth);

    desk.drag(from, to);
    desk.press("Save as a drawing");
    desk.seek(10_100.0);
    desk.seek(10_000.0);
    assert_eq!(offside_legend(&desk), supposed);
    desk.apply(BoardCommand::Undo);
    assert_eq!(offside_legend(&desk), truth);
}

#[test]
fn a_legend_costs_the_pitch_little_and_a_bookmarks_first_name_is_no_caption() {
    let mut desk = Desk::new(Board::default(), short_match());
    let span = |desk: &Desk| desk.home_disc(1).distance(desk.home_disc(10));
    let before = span(&desk);
    desk.apply(BoardCommand::Toggle(Overlay::Voronoi));
    desk.apply(BoardCommand::Bookmark);
    assert!(span(&desk) > 0.96 * before && desk.shows("Voronoi"));
    assert!(!desk.shows("Bookmark 1"));
}
