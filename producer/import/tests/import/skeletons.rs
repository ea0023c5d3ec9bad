//! Joints, as each provider that measures them writes them.

use glam::Vec3;
use serde_json::{Map, Value, json};
use touchline_model::{Landmark, Skeleton};

use super::more_samples::{expected, point, sample};
use super::*;

const PARTS: [&str; 5] = ["Hip", "Knee", "Ankle", "Heel", "BigToe"];

fn skeleton() -> Skeleton {
    testing::skeleton(1.0, 1.2)
}

/// The joints of [`skeleton`] at `pos`, by their side (`l`, `r` or none) and name.
fn joints(pos: Vec2) -> Vec<(&'static str, &'static str, [f32; 3])> {
    let mut named = vec![("", "neck", Landmark::Neck), ("", "nose", Landmark::Nose)];
    for (index, side) in ["l", "r"].into_iter().enumerate() {
        let names = PARTS.into_iter().chain(["Shoulder", "Elbow", "Wrist", "Ear"]);
        let points = Landmark::LEGS[index].into_iter().chain(Landmark::ARMS[index]).chain([Landmark::Head]);
        named.extend(names.zip(points).map(|(name, point)| (side, name, point)));
    }
    let place = |landmark| (skeleton().point(landmark).unwrap() + pos.extend(0.0)).to_array();
    named.into_iter().map(|(side, name, landmark)| (side, name, place(landmark))).collect()
}

/// A live message for home's 7, or for the ball.
fn live(frame: u32, is_ball: bool, match_id: &str) -> String {
    let (time, pos) = (600.0 + f64::from(frame) * 0.02, Vec2::new(frame as f32 * 0.02, 3.0));
    let mut pose: Map<_, _> =
        joints(pos).into_iter().map(|(side, name, at)| (format!("{side}{name}"), json!(at))).collect();
    pose.insert("time".into(), time.into());
    let people = json!([{"personId": {"uefaId": 7}, "role": {"name": "Outfielder"}, "joints": [pose]}]);
    let message = json!({
        "details": {
            "match": {"id": {"heId": match_id}},
            "teams": [{"home": true, "id": {"heId": "t"}, "name": "Fjällby"}],
            "players": [{"id": {"uefaId": 7}, "teamId": {"heId": "t"}, "jerseyNumber": "7"}],
        },
        "message": "live.samples.any",
        "samples": if is_ball { json!({"ball": [{"pos": [1, 2, 0.2], "time": time}]}) } else { json!({"people": people}) },
        "sequences": {"segment": 2},
    });
    message.to_string()
}

#[test]
fn hawk_eyes_live_files_are_read_however_many_there_are() {
    let folder = TempDir::new().unwrap();
    for feed in ["ball", "joints"] {
        fs::create_dir(folder.path().join(feed)).unwrap();
        for frame in 0..510 {
            let name = format!("{feed}/m_{frame}.football.samples.{feed}");
            fs::write(folder.path().join(name), live(frame, feed == "ball", "m")).unwrap();
        }
    }
    fs::write(folder.path().join("joints/m_3.football.samples.joints"), &live(3, false, "m")[..400]).unwrap();
    fs::copy(fixture("hawkeye/meta.json"), folder.path().join("meta.json")).unwrap();
    let imported = Imported::from(folder.path());
    imported.assert_warns("m_3.football.samples.joints");
    assert_eq!((imported.frames.len(), imported.moment(imported.frames[100].t)), (510, (2, 602.0)));
    let player = imported.player(100, Side::Home, 7);
    assert_near(player.pos, 2.0, 3.0);
    assert!(player.skeleton() == Some(skeleton()) && (player.facing - 1.0).abs() < 0.06);
}

#[test]
fn feeds_of_two_matches_are_refused() {
    let folder = folder_with("feed.jsonl", [live(0, false, "one"), live(1, false, "two")].join("\n"));
    assert_refused(folder.path(), &Options::default(), "one and two");
}

fn with_lines(name: &str, new_file: &str, change: impl Fn(&mut Value)) -> TempDir {
    let folder = resaved(name, |_, text| text);
    let tracking =
        files_in(folder.path()).into_iter().find(|file| file.extension().unwrap() == "jsonl").unwrap();
    let line = |line: &str| {
        let mut record = serde_json::from_str(line).unwrap();
        change(&mut record);
        format!("{record}\n")
    };
    let text: String = fs::read_to_string(tracking).unwrap().lines().map(line).collect();
    fs::write(folder.path().join(new_file), text).unwrap();
    folder
}

