use glam::{UVec2, Vec2, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use touchline_analysis::{Grid, PitchControl, Settings, Shape, Snapshot, Voronoi, lanes, units};
use touchline_model::{PersonIx, Side, testing};

use crate::{assert_near, standing};

fn with_offside_counted() -> Settings {
    Settings { count_offside: true, ..Settings::default() }
}

/// Spearman's model just as it is published, with none of the fast version's rearranging.
fn textbook_control(snapshot: &Snapshot, place: Vec2) -> f64 {
    let ball_secs = f64::from(snapshot.ball.map_or(0.0, |ball| ball.distance(place))) / 15.0;
    let arrivals = Side::BOTH.map(|side| {
        let arrival = |body: &touchline_analysis::Body| {
            0.7 + f64::from(place.distance(body.pos + 0.7 * body.vel)) / 5.0
        };
        snapshot.team(side).map(arrival).collect::<Vec<_>>()
    });
    let first = [0, 1].map(|side| arrivals[side].iter().copied().fold(f64::INFINITY, f64::min));
    if let Some(late) = [0, 1].into_iter().find(|&side| first[side] - first[1 - side].max(ball_secs) >= 3.32)
    {
        return late as f64;
    }
    let mut shares = [0.0; 2];
    for step in 0..250 {
        let (secs, unclaimed) = (ball_secs + 0.04 * f64::from(step), 1.0 - shares[0] - shares[1]);
        if unclaimed < 0.01 {
            break;
        }
        for side in [0, 1] {
            for tau in arrivals[side].iter().filter(|&tau| tau - first[side] < 3.32) {
                let there = 1.0 / (1.0 + (-std::f64::consts::PI * (secs - tau) / (3f64.sqrt() * 0.45)).exp());
                shares[side] += unclaimed * there * 4.3 * 0.04;
            }
        }
    }
    shares[0].min(1.0)
}

/// On a coarse lattice that spills off the pitch, so that players often coincide or line up.
fn awkward_team() -> impl Strategy<Value = Vec<(f32, f32)>> {
    prop::collection::vec((-6..=6, -4..=4).prop_map(|(x, y)| (x as f32 * 10.0, y as f32 * 10.0)), 1..12)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::with_cases(128) })]

    #[test]
    fn fast_control_matches_the_textbook_model(
        home in awkward_team(), away in awkward_team(), x in -50f32..50.0, y in -30f32..30.0, has_ball: bool,
    ) {
        let mut snapshot = standing(&home, &away);
        snapshot.ball = has_ball.then_some(Vec2::new(7.0, -3.0));
        snapshot.players[0].vel = Vec2::new(4.0, 2.0);
        let fast = PitchControl::new(&snapshot, &with_offside_counted()).home_at(Vec2::new(x, y)).unwrap();
        assert_near(fast, textbook_control(&snapshot, Vec2::new(x, y)), 0.005);
    }

    #[test]
    fn voronoi_shares_match_counting_nearest_players(home in awkward_team(), away in awkward_team()) {
        let snapshot = standing(&home, &away);
        let counted = Grid::from_fn(snapshot.pitch * 0.992, UVec2::new(124, 76), |place| {
            let nearest = snapshot.players.iter().map(|body| body.pos.distance(place)).fold(f32::MAX, f32::min);
            let tied = |side| snapshot.team(side).filter(|body| body.pos.distance(place) == nearest).count() as f32;
            tied(Side::Home) / (tied(Side::Home) + tied(Side::Away))
        });
        let share = f64::from(counted.values.iter().sum::<f32>()) / counted.values.len() as f64;
        assert_near(Voronoi::of(&snapshot).share(Side::Home).unwrap(), share, 0.02);
    }
}

#[test]
fn an_empty_pitch_has_no_measures() {
    let (snapshot, settings) = (standing(&[], &[]), Settings::default());
    assert_eq!(Voronoi::of(&snapshot).share(Side::Home), None);
    assert_eq!(Shape::of(&snapshot, Side::Home, &settings), None);
    assert_eq!(PitchControl::new(&snapshot, &settings).home_at(Vec2::ZERO), None);
    assert_eq!(snapshot.offside_x(Side::Away), None);
}

