//! Moving through the match.

use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use super::{GOAL_MS, Viewer, assert_near};

#[test]
fn space_and_the_button_both_pause_and_play() {
    let mut viewer = Viewer::paused();
    viewer.run(1.0);
    assert_eq!(viewer.t(), 0.0);
    viewer.click("Play");
    let start = viewer.t();
    viewer.run(1.0);
    assert_near(viewer.t() - start, 1000.0);
    viewer.press(Key::Space);
    assert!(viewer.player().playhead.is_paused());
}

#[test]
fn dragging_the_timeline_scrubs_as_the_pointer_moves() {
    let mut viewer = Viewer::paused();
    viewer.button(viewer.on_track(0.25), true);
    assert_near(viewer.t(), 25_000.0);
    for (share, t) in [(0.55, 55_000.0), (0.4, 40_000.0), (-0.2, 0.0), (0.1, 10_000.0)] {
        viewer.0.hover_at(viewer.on_track(share) - vec2(0.0, 200.0));
        viewer.0.step();
        assert_near(viewer.t(), t);
        assert_near(viewer.player().scene.as_ref().unwrap().t, t);
    }
    viewer.button(viewer.on_track(0.1), false);
    viewer.0.hover_at(viewer.on_track(0.9));
    viewer.run(0.5);
    assert_near(viewer.t(), 10_000.0);
}

#[test]
fn clicking_a_marker_goes_to_just_before_its_event() {
    let mut viewer = Viewer::paused();
    viewer.click_at(viewer.on_track(0.602) - vec2(0.0, 16.0));
    assert_near(viewer.t(), GOAL_MS as f64 - 3000.0);
}

#[test]
fn keys_seek_and_step_as_in_other_players() {
    let mut viewer = Viewer::paused();
    for (key, t) in [
        (Key::Num5, 50_000.0),
        (Key::ArrowLeft, 45_000.0),
        (Key::L, 55_000.0),
        (Key::Period, 55_100.0),
        (Key::Comma, 55_000.0),
        (Key::P, 17_000.0),
        (Key::N, 57_000.0),
        (Key::End, 100_000.0),
    ] {
        viewer.press(key);
        assert_near(viewer.t(), t);
    }
    viewer.click("Step back");
    assert_near(viewer.t(), 99_900.0);
}

#[test]
fn speed_is_set_by_menu_and_keys_and_runs_backwards() {
    let mut viewer = Viewer::paused();
    viewer.press(Key::Num5);
    viewer.click("Speed");
    viewer.click("4×");
    viewer.0.key_press_modifiers(Modifiers::SHIFT, Key::Comma);
    viewer.press(Key::D);
    let start = viewer.t();
    viewer.run(1.0);
    assert_near(viewer.t() - start, -2000.0);
}

#[test]
fn a_loop_repeats_between_its_points_until_it_is_stopped() {
    let mut viewer = Viewer::paused();
    viewer.press(Key::Num3);
    viewer.click("Set loop start");
    viewer.0.key_press_modifiers(Modifiers::SHIFT, Key::ArrowRight);
    viewer.press(Key::Backslash);
    assert_eq!(viewer.player().presentation.board.marks(), (Some(30_000.0), Some(31_000.0)));
    viewer.press(Key::Space);
    for _ in 0..10 {
        viewer.run(0.35);
        assert!((30_000.0..=31_000.0).contains(&viewer.t()), "{}", viewer.t());
    }
    viewer.click("Stop looping");
    viewer.run(1.5);
    assert!(viewer.t() > 31_000.0);
}

#[test]
fn going_to_a_time_outside_the_match_says_so_and_can_be_put_right() {
    let mut viewer = Viewer::paused();
    viewer.press(Key::G);
    viewer.type_text("1:100");
    viewer.press(Key::Enter);
    assert!(viewer.shows("is not a time"));
    viewer.press(Key::Backspace);
    viewer.press(Key::Enter);
    assert_near(viewer.t(), 70_000.0);

    viewer.press(Key::G);
    viewer.type_text("67");
    viewer.press(Key::Enter);
    assert!(viewer.shows("outside the match"));
    viewer.press(Key::Escape);
    assert!(!viewer.shows("outside the match"));
    assert_near(viewer.t(), 70_000.0);
}

#[test]
fn typing_that_outruns_a_slow_frame_reaches_the_dialog_and_not_the_keys() {
    let mut viewer = Viewer::paused();
    let down = |key| Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    for (key, text) in [(Key::G, "g"), (Key::Num9, "9"), (Key::S, "s")] {
        viewer.0.input_mut().events.extend([down(key), Event::Text(text.to_owned())]);
    }
    viewer.0.input_mut().events.push(down(Key::Enter));
    viewer.run(0.5);
    assert_near(viewer.t(), 9000.0);
}

#[test]
fn the_event_list_filters_by_kind_and_by_name_and_goes_to_a_row() {
    let mut viewer = Viewer::paused();
    viewer.press(Key::E);
    assert!(viewer.shows("Goal Home 9") && viewer.shows("Yellow card Away 4"));
    viewer.click("Goals");
    assert!(viewer.shows("Goal Home 9") && !viewer.shows("Yellow card"));
    viewer.click("All");
    viewer.click("Search events");
    viewer.type_text("away");
    assert!(!viewer.shows("Goal Home 9"));
    viewer.click("Yellow card Away 4");
    assert_near(viewer.t(), 17_000.0);
}

#[test]
fn the_controls_fade_while_playing_and_come_back_with_the_pointer() {
    let mut viewer = Viewer::paused();
    viewer.run(4.0);
    assert!(viewer.0.query_by_label("Timeline").is_some());
    viewer.press(Key::Space);
    viewer.run(4.0);
    assert!(viewer.0.query_by_label("Timeline").is_none());
    viewer.0.hover_at(egui::pos2(300.0, 200.0));
    viewer.run(0.3);
    assert!(viewer.0.query_by_label("Timeline").is_some());
}

#[test]
fn a_paused_viewer_stops_asking_for_frames() {
    let mut viewer = Viewer::paused();
    viewer.run(2.0);
    assert_eq!(
        viewer.0.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay,
        std::time::Duration::MAX
    );
}
