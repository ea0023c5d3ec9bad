//! Ordinary files, all invented, each of a kind that is easy to misread.

use std::io::Read;

use touchline_model::Side::{Away, Home};

use super::*;

pub fn misread(name: &str) -> PathBuf {
    let path = fixture("../misreads").join(name);
    if path.is_dir() { path } else { path.with_added_extension("gz") }
}

pub fn text_of(name: &str) -> String {
    let mut text = String::new();
    touchline_model::unpack(fs::File::open(misread(name)).unwrap())
        .unwrap()
        .read_to_string(&mut text)
        .unwrap();
    text
}

#[track_caller]
fn read(name: &str, flags: &str) -> Imported {
    Imported::with(&[misread(name)], &options(flags))
}

#[test]
fn a_substitute_joins_the_side_of_the_player_he_replaces() {
    let sides = |imported: Imported| ["5190", "7390", "7391"].map(|id| imported.shirt(&id.into()).0);
    assert_eq!(sides(read("uneven-substitutes.csv", "")), [Home, Away, Away]);
    let starters = "--home 5103,5106,5112,5115,5109,5118,5124,5130,5121,5127,5133";
    assert_eq!(sides(read("uneven-substitutes.csv", starters)), [Home, Away, Away]);
}

#[test]
fn a_side_that_had_a_player_sent_off_does_not_get_the_next_substitute() {
    // Home's last column stops after a minute. Six minutes later, away replaces one.
    let titles: String = (0..23).map(|index| format!(",{0}_x,{0}_y", 5000 + index)).collect();
    let rows = (0..1000).map(|frame| {
        let cells = (0..23).map(|index| match (index, frame) {
            (10, 120..) | (21, 840..) | (22, ..840) => ",,".into(),
            _ => format!(",{},{}", tables::spot(index.min(21)).x, tables::spot(index.min(21)).y),
        });
        format!("{}{}\n", f64::from(frame) / 2.0, cells.collect::<String>())
    });
    let table = folder_with("wide.csv", format!("time{titles}\n{}", rows.collect::<String>()));
    assert_eq!(Imported::from(table.path()).shirt(&"5022".into()).0, Away);
}

#[test]
fn grids_are_told_from_metres() {
    let imported = read("grid-120x80.csv", "");
    imported.assert_warns("--grid 120x80 --origin top-left");
    assert_near(imported.frames[0].ball.pos.truncate(), 0.0, 0.0);
    assert!(imported.player(0, Home, 2).pos.abs_diff_eq(Vec2::new(-30.0, -19.2), 0.02));
    imported.assert_ran([153.0, 158.0]);
    assert_near(read("grid-12000x7000.csv", "").frames[0].ball.pos.truncate(), 0.0, 0.0);
    assert_near(
        read("grid-120x80.csv", "--grid 240x160 --origin top-left").frames[0].ball.pos.truncate(),
        -26.25,
        17.0,
    );
}

#[test]
fn a_team_that_was_turned_is_turned_back() {
    let imported = read("both-attack-right.csv", "");
    imported.assert_warns("turned the away team round");
    let keeper = |imported: &Imported| {
        imported.frames[30].players.iter().find(|player| player.id == "811").unwrap().pos
    };
    assert_near(keeper(&imported), 47.65, 0.5);
    assert_near(imported.frames[30].ball.pos.truncate(), -5.98, 7.57);
    assert_near(keeper(&read("both-attack-right.csv", "--turn none")), -47.65, -0.5);
    // With the teams the other way about, the first rows' ball is the one that was turned.
    assert_near(read("both-attack-right.csv", "--home 2").frames[30].ball.pos.truncate(), 5.98, -7.57);
}

#[test]
fn time_may_be_in_days() {
    let imported = read("time-in-days.csv", "");
    assert_eq!((imported.frames.len(), imported.frames[99].t), (100, 3960));
}

#[test]
fn sensors_that_each_keep_their_own_time_share_frames() {
    let imported = read("staggered-sensors.csv", "");
    imported.assert_whole(80);
    imported.assert_ran([197.0, 211.0]);
}

#[test]
fn possession_may_be_a_teams_id() {
    let imported = read("possession-by-team-id.csv", "");
    let owners: Vec<_> = imported.frames.iter().map(|frame| frame.possession.as_deref()).collect();
    assert_eq!(owners, [vec![Some("home"); 75], vec![Some("away"); 25]].concat());
}