#[test]
fn skillcorners_joints_go_over_its_positions_and_turn_with_their_period() {
    let folder = with_lines("skillcorner_v3", "pose.jsonl", |record| {
        for player in record["player_data"].as_array_mut().into_iter().flatten() {
            let named = joints(Vec2::ONE)
                .into_iter()
                .map(|(side, name, at)| (format!("{side}{name}"), json!({"xyz": at})));
            player["joints"] =
                if player["player_id"] == 107 { Map::from_iter(named).into() } else { Value::Null };
        }
    });
    let imported = Imported::with(&[folder.path()], &options("--orient home-left"));
    assert_near(imported.player(1, Side::Home, 7).pos, -10.29, -17.0);
    assert_eq!(imported.player(1, Side::Home, 7).skeleton(), Some(skeleton()));
    assert_eq!(imported.player(1, Side::Away, 9).skeleton(), None);
    let turned = imported.player(4, Side::Home, 7).skeleton().unwrap().point(Landmark::LeftWrist);
    assert_eq!(turned, skeleton().point(Landmark::LeftWrist).map(|point| point * Vec3::new(-1.0, -1.0, 1.0)));
}

#[test]
fn the_common_formats_skeletons_join_its_tracking_or_stand_alone() {
    let folder = with_lines("cdf", "skeletal.jsonl", |record| {
        let marks = joints(Vec2::new(-10.0, -17.0)).into_iter().map(|(side, name, [x, y, z])| {
            let side = side.replace('l', "_left").replace('r', "_right");
            json!({"name": name.to_lowercase() + &side, "x": x, "y": y, "z": z})
        });
        record["teams"] =
            json!({"home": {"players": [{"id": "107", "landmarks": marks.collect::<Value>()}]}});
        record["ball"] = Value::Null;
    });
    let joined = Imported::from(folder.path());
    assert_near(joined.player(1, Side::Home, 7).pos, -10.29, -17.0);
    assert!(joined.frames[1].ball.tracked && joined.player(1, Side::Home, 7).skeleton() == Some(skeleton()));
    let alone = TempDir::new().unwrap();
    fs::copy(folder.path().join("skeletal.jsonl"), alone.path().join("skeletal.jsonl")).unwrap();
    let player = &Imported::from(alone.path()).frames[1].players[0];
    assert!(player.pos == Vec2::new(-10.0, -17.0) && player.skeleton() == Some(skeleton()));
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn hawk_eyes_samples_have_their_expected_frames_and_joints() {
    for name in ["hawkeye_live", "hawkeye_live_files", "hawkeye_scrubbed"] {
        let (imported, expected) = (Imported::from(&sample(name)), expected(name));
        assert_eq!(expected["frame_count"], imported.frames.len(), "{name}");
        assert_eq!(imported.faults(), [""; 0], "{name}");
        assert!(imported.frames.iter().all(|frame| (frame.players.len(), frame.officials.len()) == (22, 3)));
        for pick in expected["frames"].as_array().unwrap() {
            let index = pick["index"].as_u64().unwrap() as usize;
            let frame = &imported.frames[index];
            assert!((imported.moment(frame.t).1 - pick["t"].as_f64().unwrap()).abs() < 0.002);
            assert!(
                point(&pick["ball"][0], &pick["ball"][1])
                    .unwrap()
                    .abs_diff_eq(frame.ball.pos.truncate(), 0.011)
            );
            for wanted in pick["players"].as_array().unwrap() {
                let side = if wanted["side"] == "home" { Side::Home } else { Side::Away };
                let player = imported.player(index, side, wanted["number"].as_u64().unwrap() as u16);
                assert!(
                    point(&wanted["x"], &wanted["y"]).is_none_or(|pos| pos.abs_diff_eq(player.pos, 0.011))
                );
                for (name, landmark) in [("lWrist", Landmark::LeftWrist), ("rKnee", Landmark::RightKnee)] {
                    let Ok(place) = serde_json::from_value::<Vec3>(wanted["joints"][name].clone()) else {
                        continue;
                    };
                    let own = player.skeleton().unwrap().point(landmark).unwrap() + player.pos.extend(0.0);
                    assert!(own.abs_diff_eq(place, 0.02), "{own} for {place}");
                }
            }
        }
    }
}
