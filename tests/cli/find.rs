use serde_json::Value;

use crate::{ROOT, Run, Scratch, sample, touchline};

pub fn replay() -> String {
    format!("{ROOT}/replays/goal.ndjson.gz")
}

fn lines(run: Run) -> Vec<Value> {
    run.succeeds().stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn moments_come_in_order_with_their_keys_and_follow_the_filters() {
    let find = |more: &[&str]| lines(touchline(&[&["find", "pass", &replay(), "--json"], more].concat()));
    let all = find(&[]);
    assert!(all.len() > 3 && all.is_sorted_by_key(|pass| pass["t"].as_i64()));
    for pass in &all {
        assert!(pass["from"].as_i64() <= pass["t"].as_i64() && pass["t"].as_i64() <= pass["to"].as_i64());
        assert!(["kind", "match_id", "team", "title"].iter().all(|key| pass[key].is_string()), "{pass}");
    }
    assert_eq!(find(&["--team", "home"]).len() + find(&["--team", "away"]).len(), all.len());
    let his = find(&["--player", all[0]["players"][0].as_str().unwrap()]);
    assert!(his.len() < all.len() && his.contains(&all[0]));
    assert_eq!(find(&["--from", &format!("{}ms", all[2]["t"])]), all[2..]);
}

#[test]
fn a_slip_is_explained() {
    let find = |args: &[&str]| touchline(&[&["find"], args, &[&replay()]].concat());
    find(&["turnovr"]).fails_with(2, "high-turnover");
    find(&["shot", "--team", "Nobody"]).fails_with(1, "no team is called");
    find(&["shot", "--player", "X99"]).fails_with(1, "no player");
    find(&["press", "--outcome", "blocked"]).fails_with(2, "won, escaped");
    find(&["press", "--set", "press-range=0"]).fails_with(2, "from 1 to 30");
    find(&["like"]).fails_with(2, "--at");
    find(&["shot", "-o", "shots.mp4"]).fails_with(2, "clip --playlist");
}

#[test]
fn a_folder_is_searched_match_by_match_and_a_bad_one_is_not_passed_over_in_silence() {
    let scratch = Scratch::new();
    ["a", "b"]
        .iter()
        .for_each(|name| _ = std::fs::copy(replay(), scratch.path(&format!("{name}.ndjson.gz"))));
    let (folder, list) = (scratch.path(""), scratch.path("goals.json"));
    touchline(&["find", "goal", &folder, "-o", &list]).succeeds();
    let saved: Value = serde_json::from_slice(&std::fs::read(&list).unwrap()).unwrap();
    assert_eq!(
        [&saved["clips"][0]["source"][0], &saved["clips"][1]["source"][0]],
        ["a.ndjson.gz", "b.ndjson.gz"]
    );

    std::fs::write(scratch.path("0.ndjson"), "not a match\n").unwrap();
    let run = touchline(&["find", "goal", &folder]);
    assert_eq!(run.stdout.lines().count(), 2);
    run.fails_with(1, "1 of 3 matches could not be read");
}

#[test]
fn like_is_best_first_and_leaves_out_the_play_that_was_asked_about() {
    let at = lines(touchline(&["find", "shot", &replay(), "--json"]))[0]["t"].as_i64().unwrap();
    let found = lines(touchline(&["find", "like", &replay(), "--at", &format!("{at}ms"), "--json"]));
    assert!(!found.is_empty() && found.is_sorted_by_key(|like| like["distance"].as_f64()));
    assert!(found.iter().all(|like| (like["t"].as_i64().unwrap() - at).abs() > 7000));
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn a_providers_own_events_and_xg_are_kept() {
    let find = |kind: &str| lines(touchline(&["find", kind, &sample("tracking/passage_6min"), "--json"]));
    let events = std::fs::read_to_string(sample("tracking/passage_6min/events.csv")).unwrap();
    assert_eq!(find("recovery").len(), events.matches("ball recovery").count());
    let shots = lines(touchline(&["find", "shot", &sample("tracking/sportec"), "--json"]));
    assert_eq!(shots[0]["xg"], 0.506);
}

#[test]
fn a_chunk_folder_and_earlier_results_in_a_season_hide_nothing() {
    let scratch = Scratch::new();
    let folder = scratch.path("");
    std::fs::copy(replay(), scratch.path("a.ndjson.gz")).unwrap();
    touchline(&["convert", &replay(), "-o", &scratch.path("b/")]).succeeds();
    touchline(&["info", &folder]).fails_with(1, "several matches");
    for list in ["goals.csv", "goals.ndjson", "goals.csv"] {
        let said = touchline(&["find", "goal", &folder, "-o", &scratch.path(list)]).succeeds().stderr;
        assert_eq!(said, "Goals: 2 found\n");
    }
}

#[test]
fn a_word_of_a_name_will_do_while_it_can_mean_only_one() {
    let find = |more: &[&str]| touchline(&[&["find", "pass", "--json", &replay()], more].concat());
    assert_eq!(lines(find(&["--team", "harbour"])), lines(find(&["--team", "away"])));
    assert_eq!(lines(find(&["--player", "Lumera"])), lines(find(&["--player", "H10"])));
    find(&["--team", "harb"]).fails_with(1, "no team is called");
    let (scratch, mut other) = (Scratch::new(), touchline_model::testing::init());
    other.teams[0].name = "Redmoor Athletic".to_owned();
    let other = scratch.stream("other.ndjson", &[other.into()]);
    find(&[&other, "--team", "Athletic"]).fails_with(2, "Harbour Athletic or Redmoor Athletic");
}

#[test]
fn results_never_replace_a_matchs_notes() {
    let scratch = Scratch::new();
    let (notes, kept) = (scratch.path("a.ndjson.gz.notes.json"), r#"{"version":1,"bookmarks":[]}"#);
    std::fs::write(&notes, kept).unwrap();
    touchline(&["find", "goal", &replay(), "-o", &notes]).fails_with(2, "drawings and bookmarks");
    assert_eq!(std::fs::read_to_string(notes).unwrap(), kept);
}

#[test]
fn a_goal_just_before_half_time_is_found_in_a_table() {
    let scratch = Scratch::new();
    let table = scratch.path("tracking.parquet");
    touchline(&["convert", &replay(), "-o", &table]).succeeds();
    let goals = lines(touchline(&["find", "goal", &table, "--json"]));
    assert_eq!(Vec::from_iter(goals.iter().map(|goal| &goal["clock"])), ["01:40"]);
}

#[test]
fn after_the_final_whistle_the_clock_stays_as_it_was() {
    touchline(&["find", "goal", &replay(), "--from", "46:00"]).fails_with(1, "00:00 to 4+0:02 on the clock");
}

#[test]
fn a_season_of_tables_is_told_apart_and_each_keeps_its_events() {
    let (scratch, shootout) = (Scratch::new(), format!("{ROOT}/replays/shootout.ndjson.gz"));
    for (name, source) in [("a", &replay()), ("b", &shootout)] {
        for table in ["tracking", "events"] {
            let file = scratch.path(&format!("{name}_{table}.parquet"));
            touchline(&["convert", source, "--table", table, "-o", &file]).succeeds();
        }
    }
    let tackles = |sources: &[&str]| {
        let found = lines(touchline(&[&["find", "tackle", "--json"], sources].concat()));
        Vec::from_iter(found.iter().map(|tackle| tackle["title"].clone()))
    };
    assert_eq!(tackles(&[&scratch.path("")]), tackles(&[&replay(), &shootout]));
    let alone = touchline(&["info", &scratch.path("b_tracking.parquet"), "--json"]).json();
    assert_eq!(alone["score"].to_string(), "[0,0]", "a shoot-out's kicks are no goals");
}
