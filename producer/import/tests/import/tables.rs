//! Plain tables, whose units, origin, rate and teams must be told or worked out.

use std::fmt::Write;

use glam::Vec2;
use tempfile::TempDir;
use touchline_import::{Options, Origin, Unit};
use touchline_model::Side::{Away, Home};

use crate::{Imported, assert_near, assert_refused, fixture, folder_with};

/// Where player `index` of 22 stands at a kick-off. The first eleven are at home.
pub fn spot(index: u16) -> Vec2 {
    let place = f32::from(index % 11);
    Vec2::new(48.0 - 4.5 * place, 6.0 * place - 30.0) * if index < 11 { -1.0 } else { 1.0 }
}

/// A long table under `header`, whose rows end in team, player, x and y. Everyone walks 4 cm a frame.
fn long(header: &str, frames: u32, time: impl Fn(u32) -> String, write: impl Fn(Vec2) -> Vec2) -> TempDir {
    let mut text = format!("{header},team,player,x,y\n");
    // By object, as a pivoted table is.
    for index in 0..23 {
        for frame in 0..frames {
            let Vec2 { x, y } = write(if index == 22 {
                Vec2::ZERO
            } else {
                spot(index) + Vec2::Y * 0.04 * (frame % 50).abs_diff(25) as f32
            });
            let who = if index == 22 {
                "ball,".into()
            } else {
                format!("{},{}", ["Home", "Away"][usize::from(index / 11)], index % 11 + 1)
            };
            writeln!(text, "{},{who},{x},{y}", time(frame)).unwrap();
        }
    }
    folder_with("table.csv", &text)
}

fn seconds(frame: u32) -> String {
    (f64::from(frame) / 25.0).to_string()
}

#[test]
fn units_and_origin_are_worked_out_and_said() {
    let half = Vec2::new(52.5, 34.0);
    let cases: [(&dyn Fn(Vec2) -> Vec2, _); 5] = [
        (&|pos| pos, "--units m --origin centre"),
        (&|pos| pos * 100.0, "--units cm --origin centre"),
        (&|pos| pos + half, "--units m --origin bottom-left"),
        (&|pos| (pos + half) / half * 50.0, "--units percent --origin bottom-left"),
        (&|pos| pos / half * Vec2::new(0.5, -0.5) + 0.5, "--units fraction --origin top-left"),
    ];
    for (write, reading) in cases {
        let imported = Imported::from(long("time", 3, seconds, write).path());
        imported.assert_warns(reading);
        assert_near(imported.player(0, Home, 1).pos, -48.0, 31.0);
    }
}

#[test]
fn units_that_cannot_be_told_are_asked_for() {
    let folder = long("time", 3, seconds, |pos| Vec2::new(pos.x + 52.5, 34.0 - pos.y) / 0.3048);
    assert_refused(folder.path(), &Options::default(), "--units");
    let options = Options::default().with_unit(Some(Unit::Feet)).with_origin(Some(Origin::TopLeft));
    let imported = Imported::with(&[folder.path()], &options);
    assert_near(imported.player(0, Away, 1).pos, 48.0, -29.0);
    assert!(imported.faults().is_empty());
}

#[test]
fn time_is_read_however_it_is_written() {
    let cases: [(_, &dyn Fn(u32) -> String); 5] = [
        ("time_ms", &|frame| (frame * 40).to_string()),
        ("timestamp", &|frame| (1_935_666_000_000 + u64::from(frame) * 40).to_string()),
        ("clock", &|frame| format!("00:00.{:03}", frame * 40)),
        ("timestamp", &|frame| format!("2031-05-04 15:00:00.{:03}", frame * 40)),
        ("period,time", &|frame| format!("2,{}", 2700.0 + f64::from(frame) / 25.0)),
    ];
    for (header, time) in cases {
        let times: Vec<_> = Imported::from(long(header, 3, time, |pos| pos).path())
            .frames
            .iter()
            .map(|frame| frame.t)
            .collect();
        assert_eq!(times, [0, 40, 80], "{header}");
    }
}

#[test]
fn frame_numbers_need_a_rate() {
    let folder = long("frame", 3, |frame| format!("\"1,00{frame}\""), |pos| pos);
    assert_refused(folder.path(), &Options::default(), "--rate");
    assert_eq!(Imported::with(&[folder.path()], &Options::default().with_rate(Some(10.0))).frames[2].t, 200);
}

