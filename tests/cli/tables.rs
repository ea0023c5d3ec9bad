use std::fs::read_to_string;

use serde_json::Value;
use touchline_model::{Message, testing};

use crate::find::replay;
use crate::{Scratch, touchline};

#[test]
fn tracking_is_a_tidy_table_that_reads_back_with_its_estimates() {
    let scratch = Scratch::new();
    let mut messages = testing::jogging_match(4000, 100);
    for message in &mut messages {
        match message {
            Message::State(frame) => frame.players[6].estimated = frame.t > 2000,
            Message::Init(init) => init.teams[0].players[0].name = "=cmd, \"x\"".to_owned(),
            _ => {}
        }
    }
    let stream = scratch.stream("jog.ndjson", &messages);
    let seventh = |source: &str| touchline(&["stats", source, "--json"]).json()["players"][6].clone();
    let wanted = seventh(&stream);
    assert_eq!((&wanted["estimated"], &wanted["estimated_share"]), (&true.into(), &0.49.into()));
    for name in ["jog.csv", "jog.parquet"] {
        touchline(&["convert", &stream, "-o", &scratch.path(name)]).succeeds();
        assert_eq!(seventh(&scratch.path(name)), wanted, "{name}");
    }
    let table = read_to_string(scratch.path("jog.csv")).unwrap();
    let rows: Vec<_> = table.lines().collect();
    assert_eq!(rows.len(), 1 + 41 * 23);
    assert!(rows[0].starts_with("period,time,t,team,player,number,x,y,z,speed,estimated,"));
    assert!(rows[1].starts_with("1,0.0,0,ball,ball,,18.0,0.0,0.11,"), "{}", rows[1]);
    assert!(
        rows[2].starts_with("1,0.0,0,home,H1,1,-43.0,0.0,,") && rows[2].contains("\"'=cmd, "),
        "{}",
        rows[2]
    );
}

#[test]
fn events_are_a_table_that_reads_back_beside_the_tracking() {
    let scratch = Scratch::new();
    touchline(&["convert", &replay(), "-o", &scratch.path("tracking.csv")]).succeeds();
    touchline(&["convert", &replay(), "--table", "events", "-o", &scratch.path("events.parquet")]).succeeds();
    let counts = |source: &str| {
        let teams = touchline(&["stats", source, "--json"]).json()["teams"].clone();
        let keys = ["passes", "passes_completed", "shots", "shots_on_target", "goals"];
        [0, 1].map(|side| keys.map(|key| -> Value { teams[side][key].clone() }))
    };
    assert_eq!(counts(&scratch.path("")), counts(&replay()));
}

#[test]
fn a_format_that_is_not_written_is_refused() {
    let scratch = Scratch::new();
    touchline(&["convert", &replay(), "-o", &scratch.path("x.XLSX")]).fails_with(2, "does not write");
    touchline(&["simulate", "-o", &scratch.path("x.csv")]).fails_with(2, "does not write");
    touchline(&["convert", &replay(), "--table", "events", "-o", &scratch.path("x.ndjson")])
        .fails_with(2, "--table");
    assert_eq!(std::fs::read_dir(scratch.folder()).unwrap().count(), 0);
}

#[test]
fn a_report_is_one_page_in_which_names_stay_text_and_a_reconstruction_is_marked() {
    let scratch = Scratch::new();
    let mut messages = testing::jogging_match(4000, 100);
    let Message::Init(init) = &mut messages[0] else { unreachable!("a stream starts with its init") };
    init.teams[0].name = "<script>".to_owned();
    init.extra.insert("x_estimated".to_owned(), true.into());
    let stream = scratch.stream("jog.ndjson", &messages);
    touchline(&["stats", &stream, "-o", &scratch.path("report.html")]).succeeds();
    let page = read_to_string(scratch.path("report.html")).unwrap();
    assert!(page.matches("<svg").count() == 5 && !page.contains("<script") && page.contains("<td>~0.0</td>"));
    let sheet = touchline(&["stats", &stream, "--csv"]).succeeds().stdout;
    assert!(sheet.lines().skip(1).all(|row| row.ends_with(",true")), "{sheet}");
    assert!(touchline(&["stats", &stream]).succeeds().stdout.contains(" ~12 "));
}
