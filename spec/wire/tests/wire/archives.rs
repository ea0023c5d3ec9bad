use touchline_model::{Event, EventKind, Message, Millis, testing};
use touchline_wire::layout::{Listing, chunk_number, gzip};
use touchline_wire::{Fault, FeedOptions, Input, Link};

use crate::sim::{Answer, Asked, Sim, file, respond};
use crate::{outline, sample_match};

const LIVE: &str = "https://cdn.test/streams/m/live.m3u8";
const SECOND_HALF: Millis = 60 * 60_000;

/// 90 minutes at 25 Hz with a 15-minute break, in one-second chunks.
fn whole_match(asked: &Asked) -> Answer {
    let listing = Listing { count: 5400, chunk_ms: 1000, ended: true, has_summary: true, suffix: "" };
    let kick_off = |t, period| Message::from(Event::new(t, EventKind::PeriodStart { period }));
    let body = match asked.name() {
        "live.m3u8" => listing.live().into(),
        "archive.m3u8" => listing.archive().into(),
        "init.json" => testing::ndjson(&testing::jogging_match(0, 40)[..1]),
        "summary.ndjson" => testing::ndjson(&[kick_off(0, 1), kick_off(SECOND_HALF, 2)]),
        name => {
            let index = chunk_number(name).unwrap() as Millis - 1;
            let start = index * 1000 + if index < 2700 { 0 } else { 900_000 };
            let frames: Vec<_> = (0..25).map(|n| testing::jogging_frame(start + n * 40).into()).collect();
            gzip(&testing::ndjson(&frames))
        }
    };
    respond(asked, 200, body)
}

fn has_frame(sim: &Sim, t: Millis) -> bool {
    sim.messages.iter().any(|message| matches!(message, Message::State(state) if state.t == t))
}

#[test]
fn a_deep_link_fetches_under_a_megabyte_and_then_only_what_is_in_reach() {
    let minute_80 = SECOND_HALF + 35 * 60_000;
    let mut sim = Sim::new(LIVE, FeedOptions::browser(), whole_match);
    sim.follower.want(minute_80);
    sim.follower.set_reach(Some(10_000));
    sim.run_until(60_000);
    let names: Vec<_> = sim.asked.iter().take(4).map(Asked::name).collect();
    assert_eq!(names, ["live.m3u8", "init.json", "summary.ndjson", "archive.m3u8"]);
    assert!(sim.chunks_asked()[..2].contains(&4801), "{:?}", sim.chunks_asked());
    assert!(has_frame(&sim, minute_80 - 10_000) && has_frame(&sim, minute_80 + 10_000));
    assert!(sim.chunks_asked().len() <= 22 && sim.body_bytes < 1_000_000, "{} bytes", sim.body_bytes);
    assert_eq!(sim.ending, None);

    sim.follower.want(600_000);
    sim.run_until(120_000);
    assert!(has_frame(&sim, 600_000) && sim.chunks_asked().len() <= 44);
}

#[test]
fn lifting_the_reach_brings_the_rest_once() {
    let messages = sample_match(100);
    let mut sim = Sim::new(LIVE, FeedOptions::browser(), |asked| file(asked, &messages, 100, true));
    sim.follower.set_reach(Some(2000));
    sim.run_until(60_000);
    assert_eq!(sim.chunks_asked(), [1, 2, 3]);
    sim.follower.set_reach(None);
    let sim = sim.run_to_end();
    assert_eq!((outline(&sim.messages), sim.chunks_asked().len()), (outline(&messages), 100));
}

#[test]
fn nothing_more_is_asked_for_while_updates_are_not_taken() {
    let messages = sample_match(200);
    for options in [FeedOptions::default(), FeedOptions::browser()] {
        let mut sim = Sim::new(LIVE, options, |asked| file(asked, &messages, 200, true));
        sim.is_reading = false;
        sim.run_until(600_000);
        assert!(sim.follower.is_full() && sim.chunks_asked().len() < 25, "{:?}", sim.chunks_asked());
        sim.is_reading = true;
        let sim = sim.run_to_end();
        assert_eq!((outline(&sim.messages), sim.chunks_asked().len()), (outline(&messages), 200));
        assert!(!sim.reconnected());
    }
}

#[test]
fn a_live_playlist_loses_nothing_in_an_outage_longer_than_its_window() {
    let messages = sample_match(200);
    for options in [FeedOptions::default().with_give_up_after(None), FeedOptions::browser()] {
        let server = |asked: &Asked| match asked.at {
            20_000..40_000 => Vec::new(),
            40_000..90_000 => vec![(0, Input::Failure(Fault::cut()))],
            at => file(asked, &messages, (50 + at / 1000).min(200), at >= 150_000),
        };
        let sim = Sim::new(LIVE, options, server).run_to_end();
        assert_eq!((outline(&sim.messages), &*sim.warnings), (outline(&messages), ""));
        assert!(sim.reconnected() && matches!(sim.links.last(), Some(Link::Live { .. })));
    }
}

#[test]
fn a_replay_says_when_its_link_is_back() {
    let messages = sample_match(200);
    let server = |asked: &Asked| match asked.at {
        1000..9000 => vec![(0, Input::Failure(Fault::cut()))],
        _ => file(asked, &messages, 200, true),
    };
    let sim = Sim::new(LIVE, FeedOptions::viewer(), server).run_to_end();
    assert_eq!(outline(&sim.messages), outline(&messages));
    assert!(sim.reconnected() && sim.links.last() == Some(&Link::Recorded));
}

#[test]
fn a_playlist_cannot_send_a_browser_to_another_server() {
    let playlist = "#EXTM3U\n#EXTINF:1,\nhttps://other.test/chunk-000001.ndjson.gz\n#EXT-X-ENDLIST\n";
    let messages = sample_match(1);
    let server = |asked: &Asked| match asked.name() {
        "live.m3u8" => respond(asked, 200, playlist),
        _ => file(asked, &messages, 1, true),
    };
    let refused = Sim::new(LIVE, FeedOptions::browser(), server).run_to_end();
    assert!(refused.ending.unwrap().contains("another server, https://other.test"));
    assert_eq!(refused.asked.len(), 1);
    assert_eq!(Sim::new(LIVE, FeedOptions::viewer(), server).run_to_end().messages, messages);
}

#[test]
fn a_server_that_never_answers_is_given_up() {
    let sim = Sim::new(LIVE, FeedOptions::browser(), |_| Vec::new()).run_to_end();
    assert!(sim.ending.unwrap().contains("did not answer in time"));
    assert_eq!(sim.now, 15_000);
}
