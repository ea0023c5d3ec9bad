//! A reading that is in doubt is refused, with choices that settle it.

use touchline_import::{ImportError, Unsettled};

use super::misreads::text_of;
use super::*;

#[track_caller]
fn question(folder: &TempDir, options: &Options) -> Unsettled {
    match Import::open(&[folder.path()], options, |_| {}) {
        Err(ImportError::Unsettled(question)) => *question,
        other => panic!("{:?}", other.map(|import| import.warnings().clone())),
    }
}

/// Answers each question with the choice that has one of `answers` in its flags.
#[track_caller]
fn answered(text: &str, answers: &[&str]) -> Imported {
    let (folder, mut options) = (folder_with("a.csv", text), Options::default());
    for answer in answers {
        let question = question(&folder, &options);
        assert!(question.to_string().contains(answer), "{answer} in {question}");
        let has_answer = |choice: &&touchline_import::Choice| {
            choice.settings.iter().any(|own| own.to_string().contains(answer))
        };
        for setting in &question.choices.iter().find(has_answer).unwrap().settings {
            options.set(setting.flag, &setting.value).unwrap();
        }
    }
    Imported::with(&[folder.path()], &options)
}

/// The table of 60 frames in centred metres, with each row's time, x and y rewritten.
fn rewritten(write: impl Fn(f32, Vec2) -> (f32, Vec2)) -> String {
    let text = text_of("player-off-the-pitch.csv");
    let rows = text.lines().skip(1).map(|line| {
        let cells: Vec<_> = line.split(',').collect();
        let [t, x, y] = [0, 3, 4].map(|column| cells[column].parse::<f32>().unwrap());
        let (t, pos) = write(t, Vec2::new(x, y));
        format!("{t},{},{},{},{}\n", cells[1], cells[2], pos.x, pos.y)
    });
    format!("time,team,player,x,y\n{}", rows.collect::<String>())
}

#[test]
fn an_unknown_grid_is_offered_with_a_preview_in_metres() {
    let pixels = rewritten(|t, pos| (t, (pos * Vec2::new(1.0, -1.0) + Vec2::new(52.5, 34.0)) * 10.0));
    let question = question(&folder_with("a.csv", &pixels), &Options::default());
    assert!(question.reading.to_string().contains("--column x=x"));
    let preview = question.choices[0].preview.as_ref().unwrap();
    assert_eq!((preview.people.len(), preview.people[0].0), (22, Some(Side::Home)));
    assert_near(preview.people[1].1, -30.0, -24.0);
    assert_near(answered(&pixels, &["--grid 1050x680"]).player(0, Side::Home, 2).pos, -30.0, -24.0);
}

#[test]
fn grids_are_found_in_open_play_too() {
    for (grid, flags) in [
        (Vec2::new(120.0, 80.0), "--grid 120x80"),
        (Vec2::splat(100.0), "--units percent"),
        (Vec2::new(105.0, 68.0), "--units m"),
    ] {
        let text = rewritten(|t, pos| (t, (pos / Vec2::new(105.0, 68.0) + 0.5) * grid));
        let later: Vec<_> = text.lines().take(1).chain(text.lines().skip(1 + 23 * 30)).collect();
        answered(&later.join("\n"), &[]).assert_warns(flags);
    }
}

#[test]
fn the_kick_off_shows_the_size_of_a_smaller_pitch() {
    let imported = answered(&rewritten(|t, pos| (t, pos * 0.9 + Vec2::new(48.0, 31.0))), &[]);
    assert_near(imported.init.field.size_metres(), 96.0, 62.0);
    assert_near(imported.frames[0].ball.pos.truncate(), 0.0, 0.0);
}

#[test]
fn a_pitch_that_runs_along_y_is_laid_along_x() {
    let imported = answered(&rewritten(|t, pos| (t, Vec2::new(pos.y, pos.x))), &[]);
    imported.assert_warns("--along y");
    assert_near(imported.player(0, Side::Home, 2).pos, -30.0, -24.0);
}

#[test]
fn a_time_that_counts_frames_fails_on_its_speeds() {
    let frames = rewritten(|t, pos| ((t * 10.0).round(), pos));
    assert_eq!(answered(&frames, &["--rate 10"]).frames[59].t, 5900);
}

#[test]
fn a_time_that_restarts_asks_for_the_period() {
    let text = text_of("halves-0-and-1.csv").replacen("period", "stage", 1);
    answered(&text, &["--column period=stage"]).assert_whole(40);
}

#[test]
fn missing_columns_and_a_missing_rate_are_asked_for_in_turn() {
    let text = text_of("titles-homography.csv").replacen("player_id,team,pitch_x", "who,team,along it", 1);
    answered(&text, &["--column 'x=along it'", "--column player=who", "--rate 20"]).assert_whole(40);
}

#[test]
fn a_printed_reading_reads_the_same_again() {
    for name in [
        "grid-120x80.csv",
        "both-attack-right.csv",
        "halves-0-and-1.csv",
        "titles-kinexon.csv",
        "time-in-days.csv",
    ] {
        let (path, mut options) = (misreads::misread(name), Options::default());
        for setting in &Import::open(&[&path], &options, |_| {}).unwrap().reading().unwrap().settings {
            options.set(setting.flag, &setting.value).unwrap();
        }
        assert!(Imported::with(&[&path], &options).frames == Imported::from(&path).frames, "{name}");
    }
}

#[test]
fn a_bad_setting_says_what_to_give() {
    for (flag, value, words) in [
        ("grid", "120", "such as 120x80"),
        ("column", "speed=v", "ROLE is one of"),
        ("corners", "1,2,3", "eight numbers"),
    ] {
        assert!(Options::default().set(flag, value).unwrap_err().to_string().contains(words));
    }
}

#[test]
fn every_choice_is_one_that_can_be_set() {
    let folder = folder_with("a.csv", rewritten(|t, pos| (t, (pos + 60.0) * Vec2::new(1e3, 1e12))));
    let settings =
        question(&folder, &Options::default()).choices.into_iter().flat_map(|choice| choice.settings);
    let refused: Vec<_> =
        settings.filter(|own| Options::default().set(own.flag, &own.value).is_err()).collect();
    assert_eq!(refused, []);
}
