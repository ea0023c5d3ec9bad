use egui::Shape;
use glam::{Vec2, Vec3};
use touchline_board::{Board, BoardCommand, Overlay, key_bindings};
use touchline_model::{Side, Sport, Timeline, testing};
use touchline_scene::CameraMode;

use crate::{Desk, scene, short_match};

#[test]
fn the_board_is_not_mirrored_and_can_keep_the_other_team_attacking_right() {
    let mut desk = Desk::new(Board::default(), short_match());
    // Home's keeper stands at −x, number 2 at −y and number 5 at +y.
    assert!(desk.home_disc(1).x < desk.home_disc(10).x && desk.home_disc(5).y < desk.home_disc(2).y);
    desk.apply(BoardCommand::Rightward(Some(Side::Away)));
    assert!(desk.home_disc(1).x > desk.home_disc(10).x && desk.home_disc(5).y > desk.home_disc(2).y);
}

#[test]
fn every_overlay_has_a_name_a_key_a_legend_and_marks_on_the_grass() {
    let timeline = short_match();
    let in_3d = scene(&timeline, 15_000.0, CameraMode::Broadcast);
    assert_eq!(Board::default().ground_marks(&timeline, &in_3d), []);
    for overlay in Overlay::ALL {
        assert_eq!(overlay.name().parse(), Ok(overlay));
        assert!(key_bindings().iter().any(|key| key.command == BoardCommand::Toggle(overlay)));
        let marks = Board::new(&[overlay]).ground_marks(&timeline, &in_3d);
        assert!(!marks.is_empty() && marks.len().is_multiple_of(3), "{overlay}");
        assert!(marks.iter().all(|mark| mark.pos.abs().cmplt(Vec2::new(56.0, 38.0)).all()), "{overlay}");
    }
    let mut desk = Desk::new(Board::new(&Overlay::ALL), timeline);
    desk.apply(BoardCommand::TogglePanel);
    assert!(Overlay::ALL.iter().all(|overlay| desk.shows(overlay.title())));
}

#[test]
fn marks_on_the_grass_lie_where_the_player_is() {
    let timeline = short_match();
    let mut board = Board::default();
    board.apply(BoardCommand::Select(vec!["H5".to_owned()]), &timeline, 0.0);
    let player = timeline.person_at(timeline.find("H5").unwrap(), 15_000.0).unwrap();
    let marks = board.ground_marks(&timeline, &scene(&timeline, 15_000.0, CameraMode::Follow));
    assert!(!marks.is_empty() && marks.iter().all(|mark| mark.pos.distance(player.pos) < 1.5));
}

#[test]
fn no_two_commands_share_a_key() {
    let keys = key_bindings();
    assert!(keys.iter().all(|key| keys.iter().filter(|other| other.shortcut == key.shortcut).count() == 1));
}

#[test]
fn estimated_and_missing_players_look_different_from_measured_ones() {
    let look = |is_estimated: bool, is_missing: bool| {
        let frames = (95..=105).map(|step| {
            let mut frame = testing::frame(step * 100, Vec3::X * 9.0, &[("H5", Vec2::ZERO)]);
            frame.players[0].estimated = is_estimated;
            frame.players.retain(|_| !(is_missing && step == 100));
            frame
        });
        let desk = Desk::new(Board::default(), testing::timeline(frames));
        let disc = desk.home_disc(5);
        let is_on_disc = |shape: &Shape| shape.visual_bounding_rect().center().distance(disc) < 15.0;
        let parts = desk.shapes().into_iter().filter(is_on_disc).filter_map(|shape| match shape {
            Shape::Circle(circle) => Some(circle.fill),
            _ => None,
        });
        (parts.collect::<Vec<_>>(), desk.shows("Estimated"))
    };
    let [measured, estimated, missing] = [look(false, false), look(true, false), look(false, true)];
    assert!(measured.0 != estimated.0 && estimated.0 != missing.0 && missing.0 != measured.0);
    assert_eq!([measured.1, estimated.1, missing.1], [false, true, true]);
}

#[test]
fn the_lines_are_the_pitchs_own_and_another_sport_gets_a_plain_field() {
    for (sport, length, width, lines) in [
        (Sport::Soccer, 105.0, 68.0, 15),
        (Sport::Soccer, 42.0, 25.0, 15),
        (Sport::Soccer, 36.0, 18.0, 15),
        (Sport::Basketball, 28.0, 15.0, 1),
    ] {
        let field = touchline_model::Field::grass(length, width);
        let init = touchline_model::MatchInit { sport, field, ..testing::init() };
        let mut desk = Desk::new(Board::default(), Timeline::new(init).unwrap());
        desk.apply(BoardCommand::TogglePanel);
        let paths = desk.shapes().into_iter().filter_map(|shape| match shape {
            Shape::Path(path) => Some(path.points),
            _ => None,
        });
        let (paths, pitch): (Vec<_>, _) = (paths.collect(), *desk.host().timeline.pitch());
        assert_eq!(paths.len(), lines);
        let painted = &paths[pitch.goal_outlines().count()..];
        let boundary = egui::Rect::from_points(&painted[0]);
        for point in painted.concat() {
            let place = (point - boundary.center()) * (length - 0.12) / boundary.width();
            assert!(
                pitch.markings().iter().any(|marking| marking.distance([place.x, place.y].into()) < 0.0),
                "{place}"
            );
        }
    }
}

#[test]
fn awkward_frames_give_finite_marks_for_every_overlay() {
    let crowd = [
        ("H2", Vec2::ONE),
        ("H3", Vec2::ONE),
        ("A2", Vec2::ONE),
        ("A3", Vec2::splat(900.0)),
        ("ghost", Vec2::ZERO),
    ];
    for players in [&crowd[..], &crowd[..1], &[], &[("H2", Vec2::X * 1e6), ("A2", Vec2::ZERO)]] {
        let frames = [9900, 10_000, 10_100, 20_000].map(|t| {
            let mut frame = testing::frame(t, Vec3::ZERO, players);
            frame.ball.tracked = false;
            frame.ball.carrier = Some("H2".into());
            frame
        });
        let timeline = testing::timeline(frames);
        for t in [10_000.0, 15_000.0] {
            let marks = Board::new(&Overlay::ALL)
                .ground_marks(&timeline, &scene(&timeline, t, CameraMode::Broadcast));
            assert!(marks.iter().all(|mark| mark.pos.is_finite()));
        }
        let mut desk = Desk::new(Board::new(&Overlay::ALL), timeline);
        desk.seek(15_000.0);
        assert!(desk.shows("No tracking here"));
    }
}

#[test]
fn flags_choose_the_style_team_range_and_filters() {
    let flags =
        ["light", "away-maps", "so-far", "live", "out-of-possession"].map(|name| name.parse().unwrap());
    let mut desk = Desk::new(Board::new(&[Overlay::Heatmap]).with_flags(&flags), short_match());
    assert!(desk.shows("Time, AWA outfield") && desk.shows("So far, live ball, out of possession"));
    assert!(desk.host().board.backdrop().intensity() > 0.9);
}
