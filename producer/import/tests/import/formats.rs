//! Each provider's way of writing the same moment, which `fixtures/README.md` describes.

use glam::Vec2;
use touchline_import::{Options, Orient};
use touchline_model::Side::{Away, Home};
use touchline_model::{Color, EventKind, ShootoutScore};

use crate::{Imported, assert_near, assert_refused, fixture, resaved};

/// Each fixture with two periods, and the seconds into a period of its second frame.
pub const TRACKING: [(&str, f64); 16] = [
    ("tracab_dat", 0.04),
    ("tracab_json", 0.04),
    ("metrica_csv", 0.08),
    ("epts", 0.04),
    ("second_spectrum", 0.04),
    ("skillcorner_v2", 0.1),
    ("skillcorner_v3", 0.1),
    ("sportec", 0.04),
    ("pff", 0.04),
    ("stats_perform", 0.1),
    ("cdf", 0.04),
    ("signality", 0.04),
    ("respovision", 0.04),
    ("hawkeye", 0.04),
    ("table_long", 0.04),
    ("table_wide", 0.04),
];

#[test]
fn every_format_gives_the_same_positions_times_and_lost_ball() {
    for (name, second_frame) in TRACKING {
        println!("{name}");
        let imported = Imported::from(&fixture(name));
        assert_eq!(imported.frames.len(), 6);
        for (frame, period, turn, clock) in [(1, 1, 1.0, "00:00"), (4, 2, -1.0, "45:00")] {
            let state = &imported.frames[frame];
            assert_eq!((imported.moment(state.t), state.period), ((period, second_frame), Some(period)));
            assert_eq!((state.clock_display.as_deref(), state.players.len()), (Some(clock), 10));
            assert_near(imported.player(frame, Home, 7).pos * turn, -10.29, -17.0);
            assert_near(imported.player(frame, Away, 9).pos * turn, 21.0, 6.8);
            assert_near(state.ball.pos.truncate() * turn, -9.24, -17.0);
            let height = if ["metrica_csv", "epts"].contains(&name) { 0.11 } else { 0.3 };
            assert!(state.ball.tracked && (state.ball.pos.z - height).abs() < 0.001);
        }
        assert!(!imported.frames[5].ball.tracked);
        assert_eq!(imported.frames[5].ball.pos, imported.frames[4].ball.pos);
        assert!(name == "table_wide" || imported.faults().is_empty(), "{:?}", imported.faults());
    }
}

#[test]
fn names_and_keepers_carry_over_or_are_worked_out() {
    for (name, _) in TRACKING {
        let init = Imported::from(&fixture(name)).init;
        for team in &init.teams {
            let keepers: Vec<_> =
                team.players.iter().filter(|player| player.is_keeper()).map(|player| player.number).collect();
            assert_eq!(keepers, [1], "{name}");
        }
        if !["metrica_csv", "table_wide", "hawkeye"].contains(&name) {
            assert_eq!([&init.teams[0].name, &init.teams[1].name], ["Fjällby", "Port Orrin"], "{name}");
            assert!(
                init.teams[0].players.iter().any(|player| player.number == 7 && player.name == "Joël Marrow"),
                "{name}"
            );
        }
    }
}

#[test]
fn the_dead_ball_kits_referees_and_estimates_carry_over() {
    for name in [
        "tracab_dat",
        "tracab_json",
        "second_spectrum",
        "pff",
        "stats_perform",
        "cdf",
        "hawkeye",
        "table_wide",
    ] {
        let frames = Imported::from(&fixture(name)).frames;
        assert_eq!([frames[4].live, frames[5].live], [Some(true), Some(false)], "{name}");
        assert!(name == "stats_perform" || frames[4].possession == Some("home".into()), "{name}");
    }
    for name in ["skillcorner_v3", "sportec", "pff"] {
        assert_eq!(Imported::from(&fixture(name)).init.teams[0].kit.primary, Color::hex(0x0B6E4F), "{name}");
    }
    for name in ["tracab_dat", "skillcorner_v2"] {
        assert_near(Imported::from(&fixture(name)).frames[0].officials[0].pos, 1.0, 9.0);
    }
    for name in ["skillcorner_v3", "pff"] {
        let imported = Imported::from(&fixture(name));
        assert!(imported.player(0, Home, 1).estimated && !imported.player(0, Home, 7).estimated, "{name}");
    }
}

#[test]
fn goals_are_credited_with_their_assists_and_own_goals_to_the_other_side() {
    for name in ["metrica_csv", "epts", "sportec", "stats_perform", "statsbomb"] {
        let imported = Imported::from(&fixture(name));
        let goals = imported.events.iter().filter_map(|event| match &event.kind {
            EventKind::Goal { player, assist, own_goal, .. } => Some((
                imported.moment(event.t).0,
                imported.shirt(player),
                assist.as_ref().map(|id| imported.shirt(id)),
                *own_goal,
            )),
            _ => None,
        });
        assert_eq!(
            goals.collect::<Vec<_>>(),
            [(1, (Home, 9), Some((Home, 7)), false), (2, (Away, 2), None, true)],
            "{name}"
        );
        assert_eq!(imported.score(), [2, 0], "{name}");
    }
}

