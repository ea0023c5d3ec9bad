//! What is on: as JSON for programs, and as a page for people.

use std::fmt::Write;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, Request, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST};
use axum::response::{Html, IntoResponse, Response};
use serde::Deserialize;
use touchline_model::Millis;

use super::{App, Refusal, Shared, find};
use crate::matches::ServedMatch;
use crate::notice::MatchCard;

pub(super) async fn matches(State(app): Shared) -> Json<Vec<MatchCard>> {
    Json(app.matches.all().iter().map(|served| served.card()).collect())
}

pub(super) fn one(served: &ServedMatch) -> Response {
    Json(served.card()).into_response()
}

#[derive(Deserialize)]
pub(super) struct Since {
    since: Option<Millis>,
}

/// A JSON array of the events after `since`.
pub(super) async fn events(
    State(app): Shared,
    Path(id): Path<String>,
    query: Result<Query<Since>, QueryRejection>,
) -> Result<Response, Refusal> {
    let bad = |_| Refusal(StatusCode::BAD_REQUEST, "since must be a whole number of milliseconds".to_owned());
    let since = query.map_err(bad)?.since;
    let served = find(&app, &id)?;
    let events: Vec<_> =
        served.log().kept.iter().filter(|kept| kept.t > since).map(|kept| kept.json.clone()).collect();
    Ok(([(CONTENT_TYPE, "application/json")], [b"[", &events.join(&b","[..])[..], b"]"].concat())
        .into_response())
}

pub(super) fn page(app: &App, request: &Request) -> Response {
    // People paste these lines into a shell, so only a plain host gets into them.
    let is_plain = |host: &&str| host.chars().all(|c| c.is_ascii_alphanumeric() || ".-:[]".contains(c));
    let host =
        request.headers().get(HOST).and_then(|host| host.to_str().ok()).filter(is_plain).unwrap_or("HOST");
    let s = if request.headers().get("x-forwarded-proto").is_some_and(|scheme| scheme == "https") {
        "s"
    } else {
        ""
    };
    let mut matches = String::new();
    for served in app.matches.all() {
        let MatchCard { teams, score, ended, websocket, sse, playlist, archive, .. } = served.card();
        let [home, away] = teams.each_ref().map(|name| escape(name));
        let (state, id) = (if ended { "ended" } else { "live" }, escape(&served.init.match_id));
        _ = write!(
            matches,
            "<section><p><span class=\"{state}\">{state}</span> {id}</p>\n\
             <h2><bdi>{home}</bdi> <b>{} – {}</b> <bdi>{away}</bdi></h2>\n<dl>\
             <dt>WebSocket<dd><code>touchline watch ws{s}://{host}{websocket}</code>\n\
             <dt>Events<dd><code>curl -N http{s}://{host}{sse}</code>\n\
             <dt>Playlist<dd><code>touchline watch http{s}://{host}{playlist}</code>\n\
             <dt>Save<dd><code>touchline convert http{s}://{host}{archive} -o match.ndjson.gz</code>\n</dl></section>\n",
            score[0], score[1],
        );
    }
    if matches.is_empty() {
        matches.push_str("<section><h2>No match has begun yet</h2></section>");
    }
    let policy = [(CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'")];
    (policy, Html(include_str!("index.html").replacen("<!-- matches -->", &matches, 1))).into_response()
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
