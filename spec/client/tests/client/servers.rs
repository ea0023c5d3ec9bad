use std::time::Duration;

use axum::http::StatusCode;
use axum::response::IntoResponse;
use futures_util::SinkExt;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_tungstenite::tungstenite::Message as Frame;
use touchline_client::{Feed, FeedOptions, Link, Location, layout};
use touchline_model::{Message, testing, to_json};

use crate::{Mock, read, read_with, sample_match};

#[derive(Clone, Copy)]
enum Then {
    Close,
    Cut,
    GoSilent,
}

/// A plain JSON WebSocket server, which knows no subprotocol, with a script for each connection.
fn socket_server(connections: Vec<(Vec<String>, Then)>) -> (Mock, String) {
    let mock = Mock::start(async |listener| {
        let mut held = Vec::new();
        for (texts, then) in connections {
            let mut socket =
                tokio_tungstenite::accept_async(listener.accept().await.unwrap().0).await.unwrap();
            for text in texts {
                socket.send(Frame::text(text)).await.unwrap();
            }
            match then {
                Then::Close => socket.close(None).await.unwrap(),
                Then::Cut => socket.get_mut().shutdown().await.unwrap(),
                Then::GoSilent => {}
            }
            held.push(socket);
        }
        drop(listener);
        std::future::pending().await
    });
    let url = format!("ws://{}/", mock.address);
    (mock, url)
}

fn lines(messages: &[Message]) -> Vec<String> {
    messages.iter().map(to_json).collect()
}

#[test]
fn a_plain_server_is_read_in_one_connection_despite_the_compact_offer() {
    let messages = sample_match(3);
    let texts =
        vec![r#"{"type":"x_hello"}"#.to_owned(), to_json(&messages[0]), lines(&messages[1..]).join("\n")];
    let (_server, url) = socket_server(vec![(texts, Then::Close)]);
    let received = read_with(url, FeedOptions::viewer());
    assert_eq!((received.messages, &*received.error), (messages, ""));
    assert_eq!(received.links, [Link::Connecting, Link::Live { chunk_secs: None }]);
}

#[test]
fn a_cut_or_silent_link_is_reopened_and_what_is_sent_again_is_dropped() {
    for then in [Then::Cut, Then::GoSilent] {
        let messages = sample_match(4);
        let (_server, url) =
            socket_server(vec![(lines(&messages[..7]), then), (lines(&messages), Then::Close)]);
        let received = read_with(url, FeedOptions::default().with_dead_after(Duration::from_secs(2)));
        assert_eq!(received.messages, messages);
        assert!(received.links.iter().any(|link| matches!(link, Link::Reconnecting { .. })));
    }
}

#[test]
fn a_command_gives_up_on_a_server_that_stays_away() {
    let (_server, url) = socket_server(vec![(lines(&sample_match(1)), Then::Cut)]);
    let options = FeedOptions::default().with_give_up_after(Some(Duration::from_millis(100)));
    let received = read_with(url, options);
    assert_eq!(received.messages, sample_match(1));
    assert!(received.error.contains("could not get it back"), "{received:?}");
}

#[test]
fn a_first_connection_that_fails_says_why() {
    let (_full, url) =
        socket_server(vec![(vec![r#"{"type":"x_error","error":"full"}"#.to_owned()], Then::Close)]);
    let web = Mock::web(|path, _| match path {
        "/page" => "<!doctype html><p>Welcome".into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    });
    for (source, words) in [
        (url, "the server refused: full"),
        (web.url("/gone?key=secret"), "/gone: the server answered 404 Not Found; check the URL"),
        (web.url("/page"), "an HTML page"),
        (format!("ws://{}/page", web.address), "no WebSocket there"),
        (format!("wss://{}/", web.address), "does not speak TLS"),
        ("no/such/file.ndjson".to_owned(), "no such file"),
    ] {
        let error = read(source).error;
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn server_sent_events_are_known_by_content_and_end_when_nothing_new_comes() {
    let body: String = lines(&sample_match(3)).iter().map(|line| format!("data: {line}\r\n\r\n")).collect();
    let server = Mock::web(move |_, _| body.clone().into_response());
    let received = read(server.url("/stream"));
    assert_eq!((received.messages, &*received.error), (sample_match(3), ""));
}

#[test]
fn a_download_that_is_cut_is_finished_on_a_second_try() {
    let messages = sample_match(40);
    let body = layout::gzip(&testing::ndjson(&messages));
    let server = Mock::start(async move |listener| {
        for length in [body.len() / 2, body.len()] {
            let mut socket = listener.accept().await.unwrap().0;
            _ = socket.read(&mut [0; 4096]).await.unwrap();
            let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len());
            socket.write_all(&[head.as_bytes(), &body[..length]].concat()).await.unwrap();
        }
    });
    let received = read(server.url("/match"));
    assert_eq!((received.messages, &*received.warnings, &*received.error), (messages, "", ""));
}

#[test]
fn a_secure_socket_does_not_offer_http_2_which_has_no_upgrade() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("wss://{}/", listener.local_addr().unwrap());
    let _feed = Feed::open(Location::parse(&url).unwrap(), FeedOptions::viewer());
    let mut hello = [0; 4096];
    let length = std::io::Read::read(&mut listener.accept().unwrap().0, &mut hello).unwrap();
    // The extension that lists the protocols, with HTTP/1.1 alone in it.
    let only_http_1 = b"\x00\x10\x00\x0b\x00\x09\x08http/1.1";
    assert!(hello[..length].windows(only_http_1.len()).any(|bytes| bytes == only_http_1));
}
