use glam::{Vec3, vec2, vec3};
use touchline_model::{Anim, BALL_RADIUS, EventKind, Message, Severity, testing};
use touchline_scene::{Action, Bone, Figure};

use crate::drills::{Drill, MOMENT};
use crate::measure::{at, film, play, spells};

/// Each action that plays, with its length in seconds.
fn actions(drill: &Drill) -> Vec<(Action, f32)> {
    let spells = spells(film(&drill.timeline()).iter().map(|figure| figure.action));
    spells.into_iter().filter_map(|(action, frames)| Some((action?, frames as f32 / 100.0))).collect()
}

fn pass() -> EventKind {
    EventKind::Pass { from: "H9".into(), to: None, target: vec2(15.0, 0.0), success: None }
}

fn goal(player: &str, team: &str, own_goal: bool) -> EventKind {
    EventKind::Goal { player: player.into(), team: team.into(), assist: None, own_goal }
}

fn foul() -> EventKind {
    EventKind::Foul { player: "A4".into(), victim: Some("H9".into()), severity: Severity::Soft }
}

fn nearest(figure: &Figure, bones: &[Bone], point: Vec3) -> f32 {
    bones.iter().map(|&bone| figure.joint(bone).pos.distance(point)).fold(f32::INFINITY, f32::min)
}

#[test]
fn each_event_fires_its_one_shot_once_for_its_time_even_if_tagged_too() {
    let shot =
        EventKind::Shot { player: "H9".into(), target: vec3(52.0, 0.0, 1.0), on_target: true, saved: None };
    let tackle = EventKind::Tackle { player: "H9".into(), victim: "A4".into(), success: true };
    let cases = [
        (pass(), Anim::Pass, Action::Pass, 0.4),
        (shot, Anim::Shoot, Action::Shoot, 0.6),
        (tackle, Anim::Tackle, Action::Tackle, 0.8),
        (foul(), Anim::Fall, Action::Fall, 2.0),
        (goal("H9", "H", false), Anim::Celebrate, Action::Celebrate, 3.0),
    ];
    for (event, tag, action, secs) in cases {
        let drill = || Drill::at_speed(2.0).event(0, event.clone());
        assert_eq!(actions(&drill()), [(action, secs)]);
        assert_eq!(actions(&drill().tagged(tag, 0.4)), [(action, secs)]);
    }
}

#[test]
fn each_one_shot_tag_fires_once_however_long_it_is_shown() {
    use Action::*;
    let expected = [Kick, Pass, Header, Shoot, Tackle, Fall, Celebrate, Throw, Catch, Jump];
    for (&tag, action) in Anim::ALL[Anim::Kick as usize..].iter().zip(expected) {
        for secs in [0.04, 0.6, 4.5] {
            let played: Vec<_> =
                actions(&Drill::at_speed(1.0).tagged(tag, secs)).iter().map(|spell| spell.0).collect();
            assert_eq!(played, [action], "{tag:?} for {secs} s");
        }
    }
    assert_eq!(actions(&Drill::named("celebrate").unwrap()), [(Celebrate, 5.0)]);
}

#[test]
fn nothing_interrupts_a_celebration() {
    let drill = Drill::at_speed(2.0).event(0, goal("H9", "H", false)).event(800, foul()).event(1600, pass());
    assert_eq!(actions(&drill), [(Action::Celebrate, 3.0)]);
}

#[test]
fn team_mates_join_a_celebration_and_the_other_side_does_not() {
    let reaction = |event| actions(&Drill::at_speed(0.0).event(0, event))[0].0;
    assert_eq!(reaction(goal("H7", "H", false)), Action::Cheer);
    assert_eq!(reaction(goal("A7", "A", false)), Action::Despair);
    assert_eq!(reaction(goal("H9", "A", true)), Action::Despair);
    let mistagged = Drill::named("celebrate").unwrap().event(0, goal("A7", "A", false));
    assert_eq!(actions(&mistagged), [(Action::Despair, 3.5)]);

    let mut messages = testing::jogging_match(5000, 100);
    messages.push(Message::Event(touchline_model::Event::new(1000, goal("H9", "H", false))));
    let (_, figures) = play(&testing::timeline(messages), 3000..3001, 1).next().unwrap();
    let highest_hand =
        |figure: &Figure| figure.joint(Bone::LeftHand).pos.z.max(figure.joint(Bone::RightHand).pos.z);
    assert!(figures[..11].iter().all(|figure| highest_hand(figure) > figure.joint(Bone::Chest).pos.z + 0.1));
}

