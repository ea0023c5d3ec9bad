use glam::{Vec2, Vec3, vec2, vec3};
use touchline_model::{Event, EventKind, Message, Millis, Restart, Severity, Timeline, testing};
use touchline_scene::testing::trunk_distance;
use touchline_scene::{Action, Bone, Figure};

use crate::measure::{jolt, play, play_live};

/// Ten seconds at 25 Hz, with the ball dead until `live_from`. `at` is given seconds.
fn staged(
    live_from: Millis,
    at: impl Fn(f32) -> (Vec3, Vec<(&'static str, Vec2)>),
    events: &[(Millis, EventKind)],
) -> Timeline {
    let frames = (0..250).map(|index| {
        let (ball, mut people) = at(index as f32 * 0.04);
        people.extend([("H1", vec2(-50.0, 0.0)), ("A1", vec2(50.0, 0.0))]);
        let mut frame = testing::frame(index * 40, ball, &people);
        frame.live = Some(frame.t >= live_from);
        Message::from(frame)
    });
    testing::timeline(frames.chain(events.iter().map(|(t, kind)| Event::new(*t, kind.clone()).into())))
}

fn figure(timeline: &Timeline, id: &str, t: Millis) -> Figure {
    let (_, figures) = play(timeline, t..t + 1, 1).next().unwrap();
    figures.into_iter().find(|figure| Some(figure.ix) == timeline.find(id)).expect("he is drawn")
}

fn hand_to_chest(from: &Figure, to: &Figure) -> f32 {
    let distance = |hand| from.joint(hand).pos.distance(to.joint(Bone::Chest).pos);
    distance(Bone::LeftHand).min(distance(Bone::RightHand))
}

#[test]
fn two_whose_tracks_cross_go_round_each_other_without_a_jump() {
    for (speed, aside) in [(1.0, 0.0), (4.0, 0.0), (7.0, 0.1), (2.0, -0.05)] {
        let at = |secs: f32| {
            (
                vec3(0.0, 30.0, 0.11),
                vec![("H9", vec2(speed * (secs - 5.0), 0.0)), ("A4", vec2(speed * (5.0 - secs), aside))],
            )
        };
        let timeline = staged(0, at, &[]);
        let frames: Vec<_> = play(&timeline, 3000..7000, 4).map(|(_, figures)| figures).collect();
        for near in frames.windows(3) {
            assert!(trunk_distance(&near[1][1], &near[1][3]) > 0.28, "at {speed} m/s");
            assert!(jolt([0, 1, 2].map(|frame| &near[frame][1])).0 < 0.03, "at {speed} m/s");
        }
    }
}

#[test]
fn nobody_stands_in_a_post() {
    let timeline = staged(0, |_| (Vec3::ZERO, vec![("A4", vec2(52.5, 3.7))]), &[]);
    assert!(
        figure(&timeline, "A4", 5000).joint(Bone::Chest).pos.truncate().distance(vec2(52.5, 3.72)) > 0.18
    );
}

#[test]
fn rivals_hold_each_other_at_a_corner_and_not_far_from_play() {
    let corner = EventKind::OutOfBounds { touched_by: None, restart: Restart::Corner };
    let pair = |ball: Vec3| {
        staged(
            99_000,
            move |_| (ball, vec![("H9", vec2(44.0, 0.0)), ("A4", vec2(44.75, 0.0))]),
            &[(0, corner.clone())],
        )
    };
    let reach =
        |timeline: Timeline| hand_to_chest(&figure(&timeline, "H9", 6000), &figure(&timeline, "A4", 6000));
    assert!(reach(pair(vec3(52.2, 33.8, 0.11))) < 0.4 && reach(pair(Vec3::ZERO)) > 0.6);
}

#[test]
fn a_wall_jumps_as_the_free_kick_is_struck() {
    let shot =
        EventKind::Shot { player: "H9".into(), target: vec3(52.5, 0.0, 2.0), on_target: true, saved: None };
    let at = |secs: f32| {
        let ball = vec3(28.0, 0.0, 0.11) + vec3(24.0, 0.0, 5.0) * (secs - 5.0).clamp(0.0, 0.9);
        (
            ball,
            vec![
                ("H9", vec2(27.5, 0.0)),
                ("A4", vec2(37.4, -0.35)),
                ("A5", vec2(37.4, 0.35)),
                ("A6", vec2(37.4, 9.0)),
            ],
        )
    };
    let timeline = staged(5000, at, &[(5000, shot)]);
    let is_up = |id| {
        figure(&timeline, id, 5400).joint(Bone::Pelvis).pos.z
            > figure(&timeline, id, 3000).joint(Bone::Pelvis).pos.z + 0.2
    };
    assert_eq!(["A4", "A5", "A6"].map(is_up), [true, true, false]);
}

#[test]
fn a_defender_jockeys_a_dribbler_and_blocks_his_shot_from_positions_alone() {
    let pair = |gap: f32| {
        let at = move |secs: f32| {
            let ball = vec3(28.0, 0.0, 0.11) + Vec3::X * 24.0 * (secs - 5.0).clamp(0.0, 0.9);
            (ball, vec![("H9", vec2(28.0 - gap, 0.0)), ("A4", vec2(30.5, 1.0))])
        };
        staged(0, at, &[])
    };
    let height = |gap| figure(&pair(gap), "A4", 3000).joint(Bone::Pelvis).pos.z;
    assert!(height(0.5) < height(6.0) - 0.04, "he crouches only if somebody has the ball");
    assert_eq!(figure(&pair(0.5), "A4", 5100).action, Some(Action::Block));
}

#[test]
fn a_foul_has_an_offender_who_lunges_and_then_protests() {
    let foul = EventKind::Foul { player: "A4".into(), victim: Some("H9".into()), severity: Severity::Soft };
    let timeline =
        staged(0, |_| (Vec3::Y * 9.0, vec![("H9", Vec2::ZERO), ("A4", vec2(-1.0, 0.3))]), &[(4000, foul)]);
    let doing = |id, t| figure(&timeline, id, t).action;
    assert_eq!(
        [doing("H9", 4300), doing("A4", 4000), doing("A4", 6000)],
        [Action::Fall, Action::Tackle, Action::Protest].map(Some)
    );
}

#[test]
fn a_substitute_waits_on_the_line_and_greets_the_man_he_replaces() {
    let mut init = testing::init();
    let mut spare = init.teams[0].players[8].clone();
    (spare.id, spare.number) = ("H19".into(), 19);
    init.teams[0].players.push(spare);
    let on_the_line = |t: Millis| if t < 6000 { ("H9", vec2(0.0, -34.2)) } else { ("H19", vec2(0.8, -34.4)) };
    let frames =
        (0..250).map(|index| testing::frame(index * 40, Vec3::ZERO, &[on_the_line(index * 40)]).into());
    let change =
        EventKind::Substitution { team: "H".into(), player_in: "H19".into(), player_out: "H9".into() };
    let mut messages: Vec<Message> = [init.into()].into_iter().chain(frames).collect();
    messages.insert(152, Event::new(6000, change).into());
    let timeline = Timeline::from_messages(messages.clone()).unwrap();
    assert!(figure(&timeline, "H19", 2000).pos.distance(vec2(0.8, -34.4)) < 0.1);
    assert_eq!(["H9", "H19"].map(|id| figure(&timeline, id, 6500).action), [Some(Action::Greet); 2]);
    let (_, live) = play_live(messages, 120, 0..6501, 20).last().unwrap();
    assert_eq!(live.iter().map(|figure| figure.action).collect::<Vec<_>>(), [Some(Action::Greet); 2]);
}
