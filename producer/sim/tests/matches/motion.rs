//! The physical limits.

use glam::Vec2;
use touchline_model::{Anim, BALL_RADIUS, EventKind, PlayerState};
use touchline_sim::{Config, Tuning};

use crate::{Played, STEP, ball, find, for_any_match};

#[test]
fn nobody_teleports_or_outruns_a_sprinter() {
    for_any_match(|played| {
        for pair in played.frames.windows(2) {
            let people = |index: usize| pair[index].players.iter().chain(&pair[index].officials);
            for (before, after) in people(0).zip(people(1)).filter(|(before, after)| before.id == after.id) {
                let speed = before.pos.distance(after.pos) / STEP;
                assert!(speed < 10.5, "{} does {speed} m/s at {}", after.id, pair[1].t);
                let turn = touchline_model::wrap_angle(after.facing - before.facing).abs();
                assert!(turn < 0.36, "{} spins {turn} at {}", after.id, pair[1].t);
            }
        }
    });
}

#[test]
fn acceleration_is_human() {
    for_any_match(|played| {
        let frames: Vec<_> = played.frames.iter().step_by(12).collect();
        for three in frames.windows(3) {
            for ((a, b), c) in three[0].players.iter().zip(&three[1].players).zip(&three[2].players) {
                let acceleration = (a.pos - 2.0 * b.pos + c.pos).length() / (12.0 * STEP).powi(2);
                // Allowing for a collision.
                assert!(
                    a.id != c.id || acceleration < 14.0,
                    "{} pulls {acceleration} at {}, {}",
                    a.id,
                    b.pos,
                    three[1].t
                );
            }
        }
    });
}

#[test]
fn players_do_not_run_through_each_other() {
    for_any_match(|played| {
        for frame in played.frames.iter().step_by(2) {
            for (index, a) in frame.players.iter().enumerate() {
                for b in &frame.players[..index] {
                    assert!(a.pos.distance(b.pos) > 0.35, "{} is inside {} at {}", a.id, b.id, frame.t);
                }
            }
        }
    });
}

#[test]
fn the_ball_never_jumps_and_its_velocity_is_true() {
    for_any_match(|played| {
        let mut impulses = 0;
        for pair in played.frames.windows(2) {
            let (before, after) = (&pair[0].ball, &pair[1].ball);
            let measured = (after.pos - before.pos) / STEP;
            assert!(measured.length() < 35.0, "the ball does {measured} at {}", pair[1].t);
            assert!(after.pos.z >= BALL_RADIUS - 1e-4 && after.pos.z < 25.0, "it is at {}", after.pos);
            impulses += usize::from(measured.distance(before.vel.unwrap()) > 1.0);
        }
        assert!(impulses * 30 < played.frames.len(), "{impulses} of {} frames disagree", played.frames.len());
    });
}

#[test]
fn whoever_kicks_saves_or_tackles_is_at_the_ball() {
    for_any_match(|played| {
        for (event, frame) in played.moments() {
            let (reach, anims): (f32, &[Anim]) = match event {
                EventKind::Pass { .. } => (1.2, &[Anim::Pass, Anim::Kick, Anim::Header, Anim::Throw]),
                EventKind::Shot { .. } => (1.2, &[Anim::Shoot, Anim::Header]),
                EventKind::Tackle { .. } => (1.2, &[Anim::Tackle]),
                EventKind::Save { .. } | EventKind::Offside { .. } => (1.45, &Anim::ALL),
                EventKind::Foul { .. } => (2.4, &Anim::ALL),
                _ => continue,
            };
            let player = find(frame, event.actor().unwrap());
            let gap = player.pos.distance(ball(frame));
            assert!(
                gap < reach && anims.contains(&player.anim),
                "{event:?} at {}: {gap} m, {player:?}",
                frame.t
            );
        }
        for frame in &played.frames {
            let gap = frame.ball.carrier.as_ref().map_or(0.0, |id| find(frame, id).pos.distance(ball(frame)));
            assert!(gap < 2.7, "the carrier is {gap} m from the ball at {}", frame.t);
        }
    });
}

#[test]
fn a_ball_comes_back_over_the_boards_only_from_somebody_who_stays_behind_them() {
    let played = Played::new(Config::seeded(3).with_minutes(45.0), Tuning::default());
    let is_beyond_boards = |place: Vec2| place.x.abs() > 56.9 || place.y.abs() > 38.4;
    let mut returns = 0;
    for pair in played.frames.windows(2) {
        let attendant = pair[1].officials.get(3);
        assert!(attendant.is_none_or(|him| is_beyond_boards(him.pos)), "he is in front at {}", pair[1].t);
        let [before, after] = [0, 1].map(|index| pair[index].ball.vel.unwrap().truncate().length());
        if is_beyond_boards(ball(&pair[1])) && after > before + 2.0 {
            let is_throwing =
                |him: &PlayerState| him.anim == Anim::Throw && him.pos.distance(ball(&pair[1])) < 1.0;
            assert!(attendant.is_some_and(is_throwing), "it moves by itself at {}", pair[1].t);
            returns += usize::from(pair[1].ball.pos.z > 2.0);
        }
    }
    assert!(returns > 3, "{returns}");
}

#[test]
fn no_match_stalls() {
    for_any_match(|played| {
        let (mut last_kick, mut last_live) = (0, 0);
        let mut kicks =
            played.events.iter().filter(|event| matches!(event.kind, EventKind::Pass { .. })).peekable();
        for frame in &played.frames {
            if frame.live == Some(true) {
                last_live = frame.t;
            }
            if kicks.next_if(|kick| kick.t <= frame.t).is_some() || frame.live == Some(false) {
                last_kick = frame.t;
            }
            assert!(frame.t - last_live < 100_000, "dead since {last_live}");
            assert!(frame.t - last_kick < 35_000, "no pass since {last_kick}");
        }
    });
}
