use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use touchline_client::layout::{ARCHIVE_HEADER, EDGE_HEADER, END_COMMENT, Listing, chunk_number, gzip};
use touchline_client::{FeedOptions, Link};
use touchline_model::{Message, testing, to_json};

use crate::{Mock, read, read_with, sample_match};

/// A file of a match of which `count` one-second chunks are out.
fn file(messages: &[Message], path: &str, count: u64, ended: bool) -> Response {
    let listing = Listing { count, chunk_ms: 1000, ended, has_summary: false, suffix: "" };
    match path.rsplit('/').next().unwrap() {
        "live.m3u8" => listing.live().into_response(),
        "archive.m3u8" => listing.archive().into_response(),
        "init.json" => testing::ndjson(&messages[..1]).into_response(),
        name => {
            let chunk = messages[1..].chunks(3).nth(chunk_number(name).unwrap() as usize - 1).unwrap();
            gzip(&testing::ndjson(chunk)).into_response()
        }
    }
}

fn sorted(mut messages: Vec<Message>) -> Vec<Message> {
    messages.sort_by_key(Message::t);
    messages
}

#[test]
fn a_live_playlist_is_followed_through_a_stale_copy_and_a_window_that_was_outrun() {
    let messages = sample_match(90);
    let server = Mock::web(move |path, before| match path {
        "/live.m3u8" => file(&messages, path, [35, 33, 36, 90][before], before == 3),
        _ => file(&messages, path, 90, false),
    });
    let received = read(server.url("/live.m3u8"));
    assert_eq!(received.messages, sample_match(90));
    assert_eq!(received.links, [Link::Connecting, Link::Live { chunk_secs: Some(1.0) }]);
}

#[test]
fn a_viewer_gets_the_live_edge_first_and_the_history_after() {
    let messages = sample_match(50);
    let server = Mock::web(move |path, before| file(&messages, path, 50, before > 0));
    let received = read_with(server.url("/live.m3u8"), FeedOptions::viewer());
    assert_eq!(received.messages[1].t(), Some(46_000));
    assert_eq!(sorted(received.messages), sample_match(50));
}

/// What a viewer gets from an event stream that leaves out `gap`, and whose archive first answers with `first`.
fn read_around(gap: std::ops::Range<i64>, first: fn() -> Response) -> Vec<Message> {
    let messages = sample_match(20);
    let sent = messages.iter().filter(|message| !message.t().is_some_and(|t| gap.contains(&t)));
    let body: String = sent.map(|message| format!("data: {}\n\n", to_json(message))).collect();
    let server = Mock::web(move |path, before| match path {
        "/stream" => {
            let headers = [(EDGE_HEADER, "0"), (ARCHIVE_HEADER, "archive.m3u8")];
            (headers, format!("{body}{END_COMMENT}\n")).into_response()
        }
        "/archive.m3u8" if before == 0 => first(),
        _ => file(&messages, path, 20, true),
    });
    sorted(read_with(server.url("/stream"), FeedOptions::viewer()).messages)
}

#[test]
fn frames_that_a_server_shed_are_filled_in_from_its_archive() {
    // Empty on joining, so that only the hole can explain what is fetched.
    assert_eq!(read_around(5000..15_000, || file(&[], "archive.m3u8", 0, true)), sample_match(20));
}

#[test]
fn the_play_before_joining_is_asked_for_again_if_the_archive_fails() {
    assert_eq!(read_around(0..15_000, || StatusCode::BAD_GATEWAY.into_response()), sample_match(20));
}

#[test]
fn chunks_are_found_where_a_redirect_led_however_they_are_packed() {
    let messages = sample_match(2);
    let server = Mock::web(move |path, _| match path {
        "/watch" => Redirect::temporary("/edge/live.m3u8").into_response(),
        "/edge/chunk-000001.ndjson.gz" => testing::ndjson(&messages[1..4]).into_response(),
        "/edge/chunk-000002.ndjson.gz" => gzip(&gzip(&testing::ndjson(&messages[4..]))).into_response(),
        _ if path.starts_with("/edge/") => file(&messages, path, 2, true),
        _ => StatusCode::NOT_FOUND.into_response(),
    });
    assert_eq!(read(server.url("/watch")).messages, sample_match(2));
}

#[test]
fn a_late_chunk_is_recovered_and_a_lost_one_costs_only_itself() {
    let messages = sample_match(5);
    let server = Mock::web(move |path, before| match path {
        "/chunk-000002.ndjson.gz" if before < 3 => StatusCode::NOT_FOUND.into_response(),
        "/chunk-000003.ndjson.gz" => "<html>Sorry</html>".into_response(),
        "/chunk-000004.ndjson.gz" => StatusCode::BAD_GATEWAY.into_response(),
        _ => file(&messages, path, 5, true),
    });
    let received = read(server.url("/live.m3u8"));
    let mut expected = sample_match(5);
    expected.drain(7..13);
    assert_eq!(sorted(received.messages), expected);
    assert!(received.warnings.contains("missing chunk skipped: chunk-000003"), "{}", received.warnings);
}

#[test]
fn a_restarted_producer_plays_as_a_new_match_for_a_viewer() {
    let messages = sample_match(60);
    let server = Mock::web(move |path, before| match path {
        "/live.m3u8" if before > 0 => file(&messages, path, 3, true),
        _ => file(&messages, path, 60, false),
    });
    let received = read_with(server.url("/live.m3u8"), FeedOptions::viewer().with_history(false));
    let second = received.messages.iter().rposition(|message| message.t().is_none()).unwrap();
    assert!(matches!(&received.messages[second], Message::Init(init) if init.match_id == "test-restart-1"));
    assert_eq!(sorted(received.messages[second + 1..].to_vec()), sample_match(3)[1..]);
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn another_producers_folder_reads_as_its_playlist_does() {
    let folder = format!("{}/streams/peer-chunks", std::env::var("TOUCHLINE_SAMPLES").unwrap());
    let received = read(&folder);
    assert_eq!(received.messages.iter().filter(|message| message.type_name() == "state").count(), 3001);
    assert_eq!(received.messages, read(format!("{folder}/live.m3u8")).messages);
}
