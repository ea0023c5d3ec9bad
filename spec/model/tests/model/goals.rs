use glam::{Vec2, Vec3};
use touchline_model::{Event, EventKind, Millis, TimeSpec, Timeline, testing};

use EventKind::ScoreChange;

fn goal(player: &str) -> EventKind {
    EventKind::Goal { player: player.into(), team: player[..1].into(), assist: None, own_goal: false }
}

/// Words such as `10:H9` for a goal at 10 s, and `12:1-0` for a score.
fn story(words: &str) -> Timeline {
    let events = words.split(' ').map(|word| {
        let (secs, what) = word.split_once(':').unwrap();
        let score = |(home, away): (&str, &str)| ScoreChange {
            home: home.parse().unwrap(),
            away: away.parse().unwrap(),
        };
        Event::new(
            secs.parse::<Millis>().unwrap() * 1000,
            what.split_once('-').map_or_else(|| goal(what), score),
        )
    });
    // Newest first, as history reaches a late joiner.
    let mut timeline = testing::timeline([testing::jogging_frame(0)]);
    for event in events.rev() {
        timeline.push(&event.into()).unwrap();
        timeline.all_goals();
    }
    timeline
}

#[test]
fn a_goal_is_disallowed_when_a_later_score_leaves_it_out() {
    for (words, disallowed_at) in [
        ("10:H9 11:1-0", &[None][..]),
        ("10:H9 11:1-0 90:0-0", &[Some(90)]),
        ("10:H9 90:0-0", &[Some(90)]),
        ("10:H9 11:1-0 200:H7 201:2-0 290:1-0 400:H8 401:2-0", &[None, Some(290), None]),
        ("10:H9 200:A7 201:0-1", &[Some(201), None]),
        // The score comes first.
        ("9:1-0 10:H9 199:1-1 200:A7 300:1-1", &[None, None]),
        ("9:1-0 10:H9 90:0-0 199:1-0 200:H7", &[Some(90), None]),
        // The stream is joined at 2-0.
        ("1:2-0 100:H9 101:3-0 190:2-0", &[Some(190)]),
        ("1:2-0 100:H9 190:2-0", &[Some(190)]),
        // A slip of the operator's, corrected.
        ("10:H9 11:1-0 200:2-0 205:1-0", &[None]),
        ("10:H9 11:1-0 50:0-0 55:1-0", &[None]),
        // An own goal under the scorer's own team.
        ("10:H4 11:0-1 200:A9 201:0-2", &[None, None]),
        // Three points for one basket.
        ("10:H9 11:3-0 20:H7 21:5-0 25:3-0", &[None, Some(25)]),
    ] {
        let found: Vec<_> =
            story(words).all_goals().iter().map(|goal| goal.disallowed_at.map(|t| t / 1000)).collect();
        assert_eq!(found, disallowed_at, "{words}");
    }
}

#[test]
fn a_disallowed_goal_counts_everywhere_until_that_moment_and_nowhere_after() {
    let timeline = story("10:H9 11:1-0 90:0-0 200:A7 201:0-1");
    let scorer = timeline.find("H9").unwrap();
    for (t, goals) in [(9000.0, 0), (89_999.0, 1), (90_000.0, 0), (f64::INFINITY, 0)] {
        let tally = timeline.tally(0.0, t);
        let counts = [
            tally.teams[0].goals,
            tally.players[scorer.index()].goals,
            timeline.record_at(scorer, t).goals,
            timeline.score_at(t)[0],
        ];
        assert_eq!(counts, [goals; 4], "at {t}");
    }
    assert_eq!(TimeSpec::Goal(1).resolve(&timeline), Ok(200_000));
    let at = |text: &str| text.parse::<TimeSpec>().unwrap().resolve(&timeline).ok();
    assert_eq!(
        ["goal:1-10s", "goal:1-500ms", "200s-1s", "goal:1+9999s", "goal:2-10s"].map(at),
        [Some(190_000), Some(199_500), Some(199_000), None, None]
    );
    assert!(TimeSpec::Goal(2).resolve(&timeline).is_err());
    let events = timeline.events();
    assert_eq!(timeline.goal_of(&events[0]), timeline.goal_disallowed_by(&events[2]));
    assert!(timeline.goal_of(&events[0]).is_some() && timeline.goal_disallowed_by(&events[1]).is_none());
}

#[test]
fn a_shot_that_goes_in_is_on_target_and_a_pass_to_a_team_mate_is_completed() {
    let shot = || EventKind::Shot { player: "H9".into(), target: Vec3::X, on_target: false, saved: None };
    let pass = |to: Option<&str>, success| EventKind::Pass {
        from: "H2".into(),
        to: to.map(Into::into),
        target: Vec2::X,
        success,
    };
    let kinds = [
        pass(Some("H3"), None),
        pass(Some("A3"), None),
        pass(Some("H3"), Some(false)),
        pass(None, None),
        shot(),
        shot(),
        goal("H9"),
    ];
    let timeline = testing::timeline((0..).zip(kinds).map(|(index, kind)| Event::new(index * 1000, kind)));
    let home = timeline.tally(0.0, f64::INFINITY).teams[0];
    assert_eq!(
        [home.passes, home.passes_completed, home.shots, home.shots_on_target, home.goals],
        [4, 1, 2, 1, 1]
    );
    assert!(!timeline.tally(3000.0, 4000.0).knows_pass_outcomes);
}
