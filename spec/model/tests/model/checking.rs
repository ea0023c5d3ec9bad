use touchline_model::{Strictness, json_schema, testing, to_json};

use crate::{frame_line, read_as, stream};

const EVERY_EVENT: [&str; 19] = [
    r#"{"type":"event.kickoff","t":1,"team":"H"}"#,
    r#"{"type":"event.pass","t":1,"from":"H2","to":"H3","target":[1.5,2.5],"success":true}"#,
    r#"{"type":"event.shot","t":1,"player":"H2","target":[52.5,1.5,2.5],"on_target":true,"saved":false}"#,
    r#"{"type":"event.goal","t":1,"player":"A2","team":"H","assist":"H3","x_own_goal":true}"#,
    r#"{"type":"event.tackle","t":1,"player":"H2","victim":"A3","success":false}"#,
    r#"{"type":"event.foul","t":1,"player":"H2","victim":"A3","severity":"yellow"}"#,
    r#"{"type":"event.save","t":1,"keeper":"H1"}"#,
    r#"{"type":"event.out_of_bounds","t":1,"touched_by":"H1","restart":"goal_kick"}"#,
    r#"{"type":"event.substitution","t":1,"team":"H","player_in":"H12","player_out":"H2"}"#,
    r#"{"type":"event.score_change","t":1,"home":1,"away":0}"#,
    r#"{"type":"event.period_start","t":1,"period":1}"#,
    r#"{"type":"event.period_end","t":1,"period":1}"#,
    r#"{"type":"event.match_end","t":1}"#,
    r#"{"type":"event.penalty_shootout_start","t":1}"#,
    r#"{"type":"event.penalty_attempt","t":1,"player":"H2","team":"H","outcome":"saved","keeper":"A1","target":[1.5,2.5,0.5]}"#,
    r#"{"type":"event.penalty_shootout_end","t":1,"winner":"A","score":{"home":3,"away":4}}"#,
    r#"{"type":"event.commentary","t":1,"text":"Oh!","speaker":"s","voice_id":"v","audio_uri":"a.wav"}"#,
    r#"{"type":"event.x_offside","t":1,"player":"H9"}"#,
    r#"{"type":"event.x_action","t":1,"player":"H9","name":"pressure"}"#,
];

fn findings(text: &str) -> Vec<String> {
    read_as(text.as_bytes(), Strictness::Strict).unwrap().1
}

#[test]
fn every_event_conforms_and_is_written_as_it_was_read() {
    let (messages, findings) = read_as(stream(&EVERY_EVENT).as_bytes(), Strictness::Strict).unwrap();
    assert_eq!(findings, [""; 0]);
    assert_eq!(messages[1..].iter().map(to_json).collect::<Vec<_>>(), EVERY_EVENT);
    let schema = json_schema();
    assert!(messages.iter().all(|message| schema["$defs"][message.type_name()].is_object()));
    assert_eq!(schema["$defs"].as_object().unwrap().len(), EVERY_EVENT.len() + 2);
}

#[test]
fn written_frames_conform() {
    assert_eq!(
        findings(str::from_utf8(&testing::ndjson(&testing::jogging_match(1000, 40))).unwrap()),
        [""; 0]
    );
}

#[test]
fn what_a_reader_tolerates_the_checker_names() {
    let frame = frame_line(0);
    for (lines, expected) in [
        (
            vec![frame.replace(r#","anim":"run""#, "")],
            "state.players.anim is missing (22 times, first at line 2)",
        ),
        (vec![frame.replace(r#""run""#, r#""jog""#)], "state.players.anim must be one of idle, walk"),
        (vec![frame.replace(r#""t":0"#, r#""t":0.5"#)], "state.t must be a whole number"),
        (vec![frame.replace(r#""period":1"#, r#""period":null"#)], "state.period must be a whole number"),
        (vec![frame.replace("H2", "Z9")], "state.players.id must be the id of a player in the roster"),
        (vec![frame.replace("H2", "H3")], "a player must be in a frame once"),
        (vec![frame_line(100), frame.clone()], "frames must be in order of t"),
        (vec![frame_line(9000), EVERY_EVENT[0].to_owned()], "events must be in order of t"),
        (vec![EVERY_EVENT[0].to_owned(); 2], "an event must be sent once"),
        (vec![to_json(&testing::init().into())], "match.init must come once"),
        (vec![frame.clone(), frame_line(1000)], "frames should come 10 to 30 a second"),
    ] {
        let found = findings(&stream(&[&lines.join("\n")]));
        assert!(found.len() == 1 && found[0].starts_with(expected), "{expected}: {found:?}");
    }
}
