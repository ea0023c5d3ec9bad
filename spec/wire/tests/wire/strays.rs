//! A wrongly stamped message costs only itself, on every kind of live source.

use std::time::Duration;

use touchline_model::{Event, EventKind, Message, Millis, testing, to_json};
use touchline_wire::layout::{chunk_number, gzip};
use touchline_wire::{FeedOptions, Input, Update};

use crate::pushed::{messages, push};
use crate::sim::{Asked, Sim, file, respond, text};
use crate::sockets::{SOCKET, Server, closed, stopping};
use crate::{outline, sample_match};

const HOUR: Millis = 3_600_000;

/// As lines, since the last cannot be a message.
fn strays() -> [String; 5] {
    let frame = |t| to_json(&testing::jogging_frame(t).into());
    let event = |t| to_json(&Event::new(t, EventKind::MatchEnd).into());
    [
        frame(HOUR),
        frame(30 * HOUR),
        event(HOUR),
        event(30 * HOUR),
        r#"{"type":"event.match_end","t":1e300}"#.into(),
    ]
}

#[test]
fn a_stray_on_a_socket_does_not_move_the_point_to_resume_from() {
    let clean = sample_match(30);
    let server = Server { messages: &clean, lead: 0, says_hello: true };
    // As the first frame, in play, and as the last thing before the link drops.
    for (stray, at) in strays().iter().flat_map(|stray| [3, 10, usize::MAX].map(|at| (stray, at))) {
        let answer = |asked: &Asked| {
            let mut answer = stopping(server.answer(asked), asked, 10_000, Some(closed(1006)));
            if asked.at == 0 {
                answer.insert(at.min(answer.len() - 1), (0, Input::Text(stray.clone())));
            }
            answer
        };
        let sim = Sim::new(SOCKET, FeedOptions::browser(), answer).run_to_end();
        assert_eq!(outline(&sim.messages), outline(&clean), "{stray:.40} at {at}");
        assert!(sim.sockets_asked()[1].url.as_str().contains("since=9500") && !sim.warnings.is_empty());
    }
}

#[test]
fn half_time_is_no_stray_even_if_the_link_was_down_for_it() {
    let clean: Vec<_> = testing::jogging_match(1000, 40)
        .into_iter()
        .chain((0..25).map(|n| testing::jogging_frame(900_000 + n * 40).into()))
        .collect();
    let server = |asked: &Asked| {
        let (sent, code) = if asked.at == 0 { (&clean[1..27], 1006) } else { (&clean[27..], 1000) };
        let opening = [Input::Open { protocol: String::new() }, text(&clean[0])];
        opening
            .into_iter()
            .chain(sent.iter().map(text))
            .chain([closed(code)])
            .map(|input| (0, input))
            .collect()
    };
    let sim = Sim::new(SOCKET, FeedOptions::default(), server).run_to_end();
    assert_eq!((outline(&sim.messages), &*sim.warnings), (outline(&clean), ""));
}

#[test]
fn the_only_frame_of_a_paused_match_is_shown() {
    let clean = testing::jogging_match(0, 40);
    let inputs = || [Input::Open { protocol: String::new() }, text(&clean[0]), text(&clean[1])];
    let mut sim = Sim::new(SOCKET, FeedOptions::viewer(), |_| inputs().map(|input| (0, input)).into());
    sim.run_until(1500);
    assert_eq!(outline(&sim.messages), outline(&clean));
}

#[test]
fn a_stray_in_a_live_playlist_is_left_out_of_history_and_of_the_edge() {
    let clean = sample_match(60);
    for (stray, options) in
        strays().iter().flat_map(|stray| [FeedOptions::default(), FeedOptions::viewer()].map(|o| (stray, o)))
    {
        let server = |asked: &Asked| match chunk_number(asked.name()) {
            Some(number @ (5 | 40 | 50)) => {
                let own = testing::ndjson(clean[1..].chunks(3).nth(number as usize - 1).unwrap());
                respond(asked, 200, gzip(&[format!("{stray}\n").into_bytes(), own].concat()))
            }
            _ => file(asked, &clean, (40 + asked.at / 1000).min(60), asked.at >= 20_000),
        };
        let sim = Sim::new("https://cdn.test/live.m3u8", options, server).run_to_end();
        assert_eq!(outline(&sim.messages), outline(&clean), "{stray:.40}");
        assert!(!sim.warnings.is_empty());
    }
}

fn piped(lines: &[String], step_ms: u64) -> Vec<Update> {
    let text = lines.join("\n");
    push(text.as_bytes().split_inclusive(|&byte| byte == b'\n'), None, Duration::from_millis(step_ms))
}

#[test]
fn a_stray_in_a_live_pipe_is_skipped_even_before_the_pipe_is_known_to_be_live() {
    let clean = testing::jogging_match(5000, 40);
    for (stray, at) in strays().iter().flat_map(|stray| [1, 5, 100].map(|at| (stray, at))) {
        let mut lines: Vec<_> = clean.iter().map(to_json).collect();
        lines.insert(at, stray.clone());
        let updates = piped(&lines, 40);
        assert_eq!(outline(&messages(&updates)), outline(&clean), "{stray:.40} at {at}");
        assert!(updates.iter().any(|update| matches!(update, Update::Warnings(_))));
    }
}

#[test]
fn a_piped_file_loses_nothing_in_any_order() {
    for count in [20, 1000] {
        let mut file: Vec<Message> = testing::jogging_match(count * 10_000, 10_000);
        fastrand::Rng::with_seed(1).shuffle(&mut file[1..]);
        let updates = piped(&file.iter().map(to_json).collect::<Vec<_>>(), 0);
        assert_eq!(outline(&messages(&updates)), outline(&file));
        assert!(!updates.iter().any(|update| matches!(update, Update::Warnings(_))));
    }
}
