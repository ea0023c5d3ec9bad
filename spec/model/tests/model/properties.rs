use glam::{Vec2, Vec3};
use proptest::collection::vec;
use proptest::option::of;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use touchline_model::{
    Anim, BallState, Message, PlayerState, State, Strictness, Timeline, testing, wrap_angle,
};

use crate::{read, read_as};

fn player() -> impl Strategy<Value = PlayerState> {
    let flags = (of(any::<bool>()), of(0.0..1.0_f32), any::<bool>());
    ("H[1-9]|[a-zé\"\\\\]{1,30}", any_place(), -3.1..3.1_f32, 0..Anim::ALL.len(), flags).prop_map(
        |(id, pos, facing, anim, (has_ball, fatigue, estimated))| PlayerState {
            has_ball,
            fatigue,
            estimated,
            ..PlayerState::new(id, pos, facing, Anim::ALL[anim])
        },
    )
}

fn any_place() -> impl Strategy<Value = Vec2> {
    (-60.0..60.0_f32, -40.0..40.0_f32).prop_map(Vec2::from)
}

fn state() -> impl Strategy<Value = State> {
    let ball = (any_place(), 0.0..20.0_f32, any::<bool>())
        .prop_map(|(place, z, tracked)| BallState { tracked, ..BallState::at(place.extend(z)) });
    (0..8_000_000_i64, ball, vec(player(), 0..4), of(1..5_u8), of(".{0,8}"), of(any::<bool>())).prop_map(
        |(t, ball, players, period, clock_display, live)| State {
            t,
            ball,
            players,
            period,
            clock_display,
            live,
            ..State::default()
        },
    )
}

/// Frames at uneven times, in which the ball and H7 wander, stop, turn and now and then jump.
fn wandering() -> impl Strategy<Value = Vec<State>> {
    vec((1..300_i64, any_place(), prop_oneof![Just(0.0), 0.0..0.3_f32, Just(50.0)], 0.0..3.0_f32), 2..30)
        .prop_map(|steps| {
            let (mut t, mut place) = (0, Vec2::ZERO);
            let frame = |(step, way, pace, height): (i64, Vec2, f32, f32)| {
                t += step;
                place += way * pace * step as f32 / 1000.0;
                testing::frame(t, place.extend(height), &[("H7", place / 3.0)])
            };
            steps.into_iter().map(frame).collect()
        })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_written_frame_reads_back_to_the_centimetre(state in state()) {
        let text = testing::ndjson(&[testing::init().into(), state.clone().into()]);
        let (messages, warnings) = read(&text);
        prop_assert!(warnings.is_empty());
        prop_assert_eq!(&messages, &read_as(&text, Strictness::Strict).unwrap().0, "both parsers agree");
        prop_assert_eq!(testing::ndjson(&messages), text, "rewriting changes nothing");

        let Message::State(mut back) = messages[1].clone() else { unreachable!() };
        prop_assert!(back.ball.pos.abs_diff_eq(state.ball.pos, 0.00501));
        back.ball.pos = state.ball.pos;
        for (back, player) in back.players.iter_mut().zip(&state.players) {
            prop_assert!(back.pos.abs_diff_eq(player.pos, 0.00501) && wrap_angle(back.facing - player.facing).abs() < 0.001);
            prop_assert!((back.fatigue.unwrap_or(9.0) - player.fatigue.unwrap_or(9.0)).abs() < 0.001);
            (back.pos, back.facing, back.fatigue) = (player.pos, player.facing, player.fatigue);
        }
        prop_assert_eq!(back, state);
    }

    #[test]
    fn samples_pass_through_the_frames_and_stay_near_them(frames in wandering()) {
        let timeline = testing::timeline(frames.clone());
        for pair in frames.windows(2) {
            let at_frame = timeline.sample(pair[0].t as f64).unwrap();
            prop_assert!(at_frame.ball.pos.distance(pair[0].ball.pos) < 1e-3);
            prop_assert_eq!(at_frame.people[0].pos, pair[0].players[0].pos);
            let between = timeline.ball_at((pair[0].t + pair[1].t) as f64 / 2.0).unwrap().pos;
            let reach = pair[0].ball.pos.distance(pair[1].ball.pos) + 0.05 * (pair[1].t - pair[0].t) as f32;
            prop_assert!(between.is_finite() && between.z >= 0.0 && between.distance(pair[0].ball.pos) <= reach);
        }
    }

    #[test]
    fn the_order_of_arrival_changes_no_sample((frames, shuffled) in wandering().prop_flat_map(|f| (Just(f.clone()), Just(f).prop_shuffle())), t in 0.0..5000.0) {
        prop_assert_eq!(testing::timeline(frames).sample(t), testing::timeline(shuffled).sample(t));
    }

    #[test]
    fn damage_never_panics(edits in vec((any::<prop::sample::Index>(), prop::sample::select(b"{}[]\",:\\\n-e9 \xff".to_vec())), 1..12)) {
        let mut text = testing::ndjson(&testing::jogging_match(200, 100));
        for (place, byte) in edits {
            *place.get_mut(&mut text) = byte;
        }
        if let Some(sample) = Timeline::read(&text[..]).ok().and_then(|timeline| timeline.sample(150.0)) {
            prop_assert!(sample.ball.pos.abs().cmple(Vec3::splat(1e6)).all() && sample.people.iter().all(|person| person.pos.is_finite()));
        }
    }
}
