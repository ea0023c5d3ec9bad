use serde_json::json;
use touchline_model::testing;

use crate::{Scratch, touchline};

/// Everyone jogs at 3 m/s for 20 s.
fn jog(scratch: &Scratch) -> String {
    scratch.stream("jog.ndjson", &testing::jogging_match(20_000, 40))
}

#[test]
fn totals_agree_as_a_table_json_and_csv_and_follow_range_and_zones() {
    let scratch = Scratch::new();
    let stats = |more: &[&str]| touchline(&[&["stats", &jog(&scratch)], more].concat());
    let jogged = |more| stats(more).json()["players"][0]["zones"]["jog"].as_f64().unwrap().round();
    assert_eq!(jogged(&["--json"]), 60.0);
    assert_eq!(jogged(&["--json", "--from", "5s", "--to", "0:15"]), 30.0);
    assert_eq!(jogged(&["--json", "--zones", "3.5,4,5.5,7"]), 0.0);

    let sheet = stats(&["--csv"]).succeeds().stdout;
    assert_eq!(sheet.lines().count(), 1 + 22 + 2);
    assert!(sheet.lines().nth(1).unwrap().starts_with("player,Home,H1,1,Home 1,0.33,"), "{sheet}");
    let table = stats(&[]).succeeds().stdout;
    assert!(table.lines().any(|line| line.contains("Away 11") && line.contains(" 60 ")), "{table}");
}

#[test]
fn a_moment_has_each_teams_shape_and_homes_control() {
    let scratch = Scratch::new();
    let moment =
        touchline(&["stats", &jog(&scratch), "--at", "10s", "--control-at", "-30,-5", "--json"]).json();
    assert_eq!([&moment["teams"][0]["id"], &moment["teams"][1]["id"]], [&json!("H"), &json!("A")]);
    for key in ["length", "width", "hull_area", "stretch", "voronoi_share", "offside_x"] {
        assert!(moment["teams"][1][key].as_f64().unwrap() > 0.0, "{key}");
    }
    assert!(moment["teams"][0]["centroid"][0].as_f64().unwrap() < -15.0);
    assert!(moment["control"].as_f64().unwrap() > 0.95);
}

#[test]
fn a_gap_and_bad_flags_are_explained() {
    let scratch = Scratch::new();
    let mut messages = testing::jogging_match(1000, 100);
    messages.push(testing::jogging_frame(60_000).into());
    let gappy = scratch.stream("gap.ndjson", &messages);
    touchline(&["stats", &gappy, "--at", "30s"]).fails_with(1, "falls in a gap");
    touchline(&["stats", &gappy, "--from", "9s", "--to", "1s"]).fails_with(2, "earlier time first");
    touchline(&["stats", &gappy, "--zones", "4,3,2,1"]).fails_with(2, "four rising speeds");
    touchline(&["stats", &gappy, "--at", "0s", "--control-at", "nan,1"]).fails_with(2, "two numbers");
}
