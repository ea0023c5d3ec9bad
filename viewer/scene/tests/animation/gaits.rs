use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, vec2, vec3};
use touchline_model::{Anim, BALL_RADIUS, testing};
use touchline_scene::{Bone, Figure, Gait};

use crate::drills::{Drill, MOMENT};
use crate::measure::{Slides, at, every_drill, film, jolt, play, spells};

/// The gaits of someone whose speed changes as given, by the second, for a minute.
fn gaits_at(speed: impl Fn(f32) -> f32) -> Vec<Gait> {
    let mut x = 0.0;
    let frames = (0..=1500).map(|frame| {
        x += speed(frame as f32 * 0.04) * 0.04;
        testing::frame(frame * 40, Vec3::ZERO, &[("H9", vec2(x, 0.0))])
    });
    let timeline = testing::timeline(frames.collect::<Vec<_>>());
    spells(play(&timeline, 0..60_000, 20).map(|(_, figures)| figures[0].gait))
        .into_iter()
        .map(|spell| spell.0)
        .collect()
}

#[test]
fn each_transition_fires_once_though_the_speed_wavers() {
    use Gait::*;
    let up_and_down = |secs: f32| ((25.0 - (secs - 30.0).abs()) * 0.28 + 0.12 * (secs * 5.0).sin()).max(0.0);
    assert_eq!(gaits_at(up_and_down), [Idle, Walk, Run, Sprint, Run, Walk, Idle]);
}

#[test]
fn between_two_thresholds_the_gait_stays_as_it_was() {
    use Gait::*;
    for (slow, between, fast, lower, upper) in
        [(0.1, 0.35, 0.6, Idle, Walk), (2.0, 2.3, 2.6, Walk, Run), (4.4, 4.75, 5.1, Run, Sprint)]
    {
        assert_eq!(gaits_at(|secs| if secs < 3.0 { slow } else { between }), [lower]);
        assert_eq!(gaits_at(|secs| if secs < 3.0 { fast } else { between }), [upper]);
        assert_eq!(
            gaits_at(|secs| if (3.0..30.0).contains(&secs) { fast } else { slow }),
            [lower, upper, lower]
        );
    }
}

#[test]
fn measured_speed_outranks_the_tag() {
    let gait = |speed, tag| at(&Drill::at_speed(speed).tagged(tag, 5.0).timeline(), MOMENT + 2000).0.gait;
    assert_eq!([gait(0.0, Anim::Sprint), gait(7.0, Anim::Walk)], [Gait::Idle, Gait::Sprint]);
}

#[test]
fn planted_feet_do_not_slide() {
    for name in [
        "walk",
        "run",
        "sprint",
        "dribble",
        "backpedal",
        "sidestep",
        "turn",
        "start",
        "stop",
        "pass",
        "shoot",
        "strike",
    ] {
        for step in [40, 100, 1000] {
            let timeline = testing::timeline(Drill::named(name).unwrap().messages(step));
            let mut slides = Slides::default();
            play(&timeline, 0..10_000, 10).for_each(|(t, figures)| slides.watch(t, &figures[0]));
            assert!(slides.finished.len() > 8, "{name} at {step} ms takes no steps");
            assert!(slides.quantile(1.0) < 0.02, "{name} at {step} ms: {:?}", slides.finished.last());
        }
    }
}

#[test]
fn steps_lengthen_and_quicken_with_speed() {
    for (speed, steps_a_second) in [(1.4, 1.9), (3.5, 2.75), (7.0, 3.7)] {
        let leading =
            |figure: &Figure| figure.joint(Bone::LeftFoot).pos.x > figure.joint(Bone::RightFoot).pos.x;
        let measured =
            spells(film(&Drill::at_speed(speed).timeline()).iter().map(leading)).len() as f32 / 10.0;
        assert!((measured / steps_a_second - 1.0).abs() < 0.15, "{measured} steps a second at {speed} m/s");
    }
}

#[test]
fn no_drill_pops_or_sinks_into_the_grass() {
    let mut faults = Vec::new();
    for (name, drill) in every_drill() {
        let frames: Vec<Figure> =
            play(&drill.timeline(), 0..10_000, 2).map(|(_, mut all)| all.remove(0)).collect();
        let jolts = frames.array_windows().map(|near: &[Figure; 3]| jolt(near.each_ref())).enumerate();
        let (frame, worst) = jolts.max_by(|a, b| a.1.0.total_cmp(&b.1.0)).unwrap();
        let heights = frames
            .iter()
            .enumerate()
            .flat_map(|(frame, figure)| Bone::ALL.map(|bone| (figure.joint(bone).pos.z, bone, frame * 2)));
        let lowest = heights.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        if worst.0 > 0.02 || lowest.0 < -0.03 {
            faults.push(format!("{name}: jolt {worst:?} at {} ms, lowest {lowest:?}", frame * 2));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn he_faces_as_the_stream_says_until_he_is_too_fast_to() {
    let forward = |vel: Vec2| {
        let timeline = Drill::along(move |secs| (vel * secs, FRAC_PI_2)).timeline();
        at(&timeline, MOMENT).0.joint(Bone::Pelvis).rotation * Vec3::X
    };
    for slow in [Vec2::ZERO, vec2(1.2, 0.0), vec2(0.0, -2.5)] {
        assert!(forward(slow).y > 0.9, "at {slow}");
    }
    assert!(forward(vec2(6.0, 0.0)).x > 0.9 && forward(vec2(0.0, -6.0)).y < -0.9);
}

#[test]
fn a_side_step_never_crosses_the_feet() {
    let apart = |figure: &Figure| figure.joint(Bone::LeftFoot).pos.y > figure.joint(Bone::RightFoot).pos.y;
    assert!(film(&Drill::named("sidestep").unwrap().timeline()).iter().all(apart));
}

#[test]
fn he_leans_into_a_turn() {
    let (figure, _) = at(&Drill::named("turn").unwrap().timeline(), MOMENT);
    assert!(figure.joint(Bone::Head).pos.y - figure.joint(Bone::Pelvis).pos.y > 0.1);
}

#[test]
fn his_head_follows_the_ball() {
    for side in [1.0, -1.0] {
        let drill = Drill::at_speed(0.0).ball(vec3(10.0, 10.0 * side, BALL_RADIUS), Vec3::ZERO, Vec3::ZERO);
        let gaze = at(&drill.timeline(), MOMENT).0.joint(Bone::Head).rotation * Vec3::X;
        assert!(gaze.dot(vec3(1.0, side, 0.0).normalize()) > 0.98);
    }
}

#[test]
fn the_ball_turns_as_it_rolls_and_is_still_when_it_stops() {
    let timeline = Drill::at_speed(0.0).ball(vec3(9.0, 9.0, 0.0), vec3(3.0, 4.0, 0.0), Vec3::ZERO).timeline();
    let turn = |t| at(&timeline, t + 10).1.rotation * at(&timeline, t).1.rotation.inverse();
    let rolling = glam::Quat::from_scaled_axis(vec3(-4.0, 3.0, 0.0) * 0.01 / BALL_RADIUS);
    assert!((2100..3950).step_by(10).all(|t| turn(t).angle_between(rolling) < 0.05));
    assert!((4100..9900).step_by(10).all(|t| turn(t).angle_between(glam::Quat::IDENTITY) < 0.003));
    assert_eq!(at(&timeline, 5000).1.pos.z, BALL_RADIUS);
}
