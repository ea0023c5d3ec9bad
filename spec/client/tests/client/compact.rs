use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use touchline_client::compact::{Decoder, Encoder, Version};
use touchline_model::{Anim, PlayerState, Skeleton, State, testing, wrap_angle};

/// The mean size in versions 1 and 2.
fn bytes_a_frame(frames: impl IntoIterator<Item = State>) -> [f64; 2] {
    let frames: Vec<_> = frames.into_iter().collect();
    [Version::V1, Version::V2].map(|version| bytes_a_frame_in(version, frames.clone()))
}

/// Sends frames through the encoding, holds each to the promised error, and gives the mean size.
fn bytes_a_frame_in(version: Version, frames: Vec<State>) -> f64 {
    let (mut encoder, mut decoder) = (Encoder::new(version), Decoder::new(version));
    let (mut bytes, mut count) = (0, 0);
    for sent in frames {
        let encoded = encoder.encode(&sent).unwrap();
        let mut got = decoder.decode(&encoded.bytes).unwrap();
        (bytes, count) = (bytes + encoded.bytes.len(), count + 1);
        assert!(got.ball.pos.abs_diff_eq(sent.ball.pos, 0.00502));
        got.ball.pos = sent.ball.pos;
        let people = got.players.iter_mut().chain(&mut got.officials);
        for (got, sent) in people.zip(sent.players.iter().chain(&sent.officials)) {
            assert!(got.pos.abs_diff_eq(sent.pos, 0.00502));
            assert!(wrap_angle(got.facing - sent.facing).abs() < 0.71_f32.to_radians());
            (got.pos, got.facing) = (sent.pos, sent.facing);
        }
        assert_eq!(got, sent);
    }
    bytes as f64 / f64::from(count)
}

#[test]
fn errors_do_not_build_up_over_a_long_run() {
    let [v1, v2] = bytes_a_frame((0..7500).map(|n| testing::jogging_frame(n * 40)));
    assert!(v1 < 48.0 && v2 < v1, "{v1} and {v2}");
}

