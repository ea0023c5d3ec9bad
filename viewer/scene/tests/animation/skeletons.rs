//! Bodies that are driven by the stream's own joints.

use glam::{Vec2, Vec3};
use proptest::prelude::*;
use touchline_model::{Landmark, Millis, Skeleton, State, Timeline, testing};
use touchline_scene::{Animator, Bone, Cast, Figure};

use crate::drills::{Drill, LENGTH};
use crate::measure::{Slides, at, film, jolt, play};

const RAISED: f32 = 2.0;

/// Someone standing with an arm up, whose joints are what `change` makes of them at each time.
fn standing(change: impl Fn(Millis, Landmark, Vec3) -> Option<Vec3>) -> Timeline {
    testing::timeline(standing_frames(40, change))
}

fn standing_frames(step: usize, change: impl Fn(Millis, Landmark, Vec3) -> Option<Vec3>) -> Vec<State> {
    let whole = testing::skeleton(0.5, RAISED);
    let frames = (0..=LENGTH).step_by(step).map(|t| {
        let mut frame = testing::frame(t, Vec3::new(9.0, 0.0, 0.21), &[("H9", Vec2::ONE)]);
        let skeleton = Skeleton::new(|landmark| change(t, landmark, whole.point(landmark)?));
        skeleton.iter().for_each(|skeleton| frame.players[0].set_skeleton(skeleton));
        frame
    });
    frames.collect()
}

/// From hanging, in radians.
fn left_arm(figure: &Figure) -> f32 {
    (figure.joint(Bone::LeftForearm).pos - figure.joint(Bone::LeftArm).pos).angle_between(Vec3::NEG_Z)
}

fn toes(figure: &Figure) -> f32 {
    figure.joint(Bone::LeftToes).pos.z - Bone::LeftToes.rest().z * figure.scale
}

#[test]
fn measured_limbs_are_drawn_with_feet_and_ball_on_the_grass_wherever_the_stream_has_it() {
    for crown in [-0.3, 0.0, 0.1] {
        let (figure, ball) = at(&standing(|_, _, point| Some(point + Vec3::Z * crown)), 3010);
        assert!((left_arm(&figure) - RAISED).abs() < 0.04 && toes(&figure).abs() < 0.002, "{figure:?}");
        assert!(
            (figure.joint(Bone::Pelvis).rotation * Vec3::X).truncate().angle_to(Vec2::from_angle(0.5)).abs()
                < 0.06
        );
        assert!((ball.pos.z - (0.21 - crown.max(0.0))).abs() < 0.01);
    }
}

#[test]
fn a_jump_leaves_the_grass() {
    let height = |t: Millis| (0.4 - 4.9 * ((t - 3000) as f32 / 1000.0).powi(2)).max(0.0);
    let figure = at(&standing(|t, _, point| Some(point + Vec3::Z * height(t))), 3000).0;
    assert!((toes(&figure) - 0.4).abs() < 0.04, "{}", toes(&figure));
}

#[test]
fn a_limb_that_jumps_away_for_two_frames_is_not_followed() {
    for jump in [Vec3::Y * 1.6, Vec3::new(0.1, -0.1, -0.45)] {
        let is_wrong = |t, landmark| (3000..3080).contains(&t) && Landmark::ARMS[0][1..].contains(&landmark);
        let timeline =
            standing(|t, landmark, point| Some(if is_wrong(t, landmark) { point + jump } else { point }));
        assert!(film(&timeline).iter().all(|figure| (left_arm(figure) - RAISED).abs() < 0.3), "{jump}");
    }
}

#[test]
fn he_blends_to_our_own_motion_and_back_as_a_whole_or_limb_by_limb() {
    for is_whole in [true, false] {
        let is_lost =
            |t, landmark| (3000..6000).contains(&t) && (is_whole || landmark == Landmark::LeftWrist);
        let timeline = standing(|t, landmark, point| Some(point).filter(|_| !is_lost(t, landmark)));
        let frames = film(&timeline);
        assert_eq!([290, 450, 650].map(|frame| left_arm(&frames[frame]) > 1.9), [true, false, true]);
        assert!(frames.array_windows().all(|near: &[Figure; 3]| jolt(near.each_ref()).0 < 0.04));
        for (t, played) in play(&timeline, 0..LENGTH, 130) {
            assert_eq!(played[0], at(&timeline, t).0);
        }
    }
}

