//! What is worked out from positions alone, on scripted moves.

use std::f32::consts::FRAC_PI_2;
use std::fmt::Write;

use glam::{Vec2, vec2};
use touchline_model::Side::{Away, Home};
use touchline_model::{Anim, EventKind, Restart};

use crate::{Imported, folder_with};

/// Home's 1 to 11, and then away's. Home attacks +x.
pub fn stations() -> Vec<Vec2> {
    let home = [
        (-50, 0),
        (-35, -20),
        (-36, -6),
        (-36, 6),
        (-35, 20),
        (-20, -12),
        (-20, 12),
        (-10, -25),
        (-1, 0),
        (-10, 25),
        (-12, 0),
    ];
    let home = home.map(|(x, y)| vec2(x as f32, y as f32));
    home.into_iter().chain(home.map(|pos| vec2(pos.x.abs().max(10.0), pos.y + 2.0))).collect()
}

/// Plays `seconds` at 25 Hz. The ball goes straight between its `marks`; `moves` may shift or remove players.
fn play(seconds: u32, marks: &[(f32, Vec2)], moves: impl Fn(f32, &mut Vec<Vec2>)) -> Imported {
    let mut text = "time,team,player,x,y\n".to_owned();
    for t in (0..seconds * 25).map(|frame| frame as f32 / 25.0) {
        let next = marks.partition_point(|&(at, _)| at <= t).clamp(1, marks.len() - 1);
        let ((start, from), (end, to)) = (marks[next - 1], marks[next]);
        let ball = from.lerp(to, ((t - start) / (end - start)).clamp(0.0, 1.0));
        writeln!(text, "{t},ball,,{},{}", ball.x, ball.y).unwrap();
        let mut players = stations();
        moves(t, &mut players);
        for (index, pos) in players.iter().enumerate() {
            let (team, shirt) = if index < 11 { ("home", index + 1) } else { ("away", index - 10) };
            writeln!(text, "{t},{team},{shirt},{},{}", pos.x, pos.y).unwrap();
        }
    }
    Imported::from(folder_with("move.csv", &text).path())
}

/// Home's 9 is alone in front of goal, and shoots at `target` after two seconds.
fn shot_at(target: Vec2) -> Imported {
    let spot = vec2(40.0, -1.0);
    play(5, &[(0.0, spot), (2.0, spot), (2.6, target)], |_, players| players[8] = spot - Vec2::X * 0.5)
}

#[test]
fn a_pass_is_found_and_players_it_flies_past_have_no_part_in_it() {
    let (from, to) = (stations()[1], stations()[4]);
    let imported = play(6, &[(0.0, from), (1.0, from), (3.0, to)], |_, _| {});
    let [pass] = imported.events_of("event.pass")[..] else { panic!("{:?}", imported.events) };
    let EventKind::Pass { from, to: Some(to), success: Some(true), .. } = &pass.kind else {
        panic!("{pass:?}")
    };
    assert_eq!((imported.shirt(from), imported.shirt(to)), ((Home, 2), (Home, 5)));
    assert!(pass.t.abs_diff(1000) <= 80 && pass.extra["x_derived"] == true);
    let carrier = |frame: usize| imported.frames[frame].ball.carrier.as_ref().map(|id| imported.shirt(id).1);
    assert_eq!([10, 42, 100].map(carrier), [Some(2), None, Some(5)]);
    let passer = imported.player(28, Home, 2);
    assert!(passer.anim == Anim::Pass && (passer.facing - FRAC_PI_2).abs() < 0.2, "{passer:?}");
}

#[test]
fn a_ball_over_the_touchline_is_a_failed_pass_and_a_throw_in() {
    let from = stations()[9];
    let imported = play(5, &[(0.0, from), (1.0, from), (2.0, vec2(-5.0, 37.0))], |_, _| {});
    assert!(matches!(
        imported.events_of("event.pass")[0].kind,
        EventKind::Pass { to: None, success: Some(false), .. }
    ));
    assert!(matches!(
        imported.events_of("event.out_of_bounds")[0].kind,
        EventKind::OutOfBounds { restart: Restart::ThrowIn, .. }
    ));
}

