use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use touchline_model::BALL_RADIUS;

use super::*;
use crate::pitch;

/// The ball after each step, and whether it has hit the woodwork by then.
fn flight(pos: Vec3, vel: Vec3, spin: Vec3) -> impl Iterator<Item = (Ball, bool)> {
    (0..500).scan((Ball { pos, vel, spin }, false), |(ball, has_hit), _| {
        *has_hit |= ball.step();
        Some((*ball, *has_hit))
    })
}

#[test]
fn a_dropped_ball_bounces_to_about_a_third_of_its_height_and_comes_to_rest() {
    let heights: Vec<f32> =
        flight(Vec3::Z * 2.11, Vec3::ZERO, Vec3::ZERO).map(|(ball, _)| ball.pos.z - BALL_RADIUS).collect();
    let rebound = heights[18..].iter().copied().fold(0.0, f32::max);
    assert!((0.65..0.78).contains(&rebound), "{rebound}");
    assert_eq!(heights[499], 0.0);
}

#[test]
fn sidespin_bends_a_free_kick_by_metres() {
    let bend = |spin: f32| {
        let mut flight = flight(Vec3::Z * BALL_RADIUS, vec3(25.0, 0.0, 6.0), Vec3::Z * spin);
        flight.find(|(ball, _)| ball.pos.x > 22.0).unwrap().0.pos.y
    };
    assert_eq!(bend(0.0), 0.0);
    assert!((2.0..4.5).contains(&bend(55.0)) && bend(-55.0) == -bend(55.0), "{}", bend(55.0));
}

#[test]
fn an_aimed_ball_arrives_where_and_when_it_was_meant_to() {
    let (from, target, spin) = (vec3(-20.0, 0.0, BALL_RADIUS), vec3(20.0, 10.0, 1.8), vec3(0.0, -20.0, 35.0));
    let (lofted, _) = flight(from, launch(from, target, 60.0 * STEP, spin), spin).nth(59).unwrap();
    assert!(lofted.pos.distance(target) < 0.4, "{}", lofted.pos);

    let speed = roll_speed(20.0, 7.0);
    let (rolled, _) =
        flight(from, Vec3::X * speed, Vec3::ZERO).nth((roll_secs(speed, 7.0) / STEP) as usize).unwrap();
    assert!(rolled.pos.x.abs() < 0.4 && (rolled.vel.x - 7.0).abs() < 0.2, "{rolled:?}");
}

#[test]
fn the_hardest_shot_cannot_pass_through_a_post_the_bar_or_the_net() {
    for start in (0..40).map(|shift| 50.0 + shift as f32 * 0.035) {
        let shot = |y, z| flight(vec3(start, y, z), Vec3::X * 34.0, Vec3::ZERO);
        for (y, z) in [(3.72, 1.0), (0.0, 2.51)] {
            let (ball, has_hit) = shot(y, z).nth(4).unwrap();
            assert!(has_hit && ball.vel.x < -15.0, "{ball:?}");
        }
        assert!(
            shot(2.0, 1.0)
                .all(|(ball, has_hit)| ball.pos.x < pitch::HALF_LENGTH + pitch::NET_DEPTH && !has_hit)
        );
    }
    let mut from_the_side = flight(vec3(53.5, 8.0, 1.0), Vec3::Y * -30.0, Vec3::ZERO);
    assert!(!from_the_side.any(|(ball, _)| pitch::in_net(ball.pos.xy())));
}

#[test]
fn a_sprinter_covers_thirty_metres_in_a_human_time_and_as_far_as_his_stride_foretells() {
    let start = Body::standing(Vec2::ZERO, Vec2::X, 9.0);
    let (mut body, mut secs) = (start, 0.0);
    while body.pos.x < 30.0 {
        body.step(&Order::go(Vec2::X * 50.0, 20.0), secs, Vec2::ZERO);
        secs += STEP;
    }
    assert!((4.0..4.8).contains(&secs), "{secs}");
    assert!(start.shortfall(body.pos, Stride::new(secs, 0.0)).abs() < 1.0);
}

#[test]
fn a_defender_backs_off_facing_the_ball_until_he_has_to_run() {
    let facing_after = |retreat: f32, speed: f32| {
        let mut body = Body::standing(Vec2::ZERO, Vec2::X, 9.0);
        for _ in 0..40 {
            body.step(&Order::go(Vec2::X * -retreat, speed), 0.0, Vec2::X * 20.0);
        }
        assert!(body.vel.x < -1.0);
        body.face.x
    };
    assert!(facing_after(5.0, 2.0) > 0.9 && facing_after(30.0, 7.0) < -0.9);
}

#[test]
fn a_keeper_walks_round_the_net_to_a_ball_behind_it() {
    let (mut body, ball) = (Body::standing(Vec2::new(51.0, 0.5), Vec2::X, 8.0), Vec2::new(56.0, -1.0));
    for _ in 0..400 {
        body.step(&Order::go(ball, 2.0), 0.0, ball);
        assert!(!pitch::in_net(body.pos), "{}", body.pos);
    }
    assert!(body.pos.distance(ball) < 0.3, "{}", body.pos);
}