#[test]
fn the_boot_meets_the_ball_whatever_his_stride_and_though_the_event_is_off() {
    for speed in [0.0, 1.5, 3.0, 5.0, 7.0] {
        for (ahead, aside, late) in [(0.0, 0.0, 0), (0.6, -0.3, -400), (1.1, 0.6, 300), (0.3, -0.9, 120)] {
            let place = vec3(ahead, aside, BALL_RADIUS);
            let drill =
                Drill::at_speed(speed).ball(place, Vec3::X * speed, vec3(18.0, 4.0, 0.0)).event(late, pass());
            let (figure, ball) = at(&drill.timeline(), MOMENT);
            let miss = nearest(&figure, &[Bone::LeftToes, Bone::RightToes], ball.pos) - BALL_RADIUS;
            assert!(
                figure.action == Some(Action::Pass) && miss < 0.1,
                "{miss} m short of {place} at {speed} m/s"
            );
        }
    }
}

#[test]
fn a_receiver_puts_a_foot_on_the_ball_unless_he_plays_it_first_time() {
    let to_him = EventKind::Pass {
        from: "H7".into(),
        to: Some("H9".into()),
        target: vec2(0.0, 0.0),
        success: Some(true),
    };
    let drill = |after| {
        Drill::at_speed(0.5)
            .ball(vec3(0.6, 0.3, BALL_RADIUS), Vec3::NEG_X * 10.0, after)
            .event(-1500, to_him.clone())
    };
    assert_eq!(actions(&drill(Vec3::X)), [(Action::Trap, 0.4)]);
    let (figure, ball) = at(&drill(Vec3::X).timeline(), MOMENT);
    assert!(nearest(&figure, &[Bone::LeftToes, Bone::RightToes], ball.pos) < BALL_RADIUS + 0.1);
    assert_eq!(actions(&drill(Vec3::X * 12.0).event(0, pass())), [(Action::Pass, 0.4)]);
}

#[test]
fn a_pass_from_head_height_is_a_header_that_meets_the_ball() {
    let drill = Drill::named("header").unwrap().tagged(Anim::Run, 0.0).event(0, pass());
    let (figure, ball) = at(&drill.timeline(), MOMENT);
    assert_eq!(figure.action, Some(Action::Header));
    assert!(figure.crown().distance(ball.pos) < 0.3 && figure.joint(Bone::LeftToes).pos.z > 0.2);
}

#[test]
fn a_glancing_header_is_made_as_the_ball_passes_him_though_the_event_is_late() {
    let flight = vec3(0.0, 14.0, -1.0);
    let drill = Drill::at_speed(0.0).ball(vec3(0.3, 0.0, 2.1), flight, flight).event(320, pass());
    let (figure, ball) = at(&drill.timeline(), MOMENT);
    assert!(figure.action == Some(Action::Header) && figure.crown().distance(ball.pos) < 0.3);
}

#[test]
fn a_thrower_who_waits_with_the_ball_has_it_in_his_hands_though_no_carrier_is_named() {
    let mut drill =
        Drill::named("throw-in").unwrap().ball(vec3(0.15, -34.2, 1.7), Vec3::ZERO, vec3(9.0, 2.0, 1.0));
    drill.events[0].t = 0;
    let (figure, ball) = at(&drill.timeline(), MOMENT - 2500);
    assert!([Bone::LeftHand, Bone::RightHand].iter().all(|&hand| nearest(&figure, &[hand], ball.pos) < 0.2));
}

