//! GPS vests and local sensors: one team, and no ball.

use super::*;

/// A pitch of 100 x 60 m that points 30° north of east, at 59° north.
fn fix(pos: Vec2) -> String {
    let metres = Vec2::from_angle(30_f32.to_radians()).rotate(pos);
    format!("{:.8},{:.8}", 59.0 + f64::from(metres.y) / 111_395.1, 18.0 + f64::from(metres.x) / 57_475.3)
}

fn corners() -> [String; 4] {
    [(-50.0, -30.0), (50.0, 30.0), (50.0, -30.0), (-50.0, 30.0)].map(|corner| fix(corner.into()))
}

/// Player `index` runs at 4 m/s along his own lane.
fn lane(index: u8, seconds: f32) -> Vec2 {
    Vec2::new(4.0 * seconds - 40.0, 20.0 * f32::from(index) - 20.0)
}

/// Three vests for 20 s. The second starts 2.03 s late, and each skips a sample and begins with no fix.
fn squad(header: &str, row: impl Fn(f32, String) -> String) -> TempDir {
    let folder = TempDir::new().unwrap();
    for index in 0..3 {
        let start = if index == 1 { 2.03 } else { 0.0 };
        let times = (0..=200_u8)
            .filter(|&step| step != 50)
            .map(|step| start + f32::from(step) / 10.0)
            .filter(|&t| t <= 20.0);
        let rows: String = times.map(|t| row(t, fix(lane(index, t))) + "\n").collect();
        let text = format!("{header}\n{}\n{rows}", row(start, "0,0".into()));
        fs::write(folder.path().join(format!("vest_{}.csv", index + 4)), text).unwrap();
    }
    folder
}

fn by_time_of_day() -> TempDir {
    squad("Time, Elapsed Time (s), Lat, Lon", |t, fix| format!("12:48:{:05.2},{},{fix},", t + 10.0, t % 7.0))
}

#[test]
fn vests_are_lined_up_in_time_and_placed_by_the_corners() {
    let as_days = squad("Timestamp,Latitude,Longitude", |t, fix| {
        format!("{},{fix}", 47_971.625 + f64::from(t) / 86_400.0)
    });
    fs::write(as_days.path().join("pitch.csv"), format!("latitude,longitude\n{}\n", corners().join("\n")))
        .unwrap();
    let catapult = squad("# Exported\nts,cs,lat,long", |t, fix| {
        format!("{},{:.0},{fix}", 1_935_666_000 + t as u64, t.fract() * 100.0)
    });
    let dated = squad("Timestamp,Latitude,Longitude", |t, fix| format!("04/05/2031 3:00:{t:05.2} PM,{fix}"));
    let told = format!("--corners {}", corners().join(","));
    for (folder, flags) in [(as_days, ""), (by_time_of_day(), &told), (catapult, &told), (dated, &told)] {
        let imported = Imported::with(&[folder.path()], &options(flags));
        assert_eq!((imported.faults(), imported.frames.len()), (Vec::new(), 201));
        assert!(imported.init.field.size_metres().abs_diff_eq(Vec2::new(100.0, 60.0), 0.02));
        assert_eq!([0, 50, 199].map(|frame| imported.frames[frame].players.len()), [2, 3, 3]);
        for (index, slack) in [(0, 0.02), (1, 0.15), (2, 0.02)] {
            let pos = imported.player(50, Side::Home, u16::from(index) + 4).pos;
            assert!(pos.abs_diff_eq(lane(index, 5.0), slack), "{pos}");
        }
        imported.assert_warns("no fix: 3 of");
    }
}

#[test]
fn without_corners_a_pitch_is_fitted_and_distances_hold() {
    let imported = Imported::from(by_time_of_day().path());
    imported.assert_warns("fitted a pitch");
    let run = imported.player(200, Side::Home, 4).pos - imported.player(0, Side::Home, 4).pos;
    assert!((run.x.abs() - 80.0).abs() < 0.1 && run.y.abs() < 1.5, "{run}");
}

#[test]
fn corners_of_somewhere_else_are_refused() {
    let swapped = corners().map(|corner| corner.split(',').rev().collect::<Vec<_>>().join(","));
    assert_refused(
        by_time_of_day().path(),
        &options(&format!("--corners {}", swapped.join(","))),
        "give --corners",
    );
}

#[test]
fn a_fix_that_is_repeated_ten_times_counts_once() {
    let rows = (0..1000_u16)
        .map(|row| format!("{},{}\n", f32::from(row) / 100.0, fix(lane(0, f32::from(row / 10) / 10.0))));
    let imported =
        Imported::from(folder_with("vest.csv", format!("time,lat,lon\n{}", rows.collect::<String>())).path());
    assert_eq!((imported.frames.len(), imported.frames[1].t - imported.frames[0].t), (100, 100));
}

#[test]
fn a_row_may_repeat_its_columns_for_each_sensor() {
    let rows = (0..20).map(|step| {
        let cells = |shirt: i32| {
            format!("{},{shirt},{},{}", 1_930_000_000_000_i64 + step * 50, shirt * 20 - 60, shirt * 10 - 30)
        };
        [1, 3, 5].map(cells).join(",") + "\n"
    });
    let text = format!("{}\n{}", ["ts in ms,number,x in m,y in m"; 3].join(","), rows.collect::<String>());
    let imported = Imported::from(folder_with("cloud.csv", text).path());
    assert_eq!((imported.faults(), imported.frames.len()), (Vec::new(), 20));
    assert_near(imported.player(19, Side::Home, 5).pos, 40.0, 20.0);
}
