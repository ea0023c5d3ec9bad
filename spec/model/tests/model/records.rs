use touchline_model::{Clock, Side, State, TimeSpec, Timeline, testing};

use crate::{frame_line, timeline_of};

fn resolve(timeline: &Timeline, text: &str) -> Result<i64, String> {
    text.parse::<TimeSpec>().and_then(|time| time.resolve(timeline)).map_err(|error| error.to_string())
}

#[test]
fn the_score_changes_when_the_playhead_gets_there() {
    let goal = r#"{"type":"event.goal","t":1000,"player":"H9","team":"A","x_own_goal":true}"#;
    let counted = timeline_of(&[goal]);
    assert_eq!([counted.score_at(999.9), counted.score_at(1000.0)], [[0, 0], [0, 1]]);
    let stated = timeline_of(&[goal, r#"{"type":"event.score_change","t":1001,"home":2,"away":3}"#]);
    assert_eq!(stated.score_at(5000.0), [2, 3]);
}

#[test]
fn a_shootout_is_tallied_apart() {
    let timeline = timeline_of(&[
        r#"{"type":"event.penalty_attempt","t":5,"player":"H9","team":"H","outcome":"scored"}"#,
        r#"{"type":"event.penalty_shootout_start","t":10}"#,
        r#"{"type":"event.penalty_attempt","t":20,"player":"H9","team":"H","outcome":"scored"}"#,
        r#"{"type":"event.score_change","t":20,"home":1,"away":0}"#,
        r#"{"type":"event.goal","t":20,"player":"H9","team":"H"}"#,
        r#"{"type":"event.penalty_attempt","t":30,"player":"A9","team":"A","outcome":"saved"}"#,
    ]);
    assert_eq!(timeline.shootout_at(9.0), None);
    let shootout = timeline.shootout_at(30.0).unwrap();
    assert_eq!((shootout.kicks, shootout.score), ([vec![true], vec![false]], [1, 0]));
    assert_eq!(timeline.score_at(30.0), [0, 0]);
}

#[test]
fn the_line_up_follows_substitutions_and_cards() {
    let timeline = timeline_of(&[
        &frame_line(0),
        r#"{"type":"event.substitution","t":10,"team":"H","player_in":"H12","player_out":"H2"}"#,
        r#"{"type":"event.foul","t":20,"player":"H3","severity":"yellow"}"#,
        r#"{"type":"event.foul","t":30,"player":"H3","severity":"yellow"}"#,
    ]);
    let numbers = |t| -> Vec<_> {
        let playing = timeline.lineup_at(Side::Home, t).into_iter().filter(|record| record.on_pitch);
        playing.map(|record| timeline.person(record.ix).player.number).collect()
    };
    assert_eq!(numbers(0.0), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
    assert_eq!(numbers(20.0), [1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
    assert_eq!(numbers(30.0), [1, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
}

#[test]
fn the_clock_restarts_at_45_and_shows_added_time_apart() {
    let frames = (0..3500).map(|second| State {
        t: second * 1000,
        period: Some(if second < 2880 { 1 } else { 2 }),
        ..State::default()
    });
    let timeline = testing::timeline(frames);
    let clock = |second: f64| timeline.clock_at(second * 1000.0).to_string();
    assert_eq!(
        [clock(61.0), clock(2830.0), clock(2880.0), clock(3010.0)],
        ["01:01", "45+2:10", "45:00", "47:10"]
    );
    assert_eq!(resolve(&timeline, "45+2:10"), Ok(2_830_000));
    assert_eq!(resolve(&timeline, "45:00"), Ok(2_880_000));
    assert!(resolve(&timeline, "45+5:00").is_err(), "only three minutes were added");
    assert_eq!(resolve(&timeline, "47:10"), Ok(3_010_000));
    assert_eq!(resolve(&timeline, "754.2s"), resolve(&timeline, "754200ms"));
    assert!(
        resolve(&timeline, "80:00").unwrap_err().contains("outside the match; give a time from 0s to 3499s")
    );
    assert!(resolve(&timeline, "goal:1").unwrap_err().contains("the match has 0"));
    for bad in ["12", "1:75", "goal:0", "45+", "infs", ""] {
        assert!(resolve(&timeline, bad).unwrap_err().contains("is not a time"), "{bad}");
    }
}

#[test]
fn producers_clocks_are_read_in_their_usual_forms() {
    for (text, expected) in [
        ("1H 12:30", "12:30"),
        ("0:05", "00:05"),
        ("45:00 +2:10", "45+2:10"),
        ("90+3'", "90+3:00"),
        ("1:07:30.25", "67:30"),
    ] {
        assert_eq!(Clock::parse(text).unwrap().to_string(), expected);
    }
    assert_eq!(Clock::parse("HT"), None);
}

#[test]
fn a_time_is_written_as_it_was_read_or_else_refused() {
    for text in ["44:05+2:10", "45+2:10", "07:00", "1750000000.001s", "goal:1-10s", "45+2:10+0.5s"] {
        assert_eq!(text.parse::<TimeSpec>().unwrap().to_string(), text);
    }
    for text in ["65535:00:00", "9007199254740993ms", "infs", "goal:1-10", "goal:1-1s-1s", "45+2s"] {
        assert!(text.parse::<TimeSpec>().is_err(), "{text}");
    }
}

#[test]
fn clock_times_are_found_when_the_clock_is_missing_restarts_or_counts_down() {
    let found = |frame: &dyn Fn(i64) -> (Option<u8>, Option<i64>)| {
        let frames = (0..120).map(|second| {
            let (period, shown) = frame(second);
            let clock_display = shown.map(|shown| format!("{}:{:02}", shown / 60, shown % 60));
            State { t: 5_000_000 + second * 1000, period, clock_display, ..State::default() }
        });
        resolve(&testing::timeline(frames), "00:30").map(|t| (t - 5_000_000) / 1000)
    };
    assert_eq!(found(&|_| (None, None)), Ok(30));
    assert_eq!(found(&|second| (Some(1 + second as u8 / 60), Some(second % 60))), Ok(30));
    assert_eq!(found(&|second| (Some(1), Some(120 - second))), Ok(90));
}
