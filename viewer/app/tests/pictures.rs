//! The graphics and the board, against reference images.

#[path = "../../render/tests/picture/reference.rs"]
mod reference;

use touchline_app::{Headless, Overlay, QualityChoice, Sheet, ViewOptions};
use touchline_model::{Event, EventKind, testing};
use touchline_scene::CameraMode;

#[track_caller]
fn matches_reference(name: &str, view: ViewOptions) {
    let goal = EventKind::Goal { player: "H9".into(), team: "H".into(), assist: None, own_goal: false };
    let messages = testing::jogging_match(9000, 100).into_iter().skip(1);
    let timeline = testing::timeline(messages.chain([Event::new(2000, goal).into()]));
    let view = ViewOptions { size: Some([640, 360].into()), quality: Some(QualityChoice::Low), ..view };
    let mut headless = Headless::new(&view).unwrap();
    let picture = headless.picture(&timeline, 5000.0).unwrap();
    reference::assert_matches(&format!("tests/references/{name}.png"), &picture, &headless.compositor.gpu);
}

#[test]
fn the_score_radar_and_a_caption_match_their_reference() {
    matches_reference(
        "graphics",
        ViewOptions { camera: Some(CameraMode::Broadcast), ..ViewOptions::default() },
    );
}

#[test]
fn the_board_with_overlays_matches_its_reference() {
    let overlays = vec![Overlay::Control, Overlay::Offside];
    let view = ViewOptions {
        camera: Some(CameraMode::Tactical),
        overlays,
        sheet: Sheet::Hidden,
        ..ViewOptions::default()
    };
    matches_reference("board", view);
}
