//! Real files from each provider, against values that were worked out independently.

use std::fs;
use std::path::{Path, PathBuf};

use glam::Vec2;
use serde_json::Value;
use touchline_import::Options;
use touchline_model::{Event, EventKind, Side};

use crate::{Imported, files_in};

fn samples() -> PathBuf {
    Path::new(&std::env::var_os("TOUCHLINE_SAMPLES").unwrap()).join("tracking")
}

/// Each sample's folder, with its right values.
fn cases() -> impl Iterator<Item = (PathBuf, Value)> {
    files_in(&samples()).into_iter().filter(|path| path.is_dir()).map(|folder| {
        println!("{}", folder.display());
        let expected =
            serde_json::from_str(&fs::read_to_string(folder.join("expected.json")).unwrap()).unwrap();
        (folder, expected)
    })
}

fn point(x: &Value, y: &Value) -> Vec2 {
    Vec2::new(x.as_f64().unwrap() as f32, y.as_f64().unwrap() as f32)
}

fn shirt(expected: &Value) -> (Side, u16) {
    (
        if expected["side"] == "home" { Side::Home } else { Side::Away },
        expected["number"].as_u64().unwrap_or(0) as u16,
    )
}

fn is_at(imported: &Imported, t: i64, expected: &Value, tolerance: f64) -> bool {
    let (period, seconds) = imported.moment(t);
    expected["period"] == period && (seconds - expected["t"].as_f64().unwrap()).abs() <= tolerance
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn every_sample_has_its_expected_frames_with_each_layout_of_metadata() {
    for (folder, expected) in cases().filter(|(_, expected)| expected["frame_count"] != 0) {
        let files = expected["files"].as_object().unwrap();
        let variants = files.keys().filter(|role| role.starts_with("meta_variant")).map(String::as_str);
        for meta in variants.chain(["meta"]) {
            let roles = files
                .iter()
                .filter(|(role, _)| *role == meta || !(role.starts_with("meta") || *role == "events"));
            let paths: Vec<_> = roles.map(|(_, name)| folder.join(name.as_str().unwrap())).collect();
            assert_frames(&Imported::with(&paths, &Options::default()), &expected);
        }
    }
}

fn assert_frames(imported: &Imported, expected: &Value) {
    assert_eq!(imported.faults(), [""; 0]);
    assert!(
        imported
            .init
            .field
            .size_metres()
            .abs_diff_eq(point(&expected["pitch"]["length"], &expected["pitch"]["width"]), 0.005)
    );
    // The expected values leave out frames with nobody in them, and guess at a dead ball for SkillCorner.
    let frames: Vec<_> = imported.frames.iter().filter(|frame| !frame.players.is_empty()).collect();
    let has_ball_state = !expected["format"].as_str().unwrap().starts_with("skillcorner");
    assert_eq!(expected["frame_count"], frames.len());
    assert_eq!(expected["ball_missing_count"], frames.iter().filter(|frame| !frame.ball.tracked).count());
    let dead = frames.iter().filter(|frame| frame.live == Some(false)).count();
    assert!(
        !has_ball_state || expected["dead_frame_count"].as_u64().unwrap_or(0) == dead as u64,
        "{dead} dead"
    );
    for period in expected["periods"].as_array().unwrap() {
        assert_eq!(
            period["frame_count"],
            frames.iter().filter(|frame| period["id"] == frame.period.unwrap()).count()
        );
    }
    for pick in expected["frames"].as_array().unwrap() {
        let frame = frames[pick["index"].as_u64().unwrap() as usize];
        assert!(is_at(imported, frame.t, pick, 0.005), "{:?} for {}", imported.moment(frame.t), pick["t"]);
        assert_eq!(frame.ball.tracked, !pick["ball"].is_null());
        for (actual, wanted) in
            frame.ball.pos.to_array().into_iter().zip(pick["ball"].as_array().into_iter().flatten())
        {
            assert!(
                wanted.as_f64().is_none_or(|wanted| (f64::from(actual) - wanted).abs() <= 0.005),
                "{}",
                frame.ball.pos
            );
        }
        assert_eq!(frame.possession.as_deref(), pick["possession"].as_str());
        assert!(!has_ball_state || frame.live == pick["ball_state"].as_str().map(|state| state == "alive"));
        let players = pick["players"].as_array().unwrap();
        assert_eq!(frame.players.len(), players.len());
        for wanted in players {
            let mut alike = frame.players.iter().filter(|player| imported.shirt(&player.id) == shirt(wanted));
            assert!(
                alike.any(|player| player.pos.abs_diff_eq(point(&wanted["x"], &wanted["y"]), 0.005)),
                "{wanted}"
            );
        }
    }
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn every_sample_folder_has_its_expected_teams_and_events() {
    for (folder, expected) in cases() {
        let imported = Imported::from(&folder);
        assert_eq!(imported.faults(), [""; 0]);
        for (team, side) in imported.init.teams.iter().zip(["home", "away"]) {
            let wanted = expected["teams"][side].as_str().unwrap();
            assert!(
                team.name.eq_ignore_ascii_case(wanted) || team.short_name.as_deref() == Some(wanted),
                "{}",
                team.name
            );
        }
        let Some(goals) = expected["events"]["goals"].as_array() else { continue };
        assert_eq!(imported.events_of("event.goal").len(), goals.len());
        // Metrica's frames count from one frame before a period, and the expected events from its first.
        let tolerance = if expected["format"] == "metrica_csv" { 0.045 } else { 0.005 };
        let has = |type_name, wanted: &Value, tolerance| {
            let is_his =
                |event: &Event| event.kind.actor().is_some_and(|id| imported.shirt(id) == shirt(wanted));
            imported
                .events_of(type_name)
                .into_iter()
                .any(|event| is_his(event) && is_at(&imported, event.t, wanted, tolerance))
        };
        for wanted in goals.iter().chain(expected["events"]["picks"].as_array().unwrap()) {
            let kind = wanted["type"].as_str().unwrap().to_lowercase();
            assert!(wanted["goal"] == false || has("event.goal", wanted, 2.0), "{wanted}");
            assert!(!kind.starts_with("shot") || has("event.shot", wanted, tolerance), "{wanted}");
            assert!(
                !["pass", "play", "kickoff"].contains(&&*kind) || has("event.pass", wanted, tolerance),
                "{wanted}"
            );
        }
    }
}

/// A derived pass is right if the provider has one by the same player at about that time, and no other claims it.
#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn derived_passes_agree_with_the_providers() {
    for (name, files) in [
        ("passage_6min", ["meta.xml", "tracking.dat"]),
        ("metrica_epts", ["Sample_Game_3_metadata.xml", "Sample_Game_3_tracking_first84s.txt"]),
    ] {
        let folder = samples().join(name);
        let (given, derived) = (
            Imported::from(&folder),
            Imported::with(&files.map(|file| folder.join(file)), &Options::default()),
        );
        for (tolerance_ms, least) in [(1000, 0.7), (2000, 0.8)] {
            let (mut unmatched, found) = (given.events_of("event.pass"), derived.events_of("event.pass"));
            let total = unmatched.len();
            for pass in &found {
                let is_same = |other: &&Event| {
                    other.kind.actor() == pass.kind.actor() && other.t.abs_diff(pass.t) <= tolerance_ms
                };
                unmatched.iter().position(is_same).map(|index| unmatched.remove(index));
            }
            let (right, found) = (total - unmatched.len(), found.len());
            let (precision, recall) = (right as f64 / found as f64, right as f64 / total as f64);
            println!(
                "{name} within {tolerance_ms} ms: {right} right, {found} derived, {total} given; precision {precision:.2}, recall {recall:.2}"
            );
            assert!(precision >= least && recall >= least);
        }
        assert!(!derived.events.iter().any(|event| matches!(event.kind, EventKind::Goal { .. })));
    }
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn the_goal_that_ends_the_last_row_clip_is_found() {
    assert_eq!(Imported::from(&samples().join("lastrow")).score(), [1, 0]);
}
