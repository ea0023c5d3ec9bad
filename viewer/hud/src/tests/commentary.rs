//! What the commentator says, and the languages that he and the graphics use.

use glam::Vec3;
use touchline_commentary::{Commentator, Language, Line};
use touchline_model::{Event, EventKind, Message, Millis, Reader, Restart, Timeline, testing};

use super::{HD, assert_shows, booking, frames, goal, line, scene_at, shapes, timeline_of, words_of};
use crate::Hud;

const ENGLISH: &str = include_str!("../../../../assets/languages/en.toml");
const SPANISH: &str = include_str!("../../../../assets/languages/es.toml");

fn all_lines(timeline: &Timeline, language: Language) -> Vec<Line> {
    Commentator::new(language).lines_between(timeline, f64::MIN, f64::MAX)
}

fn script(timeline: &Timeline) -> String {
    all_lines(timeline, Language::default()).iter().map(|line| format!("{}\n", line.text)).collect()
}

fn simulated_goal() -> Vec<Message> {
    let file = std::fs::File::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../replays/goal.ndjson.gz"));
    Reader::new(file.unwrap()).unwrap().map(Result::unwrap).collect()
}

/// Five minutes in which H9 has the ball, with news on either side of each whole minute.
fn eventful(init: touchline_model::MatchInit) -> Timeline {
    let carried = frames(0..300).map(|mut frame| {
        (frame.ball.carrier, frame.live) = (Some("H9".into()), Some(frame.t / 40_000 % 2 == 0));
        Message::from(frame)
    });
    let shot = EventKind::Shot { player: "H9".into(), target: Vec3::ZERO, on_target: true, saved: None };
    let corner = EventKind::OutOfBounds { touched_by: Some("A2".into()), restart: Restart::Corner };
    let events = [
        (59_000, shot),
        (59_600, goal("H9")),
        (119_900, booking("A4")),
        (120_000, corner),
        (181_000, goal("A9")),
    ];
    let events = events.map(|(t, kind)| Event::new(t, kind).into());
    Timeline::from_messages([init.into()].into_iter().chain(carried).chain(events)).unwrap()
}

#[test]
fn lines_never_overlap_or_leave_20_s_of_silence_and_a_goal_interrupts() {
    let lines = all_lines(&eventful(testing::init()), Language::default());
    assert!(lines.windows(2).all(|pair| (0..=20_000).contains(&(pair[1].t - pair[0].end))), "{lines:#?}");
    let call = lines.iter().position(|line| line.t == 59_600).unwrap();
    assert!(lines[call].interrupts && lines[call].excitement == 1.0 && lines[call - 1].end == 59_600);
    assert!(lines[call].text.to_lowercase().contains("the number 9"), "{}", lines[call].text);
    let after_equaliser = lines.iter().find(|line| line.t > 181_000).unwrap();
    assert_shows(&after_equaliser.text.to_lowercase(), &["the visitors", "one-all"]);
}

#[test]
fn a_seek_hears_what_playing_would() {
    let (timeline, playing) = (eventful(testing::init()), Commentator::default());
    let span = |commentator: &Commentator, t: Millis| {
        commentator.lines_between(&timeline, t as f64, t as f64 + 700.0)
    };
    let played: Vec<_> = (-700..300_000).step_by(700).flat_map(|t| span(&playing, t)).collect();
    assert!(played.len() > 25);
    for line in played {
        let sought = span(&Commentator::default(), line.t - 1);
        assert_eq!((sought[0].t, &sought[0].text), (line.t, &line.text));
    }
}

#[test]
fn he_says_the_same_live_as_when_the_whole_match_is_known() {
    let messages = simulated_goal();
    let whole = all_lines(&Timeline::from_messages(messages.clone()).unwrap(), Language::default());
    let (mut so_far, commentator, mut live, mut heard) = (None, Commentator::default(), Vec::new(), f64::MIN);
    for message in &messages {
        Timeline::start_or_push(&mut so_far, message).unwrap();
        // An event follows the frame of its time, so he trails by one.
        let Some((_, newest)) = so_far.as_ref().and_then(Timeline::frame_span) else { continue };
        let playhead = newest as f64 - 1.0;
        live.extend(commentator.lines_between(
            so_far.as_ref().unwrap(),
            std::mem::replace(&mut heard, playhead),
            playhead,
        ));
    }
    let said = |lines: &[Line]| lines.iter().map(|line| (line.t, line.text.clone())).collect::<Vec<_>>();
    assert!(live.iter().any(|line| line.excitement == 1.0));
    assert_eq!(said(&live), said(&whole));
}

#[test]
fn a_player_without_a_name_is_his_number_or_his_team() {
    let mut init = testing::init();
    init.teams[0].name = "Harbour".to_owned();
    (init.teams[0].players[8].name, init.teams[0].players[8].number) = ("Unknown".to_owned(), 0);
    init.teams[1].players[8].name = "Ilo van der Brekke".to_owned();
    let timeline = eventful(init);
    let script = script(&timeline);
    assert_shows(&script.to_lowercase(), &["harbour", "van der brekke", "the number 4"]);
    let shown =
        words_of(shapes(&Hud::default(), &timeline, &scene_at(&timeline, 62_000.0, HD), 62_000.0, HD));
    assert!(!(script + &shown).to_lowercase().contains("unknown"));
}

