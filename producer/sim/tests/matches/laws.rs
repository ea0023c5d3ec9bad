//! The laws of the game.

use glam::Vec2;
use touchline_model::{Anim, BALL_RADIUS, Clock, EventKind, PenaltyOutcome, Restart, Severity, State};
use touchline_sim::{Config, Tuning};

use crate::{Played, STEP_MS, ball, find, for_any_match, wild};

const LINES: Vec2 = Vec2::new(52.5 + BALL_RADIUS, 34.0 + BALL_RADIUS);

fn is_in_goal(frame: &State) -> bool {
    let pos = frame.ball.pos;
    (LINES.x..54.6).contains(&pos.x.abs()) && pos.y.abs() < 3.72 && pos.z < 2.5
}

#[test]
fn a_goal_is_the_ball_over_the_line_and_the_score_follows() {
    for_any_match(|played| {
        let mut score = [0, 0];
        for (index, (event, frame)) in played.moments().enumerate() {
            let EventKind::Goal { player, team, own_goal, .. } = event else { continue };
            let side = played.init.side_of_team(team).unwrap().index();
            assert!(
                is_in_goal(frame) && frame.ball.pos.x * played.direction(frame, side) > 0.0,
                "at {}",
                frame.t
            );
            assert!(played.at(frame.t - STEP_MS).ball.pos.x.abs() < LINES.x + 0.02, "late at {}", frame.t);
            assert_eq!(played.side_of(player) != side, *own_goal);
            score[side] += 1;
            assert_eq!(
                played.events[index + 1].kind,
                EventKind::ScoreChange { home: score[0], away: score[1] }
            );
        }
        for frame in
            played.frames.iter().filter(|frame| frame.live == Some(true) && frame.t < played.final_whistle())
        {
            let is_throw = frame.ball.pos.z > 1.5 && ball(frame).y.abs() < 35.0;
            let beyond = ball(frame).abs() - LINES;
            assert!(
                beyond.x < 0.02 && (beyond.y < 0.02 || is_throw),
                "play goes on at {} with {beyond}",
                frame.t
            );
        }
    });
}

#[test]
fn each_restart_is_taken_by_the_right_side_from_the_right_place() {
    for_any_match(|played| {
        let mut owed = None;
        for (event, frame) in played.moments() {
            match event {
                EventKind::OutOfBounds { restart, touched_by } => owed = Some((restart, touched_by, frame)),
                EventKind::PeriodEnd { .. } => owed = None,
                EventKind::Kickoff { .. } => {
                    assert_eq!(ball(frame), Vec2::ZERO);
                    for side in 0..2 {
                        let is_over =
                            |pos: Vec2| pos.x * played.direction(frame, side) > 0.1 && pos.length() > 1.0;
                        assert!(
                            !played.team(frame, side).any(|player| is_over(player.pos)),
                            "at {}",
                            frame.t
                        );
                    }
                }
                EventKind::Pass { from: taker, .. } | EventKind::Shot { player: taker, .. } => {
                    let Some((restart, touched_by, out)) = owed.take() else { continue };
                    let side = played.side_of(taker);
                    assert!(
                        touched_by.as_ref().is_none_or(|id| played.side_of(id) != side),
                        "at {}",
                        frame.t
                    );
                    assert_eq!(played.at(frame.t - STEP_MS).live, Some(false));
                    let spot = ball(frame) * played.direction(frame, side);
                    let (is_right, clearance) = match restart {
                        Restart::ThrowIn => {
                            let is_overhead =
                                frame.ball.pos.z > 2.0 && find(frame, taker).anim == Anim::Throw;
                            let is_where_it_left = ball(frame).distance(ball(out)) < 2.0;
                            (is_overhead && is_where_it_left && ball(out).y.abs() > LINES.y, 1.9)
                        }
                        Restart::Corner => {
                            (Vec2::new(52.5, 34.0).distance(spot.with_y(spot.y.abs())) < 1.0, 9.0)
                        }
                        Restart::GoalKick => {
                            (spot.x < -47.0 && spot.y.abs() < 9.16 && ball(out).x.abs() > LINES.x, 9.0)
                        }
                        Restart::Penalty => (spot == Vec2::new(41.5, 0.0), 9.0),
                        _ => (ball(frame).distance(ball(out)) < 3.0, 8.9),
                    };
                    assert!(is_right, "{restart:?} from {spot} at {}", frame.t);
                    let nearest = played.team(frame, 1 - side).map(|player| player.pos.distance(ball(frame)));
                    let nearest = nearest.fold(f32::MAX, f32::min);
                    assert!(
                        nearest > clearance,
                        "an opponent is {nearest} m from the {restart:?} at {}",
                        frame.t
                    );
                }
                _ => {}
            }
        }
    });
}