#[test]
fn a_providers_pass_is_on_the_trackings_clock_and_axes() {
    for name in ["metrica_csv", "epts", "sportec"] {
        let imported = Imported::from(&fixture(name));
        let pass = imported.events_of("event.pass")[0];
        let EventKind::Pass { from, to: Some(to), target, success: Some(true) } = &pass.kind else {
            panic!("{pass:?}")
        };
        assert_eq!(
            (pass.t, imported.shirt(from), imported.shirt(to)),
            (imported.frames[0].t, (Home, 7), (Home, 9)),
            "{name}"
        );
        assert_near(*target, -2.1, 3.4);
    }
}

#[test]
fn home_left_turns_a_period_round_without_mirroring_it() {
    let options = Options::default().with_orient(Some(Orient::HomeLeft));
    for (name, _) in TRACKING {
        let imported = Imported::with(&[fixture(name)], &options);
        for frame in [0, 3] {
            assert_near(imported.player(frame, Home, 7).pos, -10.5, -17.0);
            assert_near(imported.frames[frame].ball.pos.truncate(), -9.45, -17.0);
        }
    }
    let turned = Imported::with(&[fixture("sportec")], &options);
    let EventKind::Pass { target, .. } = turned.events_of("event.pass")[1].kind else { unreachable!() };
    assert_near(target, 49.5, 0.0);
}

#[test]
fn a_last_row_file_gives_one_of_its_clips() {
    let play = |name: &str| Options::default().with_play(Some(name.into()));
    let first = Imported::from(&fixture("last_row"));
    first.assert_warns("2: Goal 2");
    assert_eq!((first.frames.len(), first.frames[1].t), (3, 50));
    assert_near(first.player(1, Home, 7).pos, -10.29, -17.0);
    assert_near(Imported::with(&[fixture("last_row")], &play("2")).player(1, Home, 7).pos, 10.29, 17.0);
    assert_refused(&fixture("last_row"), &play("Goal 3"), "--play takes one of 1: Goal 1");
}

#[test]
fn an_empty_frame_inside_a_period_is_kept() {
    let empty = r#"{"frame":203,"timestamp":"00:45:00.30","period":2,"player_data":[]}"#;
    let folder =
        resaved("skillcorner_v3", |name, text| if name == "match.json" { text } else { text + empty });
    let frames = Imported::from(folder.path()).frames;
    assert!(frames.len() == 7 && frames[6].players.is_empty());
}

#[test]
fn thousands_of_unidentified_tracks_share_a_few_ids() {
    let frame = |index| {
        let track = format!(r#"{{"x":5,"y":5,"group_name":"away team","track_id":{index}}}"#);
        format!(
            r#"{{"frame":{index},"period":1,"time":"0:{}","possession":null,"data":[{track}]}}"#,
            f64::from(index) / 2.0
        )
    };
    let tracking = format!("[{}]", (0..2000).map(frame).collect::<Vec<_>>().join(","));
    let folder =
        resaved("skillcorner_v2", |name, text| if name == "match.json" { text } else { tracking.clone() });
    let imported = Imported::from(folder.path());
    assert!(imported.init.teams[1].players.len() < 15);
    assert!(imported.frames.windows(2).all(|pair| pair[0].players[0].id != pair[1].players[0].id));
}

#[test]
fn second_spectrum_takes_its_other_layouts_of_metadata() {
    let nested = r#"{"HomeTeam":{"Name":"Fjällby","Players":[{"Id":"a","Name":"Joël Marrow","JerseyNumber":7}]},
        "Stadium":{"PitchLength":104,"PitchWidth":67}}"#;
    let xml = r#"<MetaData><match fPitchXSizeMeters="104" fPitchYSizeMeters="67"><period iStartFrame="0"/></match></MetaData>"#;
    for (metadata, id) in [(nested, "a"), (xml, "home_7")] {
        let folder =
            resaved("second_spectrum", |name, text| if name == "meta.json" { metadata.into() } else { text });
        let imported = Imported::from(folder.path());
        assert_eq!((imported.init.field.length, imported.player(0, Home, 7).id.as_str()), (104.0, id));
    }
}

