//! The routes that hold a connection open: WebSocket and server-sent events.

use std::sync::Arc;

use axum::extract::{Path, Query, Request, State};
use axum::http::header::{ACCEPT, CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use touchline_model::Millis;
use touchline_wire::compact::Version;
use touchline_wire::layout::{
    ARCHIVE, ARCHIVE_HEADER, EDGE_HEADER, HELLO_SUBPROTOCOL, JSON_SUBPROTOCOL, RESUME_HEADER, stream_path,
};

use super::client_address::client_address;
use super::{App, Refusal, Shared, Upgrade, find, listing, pages};
use crate::log::Start;
use crate::matches::ServedMatch;
use crate::metrics::Transport;
use crate::viewers::sse::{self, EventId};
use crate::viewers::{Viewer, ViewerOptions, socket};

#[derive(Deserialize)]
struct Resume {
    since: Option<Millis>,
    seen: Option<usize>,
    /// The match that `since` and `seen` are about.
    #[serde(rename = "match")]
    match_id: Option<String>,
    shed: Option<bool>,
}

pub(super) async fn root(State(app): Shared, request: Request) -> Result<Response, Refusal> {
    if wants_stream(&request) {
        watch(app, None, request).await
    } else {
        Ok(pages::front(&app, request.headers()))
    }
}

pub(super) async fn first_match(State(app): Shared, request: Request) -> Result<Response, Refusal> {
    watch(app, None, request).await
}

pub(super) async fn named_match(
    State(app): Shared,
    Path(id): Path<String>,
    request: Request,
) -> Result<Response, Refusal> {
    if wants_stream(&request) {
        watch(app, Some(id), request).await
    } else {
        Ok(listing::one(&*find(&app, &id)?))
    }
}

pub(super) async fn named_stream(
    State(app): Shared,
    Path(id): Path<String>,
    request: Request,
) -> Result<Response, Refusal> {
    watch(app, Some(id), request).await
}

pub(super) fn wants_stream(request: &Request) -> bool {
    Upgrade::is_asked(request.headers())
        || header(request, ACCEPT.as_str()).is_some_and(|accept| accept.contains("text/event-stream"))
}

fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}