#[test]
fn a_detectors_classes_name_the_ball_and_the_officials() {
    let numbered =
        ["ball", "goalkeeper", "player", "referee"].iter().enumerate().fold(
            text_of("detector-classes.csv").replace("class_name", "class_id"),
            |text, (number, class)| text.replace(&format!(",{class},"), &format!(",{number},")),
        );
    let keepers_of_no_team =
        text_of("detector-classes.csv").replace("keeper,0", "keeper,-1").replace("keeper,1", "keeper,-1");
    for text in [text_of("detector-classes.csv"), numbered, keepers_of_no_team] {
        let imported =
            Imported::with(&[folder_with("a.csv", text).path()], &options("--rate 25 --origin top-left"));
        imported.assert_whole(60);
        assert_eq!((imported.frames[59].officials.len(), imported.faults()), (1, Vec::new()));
        assert_near(imported.frames[59].ball.pos.truncate(), -5.55, 6.37);
        assert!(
            imported.init.teams.iter().all(|team| team
                .players
                .iter()
                .filter(|own| own.position == "GK")
                .count()
                == 1)
        );
    }
}

#[test]
fn the_titles_that_tools_write_are_known() {
    let with_pixels =
        text_of("titles-homography.csv").replace('\n', ",640,360\n").replacen("640,360", "x,y", 1);
    let foreign = text_of("titles-homography.csv").replacen(
        "frame,player_id,team,pitch_x,pitch_y",
        "bild,wer,verein,lang,quer",
        1,
    );
    let named =
        "--column frame=bild --column player=wer --column team=verein --column x=lang --column y=quer";
    for (text, flags) in [
        (text_of("titles-homography.csv"), "--rate 20 --origin top-left"),
        (with_pixels, "--rate 20 --origin top-left"),
        (foreign, &format!("--rate 20 --origin top-left {named}")),
        (text_of("titles-kinexon.csv"), ""),
        (text_of("titles-databallpy.csv"), ""),
        (text_of("titles-robocup.csv"), "--rate 20"),
        (text_of("titles-polars.csv"), ""),
    ] {
        let imported = Imported::with(&[folder_with("a.csv", &text).path()], &options(flags));
        imported.assert_whole(40);
        assert_eq!(imported.frames[39].t - imported.frames[0].t, 1950);
        assert_near(imported.frames[0].players[4].pos, -30.0, 25.0);
    }
}

#[test]
fn broken_tracks_are_joined_and_wild_positions_dropped() {
    let clean = read("broken-tracks.csv", "--rate 5");
    clean.assert_whole(130);
    assert_eq!(clean.init.teams.each_ref().map(|team| team.players.len()), [11, 11]);
    assert!(clean.events_of("event.substitution").is_empty());
    for pair in clean.frames.windows(2) {
        assert!(pair[0].players.iter().zip(&pair[1].players).all(|(a, b)| a.pos.distance(b.pos) < 1.5));
    }
    let spoil = |(number, line): (usize, &str)| {
        let (start, y) = line.rsplit_once(',').unwrap();
        format!(
            "{start},{}\n",
            match number {
                500 => "120",
                900 => "33",
                _ => y,
            }
        )
    };
    let spoiled: String = text_of("broken-tracks.csv").lines().enumerate().map(spoil).collect();
    Imported::with(&[folder_with("a.csv", spoiled).path()], &options("--rate 5"))
        .assert_warns("dropped wild positions: 2 ");
}

#[test]
fn a_player_off_the_pitch_does_not_hide_the_unit() {
    let imported = read("player-off-the-pitch.csv", "");
    imported.assert_whole(60);
    imported.assert_warns("--units m --origin centre");
}

#[test]
fn tables_for_each_team_half_or_player_are_one_match() {
    read("file-for-each-team", "").assert_whole(60);
    let text = text_of("player-off-the-pitch.csv");
    let split = |name: fn(&[&str]) -> String, kept: &[usize]| {
        let folder = TempDir::new().unwrap();
        let line =
            |cells: &[&str]| kept.iter().map(|&column| cells[column]).collect::<Vec<_>>().join(",") + "\n";
        let rows: Vec<Vec<_>> = text.lines().map(|line| line.split(',').collect()).collect();
        let mut files = std::collections::BTreeMap::new();
        rows[1..]
            .iter()
            .for_each(|row| *files.entry(name(row)).or_insert_with(|| line(&rows[0])) += &line(row));
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Imported::from(folder.path())
    };
    let by_player = split(|row| format!("{}_{}.csv", row[1], row[2]), &[0, 3, 4]);
    by_player.assert_whole(60);
    assert!(by_player.frames[0].ball.tracked);
    split(|row| format!("{}.csv", row[1]), &[0, 2, 3, 4]).assert_whole(60);
    let by_half =
        split(|row| format!("{}_half.csv", if row[0] < "3" { "first" } else { "second" }), &[0, 1, 2, 3, 4]);
    by_half.assert_whole(60);
    assert_eq!((by_half.frames[29].period, by_half.frames[30].period), (Some(1), Some(2)));
}

