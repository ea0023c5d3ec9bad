use glam::{Vec2, vec2};
use touchline_analysis::{
    Ending, Finder, Moment, MomentKind, MomentList, Query, Settings, Situation, Threshold, Thresholds, Value,
    Zone,
};
use touchline_model::{Event, EventKind, Message, Millis, Side, State, Timeline, testing};

/// Who has the ball, from when to when. It flies straight from each to the next.
const HOLDS: [(&str, Millis, Millis); 8] = [
    ("A2", 2000, 5000),
    // One touch, which wins nothing.
    ("H7", 5500, 5500),
    ("A3", 6000, 9000),
    ("H10", 10_000, 12_000),
    ("H6", 13_000, 16_000),
    ("H9", 17_000, 19_000),
    ("A1", 20_000, 22_000),
    ("H3", 26_000, 28_000),
];
const LENGTH_MS: Millis = 30_000;

/// Home attacks +x. Away's last line is at x = 36.
fn place(id: &str, t: Millis) -> Vec2 {
    let run = |from: Millis, to: Millis| (t.clamp(from, to) - from) as f32 / 1000.0;
    match id {
        "H1" => vec2(-50.0, 0.0),
        "H3" => vec2(-20.0, 0.0),
        "H6" => vec2(25.0, 28.0),
        "H7" => vec2(30.0, -20.0 + 4.0 * run(7000, 9000)),
        "H8" => vec2(24.0 + 3.0 * run(7000, 9000), -10.0),
        "H9" => vec2(26.0 + 7.5 * run(14_000, 16_000), 2.0),
        "H10" => vec2(22.0, -15.0),
        "A1" => vec2(51.0, 0.0),
        "A2" => vec2(35.0, -34.0),
        "A3" => vec2(33.0, -9.0),
        "A4" => vec2(36.0, 12.0),
        _ => vec2(30.0, 10.0),
    }
}

/// A throw-in at 2 s, a press, a high turnover, a switch, a run, a cross, a save and a long ball that is lost.
fn frame(t: Millis) -> State {
    let next = HOLDS.iter().position(|hold| t <= hold.2).unwrap_or(HOLDS.len() - 1);
    let ((who, from, _), (passer, _, sent)) = (HOLDS[next], HOLDS[next.saturating_sub(1)]);
    let is_held = t >= from || next == 0;
    let share = if is_held { 1.0 } else { (t - sent) as f32 / (from - sent) as f32 };
    let ball = place(passer, sent).lerp(place(who, t.max(from)), share);
    let ids = ["H1", "H3", "H6", "H7", "H8", "H9", "H10", "A1", "A2", "A3", "A4", "A5"];
    let mut frame = testing::frame(t, ball.extend(0.11), &ids.map(|id| (id, place(id, t))));
    (frame.live, frame.ball.carrier) = (Some((2000..=28_000).contains(&t)), is_held.then(|| who.into()));
    frame
}

/// The play, `times` over.
pub fn frames(times: Millis) -> impl Iterator<Item = State> {
    (0..times * LENGTH_MS).step_by(100).map(|t| State { t, ..frame(t % LENGTH_MS) })
}

pub fn find(timeline: &Timeline, kind: &str) -> Vec<Moment> {
    Finder::new(timeline, &Thresholds::default(), &Settings::default()).find(&MomentKind::named(kind))
}

/// The second of each, and its first player.
fn summary(timeline: &Timeline, kind: &str) -> Vec<String> {
    let brief =
        |moment: &Moment| format!("{} {}", moment.t / 1000, timeline.person(moment.players[0]).player.id);
    find(timeline, kind).iter().map(brief).collect()
}

#[test]
fn each_kind_is_found_from_tracking_alone_whichever_way_the_teams_play() {
    let turned = |mut frame: State| {
        frame.players.iter_mut().for_each(|player| player.pos = -player.pos);
        frame.ball.pos *= glam::vec3(-1.0, -1.0, 1.0);
        frame
    };
    for timeline in [testing::timeline(frames(1)), testing::timeline(frames(1).map(turned))] {
        for (kind, wanted) in [
            ("possessions", &["2 A2", "10 H10", "20 A1", "26 H3"][..]),
            ("turnover", &["10 H10", "20 A1", "26 H3"]),
            ("High turnovers", &["10 H10"]),
            ("throw-in", &["2 A2"]),
            ("corner", &[]),
            ("press", &["8 H7"]),
            ("switch", &["12 H10"]),
            ("cross", &["16 H6"]),
            ("line-break", &["16 H6"]),
            ("box-entry", &["16 H6"]),
            ("run-in-behind", &["14 H9"]),
            ("sprint", &["14 H9"]),
            ("counter-attack", &[]),
        ] {
            assert_eq!(summary(&timeline, kind), wanted, "{kind}");
        }
        assert_eq!(find(&timeline, "press")[0].ending, Some(Ending::Won));
        assert_eq!(find(&timeline, "high-turnover")[0].place, Some(vec2(22.0, -15.0)));
    }
}

fn with_shot(xg: Option<f64>) -> Timeline {
    let kind =
        EventKind::Shot { player: "H9".into(), target: glam::Vec3::X * 52.5, on_target: true, saved: None };
    let mut shot = Event::new(19_000, kind);
    shot.extra.extend(xg.map(|xg| ("x_xg".to_owned(), xg.into())));
    testing::timeline(frames(1).map(Message::from).chain([shot.into()]))
}

