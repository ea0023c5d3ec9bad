use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use touchline_model::{Event, EventKind, PersonSample, Side, State, Timeline, testing};

fn runner(t: i64, x: f32) -> State {
    testing::frame(t, Vec3::ZERO, &[("H7", Vec2::new(x, 0.0))])
}

fn h7(timeline: &Timeline, t: f64) -> Option<PersonSample> {
    timeline.person_at(timeline.find("H7").unwrap(), t)
}

/// H7 runs at 2 m/s, and is missing from the frames strictly between these times.
fn with_gap(from: i64, to: i64) -> Timeline {
    testing::timeline((0..=8000).step_by(100).map(|t| match from < t && t < to {
        true => testing::frame(t, Vec3::ZERO, &[]),
        false => runner(t, t as f32 / 500.0),
    }))
}

#[test]
fn position_is_linear_and_yaw_takes_the_short_way() {
    let mut frames = [runner(0, 0.0), runner(100, 0.8)];
    (frames[0].players[0].facing, frames[1].players[0].facing) = (PI - 0.1, -PI + 0.3);
    let person = h7(&testing::timeline(frames), 50.0).unwrap();
    assert_eq!((person.pos.x, person.vel.x), (0.4, 8.0));
    assert!((person.facing - (-PI + 0.1)).abs() < 1e-3);
}

#[test]
fn a_short_gap_is_bridged() {
    let person = h7(&with_gap(1000, 3000), 2000.0).unwrap();
    assert_eq!((person.pos.x, person.opacity, person.carried), (4.0, 1.0, true));
}

#[test]
fn after_a_long_gap_he_fades_until_seen_again() {
    let timeline = with_gap(1000, 6000);
    let seen = |t| h7(&timeline, t).map(|person| (person.pos.x, person.opacity));
    assert_eq!(
        [seen(2900.0), seen(3200.0), seen(3500.0), seen(6000.0)],
        [Some((2.0, 1.0)), Some((2.0, 0.5)), None, Some((12.0, 1.0))]
    );
    assert_eq!(timeline.sample(0.0).unwrap().people.len(), 1, "the rest of the roster is never seen");
}

#[test]
fn nothing_is_interpolated_across_a_jump_or_a_period_boundary() {
    let next_period = State { period: Some(2), ..runner(100, 0.5) };
    for second in [runner(100, 30.0), next_period] {
        let timeline = testing::timeline([runner(0, 0.0), second]);
        assert_eq!(h7(&timeline, 99.0).unwrap().pos.x, 0.0);
        assert!(timeline.frame(1).unwrap().is_cut());
    }
}

#[test]
fn a_stranger_is_drawn_with_no_side_and_one_warning() {
    let timeline = testing::timeline([0, 100].map(|t| testing::frame(t, Vec3::ZERO, &[("who", Vec2::ONE)])));
    assert_eq!(timeline.person(timeline.sample(0.0).unwrap().people[0].ix).side, None);
    assert_eq!(
        timeline.warnings().iter().map(|warning| (warning.count, &*warning.detail)).collect::<Vec<_>>(),
        [(1, "who")]
    );
}

#[test]
fn ends_are_worked_out_for_each_period() {
    let timeline = testing::timeline((0..40).map(|index| {
        let mut frame = testing::jogging_frame(index * 100);
        if index < 20 {
            frame.players.iter_mut().for_each(|player| player.pos = -player.pos);
        } else {
            frame.period = Some(2);
        }
        frame
    }));
    let directions = |t| Side::BOTH.map(|side| timeline.attack_direction(side, t));
    assert_eq!([directions(500.0), directions(3000.0)], [[-1.0, 1.0], [1.0, -1.0]]);
}

#[test]
fn a_period_that_only_an_event_announces_is_a_cut_too() {
    let mut timeline =
        testing::timeline([0, 100].map(|t| State { period: None, ..runner(t, t as f32 / 200.0) }));
    timeline.push(&Event::new(100, EventKind::PeriodStart { period: 2 }).into()).unwrap();
    assert_eq!(h7(&timeline, 99.0).unwrap().pos.x, 0.0);
}