#[test]
fn he_gives_no_score_while_goals_may_be_missing() {
    let mut commentator = Commentator::default();
    commentator.set_knows_past(false);
    let lines = commentator.lines_between(&eventful(testing::init()), 0.0, 300_000.0);
    assert!(lines.iter().all(|line| !line.text.contains("nil") && !line.text.contains("-all")), "{lines:#?}");
}

#[test]
fn a_stream_with_its_own_commentary_keeps_it() {
    let timeline = timeline_of(frames(0..60), vec![(5000, line("Our own words.")), (20_000, goal("H9"))]);
    assert_eq!(script(&timeline), "Our own words.\n");
}

#[test]
fn spanish_has_every_key_and_reaches_the_graphics_and_the_commentary() {
    for file in [ENGLISH, SPANISH] {
        let unknown_code = file.replace("code = \"e", "code = \"x");
        assert_eq!(Language::read(unknown_code.as_bytes()).unwrap().1, [""; 0]);
    }
    let (timeline, spanish) = (eventful(testing::init()), Language::built_in("es-MX").unwrap());
    let hud = Hud { commentator: Commentator::new(spanish.clone()), ..Hud::default() };
    let shown = words_of(shapes(&hud, &timeline, &scene_at(&timeline, 61_000.0, HD), 61_000.0, HD));
    assert_shows(&shown, &["LOC", "GOL", "Local  1 – 0  Visitante", "número 9"]);
    assert!(all_lines(&timeline, spanish).iter().all(|line| !line.text.contains(" de el ")));
}

#[test]
fn a_users_language_is_read_as_saved_and_a_mistake_is_named() {
    let french = "code = \"fr\"\r\n[lines]\r\ngoal = [\"But de {player}, déjà !\"]\r\n[speech]\r\nnumber = \"le {number}\"\r\n";
    let utf16: Vec<u8> =
        [0xfeff].into_iter().chain(french.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let (language, missing) = Language::read(&utf16).unwrap();
    assert!(missing.contains(&"lines.shot".to_owned()));
    let said: Vec<_> =
        all_lines(&eventful(testing::init()), language).into_iter().map(|line| line.text).collect();
    assert_eq!(said, ["But de le 9, déjà !"; 2]);
    for (file, cause) in [
        ("[lines]\ngoal = [\"But\"]", "code"),
        ("code = \"fr\"\n[lines]\ngaol = [\"But\"]", "lines.gaol"),
        ("code = \"fr\"\n[lines]\ngoal = [\"{joueur}\"]", "{joueur}"),
        ("code = \"fr\"\n[graphics]\ngoal = 1", "graphics.goal"),
        ("code = \"fr", "line 1"),
        (&format!("code = \"fr\"\n#{}", " ".repeat(256 << 10)), "256 KiB"),
    ] {
        assert_shows(&Language::read(file.as_bytes()).unwrap_err(), &[cause]);
    }
}

#[test]
fn the_box_is_as_wide_as_it_is_marked() {
    let file = b"code = \"fr\"\n[lines]\nin_area = [\"Box\"]\nleft = [\"Wing\"]\nright = [\"Wing\"]";
    for (y, word) in [(18.0, "Box"), (23.0, "Wing")] {
        let place = glam::vec2(45.0, y);
        let players = [("H1", glam::vec2(-50.0, 0.0)), ("A1", glam::vec2(50.0, 0.0)), ("H9", place)];
        let frames = (0..300).map(|tenth| {
            let mut frame = testing::frame(tenth * 100, place.extend(0.11), &players);
            (frame.ball.carrier, frame.live) = (Some("H9".into()), Some(true));
            frame
        });
        let lines = all_lines(&testing::timeline(frames), Language::read(file).unwrap().0);
        assert!(!lines.is_empty() && lines.iter().all(|line| line.text == word), "{lines:?}");
    }
}

#[test]
fn a_shoot_out_is_called_kick_by_kick_and_then_its_winner() {
    let file = std::fs::File::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../replays/shootout.ndjson.gz"));
    let timeline = Timeline::read(file.unwrap()).unwrap();
    let topics = [
        "shootout",
        "penalty_scored",
        "penalty_saved",
        "penalty_missed",
        "woodwork",
        "shootout_score",
        "shootout_won",
    ];
    let others = ["in_area", "keeper", "deep", "pass", "in_play", "break"];
    let line = |topic: &&str| format!("{topic} = [\"{topic}\"]\n");
    let file =
        "code = \"en\"\n[lines]\n".to_owned() + &String::from_iter(topics.iter().chain(&others).map(line));
    let mut lines = all_lines(&timeline, Language::read(file.as_bytes()).unwrap().0);
    let said = Vec::from_iter(
        lines.drain(..).map(|line| line.text.to_lowercase()).skip_while(|text| text != "shootout"),
    );
    let won = said.iter().position(|text| text == "shootout_won").unwrap();
    assert!(said[..won].iter().all(|text| topics.contains(&&**text)), "{said:?}");
    assert_eq!(said[won - 1], "penalty_scored");
}
