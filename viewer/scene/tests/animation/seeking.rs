use glam::{Vec2, Vec3, vec2};
use proptest::prelude::*;
use touchline_model::{Anim, Message, Timeline, testing};
use touchline_scene::{Animator, Bone, Cast, Figure};

use crate::drills::{Drill, LENGTH};
use crate::measure::{Slides, at, every_drill, jolt, play, play_live};

#[test]
fn seeking_and_reversing_equal_playing() {
    for (name, drill) in every_drill() {
        let timeline = drill.timeline();
        let (cast, mut reversing) = (Cast::of(&timeline), Animator::default());
        for (t, played) in play(&timeline, 0..LENGTH, 70).collect::<Vec<_>>().into_iter().rev() {
            assert_eq!(played[0], at(&timeline, t).0, "{name} at {t}");
            assert_eq!(played, reversing.animate(&timeline, &cast, t as f64).0, "{name} at {t}");
        }
    }
}

#[test]
fn data_that_arrives_late_or_again_is_taken_up() {
    let messages = Drill::named("strike").unwrap().messages(40);
    let (early, late): (Vec<_>, Vec<_>) = messages.iter().enumerate().partition(|(index, _)| index % 3 == 0);
    let mut timeline = testing::timeline(early.into_iter().map(|(_, message)| message.clone()));
    let (cast, mut animator) = (Cast::of(&timeline), Animator::default());
    let rewritten: Message = testing::frame(4000, Vec3::ZERO, &[("H9", vec2(0.3, 0.3))]).into();
    for message in late.into_iter().rev().map(|(_, message)| message).chain([&rewritten]) {
        animator.animate(&timeline, &cast, 4100.0);
        timeline.push(message).unwrap();
        assert_eq!(animator.animate(&timeline, &cast, 4000.0).0[0], at(&timeline, 4000).0);
    }
}

#[test]
fn at_the_edge_of_a_live_stream_nothing_jumps_and_a_pause_settles_on_the_true_pose() {
    for (name, drill) in every_drill() {
        let mut arriving = drill.messages(100).into_iter();
        let mut timeline = testing::timeline(arriving.next());
        let (cast, mut animator) = (Cast::of(&timeline), Animator::default());
        let mut frames: Vec<Figure> = Vec::new();
        for t in (0..5000).step_by(4) {
            while timeline.frame_span().unwrap().1 < t + 200 {
                timeline.push(&arriving.next().unwrap()).unwrap();
            }
            frames.extend(animator.animate(&timeline, &cast, t as f64).0);
        }
        let worst =
            frames.array_windows().map(|near: &[Figure; 3]| jolt(near.each_ref()).0).fold(0.0, f32::max);
        assert!(worst < 0.15, "{name} jumps {worst} m");
        let paused = (0..60).map(|_| animator.animate(&timeline, &cast, 4996.0).0.remove(0)).last();
        assert_eq!(paused.unwrap(), at(&timeline, 4996).0, "{name}");
    }
}

#[test]
fn at_the_edge_of_a_live_stream_planted_feet_hold() {
    for (name, drill) in every_drill() {
        for step in [20, 40, 100] {
            let messages = [testing::init().into()].into_iter().chain(drill.messages(step));
            let mut slides = Slides::default();
            play_live(messages, 3 * step, 0..8000, 16).for_each(|(t, figures)| slides.watch(t, &figures[0]));
            let slid = slides.finished.iter().find(|slide| slide.0 >= 0.02);
            assert_eq!(slid, None, "{name}, with frames {step} ms apart");
        }
    }
}

#[test]
fn a_teleport_is_a_cut_and_not_a_stride() {
    let timeline =
        Drill::along(|secs| (vec2(3.0 * secs, if secs < 0.0 { 0.0 } else { 30.0 }), 0.0)).timeline();
    for (t, figures) in play(&timeline, 0..LENGTH, 10) {
        let stated = timeline.person_at(figures[0].ix, t as f64).unwrap().pos;
        assert!(figures[0].pos.distance(stated) < 0.05, "at {t}");
        assert!(figures[0].joints.iter().all(|joint| joint.pos.truncate().distance(stated) < 1.0), "at {t}");
    }
}

#[test]
fn when_the_frames_end_he_comes_to_stand_where_he_was() {
    let timeline = Drill::at_speed(5.0).timeline();
    for t in [LENGTH + 1000, LENGTH + 600_000] {
        let (figure, _) = at(&timeline, t);
        assert!(figure.pos.distance(vec2(30.0, 0.0)) < 0.001);
        assert!([Bone::LeftToes, Bone::RightToes].iter().all(|&toes| figure.joint(toes).pos.z < 0.03));
    }
}

fn wild_timeline(start: i64, frames: &[(i64, f32, f32, usize, u8)]) -> Timeline {
    let (mut t, mut pos) = (start, Vec2::ZERO);
    let frames = frames.iter().map(|&(gap, stride, facing, tag, oddity)| {
        t += if oddity == 0 { gap * 40 } else { gap };
        pos += Vec2::from_angle(facing * 3.0) * stride * if oddity == 1 { 1e4 } else { 1.0 };
        let people = [("H1", pos), ("H9", pos + stride)];
        let mut frame = testing::frame(
            t,
            (pos * stride).extend(facing.abs()),
            &people[..if oddity == 2 { 1 } else { 2 }],
        );
        frame.players.iter_mut().for_each(|player| (player.facing, player.anim) = (facing, Anim::ALL[tag]));
        frame.ball.tracked = oddity != 3;
        frame.players[0].has_ball = Some(oddity > 20);
        frame
    });
    testing::timeline(frames.collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: proptest::test_runner::RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_stream_gives_whole_bodies_and_the_same_ones_on_a_seek(
        start in prop_oneof![Just(0_i64), Just(-7_000), Just(1_700_000_000_000)],
        frames in prop::collection::vec((1..200_i64, 0.0..1.2_f32, -4.0..4.0_f32, 0..15_usize, 0..40_u8), 1..120),
    ) {
        let timeline = wild_timeline(start, &frames);
        let (first, last) = timeline.frame_span().unwrap();
        for (t, figures) in play(&timeline, first - 300..last + 3000, 130) {
            prop_assert_eq!(&figures, &Animator::default().animate(&timeline, &Cast::of(&timeline), t as f64).0);
            for figure in figures {
                let is_attached = |joint: &touchline_scene::Joint| joint.pos.distance(figure.pos.extend(1.0)) < 3.0;
                prop_assert!(figure.joints.iter().all(|joint| is_attached(joint) && joint.rotation.is_normalized()), "{figure:?}");
            }
        }
    }
}