#[test]
fn a_turnover_runs_on_to_the_shot_that_it_led_to_and_can_be_filtered_by_it() {
    let timeline = with_shot(None);
    let turnovers = find(&timeline, "turnover");
    assert_eq!(turnovers[0].title(), "Turnover: Home 10 from Away 3, 30 m out (shot)");
    assert_eq!((turnovers[0].from, turnovers[0].to), (6000, 22_000));
    let count = |set: &dyn Fn(&mut Query)| {
        let mut query = Query::default();
        set(&mut query);
        turnovers.iter().filter(|moment| query.admits(moment, timeline.pitch())).count()
    };
    assert_eq!(count(&|query| query.ending = Some(Ending::Shot)), 1);
    assert_eq!(count(&|query| query.side = Some(Side::Home)), 2);
    assert_eq!(count(&|query| query.zone = Some(Zone::OwnThird)), 2);
    assert_eq!(count(&|query| query.player = timeline.find("H1")), 0);
}

#[test]
fn a_situation_can_be_seen_as_either_team_attacks() {
    let timeline = testing::timeline(frames(1));
    let ball_x = |side| Situation::seen_by(&timeline, 7000, side).unwrap().ball.0.x.round();
    assert_eq!(Side::BOTH.map(ball_x), [33.0, -33.0]);
}

#[test]
fn a_threshold_changes_what_is_found() {
    let (timeline, mut thresholds) = (testing::timeline(frames(1)), Thresholds::default());
    thresholds[Threshold::HighTurnoverRange] = 25.0;
    assert_eq!(Finder::new(&timeline, &thresholds, &Settings::default()).find(&MomentKind::HighTurnover), []);
}

#[test]
fn the_providers_xg_and_pressures_win_over_the_derived() {
    let [modelled, stated] = [None, Some(0.6)].map(|xg| Value::of(&with_shot(xg), 0, LENGTH_MS));
    assert!((0.15..0.25).contains(&modelled.xg[0]) && !modelled.is_xg_stated, "{modelled:?}");
    assert_eq!((stated.xg, stated.is_xg_stated), ([0.6, 0.0], true));
    assert!(stated.momentum[0].1 > 0.2, "home had the ball near goal");

    let pressure = Event::new(4000, EventKind::Action { player: "H8".into(), name: "pressure".to_owned() });
    let timeline = testing::timeline(frames(1).map(Message::from).chain([pressure.into()]));
    assert_eq!([summary(&timeline, "press"), summary(&timeline, "pressure")], [["4 H8"]; 2]);
}

#[test]
fn ppda_is_passes_allowed_for_each_ball_won_high() {
    // In its own 60%, away passes to H7, to H10 and from the keeper; home wins the ball there once.
    assert_eq!(Value::of(&testing::timeline(frames(1)), 0, LENGTH_MS).ppda[0], Some(3.0));
}

#[test]
fn a_list_kept_up_through_a_live_match_and_late_history_equals_one_made_afresh() {
    let (thresholds, settings) = (Thresholds::default(), Settings::default());
    let (history, live): (Vec<_>, Vec<_>) = frames(7).partition(|frame| frame.t < LENGTH_MS);
    for kind in [MomentKind::Turnover, MomentKind::ThrowIn] {
        let (mut timeline, mut list) = (testing::timeline(Vec::<Message>::new()), MomentList::default());
        for batch in live.chunks(170).chain([&history[..]]) {
            batch.iter().for_each(|frame| _ = timeline.push(&frame.clone().into()));
            list.update(&timeline, &kind, &thresholds, &settings);
            assert_eq!(list.moments(), Finder::new(&timeline, &thresholds, &settings).find(&kind));
        }
    }
}

#[test]
fn the_likest_situation_is_its_mirror_image_in_another_match_with_other_ids() {
    let mirrored = |mut frame: State| {
        frame.players.iter_mut().for_each(|player| player.pos.y *= -1.0);
        let [six, seven] = [2, 3].map(|index| frame.players[index].pos);
        (frame.players[2].pos, frame.players[3].pos, frame.ball.pos.y) = (seven, six, -frame.ball.pos.y);
        frame
    };
    let (own, other) = (testing::timeline(frames(1)), testing::timeline(frames(1).map(mirrored)));
    let found = Situation::at(&own, 15_100).unwrap().find_like(&other, 3, |_, _| true);
    assert_eq!((found[0].situation.t, found[0].is_mirrored), (15_100, true));
    assert!(found[0].distance < 0.01 && found[1].distance > 5.0, "{found:?}");
    assert!(found[1..].iter().all(|next| (next.situation.t - 15_100).abs() > 7000));
}

#[test]
fn a_set_piece_outside_the_tracking_is_found_by_its_events_and_one_inside_only_once() {
    use touchline_model::Restart::{Corner, ThrowIn};
    let out = |t, restart| Event::new(t, EventKind::OutOfBounds { touched_by: None, restart });
    let pass = |t, from: &str| {
        Event::new(t, EventKind::Pass { from: from.into(), to: None, target: Vec2::ZERO, success: None })
    };
    let events =
        [out(500, ThrowIn), pass(2000, "A2"), out(90_000, Corner), pass(99_000, "H7"), pass(101_000, "H9")];
    let timeline = testing::timeline(frames(1).map(Message::from).chain(events.map(Message::from)));
    assert_eq!([summary(&timeline, "throw-in"), summary(&timeline, "corner")], [["2 A2"], ["99 H7"]]);
}