#[test]
fn offside_is_given_exactly_when_the_receiver_was_beyond_the_line() {
    for_any_match(|played| {
        let beyond_line = |frame: &State, id: &str| {
            let side = played.side_of(id);
            let along = |pos: Vec2| pos.x * played.direction(frame, side);
            let mut opponents: Vec<f32> =
                played.team(frame, 1 - side).map(|player| along(player.pos)).collect();
            opponents.sort_by(|a, b| b.total_cmp(a));
            along(find(frame, id).pos) - opponents[1].max(along(ball(frame))).max(0.0)
        };
        let (mut kicked, mut is_exempt) = (&played.frames[0], false);
        for (event, frame) in played.moments() {
            match event {
                EventKind::OutOfBounds { restart, .. } => is_exempt = *restart != Restart::FreeKick,
                EventKind::Offside { player } => assert!(beyond_line(kicked, player) > 0.0, "at {}", frame.t),
                EventKind::Pass { to: Some(to), success: Some(true), .. } if !is_exempt => {
                    assert!(beyond_line(frame, to) < 0.25, "{to} is let off at {}", frame.t);
                }
                _ => {}
            }
            if let EventKind::Pass { .. } | EventKind::Shot { .. } = event {
                (kicked, is_exempt) = (frame, false);
            }
        }
    });
}

#[test]
fn the_sent_off_and_the_substituted_leave_and_never_return() {
    let played = Played::new(Config::seeded(6).with_minutes(45.0), Tuning { card_chance: 10.0, ..wild() });
    let (mut gone, mut booked, mut counts, mut changes) = (Vec::new(), Vec::new(), [11, 11], [0, 0]);
    for (event, frame) in played.moments() {
        match event {
            EventKind::Foul { player, severity: Severity::Yellow, .. } => {
                assert!(!booked.contains(player), "{player} stays on with two yellow cards");
                booked.push(player.clone());
            }
            EventKind::Foul { player, severity: Severity::Red, .. } => {
                gone.push(player);
                counts[played.side_of(player)] -= 1;
            }
            EventKind::Substitution { player_in, player_out, .. } => {
                assert!(frame.live == Some(false) && find(frame, player_in).pos.y < -34.0);
                assert!(find(played.at(frame.t - 2000), player_in).pos.y < -34.0, "he is seen to wait");
                let greeting = [player_in, player_out].map(|id| find(played.at(frame.t + 520), id).pos);
                assert!(greeting[0].distance(greeting[1]) < 1.2, "{greeting:?} at {}", frame.t);
                gone.push(player_out);
                changes[played.side_of(player_in)] += 1;
            }
            EventKind::Pass { .. } => {
                assert_eq!([0, 1].map(|side| played.team(frame, side).count()), counts, "at {}", frame.t);
                assert!(frame.players.iter().all(|player| !gone.contains(&&player.id)));
            }
            _ => {}
        }
    }
    assert!(
        counts != [11, 11] && changes.iter().all(|count| (1..=5).contains(count)),
        "{counts:?} {changes:?}"
    );
}

#[test]
fn the_clock_runs_through_added_time_and_the_teams_change_ends() {
    let played = Played::new(Config::seeded(2).with_minutes(20.0), Tuning::default());
    let mut began = 0;
    for (event, frame) in played.moments() {
        let clock = Clock::parse(frame.clock_display.as_ref().unwrap()).unwrap();
        match *event {
            EventKind::PeriodStart { period } => {
                began = frame.t;
                assert_eq!((frame.period, clock.seconds), (Some(period), 600 * u32::from(period - 1)));
                assert!(find(frame, "H1").pos.x * played.direction(frame, 0) < -30.0);
            }
            EventKind::PeriodEnd { period } => {
                assert_eq!(clock.seconds, 600 * u32::from(period));
                assert_eq!(clock.added, Some((frame.t - began) as u32 / 1000 - 600));
                assert!(clock.added > Some(10));
            }
            _ => {}
        }
    }
    assert!(began > 600_000);
}

#[test]
fn a_drawn_knockout_has_extra_time_and_a_shoot_out_that_stops_when_decided() {
    let mut shootouts = 0;
    for seed in 0..8 {
        let played =
            Played::new(Config::seeded(seed).with_minutes(1.0).with_knockout(true), Tuning::default());
        let (mut taken, mut scored) = ([0_u32; 2], [0_u32; 2]);
        let is_decided = |taken: [u32; 2], scored: [u32; 2]| {
            let rounds = taken[0].max(taken[1]).max(5);
            (0..2).any(|side| scored[side] > scored[1 - side] + rounds - taken[1 - side])
        };
        for (event, frame) in played.moments() {
            match event {
                EventKind::ShootoutStart => assert_eq!(frame.period, Some(4)),
                EventKind::PenaltyAttempt { player, outcome, .. } => {
                    assert!(!is_decided(taken, scored) && taken[0].abs_diff(taken[1]) <= 1);
                    assert_eq!(*outcome == PenaltyOutcome::Scored, is_in_goal(frame));
                    let goes_in_later = (0..50).any(|step| is_in_goal(played.at(frame.t + step * STEP_MS)));
                    assert_eq!(is_in_goal(frame), goes_in_later, "seed {seed} at {}", frame.t);
                    taken[played.side_of(player)] += 1;
                    scored[played.side_of(player)] += u32::from(is_in_goal(frame));
                }
                EventKind::ShootoutEnd { winner, score } => {
                    assert!(is_decided(taken, scored));
                    assert_eq!([score.home, score.away], scored);
                    assert_eq!(*winner, played.init.teams[usize::from(scored[1] > scored[0])].id);
                    shootouts += 1;
                }
                _ => {}
            }
        }
    }
    assert!(shootouts >= 4);
}