#[test]
fn a_wrong_flag_draws_a_warning() {
    let folder = long("frame", 100, |frame| frame.to_string(), |pos| pos);
    let with = |rate, unit, origin| {
        Imported::with(
            &[folder.path()],
            &Options::default().with_rate(Some(rate)).with_unit(unit).with_origin(origin),
        )
    };
    assert!(with(25.0, None, None).faults().is_empty());
    with(500.0, None, None).assert_warns("implausible speeds");
    with(25.0, Some(Unit::Centimetres), None).assert_warns("huddled together");
    with(25.0, Some(Unit::Metres), Some(Origin::TopLeft)).assert_warns("off the pitch");
}

#[test]
fn one_team_of_22_is_an_implausible_head_count() {
    let rows = (0..22).map(|index| format!("0,home,{index},{},{}\n", spot(index).x, spot(index).y));
    let folder = folder_with("table.csv", format!("time,team,player,x,y\n{}", rows.collect::<String>()));
    Imported::from(folder.path()).assert_warns("22 home and 0 away");
}

#[test]
fn a_wide_table_of_bare_ids_is_split_into_teams_only_where_that_is_clear() {
    let table = |stride: u16, ball_x: f32| {
        let columns = || (0..22).map(|column| column * stride % 22);
        let titles: String = columns().map(|index| format!(",{0}_x,{0}_y", 5000 + index)).collect();
        let cells: String = columns().map(|index| format!(",{},{}", spot(index).x, spot(index).y)).collect();
        folder_with("table.csv", format!("timestamp,ball_x,ball_y{titles}\n0,{ball_x},0{cells}\n"))
    };
    // A team at a time in open play, and shuffled at a kick-off.
    for folder in [table(1, 30.0), table(7, 0.0)] {
        let imported = Imported::from(folder.path());
        imported.assert_warns("name no teams");
        assert!((5000..5022).all(|id| (imported.shirt(&id.to_string().into()).0 == Home) == (id < 5011)));
    }
    assert_refused(table(7, 30.0).path(), &Options::default(), "--home");
    let told = Options::default().with_home((5011..5022).map(|id| id.to_string()).collect());
    let imported = Imported::with(&[table(7, 30.0).path()], &told);
    assert!(
        imported.faults().is_empty()
            && imported.shirt(&"5011".into()).0 == Home
            && imported.shirt(&"5010".into()).0 == Away
    );
}

#[test]
fn the_user_can_say_which_team_is_at_home() {
    let told = |name: &str| Options::default().with_home(vec![name.into()]);
    assert_eq!(
        Imported::with(&[fixture("table_long")], &told("port orrin")).init.teams[0].name,
        "Port Orrin"
    );
    assert_refused(&fixture("table_long"), &told("Port Orin"), "check --home");

    let plain = long("time", 50, seconds, |pos| pos);
    let keeper = |side, name: &str| Imported::with(&[plain.path()], &told(name)).player(0, side, 1).pos;
    assert_eq!([keeper(Home, "away"), keeper(Away, "away")], [keeper(Away, "home"), keeper(Home, "home")]);
    Imported::with(&[plain.path()], &told("Larks")).assert_warns("--home was ignored");
}

#[test]
fn a_table_too_long_for_memory_comes_out_whole_and_in_order() {
    let imported = Imported::from(long("time", 12_500, seconds, |pos| pos).path());
    assert!(imported.frames.len() == 12_500 && imported.frames.iter().all(|frame| frame.players.len() == 22));
    assert_near(imported.player(12_475, Home, 1).pos, -48.0, 30.0);
    assert_near(imported.player(12_475, Away, 11).pos, 3.0, 30.0);
}

#[test]
fn a_table_that_lacks_a_column_is_told_which() {
    for (header, lack) in [
        ("team,player,x,y", "called time"),
        ("time,team,x,y", "called player"),
        ("time,team,player,x", "a y column"),
    ] {
        let folder = folder_with("table.csv", format!("{header}\n1,1,1,1\n"));
        assert!(touchline_import::is_delivery(&[folder.path()]));
        assert_refused(folder.path(), &Options::default(), lack);
    }
}