#[test]
fn a_sportec_shot_and_its_goal_move_to_the_touch() {
    let late = |text: String| {
        text.replace("15:00:01.040", "15:00:02.500").replace(r#"Player="O109""#, r#"Player="O107""#)
    };
    let imported = Imported::from(resaved("sportec", |_, text| late(text)).path());
    let [shot, goal] = ["event.shot", "event.goal"].map(|name| imported.events_of(name)[0].t);
    assert!(shot <= 80 && goal - shot > 2000 && goal < 2700, "{shot} and {goal}");
}

#[test]
fn a_plain_table_of_events_goes_with_any_tracking() {
    let folder = resaved("tracab_dat", |_, text| text);
    let events = "frame,type,side,number,success,x,y\n1001,pass,home,7,1,-10,-17\n1002,goal,home,9,1,40,2\n2001,own goal,away,2,,-50,0\n";
    std::fs::write(folder.path().join("events.csv"), events).unwrap();
    let imported = Imported::from(folder.path());
    let pass = imported.events_of("event.pass")[0];
    assert_eq!(
        pass.kind,
        EventKind::Pass {
            from: "107".into(),
            to: Some("109".into()),
            target: Vec2::new(40.0, 2.0),
            success: Some(true)
        }
    );
    assert_eq!((imported.moment(pass.t), imported.score()), ((1, 0.04), [2, 0]));
}

#[test]
fn epts_in_metres_needs_its_origin() {
    let folder = resaved("epts", |_, text| text.replace("normalized", "m"));
    assert_refused(folder.path(), &Options::default(), "--origin");
    let folder = resaved("epts", |_, text| text.replace("normalized", "furlongs"));
    assert_refused(folder.path(), &Options::default(), "\"furlongs\"");
}

#[test]
fn a_reconstruction_passes_through_what_is_known_and_marks_the_rest() {
    let imported = Imported::from(&fixture("statsbomb"));
    let at = |t| imported.frames.iter().position(|frame| frame.t == t).unwrap();
    // The corner of the penalty area on home's right, and the penalty spot.
    assert_near(imported.player(at(11_000), Home, 7).pos, 36.0, -20.16);
    assert_near(imported.frames[at(12_600)].ball.pos.truncate(), 41.5, 0.0);
    assert!(
        !imported.player(at(11_000), Home, 7).estimated && imported.player(at(11_000), Home, 4).estimated
    );
    assert_eq!(imported.init.extra["x_estimated"], true);

    let carry = &imported.frames[at(7000)];
    assert!(carry.ball.pos.truncate().distance(imported.player(at(7000), Home, 7).pos) < 0.6);
    assert_eq!(carry.ball.carrier.as_ref().map(|id| imported.shirt(id)), Some((Home, 7)));
    assert!(imported.frames[at(11_800)].ball.pos.z > 2.5, "a high pass flies");
    for pair in imported.frames.windows(2).filter(|pair| pair[0].period == pair[1].period) {
        assert_eq!(pair[1].players.len(), 10);
        let steps = pair[0].players.iter().zip(&pair[1].players).map(|(a, b)| Vec2::distance(a.pos, b.pos));
        assert!(steps.fold(0.0, f32::max) < 0.6, "nobody jumps at {}", pair[1].t);
    }
    let second_half = imported.frames.iter().position(|frame| frame.period == Some(2)).unwrap();
    assert!(
        imported.player(second_half, Home, 12).pos.x > 0.0,
        "the substitute is on, and the teams have changed ends"
    );
    let decided = EventKind::ShootoutEnd { winner: "home".into(), score: ShootoutScore { home: 1, away: 0 } };
    assert_eq!(imported.events_of("event.penalty_shootout_end")[0].kind, decided);
}

#[test]
fn a_statsbomb_event_with_a_stray_time_stays_in_its_place() {
    let folder = resaved("statsbomb", |_, text| text.replace("00:00:03.000", "00:40:00.000"));
    assert!(Imported::from(folder.path()).frames.len() < 1000);
}

#[test]
fn teams_whose_names_start_alike_get_different_codes() {
    let folder = resaved("table_long", |_, text| {
        text.replace("Fjällby", "1. FC Fjällby").replace("Port Orrin", "1. FC B")
    });
    assert_eq!(Imported::from(folder.path()).init.teams.map(|team| team.code()), ["FJÄ", "B"]);
}

#[test]
fn substitutions_come_from_the_time_on_the_pitch_that_metadata_gives() {
    let tracab = resaved("tracab_dat", |_, text| {
        let text = text.replacen(
            "<JerseyNo>4</JerseyNo>",
            "<JerseyNo>4</JerseyNo><EndFrameCount>1500</EndFrameCount>",
            1,
        );
        text.replacen(
            "<JerseyNo>5</JerseyNo>",
            "<JerseyNo>5</JerseyNo><StartFrameCount>1500</StartFrameCount>",
            1,
        )
    });
    let skillcorner = resaved("skillcorner_v3", |_, text| {
        text.replace(r#""number":4,"#, r#""number":4,"end_time":"00:45:00","#)
            .replace(r#""number":5,"#, r#""number":5,"start_time":"00:45:00","#)
    });
    for folder in [tracab, skillcorner] {
        let imported = Imported::from(folder.path());
        let [change] = imported.events_of("event.substitution")[..] else { panic!("{:?}", imported.events) };
        assert_eq!(
            change.kind,
            EventKind::Substitution {
                team: "home".into(),
                player_in: "105".into(),
                player_out: "104".into()
            }
        );
        assert_eq!(imported.moment(change.t), (2, 0.0));
    }
}
