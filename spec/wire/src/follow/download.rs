//! An `http(s)` URL: a file, NDJSON without end, server-sent events or a playlist, told apart by content.

use url::Url;

use super::body::{self, Length};
use super::http::{self, Response};
use super::session::Session;
use super::{live, playlist};
use crate::{Fault, Link, Update};

pub(super) async fn read(session: &Session, url: &Url) -> Result<(), Fault> {
    let (response, start) = open(session, url).await?;
    session.trust_origin(&response.head.url);
    if crate::playlist::starts_one(&start) {
        let first = playlist::from_response(session, response).await?;
        playlist::read(session, url, Some(first)).await?;
        return session.finish();
    }
    if says_events(&response) || live::starts_events(&start) {
        return live::follow(session, url, Some(response)).await;
    }
    let mut result = read_messages(session, response).await;
    // A body that is cut is asked for again, and what was already seen is dropped.
    while let Err(fault) = result {
        session.port.sleep(session.retry_after(fault)?).await;
        result = async { read_messages(session, open(session, url).await?.0).await }.await;
    }
    Ok(())
}

/// The response, and its first few bytes of text.
async fn open(session: &Session, url: &Url) -> Result<(Response, Vec<u8>), Fault> {
    let (url, headers) = live::resumed(session, url, false);
    let response = http::get(session, &url, headers).await?;
    let start =
        if says_events(&response) { Vec::new() } else { body::peek(session, &response.request).await? };
    Ok((response, start))
}

fn says_events(response: &Response) -> bool {
    response.head.header("content-type").is_some_and(|kind| kind.starts_with("text/event-stream"))
}

async fn read_messages(session: &Session, Response { head, request }: Response) -> Result<(), Fault> {
    let length = match head.header("content-length").and_then(|length| length.parse().ok()) {
        // A browser unpacks the body, so the length is of other bytes.
        Some(_) if session.options.in_browser && head.header("content-encoding").is_some() => Length::Finite,
        Some(length) => Length::Bytes(length),
        None => Length::Unknown,
    };
    let pass = session.new_pass();
    session.set_link(session.working_link().unwrap_or(Link::Recorded));
    let send = |update| match update {
        Update::Messages(batch) => session.deliver(batch, pass),
        Update::Link(link) => session.set_link(link),
        other => session.port.send(other),
    };
    body::read(session, &request, length, &send).await
}