#[test]
fn a_first_time_clearance_is_a_kick_and_no_pass() {
    let (from, to) = (stations()[8], stations()[16]);
    let imported = play(5, &[(0.0, from), (1.0, from), (2.6, to), (3.6, vec2(25.0, -28.0))], |_, _| {});
    assert_eq!((imported.events_of("event.pass").len(), imported.player(68, Away, 6).anim), (1, Anim::Kick));
}

#[test]
fn a_shot_is_a_goal_a_miss_or_a_save() {
    let goal = shot_at(vec2(53.5, -2.5));
    assert_eq!((goal.score(), goal.events_of("event.shot").len()), ([1, 0], 1));
    assert!(goal.events_of("event.goal")[0].t > 2500, "the score changes when the ball goes in");
    assert_eq!(goal.player(100, Home, 9).anim, Anim::Celebrate);

    let miss = shot_at(vec2(54.0, -6.0));
    assert!(
        miss.score() == [0, 0]
            && matches!(miss.events_of("event.shot")[0].kind, EventKind::Shot { on_target: false, .. })
    );

    let save = shot_at(stations()[11]);
    assert!(matches!(save.events_of("event.shot")[0].kind, EventKind::Shot { saved: Some(true), .. }));
    assert_eq!(save.shirt(save.events_of("event.save")[0].kind.actor().unwrap()), (Away, 1));
}

#[test]
fn within_a_match_only_a_kick_off_confirms_a_goal() {
    let net = vec2(53.5, -2.5);
    let restarted_at = |spot: Vec2| {
        let marks = [(0.0, vec2(40.0, -1.0)), (2.0, vec2(40.0, -1.0)), (2.6, net), (8.0, net), (20.0, spot)];
        play(70, &marks, |t, players| {
            players[8] = if t < 10.0 { vec2(39.5, -1.0) } else { vec2(-10.0, 4.0) };
            players[19] = vec2(0.5, 0.0);
        })
    };
    let kicked_off = restarted_at(Vec2::ZERO);
    assert_eq!(kicked_off.score(), [1, 0]);
    assert_eq!(kicked_off.events_of("event.kickoff")[0].kind, EventKind::Kickoff { team: "away".into() });
    assert_eq!(
        restarted_at(vec2(47.0, 5.0)).score(),
        [0, 0],
        "it went over the bar, and a goal kick followed"
    );
}

#[test]
fn runners_face_their_way_and_others_watch_the_ball() {
    let imported = play(3, &[(0.0, vec2(-50.0, -30.0)), (1.0, vec2(-50.0, -30.0))], |t, players| {
        players[5].y += 6.0 * t;
        players[6].x += 1.2 * t;
    });
    let [runner, walker, keeper] = [6, 7, 1].map(|shirt| imported.player(40, Home, shirt));
    assert_eq!([runner.anim, walker.anim, keeper.anim], [Anim::Sprint, Anim::Walk, Anim::Idle]);
    assert!((runner.facing - FRAC_PI_2).abs() < 0.01 && (keeper.facing + FRAC_PI_2).abs() < 0.01);
}

#[test]
fn one_players_data_ending_as_anothers_starts_is_a_substitution() {
    let imported = play(30, &[(0.0, vec2(0.0, 20.0)), (1.0, vec2(0.0, 20.0))], |t, players| {
        if t >= 20.0 {
            players.push(players[15]);
            players[15] = Vec2::NAN;
        }
    });
    let [change] = imported.events_of("event.substitution")[..] else { panic!("{:?}", imported.events) };
    let EventKind::Substitution { player_in, player_out, .. } = &change.kind else { unreachable!() };
    assert_eq!(
        (change.t, imported.shirt(player_in), imported.shirt(player_out)),
        (20_000, (Away, 12), (Away, 5))
    );
}
