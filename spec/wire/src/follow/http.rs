//! Responses, with timeouts and size limits, and their failures in plain words.

use std::time::Duration;

use url::Url;

use super::port::Request;
use super::session::Session;
use super::{Action, Head, Input};
use crate::Fault;

const MAX_REFUSAL_BYTES: usize = 1024;

/// A response that was not a refusal, with its body still to read.
pub(super) struct Response {
    pub head: Head,
    pub request: Request,
}

pub(super) async fn get(
    session: &Session,
    url: &Url,
    headers: Vec<(&'static str, String)>,
) -> Result<Response, Fault> {
    let request = session.port.request(|id| Action::Get { id, url: url.clone(), headers }).await;
    match request.next(session.options.dead_after).await {
        Some(Input::Head(head)) => {
            Ok(Response { head: accepted(session, &request, url, head).await?, request })
        }
        other => Err(unexpected(other)),
    }
}

/// Turns a refusal into a fault. Otherwise gives the head back, with the user and password of `asked` if it is
/// still the same server.
pub(super) async fn accepted(
    session: &Session,
    request: &Request,
    asked: &Url,
    mut head: Head,
) -> Result<Head, Fault> {
    if head.status < 300 {
        if head.url.origin() == asked.origin() {
            _ = head.url.set_username(asked.username());
            _ = head.url.set_password(asked.password());
        }
        return Ok(head);
    }
    let body = read_body(request, session.options.dead_after, MAX_REFUSAL_BYTES).await.unwrap_or_default();
    Err(head.refusal(&body))
}

/// The next bytes of a body, or `None` at its end.
pub(super) async fn next_piece(request: &Request, silence: Duration) -> Result<Option<Vec<u8>>, Fault> {
    match request.next(silence).await {
        Some(Input::Body(bytes)) => Ok(Some(bytes)),
        Some(Input::End) => Ok(None),
        other => Err(unexpected(other)),
    }
}

pub(super) async fn read_body(request: &Request, silence: Duration, limit: usize) -> Result<Vec<u8>, Fault> {
    let mut body = Vec::new();
    while let Some(bytes) = next_piece(request, silence).await? {
        if body.len() + bytes.len() > limit {
            return Err(Fault::too_big(limit));
        }
        body.extend(bytes);
    }
    Ok(body)
}

/// The fault in getting `input`, or nothing at all, in place of what was due.
pub(super) fn unexpected(input: Option<Input>) -> Fault {
    match input {
        Some(Input::Failure(fault)) => fault,
        Some(_) => Fault::cut(),
        None => Fault::timed_out(),
    }
}
