use glam::{Vec2, Vec3};
use touchline_analysis::{
    Filter, Measure, Outcome, Passage, Play, Possession, Report, Series, Settings, Workload, build_up_start,
    velocity,
};
use touchline_model::{Event, EventKind, Message, Millis, Side, State, Timeline, testing};

use crate::assert_near;

/// H5 runs along x, with his place given for each time in seconds.
fn run(step: Millis, secs: Millis, x: impl Fn(f32) -> f32) -> Vec<State> {
    let frame = |t| testing::frame(t, Vec3::Y * 30.0, &[("H5", Vec2::X * x(t as f32 / 1000.0))]);
    (0..=secs * 1000 / step).map(|index| frame(index * step)).collect()
}

fn workload(frames: Vec<State>, filter: Filter, settings: &Settings) -> Workload {
    let timeline = testing::timeline(frames);
    Workload::of(&timeline, &Passage::whole(&timeline), timeline.find("H5").unwrap(), filter, settings)
}

fn plain_workload(frames: Vec<State>) -> Workload {
    workload(frames, Filter::default(), &Settings::default())
}

fn pass(t: Millis, from: &str, to: &str, success: bool) -> Message {
    Event::new(
        t,
        EventKind::Pass { from: from.into(), to: Some(to.into()), target: Vec2::X, success: Some(success) },
    )
    .into()
}

fn shot(t: Millis, player: &str) -> Message {
    Event::new(t, EventKind::Shot { player: player.into(), target: Vec3::X, on_target: true, saved: None })
        .into()
}

fn report(timeline: &Timeline) -> Report {
    Report::of(timeline, &Passage::whole(timeline), Filter::default(), &Settings::default())
}

#[test]
fn distance_and_zone_are_the_same_at_any_frame_rate() {
    for step in [5, 40, 100, 1000] {
        let found = plain_workload(run(step, 10, |secs| 4.5 * secs));
        assert_near(found.zone_metres[2], 45.0, 0.01);
        assert_near(found.metres(), 45.0, 0.01);
        assert_near(found.top_speed, 4.5, 0.01);
    }
}

#[test]
fn a_sprint_counts_only_if_it_is_held() {
    let bursts = || run(40, 10, |secs| 8.0 * (secs.clamp(1.0, 1.8) + secs.clamp(5.0, 7.0)));
    assert_eq!(plain_workload(bursts()).sprints.len(), 1);
    let sprints = |settings| workload(bursts(), Filter::default(), &settings).sprints.len();
    assert_eq!(sprints(Settings { sprint_secs: 0.5, ..Settings::default() }), 2);
    assert_eq!(sprints(Settings { zone_speeds: [2.0, 4.0, 6.0, 9.0], ..Settings::default() }), 0);
}

#[test]
fn smoothing_removes_jitter() {
    let jitter = || run(40, 10, |secs| 0.05 * (secs * 25.0 * std::f32::consts::PI).cos());
    let unsmoothed =
        workload(jitter(), Filter::default(), &Settings { smoothing_secs: 0.0, ..Settings::default() });
    assert_near(unsmoothed.metres(), 25.0, 0.1);
    assert!(plain_workload(jitter()).metres() < 4.0);
}

#[test]
fn nothing_is_run_across_a_jump_a_gap_an_absence_or_a_period() {
    let walk = |jump: f32| run(100, 10, move |secs| secs + if secs > 5.05 { jump } else { 0.0 });
    let mut gap = walk(20.0);
    gap.retain(|frame| !(4001..7000).contains(&frame.t));
    let mut absent = walk(5.0);
    absent[45..55].iter_mut().for_each(|frame| frame.players.clear());
    let mut halves = walk(0.8);
    halves[51..].iter_mut().for_each(|frame| frame.period = Some(2));
    for (frames, metres) in [(walk(30.0), 9.9), (gap, 7.0), (absent, 8.9), (halves, 9.9)] {
        let timeline = testing::timeline(frames.clone());
        let speeds = frames.iter().filter_map(|frame| {
            velocity(&timeline, timeline.find("H5")?, frame.t as f64, &Settings::default())
        });
        assert_near(speeds.map(Vec2::length).fold(0.0, f32::max), 1.0, 0.01);
        let found = plain_workload(frames);
        assert_near(found.metres(), metres, 0.01);
        assert_near(found.top_speed, 1.0, 0.01);
    }
}

#[test]
fn filters_split_the_time_by_live_ball_and_possession() {
    let mut frames = run(100, 10, |secs| secs);
    for frame in &mut frames {
        frame.live = Some(frame.t >= 2000);
        frame.possession = Some(if frame.t < 8000 { "H" } else { "A" }.into());
    }
    let metres = |live_only, possession| {
        workload(frames.clone(), Filter { live_only, possession }, &Settings::default()).metres()
    };
    assert_near(metres(true, Possession::Any), 8.0, 0.01);
    assert_near(metres(true, Possession::In), 6.0, 0.01);
    assert_near(metres(false, Possession::Out), 2.0, 0.01);
    assert_eq!(
        report(&testing::timeline(frames)).teams.map(|team| team.possession),
        [Some(0.75), Some(0.25)]
    );
}