#[test]
fn a_team_alone_controls_everything() {
    let control = PitchControl::new(&standing(&[], &[(5.0, 5.0)]), &Settings::default());
    assert!(control.grid(UVec2::new(5, 4)).values.iter().all(|&home| home == 0.0));
}

#[test]
fn shape_leaves_out_the_keeper_and_survives_a_straight_line() {
    let mut snapshot = standing(
        &[(-48.0, 0.0), (-20.0, -10.0), (-20.0, 10.0), (10.0, 10.0), (10.0, -10.0)],
        &[(5.0, 0.0), (5.0, 0.0), (9.0, 3.0)],
    );
    snapshot.players[0].is_keeper = true;
    let shape = |side, line_players| {
        Shape::of(&snapshot, side, &Settings { line_players, ..Settings::default() }).unwrap()
    };
    let home = shape(Side::Home, 1);
    assert_eq!((home.length(), home.width(), home.hull_area(), home.line_height), (30.0, 20.0, 600.0, 30.0));
    assert_eq!(shape(Side::Home, 4).line_height, 45.0);
    assert_eq!((shape(Side::Away, 1).hull_area(), shape(Side::Away, 1).line_height), (0.0, 41.0));
}

#[test]
fn the_offside_line_is_the_deepest_of_second_last_defender_ball_and_halfway() {
    let mut snapshot =
        standing(&[(30.1, 0.0), (31.0, 5.0), (-40.0, 0.0)], &[(48.0, 0.0), (30.0, 9.0), (10.0, 0.0)]);
    assert_eq!((snapshot.offside_x(Side::Away), snapshot.offside_x(Side::Home)), (Some(30.0), Some(0.0)));
    assert_eq!(snapshot.offside_players(), [PersonIx(1)]);
    let control = |settings| PitchControl::new(&snapshot, &settings).home_at(Vec2::new(33.0, 6.0)).unwrap();
    assert!(control(Settings::default()) < control(with_offside_counted()) - 0.1);

    snapshot.ball = Some(Vec2::new(35.0, 0.0));
    assert_eq!((snapshot.offside_x(Side::Away), snapshot.offside_players()), (Some(35.0), vec![]));
}

#[test]
fn a_defender_in_the_way_closes_a_lane_and_one_behind_the_receiver_does_not() {
    let mut snapshot = standing(&[(0.0, 0.0), (0.0, 20.0), (0.0, -20.0)], &[(0.3, 9.0), (0.0, -23.0)]);
    assert_eq!(lanes(&snapshot), []);
    snapshot.carrier = Some(PersonIx(0));
    assert_eq!(lanes(&snapshot).iter().map(|lane| lane.cut_at.is_none()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_four_four_two_has_those_units_at_either_end() {
    let timeline = testing::timeline((0..300).map(|step| testing::jogging_frame(step * 100)));
    let snapshot = Snapshot::at(&timeline, 29_000.0, &Settings::default()).unwrap();
    for side in Side::BOTH {
        assert_eq!(
            units(&timeline, 29_000.0, &snapshot, side).iter().map(Vec::len).collect::<Vec<_>>(),
            [4, 4, 2]
        );
    }
}

#[test]
fn possession_stays_with_the_last_player_on_the_ball_but_not_across_a_gap() {
    let players = [("H5", Vec2::new(-5.0, 0.0)), ("A5", Vec2::new(9.0, 0.5))];
    let at_feet = (0..10).map(|step| testing::frame(step * 100, Vec3::new(-4.5, 0.0, 0.1), &players));
    // The pass whistles past the opponent without his touching it.
    let passed = (0..20).map(|step| {
        testing::frame(1000 + step * 100, Vec3::new(-4.5 + 1.5 * step as f32, 0.0, 0.1), &players)
    });
    let resumed = [testing::frame(9000, Vec3::new(30.0, 0.0, 0.1), &players)];
    let timeline = testing::timeline(at_feet.chain(passed).chain(resumed));
    let at = |t| Snapshot::at(&timeline, t, &Settings::default()).map(|now| (now.possession, now.carrier));
    assert_eq!(at(500.0), Some((Some(Side::Home), timeline.find("H5"))));
    assert_eq!(at(2500.0), Some((Some(Side::Home), None)));
    assert_eq!(at(7000.0), None);
    assert_eq!(at(9000.0), Some((None, None)));
}
