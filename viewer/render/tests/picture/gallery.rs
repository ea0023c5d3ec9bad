//! Fixed scenes against reference images.

use touchline_render::Quality::{High, Low, Medium};
use touchline_scene::NetHit;

use crate::*;

#[track_caller]
fn matches_reference(name: &str, scene: &Scene, settings: &Settings) {
    let picture = draw(scene, settings);
    reference::assert_matches(&format!("tests/picture/references/{name}.png"), &picture, &rig().gpu);
}

#[test]
fn the_wide_shot_by_day_matches_its_reference() {
    matches_reference("wide-day", &wide_shot(), &settings(Medium, ""));
}

#[test]
fn a_goal_in_the_evening_matches_its_reference() {
    let mut scene = goal_shot();
    scene.mood.celebration = [0.0, 1.0];
    scene.mood.net_hit = Some(NetHit { pos: vec3(54.5, 1.0, 1.2), age_secs: 0.1 });
    matches_reference("goal-evening", &scene, &settings(High, "base = 'evening'"));
}

#[test]
fn the_bowl_at_night_matches_its_reference() {
    matches_reference("bowl-night", &bowl_shot(), &settings(High, "base = 'night'"));
}

#[test]
fn a_footballer_in_close_up_matches_his_reference() {
    let mut init = testing::init();
    init.teams[0].kit.extra.insert("pattern".to_owned(), "stripes".into());
    let messages = testing::jogging_match(8000, 100).into_iter().skip(1);
    let timeline = Timeline::from_messages([init.into()].into_iter().chain(messages)).unwrap();
    let mut scene = touchline_scene::Stage::default().scene(&timeline, 5000.0, 16.0 / 9.0, 1.0);
    let (him, ahead) = (scene.figures[8].pos.extend(1.0), Vec2::from_angle(scene.figures[8].yaw + 0.5));
    scene.camera = Camera { position: him + (ahead * 9.0).extend(0.5), target: him, fov_y: 0.23 };
    scene.previous_camera = scene.camera;
    matches_reference("footballer", &scene, &settings(High, ""));
}

#[test]
fn a_small_pitch_seen_from_outside_matches_its_reference() {
    let mut scene = scene_from(vec3(-30.0, -62.0, 34.0), Vec3::ZERO, 34.0);
    scene.ground = Ground { size: Vec2::new(42.0, 25.0), surface: Surface::Synthetic, is_football: true };
    matches_reference("small-cutaway", &scene, &settings(Low, ""));
}
