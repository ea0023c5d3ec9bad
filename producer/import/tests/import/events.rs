//! Opta's feed, StatsBomb 360, and events that are held against the metadata or derived from a dead ball.

use serde_json::{Value, json};
use touchline_model::Side::{Away, Home};
use touchline_model::{Restart, Severity};

use super::misreads::{misread, text_of};
use super::*;

#[test]
fn opta_alone_is_reconstructed_with_or_without_its_names() {
    let alone = folder_with("f24.xml", fs::read(fixture("opta/f24.xml")).unwrap());
    for (path, name) in [(fixture("opta"), "Joël Marrow"), (alone.path().to_owned(), "Player 7")] {
        let imported = Imported::from(&path);
        assert_eq!((imported.score(), imported.init.teams[0].players[3].name.as_str()), ([2, 0], name));
        let kinds =
            |name| imported.events_of(name).into_iter().map(|event| event.kind.clone()).collect::<Vec<_>>();
        assert!(matches!(&kinds("event.goal")[..], [
            EventKind::Goal { player, assist: Some(assist), .. }, EventKind::Goal { own_goal: true, .. }
        ] if *player == "109" && *assist == "107"));
        assert!(matches!(
            &kinds("event.foul")[..],
            [EventKind::Foul { victim: Some(_), severity: Severity::Yellow, .. }]
        ));
        assert!(
            matches!(&kinds("event.substitution")[..], [EventKind::Substitution { player_in, .. }] if *player_in == "212")
        );
        assert!(matches!(
            &kinds("event.out_of_bounds")[..],
            [EventKind::OutOfBounds { restart: Restart::ThrowIn, .. }]
        ));
        assert_eq!(kinds("event.kickoff").len(), 3);
        // The shot is from the penalty spot, and the pass before it from home's right.
        assert!(imported.frames[160].ball.pos.truncate().distance(Vec2::new(41.5, 0.0)) < 0.2);
        assert!(imported.player(85, Home, 7).pos.y < -15.0);
    }
}