#[test]
fn tables_of_two_matches_are_refused() {
    let folder = folder_with("a.csv", text_of("player-off-the-pitch.csv"));
    let own = text_of("player-off-the-pitch.csv");
    let other_teams = own.replace("home", "Larks").replace("away", "Wrens");
    for other in [
        own.replace(",-3", ",-2"),
        other_teams.replace('\n', "\n60").trim_end_matches("60").to_owned(),
        other_teams,
        own.replace('\n', "\n9999").trim_end_matches("9999").to_owned(),
    ] {
        fs::write(folder.path().join("b.csv"), other).unwrap();
        assert_refused(folder.path(), &Options::default(), "more than one match");
    }
}

#[test]
fn thousands_are_read_with_either_decimal_mark() {
    let text = text_of("thousands.csv");
    let continental = text.replace(",\"", ";\"").replace('.', "#").replace(',', ".").replace('#', ",");
    let continental =
        ["home", "away", "ball", "team", "player", "X (cm)"].iter().fold(continental, |text, word| {
            text.replace(&format!(".{word}"), &format!(";{word}"))
                .replace(&format!("{word}."), &format!("{word};"))
        });
    let one_mark_for_both = continental.replace('.', ",");
    let whole_times = text
        .replace("\n0.", "\n")
        .replace("\n1.", "\n1")
        .replace("\n2.", "\n2")
        .replace("\n3.", "\n3")
        .replacen("time", "frame", 1);
    for (text, flags) in [(text, ""), (continental, ""), (one_mark_for_both, ""), (whole_times, "--rate 10")]
    {
        assert_near(
            Imported::with(&[folder_with("a.csv", text).path()], &options(flags)).player(0, Home, 1).pos,
            -49.0,
            2.0,
        );
    }
}

#[test]
fn halves_may_be_numbered_from_0_and_no_row_goes_uncounted() {
    let imported = read("halves-0-and-1.csv", "");
    imported.assert_whole(40);
    assert_eq!((imported.frames[19].period, imported.frames[20].period), (Some(1), Some(2)));
    read("halves-0-and-1.csv", "--first-period 1").assert_warns("outside the periods of play: 460 of 920");
}

#[test]
fn events_beyond_an_excerpt_keep_their_minutes() {
    let import = Import::open(&[misread("events-beyond-excerpt")], &Options::default(), |_| {}).unwrap();
    let text = testing::ndjson(&import.map(Result::unwrap).collect::<Vec<_>>());
    let timeline = touchline_model::Timeline::read(&text[..]).unwrap();
    let goals = timeline.events().iter().filter(|event| matches!(event.kind, EventKind::Goal { .. }));
    let minutes: Vec<_> = goals.map(|goal| timeline.clock_at(goal.t as f64).seconds / 60 + 1).collect();
    assert_eq!(minutes, [13, 35]);
}

#[test]
fn tracab_with_no_metadata_needs_only_its_rate() {
    let imported = read("tracab-alone.dat", "--rate 25 --pitch 105x68");
    imported.assert_whole(100);
    imported.assert_warns("missing the Tracab metadata");
    assert_refused(&misread("tracab-alone.dat"), &Options::default(), "--rate");
    let with_break = (50..100).fold(text_of("tracab-alone.dat"), |text, frame| {
        text.replace(&format!("12000{frame}:"), &format!("12300{frame}:"))
    });
    let imported = Imported::with(&[folder_with("a.dat", with_break).path()], &options("--rate 25"));
    assert_eq!(imported.moment(imported.frames[51].t), (2, 0.04));
}

#[test]
fn files_of_no_known_format_are_described() {
    let folder = folder_with("frames.json", r#"{"frames":[]}"#);
    assert!(touchline_import::is_unknown_folder(&[folder.path()]));
    assert_refused(
        folder.path(),
        &Options::default(),
        "frames.json (which seems to be JSON of another kind); the formats",
    );
}