#[test]
fn a_runner_with_other_proportions_keeps_his_feet_planted() {
    // Our own runner stands in for a measured one, and is drawn as a keeper, who is taller.
    let runner = Drill::at_speed(3.5).timeline();
    let timeline = testing::timeline(play(&runner, 0..LENGTH, 20).map(|(t, figures)| {
        let (him, mut frame) = (&figures[0], testing::frame(t, Vec3::ZERO, &[("H1", figures[0].pos)]));
        let point = |landmark| {
            let side =
                usize::from(Landmark::LEGS[1].contains(&landmark) || Landmark::ARMS[1].contains(&landmark));
            let ([hip, knee, ankle, _, toe], [thigh, shin, foot, toes]) =
                (Landmark::LEGS[side], Bone::LEGS[side]);
            let legs = [(hip, thigh), (knee, shin), (ankle, foot), (toe, toes)];
            let mut pairs = legs.into_iter().chain(Landmark::ARMS[side].into_iter().zip(Bone::ARMS[side]));
            Some(him.joint(pairs.find(|pair| pair.0 == landmark)?.1).pos - him.pos.extend(0.0))
        };
        frame.players[0].set_skeleton(&Skeleton::new(point).unwrap());
        frame
    }));
    let mut slides = Slides::default();
    play(&timeline, 0..LENGTH - 100, 10).for_each(|(t, figures)| slides.watch(t, &figures[0]));
    assert!(slides.finished.len() > 20 && slides.quantile(1.0) < 0.02, "{:?}", slides.finished);
}

#[test]
fn a_foot_that_is_measured_creeping_along_the_grass_shuffles_and_does_not_slide() {
    let creep = |t: Millis| Vec3::X * 0.2 * (t as f32 / 700.0).sin();
    let is_foot = |landmark| Landmark::LEGS[0][2..].contains(&landmark);
    let timeline =
        standing(|t, landmark, point| Some(if is_foot(landmark) { point + creep(t) } else { point }));
    let mut slides = Slides::default();
    play(&timeline, 0..LENGTH, 10).for_each(|(t, figures)| slides.watch(t, &figures[0]));
    assert!(slides.finished.len() > 8 && slides.quantile(1.0) < 0.02, "{:?}", slides.finished);
}

#[test]
fn joints_that_arrive_frame_by_frame_give_the_body_that_they_do_from_a_file() {
    let sway = |t: Millis| Vec3::X * 0.05 * (t as f32 / 200.0).sin();
    let is_lost = |t, landmark| (2000..2200).contains(&t) || landmark == Landmark::Nose && t % 700 < 60;
    for step in [20, 33, 40] {
        let frames = standing_frames(step, |t, landmark, point| {
            Some(point + sway(t)).filter(|_| !is_lost(t, landmark))
        });
        let mut timeline = testing::timeline(frames[..1].to_vec());
        let (cast, mut animator) = (Cast::of(&timeline), Animator::default());
        for frame in frames.into_iter().take_while(|frame| frame.t < 5000) {
            let t = frame.t - 60;
            timeline.push(&frame.into()).unwrap();
            animator.animate(&timeline, &cast, t as f64);
            let paused = (0..60).map(|_| animator.animate(&timeline, &cast, t as f64).0.remove(0)).last();
            assert_eq!(paused.unwrap(), at(&timeline, t).0, "at {t}, with frames {step} ms apart");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_joints_give_a_whole_body(noise in prop::collection::vec(prop::option::weighted(0.95, [-1.0..1.0_f32, -1.0..1.0, -1.0..1.0]), 1..40), size in 0.0..1.0_f32, keep in 0..2_u8) {
        let timeline = standing(|t, landmark, point| {
            Some(point * f32::from(keep) + Vec3::from(noise[(t as usize / 40 + landmark as usize) % noise.len()]?) * size)
        });
        let (cast, mut animator) = (Cast::of(&timeline), Animator::default());
        for t in (0..LENGTH + 1000).step_by(330) {
            let figure = animator.animate(&timeline, &cast, t as f64).0.remove(0);
            prop_assert!(figure.joints.iter().all(|joint| joint.pos.distance(Vec3::ONE) < 5.0 && joint.rotation.is_normalized()), "{figure:?}");
        }
    }
}