#[test]
fn an_opta_pass_that_ends_far_off_the_pitch_is_one_with_no_end() {
    let last_pass = |qualifiers: &str| {
        let pass = format!(
            r#"<Event id="99" type_id="1" period_id="2" min="80" sec="0" team_id="2" player_id="209" outcome="1" x="50" y="50">{qualifiers}</Event></Game>"#
        );
        let imported = Imported::from(resaved("opta", |_, text| text.replace("</Game>", &pass)).path());
        (imported.frames.len(), imported.events_of("event.pass").pop().cloned())
    };
    let far = last_pass(r#"<Q qualifier_id="140" value="1e18"/><Q qualifier_id="141" value="40"/>"#);
    assert_eq!(far, last_pass(""));
}

#[test]
fn opta_merges_onto_tracking_whichever_way_home_plays() {
    let turned = resaved("second_spectrum", |_, text| {
        text.replace("\"period\":1", "\"period\":0")
            .replace("\"period\":2", "\"period\":1")
            .replace("\"period\":0", "\"period\":2")
    });
    for (tracking, end) in [(fixture("tracab_dat"), 1.0), (turned.path().to_owned(), -1.0)] {
        let imported = Imported::with(&[tracking, fixture("opta")], &Options::default());
        assert_eq!((imported.score(), imported.frames.len(), imported.faults()), ([2, 0], 6, Vec::new()));
        let shot = imported.events_of("event.shot")[0];
        let EventKind::Shot { player, target, .. } = &shot.kind else { panic!() };
        assert_eq!((imported.shirt(player), imported.moment(shot.t)), ((Home, 9), (1, 8.0)));
        assert!((target.x - 52.5 * end).abs() < 0.1 && target.y * end > 2.0, "{target}");
    }
    let other_match = resaved("opta", |_, text| text.replace("ShirtNumber=\"", "ShirtNumber=\"3"));
    let error = Import::open(&[&fixture("tracab_dat"), other_match.path()], &Options::default(), |_| {})
        .err()
        .unwrap();
    assert!(error.to_string().contains("of one match"), "{error}");
}

#[test]
fn statsbomb_360_puts_players_where_they_were_seen() {
    let mut events: Vec<Value> =
        serde_json::from_slice(&fs::read(fixture("statsbomb/events.json")).unwrap()).unwrap();
    let shot = events.iter_mut().find(|event| event["type"]["name"] == "Shot").unwrap();
    (shot["id"], shot["shot"]["freeze_frame"]) = (json!("seen"), json!([]));
    let folder = resaved(
        "statsbomb",
        |name, text| if name == "events.json" { json!(events).to_string() } else { text },
    );
    let plain = Imported::from(folder.path());
    let person = |keeper: bool, x: f32, y: f32| json!({"teammate": false, "actor": false, "keeper": keeper, "location": [x, y]});
    let frames = json!([
        {"event_uuid": "seen", "freeze_frame": [person(true, 114.05, 44.05), person(false, 102.05, 18.05)]},
        {"event_uuid": "of another match", "freeze_frame": []},
    ]);
    fs::write(folder.path().join("360.json"), frames.to_string()).unwrap();
    let seen = Imported::from(folder.path());
    seen.assert_warns("360 frames that are of no event: 1 of them");
    let frame = seen.frames.iter().position(|frame| frame.t >= seen.events_of("event.shot")[0].t).unwrap();
    let is_at = |imported: &Imported, place: Vec2| {
        imported.frames[frame]
            .players
            .iter()
            .any(|own| imported.shirt(&own.id).0 == Away && own.pos.distance(place) < 0.4)
    };
    for place in [Vec2::new(47.0, -3.66), Vec2::new(36.0, 20.16)] {
        assert!(is_at(&seen, place) && !is_at(&plain, place), "{place}");
    }
    assert_eq!(seen.events, plain.events);
}

/// The clip of a goal and its replays, with its metadata and its tracking edited.
fn replayed(metadata: impl Fn(String) -> String, tracking: impl Fn(String) -> String) -> Imported {
    let folder = folder_with("match.json", metadata(text_of("goal-then-replays/match.json")));
    fs::write(folder.path().join("tracking.jsonl"), tracking(text_of("goal-then-replays/tracking.jsonl")))
        .unwrap();
    Imported::from(folder.path())
}

#[test]
fn a_goal_is_found_when_replays_hide_its_kick_off() {
    let unscored = replayed(|text| text.replace("_team_score", "_other"), |text| text);
    // The ball is lost short of the line, and only the score shows that it went in.
    let unseen =
        replayed(|text| text, |text| text.replace("\"x\":54", "\"x\":51").replace("\"x\":53.0", "\"x\":51"));
    for imported in [Imported::from(&misread("goal-then-replays")), unscored, unseen] {
        let goal = imported.events_of("event.goal")[0];
        assert_eq!((imported.score(), imported.shirt(goal.kind.actor().unwrap())), ([1, 0], (Home, 9)));
        assert!(goal.t.abs_diff(1600) <= 700 && imported.faults().is_empty(), "{:?}", imported.faults());
    }
}

#[test]
fn the_metadatas_score_and_scorers_are_used_and_a_difference_is_reported() {
    let with = |from: &'static str, to: &'static str| replayed(|text| text.replace(from, to), |text| text);
    let disallowed = with("\"home_team_score\": 1", "\"home_team_score\": 0");
    assert_eq!(disallowed.score(), [0, 0]);
    disallowed.assert_warns("left out what looked like a goal");
    let short = with("\"away_team_score\": 0", "\"away_team_score\": 2");
    assert!(short.faults()[0].contains("score is 1-2, but the match as read ends 1-0"));
    let other = replayed(
        |text| {
            text.replace("\"goal\": 1", "\"goal\": 0")
                .replace("Home 10\", \"goal\": 0", "Home 10\", \"goal\": 1")
        },
        |text| text,
    );
    assert_eq!(other.shirt(other.events_of("event.goal")[0].kind.actor().unwrap()), (Home, 10));
}

/// Home's 9 has the ball at `stop` with away's 9 `marking` metres off. It is dead from 2 s, and at 8 s `taker` of
/// the 22 plays it from `restart`.
fn stoppage(stop: Vec2, marking: f32, restart: Vec2, taker: usize) -> Vec<EventKind> {
    let mut text = "time,team,player,x,y,ball_state\n".to_owned();
    for t in (0..100_u8).map(|frame| f32::from(frame) / 10.0) {
        let (mut players, state) =
            (derivation::stations(), if (2.0..8.0).contains(&t) { "dead" } else { "alive" });
        let ball = if t < 4.0 { stop } else { restart.move_towards(Vec2::ZERO, 10.0 * (t - 8.0).max(0.0)) };
        if t < 4.0 {
            (players[8], players[19]) = (stop, stop + Vec2::X * marking);
        } else {
            players[taker] = restart;
        }
        text += &format!("{t},ball,,{},{},{state}\n", ball.x, ball.y);
        for (index, pos) in players.iter().enumerate() {
            text += &format!(
                "{t},{},{},{},{},{state}\n",
                ["home", "away"][index / 11],
                index % 11 + 1,
                pos.x,
                pos.y
            );
        }
    }
    let events = Imported::from(folder_with("a.csv", text).path()).events.into_iter().map(|event| event.kind);
    events.filter(|kind| matches!(kind, EventKind::Foul { .. } | EventKind::OutOfBounds { .. })).collect()
}

#[test]
fn a_dead_ball_shows_a_foul_or_a_restart() {
    let foul =
        EventKind::Foul { player: "away_9".into(), victim: Some("home_9".into()), severity: Severity::Soft };
    let out = |by: Option<&str>, restart| EventKind::OutOfBounds { touched_by: by.map(Into::into), restart };
    let (middle, deep) = (Vec2::new(20.0, 20.0), Vec2::new(42.0, 12.0));
    assert_eq!(stoppage(middle, 1.2, middle, 10), std::slice::from_ref(&foul));
    assert_eq!(stoppage(deep, 1.2, Vec2::new(41.5, 0.0), 10), [foul, out(None, Restart::Penalty)]);
    assert_eq!(stoppage(middle, 8.0, middle, 15), [out(None, Restart::FreeKick)]);
    for (place, taker, restart) in [
        ((20.0, 34.0), 15, Restart::ThrowIn),
        ((52.0, 33.5), 10, Restart::Corner),
        ((47.0, 5.0), 11, Restart::GoalKick),
    ] {
        assert_eq!(stoppage(deep, 5.0, place.into(), taker), [out(Some("home_9"), restart)]);
    }
}

#[test]
fn a_keeper_is_found_with_defenders_behind_him_for_part_of_a_clip() {
    let rows = (0..40).flat_map(|frame| {
        let covering = if frame < 25 { 75 } else { 99 };
        let people = [
            (1, "attack", 70),
            (2, "attack", 60),
            (3, "defense", 94),
            (4, "defense", covering),
            (5, "defense", 72),
        ];
        people.map(|(id, team, x)| format!("{id},{frame},{x},{},{team},red\n", 40 + id * 3))
    });
    let clip =
        folder_with("clip.csv", format!("player,frame,x,y,team,bgcolor\n{}", rows.collect::<String>()));
    let teams = Imported::from(clip.path()).init.teams;
    let keepers = teams.iter().flat_map(|team| &team.players).filter(|player| player.is_keeper());
    assert_eq!(keepers.map(|keeper| keeper.id.as_str()).collect::<Vec<_>>(), ["3"]);
}
