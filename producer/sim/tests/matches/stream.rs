//! The stream as a reader meets it.

use std::collections::BTreeSet;

use touchline_model::{Decoder, EventKind, Message, Reader, Strictness, testing};
use touchline_sim::{Config, DEMO, Figures, Simulation, Tuning};

use crate::{Played, for_any_match, wild};

fn short(seed: u64) -> Config {
    Config::seeded(seed).with_minutes(2.0)
}

fn bytes(config: Config) -> Vec<u8> {
    testing::ndjson(&Simulation::new(config).collect::<Vec<_>>())
}

#[test]
fn a_seed_always_gives_the_same_bytes_and_another_seed_does_not() {
    assert!(bytes(short(3)) == bytes(short(3)));
    assert!(bytes(short(3)) != bytes(short(15)));
}

#[test]
fn the_frame_rate_changes_the_frames_but_not_the_play() {
    let play = |hz| {
        Simulation::new(short(4).with_hz(hz))
            .skip(1)
            .partition::<Vec<_>, _>(|message| matches!(message, Message::State(_)))
    };
    let ((slow_frames, slow_events), (fast_frames, fast_events)) = (play(10), play(30));
    assert_eq!(slow_events, fast_events);
    assert_eq!(slow_frames[..600], fast_frames.into_iter().step_by(3).take(600).collect::<Vec<_>>());
    assert_eq!(slow_frames[10].t(), Some(1000));
}

#[test]
fn a_stream_is_in_order_and_passes_the_strict_check() {
    let messages: Vec<_> =
        Simulation::with_tuning(short(6).with_hz(10).with_knockout(true), wild()).collect();
    assert!(messages.is_sorted_by_key(Message::t));
    assert_eq!(messages.last().unwrap().type_name(), "event.match_end");
    let text = testing::ndjson(&messages);
    let mut reader =
        Reader::with_decoder(std::io::Cursor::new(text), Decoder::new(Strictness::Strict)).unwrap();
    assert_eq!(reader.by_ref().map(Result::unwrap).count(), messages.len());
    assert_eq!(reader.take_warnings().iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_type_of_event_is_sent() {
    let configs =
        [Config::seeded(1).with_minutes(90.0), Config::seeded(1).with_minutes(0.1).with_knockout(true)];
    let messages = configs.into_iter().flat_map(|config| Simulation::with_tuning(config.with_hz(1), wild()));
    let types: BTreeSet<String> = messages.map(|message| message.type_name().to_owned()).collect();
    assert_eq!(types.iter().filter(|name| name.starts_with("event.")).count(), 18, "{types:?}");
}

#[test]
fn a_pass_or_shot_says_truly_how_it_ends() {
    for_any_match(|played| {
        let is_play = |event: &&touchline_model::Event| !matches!(event.kind, EventKind::Commentary { .. });
        let events: Vec<_> = played.events.iter().filter(is_play).collect();
        for pair in events.windows(2) {
            match (&pair[0].kind, &pair[1].kind) {
                (EventKind::Shot { on_target, saved, .. }, next) => {
                    let is_save = matches!(next, EventKind::Save { .. });
                    assert_eq!(*saved, Some(is_save), "at {}", pair[0].t);
                    assert!(
                        !*on_target || is_save || matches!(next, EventKind::Goal { .. }),
                        "at {}",
                        pair[0].t
                    );
                }
                (EventKind::Pass { from, to, success, .. }, _) => {
                    let is_to_team_mate = to
                        .as_ref()
                        .is_some_and(|to| to != from && played.side_of(to) == played.side_of(from));
                    assert!(*success == Some(false) || *success == Some(true) && is_to_team_mate);
                }
                _ => {}
            }
        }
    });
}

#[test]
fn commentary_is_varied_filled_in_and_knows_the_score() {
    let played = Played::new(Config::seeded(8).with_minutes(30.0), Tuning::default());
    let (mut lines, mut score) = (Vec::new(), [0, 0]);
    for event in &played.events {
        match &event.kind {
            EventKind::ScoreChange { home, away } => score = [*home.max(away), *home.min(away)],
            EventKind::Commentary { text, .. } => {
                let quoted = text
                    .split([' ', '.', ',', '!'])
                    .find(|word| word.contains('-') && word.starts_with(char::is_numeric));
                assert!(
                    quoted.is_none_or(|quoted| quoted == format!("{}-{}", score[0], score[1])),
                    "{text} at {score:?}"
                );
                assert!(!text.contains('{'), "{text}");
                lines.push(text);
            }
            _ => {}
        }
    }
    let different = lines.iter().collect::<BTreeSet<_>>().len();
    assert!(lines.len() > 50 && different * 10 > lines.len() * 9, "{different} of {}", lines.len());
}

#[test]
fn the_demo_soon_shows_a_goal_from_open_play() {
    let window = DEMO.start_ms..DEMO.start_ms + 45_000;
    let mut is_live = true;
    for message in
        Simulation::new(Config::seeded(DEMO.seed)).skip_while(|message| message.t() < Some(window.start))
    {
        assert!(window.contains(&message.t().unwrap()) && is_live, "pick another with the find_demo example");
        match message {
            Message::Event(event) if matches!(event.kind, EventKind::Goal { own_goal: false, .. }) => {
                return assert!(event.t >= window.start + 20_000);
            }
            Message::Event(event) => is_live = !matches!(event.kind, EventKind::OutOfBounds { .. }),
            _ => {}
        }
    }
}

/// Four matches are too few for the rarer counts; `touchline bench simulate` judges those.
#[test]
fn full_matches_have_the_passing_shape_and_running_of_real_ones() {
    let mut figures = Figures::default();
    for seed in 500..504 {
        figures.add_match(Simulation::new(Config::seeded(seed).with_hz(3)));
    }
    let rare = ["shots", "on target", "goals", "fouls", "corners", "goal kicks", "offsides", "yellow cards"];
    for row in figures.rows() {
        let slack = if rare.contains(&row.name) { 1.7 } else { 1.08 };
        assert!(
            (row.band.start() / slack..row.band.end() * slack).contains(&row.value),
            "{}\n{figures}",
            row.name
        );
    }
}