#[test]
fn a_keeper_gets_his_hands_to_the_ball_and_dives_if_he_must() {
    for (name, action) in [("low-dive", Action::Dive), ("high-dive", Action::Dive), ("catch", Action::Catch)]
    {
        let timeline = Drill::named(name).unwrap().timeline();
        let (keeper, ball) = at(&timeline, MOMENT);
        let miss = nearest(&keeper, &[Bone::LeftHand, Bone::RightHand], ball.pos);
        assert!(keeper.action == Some(action) && miss < 0.3, "{name}: {:?}, {miss} m", keeper.action);
        let is_down = at(&timeline, MOMENT + 600).0.joint(Bone::Pelvis).pos.z < 0.3;
        assert_eq!(is_down, action == Action::Dive);
    }
}

#[test]
fn a_throw_in_takes_the_ball_over_his_head() {
    let (figure, ball) = at(&Drill::named("throw-in").unwrap().timeline(), MOMENT - 500);
    assert_eq!(figure.action, Some(Action::Throw));
    assert!(ball.pos.z > figure.crown().z && nearest(&figure, &[Bone::LeftHand], ball.pos) < 0.25);
}

#[test]
fn a_throw_in_that_is_timed_by_its_wind_up_is_one_kick_at_its_release() {
    for early in [0, 400, 900, 1200] {
        let mut drill = Drill::named("throw-in").unwrap();
        drill.events[1].t -= early;
        let kicks: Vec<_> = drill.timeline().kicks_between(0.0, 9000.0).collect();
        assert!(
            matches!(kicks[..], [kick] if kick.style == Anim::Throw && (kick.t - MOMENT).abs() < 40),
            "{kicks:?}"
        );
        assert_eq!(actions(&drill), [(Action::Throw, 1.8)], "{early} ms early");
    }
}

#[test]
fn a_ball_carried_at_chest_height_is_in_his_hands_only_when_he_may_handle_it() {
    for (live, is_held) in [(false, true), (true, false)] {
        let mut messages = Drill::at_speed(1.0).ball(vec3(0.32, 0.0, 1.1), Vec3::X, Vec3::X).messages(40);
        for message in &mut messages {
            let Message::State(state) = message else { continue };
            (state.live, state.ball.carrier) = (Some(live), Some("H9".into()));
        }
        let (figure, ball) = at(&testing::timeline(messages), MOMENT);
        assert_eq!(
            [Bone::LeftHand, Bone::RightHand].iter().all(|&hand| nearest(&figure, &[hand], ball.pos) < 0.18),
            is_held
        );
    }
}

#[test]
fn a_fouled_player_lies_for_a_second_and_gets_up() {
    let timeline = Drill::named("foul").unwrap().timeline();
    let head = |since| at(&timeline, MOMENT + since).0.joint(Bone::Head).pos.z;
    assert!(head(-200) > 1.3 && head(600) < 0.5 && head(1000) < 0.5 && head(2200) > 1.4);
}

#[test]
fn the_referee_points_and_books_and_only_the_nearer_assistant_flags() {
    let hand = |name, after_ms| {
        let (figure, _) = at(&Drill::named(name).unwrap().timeline(), MOMENT + after_ms);
        let reach = figure.joint(Bone::RightHand).pos - figure.joint(Bone::RightArm).pos;
        (figure.action, figure.has_flag, reach.normalize())
    };
    assert!(matches!(hand("card", 4000), (Some(Action::RedCard), false, arm) if arm.z > 0.9));
    assert!(matches!(hand("flag", 1800), (Some(Action::Flag), true, arm) if arm.z > 0.9));
    let to_corner = vec3(22.5, 34.0, 0.0).normalize();
    assert!(matches!(hand("corner", 1800), (Some(Action::Point), false, arm) if arm.dot(to_corner) > 0.9));

    let events = Drill::named("flag").unwrap().events;
    assert_eq!(actions(&Drill { events, ..Drill::officiating(vec2(-20.0, -35.0)) }), []);
    let behind_the_boards =
        Drill { events: Drill::named("flag").unwrap().events, ..Drill::officiating(vec2(20.0, 40.0)) };
    assert!(actions(&behind_the_boards).is_empty() && !at(&behind_the_boards.timeline(), MOMENT).0.has_flag);
}
