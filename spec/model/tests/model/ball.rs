use glam::{Vec2, Vec3};
use touchline_model::{BALL_RADIUS, Timeline, testing};

fn sampled(times: impl IntoIterator<Item = i64>, path: impl Fn(f32) -> Vec3) -> Timeline {
    testing::timeline(times.into_iter().map(|t| testing::frame(t, path(t as f32 / 1000.0), &[])))
}

fn at_10_hz(path: impl Fn(f32) -> Vec3) -> Timeline {
    sampled((0..=2000).step_by(100), path)
}

fn worst_error(timeline: &Timeline, span: std::ops::Range<i32>, path: impl Fn(f32) -> Vec3) -> f32 {
    span.map(|t| timeline.ball_at(t.into()).unwrap().pos.distance(path(t as f32 / 1000.0)))
        .fold(0.0, f32::max)
}

#[test]
fn a_lob_follows_its_parabola_through_uneven_frames() {
    let lob = |s: f32| Vec3::new(14.0 * s, 0.0, BALL_RADIUS + 10.0 * s - 4.905 * s * s);
    let timeline = sampled([0, 60, 250, 330, 520, 700, 760, 950, 1150, 1200, 1400], lob);
    assert!(worst_error(&timeline, 0..1400, lob) < 0.002);
}

#[test]
fn a_tight_steady_curve_stays_round() {
    let circle = |s: f32| (Vec2::from_angle(3.0 * s) * 5.0).extend(BALL_RADIUS);
    // Straight lines would be 5.6 cm out.
    assert!(worst_error(&at_10_hz(circle), 200..1800, circle) < 0.005);
}

#[test]
fn the_ball_lies_still_until_it_is_kicked_on_or_between_frames() {
    for kick_secs in [1.0, 1.03, 1.08] {
        let kick = |s: f32| Vec3::new(25.0 * (s - kick_secs).max(0.0), 0.0, BALL_RADIUS);
        assert!(worst_error(&at_10_hz(kick), 0..2000, kick) < 0.005, "kicked at {kick_secs}");
    }
}

#[test]
fn a_bounce_reaches_the_turf_and_never_enters_it() {
    for bounce_secs in [1.0, 1.05] {
        let bounce = |s: f32| {
            let since: f32 = s - bounce_secs;
            let height = if since < 0.0 { -10.0 * since } else { 6.2 * since } - 4.905 * since * since;
            Vec3::new(8.0 * s, 0.0, BALL_RADIUS + height)
        };
        let timeline = at_10_hz(bounce);
        assert!(worst_error(&timeline, 0..2000, bounce) < 0.02, "bounced at {bounce_secs}");
        assert!((0..2000).all(|t| timeline.ball_at(t.into()).unwrap().pos.z >= BALL_RADIUS - 1e-5));
    }
}

#[test]
fn a_reset_is_a_cut() {
    let reset = |s: f32| Vec3::new(if s < 0.95 { 53.0 } else { 0.0 }, 0.0, BALL_RADIUS);
    let timeline = at_10_hz(reset);
    assert!(
        (0..2000).all(|t| timeline.ball_at(t.into()).unwrap().pos.x == if t < 1000 { 53.0 } else { 0.0 })
    );
}

#[test]
fn with_no_data_the_ball_coasts_for_200_ms_by_its_positions_not_its_vel() {
    let frames = [0, 100].map(|t| {
        let mut frame = testing::frame(t, Vec3::new(t as f32 / 100.0, 0.0, BALL_RADIUS), &[]);
        frame.ball.vel = Some(Vec3::Y * 30.0);
        frame
    });
    let timeline = testing::timeline(frames);
    for (t, x) in [(50.0, 0.5), (200.0, 2.0), (300.0, 3.0), (5000.0, 3.0)] {
        assert!(timeline.ball_at(t).unwrap().pos.abs_diff_eq(Vec3::new(x, 0.0, BALL_RADIUS), 1e-4), "at {t}");
    }
    assert!(timeline.sample(300.0).unwrap().holding && !timeline.sample(50.0).unwrap().holding);
}