fn frames_in(path: String) -> impl Iterator<Item = State> {
    crate::read(path).messages.into_iter().filter_map(|message| match message {
        touchline_model::Message::State(state) => Some(state),
        _ => None,
    })
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn real_tracking_takes_under_48_bytes_a_frame_and_26_in_version_2() {
    let path = format!("{}/streams/real-6min.ndjson.gz", std::env::var("TOUCHLINE_SAMPLES").unwrap());
    let [v1, v2] = bytes_a_frame(frames_in(path));
    println!("{v1:.1} bytes a frame in version 1, and {v2:.1} in version 2");
    assert!(v1 < 48.0 && v2 <= 26.0);
}

#[test]
fn version_2_saves_a_sixth_of_a_simulated_match() {
    let [v1, v2] =
        bytes_a_frame(frames_in(concat!(env!("CARGO_MANIFEST_DIR"), "/../../replays/goal.ndjson.gz").into()));
    println!("{v1:.1} bytes a frame in version 1, and {v2:.1} in version 2");
    assert!(v2 < v1 * 5.0 / 6.0);
}

#[test]
fn the_furthest_places_and_the_most_uneven_steps_come_through() {
    let mut t = 0;
    bytes_a_frame([0, 1, 1990, 1, 0, -500, 1, 499, 1].into_iter().zip([-1e4, 1e4].into_iter().cycle()).map(
        |(step, x)| {
            t += step;
            testing::frame(t, [x, -x, x].into(), &[("H1", [-x, x].into())])
        },
    ));
}

#[test]
fn a_frame_with_unknown_fields_is_left_to_json_and_the_next_still_decodes() {
    let (mut encoder, mut decoder) = (Encoder::default(), Decoder::default());
    decoder.decode(&encoder.encode(&testing::jogging_frame(0)).unwrap().bytes).unwrap();
    let mut odd = testing::jogging_frame(40);
    odd.players[3].extra.insert("x_pulse".to_owned(), 150.into());
    assert!(encoder.encode(&odd).is_none());
    let next = encoder.encode(&testing::jogging_frame(80)).unwrap();
    assert!(Decoder::default().decode(&next.bytes).is_err(), "it is not a keyframe");
    assert_eq!(decoder.decode(&next.bytes).unwrap().t, 80);
}

/// Most people have joints, some lack a few, and now and then nobody has any.
pub fn frame_with_joints(n: i64) -> State {
    let mut frame = testing::jogging_frame(n * 40);
    for (index, player) in
        (0..).zip(&mut frame.players).filter(|(index, _)| (n + index) % 17 > 1 && n % 30 != 9)
    {
        let whole = testing::skeleton(player.facing, (n as f32 * 0.3).sin() + 1.0);
        let is_seen = |landmark| index % 5 > 0 || (landmark as i64 + n) % 7 > 0;
        player.set_skeleton(
            &Skeleton::new(|landmark| whole.point(landmark).filter(|_| is_seen(landmark))).unwrap(),
        );
    }
    frame
}

#[test]
fn joints_come_through_exactly_and_follow_a_frame_that_is_as_it_would_be_without_them() {
    assert!(bytes_a_frame((0..120).map(frame_with_joints)).iter().all(|&size| size < 600.0));
    let (mut plain, mut jointed) = (Encoder::default(), Encoder::default());
    for n in 0..120 {
        let without = plain.encode(&testing::jogging_frame(n * 40)).unwrap().bytes;
        let with = jointed.encode(&frame_with_joints(n)).unwrap().bytes;
        let (last, start) = without.split_last().unwrap();
        assert!(with.starts_with(start) && with[start.len()] & last == *last, "frame {n}");
    }
}

#[test]
fn joints_of_another_shape_are_left_to_json() {
    let mut odd = testing::jogging_frame(0);
    odd.players[3].extra.insert(Skeleton::FIELD.to_owned(), [1, 2, 3].into());
    assert!(Encoder::default().encode(&odd).is_none());
}

/// The example in docs/compact.md. If its bytes change, so must the subprotocol's version.
fn example(version: Version) -> [String; 3] {
    let mut encoder = Encoder::new(version);
    [(0, 1.0), (40, 1.1), (80, 1.2)].map(|(t, x)| {
        let frame = testing::frame(t, [0.0, 0.0, 0.11].into(), &[("H1", [x, 0.0].into())]);
        encoder.encode(&frame).unwrap().bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    })
}

#[test]
fn the_bytes_of_each_version_are_fixed() {
    assert_eq!(example(Version::default()), ["ab4831c0440185fc0064ffc0", "01441fe015ff80", "41ffffe0"]);
    assert_eq!(example(Version::V2), ["ab4831c0440af3bfd230", "014402e1c0", "40"]);
}

fn any_frame() -> impl Strategy<Value = State> {
    let place = -120.0_f32..120.0;
    let tags = (0..15_usize, any::<Option<bool>>(), proptest::option::of(0..=1000_u16), any::<bool>());
    let person = ([place.clone(), place.clone()], -7.0_f32..7.0, tags);
    let people =
        prop_oneof![4 => prop::collection::vec(person.clone(), 3), 1 => prop::collection::vec(person, 0..5)];
    let texts = [(); 3].map(|()| proptest::option::of("[aé:]{0,2}"));
    let flags = any::<(Option<u8>, Option<bool>, bool, Option<[i8; 3]>)>();
    (-100..2500_i64, [place.clone(), place.clone(), place], people, texts, flags).prop_map(
        |(t, ball, people, [clock, possession, carrier], (period, live, tracked, vel))| {
            let mut state =
                State { period, live, clock_display: clock, ..testing::frame(t, ball.into(), &[]) };
            (state.possession, state.ball.carrier) = (possession.map(Into::into), carrier.map(Into::into));
            (state.ball.tracked, state.ball.vel) = (tracked, vel.map(|vel| vel.map(f32::from).into()));
            for (index, (pos, facing, (anim, has_ball, fatigue, estimated))) in people.into_iter().enumerate()
            {
                let fatigue = fatigue.map(|fatigue| (f64::from(fatigue) / 1000.0) as f32);
                let plain = PlayerState::new(format!("P{index}"), pos.into(), facing, Anim::ALL[anim]);
                let list = if index < 2 { &mut state.players } else { &mut state.officials };
                list.push(PlayerState { has_ball, fatigue, estimated, ..plain });
            }
            state
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_frames_come_back_within_the_promised_error(frames in prop::collection::vec(any_frame(), 1..12)) {
        bytes_a_frame(frames);
    }

    #[test]
    fn damaged_bytes_are_refused_or_give_finite_positions(flips in prop::collection::vec(any::<(u8, u8)>(), 1..20)) {
        for &version in Version::ALL {
            let (mut encoder, mut decoder) = (Encoder::new(version), Decoder::new(version));
            for (n, &(at, bits)) in (0..).zip(&flips) {
                let mut bytes = encoder.encode(&testing::jogging_frame(n * 700)).unwrap().bytes;
                let at = usize::from(at) % bytes.len();
                bytes[at] ^= bits;
                if let Ok(state) = decoder.decode(&bytes) {
                    prop_assert!(state.players.iter().all(|player| player.pos.abs().max_element() <= 10_000.0));
                }
            }
        }
    }
}
