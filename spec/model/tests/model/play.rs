use glam::{Vec2, Vec3, vec2, vec3};
use touchline_model::{
    Anim, Event, EventKind, Kick, Message, Millis, Restart, Side, State, Timeline, testing,
};

const PLAYERS: [(&str, Vec2); 4] =
    [("H5", vec2(-0.5, 0.0)), ("A4", vec2(9.0, 0.6)), ("H7", vec2(18.4, 0.0)), ("A8", vec2(18.0, 20.5))];

/// H5 passes by A4 at 2.03 s. H7 stops the ball at 3.53 s, and at 6.01 s gives it away to A8.
fn frames(step: Millis) -> Vec<State> {
    let ball =
        |secs: f32| vec3(12.0 * (secs - 2.03).clamp(0.0, 1.5), 10.0 * (secs - 6.01).clamp(0.0, 2.0), 0.11);
    (0..=10_000 / step)
        .map(|index| testing::frame(index * step, ball((index * step) as f32 / 1000.0), &PLAYERS))
        .collect()
}

fn with_events(frames: Vec<State>, events: Vec<(Millis, EventKind)>) -> Vec<Message> {
    let events = events.into_iter().map(|(t, kind)| Event::new(t, kind).into());
    frames.into_iter().map(Message::from).chain(events).collect()
}

fn pass(from: &str) -> EventKind {
    EventKind::Pass { from: from.into(), to: None, target: Vec2::X, success: None }
}

fn kicks(timeline: &Timeline) -> Vec<(Millis, &str, Anim)> {
    let named = |kick: Kick| (kick.t, timeline.person(kick.player).player.id.as_str(), kick.style);
    timeline.kicks_between(f64::NEG_INFINITY, f64::INFINITY).map(named).collect()
}

#[test]
fn kicks_are_timed_between_frames_at_any_rate() {
    for step in [10, 40, 100, 200] {
        assert_eq!(
            kicks(&testing::timeline(frames(step))),
            [(2030, "H5", Anim::Kick), (6010, "H7", Anim::Kick)],
            "{step}"
        );
    }
}

#[test]
fn an_event_and_a_tag_that_are_off_make_one_kick_at_the_contact() {
    let mut frames = frames(40);
    frames[45..55].iter_mut().for_each(|frame| frame.players[0].anim = Anim::Shoot);
    let timeline = testing::timeline(with_events(frames, vec![(2500, pass("H5")), (4500, pass("A4"))]));
    assert_eq!(
        kicks(&timeline),
        [(2030, "H5", Anim::Pass), (4500, "A4", Anim::Pass), (6010, "H7", Anim::Kick)]
    );
}

#[test]
fn the_ball_passes_from_player_to_player_but_not_to_one_it_flies_by() {
    let timeline = testing::timeline(frames(40));
    let at = |t: f64| {
        let frame = timeline.frame_at(t).unwrap();
        (timeline.carrier(frame).map(|ix| timeline.person(ix).player.id.as_str()), timeline.possession(frame))
    };
    let (home, away) = (Some(Side::Home), Some(Side::Away));
    assert_eq!(
        [1000.0, 2800.0, 5000.0, 7000.0, 9000.0].map(at),
        [(Some("H5"), home), (None, home), (Some("H7"), home), (None, home), (Some("A8"), away)]
    );
    for from in [0, 2500, 7000] {
        assert!(
            timeline
                .play_states(from, 10_000)
                .all(|(frame, state)| state.possession == timeline.possession(frame))
        );
    }
}

#[test]
fn with_no_live_flag_the_ball_is_dead_from_a_whistle_to_the_next_kick() {
    let out = EventKind::OutOfBounds { touched_by: None, restart: Restart::Corner };
    let timeline = testing::timeline(with_events(frames(100), vec![(3500, out), (6000, pass("H7"))]));
    let dead: Vec<_> =
        timeline.frames().filter(|&frame| !timeline.is_live(frame)).map(|frame| frame.t()).collect();
    assert_eq!((dead[0], dead.len()), (3500, 25));
    assert_eq!(timeline.restart_after(3500), Some(6000));
    assert_eq!([timeline.restart_due(5999), timeline.restart_due(6000)], [Some(&Restart::Corner), None]);
}

#[test]
fn the_ball_hits_a_post_only_where_there_is_one() {
    let hits = |y: f32| {
        let ball = |t: Millis| Vec3::new(52.3 - 0.02 * (t - 2030).abs().min(1000) as f32, y, 1.0);
        let timeline =
            testing::timeline((0..40).map(|index| testing::frame(index * 100, ball(index * 100), &PLAYERS)));
        timeline.contacts_between(0.0, 4000.0).filter(|contact| contact.is_woodwork).count()
    };
    assert_eq!([3.7, -3.7, 2.0, 6.0].map(hits), [1, 1, 0, 0]);
}

#[test]
fn what_was_worked_out_early_gives_way_to_whatever_arrives_later() {
    let facts = |timeline: &Timeline| {
        let kicks: Vec<_> = timeline.kicks_between(-1.0, 1e4).collect();
        (kicks, timeline.contacts_between(-1.0, 1e4).collect::<Vec<_>>(), timeline.spells_between(0, 10_000))
    };
    let mut tagged = frames(100);
    tagged[58..64].iter_mut().for_each(|frame| frame.players[2].anim = Anim::Pass);
    let mut messages =
        with_events(tagged, vec![(2400, pass("H5")), (5000, EventKind::PeriodStart { period: 1 })]);
    let mut random = 1_usize;
    for _ in 0..4 {
        let mut timeline = testing::timeline([] as [Message; 0]);
        for (index, message) in messages.iter().enumerate() {
            timeline.push(message).unwrap();
            assert_eq!(facts(&timeline), facts(&testing::timeline(messages[..=index].iter().cloned())));
        }
        for index in 1..messages.len() {
            random = random * 75 % 65_537;
            messages.swap(index, random % index);
        }
    }
}