/// Two halves of 20 s, with the ends changed for the second.
fn two_halves(events: Vec<Message>) -> Timeline {
    let frames = (0..400).map(|step| {
        let mut frame = testing::jogging_frame(step * 100);
        if step >= 200 {
            frame.period = Some(2);
            frame.players.iter_mut().for_each(|player| player.pos = -player.pos);
        }
        Message::from(frame)
    });
    testing::timeline(frames.chain(events))
}

#[test]
fn maps_and_line_height_follow_a_team_when_it_changes_ends() {
    let timeline = two_halves(vec![pass(1000, "H1", "H2", true), pass(30_000, "H1", "H2", true)]);
    let (passage, keeper) = (Passage::whole(&timeline), timeline.find("H1").unwrap());
    let heat = passage.heat(&timeline, &[keeper], Filter::default());
    assert!(heat.places().zip(&heat.values).all(|(place, &secs)| place.x < -30.0 || secs == 0.0));
    assert!(heat.values.iter().sum::<f32>() > 30.0);
    assert!(Play::of(&timeline, 0, 60_000, Filter::default()).network(Side::Home).nodes[&keeper].0.x < -40.0);

    let lines = Series::of(&timeline, &passage, &Settings::default()).lines(
        Measure::LineHeight,
        Side::Home,
        Filter::default(),
        50,
    );
    assert_eq!(lines.len(), 2, "the plot breaks at half time");
    assert!(lines.concat().iter().all(|[_, metres]| (14.0..24.0).contains(metres)));
}

#[test]
fn passes_shots_and_goals_go_to_their_players_and_a_shoot_out_is_left_out() {
    let goal = EventKind::Goal { player: "H9".into(), team: "H".into(), assist: None, own_goal: false };
    let timeline = two_halves(vec![
        pass(0, "H2", "H3", true),
        pass(1000, "H3", "H2", true),
        pass(2000, "H2", "H9", false),
        shot(3000, "H10"),
        shot(4000, "H9"),
        Event::new(4500, goal).into(),
        Event::new(41_000, EventKind::ShootoutStart).into(),
        shot(42_000, "A9"),
    ]);
    let play = Play::of(&timeline, 0, 60_000, Filter::default());
    assert_eq!(
        play.shots.iter().map(|shot| shot.outcome).collect::<Vec<_>>(),
        [Outcome::OnTarget, Outcome::Goal]
    );
    assert_eq!(play.network(Side::Home).links.into_values().collect::<Vec<_>>(), [2]);
    let [home, away] = report(&timeline).teams.map(|team| team.totals);
    assert_eq!((home.passes, home.passes_completed, home.shots, home.goals, away.shots), (3, 2, 2, 1, 0));
}

#[test]
fn a_goal_that_is_taken_back_leaves_a_shot_on_target() {
    let goal = EventKind::Goal { player: "H9".into(), team: "H".into(), assist: None, own_goal: false };
    let taken_back = Event::new(30_000, EventKind::ScoreChange { home: 0, away: 0 });
    let timeline = two_halves(vec![shot(4000, "H9"), Event::new(4500, goal).into(), taken_back.into()]);
    for (to, goals, outcome) in [(29_999, 1, Outcome::Goal), (30_000, 0, Outcome::OnTarget)] {
        let report =
            Report::of(&timeline, &Passage::new(&timeline, 0, to), Filter::default(), &Settings::default());
        let scored: usize = report.players.iter().map(|player| player.totals.goals).sum();
        assert_eq!((report.teams[0].totals.goals, scored), (goals, goals));
        assert_eq!(Play::shots(&timeline, 0, to)[0].outcome, outcome);
    }
}

#[test]
fn a_move_begins_when_its_side_wins_the_ball() {
    let mut frames = run(100, 10, |secs| secs);
    frames[0].ball.carrier = Some("A5".into());
    frames[40].ball.carrier = Some("H5".into());
    let timeline = testing::timeline(frames);
    assert_eq!(
        [20_000, 3000].map(|longest| build_up_start(&timeline, 9000, Side::Home, longest)),
        [4000, 6000]
    );
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_a_terminal() {
    let mut report = report(&two_halves(Vec::new()));
    let names = ["=1+1", " @SUM(A1)", "Ng, \"Jo\"", "007", "x;=2", "1. FC Nord", "\u{1b}[2J"];
    report.players.iter_mut().zip(names).for_each(|(player, name)| player.name = name.to_owned());
    let sheet = report.to_csv(b',');
    let rows: Vec<_> =
        csv::Reader::from_reader(sheet.as_bytes()).into_records().map(Result::unwrap).collect();
    let written: Vec<&str> = rows.iter().take(names.len()).map(|row| &row[4]).collect();
    assert_eq!(written, ["'=1+1", "' @SUM(A1)", "Ng, \"Jo\"", "'007", "x;'=2", "1. FC Nord", " [2J"]);
    assert!(!report.to_string().contains('\u{1b}'));
}
