//! Cameras, graphics and settings.

use egui::{Key, pos2, vec2};
use touchline_hud::Sheet;
use touchline_scene::{CameraMode, Shot};

use super::Viewer;

fn shot(viewer: &Viewer) -> Shot {
    viewer.player().scene.as_ref().unwrap().direction.shot
}

#[test]
fn cameras_switch_by_key_and_by_menu() {
    let mut viewer = Viewer::paused();
    for wanted in [Shot::Broadcast, Shot::Follow, Shot::Tactical, Shot::Free] {
        viewer.press(Key::C);
        assert_eq!(shot(&viewer), wanted);
    }
    viewer.press(Key::F1);
    assert_eq!(viewer.player().presentation.stage.camera(), CameraMode::Director);
    viewer.click("Camera");
    viewer.click("Tactical");
    viewer.run(0.5);
    assert_eq!(viewer.player().scene.as_ref().unwrap().board_opacity, 1.0);
}

#[test]
fn clicking_a_player_follows_him_until_escape() {
    let mut viewer = Viewer::paused();
    let scene = viewer.player().scene.as_ref().unwrap();
    let in_view = scene.figures.iter().find_map(|figure| {
        let place = scene.camera.project(figure.pos.extend(1.0), 1280.0 / 720.0)?;
        (place.min_element() > 0.1 && place.max_element() < 0.8).then_some((figure.ix, place))
    });
    let (ix, place) = in_view.unwrap();
    viewer.click_at(pos2(place.x * 1280.0, place.y * 720.0));
    assert_eq!((viewer.player().presentation.stage.followed(), shot(&viewer)), (Some(ix), Shot::Follow));
    viewer.press(Key::Escape);
    assert_eq!(viewer.player().presentation.stage.followed(), None);
}

#[test]
fn the_free_camera_orbits_by_dragging_and_zooms_by_scrolling() {
    let mut viewer = Viewer::paused();
    let offset = |viewer: &mut Viewer| {
        viewer.run(1.5);
        let camera = viewer.player().scene.as_ref().unwrap().camera;
        camera.position - camera.target
    };
    viewer.press(Key::F5);
    let before = offset(&mut viewer);
    viewer.button(pos2(400.0, 200.0), true);
    viewer.button(pos2(640.0, 200.0), false);
    let turned = offset(&mut viewer);
    assert!((before.truncate().angle_to(turned.truncate()) + 1.0).abs() < 0.05, "{before} to {turned}");
    let (unit, phase, modifiers) = (egui::MouseWheelUnit::Line, egui::TouchPhase::Move, Default::default());
    viewer.0.event(egui::Event::MouseWheel {
        unit,
        delta: vec2(0.0, 3.0),
        phase,
        modifiers,
        source: egui::MouseWheelSource::Unknown,
    });
    assert!(offset(&mut viewer).length() < turned.length() * 0.9);
}

#[test]
fn escape_closes_one_thing_at_a_time() {
    let mut viewer = Viewer::paused();
    for key in [Key::F6, Key::E, Key::Questionmark] {
        viewer.press(key);
    }
    let open = |viewer: &Viewer| {
        (viewer.shows("Keys"), viewer.shows("Search events"), viewer.player().presentation.hud.sheet)
    };
    assert_eq!(open(&viewer), (true, true, Sheet::Lineups));
    for wanted in [(false, true, Sheet::Lineups), (false, false, Sheet::Lineups), (false, false, Sheet::Auto)]
    {
        viewer.press(Key::Escape);
        assert_eq!(open(&viewer), wanted);
    }
}

#[test]
fn a_changed_setting_is_given_to_the_shell_once() {
    let mut viewer = Viewer::paused();
    viewer.click("Settings");
    viewer.click("Radar");
    let player = viewer.0.state_mut();
    let saved = player.take_changed_preferences().unwrap();
    assert_eq!(
        (saved.radar, saved.sound, &saved.recent[..]),
        (false, true, &[vec!["made-up".to_owned()]][..])
    );
    assert_eq!(player.take_changed_preferences(), None);
}

#[test]
fn every_panel_survives_any_window_size() {
    let mut viewer = Viewer::paused();
    for key in [Key::E, Key::F12, Key::F7, Key::Questionmark, Key::G] {
        viewer.press(key);
        for size in [vec2(1.0, 1.0), vec2(40.0, 900.0), vec2(900.0, 30.0), vec2(1280.0, 720.0)] {
            viewer.0.set_size(size);
            viewer.run(0.1);
        }
    }
    assert!(viewer.shows("Search events") && viewer.shows("Last state t") && viewer.shows("goal:2"));
}
