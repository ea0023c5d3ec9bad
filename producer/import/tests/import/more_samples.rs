//! Real exports and deliveries of the kinds that analysts hold, against values that were worked out independently.

use serde_json::Value;

use super::*;

pub fn sample(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("TOUCHLINE_SAMPLES").unwrap()).join("deliveries").join(name)
}

pub fn expected(name: &str) -> Value {
    serde_json::from_slice(&fs::read(sample(name).join("expected.json")).unwrap()).unwrap()
}

pub fn point(x: &Value, y: &Value) -> Option<Vec2> {
    Some(Vec2::new(x.as_f64()? as f32, y.as_f64()? as f32))
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn every_sample_has_its_expected_frames() {
    let kloppy = ["pandas.csv", "pandas.parquet", "pandas.xlsx", "polars.parquet", ""]
        .map(|file| ("kloppy_parquet_xlsx", file));
    for (name, file) in ["cdf", "databallpy_game", "respovision", "robocup_csv", "signality"]
        .map(|name| (name, ""))
        .into_iter()
        .chain(kloppy)
    {
        println!("{name} {file}");
        let (imported, expected) =
            (Imported::from(&sample(name).join(file).components().collect::<PathBuf>()), expected(name));
        assert_eq!(expected["frame_count"], imported.frames.len());
        let has_shirts = imported.init.teams.iter().flat_map(|team| &team.players).any(|own| own.number > 0);
        assert_eq!(has_shirts, name != "kloppy_parquet_xlsx");
        let pitch = point(&expected["pitch"][0], &expected["pitch"][1]);
        assert!(pitch.is_none_or(|pitch| pitch.abs_diff_eq(imported.init.field.size_metres(), 0.01)));
        for pick in expected["frames"].as_array().unwrap() {
            let frame = &imported.frames
                [pick["index"].as_u64().unwrap_or_else(|| pick["cycle"].as_u64().unwrap() - 1) as usize];
            let (period, seconds) = imported.moment(frame.t);
            assert!(pick["period"].as_u64().is_none_or(|own| own == u64::from(period)));
            assert!(pick["t"].as_f64().is_none_or(|t| (t - seconds).abs() < 0.002), "{seconds}");
            let ball = point(&pick["ball"][0], &pick["ball"][1]);
            assert!(
                ball.map_or(!frame.ball.tracked, |ball| ball.abs_diff_eq(frame.ball.pos.truncate(), 0.011))
            );
            assert_eq!(frame.players.len(), pick["players"].as_array().unwrap().len());
            for wanted in pick["players"].as_array().unwrap() {
                let is_him = |player: &PlayerState| {
                    let (side, shirt) = imported.shirt(&player.id);
                    let team = imported.init.team(side);
                    (wanted["side"] == team.id.as_str() || wanted["team"] == team.name)
                        && (wanted["id"] == player.id.as_str() || wanted["number"] == shirt)
                        && player.pos.abs_diff_eq(point(&wanted["x"], &wanted["y"]).unwrap(), 0.011)
                };
                assert!(frame.players.iter().any(is_him), "{wanted}");
            }
        }
    }
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn vests_are_where_they_are_expected() {
    let (imported, expected) = (Imported::from(&sample("gps_with_corners")), expected("gps_with_corners"));
    assert!(
        point(&expected["pitch"][0], &expected["pitch"][1])
            .unwrap()
            .abs_diff_eq(imported.init.field.size_metres(), 0.1)
    );
    for wanted in
        expected["frames"].as_array().unwrap().iter().flat_map(|frame| frame["players"].as_array().unwrap())
    {
        let frame = imported
            .frames
            .iter()
            .find(|frame| (imported.moment(frame.t).1 - wanted["t"].as_f64().unwrap()).abs() < 0.01);
        let pos =
            frame.unwrap().players.iter().find(|player| wanted["id"] == player.id.as_str()).unwrap().pos;
        assert!(pos.abs_diff_eq(point(&wanted["x"], &wanted["y"]).unwrap(), 0.1), "{pos} for {wanted}");
    }
    assert_eq!(Imported::from(&sample("gps_statsports")).init.teams[0].players.len(), 3);
}

/// The expected values are each tag's nth sample, so are right only for the tags that were on from the start.
#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn local_sensors_are_where_they_are_expected() {
    let (imported, expected) = (Imported::from(&sample("zxy_tromso")), expected("zxy_tromso"));
    assert_eq!(expected["frame_count"], imported.frames.len());
    for pick in expected["frames"].as_array().unwrap() {
        for wanted in pick["players"].as_array().unwrap().iter().filter(|wanted| wanted["id"] != 1) {
            let pos = imported
                .player(
                    pick["index"].as_u64().unwrap() as usize,
                    Side::Home,
                    wanted["id"].as_u64().unwrap() as u16,
                )
                .pos;
            assert!(pos.abs_diff_eq(point(&wanted["x"], &wanted["y"]).unwrap(), 0.02), "{pos} for {wanted}");
        }
    }
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn half_an_opta_feed_has_its_goals_and_says_that_one_is_missing() {
    let imported = Imported::from(&sample("opta_f24_f7"));
    let minutes: Vec<_> = imported.events_of("event.goal").iter().map(|goal| goal.t / 60_000).collect();
    assert_eq!((imported.score(), minutes, imported.faults()), ([1, 1], vec![26, 32], Vec::new()));
    imported.assert_warns("score is 2-1");
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn derived_fouls_and_keepers_agree_with_the_providers() {
    let folder = sample("../tracking/passage_6min");
    let derived =
        Imported::with(&["meta.xml", "tracking.dat"].map(|file| folder.join(file)), &Options::default());
    let given = Imported::from(&folder);
    let (found, fouls) = (derived.events_of("event.foul"), given.events_of("event.foul"));
    assert_eq!(found.len(), fouls.len(), "{found:#?}");
    for (found, foul) in found.into_iter().zip(fouls) {
        assert!(found.t.abs_diff(foul.t) < 3000 && found.kind == foul.kind, "{found:?} for {foul:?}");
    }
    let defence = &Imported::from(&sample("../tracking/lastrow")).init.teams[1];
    assert_eq!(defence.players.iter().filter(|player| player.is_keeper()).count(), 1);
}