async fn watch(app: Arc<App>, id: Option<String>, mut request: Request) -> Result<Response, Refusal> {
    let upgrade = Upgrade::is_asked(request.headers()).then(|| Upgrade::of(&mut request)).transpose()?;
    let choose = |known: &[&'static str]| upgrade.as_ref().and_then(|upgrade| upgrade.choose(known));
    let hello_protocol = choose(&[HELLO_SUBPROTOCOL]);
    let protocol = choose(&[Version::offer(), vec![JSON_SUBPROTOCOL]].concat()).or(hello_protocol);
    let compact = protocol.and_then(Version::of_subprotocol);
    let has_hello_query =
        request.uri().query().is_some_and(|query| query.split('&').any(|pair| pair == "hello=1"));
    let wants_hello = hello_protocol.is_some() || upgrade.is_some() && has_hello_query;
    let named = match id.map(|id| find(&app, &id)).transpose() {
        // A browser is not shown why a handshake failed, so it is told on the socket.
        Err(Refusal(_, reason)) if wants_hello => Err(reason),
        named => Ok(named?),
    };
    let transport = match compact {
        _ if upgrade.is_none() => Transport::Sse,
        Some(_) => Transport::Compact,
        None => Transport::Json,
    };
    let address = client_address(&request, &app.context.config.trusted_proxies);
    let resume = resume(&request)?;
    let last_event = header(&request, "last-event-id").and_then(EventId::parse);
    let depth = request.uri().path().matches('/').count().saturating_sub(1);
    let admitted = async {
        let named = named?;
        let permit = app.limits.acquire(address, transport)?;
        let placed = place(&app, named, &resume, last_event.as_ref()).await;
        placed
            .map(|placed| (placed, permit))
            .ok_or_else(|| "no match has begun yet; try again later".to_owned())
    };
    let ((served, options), permit) = match admitted.await {
        Ok(admitted) => admitted,
        Err(reason) => {
            let Some(upgrade) = upgrade else { return Err(Refusal(StatusCode::SERVICE_UNAVAILABLE, reason)) };
            return Ok(upgrade.accept(protocol, async move |socket, _| socket::refuse(socket, &reason).await));
        }
    };
    let (edge, has_it_all) = {
        let log = served.log();
        let edge = log.newest_t.map_or("none".to_owned(), |t| t.to_string());
        let has_it_all = options.start.since >= log.newest_t && options.start.seen >= Some(log.kept.len());
        if log.ended {
            ("ended".to_owned(), has_it_all && served.successor.get().is_none())
        } else {
            (edge, false)
        }
    };
    let archive = "../".repeat(depth) + &stream_path(&served.key, ARCHIVE);
    let hello = wants_hello
        .then(|| format!(r#"{{"type":"x_hello","edge":"{edge}","archive":{}}}"#, serde_json::json!(archive)));
    let about = [(EDGE_HEADER, edge), (ARCHIVE_HEADER, archive)];
    let viewer = Viewer::new(app.context.clone(), served, options, compact);
    Ok(match upgrade {
        Some(upgrade) => {
            let response = upgrade.accept(protocol, async move |socket, early| {
                socket::serve(socket, early, viewer, app.fanout.clone(), hello).await;
                drop(permit);
            });
            (about, response).into_response()
        }
        // The only thing that stops a browser from reconnecting for ever.
        None if has_it_all && last_event.is_some() => StatusCode::NO_CONTENT.into_response(),
        None => {
            let headers = [(CONTENT_TYPE, "text/event-stream"), (CACHE_CONTROL, "no-store, no-transform")];
            (about, headers, [("x-accel-buffering", "no")], sse::body(viewer, permit)).into_response()
        }
    })
}

/// From the query, or from the header that Touchline's own client sends: whichever is further on.
fn resume(request: &Request) -> Result<Resume, Refusal> {
    let parse = |uri: &Uri| Query::<Resume>::try_from_uri(uri).map(|query| query.0);
    let reason = "since and seen must be whole numbers, and shed true or false";
    let in_query = parse(request.uri()).map_err(|_| Refusal(StatusCode::BAD_REQUEST, reason.to_owned()))?;
    let in_header =
        header(request, RESUME_HEADER).and_then(|query| parse(&format!("/?{query}").parse().ok()?).ok());
    Ok(match in_header {
        Some(in_header) if in_header.since >= in_query.since => in_header,
        _ => in_query,
    })
}

/// Which match a viewer gets, and from where.
async fn place(
    app: &App,
    named: Option<Arc<ServedMatch>>,
    resume: &Resume,
    last_event: Option<&EventId>,
) -> Option<(Arc<ServedMatch>, ViewerOptions)> {
    let follows_source = named.is_none();
    let resumed = match (last_event, &resume.match_id) {
        (Some(id), _) => app.matches.all().into_iter().find(|served| id.is_of(served)),
        (None, id) => id.as_ref().and_then(|id| app.matches.find(id)),
    };
    let served = match named.or(resumed.clone()) {
        Some(served) => served,
        None => app.matches.first().await?,
    };
    let is_same_match = resumed.is_some_and(|resumed| Arc::ptr_eq(&resumed, &served));
    let start = match last_event {
        Some(id) if is_same_match => id.start,
        None if is_same_match || resume.match_id.is_none() => {
            Start { since: resume.since, seen: resume.seen }
        }
        // The viewer was in some other match, and joins this one afresh.
        _ => Start { since: (resume.shed == Some(false)).then_some(Millis::MIN), seen: None },
    };
    Some((served, ViewerOptions { start, shed: resume.shed, follows_source }))
}
